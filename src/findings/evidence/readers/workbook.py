"""An Excel workbook as a table, or as a table for each of its sheets."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from io import BytesIO
from typing import Any
from unicodedata import normalize

import openpyxl

from findings.base.deferred import dataclass
from findings.base.problems import REFUSED, FindingsError, Problem, refusal, suggest
from findings.evidence.readers.archive import opened_archive
from findings.evidence.readers.cells import setting
from findings.evidence.readers.limits import check_size
from findings.evidence.readers.table import CellRow, Records, TableRows
from findings.evidence.readers.values import plain, quoted
from findings.evidence.values import Sheets
from findings.record.reading import Layout, ReadAs


def read_workbook(
    data: bytes, shown: str, read_as: ReadAs, layout: Layout | None, edition: int
) -> tuple[Records | Sheets, Layout]:
    with opened_archive(data, shown) as archive, warnings.catch_warnings(action="ignore"):
        # Libraries that cannot calculate store 0 for each formula, and ask Excel to calculate on opening.
        never_calculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        with closing(openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)) as opened:
            book = _Book(opened.worksheets, data, shown, read_as, never_calculated, edition)
            if layout and layout.sheets:
                return book.tables({known.sheet or 0: known for known in layout.sheets})
            if layout:
                return book.table(layout.sheet or 0, layout)
            places = book.chosen()
            return book.tables(dict.fromkeys(places)) if len(places) > 1 else book.table(places[0], None)


@dataclass
class _Book:
    sheets: list[Any]
    data: bytes
    shown: str
    read_as: ReadAs
    never_calculated: bool
    edition: int

    def chosen(self) -> list[int]:
        """The sheet that the author named, or else every visible one that holds data."""
        titles, wanted = [sheet.title for sheet in self.sheets], self.read_as.sheet
        if wanted is None:
            return [place for place, sheet in enumerate(self.sheets) if _is_used(sheet)] or [0]
        if wanted not in titles:
            raise refusal(self.shown, f"there is no sheet named {quoted(wanted)}", suggest(wanted, titles))
        return [titles.index(wanted)]

    def table(self, place: int, known: Layout | None) -> tuple[Records, Layout]:
        rows, doubtful = [], set()
        for line, cells in _cells(self.sheets[place]):
            values = [_value(cell.value) for cell in cells]
            while values and values[-1] == "":
                values.pop()
            if values:
                rows.append(CellRow(line, values))
            doubtful |= {cell.coordinate for cell in cells if _may_lack_its_value(cell, self.never_calculated)}
        if doubtful:
            _refuse_formulas(self.data, self.shown, self.sheets[place].title, doubtful)
        records, layout = TableRows(rows, self.shown, self.read_as).records(known, self.edition)
        return records, replace(layout, sheet=place)

    def tables(self, chosen: Mapping[int, Layout | None]) -> tuple[Sheets, Layout]:
        tables, layouts = Sheets(), []
        for place, known in chosen.items():
            title, layout = self.sheets[place].title, Layout(2, sheet=place)
            try:
                if known and known.header is None:
                    self.table(place, None)  # for the reason, if this release has one too
                    raise refusal(self.shown, "it could not be read when it was recorded", "Adopt the file again.")
                tables[title], layout = self.table(place, known)
            except FindingsError as error:
                tables.unread[title] = FindingsError(*(_in_sheet(problem, title) for problem in error.problems))
            layouts.append(layout)
        if not tables:
            raise FindingsError(*(problem for error in tables.unread.values() for problem in error.problems))
        return tables, Layout(max(2, *(layout.edition for layout in layouts)), sheets=layouts)


def _in_sheet(problem: Problem, title: str) -> Problem:
    return replace(
        problem,
        message=f"in the sheet {quoted(title)}, {problem.message}",
        hint=f"{problem.hint} To read this sheet alone, {setting('sheet', repr(title))}.",
        code="unreadable-result" if problem.code == REFUSED else problem.code,
    )


def _is_used(sheet: Any) -> bool:
    return sheet.sheet_state == "visible" and any(cell.value is not None for _, row in _cells(sheet) for cell in row)


def _cells(sheet: Any) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # some writers state the size wrongly, which would cut the table short
    count = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        count += len(cells) or 1
        check_size(cells=count)
        yield line, cells


def _value(value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, str):
        return normalize("NFC", value.strip())
    if isinstance(value, datetime) and value.time() == time():
        return plain(value.date())
    return plain(value)


def _may_lack_its_value(cell: Any, never_calculated: bool) -> bool:
    is_stored = hasattr(cell, "coordinate")
    return is_stored and cell.data_type == "n" and (cell.value is None or (never_calculated and cell.value == 0))


def _refuse_formulas(data: bytes, shown: str, title: str, doubtful: set[str]) -> None:
    with closing(openpyxl.load_workbook(BytesIO(data), read_only=True)) as book:
        for line, cells in _cells(book[title]):
            for cell in cells:
                if cell.data_type == "f" and cell.coordinate in doubtful:
                    hint = "Recalculate and save the workbook in Excel or LibreOffice, or write values, not formulas."
                    raise refusal(shown, f"the formula in {cell.coordinate} has never been calculated", hint, line)
