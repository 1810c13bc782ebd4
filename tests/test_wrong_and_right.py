"""Wrong numbers that the words, a formula or an expression could hide, and right ones that must not be refused."""

import json
import re

import pytest
from lab import Lab

import findings
from findings.checks.printed_copy import lacking
from findings.record.nodes import Chart, find, plain
from findings.render.charts.numerals import spell
from findings.workflow.authoring.examining import examine
from findings.workspace.folder import Workspace

PAPER = "studies/F1/paper.md"
RESULT = {
    "auc": 0.812, "base": 0.9, "p": 0.054, "small": {"p": 0.0004}, "stored": {"p": 0}, "n": 48, "share": 0.3,
    "rho": -0.453, "error": 0.01326, "big": 3763, "a": [1, 2, 3], "seeds": [42, 43], "ok": True, "cutoff": 2.347,
    "curve": {"100": 0.21, "400": 0.48}, "grid": [{"ratio": 100, "auc": 0.21}, {"ratio": 400, "auc": 0.48}],
    "test": {"t": 3.25, "df": 28, "p": 0.003}, "twice": {"100": {"100": 0.2, "400": 0.48}}, "kg": 12.1,
    "weeks": 7, "rate_pct": 0.4, "size_millions": 1.2,
}  # fmt: skip
GIVEN = 'given: {"5": folds, "0.05": alpha, "100": a ratio, 60 s: window length, "42": seed, "43": seed}\nvalues: {nil: run.auc * 0}'
ROW = "one(r.auc for r in run.grid if r.ratio == 400)"

