"""Reading a plan's forecasts against a run, and scoring them together."""

from decimal import Decimal
from statistics import fmean, median
from typing import Literal

from findings.base.problems import MistakeError
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.functions import number
from findings.evidence.values import spell
from findings.record.document import Forecast
from findings.study.plan import Expectation
from findings.study.rules import spelled
from findings.study.scores import Scores


def expected_numbers(expectation: Expectation) -> list[Decimal]:
    numbers = [number(evaluate(text, {})) for text in expectation.value]
    expected = [Decimal(size) for size in numbers if size is not None and Decimal(size).is_finite()]
    if len(expected) < len(numbers) or expected != sorted(expected):
        raise MistakeError("a forecast is one number, or [low, high]", "Write 0.95, or [0.9, 1].")
    return expected


def read_forecast(expression: str, expectation: Expectation, plan: str, roots: Roots) -> Forecast:
    expected, outcome = expected_numbers(expectation), evaluate(expression, roots)
    kind: Literal["point", "range", "probability"]
    kind = "range" if len(expected) == 2 else "probability" if type(outcome.data) is bool else "point"
    score = None
    if (size := number(outcome)) is not None and Decimal(size).is_finite():
        if kind == "range":
            score = float(expected[0] <= size <= expected[1])
        elif kind == "probability":
            score = float((expected[0] - size) ** 2)
        else:
            score = float(abs(size - expected[0]) / (max(abs(Decimal(size)), abs(expected[0])) or 1))
    sizes = [spell(size) for size in expected]
    return Forecast(plan, expression, expectation.label, kind, sizes, spelled(outcome), sorted(outcome.sources), score)


def score(forecasts: list[Forecast]) -> Scores:
    points, ranges, odds = (
        [forecast.score for forecast in forecasts if forecast.kind == kind and forecast.score is not None]
        for kind in ("point", "range", "probability")
    )
    return Scores(
        len(points), median(points) if points else 0, len(ranges), round(sum(ranges)), len(odds), fmean(odds or [0])
    )
