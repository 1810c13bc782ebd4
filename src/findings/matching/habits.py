"""What the numbers that have been traced say of the rest: which files and measures this paper quotes, and where.

Each fact's odds are a product: its words, the labels that it shares with the sources of the numbers around it, and the
use that the whole paper makes of its file and its measure. The powers were fitted to the prose of real papers.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from findings.matching.facts.index import RECORD, FactIndex
from findings.matching.facts.naming import Likelihoods, Named, Naming
from findings.matching.facts.sheets import Floats, Ints
from findings.matching.leads import Lead
from findings.matching.neighbours import Heard
from findings.matching.places import Place

_NEAR_LABEL, _NEAR_PATH, _NEAR_MEASURE, _NEAR_PART, _TIED_RECORD, _TIED_NAME = 0.85, 0.35, 0.3, 0.3, 0.45, 0.3
"""The power of each gain in odds, for sharing this with the sources of nearby numbers, or of its own interval."""
_USED_FILE, _USED_MEASURE, _USED_NAME, _USED_PART = 0.9, 0.5, 0.2, 0.7
"""And for sharing this with sources anywhere in the paper."""
_RAREST_LABEL = 0.02
"""A fact has several labels, which go together, so no one of them counts as rarer than this."""
_EACH_LABEL = -1.5
"""The log odds of a record for each label that is needed to pick it out, before any is named."""
_PLAINNESS = 1.5
"""Prose prefers plain values and means to other statistics, by this further power of their weights."""
_FRACTION_OF_A_COUNT = -2.0


class _Tags:
    """Something that records or measures have in common with others: a label, a file, a statistic."""

    def __init__(self, tags: Iterable[Iterable[Hashable]], owners: Ints, weights: Floats, rarest: float = 1e-9) -> None:
        """`owners` gives each fact's record or measure, and `weights` its probability before anything is known."""
        numbers: dict[Hashable, int] = {}
        self._of = [[numbers.setdefault(tag, len(numbers)) for tag in dict.fromkeys(own)] for own in tags]
        self._owners, self.counts = owners, np.array([len(own) for own in self._of])
        tagged = np.repeat(np.arange(len(self._of)), self.counts)
        flat = np.array([tag for own in self._of for tag in own], np.int64)
        shares = np.bincount(flat, np.bincount(owners, weights, len(self._of))[tagged], len(numbers))
        self._shares = np.maximum(shares, rarest)
        order = np.argsort(flat, kind="stable")
        self._tagged, self._starts = tagged[order], np.searchsorted(flat[order], np.arange(len(numbers) + 1))

    def of(self, fact: int) -> list[int]:
        return self._of[self._owners[fact]]

    def having(self, tag: int) -> Ints:
        return self._tagged[self._starts[tag] : self._starts[tag + 1]]

    def votes(self, facts: Iterable[tuple[int, float]]) -> Counter[int]:
        votes = Counter[int]()
        for fact, weight in facts:
            for tag in self.of(fact):
                votes[tag] += weight  # type: ignore[assignment]
        return votes

    def favour(self, scores: Floats, power: float, votes: Counter[int], withdrawn: Counter[int] | None = None) -> None:
        """Add the log odds that these votes give; or, for votes that were added, take some of them back."""
        for tag in votes if withdrawn is None else withdrawn:
            gain = math.log1p(votes[tag] / self._shares[tag])
            if withdrawn is not None:
                gain = math.log1p(max(0, votes[tag] - withdrawn[tag]) / self._shares[tag]) - gain
            scores[self.having(tag)] += power * gain


class FactTags:
    def __init__(self, index: FactIndex) -> None:
        weights = index.weight / index.weight.sum()
        paths = [re.split(r"[/_-]", origin.name) for origin in index.origins]
        self.record = _Tags(([kin] for kin in index.record_kin[RECORD].tolist()), index.record, weights)
        self.file = _Tags(([at] for at in index.sheet_source[index.record_sheet].tolist()), index.record, weights)
        self.label = _Tags((record.labels for record in index.records), index.record, weights, _RAREST_LABEL)
        self.path = _Tags((paths[at] for at in index.record_origin.tolist()), index.record, weights, _RAREST_LABEL)
        self.measure = _Tags(([(m.labels, m.part)] for m in index.measures), index.measure, weights)
        self.name = _Tags(([m.labels] for m in index.measures), index.measure, weights)
        self.part = _Tags(([m.part] for m in index.measures), index.measure, weights)
        self.counted = np.bincount(index.measure, index.is_count, len(index.measures)) > 0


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
        self._scores = Named(_EACH_LABEL * tags.label.counts, _PLAINNESS * np.log(self.index.measure_weight))
        self._uses = [
            (kind, side, power, kind.votes(self._used))
            for kind, side, power in (
                (tags.file, 0, _USED_FILE),
                (tags.measure, 1, _USED_MEASURE),
                (tags.name, 1, _USED_NAME),
                (tags.part, 1, _USED_PART),
            )
        ]
        for kind, side, power, votes in self._uses:
            kind.favour(self._scores[side], power, votes)
        self._units = {lead.power: np.zeros(len(self.index.measures), bool) for lead in leads if lead.power}
        for power, name in {(lead.power, tags.name.of(lead.fact)[0]) for lead in leads if lead.power}:
            self._units[power][tags.name.having(name)] = True

    def likelihoods(self, place: Place, heard: list[Heard]) -> Likelihoods:
        named, tags = self.naming.named_sharply(place.words), self.tags
        records, measures = scores = Named(*map(np.add, named, self._scores))
        if place.has_fraction:
            measures += _FRACTION_OF_A_COUNT * tags.counted
        # A value does not vouch for itself, however often it is printed.
        own = self._printed_as[place.size]
        for kind, side, power, votes in self._uses:
            kind.favour(scores[side], power, votes, kind.votes(own))
        near, tied = (_shares([h for h in heard if h.is_tied or not only_tied]) for only_tied in (False, True))
        for kind, side, power, facts in (
            (tags.label, 0, _NEAR_LABEL, near),
            (tags.path, 0, _NEAR_PATH, near),
            (
                tags.measure,
                1,
                _NEAR_MEASURE,
                [(h.fact, w) for h, (_, w) in zip(heard, near, strict=True) if not h.is_tied],
            ),
            (tags.part, 1, _NEAR_PART, near),
            (tags.record, 0, _TIED_RECORD, tied),
            (tags.name, 1, _TIED_NAME, tied),
        ):
            kind.favour(scores[side], power, kind.votes(facts))
        return Likelihoods(self.index, Named(records - records.max(), measures - measures.max()))

    def has_unit(self, facts: Ints, powers: Ints) -> Floats:
        """Whether the paper prints each one's measure in this unit elsewhere."""
        found = np.zeros(len(facts))
        for power, measures in self._units.items():
            found += (powers == power) & measures[self.index.measure[facts]]
        return found


def _shares(heard: list[Heard]) -> list[tuple[int, float]]:
    total = sum(said.strength for said in heard) + 0.5
    return [(said.fact, said.strength / total) for said in heard]
