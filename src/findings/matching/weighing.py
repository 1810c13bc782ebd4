"""The case for and against one number: what fits it, what nearly does, and what chance would have given."""

from dataclasses import dataclass

import numpy as np

from findings.matching.facts.sheets import Floats
from findings.matching.leads import Lead, lead_to
from findings.matching.neighbours import Tie
from findings.matching.places import NEAR_SHARE, NEAR_UNITS, ROUNDING, Place
from findings.matching.shortlists import WINDOW, Shortlist

_MOST_FITTING, _MOST_RIVALS = 30, 12
_CLAIMED = 0.05
"""A value that another number of the sentence prints is so much less likely to be this one's."""
_CROWDING = 0.7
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


def weigh(shortlist: Shortlist, echoes: list[Lead], ties: list[Tie]) -> Weighing:
    place, index = shortlist.place, shortlist.index
    values = np.concatenate([shortlist.values, [lead.value for lead in echoes]])
    probabilities = np.concatenate([shortlist.probabilities, [lead.probability for lead in echoes]])
    units = (abs(values) - place.size) / place.unit * (not place.is_bound)
    fits = abs(units) <= ROUNDING
    for other, _, _ in () if place.at or place.is_bound else ties:
        if other.sentence == place.sentence and other.size != place.size and not other.is_bound:
            is_claimed = abs(abs(values) - other.size) <= other.unit * ROUNDING
            probabilities = np.where(is_claimed & (other.unit < place.unit or (other.unit == place.unit) & ~fits), probabilities * _CLAIMED, probabilities)
    offsets = np.where(fits, 0, units.round()).clip(-WINDOW - 1, WINDOW + 1).astype(int)
    masses = np.bincount(offsets + WINDOW + 1, probabilities, 2 * WINDOW + 3)[1:-1]
    others, chance = np.delete(masses, WINDOW), 0.1 if place.is_bound else place.chance

    def leads(odds: Floats, count: int) -> list[Lead]:
        best = (at for at in np.argsort(-odds, kind="stable")[:count].tolist() if odds[at] > 0)
        listed = len(shortlist.facts)
        found = [(at, echoes[at - listed] if at >= listed else lead_to(index, int(shortlist.facts[at]), int(shortlist.powers[at]), _WHY)) for at in best]
        for at, lead in found:
            lead.probability = probabilities[at]
        return [lead for _, lead in found]

    fitting, agreed = _by_value(place, leads(probabilities * fits, _MOST_FITTING))
    slips = _slip_likelihood(place, values) * ~fits
    rivals, rival_mass = _by_value(place, leads(probabilities * slips, _MOST_RIVALS), slips=True)
    if rivals:
        rivals[0].probability = rival_mass
    return Weighing(
        fitting,
        score=masses[WINDOW] / (chance + _CROWDING * others.mean()),
        support=masses[WINDOW],
        agreement=agreed / (masses[WINDOW] or 1),
        decoys=others / (chance + _CROWDING * (others.sum() - others) / len(others)),
        rival=rivals[0] if rivals else None,
        slip=rival_mass * float(_slip_likelihood(place, np.array([rivals[0].value]))[0]) if rivals else 0,
        chance=chance,
    )


def _slip_likelihood(place: Place, values: Floats) -> Floats:
    """The probability of the printed digits, if each value was meant: a last digit off, two swapped, or an older run."""
    units = abs(abs(values) - place.size) / place.unit
    reach = max(NEAR_SHARE * place.size / place.unit, WINDOW)
    is_swap = abs(abs(values) - place.swapped) <= place.unit * ROUNDING
    return 0.1 * (units < 1.5) + 0.03 * (units <= NEAR_UNITS) + 0.1 * is_swap + 0.2 / reach * (units <= reach)  # type: ignore[no-any-return]


def _by_value(place: Place, leads: list[Lead], *, slips: bool = False) -> tuple[list[Lead], float]:
    """The leads, first one of the value that holds most probability; and that probability."""
    if not leads or place.is_bound:
        return leads, leads[0].probability if leads else 0

    def held(lead: Lead, tolerance: float) -> float:
        return sum(other.probability for other in leads if _are_one(abs(lead.value), abs(other.value), place.unit * tolerance))

    best = leads[0] if slips else max(leads[:5], key=lambda lead: held(lead, 0))
    return [best, *(lead for lead in leads if lead is not best)], held(best, 1)


def _are_one(a: float, b: float, unit: float) -> bool:
    """Equal, or one is the other as a summary file rounds it, to this unit or a finer one."""
    if abs(a - b) <= 1e-6 * a:
        return True
    steps = [unit / 10**finer for finer in range(5)] if unit else []
    return any(abs(x - y) <= step * ROUNDING and abs(x / step - round(x / step)) < 1e-6 for step in steps for x, y in ((a, b), (b, a)))
