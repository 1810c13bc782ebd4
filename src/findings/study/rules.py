"""Reading one rule against one run."""

import ast
from collections.abc import Collection, Iterator
from itertools import pairwise

from findings.base.problems import MistakeError
from findings.evidence.expressions import Roots, evaluate
from findings.evidence.functions import RELATIONS, compare, truth
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, is_missing, is_number, spell
from findings.record.document import Comparison
from findings.record.words import VerdictState
from findings.study.plan import Rule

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
    if rule.when and not (applies := truth(evaluate(rule.when, roots))):
        return "untestable" if applies is None else "not triggered", []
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
                    value=spelled(value),
                    relation=relation,
                    bar=spelled(bar),
                    bar_expression=ast.unparse(bar_node),
                    holds=compare(relation, value, bar),
                    value_sources=sorted(value.sources or [plan]),
                    bar_sources=sorted(bar.sources or [plan]),
                )
            )
    return "untestable" if held is None else "passed" if held else "failed", comparisons


def spelled(value: Value) -> str | None:
    return None if is_missing(value.data) else spell(value.data)
