"""Holding the numbers and assertions of a paper to their values."""

import ast
import re
from dataclasses import dataclass
from decimal import Decimal

from findings.base.problems import MistakeError
from findings.evidence.causes import likely_cause
from findings.evidence.expressions import Variables, evaluate
from findings.evidence.functions import truth
from findings.evidence.printed import HEDGE, Printed, numbers_in, print_like
from findings.evidence.syntax import parse
from findings.evidence.values import Value, describe, is_missing, is_number, spell
from findings.paper.scope import Scope
from findings.record import nodes
from findings.record.words import counted

_HEDGED = re.compile(HEDGE + r"\Z")


@dataclass
class Bound:
    """One printed number of a span, held to its value."""

    expression: str
    text: str
    """What it should print: its own text, unless that is wrong or is generated."""
    mistake: MistakeError | None = None


def require_evidence(value: Value, expression: str) -> None:
    if not value.sources:
        hint = "Bind it to a result, declare it under `given`, or mark it {from @source}."
        raise MistakeError(f"`{expression}` reads no result and no plan", hint)


def number_node(scope: Scope, text: str, value: Value, expression: str) -> nodes.Number:
    return nodes.Number(text, scope.origin(value), expression, spell(value.data), sorted(value.sources))


def pair_up(text: str, value: Value, expression: str, before: str) -> list[tuple[Printed, Value]]:
    """Each number in the span with its value: a list of values takes as many numbers, as in a range."""
    values = list(value) if isinstance(value.data, list) else [value]
    printed = numbers_in(text, hedged=bool(_HEDGED.search(before[-20:])))
    if isinstance(value.data, dict) or any(isinstance(item.data, list | dict) for item in values):
        raise MistakeError(
            f"`{expression}` is {describe(value.data)}", "Go on to a number; `findings show` lists them."
        )
    if len(printed) > len(values) and not printed[0].in_words:
        printed = [number for number in printed if not re.match(r"\s*(CI|interval)", text[number.end :])]
    if not printed:
        raise MistakeError(f"[{text}] holds no number", "Type the number, or zeros for `findings check --fix` to fill.")
    if len(printed) != len(values):
        message = f"[{text}] has {counted(len(printed), 'number')}, but `{expression}` gives {len(values)}"
        raise MistakeError(message, "Give one value for each, as in [0.19–0.85]{= min(x), max(x)}.")
    return list(zip(printed, values, strict=True))


def hold(scope: Scope, printed: Printed, value: Value, expression: str, *, generate: bool) -> Bound:
    require_evidence(value, expression)
    bound, name = Bound(expression, printed.text), value.path or f"`{expression}`"
    if generate and is_missing(value.data):
        bound.text = "–"
    elif not is_number(value.data):
        hint = "Null and NaN match no number; say in words that it is missing."
        hint = hint if is_missing(value.data) else "If it spells a number, read it with float()."
        raise MistakeError(
            f"the paper says {printed.text}, but {name} is {describe(value.data)}{_where(scope, value)}", hint
        )
    elif generate:
        bound.text = print_like(value.data, printed)
    elif not printed.matches(value.data):
        cause = likely_cause(printed, value) if Decimal(value.data).is_finite() else ""
        if printed.relation or not Decimal(value.data).is_finite():
            hint = "Say what the result shows."
        else:
            bound.text = printed.restyle(value.data)
            command = "findings check --fix" + ("" if printed.is_placeholder else "=all")
            hint = f"{cause} It rounds to {bound.text}; `{command}` writes that.".strip()
        message = f"the paper says {printed.text}, but {name} is {spell(value.data)}{_where(scope, value)}"
        bound.mistake = MistakeError(message, hint)
    return bound


def _where(scope: Scope, value: Value) -> str:
    evidence = scope.verdicts.evidence
    files = [evidence.results[name].path for name in sorted(value.sources) if name in evidence.results]
    files += [evidence.plans[name].file for name in sorted(value.sources) if name in evidence.plans]
    return f" in {', '.join(files)}" if files else ""


def assertion(scope: Scope, expression: str, words: nodes.Inlines, variables: Variables) -> nodes.Assertion:
    value = evaluate(expression, scope.roots, variables)
    require_evidence(value, expression)
    if not (held := truth(value)):
        why = "is false" if held is False else "cannot be decided: a value is null or NaN, or a list is empty"
        sides = _sides(scope, expression, variables)
        raise MistakeError(f'"{nodes.plain(words)[:80]}" needs `{expression}`, which {why}', f"{sides}Say what holds.")
    return nodes.Assertion(words, expression, sorted(value.sources))


def _sides(scope: Scope, expression: str, variables: Variables) -> str:
    tree = parse(expression)
    operands = [tree.left, *tree.comparators] if isinstance(tree, ast.Compare) else []
    named = [operand for operand in operands if not isinstance(operand, ast.Constant)]
    return "".join(f"{ast.unparse(x)} is {describe(evaluate(x, scope.roots, variables).data)}. " for x in named)
