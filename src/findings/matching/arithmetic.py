"""Differences, ratios and relative changes of two values that a sentence or a row brings to mind."""

import re

from findings.matching.facts.index import RECORD, FactIndex
from findings.matching.leads import CHANGE, DIFFERENCE, RATIO, Operation
from findings.matching.places import Place

_COMPARES = re.compile(
    r"(?i)×|Δ|\b(?:points?|pp|by|times|fold|relative|higher|lower|more|less|fewer|faster|slower|better|worse|gap|margin"
    r"|(?:gain|improv|reduc|increas|decreas|drop|differ|advantage|outperform|overhead|retain|speed|degrad)\w*)\b"
)
_SUMS_UP = re.compile(r"(?i)\b(?:total|sum|all|overall|mean|average|avg|ratio|share|delta|change|diff|rate)\b")
_CUED = 2.5
"""Arithmetic is so much more likely beside such words."""
_OTHER_MEASURE, _FAR_APART, _UNLIKE = 0.4, 0.25, 0.02
"""The odds of a pair, against one measure of two things that differ in one way: two measures of one thing; one measure
of things that differ in several ways; anything else."""


def says_derived(place: Place) -> bool:
    heads = " ".join(place.headings)
    return bool(_COMPARES.search(heads) or _SUMS_UP.search(heads) or place.mention.printed.sign)


def compares(place: Place) -> bool:
    around = place.mention.before(40) + place.mention.printed.after + place.mention.after(30)
    return bool(_COMPARES.search(around)) or place.mention.printed.sign == "+"


def operations_for(place: Place) -> list[tuple[Operation, int, float]]:
    """What its unit allows: each operation, the power of ten that it is printed in, and its odds."""
    unit = place.mention.printed.after + place.mention.after(20)
    if place.at and not says_derived(place):
        return []
    if re.match(r"\s?[×x]\B|\s?[×x]\s|x\b|[- ](?:times|fold)\b", unit):
        ways = [(RATIO, 0, 1.0)]
    elif re.match(r"[- ]?(?:pp\b|percentage|points?\b|pts\b)", unit):
        ways = [(DIFFERENCE, 0, 0.8), (DIFFERENCE, 2, 0.2)]
    elif place.is_percent:
        ways = [(DIFFERENCE, 0, 0.2), (RATIO, 2, 0.3), (CHANGE, 2, 0.5)]
    else:
        ways = [(DIFFERENCE, 0, 0.4), (RATIO, 0, 0.1)] if place.has_fraction else []
    cue = _CUED if compares(place) else 1
    return [(operation, power, odds * cue) for operation, power, odds in ways]


def are_parallel(index: FactIndex, first: int, second: int) -> bool:
    """Whether they are one measure of two things that differ in one way."""
    one, other = index.measure_of(first), index.measure_of(second)
    return first != second and one[:2] == other[:2] and len(index.marks(first) ^ index.marks(second)) <= 3


def comparability(index: FactIndex, first: int, second: int) -> float:
    if first < 0 or second < 0:
        return _OTHER_MEASURE
    one, other = index.measure_of(first), index.measure_of(second)
    if index.kin.item(RECORD, first) == index.kin.item(RECORD, second):
        return 1 if one.labels == other.labels and one.part[:1] != "#" else _OTHER_MEASURE
    if one[:2] != other[:2]:
        return _OTHER_MEASURE if one.labels == other.labels else _UNLIKE
    return 1 if are_parallel(index, first, second) else _FAR_APART
