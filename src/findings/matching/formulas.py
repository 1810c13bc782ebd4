"""An expression together with its exact value, so that neither is ever made without the other."""

import json
import re
from typing import Any, NamedTuple

from findings.evidence.expressions import evaluate
from findings.evidence.values import Value, spell

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_INNERMOST = re.compile(r"\([^()\[\]]*\)|\[[^()\[\]]*\]")


class Formula(NamedTuple):
    expression: str
    value: Any


def computed(template: str, *operands: Formula) -> Formula:
    """Arithmetic such as `{0} - {1}`. The evaluator works it out, from the operands' values."""
    names = [f"x{at}" for at in range(len(operands))]
    roots = {name: Value(operand.value) for name, operand in zip(names, operands, strict=True)}
    spelled = [operand.expression if "({0})" in template else _bracketed(operand.expression) for operand in operands]
    return Formula(template.format(*spelled), evaluate(template.format(*names), roots).data)


def _bracketed(expression: str) -> str:
    outermost, count = _STRING.sub("", expression), 1
    while count:
        outermost, count = _INNERMOST.subn("", outermost)
    return f"({expression})" if " " in outermost or outermost.startswith("-") else expression


def literal(cell: Any) -> str:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, str) else spell(cell)
