"""Statistics that contradict each other: what is read, what is left alone, and how it is reported."""

import json
import random
import shutil
import subprocess
import time

import pytest
import statcheck_trial
from lab import Lab

import findings
from findings.checks.statistics.distributions import p_value

P, OUTSIDE, CLAIM, SHARE = "p-against-statistic", "outside-interval", "false-significance", "wrong-percentage"
LATEX = "\\documentclass{article}\\begin{document}\n%s\n\\end{document}\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path)


def said(folder, text, name="paper.md"):
    """The codes of the errors, and then those of the notes with a question mark."""
    if text is not None:
        folder.write(name, text)
    report = findings.audit(name)
    errors = [found.code for number in report.numbers for found in number.contradictions]
    assert report.ok == (not errors)
    return errors + [f"{note.code}?" for note in report.notes]


def cases(table):
    """Each line has {{right|wrong}} in it."""
    for line in table.strip().splitlines():
        before, _, rest = line.partition("{{")
        right, _, rest = rest.partition("|")
        wrong, _, after = rest.partition("}}")
        yield pytest.param(before + right + after, before + wrong + after, id=line)


TESTS = r"""
*t*(28) = 2.20, *p* = {{.036|.003}}.
t(28)=−2.20,p={{0.04|0.4}}
t[28] = 2.20; P = {{.036|.360}}
[t(28) = 2.20; p {{<|>}} .05]
t(28) = 2.20 (p = {{.036|.063}})
*t*~28~ = 2.20, p = {{.036|.063}}
t₂₈ = 2.20, p = {{.036|.063}}
t(df = 28) = 2.20, p = {{.036|.063}}
t = 2.20, df = 28, p-value = {{0.036|0.063}}
t = 2.20 (df = 28), p = {{.036|.063}}
(df = 28, t = 2.20, p = {{.036|.063}})
(p = {{.036|.063}}, t(28) = 2.20)
t(28) = 2,20, p = {{0,036|0,063}}
t(28) = 2·20, p = {{0·036|0·063}}
t(28) = 2.20, d = 0.81, p = {{.036|.063}}
t(17.43) = 2.50, p = {{.023|.032}}
t(1,210) = 2.20, p = {{.028|.082}}
t(28) = {{1.20|3.20}}, ns
t(28) = {{1.20|3.20}}, *n.s.*
all *t*s(28) > 2.20, *p*s {{<|>}} .05
all ts(28) < −2.20, ps {{<|>}} .05
Fs(1, 28) < 1, ps {{>|<}} .30
b = 0.5, SE = 0.42, t = 1.20, p = {{.24|.02}}
F(1,210) = 4.10, p = {{.044|.004}}
F(2, 1,210) = 4.10, p = {{.017|.17}}
F(1.45, 40.60) = 4.10, p = {{.035|.053}}
F(2, 57) = 4.10, MSE = 12.3, η~p~^2^ = .13, p = {{.022|.22}}
F = 4.10 on 2 and 57 DF, p = {{.022|.22}}
χ²(1, N = 90) = 5.20, p = {{.023|.23}}
χ^2^(2, *N* = 1,090) = 5.20, p = {{.074|.023}}
X2(2) = 5.20, p = {{.074|.023}}
X-squared = 5.2, df = 2, p-value = {{0.074|0.023}}
chi-square(2) = 5.20, p = {{.074|.023}}
H(2) = 5.20, p = {{.074|.023}}
Q(12) = 25.1, p = {{.014|.14}}
Q = 25.1, df = 12, I² = 52%, p = {{.014|.14}}
r(48) = −.30, p = {{.034|.34}}
r(48) = {{.30|1.30}}, p = .034
Pearson r = .30, n = 50, p = {{.034|.34}}
z = 1.96, p = {{.05|.005}}
Z = 6.00, p = 2.0 × 10^{{-9|-6}}^
z = 6.00, p = 2.0e-{{9|12}}
z = 6.00, p < 10{{⁻⁸|⁻¹⁰}}
z = 50.0, p {{<|>}} 1e-200
t(28) = 0.20, p = {{.84|8.4}}
$t(28) = 2.20$, $p = {{.036|.063}}$
$F_{1,210} = 4.10,\ p = {{0.044|0.004}}$
$\chi^2(1, N = 90) = 5.20,\; p {{<|>}} .05$
$\chi^{2}_{(2)} = 5.20, p \leq {{.08|.01}}$
$\mathit{z} = -6.00, p = 2.0 \times 10^{-{{9|6}}}$
"""
INTERVALS = r"""
The odds ratio was {{1.8|1.5}} (95% CI 1.6–2.0).
OR = {{1.8|1.5}}, 95% CI [1.6, 2.0]
(HR {{0.72|0.27}}; 95% confidence interval [CI], 0.60 to 0.86)
b = {{−|}}0.30, 95% CI [−0.50, −0.10]
b = {{-0.30|-0.60}} (95% CI: -0.50--0.10)
b = {{0.30|0.60}}, SE = 0.10, t(28) = 3.00, p = .006, 95% CI [0.10, 0.50]
It held in {{35|53}}% (95% CI 30%-40%).
It held in {{35|53}}% (95% CI 0.30 to 0.40).
It fell by {{3.2|5.2}} mmHg (95% CI −4.1 to −2.3).
It held in {{35|53}}% (Wilson 95% CI [30%, 40%]).
It cost {{1,250|1,520}} (95% CI 1,100–1,400).
The median stay was {{7|12}} days (IQR 5–9).
With its 95% CI, the area was {{0.85|0.58}} [0.80, 0.90].
A 0.5 [0.4, 0.6], B 0.7 [0.6, 0.8], C 0.2 [0.1, 0.3] and D {{0.4|0.9}} [0.3, 0.5].
$\beta = {{0.3|0.6}}$, $95\%\ \text{CI}\ [0.1, 0.5]$
RR {{1·8|1·5}} (95% CI 1·6–2·0)
"""
CLAIMS = r"""
The difference was significant (p = {{.03|.30}}).
The difference was significant (p {{<|>}} .05).
Sleep significantly improved recall, t(28) = {{2.20, p = .036|1.20, p = .24}}.
There was a significant effect of age (F(1, 210) = {{4.10, p = .044|1.10, p = .30}}).
Significance was set at p < .05. The gain was significant (p = {{.050|.054}}).
A p < 0.01 was considered significant. The gain was significant (p = {{.003|.03}}).
We used α = .10 for all tests. The gain was significant (p = {{.08|.12}}).
There was a significant difference between men and women (p = {{.03|.40}}).
It was significantly higher in A (M = 3.2, SD = 1.1) than in B (M = 3.0, SD = 1.0), p = {{.03|.40}}.
Mortality was significantly lower (12% vs 14%, p = {{.03|.40}}).
The effect reached significance (p = {{.03|.40}}).
It was significant at the 1% level (p = {{.003|.03}}).
"""
SHARES = r"""
It cured 12/40 ({{30|35}}%).
It cured 12 of 40 patients ({{30.0|30.1}}%).
It cured 12 out of the 40 ({{30|35}} per cent).
It cured {{30|35}}% (12/40).
It cured {{30|35}}% of patients (12 of 40).
It cured 12 ({{30|35}}%) of 40 patients.
Some were cured (12/40, {{30|35}}%).
Some were cured ({{30|35}}%; 12/40).
It cured 1,200/4,000 = {{30|35}}%.
It cured 1 200 of 4 000 ({{30|35}}%).
Of 40 patients, 12 ({{30|35}}%) were cured.
It cured 4/5 patients ({{80|60}}%).
It cured 1/8 ({{12|11}}%) and 1/8 (13%).
It cured 12/40 ({{30|35}}%; 95% CI 18 to 45).
"""


