"""The facts at or near each printed number, and how probable the words around it make each."""

import numpy as np
from numpy.typing import NDArray

from findings.matching.facts.arrays import Floats, Ints, greatest, sums
from findings.matching.facts.index import FactIndex
from findings.matching.facts.likelihoods import Likelihoods, source_odds
from findings.matching.facts.naming import Naming
from findings.matching.places import NEAR_SHARE, ROUNDING, Place
from findings.matching.words import words_of

WINDOW = 8
"""Units of the last digit, on each side, over which the crowding of values is measured."""
FITS = WINDOW + 1
"""The bin of the values that fit."""
_MOST_FITTING, _MOST_NEAR = 12_000, 3_000
_SUMMARISING = words_of("mean median sd se sum min max range overall across all pooled best worst")
_MOST_KEPT = 500
"""Of the facts that fit, of those in the window and of those further off."""
_ROUNDED_TO_ONE_FIGURE, _ROUNDED_BAR = 0.5, 0.02
_HABITUAL = 0.65
"""The share of a probability that comes from the paper's habits, and not from its words and neighbours alone."""
_MOST_CLAIMED = 0.95
_FAMILIAR_UNIT = 0.7
"""How readily a measure is printed in a unit that the paper gives it elsewhere."""


Belief = tuple[int, float]
"""A fact, and the probability that it is the source."""


class Shortlist:
    def __init__(self, place: Place, naming: Naming) -> None:
        self.place, self.index = place, (index := naming.index)
        likelihoods = Likelihoods(index, naming.named(place))
        found = _bounded(place, index) if place.is_bound else _around(place, index)
        counts = [len(facts) for facts in found.values()]
        facts, powers = np.concatenate([*found.values()]), np.array([*found], np.int8).repeat(counts)
        values = index.value[facts] * np.array([10.0**power for power in found]).repeat(counts)
        seemly = _plausibility(place, index, facts, powers, values)
        plausible = np.array([place.powers.get(power, 0) for power in found]).repeat(counts) * seemly
        weights, off = likelihoods.of(facts) * plausible, abs(units_off(place, values))
        fits, is_far = off <= ROUNDING, off > WINDOW + 0.5
        rings = [_heaviest(ring.nonzero()[0], weights) for ring in (fits, fits == is_far, is_far)]
        kept = np.concatenate(rings)
        self.facts: Ints = facts[kept].astype(np.int32)
        self.powers: Ints = powers[kept]
        self._powers = list(found)
        self.fitting = len(rings[0])
        """How many fit. They come first."""
        self.bins = bins_of(place, values[kept])
        self.company = 0.0
        """How much of what stands around it seems to come from the results, from 0 to 1."""
        self._total, self._by_part, self._seemly = (
            likelihoods.total,
            likelihoods.by_part,
            seemly[kept].astype(np.float32),
        )
        self.among_kin: NDArray[np.float32] = (likelihoods.among_kin(facts[kept]) * plausible[kept]).astype(np.float32)
        self.probabilities: Floats
        """Given the neighbours too, once they have been heard. While its table is traced, of those that fit alone."""
        self.beside: list[int] = []
        """The sources of the other numbers in its sentence."""
        self.foremost: list[tuple[int, float]] = []
        """The likeliest facts of any size, where the number may be arithmetic on them."""
        self._take(weights[kept] / likelihoods.total)

    @property
    def values(self) -> Floats:
        """In the printed number's units."""
        lowest = min(self._powers)
        scales = np.array([10.0**power for power in range(lowest, max(self._powers) + 1)])
        return self.index.value.take(self.facts) * scales.take(self.powers - lowest)  # type: ignore[no-any-return]

    def expect(self, likelihoods: Likelihoods, claimed: dict[int, float], has_unit: Floats) -> None:
        """Take in what the paper's habits say. `claimed` are the facts of other numbers, which it hardly repeats."""
        odds, total = likelihoods.of(self.facts), likelihoods.total
        for (fact, claim), own in zip(claimed.items(), likelihoods.of(np.array([*claimed], np.int64)), strict=True):
            odds[self.facts == fact] *= 1 - (claim := min(claim, _MOST_CLAIMED))
            total -= own * claim
        readiness = _FAMILIAR_UNIT * has_unit
        for power, own in self.place.powers.items():
            np.maximum(readiness, own, out=readiness, where=self.powers == power)
        habitual = odds * readiness * self._seemly / total
        self.probabilities = _HABITUAL * habitual + (1 - _HABITUAL) * self.probabilities

    def reweigh(self, naming: Naming, favour: Floats) -> None:
        """`favour` multiplies the odds of each of the index's sources. It is given once."""
        index, shapes = self.index, self.index.shapes
        by_source = source_odds(index, naming.sources_named(self.place)) * self._by_part[shapes.source_part]
        own = favour.take(index.source.take(self.facts))
        self._take(self.by_words * own * (self._total / (by_source * favour).sum()))

    def _take(self, by_words: Floats) -> None:
        self.probabilities = self.by_words = by_words
        masses = masses_in(self.bins, by_words)
        crowding = (masses.sum() - masses[WINDOW]) / (2 * WINDOW)
        self.luck = 0.3 if self.place.is_bound else max(self.place.chance, 0.7 * crowding)
        """How probable a fit would be if the number came from elsewhere."""

    @property
    def fitting_facts(self) -> list[int]:
        return list(self.facts[: self.fitting].tolist())

    def best(self, count: int, probabilities: Floats | None = None) -> list[int]:
        """The most probable of those that fit, by their place in this list."""
        fitting = (self.probabilities if probabilities is None else probabilities)[: self.fitting]
        return list(greatest(fitting, count).tolist())

    def beliefs(self, probabilities: Floats) -> list[Belief]:
        fitting = probabilities[: self.fitting]
        best, total = greatest(fitting, 5), float(fitting.sum() + 1.5 * self.luck)
        found = zip(self.facts[best].tolist(), fitting[best].tolist(), strict=True)
        return [(fact, probability) for fact, odds in found if (probability := odds / total) > 0.002]


