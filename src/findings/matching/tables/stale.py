"""Tables from another run. Few digits agree, so only the headings, the shape and near values say what they are."""

import math
from collections import Counter, defaultdict

import numpy as np

from findings.matching.leads import Trace, Traces, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.tables.blocks import TableTracing
from findings.matching.tables.lattice import COLUMNS, ROWS, Lattice, Offsets, Search, Support, TableCell, identity_at
from findings.matching.tables.renaming import Renaming, nearest_power

_VOTES = 40
_FEWEST_CELLS = 6
_LEAST_GAIN = 6.0
_LEAST_NEAR = 0.6
_MOST_PRINTED_ELSEWHERE = 0.75
"""If the paper prints these facts rightly in another table, this one is of another experiment, and not stale."""
_WHY = "the table's headings name these values, and most of its numbers are near them"


def trace_stale(tracing: TableTracing, places: list[Place]) -> None:
    open_places = [place for place in places if place not in tracing.traces and not place.is_bound]
    while len(open_places) >= _FEWEST_CELLS:
        search = Search(_near_cells(tracing, open_places), tracing.kin_of)
        lattice = search.best(search.seeds(set()))
        if not lattice or lattice.gain < _LEAST_GAIN or not _report(tracing, search, _named_only(tracing, search, lattice)):
            return
        open_places = [place for place in open_places if place not in tracing.traces]


def _near_cells(tracing: TableTracing, places: list[Place]) -> list[TableCell]:
    columns, cells = defaultdict(list), []
    for place in places:
        assert place.at
        columns[place.at.column].append(place.size)
    for place in places:
        assert place.at
        shortlist, sizes = tracing.shortlists[place], columns[place.at.column]
        span = max(max(sizes) - min(sizes), 0.5 * place.size, 8 * place.unit)
        gaps = np.maximum(abs(abs(shortlist.values) - place.size), max(place.unit, 0.01 * place.size))
        information = np.log(1 + 2 * span / gaps)
        named = np.log(shortlist.by_words + 1e-30)
        cell = TableCell(place, (place.at.row, place.at.column), 2)
        for at in np.argsort(-(named + information / 2), kind="stable")[:_VOTES].tolist():
            identity = int(tracing.index.identity[shortlist.facts[at]])
            cell.supports.setdefault(identity, Support(int(shortlist.facts[at]), int(shortlist.powers[at]), information[at], named[at]))
            cell.votes.append((identity, named[at]))
        cell.promise = math.exp(cell.votes[0][1]) * place.figures if cell.votes else 0
        cells.append(cell)
    return cells


def _named_only(tracing: TableTracing, search: Search, lattice: Lattice) -> Lattice:
    """Each row as its words alone would have it; and of all lines, only those whose heading names their facts."""
    index, (rows, columns) = tracing.index, lattice.offsets
    renaming = Renaming(search, index, tracing.naming, ROWS, rows, columns)
    by_name: Offsets = {}
    if found := renaming.siblings():
        crossing, siblings = found
        for cell in search.lines[COLUMNS][crossing]:
            probabilities = renaming.by_words(cell.place, siblings)
            if probabilities.max() > 0.6:
                by_name[cell.lines[ROWS]] = int(index.identity[siblings[probabilities.argmax()]]) - columns[crossing]
    repeats = Counter(by_name.values())
    by_name = {row: offset for row, offset in by_name.items() if repeats[offset] == 1}
    named: list[Offsets] = [{}, {}]
    for cell in search.cells:
        identity = identity_at(Lattice(0, (by_name, columns)), cell)
        if identity is not None and (fact := int(index.find(np.array(identity)))) >= 0:
            own = index.words(fact) - renaming.shared
            for axis, heading in ((ROWS, cell.place.row_words), (COLUMNS, cell.place.column_words)):
                if not own.isdisjoint(heading):
                    named[axis][cell.lines[axis]] = (by_name, columns)[axis][cell.lines[axis]]
    repeats = Counter(named[COLUMNS].values())
    return Lattice(lattice.gain, (named[ROWS], {column: offset for column, offset in named[COLUMNS].items() if repeats[offset] == 1}))


def _report(tracing: TableTracing, search: Search, lattice: Lattice) -> bool:
    index, (rows, columns) = tracing.index, lattice.offsets
    leads = {}
    for column, offset in columns.items():
        powers = [power for power, _ in Counter(s.power for _, s in search.fit(COLUMNS, column, offset, rows).hits).most_common(1)]
        for cell in search.lines[COLUMNS][column] if powers else ():
            if (identity := identity_at(lattice, cell)) is not None and (fact := int(index.find(np.array(identity)))) >= 0:
                leads[cell.place] = lead_to(index, fact, nearest_power(cell.place, index.value[fact], powers), _WHY)
    telling = {place: lead for place, lead in leads.items() if place.figures > 1}
    if len(rows) < 3 or len(columns) < 2 or len(telling) < _FEWEST_CELLS:
        return False
    printed = {trace.leads[0].stored for trace in tracing.traces.values() if trace.leads and trace.state == "matches"}
    if sum(lead.stored in printed for lead in telling.values()) > _MOST_PRINTED_ELSEWHERE * len(telling):
        return False
    if sum(place.is_near(lead.value) for place, lead in telling.items()) < _LEAST_NEAR * len(telling):
        return False
    for place, lead in leads.items():
        state = "matches" if place.fits(lead.value) else "possible" if is_too_coarse(index, place, lead) else "disagrees"
        tracing.traces[place] = Trace(state, [lead], is_firm=True, stale_table=True)  # type: ignore[arg-type]
        tracing.doubts.pop(place, None)
    return True


def mark_if_stale(places: list[Place], traces: Traces) -> None:
    """However they were found, so many disagreements in one table are one fault."""
    states = Counter(traces[place].state for place in places)
    if states["disagrees"] >= max(_FEWEST_CELLS, states["matches"]):
        for place in places:
            traces[place].stale_table = True
