"""Where a number stands in the paper, and how it is printed: all that is known of it before any result is read."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from typing import Literal, NamedTuple

from findings.manuscript.mentions import Mention

Role = Literal["", "centre", "spread", "low", "high"]
"""In `12 ± 3 (9 to 15)`, in that order."""

ROUNDING = 0.500001
"""Half a unit of the last digit, and room for a float's error."""
NEAR_UNITS = 5.5
NEAR_SHARE = 0.11
"""A value this close to a printed number, by either measure, may be the one that was meant."""
_CITATION_REACH = 60
_LIKE = 3
_LONGEST_LIST = 8
_HEADS_PER_CENT, _POINTS = re.compile(r"%|\bpp\b|(?i:per ?cent)"), re.compile(r"[ -]?(?:pp\b|percentage|points?\b)")
_UNITS = [
    (power, re.compile(rf"\((?:in )?(?:{units})\)|\b(?:{units})(?:FLOP|MAC|B\b)"), re.compile(rf" ?(?:{units})\b"))
    for power, units in ((-3, "[kK]|thousands?"), (-6, "M|millions?"), (-9, "[BG]|billions?"), (3, "ms"))
]
"""Each power of ten, as a heading gives it and as it follows a number."""


class GridAt(NamedTuple):
    table: int
    row: int
    column: tuple[int, int]
    """Of the table, and then within the cell."""


@dataclass(eq=False)
class Place:
    mention: Mention
    order: int
    words: dict[str, float] = field(default_factory=dict)
    role: Role = ""
    sentence: int = -1
    at: GridAt | None = None
    """For a value in the body of a table."""
    row_words: tuple[str, ...] = ()
    column_words: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    """Those of its row and then of its column, which may give its unit."""
    beside: list["Place"] = field(default_factory=list, repr=False)
    """The other numbers of its sentence."""
    centre: "Place | None" = field(default=None, repr=False)
    """The estimate of which it is the spread, or an end of the interval."""
    shares_unit_with: list["Place"] = field(default_factory=list, repr=False)
    is_repeated: bool = False
    """The paper has the same digits in another place, so they are hardly a slip of the hand."""
    is_label: bool = False
    """It stands in a table's heading, and more likely names a setting than reports a result."""

    def __post_init__(self) -> None:
        printed = self.mention.printed
        self.size = min(abs(float(printed.size)), 1e100)
        last = int(printed.size.as_tuple().exponent)
        if printed.hedged and printed.size and "." not in printed.digits:
            last = max(last, printed.size.adjusted() - printed.figures + 1)
        self.unit = 10.0 ** max(-100, min(100, last))
        self.figures = len(re.sub(r"\D", "", printed.digits).lstrip("0"))
        self.has_fraction = last < 0
        self.is_percent = printed.shift == -2
        self.is_bound = bool(printed.relation)

    def hear(self, words: Iterable[str], strength: float) -> None:
        self.hear_each(zip(words, repeat(strength)))

    def hear_each(self, words: Iterable[tuple[str, float]]) -> None:
        heard = self.words
        for word, strength in words:
            if heard.get(word, 0) < strength:
                heard[word] = strength

    @cached_property
    def is_vague(self) -> bool:
        vague = r"(?i)\b(?:over|than|least|most|under|below|above|within|exceed\w*|up to|near|close to) $"
        return self.mention.printed.hedged or bool(re.search(vague, self.mention.before(14)))

    @property
    def is_beside_citation(self) -> bool:
        start, end = self.mention.start - _CITATION_REACH, self.mention.end + _CITATION_REACH
        return any(mark.kind == "citation" and start < mark.start < end for mark in self.mention.passage.marks)

    @cached_property
    def sets_a_bar(self) -> bool:
        around = f"{self.mention.before(14)}#{self.mention.after(10)}"
        return bool(re.search(r"(?:at least|at most|cut-?off of) #|# or (?:more|less|above|below)", around))

    @cached_property
    def is_round(self) -> bool:
        digits = self.mention.printed.digits
        return self.figures < 3 or digits.endswith(("0", "25", "75", "05", "01"))

    @cached_property
    def swapped(self) -> float:
        """Its size with the last two digits exchanged."""
        units = round(self.size / self.unit)
        return (units - units % 100 + units % 10 * 10 + units // 10 % 10) * self.unit if units > 99 else self.size

    @cached_property
    def chance(self) -> float:
        """The probability of these very digits, for a number that comes from no result."""
        digits = re.sub(r"\D", "", self.mention.printed.digits)
        chance = self.unit / max(self.size, self.unit) / 4
        if 0 < self.size < 0.1 and digits.strip("0") not in ("1", "5"):
            chance /= 1.5 if self.size > 0.01 else 2.5
        if not self.has_fraction and self.size:
            chance *= 3 ** min(8, len(digits) - len(digits.rstrip("0")))
        return min(0.3, chance)

    def units_from(self, value: float) -> float:
        return abs(abs(value) - self.size) / self.unit

    def fits(self, value: float) -> bool:
        """But for its sign. The value is in the printed number's units."""
        if self.is_bound:
            is_upper = (self.mention.printed.relation in "<≤") == (self.mention.printed.size >= 0)
            return abs(value) <= self.size * (1 + 1e-9) if is_upper else abs(value) >= self.size * (1 - 1e-9)
        return self.units_from(value) <= ROUNDING

    def is_like(self, value: float) -> bool:
        """Of a size with it, so that it may be the same thing from another run."""
        return self.size / _LIKE < abs(value) < self.size * _LIKE

    def is_near(self, value: float) -> bool:
        off = self.units_from(value)
        is_swap = abs(abs(value) - self.swapped) <= self.unit * ROUNDING
        return off <= NEAR_UNITS or off * self.unit <= NEAR_SHARE * self.size or is_swap

    @cached_property
    def powers(self) -> dict[int, float]:
        """How readily the printed size is a stored value times each power of ten."""
        powers, seen = dict(self._own_powers), [self]
        for place in seen if not self.mention.printed.shift and not self.at else ():
            seen += [other for other in place.shares_unit_with if other not in seen][: _LONGEST_LIST - len(seen)]
            powers |= {power: 1 for power, readiness in place._own_powers.items() if readiness == 1}
        return powers

    @cached_property
    def _own_powers(self) -> dict[int, float]:
        printed, heads = self.mention.printed, " ; ".join(self.headings)
        if self.is_percent:
            return {2: 1, 0: 1}
        if printed.shift:
            return {-printed.shift: 1, 0: 0.3}
        powers = {0: 1.0}
        after = self.mention.after(14)
        if _HEADS_PER_CENT.search(heads) or _POINTS.match(after):
            powers[2] = 1
        elif self.size < 1000 and not printed.exponent:
            powers[2] = (0.5 if self.at else 0.1) if self.has_fraction else 0.03
            powers[2] *= 0.1 if self.size < 1 and self.unit < 0.05 else 1
        if self.size and (self.has_fraction or self.at):
            powers |= {-3: 0.01, -6: 0.01, -9: 0.003, 3: 0.005} | ({-2: 0.01} if self.unit < 0.05 else {})
        for power, heading, unit in _UNITS:
            if heading.search(heads) or unit.match(after[:12]):
                powers[power] = 1
        return powers
