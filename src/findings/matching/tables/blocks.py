"""A table's cells, held to the blocks of facts that its rows and columns point to."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from functools import lru_cache, partial

import numpy as np

from findings.matching.facts.arrays import greatest
from findings.matching.facts.index import FactIndex
from findings.matching.facts.naming import Naming
from findings.matching.leads import Lead, Trace, Traces, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.shortlists import Shortlist
from findings.matching.tables.headings import RowHeadings
from findings.matching.tables.lattice import COLUMNS, ROWS, Fit, Lattice, Search, Support, TableCell, identity_at
from findings.matching.tables.lines import LEAST_LINE_GAIN, lone_line
from findings.matching.tables.lookalikes import from_truer_file, has_other_reading
from findings.matching.tables.renaming import Renamed, Renaming, nearest_power

_VOTES = 24
_LEAST_BLOCK_GAIN = 10.0
_MOST_FAILURES = 2
_LEAST_UNNAMED_SHARE = 0.65
_MOST_STRAYS = 0.35
"""A block in which more of the hits belong to other rows' headings has been met by chance."""
_SURROUNDED, _SURE_LINE_GAIN = 0.66, 6.0
"""A cell that is far from its value disagrees only where so much of its row and its column fit, so tellingly."""
_KNOWN_INFORMATION = 12.0
_WHY = "its row and column lead here, as they do for the cells around it"
_support = partial(tuple.__new__, Support)
"""From a tuple, in a fifth of the time that calling the class takes."""


class _Block:
    """A lattice as it was finally chosen: what it gives for each cell, and how well each line fits."""

    def __init__(self, search: Search, index: FactIndex, lines: tuple[Renamed, Renamed]) -> None:
        self.search, self.lines = search, lines
        offsets = lines[ROWS].offsets, lines[COLUMNS].offsets
        self.fits = [
            {line: search.fit(axis, line, offset, offsets[1 - axis]) for line, offset in offsets[axis].items()}
            for axis in (ROWS, COLUMNS)
        ]
        used = sorted({support.power for fit in self.fits[ROWS].values() for _, support in fit.hits}) or [0]
        self.leads: dict[TableCell, Lead] = {}
        placed = {cell: at for cell in search.cells if (at := identity_at(Lattice(0, offsets), cell)) is not None}
        for cell, fact in zip(placed, index.find(np.fromiter(placed.values(), np.int64)).tolist(), strict=True):
            if fact >= 0:
                power = nearest_power(cell.place, index.value[fact], _powers(*self.fits_of(cell)) or used)
                self.leads[cell] = lead_to(index, fact, power, _WHY)
        self.lengths = [Counter(cell.lines[axis] for cell in self.leads) for axis in (ROWS, COLUMNS)]

    def fits_of(self, cell: TableCell) -> tuple[Fit, Fit]:
        return self.fits[ROWS][cell.lines[ROWS]], self.fits[COLUMNS][cell.lines[COLUMNS]]