WRONG = {
    "unsourced-number": [
        "$t(28) = 9.2, p < 0.001$", r"$0.95 \pm 0.01$", r"$95\%$", "$p < 10^{-8}$", "$N = 45$", "$r = 1$", "$12/40$",
        r"$r = 0.62 \quad p = [0.054]{= run.p}$", r"$\mathrm{AUC} \approx 0.9$", r"$5.2\sigma$", r"$\mathbf{0.95}$",
        "$$\n\\begin{aligned} a &= 0.57 \\\\ b &= x + 1 \\end{aligned}\n$$", r"$\beta \in [0.19, 0.85]$",
        r"$3.2\times$", "$F(1,[28]{= run.test.df}) = [3.25]{= run.test.t}$", r"$\chi^2(1) = [3.25]{= run.test.t}$",
        r"$12.3\,\mathrm{ms}$", "Of forty-five patients.", "5 patients died.",
        "In 5 folds, 5 patients died.", "5 died in the folds.", "The 5 folds had 5 deaths.",
        "With alpha fixed, the difference was 0.05.", r"$[0.81]{= run.auc}_{\pm 0.02}$", "$t_{28} = [3.25]{= run.test.t}$",
        r"$0.5\,m/s$", "It took 60 min.", "It was significant, p = 0.05.",
        "$[0.81]{= run.auc}^{+0.05}_{-0.03}$", "$[48]{= run.n}_{-2}^{+3}$", "$[0.81]{= run.auc}_{0.03}$",
        "[0.81]{= run.auc}^+0.05^", "5 were excluded from the folds.", "Accuracy across folds rose by 5.",
    ],
    "false-bound": [
        "p below [0.05]{= run.p}", "It was within [1.3%]{= run.error}.", "At most [0.81]{= run.auc}.",
        "It was [0.81]{= run.auc} or less.", "Right to within ±[1.3%]{= run.error}.",
        "It never exceeded [0.81]{= run.auc}.", "It was ⩽ [0.81]{= run.auc}.", "It is no more than [0.8]{= run.auc}.",
        "It erred by up to [1.3%]{= run.error}.", "It was just short of [0.81]{= run.auc}.",
    ],
    "wrong-number": [
        "p [less than 0.05]{= run.p}", "[within 1.3%]{= run.error}", "[within 0.1]{= run.rho}",
        "[not below 0.9]{= run.auc}", "It was above [0.5]{= run.auc}.", "Averaged over [40]{= run.n} runs.",
        "[up to 1.3%]{= run.error}", "[up to 90%]{= run.error}", "It went up to [0.82]{= run.auc}.",
    ],
    "sign-outside-span": [
        "$-[0.812]{= run.auc}$", "$r = - [0.812]{= run.auc}$", "It was minus [0.812]{= run.auc}.",
        "[minus 0.812]{= run.auc}", "It was ‒[0.812]{= run.auc}.", "It was [－0.812]{= run.auc}.",
        "p-value > [0.05]{= run.p}", r"It was −\$[48]{= run.n}.", "It averaged minus [0.812]{= run.auc}.",
        "It was −**[0.812]{= run.auc}**.",
    ],
    "percent-outside-span": ["[0.3]{= run.share} percent", "[0.3％]{= run.share}", r"$[0.3]{= run.share}\%$"],
    "scale-outside-span": [
        "[48]{= run.n} million", "[48 Million]{= run.n}", "[48]{= run.n}k", "[48]{= run.n}K tokens",
        "[48 bn]{= run.n}", "[48]{= run.n}-thousand", "[48]{= run.n} thousandths", "[48]{= run.n}½",
        "$n = 1[48]{= run.n}$", "$n = [48]{= run.n}0$", "$r = 0.[48]{= run.n}$", "It was .[48]{= run.n}.",
    ],
    "zero-p-value": ["p = [0.000]{= run.stored.p}", "p = [.000]{= run.small.p}", "| p |\n|--|\n| [0.00]{= run.small.p} |"],
    "declared-p-value": [
        "It was significant at alpha (p = 0.05).", "The pain threshold differed (p < 0.05).", "p = [0.03]{given a result}",
        "The difference was significant at p < 0.05.",
    ],
    "unsupported-markup": ["A gain*[0.812]{= run.auc}* here."],
    "result-as-name": ["[0.99]{name}", "[AUC 99%]{name}", "p = [0.03]{name}"],
    "no-evidence": [
        *(f"[0.99]{{= {typed}}}" for typed in (
            "run.auc * 0 + 0.99", "mean(0.99 for x in run.a)", "0.99 + run.auc - run.auc", "0.99 * run.n / run.n",
            "0.99 * (run.auc > 0)", "0.99 + run.auc // 1000",
            "nil + 0.99", "0.99 * run.auc ** 0", "run.auc * 1e-30 + 0.99", "max(x * 0 + 0.99 for x in run.a)",
            "sum(0.99 for x in run.a) / len(run.a)", "[run.n * 0 + 0.99, run.n][0]",
        )),
        *(f"[so]{{? {typed}}}" for typed in (
            "run.p < 0.05 or True", "run.p < 0.05 or run.p >= 0.05", "run.auc == run.auc", "any([run.ok, 1 < 2])",
            "all(True for x in run.a)", "not (run.ok and False)", "abs(run.p) >= 0", "-1 < run.p ** 2", "len(run.a) >= 0",
            "max(run.p, 1) >= 1", "0 <= abs(run.p) <= abs(run.p)", "min(run.a) <= mean(run.a)", "run.p in [run.p]",
        )),
        "```chart\nform: bars\ndata: {Ours: run.auc * 0 + 0.99}\n```",
    ],
    "wrong-coordinate": [
        '[0.48]{= run.curve["400"]} at a ratio of 100', 'A ratio of 100 gave [0.48]{= run.curve["400"]}.', f"At a ratio of 100 it was [0.48]{{= {ROW}}}.",
        '[0.48]{= run.curve[400]} at [100]{= key_of(run.curve[100])} and [0.21]{= run.curve[100]} at [400]{given a ratio}',
        '| ratio | auc |\n|--|--|\n| 100 | [0.48]{= run.curve["400"]} |',
    ],
    "false-comparison": ["It increased significantly from [0.9]{= run.base} to [0.812]{= run.auc}."],
}  # fmt: skip
RIGHT = [
    r"$j \in \{1, 2, 3\}$ and $y \in \{0,1,2\}$",
    "It erred by up to [1.4%]{= run.error} ([up to 2%]{= run.error}), went up to [0.81]{= run.auc} and adds up to [0.81]{= run.auc}.",
    r"$\log_2[48]{= run.n}$, $a_1[81\%]{= run.auc}$, $x_2\,[48]{= run.n}$, $s = [42,43]{= run.seeds}$, $[0.81]{= run.auc}^{2}$ and [48]{= run.n}^3^; so.[48]{= run.n} ran.",
    "[so]{? abs(run.p) > 0}, [so]{? len(run.a) >= 1}, [so]{? 0 <= abs(run.rho) < 1}, [so]{? min(run.a) < max(run.a)}",
    r"$E = mc^2$, $\frac{1}{2} m v^2$, $\sum_{i=1}^{n} p_i = 1$, $x \in [0, 1]$, $0 \le p \le 1$, $2^{10}$, $f(x) = 0$",
    r"$\bar{x} \pm 1.96 \sigma$, $y = 0.5 x^2 + 3$, $i = 1, \dots, n$, $\mathcal{N}(0, 1)$, $O(n \log n)$, $\sqrt[3]{x}$",
    r"$\begin{pmatrix} 2 & 3 \\ 4 & 5 \end{pmatrix}$, $1/2$, $\sqrt{2}$, $\ell_2$, $\text{GPT-4}$, $95\%$ CI, $100 \cdot a / b$",
    r"$t([28]{= run.test.df}) = [3.25]{= run.test.t}, p [< 0.01]{= run.test.p}$ with $\alpha = 0.05$ over $60\,\mathrm{s}$",
    r"$\mathrm{FPR} = 1 - \mathrm{TNR}$, $t = 1$, $\pm 1$, $s = \begin{cases} 1.0 & x > 0.5 \\ 0 & y \end{cases}$",
    r"$p = [4{\times}10^{-4}]{= run.small.p}$; bands of [12.1]{= run.kg}, and above [12.1]{= run.kg}",
    '| ratio | auc |\n|--|--|\n| 100 | [0.48]{= run.twice["100"]["400"]} |',
    r"$k = [7]{given neighbours}$, $a = [0.7]{from a pilot}$ and [$b = 0.4$]{from a pilot}; $x - [0.812]{= run.auc}$",
    "We used 5 folds, or 5-fold testing. The number of folds was 5, with seeds 42,43 ([42,43]{= run.seeds}).",
    "The threshold was p < 0.05. Results with p < 0.05 were considered significant. Dropout had p = [0.1]{given dropout}.",
    "It was within [1.4%]{= run.error}, [within 2%]{= run.error}, p below [0.001]{= run.small.p}, [below 0.1]{= run.p}.",
    "We had more than [3,700]{= run.big} rows, over [48]{= run.n} runs, and it did not fall below [0.81]{= run.auc}.",
    "Scores above [2.35]{= run.cutoff} were cut. It was [0.8]{= run.auc - 0.02}, below [0.81]{= run.auc}.",
    "It was minus [0.45]{= -run.rho}; the base minus [0.812]{= run.auc} is small.",
    "[0.4]{= run.rate_pct}% of [1.2]{= run.size_millions} million, or [3.8]{= run.big / 1000} thousand.",
    "[0·81]{= run.auc}, [forty-eight]{= run.n}, [one hundred and twenty]{= run.n * 2.5} and [20–30·0%]{= run.share - 0.1, run.share}",
    "[3]{= sum(1 for x in run.a if x > 0)}, [0.19]{= 1 - run.auc}, [0.09]{= max(0, run.base - run.auc)}",
    "[so]{? run.p < 0.05 or run.auc > 0.5}, [so]{? any(True for x in run.a if x > 2)}, [so]{? run.n * 3 != 7}",
    '[0.48]{= run.curve["400"]} at a ratio of [400]{= key_of(run.curve["400"])}, and [0.21]{= run.curve["100"]} at a ratio of 100.',
    r"[a hundred and twenty]{= run.n * 2.5}, $k \ge 2$, a $3 \times 3$ kernel, $\pi \approx 3.14$; the level, 0.05, held.",
    "The best was at [400]{= key_of(max(run.curve.values()))}.",
    "The score was [0.81]{= run.auc}, above chance ([48]{= run.n} trials), and above chance in a sample of [48]{= run.n}.",
    "Weight was [12.1]{= run.kg} kg, below average at [7]{= run.weeks} weeks.",
]  # fmt: skip


