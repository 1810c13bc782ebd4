"""The rules of statistics, and applying them to a paper."""

import re
from collections.abc import Iterator
from dataclasses import replace

from findings.base.problems import Problem
from findings.checks.evaluation import Evaluated
from findings.checks.statistics.reports import Reported
from findings.checks.statistics.rules import (
    false_significance,
    outside_interval,
    p_against_statistic,
    wrong_percentage,
)
from findings.manuscript.model import Manuscript, Passage, grids_in

OF_STATISTICS = [p_against_statistic.check, outside_interval.check, false_significance.check, wrong_percentage.check]


# Most passages have none of these, and a paper without any need not load the readers.
_MAY_REPORT = re.compile(r"[=<>≤≥⩽⩾%]|\\[lg]|\d\W{0,4}[(\[]|cent|CI|range|IQR")


def contradictions(manuscript: Manuscript, front: list[Passage] | None = None) -> Iterator[tuple[Reported, Problem]]:
    """Each with the number that it is reported at."""
    passages = list(dict.fromkeys([*manuscript.passages(), *(front or ())]))
    grids = list(grids_in([*manuscript.abstract, *manuscript.blocks]))
    if not grids and not any(_MAY_REPORT.search(passage.text.value) for passage in passages):
        return
    from findings.checks.statistics.reading.paper import reports_in

    reports = reports_in(passages, grids)
    for check in OF_STATISTICS:
        for about, problem in check.problems(reports):
            assert isinstance(about, Reported)
            yield about, problem


def contradictions_in_study(manuscript: Manuscript, evaluated: list[Evaluated]) -> Iterator[Problem]:
    """Where a number is already known to be wrong, it is mended first. Another's mistake may be quoted."""
    typed = {each.passage: each for each in evaluated if each.row is None}
    for about, problem in contradictions(manuscript, list(typed)):
        if not (passage := typed.get(about.passage)):
            yield problem
        elif not any(about.is_beside(bound.mention) for bound in passage.numbers if not bound.agrees):
            quoted = (mention for binding in passage.bindings if binding.kind == "from" for mention in binding.mentions)
            yield replace(problem, severity="note") if any(map(about.is_at, quoted)) else problem
