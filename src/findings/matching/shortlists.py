"""The facts at or near each printed number, and how probable the words around it make each."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findings.evidence.values import is_p_value
from findings.matching.facts.index import COLUMN, FactIndex
from findings.matching.facts.naming import Likelihoods, Naming
from findings.matching.facts.sheets import Floats, Ints
from findings.matching.places import NEAR_SHARE, ROUNDING, Place
from findings.matching.words import words_of

WINDOW = 8
"""Units of the last digit, on each side, over which the crowding of values is measured."""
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


class Belief(NamedTuple):
    fact: int
    probability: float


class Shortlist:
    def __init__(self, place: Place, index: FactIndex, naming: Naming) -> None:
        self.place, self.index = place, index
        likelihoods = Likelihoods(index, naming.named(place.words))
        facts, powers = _bounded(place, index) if place.is_bound else _around(place, index)
        values = index.value[facts] * 10.0**powers
        readiness = sum(((powers == power) * weight for power, weight in place.powers.items()), np.zeros(len(facts)))
        seemly = _plausibility(place, index, facts, powers)
        plausible = readiness * seemly
        units = np.zeros(len(facts)) if place.is_bound else (abs(values) - place.size) / place.unit
        offsets = np.where(abs(units) <= ROUNDING, 0, np.round(units)).clip(-WINDOW - 1, WINDOW + 1).astype(np.int64)
        weights = likelihoods.of(facts) * plausible
        rings = (offsets == 0, (offsets != 0) & (abs(offsets) <= WINDOW), abs(offsets) > WINDOW)
        kept = np.concatenate([_heaviest(np.flatnonzero(ring), weights) for ring in rings])
        self.facts: Ints = facts[kept]
        self.powers: Ints = powers[kept]
        self.values: Floats = values[kept]
        """In the printed number's units."""
        self.offsets: Ints = offsets[kept]
        """0 for those that fit, which come first."""
        self.fitting = int((self.offsets == 0).sum())
        self.company = 0.0
        """How much of what stands around it seems to come from the results, from 0 to 1."""
        self._weights, self._by_source = weights[kept], likelihoods.by_source
        self.among_kin: NDArray[np.float32] = (likelihoods.among_kin(self.facts) * plausible[kept]).astype(np.float32)
        self.probabilities: Floats
        """Given the neighbours too, once they have been heard."""
        self.beside: list[int] = []
        """The sources of the other numbers in its sentence."""
        self.foremost: list[tuple[int, float]] = []
        """The likeliest facts of any size, where the number may be arithmetic on them."""
        self._readiness, self._seemly = readiness[kept], seemly[kept]
        self.reweigh(np.ones(index.source_count))

    def expect(self, likelihoods: Likelihoods, claimed: dict[int, float], has_unit: Floats) -> None:
        """Take in what the paper's habits say. `claimed` are the facts of other numbers, which it hardly repeats."""
        odds, total = likelihoods.of(self.facts), likelihoods.by_source.sum()
        for (fact, claim), own in zip(claimed.items(), likelihoods.of(np.array([*claimed], np.int64)), strict=True):
            odds[self.facts == fact] *= 1 - (claim := min(claim, _MOST_CLAIMED))
            total -= own * claim
        readiness = np.maximum(self._readiness, _FAMILIAR_UNIT * has_unit)
        habitual = odds * readiness * self._seemly / total
        self.probabilities = _HABITUAL * habitual + (1 - _HABITUAL) * self.probabilities

    def reweigh(self, favour: Floats) -> None:
        """`favour` multiplies the odds of each of the index's sources."""
        self.by_words: Floats = self._weights * favour[self.index.source[self.facts]] / (self._by_source @ favour)
        self.probabilities = self.by_words
        masses = self.masses(self.by_words)
        crowding = (masses.sum() - masses[WINDOW]) / (2 * WINDOW)
        self.luck = 0.3 if self.place.is_bound else max(self.place.chance, 0.7 * crowding)
        """How probable a fit would be if the number came from elsewhere."""

    @property
    def fitting_facts(self) -> list[int]:
        return list(self.facts[: self.fitting].tolist())

    def masses(self, probabilities: Floats) -> Floats:
        """The probability of each printed number within the window; the middle one is this."""
        return np.bincount(self.offsets + WINDOW + 1, probabilities, 2 * WINDOW + 3)[1:-1].astype(float)

    def best(self, count: int, probabilities: Floats | None = None) -> list[int]:
        """The most probable of those that fit, by their place in this list."""
        fitting = (self.probabilities if probabilities is None else probabilities)[: self.fitting]
        return list(np.argsort(-fitting, kind="stable")[:count].tolist())

    def beliefs(self, probabilities: Floats) -> list[Belief]:
        total = probabilities[: self.fitting].sum() + 1.5 * self.luck
        found = (Belief(int(self.facts[at]), probabilities[at] / total) for at in self.best(5, probabilities))
        return [belief for belief in found if belief.probability > 0.002]


