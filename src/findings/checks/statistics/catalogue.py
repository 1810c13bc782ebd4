"""The rules of statistics, and applying them to a paper."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from findings.base.problems import Problem
from findings.checks.statistics.reports import Reported
from findings.checks.statistics.rules import (
    false_significance,
    outside_interval,
    p_against_statistic,
    wrong_percentage,
)
from findings.manuscript.model import Manuscript, Passage, grids_in

if TYPE_CHECKING:
    from findings.checks.evaluation import Evaluated

OF_STATISTICS = [p_against_statistic.check, outside_interval.check, false_significance.check, wrong_percentage.check]


# A paper with none of these, and no table, need not load the readers.
_MAY_REPORT = re.compile(r"[=<>≤≥⩽⩾%]|\\[lg]|\d\W{0,4}[(\[]|cent|CI|range|IQR")


@dataclass
class Contradiction:
    numbers: list[Reported]
    """Any of them may be the wrong one. The problem is placed at the first."""
    problem: Problem


@dataclass
class Consistency:
    reports: int = 0
    """How many tests, intervals, percentages and claims of significance were read."""
    contradictions: list[Contradiction] = field(default_factory=list)


def examine_statistics(
    manuscript: Manuscript, front: Iterable[Passage] = (), *, decimal_comma: bool = False
) -> Consistency:
    passages = list(dict.fromkeys([*manuscript.passages(), *front]))
    grids = list(grids_in([*manuscript.abstract, *manuscript.blocks]))
    if not grids and not any(_MAY_REPORT.search(passage.text.value) for passage in passages):
        return Consistency()
    from findings.checks.statistics.reading.paper import reports_in

    reports = reports_in(passages, grids, decimal_comma=decimal_comma)
    together: dict[object, list[Reported]] = {number: each.numbers for each in reports.all for number in each.numbers}
    found = [
        Contradiction(sorted(together[about], key=lambda number: number is not about), problem)
        for check in OF_STATISTICS
        for about, problem in check.problems(reports)
    ]
    found.sort(key=lambda each: (each.problem.path, each.problem.line or 0, each.problem.column or 0))
    return Consistency(sum(report.is_sure for report in reports.all), found)


def contradictions_in_study(manuscript: Manuscript, evaluated: "list[Evaluated]") -> Iterator[Problem]:
    """A number that is known to be wrong explains a contradiction, and another's mistake may be quoted."""
    typed = {each.passage: each for each in evaluated if each.row is None}
    decimal_comma = any(each.grounds.conventions.decimal_comma for each in evaluated[:1])
    for found in examine_statistics(manuscript, typed, decimal_comma=decimal_comma).contradictions:
        read = [(number, typed[number.passage]) for number in found.numbers if number.passage in typed]
        if any(number.is_at(bound.mention) and not bound.agrees for number, each in read for bound in each.numbers):
            continue
        is_quoted = any(
            binding.kind == "from" and any(map(number.is_at, binding.mentions))
            for number, each in read
            for binding in each.bindings
        )
        yield replace(found.problem, severity="note") if is_quoted else found.problem
