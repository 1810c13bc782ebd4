"""`chart` and `table` blocks and users' figures, as an author writes them."""

import csv
import hashlib
import os
import re
from typing import get_args

import pytest
from browsing import Html, pdf_text
from lab import REPOSITORY
from samples import EXAMPLES, FORMULAS, MANUAL, RESULT, SVG, block, png

from findings.record.plot import Form
from findings.render.charts.typst_outlines import formula

CHARTS = [example for example in EXAMPLES if example.startswith("form:")]


def rows(file):
    return [",".join(row) for row in csv.reader(file.read_text("utf-8").splitlines())]


def test_the_manual_shows_every_form():
    assert {chart.split()[1] for chart in CHARTS} == set(get_args(Form))


def test_the_manual_s_pictures_are_what_its_examples_draw(showcase):
    """REDRAW=1 writes them again."""
    pictures = re.findall(r"\((images/.*?)\)", MANUAL)
    assert len(pictures) == len(CHARTS)
    for number, picture in enumerate(pictures, 1):
        drawing = showcase.read(f"site/F3/figures/figure-{number}.svg")
        on_white = drawing.replace("<defs>", '<rect width="100%" height="100%" fill="#fff"/><defs>')
        if os.environ.get("REDRAW"):
            (REPOSITORY / "docs" / picture).write_text(on_white)
        assert (REPOSITORY / "docs" / picture).read_text() == on_white, picture


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        (1, ["Name,seconds", "No cache,12.1", "Local cache,8.2", "Remote cache,9.4"]),
        (
            2,
            [
                "Group,Name,standardised effect, \\hat\\beta,Low,High,Note",
                "Person,age,0.31,0.12,0.5,p 0.002",
                "Room,light,,,,",
            ],
        ),
        (3, ["Name,AUC,Low,High,Control’s mean", "heart,0.82,0.44,0.57,0.51"]),
        (4, ["Name,random split,held-out person", "forest,0.99,0.91", "linear,0.93,0.85"]),
        (5, ["Series,steps,loss", "train,10,2.1", "test,10000,0.47"]),
        (6, ["planted effect,power", "0.1,0.12", "0.8,0.99"]),
        (7, ["Series,Name,before,after", "north,Ana,0.62,0.81", "south,Dee,0.55,0.69"]),
        (8, ["Name,anxiety,effort,calm", "skin,0.61,,-0.12"]),
        (11, ["Panel,Name,AUC", "Forest,Random split,0.99", "Linear,Held-out person,0.85"]),
    ],
)
def test_each_example_s_csv_holds_its_data(showcase, number, expected):
    assert set(expected) <= set(rows(showcase.site / f"F3/figures/figure-{number}.csv"))


def test_each_chart_has_a_text_alternative_and_its_source_s_hash(showcase):
    html = Html(showcase.site / "F3/index.html")
    alternatives = [drawing["aria-label"] for drawing in html.all(role="img")]
    assert len(alternatives) == len(CHARTS)
    assert alternatives[0].startswith("Bar chart: Mean build time. Name, seconds: No cache, 12.1; ")
    digest = hashlib.sha256((showcase.root / "studies/F3/results/run.json").read_bytes()).hexdigest()
    assert html.text.count(f"run {digest[:16]}") == len(CHARTS)


def test_the_manual_s_tables_print_their_cells(showcase):
    text = Html(showcase.site / "F3/index.html").text
    assert "Random splitHeld-out personforest0.990.91" in text
    assert "age0.310.12 to 0.50< 0.01" in text
    assert "light–––" in text


@pytest.mark.parametrize(
    ("yaml", "expected"),
    [
        ("form: bars\ndata: run.steps", ["Name,Value", "1,10"]),
        ("form: bars\nlabel: run.steps\nvalue: run.loss.test", ["Name,Value", "10,2.2"]),
        ("form: line\ndata: run.loss.test", ["x,Value", "1,2.2"]),
        ("form: matrix\ndata: run.loss", ["Name,1,2,3,4", "train,2.1,0.9,0.31,0.08"]),
        ("form: bars\ndata: sheet\nlabel: row.arm\nby: row.sex\nvalue: row.mean", ["Name,f,m", "a,1.5,2.5", "b,,3.5"]),
        (
            "form: dumbbell\ndata: run.people\nlabel: row.id\n"
            "series: [{name: Before, value: row.before}, {name: After, value: row.after}]",
            ["Name,Before,After", "Ana,0.62,0.81"],
        ),
        (
            "form: bars\npanels: [{data: run.auc.forest}, {data: run.auc.linear}]",
            ["Name,Value", "random,0.99", "held_out,0.91", "random,0.93"],
        ),
    ],
)
def test_other_shapes_of_data(lab, yaml, expected):
    lab.study(RESULT, block(yaml))
    lab.ok("adopt", "F1", "sheet", lab.write("studies/F1/t.csv", "arm,sex,mean\na,f,1.5\na,m,2.5\nb,f,NA\nb,m,3.5\n"))
    lab.ok("build", "--drafts")
    assert rows(lab.root / ".findings/preview/F1/figures/figure-1.csv")[: len(expected)] == expected


