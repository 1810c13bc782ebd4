"""What expressions can compute. Arithmetic is decimal, and null or NaN in gives null out."""

import ast
import decimal
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.evidence.labels import hidden
from findings.evidence.values import Inequality, Value, describe, is_missing, is_number

MAX_EXPONENT = 9_999
# Forty digits hold any double, any sum of them that a paper could print, and every 128-bit integer.
ARITHMETIC = decimal.Context(prec=40, Emax=MAX_EXPONENT, Emin=-MAX_EXPONENT, traps=[decimal.Overflow])

_SPELLS_A_VALUE = lazy(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|true|false", re.IGNORECASE)

Number = int | Decimal


def number(value: Value) -> Number | None:
    data = value.data
    if type(data) is int or is_number(data):
        return data  # type: ignore[no-any-return]
    if is_missing(data):
        return None
    if type(data) is bool:
        return int(data)
    if isinstance(data, Inequality):
        raise MistakeError(f"the result says only {data}, which is not a number", "Print it or compare it as it is.")
    hint = "Turn text that spells a number into one with float()." if isinstance(data, str) else "Pick one item of it."
    raise MistakeError(f"{value.name} is {describe(data)}, not a number", hint)


def truth(value: Value) -> bool | None:
    if type(value.data) is bool:
        return value.data
    if is_missing(value.data):
        return None
    # A bare number would nearly always be true, which would make a forgotten comparison pass.
    raise MistakeError(f"{value.name} is {describe(value.data)}, not true or false", "Compare it with something.")


def _floor_divide(a: Number, b: Number) -> Decimal:
    return (Decimal(a) / b).to_integral_value(decimal.ROUND_FLOOR)


_OPERATORS: dict[type, Callable[[Decimal, Number], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: _floor_divide,
    ast.Mod: lambda a, b: a - b * _floor_divide(a, b),
    ast.Pow: operator.pow,
}
_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = str.maketrans("<>", "><")
_HOLDS_AND_FAILS = {"<": ("<", "≥"), "<=": ("≤", ">"), ">": (">", "≤"), ">=": ("≥", "<")}
RELATIONS: dict[type, str] = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
OPERATOR_NODES = (*_OPERATORS, *RELATIONS)


def arithmetic(kind: type, left: Value, right: Value) -> Number | None:
    a, b = number(left), number(right)
    if a is None or b is None or (not b and kind in (ast.Div, ast.FloorDiv, ast.Mod)):
        return None
    result = _OPERATORS[kind](Decimal(a), b)
    whole = type(a) is int and type(b) is int and kind not in (ast.Div, ast.Pow) and result.adjusted() < 39
    return int(result) if whole else result


def compare(relation: str, left: Value, right: Value) -> bool | None:
    """None when either side is null or NaN, except that `is None` asks just that."""
    a, b = left.data, right.data
    if relation.startswith("is"):
        return is_missing(a) == (relation == "is")
    if is_missing(a) or is_missing(b):
        return None
    if isinstance(a, Inequality) or isinstance(b, Inequality):
        return _compare_inequality(relation, left, right)
    if relation.endswith("in"):
        found = str(a) in b if isinstance(b, str | Mapping) else any(compare("==", left, item) for item in right)
        return found == (relation == "in")
    if relation in _ORDERINGS:
        texts = isinstance(a, str) and isinstance(b, str)
        return bool(_ORDERINGS[relation](a, b) if texts else _ORDERINGS[relation](number(left), number(right)))
    if isinstance(a, list | Mapping) or isinstance(b, list | Mapping):
        hint = "Compare their items: all(x == y for x, y in zip(a, b))."
        raise MistakeError("lists and mappings cannot be compared whole", hint)
    text, other = (a, b) if isinstance(a, str) else (b, a)
    if isinstance(text, str) and not isinstance(other, str) and _SPELLS_A_VALUE.fullmatch(text.strip()):
        hint = "Text never equals a number or a truth value: use float(), or add or drop the quotes."
        raise MistakeError(f"{describe(text)} is compared with {describe(other)}", hint)
    return bool(a == b) == (relation == "==")


def _compare_inequality(relation: str, left: Value, right: Value) -> bool | None:
    """Null unless the answer is the same for every number that the inequality allows."""
    if relation.endswith("in"):
        raise MistakeError("`in` cannot be asked of an inequality", "Compare it with < or >.")
    if not isinstance(left.data, Inequality):
        return _compare_inequality(relation.translate(_MIRRORED), right, left)
    limit = number(right)
    assert limit is not None
    if relation in _ORDERINGS:
        holds, fails = _HOLDS_AND_FAILS[relation]
        return True if left.data.implies(holds, limit) else False if left.data.implies(fails, limit) else None
    return relation == "!=" if left.data.implies("<", limit) or left.data.implies(">", limit) else None


def _over_numbers(summary: Callable[[list[Number]], Any]) -> Callable[[Iterable[Value]], Any]:
    def summarise(items: Iterable[Value]) -> Any:
        found = list(map(number, items))
        numbers = [size for size in found if size is not None]
        return summary(numbers) if found and len(numbers) == len(found) else None

    return summarise


def _total(items: Iterable[Value]) -> tuple[Number | None, int]:
    """With how many there are. None is held, since a list may be millions long."""
    total: Number = 0
    count, has_null, overflow = 0, False, None
    for size in map(number, items):
        count += 1
        try:
            total += 0 if size is None else size
        except decimal.Overflow as error:
            overflow = error
        has_null = has_null or size is None
    if overflow and not has_null:
        raise overflow
    return None if has_null else total, count


def _mean_of(items: Iterable[Value]) -> Decimal | None:
    total, count = _total(items)
    return Decimal(total) / count if count and total is not None else None


def _median(numbers: list[Number]) -> Number:
    ordered, middle = sorted(numbers), len(numbers) // 2
    return ordered[middle] if len(numbers) % 2 else Decimal(ordered[middle - 1] + ordered[middle]) / 2


def _standard_deviation(numbers: list[Number], freedom_lost: int = 1) -> Decimal:
    mean = Decimal(sum(numbers)) / len(numbers)
    return (sum((x - mean) ** 2 for x in numbers) / Decimal(len(numbers) - freedom_lost)).sqrt()


def _quartiles(numbers: list[Number]) -> list[Decimal]:
    """Interpolated between neighbours, as R and NumPy do unless told otherwise."""
    ordered = [*sorted(numbers), max(numbers)]
    positions = (divmod(quarter * (len(numbers) - 1), 4) for quarter in (1, 2, 3))
    return [ordered[at] + Decimal(ordered[at + 1] - ordered[at]) * rest / 4 for at, rest in positions]


def _distinct(items: Iterable[Value]) -> list[Value]:
    found = {}
    for item in items:
        if isinstance(item.data, list | Mapping):
            raise MistakeError(f"{item.name} is {describe(item.data)}, not a single value", "Pick one item of it.")
        if not is_missing(item.data):
            found[item.data] = item
    return list(found.values())


def every(truths: list[bool | None]) -> bool | None:
    # "Every run passed" must not hold because a filter left no runs.
    return False if False in truths else None if None in truths or not truths else True


def some(truths: list[bool | None]) -> bool | None:
    return True if True in truths else None if None in truths else False


def _round(value: Value, digits: Value | None = None) -> Decimal | None:
    if digits is not None and (type(digits.data) is not int or abs(digits.data) > 400):
        raise MistakeError("round() takes a whole number of digits", "Write round(x, 2).")
    if (x := number(value)) is None:
        return None
    return Decimal(x).quantize(Decimal(1).scaleb(-digits.data if digits else 0), decimal.ROUND_HALF_EVEN)


def _float(value: Value) -> Number | None:
    if not isinstance(value.data, str):
        return number(value)
    if (parsed := ARITHMETIC.create_decimal(value.data.strip().replace("−", "-"))).is_nan():
        raise MistakeError(f"{describe(value.data)} does not spell a number", "Select only cells that hold numbers.")
    return parsed


def key_of(item: Value) -> Value:
    """The key under which a value stands, as a number where it spells one: the coordinate of a point of a sweep."""
    if item.parent is None or not item.parent.sources:
        raise MistakeError(f"{item.name} stands under no key of a result", 'Give a path, as in key_of(curve["400"]).')
    is_size = isinstance(item.key, str) and _SPELLS_A_VALUE.fullmatch(item.key) and not item.key.isalpha()
    return Value(ARITHMETIC.create_decimal(item.key) if is_size else item.key, item.sources)


def _of_one(function: Callable[[Decimal], Decimal]) -> Callable[[Value], Decimal | None]:
    return lambda value: None if (x := number(value)) is None else function(Decimal(x))


def _log(value: Value, base: Value | None = None) -> Number | None:
    natural = _of_one(Decimal.ln)
    return natural(value) if base is None else arithmetic(ast.Div, Value(natural(value)), Value(natural(base)))


SUMMARIES: dict[str, Callable[[Iterable[Value]], Any]] = {
    "sum": lambda items: _total(items)[0],
    "mean": _mean_of,
    "median": _over_numbers(_median),
    "stdev": _over_numbers(_standard_deviation),
    "pstdev": _over_numbers(lambda numbers: _standard_deviation(numbers, 0)),
    "sem": _over_numbers(lambda numbers: _standard_deviation(numbers) / Decimal(len(numbers)).sqrt()),
    "quartiles": _over_numbers(_quartiles),
    "distinct": _distinct,
    "all": lambda items: every([truth(item) for item in items]),
    "any": lambda items: some([truth(item) for item in items]),
}
SCALAR_FUNCTIONS: dict[str, tuple[Callable[..., Any], int]] = {
    "abs": (_of_one(abs), 1),
    "sqrt": (_of_one(Decimal.sqrt), 1),
    "exp": (_of_one(Decimal.exp), 1),
    "log": (_log, 2),
    "round": (_round, 2),
    "float": (_float, 1),
    "hidden": (hidden, 2),
}
FUNCTIONS = sorted(
    [*SUMMARIES, *SCALAR_FUNCTIONS, "len", "min", "max", "sorted", "one", "zip", "numbers", "fields", "below", "key_of"]
)
METHODS = ("keys", "values", "items")
