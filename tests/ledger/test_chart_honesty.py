"""What a chart keeps back, and what it owns up to."""

import re

import pytest
from pypdf import PdfReader

ROWS = [
    {"id": "Ana", "site": "north", "age": 30, "score": 1.5},
    {"id": "Secret1", "site": "secretville", "age": None, "score": 7.7171},
    {"id": "Ben", "site": "north", "age": 60, "score": 4.5},
    {"id": "Secret2", "site": "north", "age": 41.4141, "score": None},
    {"id": "Cai", "site": "north", "age": 35, "score": 2.5},
    {"id": "Dee", "site": "north", "age": 50, "score": 3.5},
]
POINTS = "data: run.rows\nx: row.age\nvalue: row.score\nlabel: row.id\nby: row.site"


def filed_chart(lab, yaml, *options, front=""):
    lab.paper(f"```chart\n{yaml}\n```", front)
    lab.ok(
        "adopt",
        "F1",
        "run",
        lab.write("studies/F1/results/run.json", {"rows": [row | {"diagnosis": "none"} for row in ROWS]}),
        *options,
    )
    lab.ok("file", "F1")
    lab.ok("build")
    lab.ok("verify", "site")
    return lab.read("site/F1/index.html")


def pdf_text(lab):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(lab.site / "F1/F1.pdf").pages).split())


@pytest.mark.parametrize(
    "yaml",
    [
        f"form: scatter\n{POINTS}",
        f"form: line\n{POINTS}",
        "form: scatter\ndata:\n"
        + "\n".join(f"- {{x: 'run.rows[{at}].age', value: 'run.rows[{at}].score'}}" for at in range(4)),
    ],
)
def test_nothing_of_a_point_that_is_not_drawn_is_published(lab, yaml):
    filed_chart(lab, yaml)
    files = lab.files("ledger") | lab.files("site")
    secrets = rb"Secret[12]|secretville|7\.7171|41\.4141"
    assert [name for name, data in files.items() if re.search(secrets, data)] == []
    assert [row.strip(",") for row in lab.read("site/F1/figures/figure-1.csv").split()].count(
        "north" * ("by" in yaml)
    ) == 2


def test_a_line_is_still_broken_where_its_value_is_missing(lab):
    filed_chart(lab, "form: line\ndata: run.rows\nx: row.age\nvalue: row.score")
    assert lab.read("site/F1/figures/figure-1.csv").split()[1:] == ["30,1.5", "35,2.5", ",", "50,3.5", "60,4.5", ","]
    paths = re.findall(r'<path [^>]*stroke-width="2"[^>]*>', lab.read("site/F1/figures/figure-1.svg"))
    assert [re.search(r' d="(.*?)"', path)[1].count("M") for path in paths] == [2]


def test_an_open_result_lists_the_points_that_are_not_drawn(lab):
    filed_chart(lab, f"form: scatter\n{POINTS}", "--open")
    assert "secretville,Secret1,,7.7171" in lab.read("site/F1/figures/figure-1.csv")


def test_a_figure_names_the_unchecked_numbers_in_its_drawing(lab):
    yaml = """form: bars
takeaway: Of [9]{given sites}.
axis: score over [5]{given folds} folds, $k = [7]{given neighbours}$
lines: {at: 0, label: "theirs was [0.31]{from='a report'}"}
data:
- {label: "All [6]{= len(run.rows)}", value: "run.rows[0].score", note: "it took 12.5 s"}"""
    page = filed_chart(lab, yaml, front="unsourced: show")
    said = "In the drawing, 5 and 7 are only declared; 0.31 is quoted from elsewhere; 12.5 has no source."
    assert said in re.search(r"(?s)<figure.*?</figure>", page)[0]
    assert said in pdf_text(lab)
    lab.ok("export", "F1", "--to", "latex")
    (tex,) = (data for name, data in lab.files("exports").items() if b"\\caption" in data and name.endswith(".tex"))
    assert b"In the drawing" not in tex
