"""Printed numbers against their values."""

import decimal
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from findings.evidence.printed import in_digits, numbers_in, print_like

MATCHES = [
    ("0.966", "0.96626"), (".966", "0.96626"), ("2,122", "2122"), ("2\u202f122", "2122"), ("−0.45", "-0.453"),
    ("-0.45", "-0.453"), ("–0.45", "-0.453"), ("+3", "3.2"), ("30%", "0.2988"), ("30 percent", "0.2988"),
    ("29.9 per cent", "0.2988"), ("3.7e-27", "3.66e-27"), ("3.7 × 10⁻²⁷", "3.66e-27"), ("3.7 x 10^-27", "3.66e-27"),
    ("6 × 10⁻²⁶¹", "5.54e-261"), ("10⁻³", "0.0011"), ("< 0.001", "0.0005"), ("≤ 0.05", "0.05"), (">99%", "0.995"),
    ("about 2,600", "2622"), ("~2,100", "2122"), ("fifteen", "15"), ("Twenty-one", "21"), ("thirty percent", "0.3"),
    ("0.12", "0.125"), ("0.13", "0.125"), ("2.67", "2.675"), ("2.68", "2.675"), ("1.2 million", "1234567"),
    ("70M", "70426624"), ("$1,250.50", "1250.5"), ("−$3", "-3"), ("0.00", "-0.001"), ("1.0e1", "9.99"),
    ("620,000,000,000,000,000,001", "620000000000000000001"),
]  # fmt: skip
MISMATCHES = [
    ("0.967", "0.96626"), ("0.45", "-0.453"), ("30%", "30"), ("30", "0.3"), ("2,600", "2622"), ("about 2,600", "2660"),
    ("about 100", "51"), ("about 1,000", "1499"), ("about 20%", "0.249"), ("< 0.001", "0.001"), ("> 1", "1"), ("5 × 10⁻²⁶¹", "5.54e-261"), ("5.1e-1", "5.1e-10"),
    ("1e-3", "0.0006"), ("0.13", "0.12499999999999999999"), ("0.4", "0.3449"), ("0.40", "0.39"), ("fifteen", "16"),
    ("1", "Infinity"), ("0.0e0", "1e-30"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "value"), MATCHES)
def test_matches(text, value):
    (printed,) = numbers_in(text)
    assert printed.matches(Decimal(value))


@pytest.mark.parametrize(("text", "value"), MISMATCHES)
def test_mismatches(text, value):
    (printed,) = numbers_in(text)
    assert not printed.matches(Decimal(value))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.19–0.85", ["0.19", "0.85"]),
        ("0.19-0.85", ["0.19", "0.85"]),
        ("0.19 - 0.85", ["0.19", "0.85"]),
        ("-0.3 to -0.1", ["-0.3", "-0.1"]),
        ("−0.3–−0.1", ["-0.3", "-0.1"]),
        ("[−0.3, 0.1]", ["-0.3", "0.1"]),
        ("10–20%", ["0.10", "0.20"]),
        ("12.1 ± 0.6", ["12.1", "0.6"]),
    ],
)
def test_ranges(text, values):
    assert [printed.value for printed in numbers_in(text)] == [Decimal(value) for value in values]


@pytest.mark.parametrize(
    ("like", "value", "text"),
    [
        ("0.000", "4.5e-23", "< 0.001"),
        ("0.000", "-4.5e-23", "> −0.001"),
        ("0.000", "0", "0.000"),
        ("0.000", "0.92", "0.920"),
        ("0.0e0", "5.1e-10", "5.1e-10"),
        ("0 × 10⁰", "5.54e-261", "6 × 10⁻²⁶¹"),
        ("0.0e0", "9.99e-5", "1.0e-4"),
        ("0%", "0.001", "< 1%"),
        ("1,000", "1234567.5", "1,234,568"),
        (".00", "-0.456", "−.46"),
    ],
)
def test_generated_cells(like, value, text):
    assert print_like(Decimal(value), numbers_in(like)[0]) == text


VALUES = st.builds(
    lambda digits, power: Decimal(digits).scaleb(power), st.integers(-(10**17), 10**17), st.integers(-25, 5)
)


@given(VALUES, st.integers(0, 8), st.integers(-2, 2))
@settings(max_examples=400)
def test_rounding_agrees_with_decimal(value, places, off):
    with decimal.localcontext(prec=60):
        unit = Decimal(1).scaleb(-places)
        neighbours = {value.quantize(unit, tie) for tie in (decimal.ROUND_HALF_UP, decimal.ROUND_HALF_DOWN)}
        typed = value.quantize(unit, decimal.ROUND_HALF_EVEN) + off * unit
    (printed,) = numbers_in(f"{typed:f}")
    assert printed.matches(value) == (typed in neighbours)


@given(VALUES, st.sampled_from([text for text, _ in MATCHES if text[0] not in "<≤>"]))
@settings(max_examples=400)
def test_a_value_printed_in_any_style_matches_and_stays_put(value, style):
    text = numbers_in(style)[0].restyle(value)
    (again,) = numbers_in(text)
    assert again.matches(value)


@pytest.mark.parametrize("text", ["fİve", "ſix"])
def test_letters_that_only_fold_to_a_number_word_are_not_one(text):
    assert numbers_in(text) == []


@given(VALUES, st.sampled_from([("0,72", ","), ("1.250,5", ","), ("12", ","), ("3,7 × 10⁻⁴", ","), ("1,250·5", "·")]))
@settings(max_examples=200)
def test_a_value_printed_with_another_decimal_mark_is_read_back(value, style):
    (like,) = numbers_in(*style)
    (again,) = numbers_in(like.restyle(value), like.mark)
    assert again.matches(value)


def test_a_cell_of_a_result_is_read_as_it_always_was():
    assert [printed.value for printed in in_digits("0·72 or 0,5")] == [0, 72, 0, 5]
