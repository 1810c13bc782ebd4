"""What facts have in common, so that a vote for one fact can raise all that are like it."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from findings.matching.facts.index import RECORD, FactIndex
from findings.matching.facts.sheets import Floats, Ints

Votes = dict[int, float]
_RAREST_LABEL = 0.02
"""A fact has several labels, which go together, so no one of them counts as rarer than this."""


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

    def votes(self, facts: Iterable[tuple[int, float]]) -> Votes:
        votes: Votes = defaultdict(float)
        for fact, weight in facts:
            for tag in self.of(fact):
                votes[tag] += weight
        return votes

    def favour(self, scores: Floats, power: float, votes: Votes, withdrawn: Votes | None = None) -> None:
        """Add the log odds that these votes give; or, for votes that were added, take some of them back."""
        for tag in votes if withdrawn is None else withdrawn:
            gain = math.log1p(votes[tag] / self._shares[tag])
            if withdrawn is not None:
                gain = math.log1p(max(0, votes[tag] - withdrawn[tag]) / self._shares[tag]) - gain
            scores[self.having(tag)] += power * gain


class FactTags:
    def __init__(self, index: FactIndex) -> None:
        weights = index.weight / index.weight.sum()
        paths = [origin.name_parts for origin in index.origins]
        self.record = _Tags(([kin] for kin in index.record_kin[RECORD].tolist()), index.record, weights)
        self.file = _Tags(([at] for at in index.sheet_source[index.record_sheet].tolist()), index.record, weights)
        self.label = _Tags((record.labels for record in index.records), index.record, weights, _RAREST_LABEL)
        self.path = _Tags((paths[at] for at in index.record_origin.tolist()), index.record, weights, _RAREST_LABEL)
        self.measure = _Tags(([(m.labels, m.part)] for m in index.measures), index.measure, weights)
        self.name = _Tags(([m.labels] for m in index.measures), index.measure, weights)
        self.part = _Tags(([m.part] for m in index.measures), index.measure, weights)
        self.counted = np.bincount(index.measure, index.is_count, len(index.measures)) > 0