@pytest.fixture(scope="module")
def _study(tmp_path_factory, _isolated):
    (lab := Lab.make(tmp_path_factory.mktemp("wrong") / "lab")).study(RESULT)
    return lab


@pytest.fixture
def study(_study, tmp_path):
    return _study.copy(tmp_path / "lab")


def problems(lab, body, front=GIVEN):
    lab.paper(body, front)
    return json.loads(lab("check", "--json").out)["problems"]


@pytest.mark.parametrize(("code", "body"), [(code, body) for code, bodies in WRONG.items() for body in bodies])
def test_wrong_numbers_are_errors(_study, code, body):
    assert (code, "error") in {(found["code"], found["severity"]) for found in problems(_study, body)}


@pytest.mark.parametrize("body", RIGHT)
def test_right_ones_pass_without_a_note(_study, body):
    assert [found["message"] for found in problems(_study, body)] == []


def test_all_the_right_ones_can_be_filed_and_verified(study):
    study.paper("\n\n".join(RIGHT), GIVEN)
    study.ok("file", "F1")
    said = study.ok("verify")
    assert "today" not in said


def test_what_verify_would_reject_is_not_filed(study, monkeypatch):
    monkeypatch.setattr("findings.document.inlines.to_tex", lambda text: text.replace("8", "9"))
    study.paper("$a = [0.81]{= run.auc}$")
    before = study.files("ledger")
    assert "formulas" in study.refused("file", "F1")
    assert study.files("ledger") == before


