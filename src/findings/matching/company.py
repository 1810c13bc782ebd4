"""What the numbers that stand with one, and have their sources, say for a source of its own."""

from findings.matching.facts.index import CELL, COLUMN, RECORD, FactIndex
from findings.matching.leads import Trace, lead_to
from findings.matching.misnaming import names_measure
from findings.matching.places import Place
from findings.matching.tables.blocks import TableTracing
from findings.matching.weighing import Weighing

_WHY_OTHER_END = "the other end of its range may come from the same values"
_UNRIVALLED = 0.93
"""The share that one value must hold of all that fit."""


def is_borne_out(tabled: TableTracing, place: Place, weighing: Weighing) -> bool:
    """Whether a sentence names the best fit's measure, or has another number from its record or its column."""
    index, fact = tabled.index, weighing.fitting[0].fact
    if place.at or place.is_label or fact < 0 or weighing.agreement < _UNRIVALLED:
        return False
    return names_measure(index, place, fact) or any(
        are_in_line(index, fact, other) for other in facts_beside(tabled, place) if other != fact
    )


def facts_beside(tabled: TableTracing, place: Place) -> list[int]:
    traces = (tabled.traces.get(other) for other in (tabled.row_of(place) if place.at else place.beside))
    facts = (trace.leads[0].fact for trace in traces if trace and trace.state == "matches" and trace.leads)
    return [fact for fact in facts if fact >= 0]


def are_in_line(index: FactIndex, one: int, other: int) -> bool:
    return any(index.kin[kinship, one] == index.kin[kinship, other] for kinship in (RECORD, COLUMN))


def offer_other_end(tabled: TableTracing, place: Place) -> None:
    """Where one end of a range has a source, another part of that same measure is offered for the other end."""
    index, traces, step = tabled.index, tabled.traces, {"low": 1, "high": -1}.get(place.role)
    if not step or traces[place].state != "unsourced" or traces[place].is_firm:
        return
    for lead in (
        lead for other in place.beside if other.order == place.order + step for lead in traces[other].leads[:1]
    ):
        for fact in tabled.shortlists[place].fitting_facts if lead.fact >= 0 else ():
            is_counterpart = fact != lead.fact and index.kin[CELL, fact] == index.kin[CELL, lead.fact]
            if is_counterpart and place.fits((found := lead_to(index, fact, lead.power, _WHY_OTHER_END)).value):
                traces[place] = Trace("possible", [found])
                return
