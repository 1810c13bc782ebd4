"""Bringing an existing draft."""

import pytest
from lab import SHARED, needs_shared

import findings

PAPER = "studies/F1/paper.md"
COEFFICIENTS = '"","model","term","estimate","p_value"\n' + "".join(
    f'"{at}",{row}\n'
    for at, row in enumerate(
        [
            '"small","age",0.4271,0.00002',
            '"small","dose",1.52,0.31',
            '"full","age",0.3918,0.012',
            '"full","dose",1.52,0.44',
        ],
        1,
    )
)
DRAFT = """---
title: "Age: it matters"
author:
  - name: A. Researcher
date: 2026-01-01
bibliography: refs.bib
abstract: Age had a slope of 0.427.
format:
  html: {toc: true}
---

In the full model the slope of dose was 1.52 (p = 0.44), as in [@old]. For age, p < 0.001 in the small model.

| Model | Age |
|---|--:|
| full | 0.392 |

![A picture](img/plot.svg)
"""


@pytest.fixture
def drafted(lab):
    lab.write("mine/refs.bib", "@misc{old, title={Old}}")
    lab.write("mine/img/plot.svg", '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    lab.ok("new", "--from", lab.write("mine/draft.md", DRAFT), "--result", lab.write("mine/coef.csv", COEFFICIENTS))
    return lab


def test_a_draft_comes_in_whole(drafted):
    paper = drafted.read(PAPER)
    assert paper.startswith(
        '---\ntitle: "Age: it matters"\nauthors: ["A. Researcher"]\n# author:\n#   - name: A. Researcher\n# date: 2026-01-01\n'
    )
    assert "#   html: {toc: true}\n---\n\n## Abstract\n\nAge had a slope of 0.427." in paper
    assert {p.message.split(" ")[-1] for p in findings.check(workspace=drafted.root).problems} == {"source"}


def test_write_takes_only_sure_matches_and_binds_cells_by_key(drafted):
    assert "Bound 4 numbers; 1 left." in drafted.ok("bind", "F1", "--write")
    paper = drafted.read(PAPER)
    assert '| [0.392]{= one(r.estimate for r in coef if r.model == "full" and r.term == "age")} |' in paper
    assert 'was [1.52]{= one(r.estimate for r in coef if r.model == "full" and r.term == "dose")}' in paper
    assert 'p = [0.44]{= one(r.p_value for r in coef if r.model == "full" and r.term == "dose")}' in paper


def test_the_rest_are_confirmed_in_a_file(drafted):
    drafted.ok("bind", "F1", "--write")
    choices = "studies/F1/bindings.yaml"
    drafted.write(choices, drafted.read(choices).replace("bind:\n", "bind: 1\n"))
    assert "has not been applied" in drafted.refused("bind", "F1")
    drafted.edit(PAPER, "## Abstract", "A new first line.\n\n## Abstract")
    assert "0 left" in drafted.ok("bind", "F1", "--apply")
    assert '[1.52]{= one(r.estimate for r in coef if r.model == "full" and r.term == "dose")}' in drafted.read(PAPER)
    assert not (drafted.root / choices).exists()
    rows = COEFFICIENTS.splitlines(keepends=True)
    drafted.ok("adopt", "F1", "coef", drafted.write("mine/coef.csv", "".join([rows[0], *rows[:0:-1]])))
    drafted.ok("file", "F1")


def test_a_terminal_is_asked_about_each(drafted):
    answers, complaints = iter(["99", "abc", "len(coef)", "1", "", None]), []

    def choose(proposal, complaint):
        complaints.append(complaint)
        return next(answers)

    report = findings.bind("F1", choose=choose, workspace=drafted.root)
    assert ([text for _, text, _ in report.bound], len(report.left), report.file) == (["0.427"], 4, None)
    assert [complaint[:18] for complaint in complaints[1:4]] == [
        "there is no candid",
        "no recorded result",
        "the paper says 0.4",
    ]


@pytest.mark.parametrize("front", ["", "given: {9 m: height}", "given:\n    9 m: height\nsummary: Words."])
def test_constants_and_other_peoples_numbers_are_answers_too(drafted, front):
    drafted.paper("A window of 60 s, and 12% elsewhere.", front)
    answers = iter(["given window length", "from @old"])
    findings.bind("F1", choose=lambda *_: next(answers), workspace=drafted.root)
    assert '"60 s": "window length"' in drafted.read(PAPER)
    assert "[12%]{from @old}" in drafted.read(PAPER)
    drafted.ok("check", "--strict")


def test_a_dropped_sign_and_rs_p_column_are_offered(lab):
    lab.study({"t": -3.767, "weight": 3.769, "Pr(>|t|)": 0.0005}, "We found t = 3.77, p < .001.")
    left = findings.bind("F1", workspace=lab.root).left
    assert [proposal.candidates[0].expression for proposal in left] == ["abs(run.t)", 'run["Pr(>|t|)"]']


@pytest.mark.parametrize(
    "summary", ["0.427 is the slope", "It is 0.427", '"It is 0.427"', "'It''s 0.427'", ">\n  It is\n  0.427"]
)
def test_spans_in_front_matter_are_quoted_as_needed(drafted, summary):
    drafted.paper("Words.", f"summary: {summary}")
    assert "Bound 1 number" in drafted.ok("bind", "F1", "--write")
    assert "1 of 1 checked" in drafted.ok("check")


def test_a_chance_match_among_crowded_values_is_not_written(lab):
    lab.study({f"k{at}": 0.5 + at / 400 + 0.0001 for at in range(40)}, "The difference was 0.555.")
    assert "Bound 0 numbers" in lab.ok("bind", "F1", "--write")


def test_show_outlines_results(drafted):
    said = drafted.ok("show", "F1")
    assert "coef: a table of 4 rows" in said
    assert drafted.ok("show", "F1", said.out.split("one cell: ")[1].strip()).out == "0.4271\n"


@needs_shared
@pytest.mark.parametrize("file", sorted((SHARED / "samples/results").glob("*")), ids=lambda file: file.name)
def test_every_expression_that_bind_offers_for_a_real_file_gives_its_value(lab, file):
    from findings.evidence.expressions import evaluate
    from findings.evidence.readers import read_result
    from findings.evidence.values import Value
    from findings.matching.facts.index import FactIndex
    from findings.matching.facts.origins import origins_of
    from findings.matching.facts.sheets import as_float

    lab.paper("Words.")
    lab.ok("adopt", "F1", "run", file)
    assert "run" in lab.ok("show", "F1").out
    data = read_result(file.read_bytes(), file.name)
    index = FactIndex(origins_of({"run": data}))
    for fact in range(0, len(index.value), len(index.value) // 60 + 1):
        expression, value = index.formula(fact)
        assert evaluate(expression, {"run": Value(data)}).data == value
        assert as_float(value) == pytest.approx(index.value[fact], abs=1e-9)