def test_results_in_maths_are_bound_and_fixed(study):
    study.paper(r"The test gave $t(28) = 3.25, p = 0.003$, with an error of $1.326\%$ and $\rho = -0.453$.")
    study.ok("bind", "F1", "--write")
    assert (
        r"= [3.25]{= run.test.t}, p = [0.003]{= run.test.p}$, with an error of $[1.326\%]{= run.error}$"
        in study.read(PAPER)
    )
    study.paper(r"$\rho = [0.00]{= run.rho}, e \le [0.0\%]{= run.error}$ and within [0.0%]{= run.error}")
    study("check", "--fix")
    assert r"$\rho = [-0.45]{= run.rho}" in study.read(PAPER)
    assert "within [1.4%]" in study.read(PAPER)


def test_bind_offers_the_key_of_a_sweep_and_takes_a_name(study):
    study.paper('It was [0.48]{= run.curve["400"]} at a ratio of 400 on a Blue 9000.')
    study.ok("bind", "F1", "--write")
    study.edit("studies/F1/bindings.yaml", "    bind:", "    bind: name")
    study.ok("bind", "F1", "--apply")
    assert 'ratio of [400]{= key_of(run.curve["400"])} on a Blue [9000]{name}.' in study.read(PAPER)
    study.ok("check", "--strict")


def test_bind_writes_no_source_that_the_sentence_speaks_against(lab):
    lab.study({"recall": 0.712, "control": {"ceiling": 0.912}}, "Its recall was 0.912.\n\nThe ceiling was 0.912.")
    lab.ok("bind", "F1", "--write")
    assert lab.read(PAPER).endswith("Its recall was 0.912.\n\nThe ceiling was [0.912]{= run.control.ceiling}.\n")


