"""Auditing a manuscript: invented studies with known answers, and then one behaviour at a time."""

import json
import random
import re
import statistics
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from invented import LAYOUTS, Invented

import findings
from findings.base.snapshot import Snapshot
from findings.evidence.expressions import evaluate
from findings.evidence.readers.values import plain
from findings.evidence.values import Value
from findings.manuscript.formats import read_manuscript
from findings.manuscript.markdown.reader import read_native
from findings.manuscript.mentions import mentions_in
from findings.manuscript.text import Source
from findings.matching.facts.index import FactIndex
from findings.matching.facts.origins import origins_of
from findings.matching.facts.sheets import as_float
from findings.matching.matcher import match
from findings.workflow.audit.results import read_results

SCORES = "model,accuracy,recall,loss\nridge,0.71342,0.64218,1.2931\nlasso,0.74877,0.69153,1.1774\nforest,0.83126,0.77941,0.8462\nboosting,0.86593,0.81387,0.7318\n"
TABLE = """\
| Model | Accuracy | Recall | Loss |
|---|---|---|---|
| Ridge | 71.3 | 64.2 | 1.29 |
| Lasso | 74.9 | 69.2 | 1.18 |
| Forest | 83.1 | 77.9 | 0.85 |
| Boosting | 86.6 | 81.4 | 0.73 |

: Scores in per cent; the best is in bold.
"""


def write_results(folder, files, under="results"):
    for path, text in files.items():
        folder.write(f"{under}/{path}", text)


def audited(folder, study, paper, results=("results",)):
    folder.write(*paper)
    numbers = [number for number in findings.audit(paper[0], results).numbers if "." in number.digits]
    assert [number.digits for number in numbers] == [truth.text for truth in study.truths]
    return list(zip(numbers, study.truths, strict=True))


def has_value(number, truth):
    return any(abs(number.value) == pytest.approx(truth.value * scale, abs=2e-5) for scale in (1, 100))


def states(folder, paper, files):
    write_results(folder, files)
    folder.write("paper.md", paper)
    return {number.text: number for number in findings.audit("paper.md", ["results"]).numbers}


def disagreeing(numbers):
    return [text for text, number in numbers.items() if number.state == "disagrees"]


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_true_paper_is_traced_and_its_slips_are_caught(folder, layout, seed):
    study = Invented(seed, layout)
    write_results(folder, study.files())
    found = audited(folder, study, study.paper())
    assert [
        n for n, truth in found if n.state == "disagrees" or (n.state == "matches" and not has_value(n, truth))
    ] == []
    assert [n for n, truth in found if truth.kind in ("cell", "spread", "restated") and n.state != "matches"] == []
    assert sum(number.state == "matches" for number, _ in found) >= 0.95 * len(found)
    roots = {name: Value(data) for name, data in read_results(["results"]).roots.items()}
    for number, _ in found[::5]:
        assert number.expression is None or float(evaluate(number.expression, roots).data) == number.value

    rng = random.Random(seed)
    found = audited(folder, study, study.paper(lambda kind: kind == "cell" and rng.random() < 0.12))
    assert [truth.is_planted for _, truth in found] == [number.state == "disagrees" for number, _ in found]
    assert all(has_value(number, truth) for number, truth in found if truth.is_planted)


@pytest.mark.parametrize("layout", LAYOUTS[::2])
def test_another_studys_results_bear_nothing_out(folder, layout):
    study, other = Invented(3, layout), Invented(4, layout)
    other.methods, other.datasets = [f"net{at}" for at in "abcdef"], ["Canyon", "Delta"]
    other.rerun(0)
    write_results(folder, other.files())
    assert {number.state for number, _ in audited(folder, study, study.paper())} <= {"possible", "unsourced"}


@pytest.mark.parametrize("layout", ["long", "nested", "summary"])
def test_a_table_from_the_run_before_is_reported_once(folder, layout):
    study = Invented(5, layout)
    paper, earlier = study.paper(), study.files()
    study.rerun(1)
    write_results(folder, study.files())
    cells = [number for number, truth in audited(folder, study, paper) if truth.kind == "cell"]
    assert Counter(number.is_in_stale_table for number in cells)[True] > 0.8 * len(cells)
    assert folder("audit", paper[0], "results").out.count("seems to be from another run") == 2

    write_results(folder, earlier, "results_old")
    cells = [
        number for number, truth in audited(folder, study, paper, ("results", "results_old")) if truth.kind == "cell"
    ]
    outdated = [number.candidates[0].reason for number in cells if number.state == "disagrees"]
    assert len(outdated) > 0.8 * len(cells)
    assert all(re.fullmatch(r"it matches results_old/(\S+), not results/\1", reason) for reason in outdated)


