"""What facts have in common, so that a vote for one fact can raise all that are like it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cache

import numpy as np

from findings.matching.facts.arrays import Floats, Grouped, Ints, firsts_of, numbered, runs_of, sums
from findings.matching.facts.index import FactIndex

Votes = dict[int, float]
_RAREST_LABEL = 0.02
"""A fact has several labels, which go together, so no one of them counts as rarer than this."""


class _Tags:
    """Something that sources, rows or measures have in common with others: a label, a file, a statistic."""

    def __init__(
        self, tags: Iterable[Iterable[Hashable]], owner: Callable[[int], int], masses: Floats, rarest: float = 1e-9
    ) -> None:
        """`owner` gives the thing that has a fact's tags, and `masses` its probability before anything is known."""
        own = [dict.fromkeys(each) for each in tags]
        self._owner, self.counts = owner, np.array([len(each) for each in own])
        self._tags, _ = numbered(tag for each in own for tag in each)
        self._firsts, self._tagged, self._uses = firsts_of(self.counts), runs_of(self.counts), Grouped(self._tags)
        self._shares: list[float] = np.maximum(sums(self._tags, masses[self._tagged]), rarest).tolist()
        self.of, self.having = cache(self._of), cache(self._having)

    def _of(self, fact: int) -> list[int]:
        owner = self._owner(fact)
        return list(self._tags[self._firsts[owner] :][: self.counts[owner]].tolist())

    def _having(self, tag: int) -> Ints:
        return self._tagged[self._uses[tag]]

    def votes(self, facts: Iterable[tuple[int, float]]) -> Votes:
        votes: Votes = defaultdict(float)
        for fact, weight in facts:
            for tag in self.of(fact):
                votes[tag] += weight
        return votes

    def gains(self, votes: Votes) -> Votes:
        """The log odds that these votes give each tag."""
        return {tag: math.log1p(weight / self._shares[tag]) for tag, weight in votes.items()}

    def losses(self, votes: Votes, withdrawn: Votes) -> Votes:
        """And how those change when some of the votes are taken back."""
        shares = self._shares
        return {
            tag: math.log1p(max(0, votes[tag] - weight) / shares[tag]) - math.log1p(votes[tag] / shares[tag])
            for tag, weight in withdrawn.items()
        }

    def favour(self, scores: Floats, power: float, gains: Votes) -> None:
        if gains:
            having = [*map(self.having, gains)]
            terms = np.array([power * gain for gain in gains.values()]).repeat([*map(len, having)])
            np.add.at(scores, np.concatenate(having), terms)


class FactTags:
    def __init__(self, index: FactIndex) -> None:
        shapes, records, measures = index.shapes, index.record_mass, index.measure_mass
        record, measure = index.record.item, index.measure.item
        self.record = _Tags(zip(index.record_group.tolist()), record, records)
        rows = sums(shapes.record_row, records)
        self.label = _Tags((r.labels for r in shapes.rows), index.row.item, rows, _RAREST_LABEL)
        self.file = _Tags(zip(range(len(index.source_mass))), index.source.item, index.source_mass)
        paths = (origin.name_parts for origin in index.origins for _ in range(2))
        self.path = _Tags(paths, index.source.item, index.source_mass, _RAREST_LABEL)
        self.measure = _Tags(([(m.labels, m.part)] for m in index.measures), measure, measures)
        self.name = _Tags(([m.labels] for m in index.measures), measure, measures)
        self.part = _Tags(([m.part] for m in index.measures), measure, measures)
