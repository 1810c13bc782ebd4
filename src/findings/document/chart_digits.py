"""How many digits a chart prints where its author has not said."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache
from itertools import combinations, product

from findings.evidence.printed import Printed, in_digits, style_for
from findings.evidence.values import Value, is_number

_MOST_ADDED = 12
_TINY = Decimal("1e-6")
_FLOAT_NOISE = Decimal("1e-12")
_ERROR_IN_SPREAD = Decimal("0.05")


class Digits:
    """One style for an axis, and a finer one for any mark that would lose its meaning in that."""

    def __init__(self, values: Iterable[Value], guides: Iterable[float], *, percent: bool) -> None:
        sizes = _sizes(values)
        self._scientific = in_digits("0.0 × 10⁰" + "%" * percent)[0]
        # A share or a correlation that falls short of the whole must not print as the whole.
        ceiling = next((top for top in (1, 100) if all(abs(size) <= top for size in sizes)), None)
        self._landmarks = [Decimal(repr(at)) for at in (*guides, *([ceiling, -ceiling] if ceiling else []))]
        self._rounded_landmarks: dict[Printed, list[tuple[Decimal, Decimal]]] = {}
        first = in_digits("0%")[0] if percent else style_for(list(sizes))
        allowed = (max(sizes) - min(sizes)) * _ERROR_IN_SPREAD if sizes and _differ(max(sizes), min(sizes)) else None
        self._common = next(
            (s for s in _ever_finer(first) if not allowed or all(abs(_shown(s, v) - v) <= allowed for v in sizes)),
            first,
        )

    def styles(self, values: list[Value]) -> list[Printed]:
        """For the values of one mark, such as an estimate and the ends of its range."""
        sizes = _sizes(values)
        tiny = [size for size in sizes if 0 < abs(size) < _TINY and not self._common.exponent]
        rest = [size for size in sizes if size not in tiny]
        shared = next((style for style in _ever_finer(self._common) if self._keeps_meaning(style, rest)), self._common)
        return [self._scientific if is_number(value.data) and value.data in tiny else shared for value in values]

    def _keeps_meaning(self, style: Printed, sizes: list[Decimal]) -> bool:
        """Each has two figures or is exact, and none passes for another or for a landmark."""
        own = [(size, style.rounded(size)) for size in sizes]
        if any(len(digits.as_tuple().digits) < 2 and _differ(_shown(style, size), size) for size, digits in own):
            return False
        if style not in self._rounded_landmarks:
            self._rounded_landmarks[style] = [(at, style.rounded(at)) for at in self._landmarks]
        pairs = (*combinations(own, 2), *product(own, self._rounded_landmarks[style]))
        return not any(one[1] == other[1] and _differ(one[0], other[0]) for one, other in pairs)


def _sizes(values: Iterable[Value]) -> list[Decimal]:
    return [size for value in values if is_number(value.data) and (size := Decimal(value.data)).is_finite()]


def _shown(style: Printed, size: Decimal) -> Decimal:
    return style.rounded(size).scaleb(style.shift)


def _differ(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) > max(abs(one), abs(other)) * _FLOAT_NOISE


def _ever_finer(style: Printed) -> Iterator[Printed]:
    for _ in range(_MOST_ADDED):
        yield style
        style = finer(style)


@cache
def finer(style: Printed) -> Printed:
    """With one more digit."""
    return in_digits(f"{style.digits}{'' if '.' in style.digits else '.'}0{style.exponent}{style.after}")[0]
