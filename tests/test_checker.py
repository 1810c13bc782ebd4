"""Each kind of error that published findings have had to correct, and the false alarms that must not sound."""

import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

PAPER = "studies/F1/paper.md"
RESULT = {
    "auc": 0.96627, "random": 0.9996, "gap": 0.03333, "ceiling": 0.9122, "bar": 0.9, "rho": -0.453, "share": 0.2988,
    "percent": 29.88, "p": 0.0004, "weak": {"p": 0.995}, "none": None, "range": [0.19, 0.39], "groups": [1900, 1863],
    "mean": 12.14, "sd": 0.63, "scores": [0.5, 0.6, 0.1], "control": [0.3, 0.7], "tiny": 3.66e-27, "best": "S2",
}  # fmt: skip


@pytest.fixture
def check(lab):
    lab.study(RESULT)

    def check(body, front="", *options):
        lab.paper(body, front)
        return lab("check", *options)

    return check


@pytest.mark.parametrize(
    ("body", "front", "messages"),
    [
        (
            "[0.19–0.40]{= min(run.range), max(run.range)}",
            "",
            ["says 0.40, but run.range[1] is 0.39 in results/run.json"],
        ),
        ("A total of [3,780]{= sum(run.groups)}.", "", ["says 3,780", "It rounds to 3,763"]),
        ("[All inside]{? all(run.control[0] <= s <= run.control[1] for s in run.scores)}", "", ["which is false"]),
        (
            "A bar of [0.90]{= run.bar}, above the ceiling of [0.912]{= run.ceiling}.",
            "",
            ["does not fit 0.90 and 0.912"],
        ),
        ("It rose from [0.97]{= run.auc} to [0.91]{= run.ceiling}.", "", ['"rose from" does not fit']),
        ("[0.45]{= run.rho}", "", ["The sign is wrong."]),
        ("r = -[0.97]{= run.auc}", "", ["minus sign is outside"]),
        ("*p* > [0.0004]{= run.p}", "", ["the sign before 0.0004 is outside the span"]),
        ("$p < [0.0004]{= run.p}$", "", ["outside the span"]),
        ("[0.90]{= run.bar} > [0.912]{= run.ceiling}", "", ["0.90 > 0.912 is false"]),
        ("::: {.callout-note}\nText.\n:::", "", ["mean nothing here"]),
        ("{{< include _methods.qmd >}}", "", ["mean nothing here"]),
        ("```{r setup}\nsecret()\n```", "", ["does not run here"]),
        ("It was `r round(x, 2)`.", "", ["does not run here"]),
        ("[30]{= run.share}%", "", ["as a percentage"]),
        ("[30%]{= run.percent}", "", ["already a percentage"]),
        ("[0.96]{= run.auc}", "", ["cut off instead of rounded"]),
        ("[0.7]{= run.sd + 0.018}", "", ["It was rounded twice."]),
        ("[0.912]{= run.auc}", "", ["run.ceiling has that value."]),
        ("[3,800]{= sum(run.groups)}", "", ['write "about 3,800"']),
        ("[0.97]{= run.acu}", "", ["run has no 'acu'", "Did you mean auc?"]),
        ("[0]{= run.none}", "", ["is null"]),
        ("[fine]{? run.none < 1}", "", ["cannot be decided"]),
        ("[fine]{? run.auc}", "", ["not true or false"]),
        ("[0.99]{= 0.99}", "", ["reads no result and no plan"]),
        ("[surely]{? 1 < 2}", "", ["reads no result and no plan"]),
        ("[0.99]{= mine}", "values: {mine: 0.99}", ["reads no result and no plan"]),
        ("[0.001]{= '0.001' if run.p < 0.05 else 'ns'}", "", ["reads no result"]),
        ("Words. <!-- private", "", ["never closed"]),
        ("[S3]{= run.best}", "", ["is S2"]),
        ("[0.19]{= run.range}", "", ["has 1 number, but `run.range` gives 2"]),
        ("[0.97] {= run.auc}", "", ["not well formed"]),
        ("[0.97]{= run.auc", "", ["not well formed"]),
        ("[x]{calim c1}", "", ["no span {calim}"]),
        ("$p = [0.5]{= run.p}$", "", ["says 0.5"]),
        ("$\\nosuchmacro$", "", ["formula cannot be read"]),
        ("[@nobody] and", "", ["no bibliography has the key nobody"]),
        ("@fig-gone", "", ["has the id fig-gone"]),
        ("@F9", "", ["F9 is not a filed finding"]),
        ("[word]{term}", "", ['no glossary defines "word"']),
        ("[]{claim c1}", "", ["never worded"]),
        ("[A.]{claim c1} [B.]{claim c1}", "", ["worded twice"]),
        ("Text.[^a]", "", ["never written"]),
        ("[x](javascript:alert)", "", ["not safe"]),
        ("![x](../../../etc/hosts.png)", "", ["outside the workspace"]),
        ("Words.", "values: {a: b, b: a}", ["defined through itself"]),
        ("Words.", "summary: [0.97]{= run.auc} is high", ["double quotes"]),
        ("Words.", "summary: Top #1 result", ["for a comment"]),
        ("Words.", "sumary: x", ["sumary is not a known key", "Did you mean summary?"]),
        ("Words.", "outcome: null", ["the outcome null needs a bound"]),
        ("Words.", "rung: hypothesis", ["needs a locked plan"]),
    ],
)
def test_errors(check, body, front, messages):
    said = check(body, front)
    assert said.code == 1
    assert said.err.startswith(f"{PAPER}:{3 if front and body == 'Words.' else 4 + bool(front)}: error: "), said
    assert all(message in said for message in messages), said


