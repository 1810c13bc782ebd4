"""What the numbers that stand with one, and have their sources, say for a source of its own."""

from findings.matching.facts.index import COLUMN, RECORD, FactIndex
from findings.matching.misnaming import names_measure
from findings.matching.places import Place
from findings.matching.tables.blocks import TableTracing
from findings.matching.weighing import Weighing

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
