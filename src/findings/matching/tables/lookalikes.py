"""Ways in which a block can nearly fit a table and still not be its source."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from itertools import pairwise

import numpy as np

from findings.matching.arithmetic import are_parallel
from findings.matching.facts.columns import is_repeat
from findings.matching.facts.index import FOLDER_COLUMN, FactIndex
from findings.matching.places import Place
from findings.matching.tables.lattice import ROWS, Offsets, Search
from findings.matching.words import words_of

_MOST_COMPARED = 500


def from_truer_file(search: Search, index: FactIndex, rows: Offsets, columns: Offsets) -> Offsets:
    """Where two files have nearly the same numbers, rows that fit both go to the one that the other rows fit better.

    Failing that, to the one in which fewer labels pick them out.
    """
    options: dict[Hashable, dict[int, tuple[int, int]]] = defaultdict(dict)
    depths: dict[int, int] = {}
    for row, own in rows.items():
        for offset in dict.fromkeys([own, *search.leading(ROWS, row, columns)]):
            if hits := search.fit(ROWS, row, offset, columns).hits:
                depths.setdefault(int(index.origin[hits[0][1].fact]), len(index.labels(hits[0][1].fact)))
                options[row].setdefault(int(index.origin[hits[0][1].fact]), (offset, len(hits)))
    shifts: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)
    for found in options.values():
        (origin, (own, own_hits)), *others = found.items()
        for other, (offset, other_hits) in others:
            if other_hits >= own_hits > 1:
                shifts[origin, other][offset - own] += 1
    moved = dict(rows)
    for (origin, other), counts in shifts.items():
        shift, margin, able = counts.most_common(1)[0][0], 0, []
        for row, found in options.items():
            first, (own, _) = next(iter(found.items()))
            pair = (own, own + shift) if first == origin else (own - shift, own)
            if first in (origin, other) and all(
                (index.find(np.array([*columns.values()]) + offset) >= 0).any() for offset in pair
            ):
                before, after = (len(search.fit(ROWS, row, offset, columns).hits) for offset in pair)
                margin += after - before
                able += [(row, pair[1])] * (after >= before and own == rows[row])
        if (margin, -depths[other]) > (0, -depths[origin]):
            moved.update(able)
    return moved


def has_other_reading(index: FactIndex, place: Place, row: list[Place], expected: int, fitting: list[int]) -> bool:
    """Whether a cell that does not fit what was expected may rightly be one of the facts that it does fit."""
    return _is_chosen_anew(index, place, expected, fitting) or _is_reordered(index, row, expected, fitting)


def _is_chosen_anew(index: FactIndex, place: Place, expected: int, fitting: list[int]) -> bool:
    """As in a table of the best of several models, where one model is usually the best, and none is named."""
    for fact in fitting[:_MOST_COMPARED]:
        if not index.is_summary[fact] and are_parallel(index, expected, fact):
            labels = index.marks(expected) - index.marks(fact)
            words = [word for label in labels for word in words_of(label)]
            if (
                any(map(str.isalpha, words))
                and not any(word in place.words for word in words)
                and _is_extreme(index, expected, fact)
            ):
                return True
    return False


def _is_extreme(index: FactIndex, expected: int, fact: int) -> bool:
    """Whether nothing that could stand in the same place lies beyond the fact, on its side of what was expected."""
    shared, (usual, value) = index.marks(expected) & index.marks(fact), index.value[[expected, fact]]
    siblings = index.members(FOLDER_COLUMN, fact)
    beyond = siblings[(index.value[siblings] - value) * (value - usual) > 0][:_MOST_COMPARED]
    return not any(shared < index.marks(other) and are_parallel(index, fact, other) for other in beyond.tolist())


def _is_reordered(index: FactIndex, row: list[Place], expected: int, fitting: list[int]) -> bool:
    """Whether a row lists runs by size, not by their numbers, and a cell fits another run of what was expected."""
    sizes = [place.size for place in row][:5]
    rises = [later >= earlier for earlier, later in pairwise(sizes)]
    if len(sizes) < 4 or 1 < sum(rises) < len(rises) - 1:
        return False

    def beside_run(fact: int) -> set[str]:
        return {label for label in index.labels(fact) if not is_repeat(label.rstrip("0123456789 _"))}

    own = beside_run(expected)
    return len(own) < len(set(index.labels(expected))) and any(
        own <= (other := beside_run(fact)) or other <= own for fact in fitting
    )