@pytest.mark.parametrize(
    "body",
    [
        "## An AUC of 0.93",
        "| a |\n|---|\n| 0.93 |",
        "| a |\n|---|\n| b |\n\n: An AUC of 0.93",
        "- one\n  - **an AUC of\n    0.93**",
        "> Quoted, 0.93.",
        "Note.[^a]\n\n[^a]: It was 0.93.",
        "Note.^[It was 0.93.]",
        "[It held at 0.93]{? run.auc > 0.9}",
        "[a link to 0.93](https://example.org)",
        "```chart\nform: bars\ndata: run.range\ntakeaway: It is 0.93.\n```",
        "```chart\nform: bars\ndata: run.range\naxis: {label: over 0.93}\n```",
        "```chart\nform: flow\nsteps:\n  - {kind: data, title: An AUC of 0.93}\n```",
        "```chart\nform: bars\ndata:\n  Best at 0.93: run.auc\n```",
    ],
)
def test_an_unbound_number_is_found_wherever_there_is_text(check, body):
    line = 4 + body[: body.index("0.93")].count("\n")
    assert f"{PAPER}:{line}: error: 0.93 has no source" in check(body)


@pytest.mark.parametrize(
    "block",
    [
        "chart\nform: bars\ndata: {Ours: run.auc, Theirs: 0.5}",
        "chart\nform: bars\ndata: run.range\nlines: {at: 0.25}",
        "table\nrows: \"[{'a': run.auc, 'b': 0.5}]\"",
    ],
)
def test_a_typed_value_cannot_be_plotted_or_tabled(check, block):
    assert "reads no result and no plan" in check(f"```{block}\n```")


