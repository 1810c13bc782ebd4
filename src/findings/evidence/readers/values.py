"""The few types that a result is made of, and how other types become them."""

from datetime import date, time, timedelta
from decimal import Clamped, Context, Decimal, DecimalException, InvalidOperation, Overflow, Rounded, Subnormal
from typing import Any

from findings.evidence.readers.limits import MAX_DEPTH, MAX_DIGITS, MAX_EXPONENT, number_too_large, too_deep

# Raises a DecimalException rather than alter a number, and is quick enough to be a parser's hook.
exact_decimal = Context(
    prec=MAX_DIGITS,
    Emax=MAX_EXPONENT,
    Emin=-MAX_EXPONENT,
    traps=[Clamped, InvalidOperation, Overflow, Rounded, Subnormal],
).create_decimal
READER_EDITION = 3
"""See `Layout.edition`."""
_INT_LIMIT = 10**MAX_DIGITS


class StackedCell(list[int | Decimal]):
    """A regression's cell of two lines: the estimate, and the statistic in brackets under it."""


def number(spelled: str) -> int | Decimal:
    try:
        return int(spelled) if spelled.lstrip("+-").isdigit() else exact_decimal(spelled)
    except (ValueError, DecimalException):
        raise number_too_large() from None


def from_double(size: float) -> int | Decimal:
    """For programs that keep even a count as a double."""
    return int(size) if size.is_integer() and abs(size) < 2**53 else Decimal(repr(float(size)))


def plain(value: Any, depth: int = 0) -> Any:
    """What a library has read, in the types of a result."""
    if depth > MAX_DEPTH:
        raise too_deep()
    match value:
        case None | str():
            return value
        case int():
            if abs(value) >= _INT_LIMIT:
                raise number_too_large()
            return value
        case float() | Decimal():
            return Decimal(number(str(value)))
        case dict():
            return {str(key): plain(item, depth + 1) for key, item in value.items()}
        case list() | tuple():
            return [plain(item, depth + 1) for item in value]
        case date() | time():
            return value.isoformat()
        case timedelta():
            return plain(value.total_seconds())
        case bytes():
            return value.hex()
    return str(value)


def quoted(text: object) -> str:
    """A piece of the user's file, short and printable enough for a message."""
    whole = str(text)
    return repr(whole if len(whole) <= 40 else whole[:40] + "…")
