"""A table as columns with names."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from findings.checks.statistics.reading.seen import Seen
from findings.checks.statistics.reports import Report
from findings.manuscript.model import Grid, Passage

R = TypeVar("R", bound=Report)
Row = list[Seen]

MARKS = r" ?(?:[*∗†‡^]{1,4}\w?){0,3}"
"""Stars and pointers to notes."""

_POINTER = re.compile(r"(?:[†‡§¶]|\^[a-h]) ?\Z")
_UNIT = re.compile(r"(?:^| )\((?:%|pp|[mµμ]?[smg]|kg|points?)\)\Z")
_ASIDE = re.compile(r"(?i)(?:partial )?(?:[ηω].{0,5}|(?:Cohen.s )?d|MSE?|SS|S\.?E\.?|Std\.? ?Err(?:or)?\.?|SD|n)")
_LONGEST_CONTEXT = 1000


@dataclass(eq=False)
class HeadedTable:
    grid: Grid
    seen: Mapping[Passage, Seen]
    note: str
    """The paragraph that follows it."""

    @cached_property
    def heads(self) -> list[list[Seen]]:
        """The cells that head each column, from the top."""
        columns = zip(*self.grid.rows[: max(1, self.grid.header_rows)], strict=False)
        return [[self.seen[cell] for cell in dict.fromkeys(column) if cell.text.value.strip()] for column in columns]

    @cached_property
    def names(self) -> list[str]:
        """The lowest heading of each column that is more than a unit."""
        named = ([_UNIT.sub("", head.text.strip()) for head in reversed(heads)] for heads in self.heads)
        return [next(filter(None, names), "")[:_LONGEST_CONTEXT] for names in named]

    @cached_property
    def rows(self) -> list[Row]:
        rows = self.grid.rows[max(1, self.grid.header_rows) :]
        return [[self.seen[cell] for cell in row] for row in rows if len(row) == len(self.heads)]

    @cached_property
    def words(self) -> str:
        """Its caption and its note."""
        caption = self.seen[self.grid.caption].text if self.grid.caption else ""
        return f"{caption[:_LONGEST_CONTEXT]}. {self.note[:_LONGEST_CONTEXT]}"

    def is_named(self, column: int, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.fullmatch(self.names[column]) for pattern in patterns)

    def heading(self, column: int) -> str:
        return " ".join(head.text[:_LONGEST_CONTEXT] for head in self.heads[column])

    def leftwards(self, column: int, *passing: re.Pattern[str]) -> Iterator[int]:
        """The columns before this one, nearest first, but for errors, effect sizes and those of these names."""
        return (at for at in range(column - 1, -1, -1) if not self.is_named(at, _ASIDE, *passing))

    def placed(self, report: R, row: Row, column: int, *, is_sure: bool = True) -> R:
        report.context = f"{self.heading(column)}. {row[0].text[:_LONGEST_CONTEXT]}. {self.words}"
        report.is_sure, report.column = is_sure, (self, column)
        cells = [row[0], *(self.seen[number.passage] for number in report.numbers)]
        report.points_to_note = any(_POINTER.search(cell.text[-4:]) for cell in cells)
        return report


def whole_cell(pattern: re.Pattern[str], cell: Seen) -> re.Match[str] | None:
    return pattern.fullmatch(cell.text, len(cell.text) - len(cell.text.lstrip()), len(cell.text.rstrip()))