@pytest.mark.parametrize(
    "text",
    [
        "In 2019, Smith et al. (2020a) and the 1990s; 2018–2021 and 2019/20; the 2020 results; © 2024.",
        "On 31 October 2026, March 3, 2021, 2026-10-31T22:37Z, 31/10/2026, 3–5 May and at 22:37 UTC or 9 am.",
        "doi:10.1145/3242969.3242985, 10.1093/gigascience/gix020, https://example.org/a/1?b=2.5 and a1@b2.org.",
        "ORCID 0000-0002-1825-009X, arXiv:1712.03120v2, ISBN 978-3-16-148410-0, PMID: 12345678.",
        "See pp. 12–15, p. 4, Nature 521(7553): 436–444, vol. 3, no. 2 and Chapter 7.",
        "Python 3.11, R 4.3.1, version 2.0, v1.2, scikit-learn 1.5, CC BY 4.0 and RFC 9162.",
        "Figure 2, Fig. 3b, Figures 2 and 3, Table S1, Section 3.2, Equation 4, Experiment 1, Studies 1–3, § 5.",
        "COVID-19, SARS-CoV-2, SHA-256, GPT-4, gpt-3.5, ResNet-50, IL-6, 5-HT, H1N1, S15, F1, CO2, 3D, 16S, log10, R2.",
        "The 95% CI, a 95% confidence interval, the 89% credible interval and a 95 percent bootstrap interval.",
        "The 1st, 22nd and 97.5th; type 2 diabetes; a phase 3 trial; commit 9263e28c; `x = 0.5`; twelve people.",
        "We (1) measured, (2) fitted and (3) checked, with $x^2 + 3$.",
        "In 1973--74 and 2010--2015, pp. 3--5; *R*^2^, CO~2~ and m^-1^; a 2 × 2 design; a 7-point Likert scale.",
        r"Note. \* *p* < .05, \*\*\* *p* < .001. In 2019, they moved. Smith, 2019 argued so.",
        "## 2.1 Methods\n\n1. First\n2. Second\n\n```\nlr = 0.01\n```\n\n<!-- 0.93 is private -->",
        "[6.5 percent]{from an unpublished run} and [1,200 people]{from Table 2 of a 2019 report}.",
    ],
)
def test_ordinary_papers_raise_no_false_alarm(check, text):
    said = check(text, "", "--strict")
    assert (said.code, said.err) == (0, "")


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("n = 2000 in all", "2000"), ("We used 2000 draws", "2000"), ("for 45s", "45"), ("a 10-fold rise", "10"),
        ("Figure 2, 45 people", "45"), ("AUC 0.96", "0.96"), ("the model 0.93", "0.93"), ("and 95% agreed", "95%"),
        ("p<.05", "<.05"), ("most (12) agreed", "12"), ("In May 45 people came", "45"), ("70M weights", "70M"),
        ("a ratio of 3:1", "3"), ("costs $5", "$5"), ("Table 0.5", "0.5"), ("a Model 95% right", "95%"), ("1e-5", "1e-5"),
        ("over 160 s", "160"), ("by 12mmHg", "12"), ("300kcal", "300"), ("5IU", "5"), ("In Figures 1 and 2, 45 improved", "45"),
        ("Models 2 and 3, 87 improved", "87"), ("Of these, 1987 completed it", "1987"), ("Total: 1999.", "1999"), ("3--5 runs", "5"), ("60 samples", "60"), ("60.5 s", "60.5"),
    ],
)  # fmt: skip
def test_measurements_are_not_taken_for_names(check, text, number):
    assert f"error: {number} has no source" in check(text, "given: {60 s: window length}")


@pytest.mark.parametrize(
    "body",
    [
        "[0.19–0.39]{= run.range}, [[0.19, 0.39]]{= run.range}, [95% CI 0.19 to 0.39]{= run.range}",
        "[[0.19]{= run.range[0]}, [0.39]{= run.range[1]}] and [0.19]{= run.range[0]}–[0.39]{= run.range[1]}",
        "[12.1 ± 0.6 s]{= run.mean, run.sd} and [p < 0.001]{= run.p} and [**0.97**]{= run.auc}",
        "about [3,800]{= sum(run.groups)}, [two]{= len(run.groups)} groups, [S2]{= run.best}",
        "$p = [3.7 \\times 10^{-27}]{= run.tiny}$ and $[30\\%]{= run.share}$ of $[3{,}763]{= sum(run.groups)}$",
        "A window of 60 s, 60\ns or 60-s.",
        "It sits [0.054]{= run.auc - run.ceiling} above the ceiling of [0.912]{= run.ceiling}.",
        "[0.90]{= run.bar} was not above the ceiling of [0.912]{= run.ceiling}.",
        "[0.97]{= run.auc} under the random split and [0.91]{= run.ceiling} otherwise.",
        "A gap of [0.03]{= run.gap} over [3,763]{= sum(run.groups)} windows.",
        "[[Every score]{? max(run.scores) < 1} is small.]{claim c1}",
    ],
)
def test_right_numbers_pass_without_a_note(check, body):
    said = check(body, "given: {60 s: window length}", "--strict")
    assert (said.code, said.err) == (0, "")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("p = [1.00]{= run.weak.p}", "its limit"),
        ("[1.000]{= run.random} less [0.966]{= run.auc} is [0.033]{= run.gap}.", "does not come to 0.033"),
        ("[All three scores are low.]{claim c1}", 'says "All", and no assertion'),
        ("[0.90]{= run.bar} above the ceiling of [0.912]{= run.ceiling}", "does not fit"),
        ("[0.03]{= run.random - run.auc}% apart", "under one percent"),
        ("BF > [12]{= run.mean}", "outside the span"),
        ("It fitted $y = 0.03 x + 2$.", "0.03 in this formula is not checked"),
    ],
)
def test_notes_fail_only_when_strict(check, body, message):
    said = check(body)
    assert (said.code, f"{PAPER}:4: note: " in said, message in said) == (0, True, True), said
    assert check(body, "", "--strict").code == 1


