"""Reading a plan's forecasts against a run, and scoring them together."""

from decimal import Decimal
from typing import Literal

from findings.base.problems import MistakeError
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.functions import compare, number
from findings.evidence.values import Value, spell
from findings.record.document import Forecast
from findings.study.plan import Expectation
from findings.study.rules import spelled
from findings.study.scores import Scores


def expected_numbers(expectation: Expectation) -> list[Decimal]:
    numbers = [
        number(evaluate(text, {})) for text in (expectation.limit[1:] if expectation.limit else expectation.value)
    ]
    expected = [Decimal(size) for size in numbers if size is not None and Decimal(size).is_finite()]
    if len(expected) < len(numbers) or expected != sorted(expected):
        raise MistakeError(
            "a forecast is one number, a limit, or [low, high]", "Write 0.95, at least 0.9, or [0.9, 1]."
        )
    return expected


def relation_of(expectation: Expectation) -> str:
    return expectation.limit[0] if expectation.limit else ""


def read_forecast(expression: str, expectation: Expectation, plan: str, roots: Roots) -> Forecast:
    expected, outcome = expected_numbers(expectation), evaluate(expression, roots)
    kind: Literal["point", "range", "limit", "probability"]
    kind = "range" if len(expected) == 2 else "probability" if type(outcome.data) is bool else "point"
    kind, relation, score = "limit" if expectation.limit else kind, relation_of(expectation), None
    if (size := number(outcome)) is not None and Decimal(size).is_finite():
        if kind == "range":
            score = float(expected[0] <= size <= expected[1])
        elif kind == "limit":
            score = float(bool(compare(relation, Value(size), Value(expected[0]))))
        elif kind == "probability":
            score = float((expected[0] - size) ** 2)
        else:
            score = float(abs(size - expected[0]) / (max(abs(Decimal(size)), abs(expected[0])) or 1))
    sizes, sources = [spell(size) for size in expected], sorted(outcome.sources)
    return Forecast(plan, expression, expectation.label, kind, sizes, spelled(outcome), sources, score, relation)


def score(forecasts: list[Forecast]) -> Scores:
    if not forecasts:
        return Scores(brier=0.0)
    from statistics import fmean, median

    points, ranges, limits, odds = (
        [forecast.score for forecast in forecasts if forecast.kind == kind and forecast.score is not None]
        for kind in ("point", "range", "limit", "probability")
    )
    held = (len(ranges), round(sum(ranges)), len(limits), round(sum(limits)))
    return Scores(len(points), median(points) if points else 0, *held, len(odds), fmean(odds or [0]))
