"""Reading one rule, or one forecast, against one run."""

import ast
from collections.abc import Collection, Iterator
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from findings.base.problems import MistakeError
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.functions import RELATIONS, compare, number, truth
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, is_missing, is_number, spell
from findings.record.document import Comparison, Forecast
from findings.record.words import VerdictState
from findings.study.plan import Expectation, Rule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


def sides(node: ast.expr, outputs: Collection[str]) -> Iterator[tuple[ast.expr, str, ast.expr]]:
    """The comparisons that a rule joins with and/or, each as the value that the run gives, a relation and a bar."""
    if isinstance(node, ast.BoolOp):
        for part in node.values:
            yield from sides(part, outputs)
    elif isinstance(node, ast.Compare):
        for operator, (left, right) in zip(node.ops, pairwise([node.left, *node.comparators]), strict=True):
            if (relation := RELATIONS[type(operator)]) in _MIRRORED:
                mirrored = free_names(left).isdisjoint(outputs)
                yield (right, _MIRRORED[relation], left) if mirrored else (left, relation, right)


def read_rule(rule: Rule, plan: str, outputs: Collection[str], roots: Roots) -> tuple[VerdictState, list[Comparison]]:
    if rule.requires and not truth(evaluate(rule.requires, roots)):
        return "untestable", []
    held = truth(evaluate(rule.rule, roots))
    comparisons = []
    for value_node, relation, bar_node in sides(parse(rule.rule), outputs):
        try:
            value, bar = evaluate(value_node, roots), evaluate(bar_node, roots)
        except MistakeError:
            continue  # The rule was decided before it came to this part.
        if all(is_number(side.data) or is_missing(side.data) for side in (value, bar)):
            comparisons.append(
                Comparison(
                    expression=ast.unparse(value_node),
                    value=_spelled(value),
                    relation=relation,
                    bar=_spelled(bar),
                    bar_expression=ast.unparse(bar_node),
                    holds=compare(relation, value, bar),
                    value_sources=sorted(value.sources or [plan]),
                    bar_sources=sorted(bar.sources or [plan]),
                )
            )
    return "untestable" if held is None else "passed" if held else "failed", comparisons


def _spelled(value: Value) -> str | None:
    return None if is_missing(value.data) else spell(value.data)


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
    spelled = [spell(size) for size in expected]
    return Forecast(
        plan, expression, expectation.label, kind, spelled, _spelled(outcome), sorted(outcome.sources), score
    )
