"""The case for and against one number: what fits it, what nearly does, and what chance would have given."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

import numpy as np

from findings.matching.arithmetic import are_parallel
from findings.matching.facts.arrays import Floats, greatest
from findings.matching.leads import Lead, lead_to
from findings.matching.neighbours import Tie
from findings.matching.places import NEAR_SHARE, NEAR_UNITS, ROUNDING, Place
from findings.matching.shortlists import FITS, WINDOW, Shortlist, bins_of, masses_in

_MOST_COMPARED, _MOST_OFFERED = 40, 6
_ALONE, _IN_COMPANY = 1.3, 0.3
"""What the odds of coming from no result are multiplied by, among numbers that do not and that do come from one."""
_CLAIMED, _CLAIMED_NEARBY = 0.05, 0.5
"""A value that another number of the sentence, or of the paragraph, prints is so much less likely to be this one's."""
_CROWDING = 0.7
_PARALLEL = 12.0
"""Among values that all fit, the odds of the counterpart of a neighbour's source."""
STRONG, _OVERWHELMING = 15.0, 50.0
NAMED = 0.3
"""A value this probable before its digits were seen needs no long number to confirm it."""
_OTHERS = np.arange(2 * WINDOW + 1) != WINDOW
_Values = TypeVar("_Values", float, Floats)
_TENTHS = 10.0 ** np.arange(5)[:, None]
_WHY = "the words and numbers around it point here"


class Weighing:
    """Only its scores are worked out at once. Most numbers are never asked for the rest."""

    def __init__(self, shortlist: Shortlist, echoes: list[Lead], ties: list[Tie]) -> None:
        self._shortlist, self._echoes, self._beside = shortlist, echoes, shortlist.beside
        self._place = place = shortlist.place
        self._echoed = np.array([lead.as_worked_out(place) for lead in echoes])
        self._bins, self._probabilities = shortlist.bins, shortlist.probabilities
        if echoes:
            self._bins = np.concatenate([self._bins, bins_of(place, self._echoed)])
            self._probabilities = np.concatenate([self._probabilities, [lead.probability for lead in echoes]])
        if not place.at and not place.is_bound:
            self._yield_to([other for other, _, _ in ties if other.mention.passage is place.mention.passage])
        masses = masses_in(self._bins, self._probabilities)
        others = masses[_OTHERS]
        self.chance = (0.1 if place.is_bound else place.chance) * (_ALONE + (_IN_COMPANY - _ALONE) * shortlist.company)
        self.support = masses.item(WINDOW)
        """The probability, before its digits were seen, of a value that fits."""
        # One likely value close by makes a slip likely, and not a crowd.
        crowd = float(np.minimum(others, 2 * sorted(others.tolist())[-2]).sum()) / len(others)
        self.score = self.support / (self.chance + _CROWDING * crowd)
        """How many times more probable its digits are from the results than from elsewhere."""
        self.decoys: Floats = others / (self.chance + _CROWDING * (others.sum() - others) / len(others))
        """The scores that numbers a few last digits away would have had."""

    def _yield_to(self, others: list[Place]) -> None:
        """Another has the better claim to a value if it prints more digits, or if this one does not fit."""
        place = self._place
        others = [
            other for other in others if other.size != place.size and other.unit <= place.unit and not other.is_bound
        ]
        if not others or not len(sizes := abs(self._values)):
            return
        low, high, self._probabilities = sizes.min(), sizes.max(), self._probabilities.copy()
        for other in others:
            if low - other.unit <= other.size <= high + other.unit:
                is_claimed = abs(sizes - other.size) <= other.unit * ROUNDING
                if other.unit == place.unit:
                    is_claimed &= self._bins != FITS
                self._probabilities[is_claimed] *= _CLAIMED if other.sentence == place.sentence else _CLAIMED_NEARBY

    @property
    def _values(self) -> Floats:
        return np.concatenate([self._shortlist.values, self._echoed])

    @property
    def fitting(self) -> list[Lead]:
        """Best first."""
        return self._fits[0]

    @property
    def agreement(self) -> float:
        """The share of the support that one value holds."""
        return self._fits[1]

    @property
    def rival(self) -> Lead | None:
        """The value that was most likely meant, if this number is a slip; with the probability of that value."""
        return self._slips[0]

    @property
    def slip(self) -> float:
        """How probable a slip would make these digits."""
        return self._slips[1]

    @property
    def is_strong(self) -> bool:
        """Chance seldom gives such a score."""
        return self.score >= STRONG

    @property
    def is_beyond_doubt(self) -> bool:
        """More evidence would not change its source."""
        return self.score > _OVERWHELMING and self.support > 0.1 and self.agreement > 0.98

    @cached_property
    def _fits(self) -> tuple[list[Lead], float]:
        place, shortlist, values = self._place, self._shortlist, self._values
        odds = self._probabilities * (self._bins == FITS)
        best = shortlist.best(2 * _MOST_OFFERED, self._probabilities) if self._beside else []
        index, facts = shortlist.index, zip(best, shortlist.facts[best].tolist(), strict=True)
        for value in {values[at] for at, fact in facts if any(are_parallel(index, fact, f) for f in self._beside)}:
            if not any(other.fits(value) and other.size != place.size for other in place.beside):
                odds[values == value] *= _PARALLEL
        fitting, agreed = self._ranked(values, odds, _MOST_OFFERED)
        return fitting, agreed / (odds.sum() or 1)

    @cached_property
    def _slips(self) -> tuple[Lead | None, float]:
        likelihood = _slip_likelihood(self._place, values := self._values)
        rivals, slip = self._ranked(values, self._probabilities * likelihood * (self._bins != FITS), 0)
        for rival in rivals:
            rival.probability = slip / _slip_likelihood(self._place, rival.as_worked_out(self._place))
        return (rivals[0] if rivals else None), slip

    def _ranked(self, values: Floats, odds: Floats, count: int) -> tuple[list[Lead], float]:
        """The best value and then so many of the likeliest; and the odds that the best holds."""
        if not len(order := (odds > 0).nonzero()[0]):
            return [], 0
        order = order[greatest(odds[order], _MOST_COMPARED)]
        shortlist, listed = self._shortlist, len(self._shortlist.facts)

        def fact(at: int) -> int:
            return self._echoes[at - listed].fact if at >= listed else shortlist.facts.item(at)

        def is_stored(rank: int) -> bool:
            return (own := fact(order.item(rank))) >= 0 and not shortlist.index.is_summary[own]

        def lead(at: int) -> Lead:
            is_echo = at >= listed
            found = (
                self._echoes[at - listed]
                if is_echo
                else lead_to(shortlist.index, fact(at), shortlist.powers.item(at), _WHY)
            )
            found.probability = self._probabilities.item(at)
            return found

        best, held = _best_value(abs(values[order]), odds[order], is_stored, self._place.unit)
        return [lead(at) for at in dict.fromkeys([order.item(best), *order[:count].tolist()])], held


