"""From the case for each number to its state. The bar rises with how often numbers that are not there would pass it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from findings.matching.leads import Trace, Traces
from findings.matching.places import Place
from findings.matching.precision import is_too_coarse
from findings.matching.shortlists import WINDOW
from findings.matching.tables.blocks import TableTracing
from findings.matching.weighing import Weighing

_LOWEST_BAR = 4.0
_MOST_BY_CHANCE = 0.08
"""Of the matches outside tables, the share that decoys may equal. Most of those are settings, and are right anyway."""
_STRONG = 15.0
_FEWEST_STRONG = 3
_OFFERED = 0.1
_NAMED = 0.3
"""A value this probable before its digits were seen needs no long number to confirm it."""
_UNMISTAKABLE = 500.0
_LEAST_AGREEMENT = 0.6
_OUTWEIGHED = 2.5
_SLIP_ODDS = 4.0
_LEAST_RIVAL = 0.05


def are_related(weighings: Mapping[Place, Weighing], traces: Traces) -> bool:
    """Whether these results are this paper's at all: more of its long numbers score well than their decoys do."""
    firm = {place.size for place, trace in traces.items() if trace.is_firm}
    long = {place: weighing for place, weighing in weighings.items() if not place.is_round and not place.is_bound}
    strong = {place.size for place, weighing in long.items() if weighing.score >= _STRONG}
    lucky = sum((weighing.decoys >= _STRONG).mean() for weighing in long.values())
    return bool(len(strong) + len(firm) / 2 - 3 * lucky >= min(_FEWEST_STRONG, len(long) / 4))


def _bar(weighings: Mapping[Place, Weighing], traces: Traces) -> float:
    scores = np.array([weighing.score for weighing in weighings.values()])
    decoys = np.concatenate([weighing.decoys for weighing in weighings.values()])
    bar, firm = _LOWEST_BAR, sum(trace.is_firm for trace in traces.values())
    while bar < 1e5 and (decoys >= bar).sum() / (2 * WINDOW) + min(
        0.5, min(15, len(scores)) / bar
    ) > _MOST_BY_CHANCE * ((scores >= bar).sum() + firm / 4):
        bar *= 1.3
    return bar


def decide(weighings: Mapping[Place, Weighing], tabled: TableTracing) -> None:
    if not weighings:
        return
    index, traces, doubts = tabled.index, tabled.traces, tabled.doubts
    is_related, bar = are_related(weighings, traces), _bar(weighings, traces)
    for place, weighing in weighings.items():
        firsts = [lead.fact for lead in weighing.fitting[:1]]
        is_stray = place.at and any(tabled.headings[place.at.table].is_anothers(place, fact) for fact in firsts)
        offered = weighing.fitting if weighing.score > _OFFERED else []
        doubt = doubts.get(place)
        if is_related and doubt and (place.is_near(doubt.value) or not _matches(place, weighing, bar)):
            traces[place] = Trace("disagrees", [doubt, *offered])
        elif is_related and _matches(place, weighing, bar) and not is_stray:
            traces[place] = Trace("matches", offered)
        elif (
            is_related
            and weighing.rival
            and _is_slip(place, weighing)
            and not is_too_coarse(index, place, weighing.rival)
        ):
            traces[place] = Trace("disagrees", [weighing.rival, *offered])
        else:
            traces[place] = Trace("possible" if offered else "unsourced", offered)
    _doubt_strays(weighings, traces)


def _doubt_strays(weighings: Mapping[Place, Weighing], traces: Traces) -> None:
    """Where little else of its column is found, a cell that seems to be has more likely met a value by chance."""
    columns = defaultdict(list)
    for place, trace in traces.items():
        if place.at:
            columns[place.at.table, place.at.column].append((place, trace))
    for cells in columns.values():
        if len(cells) > 3 and sum(trace.state == "matches" for _, trace in cells) < 0.4 * len(cells):
            for place, trace in cells:
                if (
                    place in weighings
                    and trace.state != "unsourced"
                    and weighings[place].score < _UNMISTAKABLE
                    and weighings[place].support < _NAMED
                ):
                    offered = weighings[place].fitting
                    traces[place] = Trace("possible" if offered else "unsourced", offered)


def _matches(place: Place, weighing: Weighing, bar: float) -> bool:
    needed = bar * (10 if place.is_label else 3 if place.at else 1)
    is_named = (
        (place.at or place.has_fraction) and bar < 2 * _LOWEST_BAR and weighing.support >= _NAMED and not place.is_label
    )
    is_outweighed = (
        weighing.rival
        and weighing.rival.probability > _OUTWEIGHED * weighing.support
        and place.is_near(weighing.rival.value)
    )
    return bool((weighing.score >= needed or is_named) and weighing.agreement >= _LEAST_AGREEMENT and not is_outweighed)


def _is_slip(place: Place, weighing: Weighing) -> bool:
    assert weighing.rival
    if (
        place.is_vague
        or place.is_label
        or place.figures < 3 - bool(place.at)
        or not (place.has_fraction or place.at or not place.is_round)
    ):
        return False
    return weighing.rival.probability >= _LEAST_RIVAL and weighing.slip >= _SLIP_ODDS * (
        weighing.chance + weighing.support / 2
    )
