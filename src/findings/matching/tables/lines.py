"""A single column or row of values, whose cells are siblings: one measure of a file, say, for several records."""

import math
from collections import defaultdict
from collections.abc import Mapping

from findings.matching.facts.index import CELL, COLUMN, FOLDER_COLUMN, RECORD, FactIndex
from findings.matching.places import Place
from findings.matching.shortlists import Shortlist
from findings.matching.tables.lattice import ROWS, Lattice, Search, TableCell

_KINSHIPS = [CELL, RECORD, COLUMN, FOLDER_COLUMN]
_FEWEST_CELLS = 3
LEAST_LINE_GAIN = 5.0
_SHARPER = 1.0
"""A cell's information is reckoned with caution, which its share of its group already has."""


def lone_line(search: Search, index: FactIndex, shortlists: Mapping[Place, Shortlist], axis: int) -> Lattice | None:
    """The group of facts that best explains the cells of this one line, if any does well enough."""
    if len(search.cells) < _FEWEST_CELLS:
        return None
    # For each group, each cell's likeliest fact in it: its identity, and its log probability there and overall.
    groups: dict[tuple[int, int], dict[TableCell, tuple[int, float, float]]] = defaultdict(dict)
    for cell in search.cells:
        shortlist = shortlists[cell.place]
        facts = shortlist.facts[best := shortlist.best(len(cell.votes))]
        each = index.identity(facts), shortlist.powers[best], shortlist.by_words[best]
        kin = index.kin.T[facts][:, _KINSHIPS], shortlist.among_kin.T[best][:, _KINSHIPS]
        for identity, power, named, own, shares in zip(*(array.tolist() for array in (*each, *kin)), strict=True):
            for group, share in zip(own, shares, strict=True) if identity in cell.supports else ():
                if share > 0 and cell not in (members := groups[group, power]):
                    members[cell] = identity, math.log(share), math.log(named + 1e-30)

    def gain(members: dict[TableCell, tuple[int, float, float]]) -> float:
        if len({identity for identity, _, _ in members.values()}) < max(_FEWEST_CELLS, 0.4 * len(search.cells)):
            return -math.inf
        explained = {
            cell.place.size: max(-1, cell.information + _SHARPER + share) for cell, (_, share, _) in members.items()
        }
        group = max(overall - share for _, share, overall in members.values())
        return sum(explained.values()) + group - math.log(math.comb(len(search.cells), len(members)))

    line = max((members for members in groups.values() if len(members) >= _FEWEST_CELLS), key=gain, default=None)
    if not line or gain(line) < LEAST_LINE_GAIN:
        return None
    own, across = {search.cells[0].lines[axis]: 0}, {cell.lines[1 - axis]: found[0] for cell, found in line.items()}
    return Lattice(gain(line), (own, across) if axis == ROWS else (across, own))
