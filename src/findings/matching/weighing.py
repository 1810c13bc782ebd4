"""The case for and against one number: what fits it, what nearly does, and what chance would have given."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from findings.matching.arithmetic import are_parallel
from findings.matching.facts.sheets import Floats
from findings.matching.leads import Lead, lead_to
from findings.matching.neighbours import Tie
from findings.matching.places import NEAR_SHARE, NEAR_UNITS, ROUNDING, Place
from findings.matching.shortlists import WINDOW, Shortlist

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
_WHY = "the words and numbers around it point here"


@dataclass
class Weighing:
    fitting: list[Lead]
    """Best first."""
    score: float
    """How many times more probable its digits are from the results than from elsewhere."""
    support: float
    """The probability, before its digits were seen, of a value that fits."""
    agreement: float
    """The share of that which one value holds."""
    decoys: Floats
    """The scores that numbers a few last digits away would have had."""
    rival: Lead | None
    """The value that was most likely meant, if this number is a slip; with the probability of that value."""
    slip: float
    """How probable a slip would make these digits."""
    chance: float

    @property
    def is_strong(self) -> bool:
        """Chance seldom gives such a score."""
        return self.score >= STRONG

    @property
    def is_beyond_doubt(self) -> bool:
        """More evidence would not change its source."""
        return self.score > _OVERWHELMING and self.agreement > 0.98 and self.support > 0.1


def weigh(shortlist: Shortlist, echoes: list[Lead], ties: list[Tie]) -> Weighing:
    place, index = shortlist.place, shortlist.index
    values = np.concatenate([shortlist.values, [lead.as_worked_out(place) for lead in echoes]])
    probabilities = np.concatenate([shortlist.probabilities, [lead.probability for lead in echoes]])
    facts = np.concatenate([shortlist.facts, np.array([lead.fact for lead in echoes], np.int64)])
    units = (abs(values) - place.size) / place.unit * (not place.is_bound)
    fits = abs(units) <= ROUNDING
    for other, _, _ in () if place.at or place.is_bound else ties:
        if other.mention.passage is place.mention.passage and other.size != place.size and not other.is_bound:
            is_claimed = abs(abs(values) - other.size) <= other.unit * ROUNDING
            # It has the better claim if it prints more digits, or if this one does not fit.
            is_claimed &= (other.unit < place.unit) | ((other.unit == place.unit) & ~fits)
            probabilities[is_claimed] *= _CLAIMED if other.sentence == place.sentence else _CLAIMED_NEARBY
    offsets = np.where(fits, 0, units.round()).clip(-WINDOW - 1, WINDOW + 1).astype(int)
    masses = np.bincount(offsets + WINDOW + 1, probabilities, 2 * WINDOW + 3)[1:-1]
    others, chance = np.delete(masses, WINDOW), 0.1 if place.is_bound else place.chance
    chance *= _ALONE + (_IN_COMPANY - _ALONE) * shortlist.company

    def lead(at: int) -> Lead:
        listed = len(shortlist.facts)
        found = (
            echoes[at - listed]
            if at >= listed
            else lead_to(index, int(shortlist.facts[at]), int(shortlist.powers[at]), _WHY)
        )
        found.probability = probabilities[at]
        return found

    def ranked(odds: Floats, count: int) -> tuple[list[Lead], float]:
        order = np.flatnonzero(odds > 0)
        if not len(order := order[np.argsort(-odds[order], kind="stable")[:_MOST_COMPARED]]):
            return [], 0
        # Where a file holds a value, arithmetic that gives it again is the lesser source.
        is_stored = (facts[order] >= 0) & ~index.is_summary[facts[order]]
        best, held = _best_value(abs(values[order]), odds[order], is_stored, place.unit)
        return [lead(at) for at in dict.fromkeys([int(order[best]), *order[:count].tolist()])], held

    odds, best = probabilities * fits, shortlist.best(2 * _MOST_OFFERED, probabilities) if shortlist.beside else []
    for value in {values[at] for at in best for f in shortlist.beside if are_parallel(index, shortlist.facts[at], f)}:
        if not any(other.fits(value) and other.size != place.size for other in place.beside):
            odds[values == value] *= _PARALLEL
    fitting, agreed = ranked(odds, _MOST_OFFERED)
    rivals, slip = ranked(probabilities * _slip_likelihood(place, values) * ~fits, 0)
    for rival in rivals:
        rival.probability = slip / float(_slip_likelihood(place, np.array([rival.as_worked_out(place)]))[0])
    # One likely value close by makes a slip likely, and not a crowd.
    crowd = np.minimum(others, 2 * np.sort(others)[-2]).mean()
    return Weighing(
        fitting,
        score=masses[WINDOW] / (chance + _CROWDING * crowd),
        support=masses[WINDOW],
        agreement=agreed / (odds.sum() or 1),
        decoys=others / (chance + _CROWDING * (others.sum() - others) / len(others)),
        rival=rivals[0] if rivals else None,
        slip=slip,
        chance=chance,
    )


def _slip_likelihood(place: Place, values: Floats) -> Floats:
    """The probability of the printed digits if each value was meant: a last digit off, two swapped, an older run."""
    units = abs(abs(values) - place.size) / place.unit
    reach = max(NEAR_SHARE * place.size / place.unit, WINDOW)
    is_swap = abs(abs(values) - place.swapped) <= place.unit * ROUNDING
    return 0.1 * (units < 1.5) + 0.03 * (units <= NEAR_UNITS) + 0.1 * is_swap + 0.2 / reach * (units <= reach)  # type: ignore[no-any-return]


def _are_alike(sizes: Floats, others: Floats, unit: float) -> NDArray[np.bool_]:
    """A summary file may repeat a value to fewer digits. That is no rival to it, and counts for it."""
    steps = unit / 10.0 ** np.arange(5)[:, None]
    is_rounded = (abs(others / steps - (others / steps).round()) < 1e-6) & (others != others.round())
    return abs(sizes[:, None] - others) <= np.maximum(1e-9 * others, (is_rounded * steps).max(axis=0) * ROUNDING)  # type: ignore[no-any-return]


def _best_value(sizes: Floats, probabilities: Floats, is_stored: NDArray[np.bool_], unit: float) -> tuple[int, float]:
    """The one whose value holds most probability, and that probability."""
    if len(sizes) == 1:
        return 0, float(probabilities[0])
    are_alike = _are_alike(sizes, sizes, unit)
    held, own = are_alike @ probabilities, (abs(sizes[:, None] - sizes) <= 1e-9 * sizes) @ probabilities
    best = int((held * (own >= 0.1 * own.max())).argmax())
    stored = np.flatnonzero(is_stored & are_alike[best] & (probabilities >= 0.02 * probabilities[best]))
    return best if is_stored[best] or not len(stored) else int(stored[0]), float(held[best])