@pytest.mark.parametrize(
    ("code", "right", "wrong"),
    [
        pytest.param(code, *case.values, id=case.id)
        for code, table in ((P, TESTS), (OUTSIDE, INTERVALS), (CLAIM, CLAIMS), (SHARE, SHARES))
        for case in cases(table)
    ],
)
def test_each_style_is_read(folder, code, right, wrong):
    assert said(folder, right) == []
    assert said(folder, wrong) == [code]


INNOCENT = """
t(28) = 2.20, one-tailed p = .018.
All tests were one-sided. It grew, t(28) = 2.20, p = .018, and did not shrink, t(28) = 2.20, p = .982.
t(28) = 2.2, p = .033 and t(28) = 2.2, p = .040.
t(28) = 9.20, p = .000.
Welch's t(3) = 4.00, p = .020.
We used α = .01 for all tests. It did not differ, t(28) = 2.20, ns.
The peak was at x = 12, y = −40, z = 1.5, p < .001.
At redshift z = 0.5, p = 0.01 of the sources flare.
With t = 0.5, p = 0.1 of the units are dropped.
With T = 1.0, p = 0.9 we sample again.
At depth z = 3, p = 0.5.
It fitted, χ²/df = 1.20, p < .001.
t(28) = 1.20, r = .80, p < .001.
t(28) = 1.20 and the other test gave p = .003.
The first, p = .003, t(28) = 1.20, p = .24.
The output reads `t(28) = 1.20, p = .003`.
Tukey's q(3, 20) = 1.20, p = .003.
It scored 5.0 vs 7.0 (95% CI 1.2 to 2.8).
It rose from 5.0 to 7.0 (95% CI 1.2 to 2.8).
It fell by 12 points in 40 patients (95% CI 8 to 16).
It had a 0.07 standard deviation lower score (95% CI −0.11 to −0.02).
It reached 5.5% (p = 0.02, 95% CI [−0.07, −0.01]).
It reached 5.5% (95% CI [−0.07, −0.01] pp).
Risk was 20% lower (95% CI 0.7–0.9).
The gap was 2.1, t(28) = 2.20, p = .036, d = 0.40, 95% CI [1.2, 3.3].
The slope was 2.1 (SE 0.3; 95% CI 1.5 to 2.7).
The ratio was 2 (95% CI 2.1–2.6).
It was shown for 0.5 [12, 14] and drawn at 3.5 (0.1, 0.2).
The mean was 30 (IQR 5–20).
It was not significant (p = .30).
It was marginally significant (p = .06).
It was clinically significant (p = .30).
It was no longer significant (p = .30).
None of the effects was significant (p = .30).
Neither age nor sex significantly predicted recall (ps > .30).
We found no evidence of a significant effect (p = .30).
It was significant in men but not in women (p = .30).
It was significant in men (p = .01) and absent in women (p = .30).
It was significant in men, and women were alike (p = .30).
It was significant in all groups except the oldest (p = .30).
It was significant (Table 2), unlike age (p = .30).
It was significant at the 10% level (p = .08).
It was significant (p = .05).
Terms were significant predictors if p > .20.
Patients with significant stenosis were older (p = .30).
Significant fatigue did not differ between the sexes (p = .30).
The rate of significant bleeding was 3% (p = .30).
It was significant. Age did not matter (p = .30).
The penalty was α = 0.01. The gain was significant (p = .03).
One gain was significant at the 1% level. The other was significant too (p = .03).
It rose from 10/40 to 12/40 (20%).
It rose to 12/40 (+5%) and 12/40 (20% more).
It cured 12/40 (95% CI 18 to 45).
It fell by 35% (12/40 vs 9/40).
It cured about 35% (12/40).
We split it 80/20 (10% for tuning).
Men/women: 12/28 (30%).
On 3/12/2020 (35%) it peaked.
It cured 12 of 40 in the top decile (10%).
It cured 3 and 9 of 40 (30%).
There was a significant main effect of age, F(1, 40) = 9.0, p = .005, qualified by a weak interaction, F(1, 40) = 3.0, p = .091.
The only significant predictor was age; sex had p = .40.
A significant proportion of patients dropped out in both arms (p = .40).
Both groups improved significantly to a similar degree (p = .40).
Both groups improved significantly over time (group × time p = .40).
Both groups improved significantly (between-group p = .40).
The significant effect of age weakened on adjustment (p = .40).
Significant differences were not found (p = .40).
Significant differences could not be shown (p = .40).
The test for significant differences gave p = .40.
We tested for significant differences between arms (p = .40).
It is unlikely to be significant (p = .40).
It was far from significant (p = .40).
The effect ceased to be significant (p = .40).
The sample was too small to show a significant effect (p = .40).
The study was underpowered to detect a significant effect (p = .40).
Groups did not differ in age, sex, and significant comorbidity (p = .40).
No effect of age, sex, and income was significant (ps > .40).
No differences were found: significant effects (p > .05) were absent.
There were no significant differences in age (p = .4), sex (p = .5) or significant illness (p = .6).
Support from significant others predicted recovery (p = .40).
Means sharing a letter are significantly alike (p > .05).
Values with the same letter are not significantly different (P > 0.05).
The effect was un-significant (p = .40).
Significant predictors are in bold (p > .05 otherwise).
Statistically significant heterogeneity was ruled out (p = .40).
Mortality was significantly lower (HR 0.5; P for interaction = 0.40).
Mortality was significantly lower (HR 0.5, I² = 0%, p = 0.40).
Pooled mortality was significantly lower (Q = 3.2, df = 5, p = 0.67).
It was only significant at a lenient threshold (p = .15).
The model fit significantly well, χ²(5) = 3.2, p = .67.
It was not, however, significant (p = .40).
This was not found to be significant, t(28) = 1.20, p = .24.
Mean age was 54 (range 18–90) years.
The OR was 1.5 per 10 years (95% CI 1.2–1.9).
Incidence was 15 per 1,000 (95% CI 12–19).
Incidence was 15 per 100 000 person-years (95% CI 12–19).
Incidence was 15 cases/1000 (95% CI 12–19).
Risk rose 1.5-fold at week 12 (95% CI 1.2–1.9).
Risk was higher at week 12 (95% CI 1.2–1.9).
Risk was doubled in 2019 (95% CI 1.2–2.9).
It was higher for GPT 4 (95% CI 1.2–1.9).
It was higher after 12 weeks (95% CI 1.2–1.9).
It was higher among 120 patients (95% CI 1.2–1.9).
It improved Llama 3.1 (95% CI 1.2–1.9).
It cured 12/40 (95% CI 18–45%).
Accuracy was 85% (95% CI ±2%).
It cost $1.2 million (95% CI $900,000–$1,500,000).
It cost 1.2 million (95% CI 900,000–1,500,000).
It cost 950,000 (95% CI 0.8–1.2 million).
The rate was 3.2 × 10⁻⁴ (95% CI 2.1–4.5 × 10⁻⁴).
The rate was 3.2 (95% CI 2.1–4.5) × 10⁻⁴.
The rate was 3.2 × 10⁻⁴ (95% CI 2.1–4.5).
OR 1,52 (95% CI 1,21–1,93).
OR 1,52 (95% CI 1,21; 1,93).
It was 12 (95% CI 10,14).
It was 120 (95% CI 100,140).
The NNT was 50 (95% CI −100 to 20).
Survival was 14.2 months (95% CI 11.0–NR).
Glucose was 180 mg/dL (range 70–110).
Her sodium was 120 (range 135–145).
The effect was – 0.3 (95% CI – 0.5 to – 0.1).
The effect was − 0.3 (95% CI −0.5 to −0.1).
β = − 0.3, 95% CI [−0.5, −0.1].
Change–0.3 (95% CI –0.5 to –0.1).
M = 3.2, SD = 1.1, 95% CI [2.9, 3.5].
r(48) = .30, 95% CI [.02, .53], p = .034.
The 0.95 CI [1.2, 3.4] excluded zero.
At the 95% level (CI 1.2–3.4) it held.
α = 0.05, CI 1.2 to 3.4.
Blood pressure was 120/140 (5%) higher.
Dose 5/10 mg (20%) was commonest.
Grade 3/4 (12%) events were rare.
Grade 3/4 events (12%) were rare.
Stage 1/2 (40%) and stage 3/4 (60%).
BRCA1/2 (12%) and PD-1/2 (3%).
ECOG 0/1 (85%) was typical.
In 2019/2020 (12%) it fell.
The commonest were neutropenia grade 3/4 (12%), and types 16/18 (70%).
Phase 2 of 3 trials (12%) failed.
On day 3 of 5 (12%) it fell.
A score of 3 out of 5 (12%) was commonest.
Layer 12 of 32 (85.2%) was best.
Accuracy reached 85.2% (3/5 seeds).
It reached 97.9% (2 of 3 runs).
The 80/20 split gave 91% (4/5 folds).
t(28) = 2.20, p = .036/.072.
t(28) = 2.20, p = 3.6%.
F(1, 28) = 4.84 (p = .036) and F(2, 28) = 1.1 (ns).
The critical value is t(28) = 2.048, p < .05.
The critical value is z = 1.96, p < .05.
Clusters were thresholded at Z > 2.3, p < .05, and z = 3.1, p = .001 uncorrected.
Maps used Z = 2.3, p = 0.05.
We set r(1) = 0.5, p = 0.2.
With H(0) = 1, p = 0.5 and Q(1) = 2, p = 0.5.
Let F(1,2) = 3, p = 5.
With z = 0.5, p = 2 we get the norm.
Let x2 = 3, p = 0.5.
"""


