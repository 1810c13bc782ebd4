"""Choosing each line of a block again, among the siblings of its facts, by its words and its numbers together.

This adds the rows that no digit agrees with, and keeps a row that names one thing from being matched to another.
"""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

import numpy as np

from findings.matching.facts.arrays import Floats, Ints, greatest
from findings.matching.facts.index import CELL, COLUMN, FOLDER_COLUMN, RECORD, FactIndex
from findings.matching.facts.naming import Naming
from findings.matching.places import Place
from findings.matching.tables.lattice import ROWS, Offsets, Search, Support, TableCell

_MOST_SIBLINGS = 4_000
_CONSIDERED = 12
_SHARPNESS = 1.5
"""Among siblings, words tell more than they do among all facts."""
_NONE_OF_THEM, _NONE_THOUGH_NAMED = -1.5, -4.0
"""The log odds that a line is about none of the siblings, if its heading names none and if it names one."""
_TAKEN = 2.5
_SURE = 0.7
_SHARED = 0.6


@dataclass
class Renamed:
    offsets: Offsets
    named: set[Hashable] = field(default_factory=set)
    """The lines whose words alone would have chosen as much."""
    displaced: Offsets = field(default_factory=dict)
    """Where a line's digits are those of a sibling that it does not name: that sibling."""


def nearest_power(place: Place, stored: float, powers: list[int]) -> int:
    if len(powers) == 1:
        return powers[0]
    return min(
        powers, key=lambda power: abs(math.log((abs(stored) * 10.0**power + place.unit) / (place.size + place.unit)))
    )


class Renaming:
    def __init__(
        self, search: Search, index: FactIndex, naming: Naming, axis: int, own: Offsets, across: Offsets
    ) -> None:
        self.search, self.index, self.naming = search, index, naming
        self.axis, self.own, self.across = axis, own, across
        self.hits = [hit for line, offset in own.items() for hit in search.fit(axis, line, offset, across).hits]
        self.powers = sorted({support.power for _, support in self.hits}) or [0]
        counts = Counter(word for _, support in self.hits for word in index.words(support.fact))
        self.shared = {word for word, count in counts.items() if count >= 0.75 * len(self.hits) > 3}
        """What all of the block's facts have in common, whether or not the table says so."""

    def renamed(self) -> Renamed:
        result = Renamed(dict(self.own))
        if not (found := self.siblings()):
            return result
        crossing, siblings = found
        offsets: list[int] = (self.index.identity(siblings) - self.across[crossing]).tolist()
        facts: dict[int | None, int] = dict(zip(offsets, siblings.tolist(), strict=True))
        rivals: Offsets = {}
        for line, cells in self.search.lines[self.axis].items():
            if not (
                cells := [
                    cell for cell in cells if cell.lines[1 - self.axis] in self.across and not cell.place.is_bound
                ]
            ):
                continue
            speaker = next((cell for cell in cells if cell.lines[1 - self.axis] == crossing), cells[0]).place
            by_words = self.by_words(speaker, siblings)
            priors = {offsets[at]: float(by_words[at]) for at in greatest(by_words, _CONSIDERED)}
            likeliest = list(priors)
            if (own := self.own.get(line)) is not None and own not in priors:
                priors[own] = float(by_words[offsets.index(own)]) if own in offsets else 0.002
            heading = set(speaker.row_words if self.axis == ROWS else speaker.column_words) - self.shared
            is_named = priors[likeliest[0]] > 0.4 and not heading.isdisjoint(self.index.words(facts[likeliest[0]]))
            chosen = self._choose(line, cells, priors, _NONE_THOUGH_NAMED if is_named else _NONE_OF_THEM, result)
            for rival in likeliest[:3] if chosen in facts else ():
                if priors[rival] > priors[chosen] and self._names_only(speaker, facts[rival], facts[chosen]):
                    rivals.setdefault(line, rival)
        for line, rival in rivals.items():
            result.displaced[line], result.offsets[line] = result.offsets[line], rival
        return result

    def siblings(self) -> tuple[Hashable, Ints] | None:
        """A line across this axis whose facts are all of one group, and that group."""
        crossings: dict[Hashable, list[Support]] = {}
        for cell, support in self.hits:
            crossings.setdefault(cell.lines[1 - self.axis], []).append(support)
        for crossing, supports in sorted(crossings.items(), key=lambda pair: -len(pair[1]))[:3]:
            for kinship in (CELL, COLUMN, RECORD, FOLDER_COLUMN):
                groups = self.index.kin[kinship, [support.fact for support in supports]].tolist()
                group, count = Counter(groups).most_common(1)[0]
                fact = supports[groups.index(group)].fact
                if (
                    count >= max(2, 0.7 * len(supports))
                    and len(members := self.index.members(kinship, fact)) <= _MOST_SIBLINGS
                ):
                    return crossing, members
        return None

    def by_words(self, place: Place, siblings: Ints) -> Floats:
        words = dict.fromkeys(self.shared, _SHARED) | {w: s for w, s in place.words.items() if w not in self.shared}
        odds = np.exp(_SHARPNESS * self.naming.worth(self.naming.named(self.naming.spoken(words)), siblings))
        return odds / odds.sum()  # type: ignore[no-any-return]

    def _choose(
        self, line: Hashable, cells: list[TableCell], priors: dict[int, float], none: float, result: Renamed
    ) -> int | None:
        crossings = np.array([self.across[cell.lines[1 - self.axis]] for cell in cells])
        taken = {offset for other, offset in self.own.items() if other != line}
        found = self.index.find(np.add.outer([*priors], crossings)).tolist()
        scores = {
            offset: math.log(prior + 1e-9) + self._by_digits(cells, facts) - _TAKEN * (offset in taken)
            for (offset, prior), facts in zip(priors.items(), found, strict=True)
        }
        best = max(scores, key=scores.__getitem__)
        if 1 / sum(math.exp(min(50, score - scores[best])) for score in (*scores.values(), none)) > _SURE:
            result.offsets[line] = best
            result.named |= {line} if priors[best] > 0.3 else set()
        elif line in self.own and scores[self.own[line]] < scores[best] - 0.5:
            del result.offsets[line]
        return result.offsets.get(line)

    def _by_digits(self, cells: list[TableCell], facts: list[int]) -> float:
        """The log of how much better these facts explain the printed numbers than chance does."""
        total, seen = 0.0, dict[float, int]()
        for cell, fact in zip(cells, facts, strict=True):
            if fact >= 0:
                place, stored = cell.place, self.index.value.item(fact)
                value = stored * 10.0 ** nearest_power(place, stored, self.powers)
                seen[place.size] = seen.get(place.size, 0) + 1
                if place.fits(value):
                    total += max(cell.information / seen[place.size], 1.5)
                elif place.is_near(value):
                    total += max(-2.0, cell.information - 4 - math.log(max(1, place.units_from(value) / 3)))
                else:
                    total -= 3.5
        return total

    def _names_only(self, place: Place, named: int, other: int) -> bool:
        """Whether a line's heading has all that tells one fact from another, and nothing of the other's."""
        heading = set(place.row_words if self.axis == ROWS else place.column_words)
        first, second = (self.index.words(fact) for fact in (named, other))
        return (
            bool(first - second)
            and first - second <= heading
            and bool(second - first)
            and heading.isdisjoint(second - first)
        )
