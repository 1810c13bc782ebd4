"""Numbers that stand together tend to come from related facts, so each one's likely source raises its kin."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from findings.matching.facts.index import FactIndex
from findings.matching.facts.sheets import Floats
from findings.matching.places import Place
from findings.matching.shortlists import Belief, Shortlist

# How the sources of two numbers are related, as shares of the index's kinships, when the numbers are:
TIED = (0.45, 0.35, 0.02, 0.05, 0.03, 0.1)  # a value and its interval
_IN_LINE = (0.08, 0.37, 0.2, 0.15, 0.05, 0.15)  # in one sentence or row
_IN_COLUMN = (0.02, 0.18, 0.45, 0.1, 0.2, 0.05)
_APART = (0.02, 0.2, 0.15, 0.4, 0.05, 0.18)
_REACH = 9
_TIED_STRENGTH = 6.0
_INDEPENDENCE = 0.3
"""The weight of a number's own words, against the strengths of its ties."""


class Tie(NamedTuple):
    other: Place
    strength: float
    shares: tuple[float, ...]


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
    first, second = sorted((one, other), key=lambda place: place.order)
    apart = {
        ("centre", "spread"): 1,
        ("centre", "low"): 1,
        ("low", "high"): 1,
        ("centre", "high"): 2,
        ("", "low"): 1,
        ("", "high"): 2,
    }
    return (
        apart.get((first.role, second.role)) == second.order - first.order
        and second.mention.start - first.mention.end < 80
    )


class Neighbourhood:
    def __init__(self, index: FactIndex, shortlists: Mapping[Place, Shortlist]) -> None:
        self.index, self.shortlists = index, shortlists
        self.ties = ties_of(list(shortlists))
        self.heard: dict[Place, list[Heard]] = {}
        self._pull = np.zeros(index.group_count, np.float32)

    def hear(self, settled: Mapping[Place, int], open_places: list[Place]) -> None:
        """Update these places' shortlists. What is heard from before and from after is kept apart until the end, so
        that no guess comes back to support itself. `settled` gives a place's fact, or -1 if it has been computed.
        """
        sure = {place: [Belief(fact, 1.0)] * (fact >= 0) for place, fact in settled.items()}
        needed = {tie.other for place in open_places for tie in self.ties[place]}
        places = [place for place in self.shortlists if place in needed and place not in sure]
        forward, backward = dict(sure), dict(sure)
        for beliefs, ordered in ((forward, places), (backward, places[::-1])):
            for place in ordered:
                heard = [(tie, beliefs.get(tie.other, [])) for tie in self.ties[place]]
                beliefs[place] = self.shortlists[place].beliefs(self._given(place, heard))
        for place in open_places:
            heard = [
                (tie, (forward if tie.other.order < place.order else backward)[tie.other]) for tie in self.ties[place]
            ]
            self.shortlists[place].probabilities = self._given(place, heard)
            self.heard[place] = [
                Heard(fact, tie.strength * sure, tie.shares is TIED, sure * _shares_line(place, tie.other))
                for tie, beliefs in heard
                for fact, sure in beliefs
            ]
            traced = sum(tie.strength * sum(belief.probability for belief in beliefs) for tie, beliefs in heard)
            self.shortlists[place].company = traced / (1 + sum(tie.strength for tie, _ in heard))

    def _given(self, place: Place, heard: list[tuple[Tie, list[Belief]]]) -> Floats:
        shortlist, kin = self.shortlists[place], self.index.kin
        said = [
            (fact, tie.strength * probability, tie.shares) for tie, beliefs in heard for fact, probability in beliefs
        ]
        if not said or not len(shortlist.facts):
            return shortlist.by_words
        facts, strengths, shares = map(np.array, zip(*said, strict=True))
        groups = kin[:, facts]
        shares = shares.T * self.index.has_kin[groups]
        np.add.at(self._pull, groups, (shares * strengths / (shares.sum(axis=0) + 1e-9)).astype(np.float32))
        pulled = (self._pull[kin[:, shortlist.facts]] * shortlist.among_kin).sum(axis=0)
        self._pull[groups] = 0
        return (_INDEPENDENCE * shortlist.by_words + pulled) / (_INDEPENDENCE + strengths.sum())  # type: ignore[no-any-return]