@pytest.mark.parametrize(("printed", "message"), [("0.05", "on the bar"), ("0.0", "prints as 0.0"), ("0.0496", "")])
def test_rounding_onto_a_bar_is_noted(lab, printed, message):
    lab.plan("verdicts: {effect: run.p < 0.05}")
    lab.run({"p": 0.04961})
    lab.paper(f"It was [{printed}]{{= run.p}}.")
    said = lab.ok("check")
    assert message in said.err
    assert bool(said.err) == bool(message)


def test_rounding_across_a_bar_is_noted(lab):
    lab.plan("verdicts: {effect: run.auc >= 0.925}")
    lab.run({"auc": 0.94})
    lab.paper("It was [0.9]{= run.auc}.")
    assert "across the bar of 0.925 in main.effect" in lab.ok("check")


def test_all_problems_print_and_json_has_them(check):
    said = check("[0.5]{= run.auc}\n\n7 and [@x]", "", "--json")
    assert [problem["line"] for problem in json.loads(said.out)["problems"]] == [4, 6, 6]
    assert said.code == 1


def test_one_problem_on_many_lines_prints_once_with_its_lines(check):
    said = check("\n\n".join(["[0.5]{= gone.auc}"] * 5))
    assert said.err.count("error") == 1
    assert "lines 6, 8, 10 and 12" in said


def test_fix_fills_placeholders_and_fix_all_keeps_each_style(lab, check):
    front = 'summary: "It was [0.0]{= run.auc}"'
    body = "<!-- [0.0]{= run.auc} --> [0.000]{= run.auc}, [0%]{= run.share}, [0.00–0.00]{= run.range}. Then [.50]{= run.rho},\n"
    body += "[1,000]{= sum(run.groups)}, [nine]{= len(run.groups)}, $[1.0 \\times 10^{-3}]{= run.tiny}$, [< 0.0001]{= run.p}."
    assert check(body, front).code == 1
    assert body in lab.read(PAPER)
    assert "0.00 is now 0.39\n  0.966, 30%, 0.19–0.39." in lab.refused("check", "--fix", "F1")
    assert "[.50]" in lab.read(PAPER)
    assert "says < 0.0001" in lab.refused("check", "--fix=all")
    assert lab.read(PAPER).endswith(
        'summary: "It was [1.0]{= run.auc}"\n---\n'
        "<!-- [0.0]{= run.auc} --> [0.966]{= run.auc}, [30%]{= run.share}, [0.19–0.39]{= run.range}. Then [−.45]{= run.rho},\n"
        "[3,763]{= sum(run.groups)}, [two]{= len(run.groups)}, $[3.7 \\times 10^{-27}]{= run.tiny}$, [< 0.0001]{= run.p}.\n"
    )


STYLES = st.sampled_from(
    ["0", "0.000", "7.7", "1,000", "12%", "−.5", "+1.0", "about 300", "1.0e-3", "2.50 × 10⁴", "ten"]
)
FRAMES = st.sampled_from(
    ["Text {}.", "- item\n  {} wraps", "> {}", "## Head {}", "| a |\n|---|\n| {} |", "**{}** `[0]{{= x}}`"]
)


@given(
    st.lists(
        st.tuples(FRAMES, STYLES, st.sampled_from(["auc", "rho", "mean", "gap", "groups[0]"])), min_size=1, max_size=6
    )
)
@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_fix_all_makes_a_paper_pass_and_is_idempotent(lab, check, spans):
    body = "\n\n".join(frame.format(f"[{style}]{{= run.{key}}}") for frame, style, key in spans)
    assert check(body, "", "--fix=all").code == 0
    fixed = lab.read(PAPER)
    assert "fixed" not in lab.ok("check", "--fix=all").out
    assert lab.read(PAPER) == fixed