def test_a_tracked_manuscript_is_fixed_in_its_own_decimal_marks_and_its_copy_is_read_in_them(lab):
    words = "Es war {} und ${}$ bei {} Zeilen, mit {} als Basis."
    document = "\\documentclass{{article}}\\begin{{document}}{}\\end{{document}}"
    lab.write("m.tex", document.format(words.format("0,71", "-0{,}55", "3.760", "0·80")))
    answers = {str(at): f"= run.{key}" for at, key in enumerate(("auc", "rho", "big", "base"), 1)}
    lab.write("studies/F1/numbers.yaml", [{"at": "Es war {1} und {2} bei {3} Zeilen, mit {4} als Basis.", **answers}])
    lab.write("findings.toml", 'language = "de"')
    lab.study(RESULT, "", "manuscript: m.tex")
    lab.ok("check", "--fix=all")
    assert words.format("0,81", "-0{,}45", "3.763", "0·90") in lab.read("m.tex")
    analysis = examine(Workspace(lab.root).study("F1")).passed()
    copy = "Es war 0,81 und −0,45 bei 3.763 Zeilen, mit 0·90 als Basis."
    for text, stale in ((copy, []), (copy.replace("0,81", "0,71"), ["0,81"])):
        assert [m.printed.text for m, _ in lacking(text, analysis.tracking.manuscript, analysis.checked)] == stale


def test_a_decimal_comma_is_read_under_a_language_that_has_it(study):
    body = "La razón fue [0,81]{= run.auc} en [3.763]{= run.big} casos, $r = [-0{,}45]{= run.rho}$, [20–30,0 %]{= run.share - 0.1, run.share}."
    assert problems(study, body, "")
    study.write("findings.toml", 'language = "es"')
    assert problems(study, body, "") == []
    assert [found["message"] for found in problems(study, "Fue 0,93 y $x = 0{,}94$.", "")] == [
        "0,93 has no source",
        "0,94 has no source",
    ]
    study.paper(body.replace("0,81", "0,00").replace("3.763", "1.000"))
    study.ok("check", "--fix=all")
    assert body in study.read(PAPER)
    study.ok("file", "F1")
    study.write("findings.toml", 'language = "en"')
    assert "today" not in study.ok("verify")


def test_generated_numbers_and_an_audit_have_the_decimal_comma_too(study):
    table = "rows: run.grid\ncolumns: [row.auc, row.ratio * 100, {value: row.auc * 1e4, like: '1.000,0'}]"
    study.write("findings.toml", 'language = "de"')
    study.paper(f"```table\n{table}\n```\n\n```chart\nform: bars\ndata: {{A: run.auc, B: run.base}}\n```")
    study.ok("file", "F1")
    assert "today" not in study.ok("verify")
    study.ok("build")
    shown = set(re.findall(r">(\d[\d.,]+)<", study.read("site/F1/index.html")))
    assert {"0,48", "40.000", "4.800,0", "0,812"} <= shown
    assert not {"0.48", "40,000"} & shown
    chart = next(find(examine(Workspace(study.root).study("F1")).passed().document.body, Chart))
    assert spell([0.5, 20000], chart.plot.axis) == ["0,5", "20.000"]

    text = "Es war 0,812 bei 3.763 Zeilen, F(1,28) = 10,56, p = 0,003. OR 2,5 (95% CI 0,9–1,8)."
    inside, outside = study.write("m.md", text), study.write("../m.md", text)
    for report in (findings.audit(inside), findings.audit(outside, language="de")):
        assert [number.text for number in report.numbers[:2]] == ["0,812", "3.763"]
        assert [number.text for number in report.numbers if number.contradictions] == ["2,5"]
        assert report.statistics_read == 2


def test_a_fix_keeps_the_columns_of_a_ruled_table(study):
    def table(cell):
        return f"+-{'-' * len(cell)}-+---+\n| {'n':{len(cell)}} | b |\n+={'=' * len(cell)}=+===+\n| {cell} | c |\n+-{'-' * len(cell)}-+---+"

    study.paper(table("[0]{= run.big}"))
    study.ok("check", "--fix")
    assert table("[3763]{= run.big}") in study.read(PAPER)


