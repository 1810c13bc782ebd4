"""Estimates whose intervals stand in their cells, or in columns of their own."""

from collections.abc import Iterator
from itertools import takewhile

from findings.base.patterns import lazy
from findings.checks.statistics.reading.intervals import ENDS, ESTIMATE, LABEL, estimate_of
from findings.checks.statistics.reading.seen import NUMBER, PERCENT, Seen
from findings.checks.statistics.reading.table import MARKS, HeadedTable, whole_cell
from findings.checks.statistics.reading.tabled_tests import DF_HEAD, P_HEAD, STATISTIC_HEAD
from findings.checks.statistics.reports import IntervalEstimate, Reported

_ESTIMATE_HEAD = lazy(
    r"(?i)(?:(?:adjusted|crude|unadjusted|pooled|mean) )?(?:estimate|est\.|coef\w*\.?|b|β|beta|Δ|a?[OHR]R|IRR|S?MD|AUC"
    r"|(?:odds|hazard|risk|rate) ratio|relative risk|Exp ?\(B\)|effect(?: size)?|diff\w*\.?|mean|median)"
)
_SIZE_HEAD = lazy(r"(?i).*(?:[ηω].*|\b[dr])")
_INTERVAL_HEAD = lazy(rf"[(\[]?{LABEL}[)\]]?{MARKS}")
_NAMES_INTERVAL = lazy(rf"\b(?:{LABEL})|(?i:\bmedian\b.{{0,30}}\b(?:IQR|range|Q1))")
_END_HEAD = r"(?i)(?:(?:\d\d ?% ?)?(?:CI|conf)[ _.]?)?(?:{})(?:[ _](?:bound|limit|(?:\d\d ?% ?)?CI))?"
_LOW_HEAD = lazy(_END_HEAD.format(r"lower|low|LL|LCL|LLCI|2\.5 ?%"))
_HIGH_HEAD = lazy(_END_HEAD.format(r"upper|high|UL|UCL|ULCI|97\.5 ?%"))
_VALUE = lazy(rf"(?P<value>{NUMBER}(?:{PERCENT})?){MARKS}(?: ?\({NUMBER}\))?")
_ENDS = lazy(rf"[(\[]? ?{ENDS} ?[)\]]?{MARKS}")
_WITH_ENDS = lazy(rf"{ESTIMATE}{MARKS}_?[(\[] ?{ENDS} ?[)\]]{MARKS}")


def estimates_in_table(table: HeadedTable) -> Iterator[IntervalEstimate]:
    for column in range(len(table.names)):
        yield from _in_cells(table, column)
        yield from _in_columns(table, column)


def _in_cells(table: HeadedTable, column: int) -> Iterator[IntervalEstimate]:
    is_named = bool(_NAMES_INTERVAL.search(table.heading(column)))
    for row in table.rows:
        cell = row[column]
        if (found := whole_cell(_WITH_ENDS, cell)) and (estimate := estimate_of(cell, found)):
            table.placed(estimate, row, column, is_sure=is_named or bool(_NAMES_INTERVAL.search(row[0].text)))
            estimate.column = estimate.column if estimate.is_sure else table
            yield estimate


def _in_columns(table: HeadedTable, column: int) -> Iterator[IntervalEstimate]:
    """Those whose interval starts in this column."""
    is_whole = table.is_named(column, _INTERVAL_HEAD)
    is_split = column + 1 < len(table.names) and (
        table.heads[column + 1] == table.heads[column]
        if is_whole
        else table.is_named(column, _LOW_HEAD) and table.is_named(column + 1, _HIGH_HEAD)
    )
    if not (is_whole or is_split):
        return
    earlier = takewhile(
        lambda at: not table.is_named(at, _INTERVAL_HEAD, _HIGH_HEAD),
        table.leftwards(column, P_HEAD, STATISTIC_HEAD, DF_HEAD),
    )
    if not (columns := list(earlier)):
        return
    # In "B, SE, β, CI" the interval may be of either.
    at, rivals = columns[0], [at for at in columns[1:] if table.is_named(at, _ESTIMATE_HEAD)]
    is_labelled = is_whole or bool(_NAMES_INTERVAL.search(f"{table.heading(column)} {table.words}"))
    passes_a_size = any(table.is_named(between, _SIZE_HEAD) for between in range(at + 1, column))
    is_sure = is_labelled and table.is_named(at, _ESTIMATE_HEAD) and not rivals and not passes_a_size
    for row in table.rows:
        if is_split and row[column] is not row[column + 1]:
            low, high = _number(row[column]), _number(row[column + 1])
        elif ends := whole_cell(_ENDS, row[column]):
            low, high = row[column].reported(ends, "low"), row[column].reported(ends, "high")
        else:
            continue
        if (value := _number(row[at])) and low and high:
            yield table.placed(IntervalEstimate(value, low, high), row, column, is_sure=is_sure)


def _number(cell: Seen) -> Reported | None:
    return cell.reported(found, "value") if (found := whole_cell(_VALUE, cell)) else None