@pytest.mark.parametrize("text", INNOCENT.strip().splitlines())
def test_what_may_be_right_is_left_alone(folder, text):
    assert said(folder, text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t(28) = 2.20, p = .11, Bonferroni corrected.", f"{P}?"),
        ("t(28) = 2.20, Holm-adjusted p = .11.", f"{P}?"),
        ("With a permutation test, t(28) = 2.20, p = .002.", f"{P}?"),
        ("We used Tukey's method throughout.\n\nt(28) = 2.20, p = .11.", f"{P}?"),
        ("We used Tukey's method throughout.\n\nt(28) = 2.20, p = .002.", P),
        ("By Holm's method, t(28) = 2.20, p = .036.\n\nt(28) = 2.20, p = .11.", P),
        ("By Holm's method, t(28) = 2.20, p = .036. Also t(28) = 2.20, p = .11.", f"{P}?"),
        ("Adjusted for age, t(28) = 2.20, p = .11.", P),
        ("t(28) = 2.20, p = .018.", f"{P}?"),
        ("t(28) = 2.20, p = .018, two-tailed.", P),
        ("t(28) = 1.20, d = 0.40, 95% CI [1.2, 3.3].", f"{OUTSIDE}?"),
        ("B = 0.41, SE = 0.1, 95% CI [1.24, 1.83].", f"{OUTSIDE}?"),
        ("The bootstrap gave 0.51 (95% CI 0.52 to 0.60).", f"{OUTSIDE}?"),
        ("It was significant (p = .07).", f"{CLAIM}?"),
        ("It was significantly worse (p = 1.000).", f"{CLAIM}?"),
        ("It was not significant (p = .003).", f"{CLAIM}?"),
        ("It failed in 12/40 (70%).", f"{SHARE}?"),
        ("The weighted share was 12/40 (35%).", f"{SHARE}?"),
    ],
)
def test_what_the_paper_may_explain_is_a_note(folder, text, expected):
    assert said(folder, text) == [expected]


