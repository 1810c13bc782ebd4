"""A table's cells, held to the blocks of facts that its rows and columns point to."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from functools import cache

import numpy as np

from findings.matching.facts.index import FactIndex
from findings.matching.facts.naming import Naming
from findings.matching.leads import Lead, Trace, Traces, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.shortlists import Shortlist
from findings.matching.tables.lines import lone_line
from findings.matching.tables.lookalikes import from_truer_file, is_reordered
from findings.matching.tables.lattice import COLUMNS, ROWS, Fit, Lattice, Search, Support, TableCell, identity_at
from findings.matching.tables.renaming import Renamed, Renaming, nearest_power

_VOTES = 30
_LEAST_BLOCK_GAIN = 10.0
_MOST_FAILURES = 3
_KNOWN_INFORMATION = 12.0
_WHY = "its row and column lead here, as they do for the cells around it"


class TableTracing:
    def __init__(self, index: FactIndex, naming: Naming, shortlists: Mapping[Place, Shortlist], traces: Traces) -> None:
        self.index, self.naming, self.shortlists, self.traces = index, naming, shortlists, traces
        self.doubts: dict[Place, Lead] = {}
        """Values that a cell should have and does not. It may yet belong to another block."""
        self.kin_of = cache(self._kin_of)

    def _kin_of(self, fact: int) -> frozenset[Hashable]:
        return frozenset((*self.index.kin[:, fact].tolist(), *self.index.labels(fact)))

    def trace(self, places: list[Place]) -> None:
        cells = self._trace_blocks(self.cells(places))
        for axis in (COLUMNS, ROWS):
            for line in Search(cells, self.kin_of).lines[axis].values():
                search = Search([cell for cell in line if cell.place not in self.doubts], self.kin_of)
                if lattice := lone_line(search, self.index, self.shortlists, axis):
                    settled = self._settle(search, lattice)
                    cells = [cell for cell in cells if cell not in settled]

    def _trace_blocks(self, cells: list[TableCell]) -> list[TableCell]:
        """Returns the cells that are left."""
        tried, failures = set[TableCell](), 0
        while len(cells) >= 4 and failures < _MOST_FAILURES:
            search = Search(cells, self.kin_of)
            if not (seeds := search.seeds(tried)):
                break
            lattice = search.best(seeds)
            settled = self._settle(search, lattice) if lattice and lattice.gain >= _LEAST_BLOCK_GAIN else set()
            cells = [cell for cell in cells if cell not in settled]
            if not settled:
                tried.update(seeds)
                failures += 1
        return cells

    def cells(self, places: list[Place]) -> list[TableCell]:
        columns = defaultdict(list)
        for place in places:
            assert place.at
            columns[place.at.column].append(place.size)
        return [self._cell(place, columns[place.at.column]) for place in places if place.at]

    def _cell(self, place: Place, column: list[float]) -> TableCell:
        assert place.at
        shortlist = self.shortlists[place]
        luck = min(0.5, max(2 * shortlist.luck, 4 * place.chance))
        if len(column) > 3:
            # In a column of like numbers, it says little that one of them fits.
            alike = max(
                (column.count(place.size) - 1) / (len(column) + 1),
                place.unit / (3 * (max(column) - min(column) + place.unit)),
            )
            luck = max(luck, min(0.6, alike))
        cell = TableCell(place, (place.at.row, place.at.column), -math.log(luck))
        if known := self.traces.get(place):
            for lead in (lead for lead in known.leads if lead.fact >= 0):
                identity = int(self.index.identity[lead.fact])
                cell.supports[identity] = Support(lead.fact, lead.power, _KNOWN_INFORMATION, 0)
                cell.votes, cell.information, cell.promise = [(identity, 0)], _KNOWN_INFORMATION, math.inf
            return cell
        order = shortlist.best(shortlist.fitting)
        found = zip(
            shortlist.facts[order].tolist(),
            shortlist.powers[order].tolist(),
            np.log(shortlist.by_words[order] + 1e-30).tolist(),
            strict=True,
        )
        identities = self.index.identity[shortlist.facts[order]].tolist()
        for identity, (fact, power, named) in zip(identities, found, strict=True):
            cell.supports.setdefault(identity, Support(fact, power, cell.information, named))
        cell.votes = list(
            zip(identities, np.log(shortlist.probabilities[order[:_VOTES]] + 1e-30).tolist(), strict=False)
        )
        cell.promise = shortlist.probabilities[order[0]] / shortlist.luck if order else 0
        return cell

    def renamed(self, search: Search, lattice: Lattice) -> tuple[Renamed, Renamed]:
        rows = Renaming(search, self.index, self.naming, ROWS, *lattice.offsets).renamed()
        rows.offsets = from_truer_file(search, self.index, rows.offsets, lattice.offsets[COLUMNS])
        return rows, Renaming(
            search, self.index, self.naming, COLUMNS, lattice.offsets[COLUMNS], rows.offsets
        ).renamed()

    def _settle(self, search: Search, found: Lattice) -> set[TableCell]:
        lines = self.renamed(search, found)
        lattice = Lattice(found.gain, (lines[ROWS].offsets, lines[COLUMNS].offsets))
        fits = [
            {
                line: search.fit(axis, line, offset, lattice.offsets[1 - axis])
                for line, offset in lattice.offsets[axis].items()
            }
            for axis in (ROWS, COLUMNS)
        ]
        sizes = [
            Counter(cell.lines[axis] for cell in search.cells if identity_at(lattice, cell)) for axis in (ROWS, COLUMNS)
        ]
        used = sorted({support.power for fit in fits[ROWS].values() for _, support in fit.hits}) or [0]
        settled = set()
        for cell in search.cells:
            identity, place = identity_at(lattice, cell), cell.place
            if identity is None or place in self.traces or (fact := int(self.index.find(np.array(identity)))) < 0:
                continue
            row, column = (fits[axis][cell.lines[axis]] for axis in (ROWS, COLUMNS))
            power = nearest_power(place, self.index.value[fact], _powers(column, row) or used)
            lead = lead_to(self.index, fact, power, _WHY)
            if place.fits(lead.value) and not self._has_wrong_sign(place, lead, column):
                self.traces[place] = Trace("matches", [lead], is_firm=True)
                self.doubts.pop(place, None)
                settled.add(cell)
            elif place not in self.doubts and not is_reordered(search, self.index, cell, fact) and not is_too_coarse(self.index, place, lead):
                shares = [len(fit.hits) / sizes[axis][cell.lines[axis]] for axis, fit in enumerate((row, column))]
                named = [cell.lines[axis] in lines[axis].named for axis in (ROWS, COLUMNS)]
                if any(cell.lines[axis] in lines[axis].displaced for axis in (ROWS, COLUMNS)):
                    lead.why = "its heading names this, but it has the numbers of another row or column"
                    is_followed = all(len(own.named) >= len(own.displaced) for own in lines)
                    self.traces[place] = Trace("disagrees" if is_followed else "possible", [lead], is_firm=True)
                    settled.add(cell)
                elif (named[ROWS] or shares[ROWS] >= 0.5) and (shares[COLUMNS] >= 0.5 or (named[COLUMNS] and (column.hits or shares[ROWS] >= 0.6))):
                    if place.is_near(lead.value) and not place.is_bound:
                        self.doubts[place] = lead
                        settled.add(cell)
                    elif (
                        min(shares) >= 0.66
                        and min(row.gain, column.gain) > 6
                        and (place.is_bound or 0.3 < abs(lead.value) / (place.size or 1e-99) < 3)
                    ):
                        self.doubts[place] = lead
        return settled

    def _has_wrong_sign(self, place: Place, lead: Lead, column: Fit) -> bool:
        """A column may drop or turn all of its signs, but not one alone."""
        if not place.size or (place.mention.printed.size < 0) == (lead.stored < 0):
            return False
        others = [
            (c.place.mention.printed.size < 0, self.index.value[s.fact] < 0)
            for c, s in column.hits
            if c.place.size and c.place is not place
        ]
        shows_signs = lead.stored > 0 or bool(place.mention.printed.sign) or any(printed for printed, _ in others)
        return len(others) > 1 and shows_signs and all(printed == stored for printed, stored in others)


def _powers(column: Fit, row: Fit) -> list[int]:
    """A unit belongs to a column or, if its cells differ in that, to a row."""
    down, along = ({support.power for cell, support in fit.hits if cell.place.size} for fit in (column, row))
    return sorted(down if len(down) == 1 and len(column.hits) > 2 else down | along)