class Shortlists(dict[Place, Shortlist]):
    """Each is made when it is first wanted, and can be dropped once its number is settled."""

    def __init__(self, naming: Naming) -> None:
        self._naming = naming

    def __missing__(self, place: Place) -> Shortlist:
        return self.setdefault(place, Shortlist(place, self._naming))


def units_off(place: Place, values: Floats) -> Floats:
    """How far each is above the printed number, in units of its last digit."""
    return np.zeros(len(values)) if place.is_bound else (abs(values) - place.size) / place.unit


def bins_of(place: Place, values: Floats) -> Ints:
    """Which number of the window each would be printed as, from 1. A bin at each end takes the rest."""
    units = units_off(place, values)
    steps = np.minimum(np.maximum(np.rint(units), -FITS), FITS) * (abs(units) > ROUNDING)
    return steps.astype(np.int8) + FITS


def masses_in(bins: Ints, probabilities: Floats) -> Floats:
    """The probability of each printed number within the window; the middle one is this."""
    return sums(bins, probabilities, 2 * FITS + 1)[1:-1]


def _heaviest(among: Ints, weights: Floats) -> Ints:
    if len(among) <= _MOST_KEPT:
        return among
    return np.sort(among[(-weights[among]).argpartition(_MOST_KEPT)[:_MOST_KEPT]])


def _around(place: Place, index: FactIndex) -> dict[int, Ints]:
    """For each power of ten that it may be printed in."""
    found = {}
    for power, readiness in place.powers.items():
        scale = 10.0**-power
        # Only for a likely unit, and a long number, is it worth looking far for the value that was meant.
        is_wide = readiness >= 0.1 and place.figures > 2
        reach = max((WINDOW + 0.5) * place.unit, NEAR_SHARE * place.size * is_wide)
        low, high = (place.size - place.unit * ROUNDING) * scale, (place.size + place.unit * ROUNDING) * scale
        lowest, first = index.size.searchsorted(((place.size - reach) * scale, low)).tolist()
        ends = high, (place.size + reach) * scale, 3 * place.unit * scale
        end, highest, tiny = index.size.searchsorted(ends, "right").tolist()
        if lowest == highest and not is_wide and power:
            continue
        parts = [
            index.foremost_of(lowest, first, _MOST_NEAR),
            index.foremost_of(first, end, _MOST_FITTING),
            index.foremost_of(end, highest, _MOST_NEAR),
        ]
        if is_wide and abs(shift := place.swapped - place.size) > reach + place.unit:
            parts.append(index.between(low + shift * scale, high + shift * scale, _MOST_NEAR))
        facts = np.concatenate(parts)
        if power == 2:
            facts = facts[~index.is_whole[facts] | (index.size[facts] <= 1)]
        elif power:
            facts = facts[facts >= tiny]
        found[power] = facts
    return found


def _bounded(place: Place, index: FactIndex) -> dict[int, Ints]:
    """Any small number is under a bound, so only p values are offered for one, and texts that have the same bound."""
    power = 2 * place.is_percent
    limit = place.size / 10**power
    facts = index.between(limit * (1 - 1e-9), limit * (1 + 1e-9))
    facts = facts[index.is_quoted[facts]]
    if 0 < limit <= 0.1 and not power and place.mention.printed.relation in "<≤":
        under = index.between(0, limit * (1 - 1e-9))
        under = under[~index.is_summary[under]]
        facts = np.concatenate([facts, under[index.is_p_measure[index.measure[under]]]])
    return {power: facts}


def _plausibility(place: Place, index: FactIndex, facts: Ints, powers: Ints, values: Floats) -> Floats:
    """How readily each would be printed so: its sign, a count with decimals, a mean not called one."""
    readiness, printed, is_whole = np.ones(len(facts)), place.mention.printed, index.is_whole[facts]
    if printed.size < 0:
        readiness[values > 0] = 0.2
    else:
        readiness[values < 0] = 0.1 if printed.sign else 0.4
    if not place.at and not place.role and all(place.words.get(word, 0) < 0.2 for word in _SUMMARISING):
        readiness *= np.where(index.is_overall[facts] & ~is_whole, 0.25, 1)
    if place.figures == 1 and place.has_fraction and not place.at and not printed.hedged:
        # Few results are rounded to one figure; a setting has no more.
        is_exact = abs(abs(values) - place.size) < place.unit / 1000
        readiness *= np.where(is_exact, 1, _ROUNDED_BAR if place.sets_a_bar else _ROUNDED_TO_ONE_FIGURE)
    if place.has_fraction or place.is_percent:
        if len(wholes := (is_whole & (abs(values) > 1) & (powers == 0)).nonzero()[0]):
            readiness[wholes] *= np.where(index.is_count_measure[index.measure[facts[wholes]]], 0.02, 0.5)
    elif not printed.shift and not printed.exponent:
        readiness *= np.where(is_whole, 1, 0.3 if place.is_vague or place.at or place.size > 200 else 0.05)
    return readiness
