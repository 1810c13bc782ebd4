"""One sheet of an Excel workbook as a table."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from datetime import datetime, time
from io import BytesIO
from typing import Any
from unicodedata import normalize

import openpyxl

from findings.base.problems import refusal, suggest
from findings.evidence.readers.archive import opened_archive
from findings.evidence.readers.cells import setting
from findings.evidence.readers.limits import check_size
from findings.evidence.readers.table import CellRow, Records, TableRows
from findings.evidence.readers.values import plain, quoted
from findings.record.reading import Layout, ReadAs


def read_workbook(data: bytes, shown: str, read_as: ReadAs, layout: Layout | None) -> tuple[Records, Layout]:
    with opened_archive(data, shown) as archive, warnings.catch_warnings(action="ignore"):
        # Libraries that cannot calculate store 0 for each formula, and ask Excel to calculate on opening.
        never_calculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
        with closing(openpyxl.load_workbook(BytesIO(data), read_only=True, data_only=True)) as book:
            sheet = book.worksheets[layout.sheet or 0] if layout else _choose_sheet(book, shown, read_as.sheet)
            place = book.worksheets.index(sheet)
            rows, doubtful = [], set()
            for line, cells in _cells(sheet):
                values = [_value(cell.value) for cell in cells]
                while values and values[-1] == "":
                    values.pop()
                if values:
                    rows.append(CellRow(line, values))
                doubtful |= {cell.coordinate for cell in cells if _may_lack_its_value(cell, never_calculated)}
        if doubtful:
            _refuse_formulas(data, shown, sheet.title, doubtful)
    records, layout = TableRows(rows, shown, read_as).records(layout)
    return records, replace(layout, sheet=place)


def _choose_sheet(book: Any, shown: str, wanted: str | None) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if wanted is not None:
        if wanted not in sheets:
            raise refusal(shown, f"there is no sheet named {quoted(wanted)}", suggest(wanted, sheets))
        return sheets[wanted]
    used = [
        name
        for name, sheet in sheets.items()
        if sheet.sheet_state == "visible" and any(cell.value is not None for _, row in _cells(sheet) for cell in row)
    ]
    if len(used) > 1:
        message = f"the workbook has several sheets: {', '.join(map(quoted, used[:12]))}"
        raise refusal(shown, message, f"To choose one, {setting('sheet', repr(used[0]))}.")
    return sheets[used[0]] if used else book.worksheets[0]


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