def _heaviest(among: Ints, weights: Floats) -> Ints:
    if len(among) <= _MOST_KEPT:
        return among
    return np.sort(among[np.argpartition(-weights[among], _MOST_KEPT)[:_MOST_KEPT]])


def _around(place: Place, index: FactIndex) -> tuple[Ints, Ints]:
    found = []
    for power, readiness in place.powers.items():
        scale = 10.0**-power
        # Only for a likely unit, and a long number, is it worth looking far for the value that was meant.
        is_wide = readiness >= 0.1 and place.figures > 2
        reach = max((WINDOW + 0.5) * place.unit, NEAR_SHARE * place.size * is_wide)
        low, high = (place.size - place.unit * ROUNDING) * scale, (place.size + place.unit * ROUNDING) * scale
        below, above = (
            index.between(*ends, _MOST_NEAR)
            for ends in (((place.size - reach) * scale, low), (high, (place.size + reach) * scale))
        )
        parts = [
            below[index.size[below] < low],
            index.between(low, high, _MOST_FITTING),
            above[index.size[above] > high],
        ]
        if is_wide and abs(shift := place.swapped - place.size) > reach + place.unit:
            parts.append(index.between(low + shift * scale, high + shift * scale, _MOST_NEAR))
        facts = np.concatenate(parts)
        if power == 2:
            facts = facts[~index.is_whole[facts] | (index.size[facts] <= 1)]
        elif power:
            facts = facts[index.size[facts] > 3 * place.unit * scale]
        found.append(facts)
    return np.concatenate(found), np.repeat(list(place.powers), [len(facts) for facts in found])


def _bounded(place: Place, index: FactIndex) -> tuple[Ints, Ints]:
    """Any small number is under a bound, so only p values are offered for one, and texts that have the same bound."""
    power = 2 * place.is_percent
    limit = place.size / 10**power
    facts = index.between(limit * (1 - 1e-9), limit * (1 + 1e-9))
    facts = facts[index.is_quoted[facts]]
    if 0 < limit <= 0.1 and not power and place.mention.printed.relation in "<≤":
        under = index.between(0, limit * (1 - 1e-9))
        under = under[~index.is_summary[under]]
        _, firsts, columns = np.unique(index.kin[COLUMN][under], return_index=True, return_inverse=True)
        is_p = [any(map(is_p_value, index.measures[index.measure[fact]].labels)) for fact in under[firsts]]
        facts = np.concatenate([facts, under[np.array(is_p, bool)[columns]]])
    return facts, np.full(len(facts), power)


def _plausibility(place: Place, index: FactIndex, facts: Ints, powers: Ints) -> Floats:
    """How readily each would be printed so: its sign, a count with decimals, a mean not called one."""
    readiness = np.ones(len(facts))
    printed, values = place.mention.printed, index.value[facts]
    if printed.size < 0:
        readiness[values > 0] *= 0.2
    else:
        readiness[values < 0] *= 0.1 if printed.sign else 0.4
    if not place.at and not place.role and all(place.words.get(word, 0) < 0.2 for word in _SUMMARISING):
        readiness[index.is_overall[facts] & ~index.is_whole[facts]] *= 0.25
    if place.figures == 1 and place.has_fraction and not place.at and not place.mention.printed.hedged:
        # Few results are rounded to one figure; a setting has no more.
        is_exact = abs(abs(values) * 10.0**powers - place.size) < place.unit / 1000
        readiness[~is_exact] *= _ROUNDED_BAR if place.sets_a_bar else _ROUNDED_TO_ONE_FIGURE
    if place.has_fraction or place.is_percent:
        is_whole = index.is_whole[facts] & (abs(values) > 1) & (powers == 0)
        readiness[is_whole] *= np.where(index.is_count[facts[is_whole]], 0.02, 0.5)
    elif not printed.shift and not printed.exponent:
        readiness[~index.is_whole[facts]] *= 0.3 if place.is_vague or place.at or place.size > 200 else 0.05
    return readiness