def table(*rows):
    head, *body = (f"| {row} |\n" for row in rows)
    return head + "|---" * (head.count("|") - 1) + "|\n" + "".join(body)


@pytest.mark.parametrize(
    ("code", "rows", "right", "wrong"),
    [
        (P, ["Effect | t | df | p", "Age | 2.20 | 28 | {}"], ".036*", ".003"),
        (P, ["Effect | *df* | *F* | η² | *p*", "Age | 1, 210 | 4.10 | .02 | {}"], ".044", "< .001"),
        (P, ["Effect | df1 | df2 | F | p", "Age | 1 | 210 | 4.10 | {}"], ".044", "ns"),
        (P, ["Effect | F(1, 210) | p value", "Age | 4.10 | {}"], ".044", ".44"),
        (P, ["Effect | χ² (df) | P", "Age | 5.20 (2) | {}"], ".074", ".023"),
        (P, ["Effect | Statistic | p", "Age | t(28) = 2.20 | {}"], ".036", ".36"),
        (P, ["Term | Df | Sum Sq | F value | Pr(>F)", "Age | 2 | 9.1 | 4.10 | {}", "Residuals | 57 | 63 | | "], ".022", ".22"),
        (P, ["Term | B | SE | z | p", "Age | 0.49 | 0.25 | 1.96 | {}"], ".050", ".005"),
        (P, ["Term | B | SE | t | p", "Age | 0.30 | 0.25 | 1.20 | {}"], ".24", ".02"),
        (P, ["Term | t | df | p | t | df | p", "Age | 2.20 | 28 | .036 | 2.20 | 5 | {}"], ".079", ".003"),
        (OUTSIDE, ["Term | OR (95% CI)", "Age | {} (1.6–2.0)"], "1.8", "1.5"),
        (OUTSIDE, ["Term | OR | 95% CI", "Age | {} | [1.6, 2.0]"], "1.8", "1.5"),
        (OUTSIDE, ["Term | Estimate | SE | CI lower | CI upper", "Age | {} | 0.1 | −2.0 | −1.6"], "−1.8", "1.8"),
        (OUTSIDE, ["Term | Δ (pp) | p | 95% CI (pp)", "Age | {} | .01 | 1.6 to 2.0"], "1.8", "1.5"),
        (OUTSIDE, ["Model | Score", "A | 5 [4, 6]", "B | 7 [6, 8]", "C | 2 [1, 3]", "D | {} [3, 5]"], "4", "9"),
        (SHARE, ["Event | n/N (%)", "Rash | 12/40 ({})"], "30", "35"),
        (SHARE, ["Event | Drug", "Rash | 12/40 ({}%)"], "30", "35"),
        (SHARE, ["Sex | Drug (N = 40)", "Men | 12 ({}%)", "Women | 28 (70%)"], "30", "35"),
        (SHARE, ["n (%) | Drug (n = 40)", "A | 4 (10)", "B | 8 (20)", "C | 20 (50)", "D | 12 ({})"], "30", "25"),
        (SHARE, ["Sex | Drug", "N | 40", "Men | {}% (n = 12)", "Women | 70% (n = 28)"], "30", "35"),
    ],
)  # fmt: skip
def test_tables_are_read_by_their_headings(folder, code, rows, right, wrong):
    assert said(folder, table(*rows).format(right)) == []
    assert said(folder, table(*rows).format(wrong)) == [code]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Step | t | p", "A | 0.5 | 0.1", "B | 1.0 | 0.1"], []),
        (["Term | B | SE | β | 95% CI", "Age | 2.0 | 0.2 | 0.3 | [1.6, 2.4]"], []),
        (["Term | OR | 95% CI", "Age† | 1.5 | [1.6, 2.0]"], [f"{OUTSIDE}?"]),
        (["Term | t | df | r | p", "Age | 1.20 | 28 | .80 | .001"], []),
        (["Term | Drug (N = 40)", "Age | 52 (11)", "Weight | 12 (35)"], []),
        (["Term | Drug (N = 40)", "Smokers | 12 (35%)"], []),
        (["Sex | A (n = 40) | B (n = 60)", "Men | 12 (25%) | 36 (75%)", "Women | 28 (54%) | 24 (46%)"], []),
        (["Sex | A (n = 40)", "Men | 12 (33%)", "Women | 24 (67%)", "Missing | 4 (10%)"], []),
        (["n (%) | Drug (n = 40)", "A | 4 (10)", "B | 8 (20)", "C | 20 (50)", "D | 12 (32)"], [f"{SHARE}?"]),
        (["Term | t | df | p", "A | 2.20 | 28 | .11", "B | 2.50 | 28 | .06", "C | 3.00 | 28 | .02"], [f"{P}?"] * 3),
    ],
)
def test_a_table_that_can_be_read_otherwise_gets_no_error(folder, rows, expected):
    assert said(folder, table(*rows)) == expected


