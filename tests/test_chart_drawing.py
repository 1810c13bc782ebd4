"""Charts are drawn the same everywhere, say what is missing, and never clip or collide."""

import os
import random
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree

import matplotlib
import pytest
import typst

from findings.record.plot import Axis, Form, Guide, Panel, Plot, Point, Series, Step, StepKind
from findings.render.charts import chart_css, missing_characters
from findings.render.charts.forms import lay_out
from findings.render.charts.lettering import SMALL, Lettering
from findings.render.charts.page import inlined
from findings.render.charts.palette import Colour
from findings.render.charts.scale import fit

FORMS = get_args(Form)
HOSTILE = '_$x^2$ </svg><script>alert(1)</script> --> & "#1d2024" \x00\n'
WORDS = [
    "S2",
    "held-out person",
    "Skin temperature",
    "Ωμέγα ≥ 3",
    "W" * 45,
    "a label that runs on and on " * 5,
    HOSTILE,
    "with \U000f0000 in it",
    "\U000f0001",
]
FORMULAS = (r"\frac{\bar{x}_i^2}{\sqrt{n}}", " + ".join(f"x_{n}" for n in range(9)))


def draw(plot: Plot, fonts=()) -> str:
    return lay_out(plot, fonts).svg()


def single(form: Form, *points: Point, **settings) -> Plot:
    return Plot(form, [Panel("", [Series("", list(points))])], **settings)


def awkward(form: Form, seed: int, words=WORDS) -> Plot:
    """A plot that uses a random share of every feature, at a random magnitude."""
    chance = random.Random(seed)
    log, unit = chance.random() < 0.25, chance.choice([1, 1, 1, 1e-9, 1e5, 1e300, 1e-300])
    words = words[: chance.choice([1, 3, len(words)])]

    def text(share: float = 1) -> str:
        return chance.choice(words) if chance.random() < share else ""

    def printed(value: float) -> str:
        return chance.choice(WORDS[:-2]) if chance.random() < 0.1 else f"{value:.3g}"

    def number() -> float:
        return unit * (10 ** chance.uniform(-4, 2) if log else chance.choice([0, 1, chance.uniform(-1, 1)]))

    def point() -> Point:
        low, value, high = sorted(number() for _ in range(3))
        made = Point(text(), value, printed(value), number(), group=text(0.2), note=text(0.2), bar=number())
        made.relation, made.state = chance.choice(["<", ">=", "=="]), chance.choice(["passed", "failed", "untestable"])
        made.low, made.high = chance.choice([(None, None), (low, high), (None, high)])
        made.mean = chance.choice([None, number()]) if form == "band" else None
        made.value = None if chance.random() < 0.15 else value
        return made

    def step_state() -> tuple[bool, str, str]:
        return chance.random() < 0.3, "", chance.choice(["", "passed", "failed", "untestable"])

    def several(make, most: int) -> list:
        return [make() for _ in range(chance.randint(0, most))]

    return Plot(
        form,
        several(lambda: Panel(text(0.5), several(lambda: Series(text(), several(point, 5)), 4)), 3),
        Axis(text(0.7), log=log, percent=chance.random() < 0.2),
        Axis(text(0.7), log=log and chance.random() < 0.5),
        several(lambda: Guide(number(), chance.choice([None, number()]), text(0.8), chance.choice(["value", "x"])), 3),
        chance.choice([None, text()]),
        several(lambda: Step(chance.choice(get_args(StepKind)[:2]), text(), text(0.7), *step_state()), 6),
        1 if form == "rules" else chance.randint(1, 3),
    )


def says(svg: str, words: str) -> bool:
    """Whether some line of the drawing holds the outlines of these words."""
    outlines = dict(re.findall(r'<path id="(\w+)" d="([^"]+)"', svg))
    wanted = "|".join(path for path, _, _ in Lettering(()).line(words, SMALL).lines[0].glyphs)
    lines = (re.findall(r'href="#(\w+)"', line) for line in svg.split("<g "))
    return any(wanted in "|".join(outlines[name] for name in line) for line in lines)


def blue_paths(svg: str) -> list[str]:
    return re.findall(rf'<path d="([^"]+)"[^>]*"{Colour.BLUE.light}"', svg)


def run_python(code: str, **options) -> str:
    return subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True, **options).stdout


def check_layout(plot: Plot, narrow: bool) -> None:
    canvas = lay_out(plot, formulas=FORMULAS, narrow=narrow)
    svg = canvas.svg()
    height = float(ElementTree.fromstring(svg).attrib["height"])
    assert not re.search(r"nan|inf|--", svg)
    boxes = [box.grown(-0.1) for box in canvas.text_boxes]
    assert [box for box in boxes if min(box) < 0 or box.right > canvas.width + 0.01 or box.bottom > height] == []
    assert [pair for pair in combinations(boxes, 2) if pair[0].meets(pair[1])] == []