MISTAKES = [
    ("form: bars", 0, "has no data"),
    ("form: bars\ndata: run.mean.plain", 2, "Give a list or a mapping"),
    ("form: bars\ndata: {a: 3}", 0, "reads no result"),
    ("form: bars\ndata: {a: }", 2, "error"),
    ("form: bars\ndata: []", 0, "has no data"),
    ("form: bars\ndata: run.mean\naxis: {max: 10}", 0, "outside the axis"),
    ("form: bars\ndata: run.rho.heart\naxis: {log: true}", 0, "cannot show"),
    ("form: bars\ndata: run.mean\nlines: {at: 7}", 3, "reads no result"),
    ("form: bars\ndata: run.mean\nlines: {at: 0, axis: x}", 3, "only the axis of its values"),
    ("form: bars\ndata: run.mean\ndiagonal: true", 3, "does not draw `diagonal`"),
    ("form: matrix\ndata: run.rho\nlines: {at: 0}", 3, "does not draw `lines`"),
    ("form: bars\nseries:\n  - {data: run.mean, x: row}", 3, "does not draw `x`"),
    ("form: bars\nseries: [{data: run.auc.forest}, {data: run.auc.linear}]", 0, "same name"),
    ("form: bars\ndata: run.people\nlabel: row.site\nvalue: row.after", 0, "two rows 'north'"),
    ("form: bars\ndata: run.people\nvalue: row.id", 0, "error"),
    ("form: bars\ndata: run.mean\nlow: run.power", 3, "4 items for 3 rows"),
    ("form: line\ndata: run.mean", 2, "error"),
    ("form: band\ndata: run.mean", 0, "control's range"),
    ("form: dumbbell\ndata: run.mean", 0, "has 1 series"),
    ("form: flow", 0, "needs steps"),
    ("form: flow\nsteps:\n  - {kind: verdict, title: A, verdict: main.holds}", 3, "no verdicts"),
    (
        "form: flow\nsteps:\n  - {kind: verdict, title: A, verdict: main.holds, failed: true}",
        3,
        "read from its verdict",
    ),
    ("form: bars\ndata: run.mean\ncolumns: 2", 3, "as many panels"),
    ("form: bars\ndata: run.sensors\nmean: row.shuffled", 3, "does not draw `mean`"),
    ("form: bars\ndata: [{value: run.mean.plain, mean: run.mean.cached}]", 2, "does not draw `mean`"),
    ("form: rules", 0, "no verdicts"),
    ("caption: None.", 0, "either `rows` or `from`"),
    ("from: verdicts\ncolumns: [row]", 0, "its own columns"),
    ("rows: run.coef\ncolumns: [row.estimat]", 2, "estimate"),
    ("rows: run.mean\nlike: many", 1, "how to print"),
]


def test_mistakes_in_blocks_are_all_located_and_explained(lab):
    lab.study(RESULT, "".join(block(yaml) for yaml, _, _ in MISTAKES))
    said = lab.refused("check")
    problems = {int(line): words for line, words in re.findall(r"paper\.md:(\d+): (.*\n.*)", said.out + said.err)}
    fence, wrong = 4, []
    for yaml, offset, words in MISTAKES:
        if words not in problems.get(fence + offset, ""):
            wrong.append((yaml, fence + offset))
        fence += block(yaml).count("\n")
    assert not wrong, said


def test_figures_are_hashed_and_one_may_be_a_run_s_output(showcase):
    html = Html(showcase.site / "F5/index.html")
    assert [(image["src"], image["alt"]) for image in html.all(tag="img")] == [
        ("figures/figure-1.png", "A teal field"),
        ("figures/figure-2.svg", "Drawn."),
        ("figures/figure-3.svg", "Typeset."),
    ]
    assert f"The result plot, {hashlib.sha256(png()).hexdigest()[:16]}" in html.text
    assert f"A file of the author’s, {hashlib.sha256(SVG.encode()).hexdigest()[:16]}" in html.text
    assert (showcase.site / "F5/figures/figure-1.png").read_bytes() == png()


@pytest.mark.parametrize(
    ("inside", "said"),
    [
        ('<rect onclick="a()"/>', "holds a script"),
        ('<s:script xmlns:s="http://www.w3.org/2000/svg">a()</s:script>', "holds a script"),
        ('<a href="java&#10;Script:a()"/>', "holds a script"),
        ('<image href="elsewhere.png"/>', "loads another file"),
        ("<style>@import 'elsewhere.css';</style>", "loads another file"),
        ("<unclosed>", "cannot be drawn"),
    ],
)
def test_an_svg_figure_cannot_run_or_load_anything(lab, inside, said):
    lab.write("studies/F1/a.svg", SVG.replace("<rect", f"{inside}<rect"))
    lab.paper("![A.](a.svg)")
    assert f"paper.md:4: error: a.svg {said}" in lab.refused("check")