def test_a_correction_under_a_table_makes_a_note(folder):
    assert said(folder, table("Term | t | df | p", "A | 2.20 | 28 | .002") + "\nNote: permutation tests.") == [f"{P}?"]


MATHS = r"$\chi^2_{(2)} = 5.20$, $p = %s$, and $F_{1,210}=40.1$, $p = 1.4\times10^{-%s}$."


def test_latex_is_read(folder):
    assert said(folder, LATEX % (MATHS % (".074", 9)), "paper.tex") == []
    assert said(folder, LATEX % (MATHS % (".023", 6)), "paper.tex") == [P, P]


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_word_is_read_with_its_equations_and_raised_citations(folder):
    for filled, expected in (((".074", 9), []), ((".023", 6), [P, P])):
        folder.write("source.md", MATHS % filled + " Also *t*~28~ = 2.20, *p* = .04^12^.")
        subprocess.run(["pandoc", "source.md", "-o", "paper.docx"], check=True)
        assert said(folder, None, "paper.docx") == expected


WRONG = "Age mattered, t(28) = 1.20, p = .003."
REASON = "t(28) = 1.20 gives p from 0.238 to 0.242, not p = .003"


def test_the_audit_gives_the_reason_everywhere(folder):
    folder.write("paper.md", f"It scored 0.97.\n\n{WRONG}")
    printed = folder("audit", "paper.md", "--html", "audit.html")
    assert printed.code == 1
    assert printed.out.startswith(f"paper.md:3: disagrees: {REASON}\n")
    assert "0 match, 1 disagree" in printed
    assert folder.read("audit.html").count(REASON) == 2
    numbers = json.loads(folder("audit", "paper.md", "--json").out)["numbers"]
    (number,) = (number for number in numbers if number["state"] == "disagrees")
    assert (number["digits"], number["column"], number["contradictions"][0]["reason"]) == (".003", 33, REASON)


