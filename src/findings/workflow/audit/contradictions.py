"""Marking the numbers that are impossible beside their neighbours."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping

from findings.base.problems import Problem
from findings.checks.statistics.catalogue import Contradiction
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.workflow.audit.report import AuditedContradiction, AuditedNumber


def mark_contradictions(found: list[Contradiction], numbers: Mapping[Mention, AuditedNumber]) -> list[Problem]:
    """Each error makes one number disagree. The rest are returned, as notes."""
    within: dict[Passage, list[Mention]] = {}
    for mention in numbers:
        within.setdefault(mention.passage, []).append(mention)
    notes = []
    for contradiction in found:
        problem, involved = contradiction.problem, [numbers[mention] for mention in _mentions(contradiction, within)]
        if problem.severity == "note" or not involved:
            notes.append(problem)
            continue
        blamed = _likeliest_wrong(involved)
        blamed.state = "disagrees"
        blamed.contradictions.append(AuditedContradiction(problem.code, problem.message, problem.hint))
    return notes


def _mentions(contradiction: Contradiction, within: Mapping[Passage, list[Mention]]) -> Iterator[Mention]:
    for number in contradiction.numbers:
        mentions = within.get(number.passage, [])
        at = bisect_right(mentions, number.start, key=lambda mention: mention.end)
        yield from filter(number.is_at, mentions[at : at + 1])


def _likeliest_wrong(involved: list[AuditedNumber]) -> AuditedNumber:
    """The one that the results contradict, or else the only one that they do not bear out."""
    differing = [number for number in involved if number.differs_from_source]
    untraced = [number for number in involved if number.state != "matches"]
    return (differing or (untraced if len(untraced) == 1 else involved))[0]
