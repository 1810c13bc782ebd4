"""From the case for each number to its state. The bar rises with how often numbers that are not there would pass it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from findings.matching.company import are_in_line, is_borne_out
from findings.matching.leads import Lead, Trace, Traces
from findings.matching.misnaming import names_a_sibling, names_another_measure
from findings.matching.places import Place
from findings.matching.shortlists import WINDOW
from findings.matching.slips import slip_for
from findings.matching.tables.blocks import TableTracing
from findings.matching.weighing import NAMED, STRONG, Weighing

_LOWEST_BAR = 2.5
_MOST_BY_CHANCE = 0.08
"""Of the matches outside tables, the share that decoys may equal."""
_BAR_FOR_WHOLES, _BAR_FOR_CELLS, _BAR_FOR_LABELS = 1.6, 5, 16
"""Times the bar. A cell that no block has claimed, or a number in a heading, is seldom a result that was saved."""
_BAR_IF_BORNE_OUT = 0.6
"""And where its sentence speaks for the source in a second way."""
_OFFERED, _UNMISTAKABLE = 0.1, 500.0
"""Scores: worth showing to a person; enough with nothing else."""
_FEWEST_STRONG = 3
_LEAST_FOUND = 0.4
_LEAST_AGREEMENT, _LEAST_AGREEMENT_IF_VAGUE = 0.7, 0.9
"""Where several values fit, the share of their probability that one must hold."""
_OUTWEIGHED = 3.0
"""A slip need be only so much less likely than a fit to keep the number from matching."""
_OVERSHADOWED = 15.0
"""Nor does a weak fit match beside a near value that was so much more expected."""


def are_related(weighings: Mapping[Place, Weighing], traces: Traces) -> bool:
    """Whether these results are this paper's at all: more of its long numbers score well than their decoys do."""
    firm = {place.size for place, trace in traces.items() if trace.is_firm}
    long = {place: weighing for place, weighing in weighings.items() if not place.is_round and not place.is_bound}
    strong = {place.size for place, weighing in long.items() if weighing.is_strong}
    lucky = (np.array([weighing.decoys for weighing in long.values()]) >= STRONG).sum() / (2 * WINDOW)
    return bool(len(strong) + len(firm) / 2 - 3 * lucky >= min(_FEWEST_STRONG, len(long) / 4))


def _bar(weighings: Mapping[Place, Weighing], traces: Traces) -> float:
    scores = np.array([weighing.score for weighing in weighings.values()])
    decoys = np.concatenate([weighing.decoys for weighing in weighings.values()])
    bar, firm = _LOWEST_BAR, sum(trace.is_firm for trace in traces.values())

    def by_chance(bar: float) -> float:
        # With few decoys, seeing none pass is no proof that none would.
        return float((decoys >= bar).sum() / (2 * WINDOW) + min(0.5, min(STRONG, len(scores)) / bar))

    while bar < 1e5 and by_chance(bar) > _MOST_BY_CHANCE * ((scores >= bar).sum() + firm / 4):
        bar *= 1.3
    return bar


def decide(weighings: Mapping[Place, Weighing], tabled: TableTracing) -> None:
    if not weighings:
        return
    traces, doubts = tabled.traces, tabled.doubts
    is_related, bar = are_related(weighings, traces), _bar(weighings, traces)
    for place, weighing in weighings.items():
        offered = weighing.fitting if weighing.score > _OFFERED else []
        doubt = doubts.get(place)
        own_bar = bar * _times_the_bar(
            place, has_second_witness=bool(offered) and is_borne_out(tabled, place, weighing)
        )
        is_found = _matches(place, weighing, bar, own_bar) and not _is_misnamed(tabled, place, offered[0])
        if is_related and doubt and is_found and _is_two_ways(tabled, weighing, doubt):
            traces[place] = Trace("possible", offered)
        elif is_related and doubt and (place.is_near(doubt.value) or not is_found):
            traces[place] = Trace("disagrees", [doubt, *offered])
        elif is_related and is_found:
            traces[place] = _found(place, offered)
        elif is_related and (meant := slip_for(tabled, place, weighing)):
            traces[place] = Trace("disagrees", [meant, *offered])
        else:
            traces[place] = Trace("possible" if offered else "unsourced", offered)
    _doubt_strays(weighings, traces)
    _doubt_ends(weighings, traces)