@pytest.mark.parametrize("form", FORMS)
def test_text_never_clips_or_collides(form):
    for seed in range(24):
        check_layout(awkward(form, seed), narrow=seed % 3 == 0)


@pytest.mark.slow
@pytest.mark.parametrize("form", FORMS)
def test_text_never_clips_or_collides_in_a_long_trial(form):
    for seed in range(20, 500):
        check_layout(awkward(form, seed), narrow=seed % 3 == 0)


def test_bytes_do_not_depend_on_process_or_folder(tmp_path):
    plots = [awkward(form, 5, WORDS[:-2]) for form in FORMS]
    (tmp_path / "plots.txt").write_text(ascii(plots))
    code = (
        "from findings.record.plot import *; from findings.render.charts.forms import lay_out\n"
        "print(*(lay_out(plot).svg() for plot in eval(open('plots.txt').read())), sep='', end='')"
    )
    elsewhere = os.environ | {"TZ": "Asia/Tokyo", "LC_ALL": "C", "PYTHONHASHSEED": "7"}
    assert run_python(code, cwd=tmp_path, env=elsewhere) == "".join(map(draw, plots))


def test_checking_ordinary_text_imports_nothing_heavy():
    code = (
        "import sys; from findings.record.plot import *; from findings.render.charts import missing_characters\n"
        "assert not missing_characters(Plot('bars', axis=Axis('é − – — ’ × ≤ ≥')))\n"
        "print(*{'numpy', 'uharfbuzz'} & set(sys.modules))"
    )
    assert run_python(code).strip() == ""


def test_an_extra_font_supplies_missing_characters():
    plot = single("bars", Point("β ∑ 漢漢 ⫅\u200d", 1), axis=Axis("字"))
    extra = [Path(matplotlib.get_data_path(), "fonts/ttf/STIXGeneral.ttf")]
    assert missing_characters(plot) == "字漢⫅"
    assert missing_characters(plot, extra) == "字漢"
    drawable = single("bars", Point("⫅", 1))
    assert draw(drawable, extra) != draw(drawable)


def test_text_is_kerned_and_measured_as_its_font_says():
    def width(text):
        return Lettering(()).line(text, SMALL).lines[0].width

    assert width("0123456789") == 4970
    assert width("AV") < width("A") + width("V")
    assert width("q\u0303") == width("q\u200d") == width("q")


def test_a_number_in_hebrew_text_stands_at_the_left_and_keeps_its_order():
    def left_to_right(text):
        paths = [path for path, _, _ in Lettering(()).line(text, SMALL).lines[0].glyphs]
        starts = [int(re.findall(r"-?\d+", path)[0]) for path in paths]
        return [len(re.findall("m", path)) for _, path in sorted(zip(starts, paths, strict=True))]

    # Told apart by their contours: 8 has one more than 0, and 0 one more than the letter.
    eight, zero, letter = left_to_right("ו 80")
    assert (eight - zero, zero - letter) == (1, 1)


@pytest.mark.parametrize("form", [form for form in FORMS if form != "flow"])
def test_a_missing_value_is_said_and_not_drawn(form):
    svg = draw(single(form, Point("a", None, x=1)))
    assert says(svg, "no result")
    assert blue_paths(svg) == []
    assert not says(draw(single(form, Point("a", 0, "0", x=1))), "no result")


def test_a_group_s_heading_stays_left_of_the_marks():
    canvas = lay_out(single("bars", Point("Five", 0.2, "0.2", group="Stress-Predict, arousal")))
    assert canvas.text_boxes[0].right < canvas.spots[0][0].left


def test_a_missing_value_breaks_a_line():
    points = [Point(value=None if x == 2 else x, x=x) for x in range(5)]
    assert blue_paths(draw(single("line", *points)))[0].count("M") == 2


def test_bars_are_in_proportion_even_if_the_axis_is_set_to_start_later():
    svg = draw(single("bars", Point("a", 50), Point("b", 100), axis=Axis(low=40)))
    rounding = 3
    half, whole = (float(re.findall(r"h([\d.]+)", path)[0]) + rounding for path in blue_paths(svg))
    assert whole == pytest.approx(2 * half, abs=0.3)


