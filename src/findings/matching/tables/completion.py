"""The last cells of a table. Any three traced corners of a rectangle say which fact the fourth is."""

from collections import Counter, defaultdict

import numpy as np

from findings.matching.facts.index import COLUMN
from findings.matching.leads import Lead, Trace, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.tables.blocks import TableTracing
from findings.matching.tables.lookalikes import has_other_reading
from findings.matching.tables.renaming import nearest_power
from findings.matching.words import words_in

_MOST_CORNERS = 8
_LEAST_TRACED = 0.5
"""Of the other cells in its row, and in its column."""
_NAMED = 0.3
_WHY = "the cells in its row and its column lead here"
_WHY_NAMED = "its row names this, as the other rows do in its column"
_FEWEST_KNOWN, _LEAST_KNOWN = 3, 0.4
_Traced = dict[tuple[int, tuple[int, int]], Lead]


def complete(tracing: TableTracing, places: list[Place]) -> None:
    traced: _Traced = {}
    rows, columns = defaultdict[int, list[Place]](list), defaultdict[tuple[int, int], list[Place]](list)
    for place in places:
        assert place.at
        rows[place.at.row].append(place)
        columns[place.at.column].append(place)
        if (trace := tracing.traces[place]).state == "matches" and trace.leads and trace.leads[0].fact >= 0:
            traced[place.at.row, place.at.column] = trace.leads[0]
    for cells in columns.values():
        _by_row_heading(tracing, cells, traced)
    # A cell that disagrees still says what its row is about.
    traced = {
        p.at[1:]: tracing.doubts[p] for p in places if p.at and p in tracing.doubts and tracing.doubts[p].fact >= 0
    } | traced
    for place in places:
        assert place.at
        trace, (_, row, column) = tracing.traces[place], place.at
        if trace.is_firm or place in tracing.doubts or place.is_bound:
            continue
        along = [at.column for other in rows[row] if (at := other.at) and other is not place and at[1:] in traced]
        down = [at.row for other in columns[column] if (at := other.at) and other is not place and at[1:] in traced]
        down = sorted(down, key=lambda other: abs(other - row))
        corners = [
            (traced[row, c], traced[r, column], traced[r, c])
            for r in down[:_MOST_CORNERS]
            for c in along[:_MOST_CORNERS]
            if (r, c) in traced
        ]
        if lead := _fourth(tracing, place, corners):
            shares = len(along) / (len(rows[row]) - 1), len(down) / (len(columns[column]) - 1)
            _judge(tracing, place, lead, rows[row], is_surrounded=min(shares) >= _LEAST_TRACED)


def _by_row_heading(tracing: TableTracing, column: list[Place], traced: _Traced) -> None:
    """Where a column's traced cells are the records that their rows name, so are the others, whatever their digits."""
    index = tracing.index
    known = {place: traced[place.at[1:]] for place in column if place.at and place.at[1:] in traced}
    groups = {int(index.kin[COLUMN, lead.fact]) for lead in known.values()}
    if len(groups) != 1 or len(known) < max(_FEWEST_KNOWN, _LEAST_KNOWN * len(column)) or len(known) == len(column):
        return
    if not (siblings := index.siblings(next(iter(known.values())).fact)):
        return
    words = {fact: words_in(index.record_of(fact).labels) for fact in siblings}
    shared = frozenset.intersection(*words.values())

    def named(place: Place) -> list[int]:
        return [fact for fact, own in words.items() if set() < own - shared <= set(place.row_words)]

    if sum(named(place) == [lead.fact] for place, lead in known.items()) < max(_FEWEST_KNOWN, 0.7 * len(known)):
        return
    asked = Counter(fact for place in column for fact in named(place))
    for place in column:
        facts = named(place)
        if tracing.traces[place].state in ("possible", "unsourced") and len(facts) == 1 and asked[facts[0]] == 1:
            powers = sorted({lead.power for lead in known.values()})
            lead = lead_to(index, facts[0], nearest_power(place, index.value[facts[0]], powers), _WHY_NAMED)
            if not (tracing.traces[place].is_firm or place.is_bound or place in tracing.doubts):
                _judge(tracing, place, lead, tracing.row_of(place), is_surrounded=True)


def _fourth(tracing: TableTracing, place: Place, corners: list[tuple[Lead, Lead, Lead]]) -> Lead | None:
    if not corners:
        return None
    index = tracing.index
    facts = index.find(index.identity([[lead.fact for lead in three] for three in corners]) @ np.array([1, 1, -1]))
    # Corners that repeat a fact would give a neighbour's own.
    votes = Counter(
        f for f, three in zip(facts.tolist(), corners, strict=True) if f >= 0 and all(f != c.fact for c in three)
    )
    for fact, count in votes.most_common(1):
        if count > 0.6 * votes.total() and count >= min(2, len(corners)):
            powers = sorted({beside.power + above.power - opposite.power for beside, above, opposite in corners})
            return lead_to(index, fact, nearest_power(place, index.value[fact], powers), _WHY)
    return None


def _judge(tracing: TableTracing, place: Place, lead: Lead, row: list[Place], *, is_surrounded: bool) -> None:
    assert place.at
    index, shortlist = tracing.index, tracing.shortlists[place]
    if tracing.headings[place.at.table].is_anothers(place, lead.fact):
        return
    if place.fits(lead.value):
        if is_surrounded or place.figures > 2:
            tracing.traces[place] = Trace("matches", [lead], is_firm=True)
        return
    is_named = shortlist.probabilities[shortlist.facts == lead.fact].sum() >= _NAMED
    is_excused = is_too_coarse(index, place, lead) or has_other_reading(
        index, place, row, lead.fact, shortlist.fitting_facts
    )
    is_open = tracing.traces[place].state != "matches"
    is_expected = place.is_near(lead.value) and (is_surrounded or (is_named and is_open))
    # Far from its value, a cell disagrees only if its row alone names that, and nothing else is likely.
    fits_another = shortlist.probabilities[: shortlist.fitting].sum() > shortlist.luck / 2 and place.figures > 1
    is_headed = tracing.headings[place.at.table].heads_alone(place, lead.fact)
    is_expected |= is_surrounded and is_open and is_headed and place.is_like(lead.value) and not fits_another
    if is_expected and place.size and not is_excused:
        tracing.doubts[place] = lead