def test_the_order_of_files_and_of_rows_changes_nothing(folder):
    study = Invented(6, "split")
    write_results(folder, files := study.files())
    paper = study.paper()
    before = [
        (n.state, n.expression) for n, _ in audited(folder, study, paper, ("results/first.csv", "results/extra.csv"))
    ]
    write_results(
        folder, {path: "".join([(lines := text.splitlines(True))[0], *lines[:0:-1]]) for path, text in files.items()}
    )
    assert [
        (n.state, n.expression) for n, _ in audited(folder, study, paper, ("results/extra.csv", "results/first.csv"))
    ] == before


ODD_RESULTS = {
    "ragged.json": json.dumps(
        [
            {"kind": "a", "x": 1.5, "deep": {"y": 2}},
            {"kind": "b", "deep": None},
            {"x": 2.5},
            {"kind": "c", "x": None, "ci": [1, 2.5]},
        ]
    ),
    "regression.csv": "term,(1),(2)\nage,1.747**,0.31\n,(0.641),(0.12)\ndose,-0.52,0.77*\n,(0.33),(0.29)\n",
    "texts.csv": 'group,share,test\nmen,65% (n = 48),p < .001\nwomen,35% (n = 26),"ns (p = .07)"\n',
    "repeats.csv": "arm,y,ok\n"
    + "".join(f"{'ab'[at % 2]},{at * 1.37 if at % 7 else ''},{at % 3 == 0}\n" for at in range(50)),
    "keys.json": json.dumps(
        {
            "a|b": {"r": 1.25, "class": [1, 2, 3.5]},
            'q"': {"r": 2.5, "class": [[1, 2], {"z": 3}]},
            "": {"r": 4},
            "big": 1e300,
        }
    ),
}