def _is_two_ways(tabled: TableTracing, weighing: Weighing, doubt: Lead) -> bool:
    """Whether a cell fits too well for a slip, and not by having the value beside its own."""
    facts = [doubt.fact, weighing.fitting[0].fact]
    return weighing.is_strong and min(facts) >= 0 and not are_in_line(tabled.index, *facts)


def _found(place: Place, offered: list[Lead]) -> Trace:
    """The best lead may fit only as arithmetic on rounded numbers, which is a slip too."""
    exact = [lead for lead in offered if place.fits(lead.value)]
    if exact and exact[0].probability > offered[0].probability / 10:
        return Trace("matches", exact)
    return Trace("possible" if place.is_vague else "disagrees", offered)


def _is_misnamed(tabled: TableTracing, place: Place, lead: Lead) -> bool:
    if place.at:
        beside = (tabled.traces.get(other) for other in tabled.row_of(place) if other.headings != place.headings)
        is_taken = lead.fact in [trace.leads[0].fact for trace in beside if trace and trace.is_firm and trace.leads]
        return (is_taken and lead.fact >= 0) or tabled.headings[place.at.table].is_anothers(place, lead.fact)
    return names_a_sibling(tabled.index, place, lead) or names_another_measure(tabled.naming, place, lead)


def _doubt_strays(weighings: Mapping[Place, Weighing], traces: Traces) -> None:
    """Where little else of its column is found, a cell that seems to be has more likely met a value by chance."""
    columns = defaultdict(list)
    for place in traces:
        if place.at:
            columns[place.at.table, place.at.column].append(place)
    for cells in columns.values():
        if len(cells) <= 3 or sum(traces[place].state == "matches" for place in cells) >= _LEAST_FOUND * len(cells):
            continue
        for place in cells:
            weighing = weighings.get(place) if traces[place].state != "unsourced" else None
            if weighing and weighing.score < _UNMISTAKABLE and weighing.support < NAMED:
                traces[place] = Trace("possible" if weighing.fitting else "unsourced", weighing.fitting)


def _doubt_ends(weighings: Mapping[Place, Weighing], traces: Traces) -> None:
    """Short ends of an interval bear each other out too easily, so they match only if their estimate has a source."""
    for place in weighings:
        is_adrift = place.centre and traces[place.centre].state not in ("matches", "disagrees")
        if is_adrift and place.figures < 3 and traces[place].state == "matches":
            traces[place] = Trace("possible", traces[place].leads)


def _times_the_bar(place: Place, *, has_second_witness: bool) -> float:
    if has_second_witness:
        return _BAR_IF_BORNE_OUT
    if place.is_label:
        return _BAR_FOR_LABELS
    return _BAR_FOR_CELLS if place.at else 1 if place.has_fraction or place.is_percent else _BAR_FOR_WHOLES


def _matches(place: Place, weighing: Weighing, bar: float, own_bar: float) -> bool:
    may_be_short = (place.at or place.has_fraction) and not place.is_label and bar < 3 * _LOWEST_BAR
    is_named = may_be_short and weighing.support >= NAMED and weighing.score > _OFFERED
    if not is_named and weighing.score < own_bar:
        return False
    if weighing.agreement < (_LEAST_AGREEMENT_IF_VAGUE if place.is_vague else _LEAST_AGREEMENT):
        return False
    is_overshadowed = weighing.rival and weighing.rival.probability > _OVERSHADOWED * weighing.support
    return not (_OUTWEIGHED * weighing.slip > weighing.support or (is_overshadowed and weighing.score < STRONG / 2))