def _slip_likelihood(place: Place, values: _Values) -> _Values:
    """The probability of the printed digits if each value was meant: a last digit off, two swapped, an older run."""
    units = abs(abs(values) - place.size) / place.unit
    reach = max(NEAR_SHARE * place.size / place.unit, WINDOW)
    is_swap = abs(abs(values) - place.swapped) <= place.unit * ROUNDING
    return 0.1 * (units < 1.5) + 0.03 * (units <= NEAR_UNITS) + 0.1 * is_swap + 0.2 / reach * (units <= reach)  # type: ignore[no-any-return]


def _reach(sizes: Floats, unit: float) -> Floats:
    """How near each another must be to be the same: a summary file may repeat a value to fewer digits."""
    steps = unit / _TENTHS
    is_rounded = abs((counts := sizes / steps) - np.rint(counts)) < 1e-6
    return np.maximum(1e-9 * sizes, (is_rounded * steps).max(axis=0) * ROUNDING * (sizes != np.rint(sizes)))  # type: ignore[no-any-return]


def _best_value(sizes: Floats, odds: Floats, is_stored: Callable[[int], bool], unit: float) -> tuple[int, float]:
    """The one whose value holds most of the odds, and those odds. A rounded copy is no rival, and counts for it."""
    if len(sizes) == 1:
        return 0, odds.item(0)
    apart = abs(sizes[:, None] - sizes)
    are_alike = apart <= _reach(sizes, unit)
    held, own = are_alike @ odds, (apart <= 1e-9 * sizes) @ odds
    best = int((held * (own >= 0.1 * own.max())).argmax())
    # Where a file holds a value, arithmetic that gives it again is the lesser source.
    copies = (are_alike[best] & (odds >= 0.02 * odds[best])).nonzero()[0].tolist()
    return next(filter(is_stored, [best, *copies]), best), held.item(best)