@pytest.mark.parametrize("layout", [*LAYOUTS, "odd"])
def test_every_fact_is_what_its_expression_gives(folder, layout):
    write_results(folder, ODD_RESULTS if layout == "odd" else Invented(7, layout).files())
    roots = read_results(["results"]).roots
    index, values = FactIndex(origins_of(roots)), {name: Value(data) for name, data in roots.items()}
    for fact in range(0, len(index.value), 1 if layout == "odd" else len(index.value) // 40):
        expression, value = index.formula(fact)
        assert evaluate(expression, values).data == value, expression
        assert as_float(value) == pytest.approx(index.value[fact], abs=1e-9), expression


def test_a_row_with_another_rows_numbers_is_not_matched_to_them(folder):
    swapped = TABLE.replace("Ridge", "\0").replace("Lasso", "Ridge").replace("\0", "Lasso")
    numbers = states(folder, swapped, {"scores.csv": SCORES})
    assert disagreeing(numbers) == ["71.3", "64.2", "1.29", "74.9", "69.2", "1.18"]
    assert 'r.model == "lasso"' in numbers["71.3"].expression


def test_a_sentence_that_names_one_model_is_not_matched_to_another(folder):
    numbers = states(
        folder,
        TABLE + "\nThe accuracy of the forest was 86.60%.\n",
        {"scores.csv": SCORES.replace("0.86593", "0.86601")},
    )
    assert numbers["86.60%"].state != "matches"


def test_a_lone_column_is_traced_by_its_labels(folder):
    paper = "| Model | Recall |\n|---|---|\n| Ridge | 0.642 |\n| Lasso | 0.692 |\n| Forest | 0.797 |\n| Boosting | 0.814 |\n"
    assert [number.state for number in states(folder, paper, {"scores.csv": SCORES}).values()] == [
        "matches",
        "matches",
        "disagrees",
        "matches",
    ]


def test_one_wrong_sign_in_a_column_disagrees(folder):
    effects = "term,estimate,se\nage,-0.4271,0.1132\ndose,0.2918,0.0874\nsex,-0.1337,0.0561\nsite,0.7764,0.2319\n"
    paper = "| Term | Estimate | SE |\n|---|---|---|\n| Age | −0.427 | 0.113 |\n| Dose | 0.292 | 0.087 |\n| Sex | 0.134 | 0.056 |\n| Site | 0.776 | 0.232 |\n"
    numbers = states(folder, paper, {"effects.csv": effects})
    assert (disagreeing(numbers), numbers["0.134"].value) == (["0.134"], -0.1337)


@pytest.mark.parametrize("typed", ["0.472", "0.429", "0.399"])
def test_a_slip_beside_its_interval_disagrees(folder, typed):
    effects = (
        "term,estimate,ci_low,ci_high\nage,0.4271,0.2113,0.6429\ndose,1.5218,1.1871,1.8565\nsex,0.1337,0.0212,0.2462\n"
    )
    paper = f"The slope of age was {typed} (95% CI 0.211 to 0.643). That of dose was 1.522 (1.187 to 1.857)."
    assert disagreeing(states(folder, paper, {"effects.csv": effects})) == [typed]


def test_arithmetic_on_rounded_numbers_is_named_as_the_cause(folder):
    numbers = states(
        folder,
        TABLE + "\nLasso has an accuracy of 74.9% and ridge of 71.3%, a gain of 3.6 points.\n",
        {"scores.csv": SCORES},
    )
    assert (numbers["3.6"].state, numbers["3.6"].value) == ("disagrees", pytest.approx(3.535))
    assert "rounded numbers" in numbers["3.6"].candidates[0].reason


def test_a_file_with_fewer_digits_contradicts_nothing(folder):
    coarse = re.sub(r"(?<=[a-z],)0\.\d+", lambda found: f"{float(found[0]):.2f}", SCORES)
    numbers = states(folder, TABLE, {"scores.csv": coarse})
    assert (disagreeing(numbers), numbers["64.2"].state) == ([], "matches")
    assert numbers["71.3"].state != "matches"


def test_bold_that_is_not_the_best_is_noted(folder):
    write_results(folder, {"scores.csv": SCORES})
    folder.write("paper.md", re.sub(r"86\.6|77\.9|0\.73", r"**\g<0>**", TABLE))
    said = folder.ok("audit", "paper.md", "results")
    assert said.out.count("marked as the best") == 1
    assert "paper.md:5: note: 77.9 is marked as the best" in said


def test_one_chosen_cell_settles_a_table_that_fits_two_files(folder):
    write_results(folder, {"a.csv": SCORES, "b.csv": re.sub(r"(\d)(?=[,\n])", r"\g<1>1", SCORES)})
    folder.write("paper.md", TABLE)
    paper = read_manuscript(Snapshot(Path()), "paper.md")
    first, *others = [mention for passage in paper.passages() for mention in mentions_in(passage)]
    for name in ("a.csv", "b.csv"):
        known = {first: f'100 * one(r.accuracy for r in results["{name}"] if r.model == "ridge")'}
        found = match(paper, [first, *others], read_results(["results"]).roots, known)
        assert [(each.mention, each.state, each.candidates[0].file) for each in found] == [
            (m, "matches", f"results/{name}") for m in others
        ]


def test_the_command_reports_a_disagreement_and_writes_nothing(folder):
    write_results(folder, {"scores.csv": SCORES, "broken.json": "{", "plot.png": "x"})
    folder.write("paper.md", TABLE.replace("77.9", "79.7") + "\nWe trained in 2021 for 40 epochs.\n")
    before = sorted(folder.root.rglob("*"))
    said = folder("audit", "paper.md", "results")
    assert said.code == 1
    assert said.out.startswith(
        "paper.md:5: disagrees: the paper has 79.7, the results 77.941\n  Forest · Recall\n  In results/scores.csv: "
    )
    assert all(
        words in said
        for words in (
            "results/broken.json",
            "results/plot.png",
            "11 match, 1 disagree, 0 possible, 1 unsourced, 1 name;",
        )
    )
    listed = json.loads(folder("audit", "paper.md", "results", "--json").out)["numbers"][7]
    assert [listed[key] for key in ("file", "line", "column", "digits", "state", "value")] == [
        "paper.md",
        5,
        19,
        "79.7",
        "disagrees",
        77.941,
    ]
    assert sorted(folder.root.rglob("*")) == before


def test_with_no_results_the_numbers_are_listed(folder):
    folder.write("paper.md", "It scored 0.97.")
    said = folder.ok("audit", "paper.md")
    assert "paper.md:1: 0.97: unsourced" in said
    assert "No results were given" in said


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["paper.pdf"], "a manuscript cannot be read"),
        (["absent.md"], "absent.md: error"),
        (["paper.md", "absent"], "absent: error"),
        (["paper.md", "--html", "paper.md"], "ends in .html"),
    ],
)
def test_bad_arguments_are_refused(folder, words, complaint):
    folder.write("paper.md", "It scored 0.97.")
    assert complaint in folder.refused("audit", *words)
    assert folder.read("paper.md") == "It scored 0.97."


