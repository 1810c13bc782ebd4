"""Cells of a count and its percentage, whose total may head their column."""

from collections.abc import Iterator
from decimal import Decimal

from findings.base.patterns import lazy
from findings.checks.statistics.reading.seen import COUNT, PERCENT, Seen
from findings.checks.statistics.reading.shares import OF, PART, SIZE, WHOLE, share_of
from findings.checks.statistics.reading.table import HeadedTable, Row, whole_cell
from findings.checks.statistics.reports import Share

_COUNTS = lazy(r"(?i)\b(?:n|no\.?|number)(?: ?/ ?\w+)?,? ?[(\[]%[)\]]")
_HEADED_TOTAL = lazy(rf"\b[nN] ?= ?{WHOLE}")
_TOTAL_ROW = lazy(r"(?i)(?:total )?n(?:, \w+)?|(?:no\.|number) of (?:patients|participants|subjects)")
_TOTAL = lazy(WHOLE)
_COUNT_FIRST = lazy(rf"{PART}(?:{OF}(?P<whole>{COUNT}))? ?[(\[]{SIZE}(?P<sign>{PERCENT})?[)\]]")
_COUNT_LAST = lazy(rf"{SIZE}(?P<sign>{PERCENT}) ?\([nN] ?= ?{PART}\)")
_LEFT_OUT = lazy(r"(?i)missing|unknown|not (?:reported|recorded|known|stated|available)|\bN/?A\b|declined")
_MOST_CATEGORIES = 12


def shares_in_table(table: HeadedTable) -> Iterator[Share]:
    is_said = bool(_COUNTS.search(f"{table.words} {table.heading(0) if table.heads else ''}"))
    of_totals = [row for row in table.rows if row and whole_cell(_TOTAL_ROW, row[0])]
    for column, heads in enumerate(table.heads):
        totals = [(head, found) for head in heads for found in _HEADED_TOTAL.finditer(head.text)]
        totals += [(row[column], found) for row in of_totals if (found := whole_cell(_TOTAL, row[column]))]
        is_named, run = is_said or bool(_COUNTS.search(table.heading(column))), list[tuple[Row, Share]]()
        for row in table.rows:
            cell: Seen = row[column]
            found = whole_cell(_COUNT_FIRST, cell) or whole_cell(_COUNT_LAST, cell)
            if not found or not (found["sign"] or is_named or _COUNTS.search(row[0].text)):
                yield from _of_one_total(table, run)
                run = []
            elif found.groupdict().get("whole"):
                yield from (table.placed(share, row, column) for share in [share_of(cell, found, cell, found)] if share)
            elif len(totals) == 1 and (share := share_of(cell, found, *totals[0])):
                run.append((row, table.placed(share, row, column, is_sure=False)))
        yield from _of_one_total(table, run)


def _of_one_total(table: HeadedTable, run: list[tuple[Row, Share]]) -> Iterator[Share]:
    """A row may be of fewer than its column's total. It is not where the rows of one variable add up to that."""
    counts, is_whole = [share.part.size for _, share in run], False
    if 1 < len(run) <= _MOST_CATEGORIES and not any(_LEFT_OUT.search(row[0].text) for row, _ in run):
        # Percentages of each row would not come to a hundred, but for one that is wrong.
        fitting = sum(share.fits for _, share in run)
        is_whole = sum(counts, Decimal(0)) == run[0][1].whole.size and 2 * fitting >= len(run)
    for _, share in run:
        share.is_sure = share.has_own_total = is_whole
        share.column = table
        yield share
