"""From values to places along an axis, and the round values worth marking."""

import math
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from findings.record.plot import Axis
from findings.render.charts.numerals import spell

_LARGEST = sys.float_info.max


class Tick(NamedTuple):
    value: float
    text: str


@dataclass(frozen=True)
class Scale:
    axis: Axis
    low: float
    high: float
    start: float = 0
    end: float = 1

    def __call__(self, value: float) -> float:
        """The place of a value; one beyond the axis sits at its end."""
        value = min(max(value, self.low), self.high)
        # Halving keeps the difference of two huge values finite.
        straighten = math.log10 if self.axis.log else lambda number: number / 2
        low = straighten(self.low)
        share = (straighten(value) - low) / ((straighten(self.high) - low) or 1)
        return self.start + share * (self.end - self.start)

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def between(self, start: float, end: float) -> "Scale":
        return Scale(self.axis, self.low, self.high, start, end)

    def ticks(self, most: int) -> list[Tick]:
        values = self._powers(most) if self.axis.log else []
        even = len(values) < 2
        values = self._even_steps(most) if even else values
        return list(map(Tick, values, spell(values, self.axis, aligned=even)))

    def _even_steps(self, most: int) -> list[float]:
        """By the least round step that makes at most so many intervals, or a lesser one if that marks under two."""
        # Decimals neither overflow nor miss an end of the axis by a rounding.
        low, high = Decimal(repr(self.low)), Decimal(repr(self.high))
        least = Decimal(f"{(high - low) / most:.9e}")
        steps = [Decimal(digit).scaleb(least.adjusted() + power) for power in (1, 0, -1) for digit in (5, 2, 1)]
        for step in steps[sum(step >= least for step in steps) - 1 :]:
            if len(counts := range(math.ceil(low / step), math.floor(high / step) + 1)) > 1:
                break
        return list(dict.fromkeys(float(count * step) for count in counts))

    def _powers(self, most: int) -> list[float]:
        decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        choices = [((1, 2, 5), 1), ((1, 3), 1), *(((1,), stride) for stride in (1, 2, 3, 5, 10, 20, 50, 100, 200))]
        for digits, stride in choices:
            values = [float(f"{digit}e{decade}") for decade in decades if decade % stride == 0 for digit in digits]
            values = [value for value in values if value in self]
            if len(values) <= most + 1:
                break
        return values


def fit(axis: Axis, values: Iterable[float | None], *, bars: bool = False, margin: float = 0.05) -> Scale:
    """A scale that holds the values with a margin, within the limits that the author set."""
    known = [value for value in (*values, axis.low, axis.high) if value is not None and (value > 0 or not axis.log)]
    if axis.log:
        least, most = math.log10(min(known, default=1)), math.log10(max(known, default=10))
        spare = (most - least) * margin if most > least else 0.5
        # A bar on a log axis rises from the power of ten below the least value.
        floor = math.ceil(least - 0.1) - 1 if bars else least - spare
        low, high = 10.0 ** max(floor, -323), 10.0 ** min(most + spare, 308.25)
    else:
        known += [0.0] if bars else []
        least, most = min(known, default=0.0), max(known, default=1.0)
        spare = most * margin - least * margin if most - least > abs(most) * 1e-12 else abs(most) / 10 or 1
        low = max(least - spare, 0.0 if least >= 0 else -_LARGEST)
        high = min(most + spare, 0.0 if least < 0 and most <= 0 else _LARGEST)
    set_low = low if axis.low is None or (bars and not axis.log and axis.low > 0) else axis.low
    set_high = high if axis.high is None or (bars and axis.high < 0) else axis.high
    return Scale(axis, set_low, set_high) if set_low < set_high else Scale(axis, low, high)