def test_a_number_that_the_results_contradict_takes_the_blame(folder):
    folder.write("r.csv", "group,odds_ratio,lower,upper\nsmokers,1.8312,1.6241,2.0647\ndrinkers,1.2178,1.1032,1.3443\nrunners,0.7134,0.6521,0.7805\n")  # fmt: skip
    rows = ["Smokers | 1.83 | 1.62 | 2.06", "Drinkers | 1.22 | 1.10 | 1.14", "Runners | 0.71 | 0.65 | 0.78"]
    folder.write("paper.md", table("Group | Odds ratio | CI lower | CI upper", *rows))
    (number,) = (number for number in findings.audit("paper.md", ["r.csv"]).numbers if number.state == "disagrees")
    assert (number.digits, number.differs_from_source, len(number.contradictions)) == ("1.14", True, 1)
    assert "Also, 1.22 is outside its interval" in folder("audit", "paper.md", "r.csv")


def test_a_macro_disagrees_where_any_use_of_it_does(folder):
    folder.write("paper.tex", LATEX % r"\newcommand{\p}{.003} It was \p. Age mattered, $t(28) = 1.20$, $p = \p$.")
    assert not findings.audit("paper.tex").ok


RESULT = {"t": 1.2, "df": 28, "p": 0.2402, "other": 0.003}
BOUND = "$t([28]{= run.df}) = [1.20]{= run.t},\\ p = [.003]{= run.%s}$"