@pytest.mark.parametrize("body", ["(**[0.81]{= run.auc}**)", "(**(0.81)**)", "=***[0.81]{= run.auc}***, (**a**)"])
def test_bold_between_signs_is_bold(_study, body):
    _study.paper(body, "unsourced: show")
    assert "*" not in plain(examine(Workspace(_study.root).study("F1")).passed().document.body[0].children)


def test_a_workspace_lists_its_names_and_publishes_only_those_that_it_uses(study):
    assert "[Blue 9000]{name}" in problems(study, "It ran on a Blue 9000.", "")[0]["hint"]
    study.write("findings.toml", 'names = ["Blue 9000", "Secret 12", "12"]')
    assert [found["message"] for found in problems(study, "A Blue 9000, a Blue 90001 and 12.", "")] == [
        "90001 has no source", "12 has no source",
    ]  # fmt: skip
    study.paper("It ran on a Blue 9000.")
    study.ok("file", "F1")
    assert "today" not in study.ok("verify")
    assert not any(b"Secret" in data for data in study.files("ledger").values())


def test_a_native_paper_may_show_its_unsourced_numbers_as_unchecked(study):
    study.paper(
        "It scored [0.81]{= run.auc} on 17 days, with $r = 0.62$; others got [0.7]{from a pilot}.", "unsourced: show"
    )
    said = study.ok("check")
    assert "17 and 0.62 have no source" in said
    assert "1 of 4 checked" in said
    study.refused("file", "F1", "--strict")
    assert "1 of 4 checked" in study.ok("file", "F1")
    assert "no source" not in study.ok("check")
    study.ok("build")
    page = study.read("site/F1/index.html")
    assert re.search(r'class="num unsourced"[^>]*>17<', page)
    assert 'class="formula unsourced"' in page
    assert "1 of 4 numbers matches its result file" in page


def test_an_entry_keeps_its_place_when_a_number_beside_it_becomes_a_name(lab):
    lab.write("paper.md", "On day 7 of a Blue 9000 run with GPT-4, forty-five people scored 0.81 in [0, 1].")
    quoted = "On day {1} of a Blue {2} run with GPT-4, forty-five people scored {3} in [{4}, {5}]."
    lab.write("studies/F1/numbers.yaml", [{"at": quoted, "3": "= run.auc", "5": "given the top"}])
    lab.write("findings.toml", 'names = ["Blue 9000"]')
    lab.study(RESULT, "", "manuscript: paper.md")
    assert "1 of 3 checked" in lab.ok("check")


def test_a_tracked_manuscript_is_held_to_the_same_words(lab):
    def codes(sentence, *answers):
        lab.write("paper.md", sentence.replace("«", "").replace("»", ""))
        slots = iter(range(1, 9))
        quoted = re.sub("«.*?»", lambda _: f"{{{next(slots)}}}", sentence)
        lab.write("studies/F1/numbers.yaml", [{"at": quoted, **{str(at): said for at, said in enumerate(answers, 1)}}])
        return [
            found["code"]
            for found in json.loads(lab("check", "--json").out)["problems"]
            if found["severity"] == "error"
        ]

    lab.study(RESULT, "", "manuscript: paper.md")
    assert codes("It agreed within «1.3»%.", "= run.error") == ["false-bound"]
    assert codes("It held, p = «0.000».") == ["zero-p-value"]
    assert codes("It held, p = «0.03».", "given a result") == ["declared-p-value"]
    assert codes("They found p = «0.03».", "from Smith") == []
    assert codes("It was minus «0.81».", "= run.auc") == ["sign-outside-span"]
    assert codes("It was «0.99».", "= run.auc * 0 + 0.99") == ["no-evidence"]
    assert codes("It was «0.48» at a ratio of «100».", '= run.curve["400"]') == ["wrong-coordinate"]
    assert (
        codes("It agreed within «1.4»% in «forty-eight» runs, at «0·81».", "= run.error", "= run.n", "= run.auc") == []
    )
    assert "3 of 3 checked" in lab.ok("file", "F1")
    lab.ok("verify")