class TableTracing:
    def __init__(
        self, naming: Naming, places: list[Place], shortlists: Mapping[Place, Shortlist], traces: Traces
    ) -> None:
        self.index, self.naming, self.shortlists, self.traces = naming.index, naming, shortlists, traces
        self.doubts: dict[Place, Lead] = {}
        """Values that a cell should have and does not. It may yet belong to another block."""
        self.kin_of = lru_cache(16_384)(self._kin_of)
        self.tables: dict[int, list[Place]] = defaultdict(list)
        self._rows: dict[tuple[int, int], list[Place]] = defaultdict(list)
        for place in places:
            if place.at:
                self.tables[place.at.table].append(place)
                self._rows[place.at[:2]].append(place)
        self.headings = {table: RowHeadings(self.index, cells) for table, cells in self.tables.items()}
        self._cells: dict[Place, TableCell] = {}
        """Those of one table at a time, since they are large."""
        self._fruitless: set[Place] = set()
        """Cells among which no block was found, however poor, so that a later search need not start from them."""
        self.known: set[Place] = set()
        """Those that the author has bound."""
        self._settled: set[Place] = set()

    def row_of(self, place: Place) -> list[Place]:
        assert place.at
        return self._rows[place.at[:2]]

    def _kin_of(self, fact: int) -> frozenset[Hashable]:
        return frozenset((*self.index.kin[:, fact].tolist(), *self.index.labels(fact)))

    def trace_blocks(self, places: list[Place], least_share: float) -> None:
        """Take the blocks in which at least this share of the cells fit."""
        cells, failures = self._open_cells(places), 0
        tried = {cell for cell in cells if cell.place in self._fruitless}
        while len(cells) >= 4 and failures < _MOST_FAILURES:
            search = Search(cells, self.kin_of)
            if not (seeds := search.seeds(tried)):
                break
            lattice = search.best(seeds)
            is_worthwhile = lattice and lattice.gain >= _LEAST_BLOCK_GAIN
            settled = (
                self._settle(search, lattice, least_share, _LEAST_BLOCK_GAIN) if lattice and is_worthwhile else set()
            )
            cells = [cell for cell in cells if cell not in settled]
            if not settled:
                tried.update(seeds)
                self._fruitless.update(() if is_worthwhile else (cell.place for cell in cells))
                failures += 1

    def trace_lines(self, places: list[Place], least_share: float) -> None:
        for axis in (COLUMNS, ROWS):
            for line in Search(self._open_cells(places), self.kin_of).lines[axis].values():
                search = Search([cell for cell in line if cell.place not in self.doubts], self.kin_of)
                lattice = lone_line(search, self.index, self.shortlists, axis)
                if lattice and len(lattice.offsets[1 - axis]) >= least_share * len(line):
                    self._settle(search, lattice, least_share, LEAST_LINE_GAIN)

    def _open_cells(self, places: list[Place]) -> list[TableCell]:
        """With those that the author has bound, which lead the way."""
        opened = [p for p in places if p not in self._settled and (p in self.known or p not in self.traces)]
        if opened and opened[0] not in self._cells:
            columns: dict[tuple[int, int], Counter[float]] = defaultdict(Counter)
            for place in places:
                assert place.at
                columns[place.at.column][place.size] += 1
            spans = {column: max(sizes) - min(sizes) for column, sizes in columns.items()}
            self._cells = {p: self._cell(p, columns[at.column], spans[at.column]) for p in opened if (at := p.at)}
        return [self._cells[place] for place in opened]

    def _cell(self, place: Place, column: Counter[float], span: float) -> TableCell:
        assert place.at
        shortlist = self.shortlists[place]
        luck = min(0.5, max(2 * shortlist.luck, 4 * place.chance))
        if (length := column.total()) > 3:
            # In a column of like numbers, it says little that one of them fits.
            alike = max(
                (column[place.size] - 1) / (length + 1),
                place.unit / (3 * (span + place.unit)),
            )
            luck = max(luck, min(0.6, alike))
        cell = TableCell(place, (place.at.row, place.at.column), -math.log(luck))
        if known := self.traces.get(place):
            for lead in (lead for lead in known.leads if lead.fact >= 0):
                identity = int(self.index.identity(lead.fact))
                cell.supports[identity] = Support(lead.fact, lead.power, 0)
                cell.votes, cell.information, cell.promise = [(identity, 0)], _KNOWN_INFORMATION, math.inf
            return cell
        order = greatest(shortlist.probabilities[: shortlist.fitting], shortlist.fitting)
        facts, named = shortlist.facts[order], np.log(shortlist.by_words[order] + 1e-30)
        identities = self.index.identity(facts).tolist()
        found = zip(facts.tolist(), shortlist.powers[order].tolist(), named.tolist(), strict=True)
        # Backwards, so that of two with one identity the likelier is kept.
        cell.supports = dict(zip(identities[::-1], [*map(_support, found)][::-1], strict=True))
        likely = np.log(shortlist.probabilities[order[:_VOTES]] + 1e-30).tolist()
        cell.votes = list(zip(identities, likely, strict=False))
        cell.promise = shortlist.probabilities.item(order[0]) / shortlist.luck if len(order) else 0
        return cell

    def renamed(self, search: Search, lattice: Lattice) -> tuple[Renamed, Renamed]:
        rows = Renaming(search, self.index, self.naming, ROWS, *lattice.offsets).renamed()
        rows.offsets = from_truer_file(search, self.index, rows.offsets, lattice.offsets[COLUMNS])
        return rows, Renaming(
            search, self.index, self.naming, COLUMNS, lattice.offsets[COLUMNS], rows.offsets
        ).renamed()

    def _settle(self, search: Search, found: Lattice, least_share: float, least_gain: float) -> set[TableCell]:
        block = _Block(search, self.index, self.renamed(search, found))
        hits = [hit for fit in block.fits[ROWS].values() for hit in fit.hits]
        at = search.cells[0].place.at
        assert at
        strays = sum(self.headings[at.table].is_of_another_row(cell.place, support.fact) for cell, support in hits)
        # Where no heading names its facts, a block has only its digits to stand on.
        words = [(cell.place, self.index.words(support.fact)) for cell, support in hits]
        by_row = sum(not own.isdisjoint(place.row_words) for place, own in words)
        by_column = sum(not own.isdisjoint(place.column_words) for place, own in words)
        unnamed = sum(count < len(hits) / 2 for count in (by_row, by_column))
        if unnamed and (found.gain < least_gain * (1 + unnamed) or len(hits) < _LEAST_UNNAMED_SHARE * len(block.leads)):
            return set()
        if len(hits) < least_share * len(block.leads) or strays > _MOST_STRAYS * len(hits):
            return set()
        settled = {cell for cell, lead in block.leads.items() if self._judge(block, cell, lead)}
        self._settled.update(cell.place for cell in settled)
        return settled

    def _judge(self, block: _Block, cell: TableCell, lead: Lead) -> bool:
        """Returns whether the cell is done with."""
        place, (row, column) = cell.place, block.fits_of(cell)
        if place in self.traces:
            return True
        assert place.at
        if len(row.hits) < 2 and self.headings[place.at.table].is_anothers(place, lead.fact):
            return False
        beside, fitting = self.row_of(place), self.shortlists[place].fitting_facts
        if place.fits(lead.value) and not self._has_wrong_sign(place, lead, column):
            self.traces[place] = Trace("matches", [lead], is_firm=True)
            self.doubts.pop(place, None)
            return True
        if (
            place in self.doubts
            or has_other_reading(self.index, place, beside, lead.fact, fitting)
            or is_too_coarse(self.index, place, lead)
        ):
            return False
        if any(cell.lines[axis] in lines.displaced for axis, lines in enumerate(block.lines)):
            lead.why = "its heading names this, though its digits are those of another row or column"
            is_usually_named = all(len(lines.named) >= len(lines.displaced) for lines in block.lines)
            self.traces[place] = Trace("disagrees" if is_usually_named else "possible", [lead], is_firm=True)
            return True
        row_share, column_share = (
            len(fit.hits) / block.lengths[axis][cell.lines[axis]] for axis, fit in enumerate((row, column))
        )
        is_row_named, is_column_named = (cell.lines[axis] in lines.named for axis, lines in enumerate(block.lines))
        if not (is_row_named or row_share >= 0.5) or not (
            column_share >= 0.5
            or (is_column_named and column.hits)
            or (is_row_named and len(column.hits) > 3 and column_share > 0.3)
        ):
            return False
        is_near = place.is_near(lead.value) and not place.is_bound
        is_surrounded = min(row_share, column_share) >= _SURROUNDED and min(row.gain, column.gain) > _SURE_LINE_GAIN
        if is_near or (is_surrounded and (place.is_bound or place.is_like(lead.value))):
            self.doubts[place] = lead
        return is_near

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


def _powers(row: Fit, column: Fit) -> list[int]:
    """A unit belongs to a column or, if its cells differ in that, to a row."""
    down, along = ({support.power for cell, support in fit.hits if cell.place.size} for fit in (column, row))
    return sorted(down if len(down) == 1 and len(column.hits) > 2 else down | along)