def problems(lab):
    return [(found["code"], found["severity"]) for found in json.loads(lab("check", "--json").out)["problems"]]


def test_a_native_paper_is_checked_in_its_maths_and_its_front_matter(lab):
    lab.study(RESULT, BOUND % "other")
    assert problems(lab) == [(P, "error")]
    assert REASON in lab.refused("file", "F1")
    lab.paper("Words.", f"summary: '{BOUND % 'other'}'")
    assert problems(lab) == [(P, "error")]
    lab.paper(BOUND % "p")
    assert problems(lab) == [("wrong-number", "error")]
    lab.paper("They gave [t(28) = 1.20, p = .003]{from their report}.")
    assert problems(lab) == [(P, "note")]


def test_a_tracked_paper_is_checked_before_anything_is_bound(lab):
    lab.write("paper/main.tex", LATEX % f"\\title{{Age}}\n{WRONG}")
    lab.ok("new", "--track", "paper/main.tex")
    assert f"paper/main.tex:3: error: {REASON}" in lab.refused("check")


def test_the_distributions_are_scipys():
    chance = random.Random(1)
    for _ in range(1500):
        symbol, freedom = chance.choice(["t", "F", "χ²", "r", "z"]), 10 ** chance.uniform(-0.3, 7)
        freedoms = {"F": (10 ** chance.uniform(0, 3), freedom), "z": ()}.get(symbol, (freedom,))
        size = 10 ** chance.uniform(-3, 1.5)
        size = {"r": size / (size**2 + freedom) ** 0.5, "χ²": abs(freedom + (size - 2) * freedom**0.5)}.get(
            symbol, size
        )
        expected = statcheck_trial.true_p(symbol, size, freedoms)
        assert p_value(symbol, size, freedoms) == pytest.approx(expected, rel=1e-6, abs=1e-250), (
            symbol,
            size,
            freedoms,
        )


