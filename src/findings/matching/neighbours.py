"""Numbers that stand together tend to come from related facts, so each one's likely source raises its kin."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from findings.matching.facts.arrays import Floats
from findings.matching.facts.index import FactIndex
from findings.matching.places import Place
from findings.matching.shortlists import Belief, Shortlist

# Two numbers are a value and its interval, or in one sentence or row, or in one column, or further apart.
TIED, _IN_LINE, _IN_COLUMN, _APART = range(4)
_SHARES = np.array(
    [
        (0.45, 0.35, 0.02, 0.05, 0.03, 0.1),
        (0.08, 0.37, 0.2, 0.15, 0.05, 0.15),
        (0.02, 0.18, 0.45, 0.1, 0.2, 0.05),
        (0.02, 0.2, 0.15, 0.4, 0.05, 0.18),
    ]
)
"""For each of those, how their sources are related, as shares of the index's kinships."""
_REACH = 9
_TIED_STRENGTH = 6.0
_INDEPENDENCE = 0.3
"""The weight of a number's own words, against the strengths of its ties."""
_STEPS = {
    ("centre", "spread"): 1,
    ("centre", "low"): 1,
    ("low", "high"): 1,
    ("centre", "high"): 2,
    ("", "low"): 1,
    ("", "high"): 2,
}
"""How many numbers on from one part of an estimate another stands."""
_Said = list[list[Belief]]
"""By the number at the other end of each tie."""


class Tie(NamedTuple):
    other: Place
    strength: float
    kind: int


class Heard(NamedTuple):
    """A likely source of a nearby number."""

    fact: int
    strength: float
    is_tied: bool
    """It is of the same estimate: its centre, its spread or an end of its interval."""
    claim: float
    """The probability that a number of the same sentence has it, which leaves it to that one."""


def ties_of(places: list[Place]) -> dict[Place, list[Tie]]:
    ties = {
        place: list(_along(place, places[max(0, at - _REACH) : at + _REACH + 1])) for at, place in enumerate(places)
    }
    columns = defaultdict(list)
    for place in places:
        if place.at:
            columns[place.at.table, place.at.column].append(place)
    for column in columns.values():
        for at, place in enumerate(column):
            ties[place] += [
                Tie(other, 0.6, _IN_COLUMN) for other in column[max(0, at - 3) : at + 4] if other.size != place.size
            ]
    return ties


def _along(place: Place, around: list[Place]) -> Iterator[Tie]:
    for other in around:
        distance, shares_passage = abs(other.order - place.order), other.mention.passage is place.mention.passage
        if other is place or other.is_label:
            continue
        if place.at or other.at:
            if place.at and other.at and place.at[:2] == other.at[:2]:
                yield Tie(other, _TIED_STRENGTH / 2, TIED) if shares_passage else Tie(other, distance**-0.5, _IN_LINE)
        elif other.size == place.size:
            continue
        elif other.sentence == place.sentence:
            yield Tie(other, _TIED_STRENGTH, TIED) if _are_tied(place, other) else Tie(other, 1.5 / distance, _IN_LINE)
        elif shares_passage or other.mention.passage.section == place.mention.passage.section:
            yield Tie(other, (0.5 if shares_passage else 0.12) / distance**0.5, _APART)


def _shares_line(one: Place, other: Place) -> bool:
    return one.at[:2] == other.at[:2] if one.at and other.at else one.sentence == other.sentence


def _are_tied(one: Place, other: Place) -> bool:
    first, second = (one, other) if one.order < other.order else (other, one)
    return (
        _STEPS.get((first.role, second.role)) == second.order - first.order
        and second.mention.start - first.mention.end < 80
    )


class Neighbourhood:
    def __init__(self, index: FactIndex, places: list[Place], shortlists: Mapping[Place, Shortlist]) -> None:
        self.index, self.shortlists = index, shortlists
        self.ties = ties_of(places)
        self._said: dict[Place, _Said] = {}
        self._passed_on: tuple[dict[Place, tuple[_Said, Floats, list[Belief]]], ...] = {}, {}
        """In each direction, what each place last believed, after what it had heard and what its words said."""
        self._pull = np.zeros(index.group_count, np.float32)

    def hear(self, settled: Mapping[Place, int], open_places: list[Place], *, only_fitting: bool = False) -> None:
        """Update these places' shortlists. What is heard from before and from after is kept apart until the end, so
        that no guess comes back to support itself. `settled` gives a place's fact, or -1 if it has been computed.
        """
        needed = {tie.other for place in open_places for tie in self.ties[place]}
        sure = {place: [(settled[place], 1.0)] * (settled[place] >= 0) for place in needed & settled.keys()}
        places = sorted(needed - sure.keys(), key=lambda place: place.order)
        forward, backward = dict(sure), dict(sure)
        for beliefs, ordered, passed_on in zip(
            (forward, backward), (places, places[::-1]), self._passed_on, strict=True
        ):
            for place in ordered:
                shortlist, said = self.shortlists[place], [beliefs.get(tie.other, []) for tie in self.ties[place]]
                if not (last := passed_on.get(place)) or last[1] is not shortlist.by_words or last[0] != said:
                    believed = shortlist.beliefs(self._given(place, said, shortlist.fitting))
                    last = passed_on[place] = said, shortlist.by_words, believed
                beliefs[place] = last[2]
        for place in open_places:
            shortlist, ties = self.shortlists[place], self.ties[place]
            said = [(forward if tie.other.order < place.order else backward)[tie.other] for tie in ties]
            self._said[place] = said
            shortlist.probabilities = self._given(
                place, said, shortlist.fitting if only_fitting else len(shortlist.facts)
            )
            traced = sum([tie.strength * sure for tie, beliefs in zip(ties, said, strict=True) for _, sure in beliefs])
            shortlist.company = traced / (1 + sum([tie.strength for tie in ties]))

    def forget(self, place: Place) -> None:
        self._said.pop(place, None)
        for passed_on in self._passed_on:
            passed_on.pop(place, None)

    def heard(self, place: Place) -> list[Heard]:
        return [
            Heard(fact, tie.strength * sure, tie.kind == TIED, sure * shares_line)
            for tie, beliefs in zip(self.ties[place], self._said[place], strict=True)
            for shares_line in [_shares_line(place, tie.other)]
            for fact, sure in beliefs
        ]

    def _given(self, place: Place, said: _Said, count: int) -> Floats:
        """The probabilities of so many of its first facts."""
        shortlist, kin = self.shortlists[place], self.index.kin.T
        if not count or not any(said):
            return shortlist.by_words[:count]
        facts, strengths, kinds = [], [], []
        for (_, strength, kind), beliefs in zip(self.ties[place], said, strict=True):
            for fact, sure in beliefs:
                facts.append(fact)
                strengths.append(strength * sure)
                kinds.append(kind)
        groups = kin.take(facts, 0).astype(np.int64)
        shares = _SHARES.take(kinds, 0) * self.index.has_kin[groups]
        pulls = shares * np.array(strengths)[:, None] / (shares.sum(axis=1, keepdims=True) + 1e-9)
        np.add.at(self._pull, groups.ravel(), pulls.astype(np.float32).ravel())
        pulled = self._pull.take(kin.take(shortlist.facts[:count], 0).T) * shortlist.among_kin[:, :count]
        self._pull[groups] = 0
        return (_INDEPENDENCE * shortlist.by_words[:count] + pulled.sum(axis=0)) / (_INDEPENDENCE + sum(strengths))  # type: ignore[no-any-return]
