"""A tabular as a reader takes it: which rows are its head, and which labels hold for the rows below them."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from findings.base.problems import FindingsError
from findings.manuscript.latex.tables import MAX_COLUMNS, TexCell, TexRow, columns_and_rows
from findings.manuscript.latex.tokens import TexToken
from findings.manuscript.model import Grid, Passage

MAX_CELLS = 100_000
_MOST_HEADER_ROWS = 5
_NUMERIC = re.compile(r"[^\w]*\d[\W\d]*(?:[kKMBx]|e[-−+]?\d+)?\W*")
_ALIGNMENTS: dict[str, Literal["left", "center", "right"]] = {"c": "center", "C": "center", "r": "right", "R": "right"}
Rows = list[list[Passage]]


def grid_of(table: TexToken, read: Callable[[TexCell, bool], Passage]) -> Grid | None:
    """`read` is also told whether siunitx sets the cell's column. A table with no words is none."""
    columns, typed = columns_and_rows(table)
    rows, rules = _laid_out(table, typed, lambda cell, column: read(cell, columns[column : column + 1] == "S"))
    if not rows:
        return None
    header_rows = _header_rows(rows, rules)
    groups = {at: label for at in range(header_rows, len(rows)) if (label := _group_label(rows[at]))}
    _carry_labels_down(rows, header_rows, {*groups, *(at + 1 for at in groups), *rules})
    align = [_ALIGNMENTS.get(columns[at : at + 1], "left") for at in range(len(rows[0]))]
    grid = Grid(rows, header_rows, align, None, "", table.origin.range(table.start, table.end))
    group = None
    for at, row in enumerate(rows):
        # A rule ends a group, unless it only underlines the group's label.
        group = groups.get(at, None if at in rules and at - 1 not in groups else group)
        if group and at not in groups:
            for cell in row:
                cell.headings = list(dict.fromkeys([group.text.value, *cell.headings]))
    return grid


def _laid_out(
    table: TexToken, typed: list[TexRow], read: Callable[[TexCell, int], Passage]
) -> tuple[Rows, dict[int, str]]:
    """The rows at one width, and the rule above each row that has one."""
    rows: Rows = []
    rules: dict[int, str] = {}
    tall: list[tuple[int, int, int]] = []
    width = 0
    for typed_row in typed:
        row: list[Passage] = []
        for cell in typed_row.cells:
            across, down = cell.spans()
            tall += [(len(rows), len(row) + step, down) for step in range(across) if down != 1]
            row += [read(cell, len(row))] * across
            width = max(width, len(row))
            if width > MAX_COLUMNS or width * len(rows) > MAX_CELLS:
                message = f"this table is past the limit of {MAX_COLUMNS} columns or {MAX_CELLS:,} cells"
                raise FindingsError(table.problem(message, "Split it, or keep it as a result file."))
        if typed_row.rule:
            rules[len(rows)] = typed_row.rule
        if len(typed_row.cells) > 1 or row[0].text.value or row[0].marks:
            rows.append(row)
        else:
            tall = [span for span in tall if span[0] < len(rows)]
    for row in rows:
        row += [read(TexCell(table), 0) for _ in range(len(row), width)]
    for at, column, down in tall:
        for other in range(at + 1, min(at + down, len(rows))) if down > 0 else range(at - 1, max(at + down, -1), -1):
            if not _is_blank(rows[other][column]):
                break
            rows[other][column] = rows[at][column]
    return rows, rules


def _is_blank(cell: Passage) -> bool:
    return not cell.text.value and not cell.marks


def _has_numbers(row: list[Passage]) -> bool:
    return any(_NUMERIC.fullmatch(cell.text.value) for cell in row[1:])


def _header_rows(rows: Rows, rules: dict[int, str]) -> int:
    """Those above the first rule, unless they read as data; and any that divide a heading of several columns."""
    ruled = min((at for at in rules if 0 < at < len(rows)), default=0)
    measured = [any("." in cell.text.value and _NUMERIC.fullmatch(cell.text.value) for cell in row) for row in rows]
    is_headed = not _has_numbers(rows[0]) or _is_blank(rows[0][0])
    if ruled == 1 or (
        0 < ruled <= _MOST_HEADER_ROWS and is_headed and (rules[ruled] == "midrule" or not any(measured[1:ruled]))
    ):
        count = ruled
    else:
        count = int(len(rows) > 1 and (is_headed or (not measured[0] and measured[1])))
    while 0 < count < min(len(rows) - 1, _MOST_HEADER_ROWS) and _divides(
        rows[count], rows[count - 1], rules.get(count)
    ):
        count += 1
    return count


def _divides(row: list[Passage], above: list[Passage], rule: str | None) -> bool:
    spans = any(left is right for left, right in pairwise(above))
    is_unlabelled = row[0] is above[0] or (_is_blank(row[0]) and rule != "midrule")
    return spans and not _group_label(row) and (is_unlabelled or not any(map(_has_digits, row[1:])))


def _has_digits(cell: Passage) -> bool:
    return bool(re.match(r"\W*\d", cell.text.value))


def _group_label(row: list[Passage]) -> Passage | None:
    """The only words of a row, when they head the rows below."""
    filled = {cell for cell in row if cell.text.value}
    if len(row) < 2 or len(filled) != 1:
        return None
    (label,) = filled
    return label if any(map(str.isalpha, label.text.value)) and (label is row[0] or row.count(label) > 1) else None


def _carry_labels_down(rows: Rows, header_rows: int, fresh: set[int]) -> None:
    """Blank cells at the start of a row repeat the labels above them, except in the rows that start afresh."""
    for at in range(header_rows + 1, len(rows)):
        for column, above in enumerate(rows[at - 1][:-1] if at not in fresh else ()):
            if rows[at][column] is not above and not _is_blank(rows[at][column]):
                break
            if column and not re.match(r"\W*[^\W\d]", above.text.value):
                break
            rows[at][column] = above