def test_a_paper_and_plan_saved_on_windows_work_and_keep_their_form(lab):
    lab.plan("verdicts:\n  good: {Role: Kill, rule: run.auc > 0.9, label: It’s “good”}")
    plan = "studies/F1/plans/main.md"
    lab.write(plan, "\ufeff" + lab.read(plan).replace("\n", "\r\n"))
    assert "passed     good (kill)" in lab.run(RESULT)
    lab.write(
        PAPER, "\ufeff---\r\nTitle: It’s “fine”\r\nOutcome: Held\r\n---\r\n\r\n“An AUC of [0.00]{= run.auc}”.\r\n"
    )
    assert f"{PAPER}:6: fixed" in lab.ok("check", "--fix")
    assert (lab.root / PAPER).read_bytes().decode() == (
        "\ufeff---\r\nTitle: It’s “fine”\r\nOutcome: Held\r\n---\r\n\r\n“An AUC of [0.97]{= run.auc}”.\r\n"
    )


def test_a_row_with_too_many_cells_is_not_cut_in_silence(check):
    assert f"{PAPER}:6: error: this row has more cells" in check("| a |\n|---|\n| b | c |")


def test_comments_are_never_stored(lab):
    lab.paper("Shown. <!-- PRIVATE\n\nstill PRIVATE -->\n\n`<!-- code -->`")
    lab.ok("file", "F1")
    lab.ok("build")
    assert not [name for name, data in (lab.files("site") | lab.files("ledger")).items() if b"PRIVATE" in data]
    assert "&lt;!-- code --&gt;" in lab.read("site/F1/index.html")


def test_findings_that_quote_a_corrected_one_are_named(lab):
    lab.study({"auc": 0.91}, "It was [0.91]{= best}.", "values: {best: run.auc}")
    lab.ok("file", "F1")
    lab.paper("@F1 had [0.91]{= F1.run.auc}, or [0.9]{= F1.best}.", number="F2")
    lab.ok("file", "F2")
    assert "quotes" not in lab.ok("status")
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", {"auc": 0.87}))
    lab.ok("check", "F2")
    lab.ok("check", "F1", "--fix=all")
    note = "studies/F2/paper.md: note: F2 quotes numbers of F1, which was corrected"
    assert note in lab.ok("correct", "F1", "--type", "number", "--reason", "A bug.")
    assert note in lab.ok("status")
    assert note in lab.ok("check", "F1")
    assert "says 0.91, but F1.run.auc is 0.87" in lab.refused("check", "F2")
    lab.ok("verify")
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "Worse.")
    assert "which was retracted" in lab.ok("status")


def test_a_declared_level_does_not_vouch_for_a_p_value(check):
    given = 'given: {"0.05": the level}'
    assert check("The threshold was p < 0.05.", given, "--strict").code == 0
    assert "only declared" in check("The effect was significant (*p* < 0.05).", given)


def test_superscripts_and_subscripts_reach_the_page(lab):
    lab.paper("*R*^2^ and CO~2~, not ~~struck~~.")
    lab.ok("build", "--drafts")
    assert "<em>R</em><sup>2</sup> and CO<sub>2</sub>, not <s>struck</s>." in lab.read(
        ".findings/preview/F1/index.html"
    )


def test_a_bound_in_a_cell_does_not_vanish_from_a_chart(lab):
    lab.study({"a": {"x": 0.2, "y": "<0.001"}, "b": {"x": 0.3, "y": 0.4}}, "```chart\nform: bars\ndata: run\n```")
    assert "not a number" in lab.refused("check")


def test_the_page_counts_what_was_and_was_not_checked(check, lab):
    body = (
        "It scored [0.966]{= run.auc} with a gap of [0.033]{= run.gap}, [above the bar]{? run.auc > run.bar}, "
        "in windows of 60 s. Others report [0.91]{from an unpublished run}."
    )
    assert check(body, 'given: {"60 s": window length}').code == 0
    lab.ok("build", "--drafts")
    page = lab.read(".findings/preview/F1/index.html")
    assert "2 of 4 numbers match their result files. 1 assertion holds." in page
    assert "1 number is only declared by the author. 1 passage quotes numbers from elsewhere. Names, dates" in page