def test_only_what_scipy_finds_impossible_is_reported(tmp_path):
    reports = statcheck_trial.generate(400, seed=3)
    mine = statcheck_trial.ours(tmp_path, reports)
    assert [verdict == "fine" for verdict in mine] == [report.could_be() for report in reports]
    assert mine.count("error") > 40


@pytest.mark.parametrize(
    "text",
    [
        "t(0) = 1.2, p = .3; F(0, 0) = 1.2, p = .3; r(0) = 1, p = 0; 0/0 (0%); 0 of 0 (5%)",
        "t(28) = 1e999, p = 1e-999; χ²(999999999) = 1e15, p = 1e999; F(1e9, 2) = 0, p < 0; z = 1e-999, p = 1",
        "χ²(99999999) = 99999999.0, p = .5; F(99999999, 99999999) = 1.0, p = .5; t(0.000001) = 2.0, p = 1",
        "1e-999 (95% CI 1e-998 to 1e15); 999999999999/999999999999 (100.000001%)",
        "| p | t |\n|--|--|\n\n| | |\n|--|--|\n| 1 (2%) | |",
    ],
)
def test_absurd_numbers_do_not_stop_it(folder, text):
    assert set(said(folder, text)) <= {P, f"{P}?", OUTSIDE, SHARE}


@pytest.mark.slow
@pytest.mark.parametrize("piece", [f"{WRONG} ", "significant ", "1.5 (95% CI 1.6–2.0), ", "1,", "12/40 (35%) ", "t(1) = 1, "])  # fmt: skip
def test_time_grows_with_the_length_of_a_paragraph(folder, piece):
    def seconds(count):
        start = time.process_time()
        said(folder, f"p = {piece * count}")
        return time.process_time() - start

    assert seconds(8000) < 16 * max(seconds(1000), 0.02)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R with statcheck")
def test_every_difference_from_statcheck_is_explained(tmp_path):
    classes = statcheck_trial.compare(tmp_path, statcheck_trial.generate(3000, seed=4))
    assert statcheck_trial.UNEXPLAINED not in classes
    assert classes["both pass it"] + classes["both refuse it"] > 2400


@pytest.mark.parametrize(
    ("text", "severities"),
    [
        ("The test of age was one-sided.\n\nSex mattered, t(28) = 2.20, p = .018.", ["note"]),
        ("Age did, t(28) = 2.20, p = .018, one-tailed. So did sex, F(1, 28) = 4.84, p = .018.", ["note"]),
        ("Tests of age were one-sided, and the rest two-sided.\n\nSex mattered, t(28) = 2.20, p = .018.", ["note"]),
        ("We report one-tailed p values.\n\nSex mattered, t(28) = 2.20, p = .018.", []),
        ("Serotypes 6/11 (20%) and exon 19/21 (85%) were seen.", ["note", "note"]),
        ("Mortality 12/40 (35%); it cured 3/4 (12%), and in 6/11 (20%) it did not.", ["error"] * 3),
    ],
)
def test_words_excuse_only_what_they_are_about(lab, text, severities):
    lab.paper(text, "unsourced: show")
    found = json.loads(lab("check", "--json").out)["problems"]
    assert [each["severity"] for each in found if each["code"] != "unchecked-number"] == severities
