"""Offering the key of a sweep for the number that says where one of its points stands."""

from collections.abc import Mapping

from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError
from findings.checks.coordinates import Coordinate, coordinates_of, places_a_point, share_a_sentence
from findings.evidence.expressions import Roots, evaluate
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.matching.matcher import Candidate, Match

_REASON = "it is the key of a value beside it"
_IS_SUBJECT = lazy(r"\b[Aa]n? [a-z]+ of \Z")
"""As in "A dose of 20 gave"."""


def with_keys(proposals: list[Match], known: Mapping[Mention, str], roots: Roots) -> list[Match]:
    """`known` are the numbers that have their sources already."""
    sure = {found.mention: found.candidates[0].expression for found in proposals if found.state == "matches"}
    # What places a point is its key, even if another result has the same number.
    waiting = [found for found in proposals if found.state in ("possible", "unsourced") or _is_placing(found.mention)]
    passages = {found.mention.passage for found in waiting}
    points: dict[tuple[Passage, object], list[tuple[Mention, Coordinate]]] = {}
    for point, expression in {**known, **sure}.items():
        # A row's first cell may be the key of the others.
        for passage in passages & {point.passage, point.passage.row_head}:
            for own in _coordinates(expression, roots):
                points.setdefault((passage, own.size), []).append((point, own))
    for found in waiting:
        key = found.mention
        for point, own in points.get((key.passage, key.printed.value), []):
            if key is point:
                continue
            if key.passage is not point.passage or share_a_sentence(key, point):
                others = [other for other in found.candidates if other.expression != own.expression]
                found.candidates = [Candidate(own.expression, own.size, _REASON, []), *others]
                found.state = "matches" if key.passage is not point.passage or _is_placing(key) else "possible"
                break
    return proposals


def _is_placing(key: Mention) -> bool:
    return places_a_point(key) or bool(_IS_SUBJECT.search(key.before(30)))


def _coordinates(expression: str, roots: Roots) -> list[Coordinate]:
    try:
        return list(coordinates_of(evaluate(expression, roots), expression))
    except (MistakeError, FindingsError):
        return []
