"""Finding the block of facts that a table prints.

The fact in row r and column c has the identity rows[r] + columns[c]. Starting from one likely cell, rows and columns
are chosen in turn by their cells' votes. A block is kept when its digits say more than its choices cost.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from findings.matching.places import Place

ROWS, COLUMNS = 0, 1
Offsets = dict[Hashable, int]

_FREE = 4.0
"""So much of the surprise of a line's choice is shared with the other lines, and is paid once."""
_MISS = 1.2
_LEAST_LINE_GAIN = 1.0
_LEAST_LONE_GAIN = 3.0
_SEEDS = 4


class Support(NamedTuple):
    fact: int
    power: int
    named: float
    """The log of the fact's probability by the words alone."""


@dataclass(eq=False)
class TableCell:
    place: Place
    lines: tuple[Hashable, Hashable]
    information: float
    """What it says, in nats, that the cell has a fact's digits."""
    supports: dict[int, Support] = field(default_factory=dict)
    votes: list[tuple[int, float]] = field(default_factory=list)
    """The identities of its likeliest facts, each with the log of its probability, best first."""
    promise: float = 0
    """How good a start it would be."""

    @cached_property
    def ballots(self) -> list[tuple[int, float]]:
        """What each vote counts for in its line."""
        return [(identity, self.information + 3 + max(likely, -12) / 4) for identity, likely in self.votes]


class Fit(NamedTuple):
    gain: float
    cost: float
    hits: list[tuple[TableCell, Support]]


class Lattice(NamedTuple):
    gain: float
    offsets: tuple[Offsets, Offsets]


class Search:
    def __init__(self, cells: list[TableCell], kin_of: Callable[[int], frozenset[Hashable]]) -> None:
        self.cells, self.kin_of = cells, kin_of
        self.lines: tuple[dict[Hashable, list[TableCell]], ...] = defaultdict(list), defaultdict(list)
        for cell in cells:
            for axis in (ROWS, COLUMNS):
                self.lines[axis][cell.lines[axis]].append(cell)
        self._choices: dict[Hashable, tuple[float, int]] = {}
        """Each line's best gain and offset, for the offsets across it. A search comes back to the same ones often."""

    def fit(self, axis: int, line: Hashable, offset: int, across: Offsets) -> Fit:
        hits, misses = [], 0
        for cell in self.lines[axis][line]:
            if (other := across.get(cell.lines[1 - axis])) is not None:
                if support := cell.supports.get(offset + other):
                    hits.append((cell, support))
                else:
                    misses += not cell.place.is_bound
        if not hits:
            return Fit(-math.inf, 0, hits)
        named = [support.named for _, support in hits]
        mean = sum(named) / len(named)
        cost, information, seen = max(0.5, -(max(named) + mean) / 2 - _FREE), 0.0, dict[float, int]()
        for cell, _ in hits:
            seen[cell.place.size] = repeats = seen.get(cell.place.size, 0) + 1
            information += cell.information / repeats
        # The words break ties.
        return Fit(information - cost - _MISS * misses + 0.02 * mean, cost, hits)

    def leading(self, axis: int, line: Hashable, across: Offsets) -> list[int]:
        """The offsets that most of a line's cells vote for."""
        votes: dict[int, float] = {}
        for cell in self.lines[axis][line]:
            if (other := across.get(cell.lines[1 - axis])) is not None:
                for identity, weight in cell.ballots:
                    offset = identity - other
                    votes[offset] = votes[offset] + weight if offset in votes else weight
        return sorted(votes, key=votes.__getitem__, reverse=True)[:5]

    def _chosen(self, axis: int, across: Offsets) -> Offsets:
        # Only the differences between offsets matter.
        chosen, first = {}, min(across.values(), default=0)
        across = {line: offset - first for line, offset in across.items()}
        for line, cells in self.lines[axis].items():
            if (key := (axis, line, *[across.get(cell.lines[1 - axis]) for cell in cells])) not in self._choices:
                fits = [(self.fit(axis, line, each, across).gain, each) for each in self.leading(axis, line, across)]
                self._choices[key] = max(fits, default=(0, 0))
            gain, offset = self._choices[key]
            if gain > 0:
                chosen[line] = offset - first
        return chosen

    def _grown(self, seed: TableCell, identity: int, axis: int) -> Lattice | None:
        """From the seed's own line along `axis`, taking for each of its cells the fact most akin to the seed's."""
        kin = self.kin_of(seed.supports[identity].fact)

        def akin(cell: TableCell) -> int:
            return max(
                cell.votes, key=lambda vote: vote[1] + 1.3 * len(kin & self.kin_of(cell.supports[vote[0]].fact))
            )[0]

        offsets: list[Offsets] = [{}, {}]
        line = self.lines[axis][seed.lines[axis]]
        offsets[1 - axis] = {
            cell.lines[1 - axis]: identity if cell is seed else akin(cell) for cell in line if cell.votes
        }
        for turn in (axis, 1 - axis, axis, 1 - axis):
            offsets[turn] = self._chosen(turn, offsets[1 - turn])
            if len(offsets[turn]) < 2:
                return None
        for step, turn in enumerate((ROWS, COLUMNS) * 3):
            fits = {line: self.fit(turn, line, offset, offsets[1 - turn]) for line, offset in offsets[turn].items()}
            offsets[turn] = {line: offsets[turn][line] for line, fit in fits.items() if _stands(fit, turn)}
            if step and len(offsets[turn]) == len(fits):
                break
        rows, columns = offsets
        if len(rows) < 2 or len(columns) < 2:
            return None
        gain = sum(self.fit(ROWS, row, offset, columns).gain for row, offset in rows.items())
        gain -= sum(self.fit(COLUMNS, column, offset, rows).cost for column, offset in columns.items())
        gain -= sum(math.log(math.comb(len(self.lines[turn]), len(offsets[turn]))) for turn in (ROWS, COLUMNS))
        return Lattice(gain, (rows, columns))

    def seeds(self, tried: set[TableCell]) -> list[TableCell]:
        """Promising cells in different rows."""
        seeds, used = list[TableCell](), Counter[tuple[int, Hashable]]()
        for cell in sorted(self.cells, key=lambda cell: -cell.promise):
            row, column = (ROWS, cell.lines[ROWS]), (COLUMNS, cell.lines[COLUMNS])
            has_company = all(len(self.lines[axis][line]) > 1 for axis, line in (row, column))
            if cell.votes and has_company and cell not in tried and not used[row] and used[column] < 2:
                seeds.append(cell)
                used.update((row, column))
        return seeds[:_SEEDS]

    def _covers_all(self, lattice: Lattice) -> bool:
        return all(identity_at(lattice, cell) in cell.supports for cell in self.cells)

    def best(self, seeds: list[TableCell]) -> Lattice | None:
        found: list[Lattice] = []
        for seed in seeds:
            for identity, _ in seed.votes[:2]:
                if not any(identity_at(lattice, seed) == identity for lattice in found):
                    found += filter(None, (self._grown(seed, identity, axis) for axis in (ROWS, COLUMNS)))
            if any(self._covers_all(lattice) for lattice in found):
                break
        return max(found, key=lambda lattice: lattice.gain, default=None)


def identity_at(lattice: Lattice, cell: TableCell) -> int | None:
    row, column = (lattice.offsets[axis].get(cell.lines[axis]) for axis in (ROWS, COLUMNS))
    return None if row is None or column is None else row + column


def _stands(fit: Fit, axis: int) -> bool:
    return fit.gain > _LEAST_LINE_GAIN and (len(fit.hits) > 1 or (axis == ROWS and fit.gain > _LEAST_LONE_GAIN))
