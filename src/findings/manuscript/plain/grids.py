"""Rows of cells to a table, with what authors leave to the eye: where the header ends, and what a blank repeats."""

import re
from itertools import pairwise

from findings.manuscript.model import Grid, Passage
from findings.manuscript.text import Range

MAX_COLUMNS = 200
MAX_CELLS = 200_000
_MAX_HEADER_ROWS = 5
_QUANTITY = re.compile(r"[^\w]*\d[^a-zA-Z]*")
_MEASURED = re.compile(r"[^\w]*\d*\.\d")
_COLUMN_NUMBER = re.compile(r"\(\d\d?\)")


def fits(rows: int, columns: int) -> bool:
    return 0 < columns <= MAX_COLUMNS and rows * columns <= MAX_CELLS


def grid_of(rows: list[list[Passage]], header_rows: int | None, place: Range) -> Grid:
    """`header_rows` is how many the author has marked, or None where the format lets them leave it unsaid."""
    width = max(map(len, rows), default=0)
    rows = [
        row + [Passage(place.text.slice(place.start, place.start)) for _ in range(width - len(row))] for row in rows
    ]
    if header_rows is None:
        # Two columns may be labels and their values from the first row on.
        header_rows = 0 if width == 2 and _MEASURED.match(rows[0][1].text.value) else 1
    while 0 < header_rows < min(len(rows) - 1, _MAX_HEADER_ROWS) and _continues(
        *rows[header_rows - 1 : header_rows + 1]
    ):
        header_rows += 1
    body = rows[header_rows:]
    for above, row in pairwise(body):
        _carry_labels(above, row)
    grid = Grid(rows, header_rows, ["left"] * width, None, "", place)
    _head_groups(body)
    return grid


def _continues(above: list[Passage], row: list[Passage]) -> bool:
    """Whether a row under the header is more of it."""
    if any(cell is over for cell, over in zip(row, above, strict=True)):
        return True
    values = [cell.text.value for cell in row[1:] if cell.text.value and cell is not row[0]]
    is_grouped = len(set(above)) < len(above) or not all(cell.text.value for cell in above[1:])
    if not values or any(_MEASURED.match(value) for value in values):
        return False
    is_worded = not any(_QUANTITY.fullmatch(value) for value in values)
    if row[0].text.value:
        return is_grouped and is_worded
    return is_grouped or is_worded or all(map(_COLUMN_NUMBER.fullmatch, values))


def _carry_labels(above: list[Passage], row: list[Passage]) -> None:
    if not any(cell.text.value for cell in row):
        return
    for column, label in enumerate(above):
        is_label = label.text.value and (not column or not _QUANTITY.fullmatch(label.text.value))
        if row[column] is not label and (row[column].text.value or not is_label or label in above[:column]):
            return
        row[column] = label


def _head_groups(body: list[list[Passage]]) -> None:
    """A row with nothing but a label heads the rows below it."""
    group = None
    for row in body:
        filled = {cell for cell in row if cell.text.value}
        if filled == {row[0]} and len(row) > 1:
            group = row[0]
        elif group:
            for cell in filled - {group}:
                if group.text.value not in cell.headings:
                    cell.headings.insert(0, group.text.value)