def test_a_figure_saved_by_matplotlib_is_accepted(lab):
    from matplotlib.figure import Figure

    (figure := Figure()).subplots().imshow([[0, 1]])
    lab.paper("![A.](a.svg)\n\n![B.](a.pdf)\n\n![C.](a.jpg)")
    for suffix in ("svg", "pdf", "jpg"):
        figure.savefig(lab.root / f"studies/F1/a.{suffix}")
    assert lab("file", "F1").code == 0


@pytest.mark.parametrize("path", ["../../../outside.png", "broken.png"])
def test_a_figure_outside_the_workspace_or_unreadable_is_refused(lab, path):
    lab.write("../outside.png", png())
    lab.write("studies/F1/broken.png", b"no picture")
    lab.paper(f"![A.]({path})")
    assert "paper.md:4: error" in lab.refused("check")


def drawn(lab, yaml):
    """The filed chart's SVG, and its page."""
    lab.paper(block(yaml))
    lab.ok("file", "F1")
    lab.ok("build")
    lab.ok("verify", lab.site)
    return lab.read("site/F1/figures/figure-1.svg"), Html(lab.site / "F1/index.html")


def test_series_that_share_their_x_get_a_column_each(lab):
    rows = [
        {"arm": arm, "day": day, "mean": day + at, "lo": day} for at, arm in enumerate("ab", 1) for day in (1, 2, 3)
    ]
    lab.study(rows[:-1])
    _, html = drawn(lab, "form: line\ndata: run\nby: row.arm\nx: row.day\nvalue: row.mean\nlow: row.lo\nhigh: row.mean")
    assert [cell["text"] for cell in html.all(tag="th")][:7] == [
        "x",
        "a",
        "a, low",
        "a, high",
        "b",
        "b, low",
        "b, high",
    ]
    assert "".join(html.numbers()) == "1212313" + "2323424" + "3434"
    assert "x a a, low a, high b b, low b, high 1 2 1 2 3 1 3" in pdf_text(lab.site / "F1/F1.pdf")


def test_series_with_x_of_their_own_keep_a_row_for_each_point(showcase):
    assert "SeriesNamebeforeafternorthAna0.620.81" in Html(showcase.site / "F3/index.html").text


def test_a_flow_chart_reads_each_state_from_the_plan(showcase):
    steps = rows(showcase.site / "F3/figures/figure-10.csv")
    assert {"verdict, main.holds passed,It holds,", "verdict, main.halved failed,It halves the time,"} <= set(steps)
    assert "measure, after the last,Score each window," in steps


def test_an_author_s_maths_is_set_and_a_result_s_dollars_are_not(lab):
    lab.study({"$y$": 1, "b": 2})
    svg, html = drawn(
        lab, "form: bars\ndata: run\nlabels: {b: '$\\beta_{\\text{age}}$'}\naxis: 'm^2^ at $\\frac{x}{n}$'"
    )
    for tex in (r"\beta_{\text{age}}", r"\frac{x}{n}", r"{}^{\text{2}}"):
        assert all(f'd="{path}"' in svg for path, _, _ in formula(tex, ()).glyphs)
    assert len({path for path, _, _ in formula(r"\text{aaa}", ()).glyphs}) == 3
    assert 'd="' + formula("y", ()).glyphs[0][0] not in svg
    assert len(html.all(tag="mfrac")) == 1


@pytest.mark.parametrize(
    ("yaml", "heading"),
    [
        ("form: bars\ndata: run\nlabel: row.name", "Group,Name,Value,Low,High"),
        ("form: matrix\ndata: run\nlabel: row.name", "Group,Name,Value"),
        ("form: scatter\ndata: run", "x,Value,Low,High"),
    ],
)
def test_a_field_of_a_closed_result_that_is_not_drawn_is_not_listed(lab, yaml, heading):
    row = {"name": "a", "group": "ward", "x": 77, "value": 2, "low": 1, "high": 3}
    lab.study([row], block(yaml), "closed: [run]")
    lab.ok("build", "--drafts")
    assert rows(lab.root / ".findings/preview/F1/figures/figure-1.csv")[0] == heading


def test_any_formula_that_a_paper_may_hold_is_drawn_about_its_baseline():
    for tex in FORMULAS:
        shaped = formula(tex, ())
        assert shaped.glyphs and shaped.width > 0 and 300 < shaped.rise < 5000 and -100 < shaped.drop < 5000, tex


def test_raised_text_of_any_characters_is_drawn(lab):
    lab.study({"a": 1})
    svg, _ = drawn(lab, "form: bars\ndata: run\naxis: 'x<sup>a%&#</sup> y~é~ $\\,$'")
    assert formula(r"{}^{\text{a\%\&\#}}", ()).glyphs[0][0] in svg
