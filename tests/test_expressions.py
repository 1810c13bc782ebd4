"""What expressions compute, and what they refuse."""

import json
from decimal import Decimal

import pytest

from findings.base.problems import MistakeError
from findings.evidence.expressions import evaluate
from findings.evidence.values import Value, spell

RESULT = """{"a": 0.3, "b": 0.1, "n": 7, "none": null, "nan": NaN, "ok": true, "ci": [0.2, 0.4], "values": 5,
"power": {"0.2": 0.8}, "m": {"x": 1, "y": 3}, "text": "1.50",
"t": [{"term": "age", "b": 1.5}, {"term": "sex", "b": -2}, {"term": null, "b": null}]}"""
ROOTS = {
    "run": Value(json.loads(RESULT, parse_float=Decimal, parse_constant=Decimal), frozenset(["run"]), key="run"),
    "big": Value([{"i": at} for at in range(100_000)], frozenset(["big"]), key="big"),
}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("run.a - run.b >= 0.2", "true"),
        ("run.n / 2", "3.5"),
        ("-run.n // 2", "-4"),
        ("-run.n % 2", "1"),
        ("run.n ** 2 + 1", "50"),
        ('run.power["0.2"]', "0.8"),
        ("run.power[0.2]", "0.8"),
        ("run.ci[-1]", "0.4"),
        ("run.values", "5"),
        ("run.ci[0] < run.a < run.ci[1]", "true"),
        ("sum(run.m.values()) + len(run.m.keys())", "6"),
        ("max([v, k] for k, v in run.m.items())[1]", "y"),
        ("{k: 2 * v for k, v in run.m.items()}.y", "6"),
        ("mean(run.ci)", "0.3"),
        ("median([run.a, run.b, run.n])", "0.3"),
        ("round(stdev(run.m.values()), 3)", "1.414"),
        ("sorted(run.ci, reverse=True)[0]", "0.4"),
        ("round(log(exp(sqrt(abs(-run.n * 7)))), 6)", "7.000000"),
        ("float(run.text) * 2", "3.00"),
        ('one(r.b for r in run.t if r.term == "age")', "1.5"),
        ("sum(r.b for r in run.t if r.b is not None)", "-0.5"),
        ("sum(a * b for a, b in zip(run.ci, run.ci))", "0.20"),
        ('"x" in run.m and run.n not in [1, 2]', "true"),
        ("len(run.t[1:])", "2"),
        ("one(r.i for r in big if r.i == max(s.i for s in big))", "99999"),
        # Null and NaN spread, and decide nothing.
        ("run.none + 1", "null"),
        ("run.nan > 0", "null"),
        ("not run.nan > 0", "null"),
        ("run.nan != 1", "null"),
        ("run.n / 0", "null"),
        ("max(r.b for r in run.t)", "null"),
        ("mean(r.b for r in run.t)", "null"),
        ("run.none > 0 or run.ok", "true"),
        ("run.none > 0 and run.ok", "null"),
        ('all(r.b > 0 for r in run.t if r.term == "no such")', "null"),
    ],
)
def test_values(expression, expected):
    value = evaluate(expression, ROOTS)
    assert spell(value.data) == expected
    assert value.sources


@pytest.mark.parametrize(
    "expression",
    [
        "0.99",
        "[run.a, 0.99][1]",
        "{'x': 0.99, 'y': run.a}.x",
        "[0.99 for r in run.t][0]",
        "0.99 if run.ok else 0",
        "max(0.99, run.a)",
    ],
)
def test_a_typed_number_has_no_source_however_it_is_wrapped(expression):
    value = evaluate(expression, ROOTS)
    assert (value.data, value.sources) == (Decimal("0.99"), frozenset())


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("9**9**9", "beyond"),
        ("exp(10**9)", "beyond"),
        ("run.__class__", "cannot read .__class__"),
        ("().__class__.__bases__", "cannot read"),
        ("__import__('os')", "no function"),
        ("open('x')", "no function"),
        ("run.text.format(1)", "no function"),
        ("(lambda: 1)()", "no function"),
        ("f'{run}'", "cannot hold"),
        ("(x := 1)", "cannot hold"),
        ("[*run.ci]", "cannot hold"),
        ("'a' * 10**9", "not a number"),
        ("[0] * 10**9", "not a number"),
        ("len([1 for a in big for b in big for c in big])", "steps"),
        ("sum(sum(a.i * b.i for b in big) for a in big)", "steps"),
        ("+".join(["1"] * 500), "nested deeper"),
        ("1 + " * 2000 + "1", "longer than"),
        ("run.text != 1.5", "is compared with"),
        ("run.ok == 'true'", "is compared with"),
        ("run.a ^ 2", "not a power"),
        ("run.a = 2", "not an expression"),
        ("run.a and run.b", "not true or false"),
        ("one(r.b for r in run.t)", "found 3"),
        ("max(run.m)", "given a mapping"),
        ("run.t.b", "is a list"),
        ("run.ci[2]", "has 2 items"),
        ("{r.b > 9: 1 for r in run.t}", "comes twice"),
    ],
)
def test_refusals(expression, message):
    with pytest.raises(MistakeError) as raised:
        evaluate(expression, ROOTS)
    assert message in raised.value.message


@pytest.mark.parametrize("odd", [None, {"g": None, "h": "x", "v": 1}])
def test_a_filter_by_labels_gives_what_reading_every_row_gives(odd):
    rows = [{"g": "abc"[at % 3], "h": "xy"[at % 2], "v": at} for at in range(120)] + [odd] * bool(odd)
    roots = {"t": Value(rows, frozenset(["t"]))}
    for test in (
        'r.g == "b"',
        'r.g == "b" and r["h"] == "x" and r.v > 50',
        'r.g == "none"',
        'r.g == "a" or r.h == "x"',
    ):
        quick, slow = (evaluate(f"sum(r.v for r in t if {start}({test}))", roots) for start in ("", "true and "))
        assert (quick.data, quick.sources) == (slow.data, slow.sources)
    assert evaluate('sum(r.v for r in t if r.g == "b" and r.h == "x")', roots).data == sum(range(4, 120, 6))