@pytest.mark.parametrize(
    ("axis", "values", "expected"),
    [
        (Axis(), [-0.4, 0.4], "−0.4 −0.2 0 0.2 0.4"),
        (Axis(percent=True), [0, 0.07], "0% 2% 4% 6%"),
        (Axis(), [2000, 2020], "2000 2005 2010 2015 2020"),
        (Axis(), [0, 40_000], "0 10,000 20,000 30,000 40,000"),
        (Axis(), [0, 4e-30], "0 10⁻³⁰ 2×10⁻³⁰ 3×10⁻³⁰ 4×10⁻³⁰"),
        (Axis(log=True), [0.01, 100], "0.01 0.1 1 10 100"),
        (Axis(log=True), [1.2, 1.6], "1.2 1.3 1.4 1.5 1.6"),
        (Axis(), [-1.7e308, 1.7e308], "−1×10³⁰⁸ 0 10³⁰⁸"),
    ],
)
def test_ticks_are_round_numbers(axis, values, expected):
    assert " ".join(tick.text for tick in fit(axis, values).ticks(5)) == expected


def test_crowded_names_are_left_out_and_counted():
    svg = draw(single("scatter", Point("apart", 0, x=0), *(Point("heaped", 1, x=1) for _ in range(3))))
    assert says(svg, "apart")
    assert not says(svg, "heaped")
    assert says(svg, "No room to name 3 points.")


def test_users_text_is_drawn_as_typed_and_never_enters_the_markup():
    svg = draw(single("scatter", Point("_$x$ <b>", 1, x=1), axis=Axis(HOSTILE)))
    assert says(svg, "_$x$ <b>")
    assert "script" not in svg
    assert {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg).iter()} == {
        "svg",
        "defs",
        "path",
        "g",
        "use",
    }


def test_an_inlined_drawing_keeps_to_itself_and_follows_the_colour_scheme():
    inline = inlined(draw(single("bars", Point("a", 1, "1"))), 'fig"1', "full")
    root = ElementTree.fromstring(inline)
    assert root.attrib["aria-hidden"] == "true"
    assert {"viewBox", "width", "height"} & set(root.attrib) == {"viewBox"}
    ids = set(re.findall(r' id="([^"]+)"', inline))
    assert ids == set(re.findall(r'href="#([^"]+)"', inline))
    assert all(name.startswith("fig") for name in ids)
    assert not re.search(r'(fill|stroke)="#', inline)
    assert all(f"{variable}:" in chart_css() for variable in re.findall(r"var\(([\w-]+),", inline))
    assert len({colour.light for colour in Colour}) == len(Colour)


def test_every_form_embeds_in_an_archival_pdf(tmp_path: Path):
    source = '#set document(title: "Charts", date: datetime(year: 2026, month: 1, day: 1))\n'
    for form in FORMS:
        (tmp_path / f"{form}.svg").write_text(draw(awkward(form, 5, WORDS[:-2])))
        source += f'#image("{form}.svg", width: 115mm, alt: "{form}")\n'
    (tmp_path / "charts.typ").write_text(source)
    pdf = typst.compile(str(tmp_path / "charts.typ"), pdf_standards=["a-2a"], ignore_system_fonts=True)
    assert pdf.startswith(b"%PDF")


def test_a_step_that_follows_stands_below_and_only_a_failed_one_is_red():
    def flow(**second):
        return lay_out(Plot("flow", steps=[Step("measure", "a"), Step("measure", "b", **second)]))

    first, second = flow().text_boxes[1::2]
    assert (first.top, first.right < second.left) == (second.top, True)
    first, second = flow(follows=True).text_boxes[1::2]
    assert (first.left, first.bottom < second.top) == (second.left, True)
    assert [Colour.RED.light in flow(state=state).svg() for state in ("", "passed", "failed")] == [False, False, True]


def test_panels_in_columns_share_a_scale_and_are_stacked_when_narrow():
    panels = [Panel(title, [Series("", [Point("a", value, "v")])]) for title, value in (("A", 1), ("B", 2))]
    (one, _), (other, _) = lay_out(plot := Plot("bars", panels, columns=2)).spots
    assert (one.top, one.right < other.left) == (other.top, True)
    assert other.right - other.left == pytest.approx(2 * (one.right - one.left))
    (one, _), (other, _) = lay_out(plot, narrow=True).spots
    assert (one.left, one.bottom < other.top) == (other.left, True)


def test_a_control_s_mean_is_a_tick_at_its_place():
    canvas = lay_out(single("band", Point("a", 1, "1", low=0, high=0.5, mean=0.25)))
    ((box, _),) = canvas.spots
    (tick,) = re.findall(r'd="M([\d.]+) [\d.]+v14"', canvas.svg())
    assert float(tick) == pytest.approx(box.left + (box.right - box.left) / 4, abs=0.1)
    assert says(canvas.svg(), "mean of the control")
