"""All the statistics that a paper reports."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module

from findings.checks.statistics.reading.seen import Seen
from findings.checks.statistics.reading.table import HeadedTable
from findings.checks.statistics.reports import IntervalEstimate, Report, Reports, Share, SignificanceClaim, Test
from findings.manuscript.model import Grid, Passage
from findings.manuscript.text import Range

# A reader's patterns take longer to compile than to run, so it is loaded only for words that may hold its kind.
_OF_PASSAGES = {
    "statistic.tests_in": re.compile(r"\b(?:[pP][-\w'’ ]{0,8}[=<>≤≥]|[nN]\.? ?[sS]\b)"),
    "intervals.estimates_in": re.compile(
        r"(?:C\.?r?I|HP?D|UI|[iI]nterval|IQR|range)\D{0,20}\d|[\d%*] ?_?[(\[] ?[-−–+]?\d*\."
    ),
    "shares.shares_in": re.compile(r"\A(?=.*\d ?(?:%|per ?cent)).*(?:/ ?|[oO]f (?:the |these |all )?)\d"),
    "judgements.judgements_in": re.compile(r"\A(?=.*[=<>≤≥]).*[sS]ignifican"),
}
_OF_TABLES = {
    "tabled_tests.tests_in_table": re.compile(r"(?im)^\s*(?:p(?![a-z]{2})|pval|sig|pr\W)"),
    "tabled_intervals.estimates_in_table": re.compile(
        r"C\.?r?I|HP?D|UI|(?i:interval|low|ll(?![a-z])|lcl|llci)|2\.5 ?%|[(\[] ?[-−–+]?[\d.]"
    ),
    "tabled_shares.shares_in_table": re.compile(r"[(\[](?:[nN] ?= ?)?\d"),
}


def reports_in(passages: list[Passage], grids: list[Grid], *, decimal_comma: bool) -> Reports:
    """The passages are in reading order, and those of the grids are among them."""
    seen = {passage: Seen(passage, decimal_comma=decimal_comma) for passage in passages}
    reports = Reports()
    for report in _reports(seen, grids):
        match report:
            case Test():
                reports.tests.append(report)
            case IntervalEstimate():
                reports.estimates.append(report)
            case Share():
                reports.shares.append(report)
            case SignificanceClaim():
                reports.judgements.append(report)
    if reports.all:
        reports.sentences = [sentence for each in seen.values() for sentence in each.sentences()]
    return reports


def _reports(seen: dict[Passage, Seen], grids: list[Grid]) -> Iterator[Report]:
    following = dict(zip(seen, list(seen.values())[1:], strict=False))
    around: dict[Passage, str] = {}
    in_columns: set[tuple[type[Report], Range]] = set()
    for grid in grids:
        cells = dict.fromkeys(cell for row in grid.rows for cell in row)
        after = following.get(next(reversed(cells))) if cells else None
        table = HeadedTable(grid, seen, after.text if after else "")
        around |= dict.fromkeys(cells, table.words)
        words = "\n".join(seen[cell].text for cell in cells)
        readers = [_reader(name) for name, sign in _OF_TABLES.items() if sign.search(words)]
        for report in (report for read in readers for report in read(table)):
            in_columns.add((type(report), report.numbers[0].range))
            yield report
    for passage, each in seen.items():
        for read in (_reader(name) for name, sign in _OF_PASSAGES.items() if sign.search(each.text)):
            for report in read(each):
                if passage not in around:
                    yield report
                elif (type(report), report.numbers[0].range) not in in_columns:
                    report.context += f". {' '.join(passage.headings)}. {around[passage]}"
                    yield report


def _reader(name: str) -> Callable[..., Iterator[Report]]:
    module, _, function = name.partition(".")
    read: Callable[..., Iterator[Report]] = getattr(import_module(f"{__package__}.{module}"), function)
    return read
