"""By default no label of a chart loses the meaning of its value."""

import random
from decimal import Decimal

import pytest

from findings.document.chart_digits import Digits
from findings.evidence.printed import in_digits, print_like
from findings.evidence.values import Value
from findings.record.plot import Axis
from findings.render.charts.numerals import figures_for, spell


def labels(marks, guides=(), percent=False):
    values = [[Value(Decimal(word)) for word in mark.split()] for mark in marks.split("; ")]
    digits = Digits([value for mark in values for value in mark], guides, percent=percent)
    printed = (map(print_like, (value.data for value in mark), digits.styles(mark)) for mark in values)
    return "; ".join(" ".join(mark) for mark in printed)


@pytest.mark.parametrize(
    ("marks", "options", "expected"),
    [
        ("12.1; 8.2; 9.4", {}, "12.1; 8.2; 9.4"),
        ("1 0.258 0.518", {}, "1.000 0.258 0.518"),
        ("1500; 2400; 1.44; 0.031; 900", {}, "1500; 2400; 1.4; 0.031; 900"),
        ("1000.12; 1000.38; 1000.51", {}, "1000.12; 1000.38; 1000.51"),
        ("0.99962; 0.4691", {}, "0.9996; 0.469"),
        ("99.97; 46.91", {}, "99.97; 46.9"),
        ("0.50004; 0.7312", {"guides": [0.5]}, "0.50004; 0.731"),
        ("0.49999999999999994; 0.7312", {"guides": [0.5]}, "0.500; 0.731"),
        ("250.2 250.1 250.4; 700", {}, "250.2 250.1 250.4; 700"),
        ("0.004; 0.996; 0.35", {"percent": True}, "0.4%; 99.6%; 35%"),
        ("0.52; 3.1e-12; 0.25", {}, "0.520; 3.1 × 10⁻¹²; 0.250"),
        ("0; 0", {}, "0; 0"),
    ],
)
def test_a_mark_gets_the_digits_that_it_needs(marks, options, expected):
    assert labels(marks, **options) == expected


@pytest.mark.parametrize("percent", [False, True])
def test_every_label_is_within_a_twentieth_of_its_value_and_a_range_keeps_its_order(percent):
    chance = random.Random(1)
    for _ in range(100):
        marks = [sorted(chance.choice([1, -1]) * 10 ** chance.uniform(-9, 5) for _ in "lvh") for _ in range(4)]
        printed = labels("; ".join(" ".join(map(repr, mark)) for mark in marks), percent=percent)
        for mark, text in zip(marks, printed.split("; "), strict=True):
            shown = [float(number.value) for number in in_digits(text.replace(" −", " and −"))]
            assert shown == pytest.approx(mark, rel=0.053, abs=0), text
            assert shown == sorted(shown)


@pytest.mark.parametrize(
    ("bar", "value", "expected"),
    [(0.518, 1, "0.518"), (12345, 1, "12,345"), (1234567.8, 1, "1,234,568"), (2 / 3, 0.66668, "0.66667")],
)
def test_a_rule_s_bar_keeps_its_figures(bar, value, expected):
    assert spell([bar], Axis(), figures=figures_for([bar], [value])) == [expected]


def test_a_band_prints_its_range_whatever_its_values_are(lab):
    lab.study({"heart": {"value": 1.0, "low": 0.258, "high": 0.518}}, "```chart\nform: band\ndata: run\n```")
    lab.ok("build", "--drafts")
    assert "Name, Value, Low, High: heart, 1.000, 0.258, 0.518." in lab.read(".findings/preview/F1/index.html")
