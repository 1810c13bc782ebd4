"""The last cells of a table. Any three traced corners of a rectangle say which fact the fourth is."""

from collections import Counter, defaultdict

import numpy as np

from findings.matching.leads import Lead, Trace, lead_to
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.tables.blocks import TableTracing
from findings.matching.tables.lookalikes import is_reordered
from findings.matching.tables.renaming import nearest_power

_MOST_CORNERS = 8
_LEAST_TRACED = 0.5
"""Of the other cells in its row, and in its column."""
_NAMED = 0.3
_WHY = "the cells in its row and its column lead here"


def complete(tracing: TableTracing, places: list[Place]) -> None:
    traced: dict[tuple[int, tuple[int, int]], Lead] = {}
    rows, columns = defaultdict[int, list[Place]](list), defaultdict[tuple[int, int], list[Place]](list)
    for place in places:
        assert place.at
        rows[place.at.row].append(place)
        columns[place.at.column].append(place)
        if (trace := tracing.traces[place]).state == "matches" and trace.leads and trace.leads[0].fact >= 0:
            traced[place.at.row, place.at.column] = trace.leads[0]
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


def _fourth(tracing: TableTracing, place: Place, corners: list[tuple[Lead, Lead, Lead]]) -> Lead | None:
    if not corners:
        return None
    index = tracing.index
    facts = index.find(index.identity[[[lead.fact for lead in three] for three in corners]] @ np.array([1, 1, -1]))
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
    is_excused = is_too_coarse(index, place, lead) or is_reordered(index, row, lead.fact, shortlist.fitting_facts)
    is_expected = is_surrounded or (is_named and tracing.traces[place].state != "matches")
    if is_expected and place.is_near(lead.value) and place.size and not is_excused:
        tracing.doubts[place] = lead