def test_the_page_holds_text_as_text_and_only_what_it_cites(folder, monkeypatch):
    write_results(
        folder,
        {"scores.csv": SCORES.replace("ridge", "ridge<img>") + "secret,0.11111,0.22222,9.9999\n"},
        "home/ada/results",
    )
    folder.write(
        "paper/paper.md", TABLE.replace("77.9", "79.7") + "\nOf 12 runs, none had \\<script>alert(x)\\</script>.\n"
    )
    monkeypatch.chdir("paper")
    findings.audit("paper.md", [folder.root / "home/ada/results"], html="audit.html")
    page = folder.read("paper/audit.html")
    assert all(shown in page for shown in ("77.941", "&lt;script&gt;", "ridge&lt;img&gt;", "results/scores.csv"))
    assert not re.search(r"<script|<img|<link|secret|9\.9999|ada/|https?:", page)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("pstdev(x)", statistics.pstdev([1, 2, 2, 4, 8, 16])),
        ("sem(x)", statistics.stdev([1, 2, 2, 4, 8, 16]) / 6**0.5),
        ("quartiles(x)[0]", 2),
        ("quartiles(x)[2]", statistics.quantiles([1, 2, 2, 4, 8, 16], method="inclusive")[2]),
        ("len(distinct(x + [None]))", 5),
    ],
)
def test_the_statistics_that_papers_print(expression, value):
    assert float(evaluate(expression, {"x": Value([16, 2, 1, 8, 2, 4])}).data) == pytest.approx(value)


CELLS = (
    st.none() | st.booleans() | st.integers(-3, 10**30) | st.floats() | st.sampled_from(["a", "", "1 (2)", "<.01", "7"])
)
KEYS = st.sampled_from(["a", "seed", "p", "", "#1", "b|c", "seed1", "x.csv"])
DATA = st.recursive(CELLS, lambda inner: st.lists(inner, max_size=5) | st.dictionaries(KEYS, inner), max_leaves=25)


@settings(max_examples=60)
@given(DATA | st.lists(st.dictionaries(KEYS, CELLS | DATA, max_size=4), max_size=8))
def test_results_of_any_shape_give_only_true_expressions(data):
    source = Source(
        "---\ntitle: T\n---\n" + TABLE + "\nIt was 0, 1 (2), 7%, p < .01, −3.0 ± 1e9999 or 1e-400.\n", "paper.md"
    )
    paper, data = read_native(source).manuscript, plain(data)
    for found in match(paper, [m for passage in paper.passages() for m in mentions_in(passage)], {"run": data}):
        for candidate in found.candidates:
            assert evaluate(candidate.expression, {"run": Value(data)}).data == candidate.value


def test_a_caption_that_names_one_dataset_is_not_matched_to_another(folder):
    rows = [
        ("ridge", 0.6421, 0.3115),
        ("lasso", 0.6915, 0.2548),
        ("forest", 0.7794, 0.1983),
        ("boosting", 0.8139, 0.1377),
    ]
    scores = {
        place: {row[0]: {"recall": row[at]} for row in rows} for at, place in enumerate(("harbour", "glacier"), 1)
    }
    table = "| Model | Recall |\n|---|---|\n" + "".join(f"| {name} | {recall:.3f} |\n" for name, recall, _ in rows)
    for place, is_matched in (("Harbour", True), ("Glacier", False)):
        numbers = states(folder, f"{table}\n: Scores on {place}.\n", {"scores.json": json.dumps(scores)})
        assert {number.state == "matches" for number in numbers.values()} == {is_matched}


def test_a_macro_is_listed_once_at_its_definition(folder):
    write_results(folder, {"scores.csv": SCORES})
    body = r"The forest's recall was \forestRecall\%. We repeat: \forestRecall\%."
    folder.write(
        "paper.tex",
        "\\documentclass{article}\n\\newcommand{\\forestRecall}{77.94}\n\\begin{document}\n"
        + body
        + "\n\\end{document}\n",
    )
    assert [(n.line, n.state, n.value) for n in findings.audit("paper.tex", ["results"]).numbers] == [
        (2, "matches", 0.77941)
    ]


def test_a_number_is_not_matched_to_its_neighbours_source_for_having_its_digits(tmp_path):
    rows = {"Hair loss": 0.573, "Sleep problems": 0.362, "Dyspnea": 0.371, "Cough": 0.218}
    (tmp_path / "effects.csv").write_text("symptom,v\n" + "".join(f"{name},{v}\n" for name, v in rows.items()))
    (tmp_path / "paper.md").write_text(
        "Effects were large for tiredness (V = 0.573), sleep problems (V = 0.362), dyspnea (V = 0.371), "
        "cough (V = 0.218) and hair loss (V = 0.573).\n"
    )
    states = [number.state for number in findings.audit(tmp_path / "paper.md", [tmp_path / "effects.csv"]).numbers]
    assert states == ["possible", "matches", "matches", "matches", "matches"]
