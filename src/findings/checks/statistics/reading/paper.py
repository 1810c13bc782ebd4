"""All the statistics that a paper reports."""

import re
from collections.abc import Iterator

from findings.checks.statistics.reading.intervals import estimates_in
from findings.checks.statistics.reading.judgements import judgements_in
from findings.checks.statistics.reading.seen import Seen
from findings.checks.statistics.reading.shares import shares_in
from findings.checks.statistics.reading.statistic import tests_in
from findings.checks.statistics.reading.table import Table
from findings.checks.statistics.reading.tabled_intervals import estimates_in_table
from findings.checks.statistics.reading.tabled_shares import shares_in_table
from findings.checks.statistics.reading.tabled_tests import tests_in_table
from findings.checks.statistics.reports import Estimate, Judgement, Report, Reports, Share, Test
from findings.manuscript.model import Grid, Passage
from findings.manuscript.text import Range

_DIGIT = re.compile(r"\d")


def reports_in(passages: list[Passage], grids: list[Grid]) -> Reports:
    """The passages are in reading order, and those of the grids are among them."""
    seen = {passage: Seen(passage) for passage in passages}
    reports = Reports(words=".\n".join(each.text for each in seen.values()))
    for report in _reports(seen, grids):
        match report:
            case Test():
                reports.tests.append(report)
            case Estimate():
                reports.estimates.append(report)
            case Share():
                reports.shares.append(report)
            case Judgement():
                reports.judgements.append(report)
    return reports


def _reports(seen: dict[Passage, Seen], grids: list[Grid]) -> Iterator[Report]:
    following = dict(zip(seen, list(seen.values())[1:], strict=False))
    around: dict[Passage, str] = {}
    in_columns: set[tuple[type[Report], Range]] = set()
    for grid in grids:
        cells = dict.fromkeys(cell for row in grid.rows for cell in row)
        after = following.get(next(reversed(cells))) if cells else None
        table = Table(grid, seen, after.text if after else "")
        around |= dict.fromkeys(cells, table.words)
        for report in (*tests_in_table(table), *estimates_in_table(table), *shares_in_table(table)):
            in_columns.add((type(report), report.numbers[0].range))
            yield report
    for passage, each in seen.items():
        for read in (tests_in, estimates_in, shares_in, judgements_in) if _DIGIT.search(each.text) else ():
            for report in read(each):
                if passage not in around:
                    yield report
                elif (type(report), report.numbers[0].range) not in in_columns:
                    report.context += f". {' '.join(passage.headings)}. {around[passage]}"
                    yield report
