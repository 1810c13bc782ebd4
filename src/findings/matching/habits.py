"""What the numbers that have been traced say of the rest: which files and measures this paper quotes, and where.

Each fact's odds are a product: its words, the labels that it shares with the sources of the numbers around it, and the
use that the whole paper makes of its file and its measure. The powers were fitted to the prose of real papers.
"""

import math
from collections import Counter, defaultdict

import numpy as np

from findings.matching.facts.arrays import Floats, Ints
from findings.matching.facts.likelihoods import Likelihoods
from findings.matching.facts.naming import Named, Naming
from findings.matching.facts.tags import FactTags
from findings.matching.leads import Lead
from findings.matching.neighbours import Heard
from findings.matching.places import Place

_NEAR_LABEL, _NEAR_PATH, _NEAR_MEASURE, _NEAR_PART, _TIED_RECORD, _TIED_NAME = 0.85, 0.35, 0.3, 0.3, 0.45, 0.3
"""The power of each gain in odds, for sharing this with the sources of nearby numbers, or of its own interval."""
_USED_FILE, _USED_MEASURE, _USED_NAME, _USED_PART = 0.9, 0.5, 0.2, 0.7
"""And for sharing this with sources anywhere in the paper."""
_EACH_LABEL = -1.5
"""The log odds of a record for each label that is needed to pick it out, before any is named."""
_PLAINNESS = 1.5
"""Prose prefers plain values and means to other statistics, by this further power of their weights."""
_FRACTION_OF_A_COUNT = -2.0
"""The log odds of a count, for a number with decimals."""
_SOURCES, _ROWS, _MEASURES = range(3)


class Habits:
    def __init__(self, naming: Naming, tags: FactTags, sourced: list[tuple[Place, Lead]]) -> None:
        self.naming, self.tags, self.index = naming, tags, naming.index
        leads = [lead for _, lead in sourced if lead.fact >= 0]
        repeats = Counter(lead.stored for lead in leads)
        weights = np.array([repeats[lead.stored] ** -0.7 for lead in leads])
        self._used = list(zip((lead.fact for lead in leads), (weights / (weights.sum() + 3)).tolist(), strict=True))
        self._printed_as: dict[float, list[tuple[int, float]]] = defaultdict(list)
        for place, used in zip((place for place, lead in sourced if lead.fact >= 0), self._used, strict=True):
            self._printed_as[place.size].append(used)
        self._scores = Named(
            np.zeros(len(self.index.source_mass)),
            _EACH_LABEL * tags.label.counts,
            _PLAINNESS * np.log(self.index.measure_weight),
        )
        self._uses = [
            (kind, side, power, kind.votes(self._used))
            for kind, side, power in (
                (tags.file, _SOURCES, _USED_FILE),
                (tags.measure, _MEASURES, _USED_MEASURE),
                (tags.name, _MEASURES, _USED_NAME),
                (tags.part, _MEASURES, _USED_PART),
            )
        ]
        for kind, side, power, votes in self._uses:
            kind.favour(self._scores[side], power, kind.gains(votes))
        self._units = {lead.power: np.zeros(len(self.index.measures), bool) for lead in leads if lead.power}
        for power, name in {(lead.power, tags.name.of(lead.fact)[0]) for lead in leads if lead.power}:
            self._units[power][tags.name.having(name)] = True

    def likelihoods(self, place: Place, heard: list[Heard]) -> Likelihoods:
        named, tags = self.naming.named_sharply(place), self.tags
        scores = list(map(np.add, named, self._scores))
        if place.has_fraction:
            scores[_MEASURES] += _FRACTION_OF_A_COUNT * self.index.is_count_measure
        # A value does not vouch for itself, however often it is printed.
        own = self._printed_as[place.size]
        for kind, side, power, votes in self._uses:
            kind.favour(scores[side], power, kind.losses(votes, kind.votes(own)))
        near, tied = _shares(heard), _shares([said for said in heard if said.is_tied])
        untied = [share for share, said in zip(near, heard, strict=True) if not said.is_tied]
        for kind, side, power, facts in (
            (tags.label, _ROWS, _NEAR_LABEL, near),
            (tags.path, _SOURCES, _NEAR_PATH, near),
            (tags.measure, _MEASURES, _NEAR_MEASURE, untied),
            (tags.part, _MEASURES, _NEAR_PART, near),
            (tags.name, _MEASURES, _TIED_NAME, tied),
        ):
            kind.favour(scores[side], power, kind.gains(kind.votes(facts)))
        favoured = {
            record: math.exp(_TIED_RECORD * gain)
            for tag, gain in tags.record.gains(tags.record.votes(tied)).items()
            for record in tags.record.having(tag).tolist()
        }
        return Likelihoods(self.index, Named(*(each - each.max() for each in scores)), favoured)

    def has_unit(self, facts: Ints, powers: Ints) -> Floats:
        """Whether the paper prints each one's measure in this unit elsewhere."""
        found = np.zeros(len(facts))
        for power, measures in self._units.items():
            found += (powers == power) & measures[self.index.measure[facts]]
        return found


def _shares(heard: list[Heard]) -> list[tuple[int, float]]:
    total = sum(said.strength for said in heard) + 0.5
    return [(said.fact, said.strength / total) for said in heard]
