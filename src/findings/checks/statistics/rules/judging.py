"""How far a contradiction can be trusted to be the paper's, and not a misreading of it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from findings.checks.rule import Breach
from findings.checks.statistics.reports import Report

R = TypeVar("R", bound=Report)

_FEWEST_PEERS = 3


def judged(reports: list[R], judge: Callable[[R], Breach | None]) -> Iterator[Breach]:
    """Numbers that only stand together are held to each other where nearly all that stand so do fit.

    A column that mostly fails was probably made in a way that the paper does not state, so it gets notes.
    """
    breaches = [(report, judge(report)) for report in reports]
    failing = Counter(report.column for report, breach in breaches if breach)
    holding = Counter(report.column for report, breach in breaches if not breach)
    for report, breach in breaches:
        fails, holds = failing[report.column], holding[report.column]
        if breach and (report.is_sure or holds >= _FEWEST_PEERS * fails):
            if report.points_to_note:
                yield replace(breach, hint="The table's note on it may explain it.", severity="note")
            elif report.column is not None and fails >= _FEWEST_PEERS and fails > holds:
                yield replace(breach, hint="Most in its column do not fit: say how they were made.", severity="note")
            else:
                yield breach
