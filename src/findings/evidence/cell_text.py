"""What a cell of text holds: the numbers of `-2.31 (-3.63, -1.08)`, or the fields of `{'lr': 0.1}`."""

import ast
import warnings
from decimal import Decimal
from functools import lru_cache
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.evidence.printed import Printed, in_digits
from findings.evidence.readers.values import StackedCell, plain
from findings.evidence.values import Inequality, Value, describe, is_missing, is_number

MAX_CELL_CHARACTERS = 1_000_000

# A sign or a relation that went unnoticed would leave a number that the cell does not state.
_SPELLINGS = [
    (lazy(pattern), meaning)
    for pattern, meaning in {
        r"</?[A-Za-z]+/?>|[-=]+>": " ",
        r"\{,\}": ",",
        r"\$|\\(?=%)|\\phantom\{[^{}]*\}": "",
        r"\\times": "×",
        r"\\pm|\+/-|\+-": "±",
        r"\\leq?(?![a-z])|&le;|[⩽≦]|=<|(?i:\bat most\b)": "≤",
        r"\\geq?(?![a-z])|&ge;|[⩾≧]|(?i:\bat least\b)": "≥",
        r"\\(?:textless|lt)(?![a-z])|&lt;|[＜≪]|(?i:\b(?:(?:less|fewer) than|below|under)\b)": "<",
        r"\\(?:textgreater|gt)(?![a-z])|&gt;|[＞≫]|(?i:\b(?:(?:more|greater) than|above|over)\b)": ">",
        r"(?<=[<>≤≥])(?:[{}~\s]|\\[,;! ])+": "",
        r"&minus;|[‐‑－]": "-",
    }.items()
]
_ANY_SPELLING = lazy("|".join(pattern.pattern for pattern, _ in _SPELLINGS))
_NAMED_VALUES = {"nan": Decimal("NaN"), "inf": Decimal("Infinity"), "true": True, "false": False, "null": None}


@lru_cache(maxsize=65_536)
def cell_numbers(text: str) -> tuple[int | Decimal | Inequality, ...]:
    """In order. As in a cell of its own, 24.3% is 0.243."""
    if _ANY_SPELLING.search(text):
        for pattern, meaning in _SPELLINGS:
            text = pattern.sub(meaning, text)
    return tuple(map(_stated, in_digits(text)))


def _stated(printed: Printed) -> int | Decimal | Inequality:
    if printed.relation:
        return Inequality(printed.relation, printed.value)
    return int(printed.value) if printed.value.as_tuple().exponent == 0 else printed.value


def cell_fields(text: str) -> dict[str, Any] | None:
    """The mapping that text spells as Python or JSON prints one, if it does. Nothing in it is run."""
    if not text.startswith("{") or len(text) > MAX_CELL_CHARACTERS:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, mode="eval").body
        return plain(_literal(tree)) if isinstance(tree, ast.Dict) else None
    except (SyntaxError, ValueError, RecursionError, MemoryError, MistakeError):
        return None


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Constant():
            return node.value
        case ast.Dict():
            pairs = zip(node.keys, node.values, strict=True)
            mapping = {str(_literal(key)): _literal(item) for key, item in pairs if key}
            if len(mapping) < len(node.keys):
                raise ValueError("a key is repeated")
            return mapping
        case ast.List() | ast.Tuple():
            return list(map(_literal, node.elts))
        case ast.UnaryOp(op=ast.USub()) if type(size := _literal(node.operand)) in (int, float, Decimal):
            return -size
        case ast.Name() if node.id.lower() in _NAMED_VALUES:
            return _NAMED_VALUES[node.id.lower()]
        case ast.Call(func=ast.Attribute(value=ast.Name(id="np")), args=[ast.Constant() | ast.UnaryOp() as scalar]):
            return _literal(scalar)  # NumPy prints np.float64(0.5)
    return ast.unparse(node)


def numbers(cell: Value) -> Value:
    if is_missing(cell.data):
        return Value(None, cell.sources)
    if isinstance(cell.data, StackedCell):
        return cell
    if is_number(cell.data):
        return Value([cell], cell.sources)
    return Value(list(cell_numbers(_text(cell, "numbers"))), cell.sources)


def fields(cell: Value) -> Value:
    if is_missing(cell.data):
        return Value(None, cell.sources)
    if (found := cell_fields(_text(cell, "fields"))) is None:
        raise MistakeError(f"{describe(cell.data)} does not spell a mapping", "fields() reads text like {'lr': 0.1}.")
    return Value(found, cell.sources)


def _text(cell: Value, function: str) -> str:
    if not isinstance(cell.data, str):
        raise MistakeError(f"{cell.name} is {describe(cell.data)}, not text", f"Give {function}() one cell.")
    if len(cell.data) > MAX_CELL_CHARACTERS:
        raise MistakeError(f"{cell.name} is longer than {MAX_CELL_CHARACTERS:,} characters", "Save it as JSON.")
    return cell.data
