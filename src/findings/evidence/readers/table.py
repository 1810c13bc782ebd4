"""The layout of a table: which row names the columns, and which rows are data."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, refusal
from findings.evidence.readers.cells import Columns, is_number, is_word, setting, type_of
from findings.evidence.readers.dressed import reread
from findings.evidence.readers.headings import (
    count_subheaders,
    joined,
    mixes_words_and_numbers,
    numbered,
    numeric_columns,
)
from findings.evidence.readers.limits import check_size
from findings.evidence.readers.long_values import rows_of
from findings.evidence.readers.values import quoted
from findings.record.reading import Layout, ReadAs

_LOOK_AHEAD = 50
_MAX_TITLE_ROWS = 20
Records = list[dict[str, Any]]


class CellRow(NamedTuple):
    line: int
    cells: list[Any]
    """Text, "" when empty, or a value that a workbook has typed already."""

    @property
    def filled(self) -> list[Any]:
        return [cell for cell in self.cells if cell != ""]

    @property
    def reach(self) -> int:
        """The number of cells up to the last one that is not empty."""
        reach = len(self.cells)
        while reach and self.cells[reach - 1] == "":
            reach -= 1
        return reach


def is_comment(row: CellRow) -> bool:
    first = row.cells[0]
    return isinstance(first, str) and first.startswith("#") and (len(row.cells) == 1 or first.startswith(("# ", "##")))


@dataclass
class TableRows:
    rows: list[CellRow]
    """Without the empty ones."""
    shown: str
    read_as: ReadAs
    separator: str | None = None
    """None for a sheet, where a row has no length of its own to be checked."""
    may_have_row_names: bool = False

    def records(self, known: Layout | None, edition: int) -> tuple[Records, Layout]:
        """The rows by their columns' names, and how they were read: as `known` says, or else as seems right."""
        layout = known or self._find_layout()
        skipped = set(layout.skipped)
        body = [row for row in self.rows if row.line > (layout.header or 0) and row.line not in skipped]
        header = next((row for row in self.rows if row.line == layout.header), CellRow(0, []))
        if layout.subheaders:
            lines = (header.line, *layout.subheaders)
            header = CellRow(header.line, joined([row.cells for row in self.rows if row.line in lines]))
        header = CellRow(header.line, [""] * layout.row_names + header.cells)
        if not body:
            self._names(header, len(header.cells) or 1)
            return [], layout
        width = max(len(row.cells) for row in (header, *body))
        check_size(cells=width * len(body))
        columns = list(zip_longest(*(row.cells for row in body), fillvalue=""))
        columns += [("",) * len(body)] * (width - len(columns))
        kept = {
            name: column
            for name, given, column in zip_longest(self._names(header, width), header.cells, columns, fillvalue="")
            if given != "" or any(cell != "" for cell in column)
        }
        typed = Columns(list(kept.values()), [row.line for row in body], self.shown, layout.regression)
        if known:
            values = typed.values_as(known.decimals, known.types)
        else:
            layout.decimals = typed.decimal_marks(self.read_as.decimal, self.separator)
            values = typed.values(layout.decimals)
            layout.types = list(map(type_of, values))
        for place, (name, cells) in enumerate(kept.items()) if edition >= 3 else ():
            if (again := reread(name, cells, values[place])) is not None:
                values[place], layout = again, replace(layout, edition=3)
        return rows_of(dict(zip(kept, values, strict=True))), layout

    def _find_layout(self) -> Layout:
        rows = self._without_comments()
        if not rows:
            raise refusal(self.shown, "the table is empty", "Run the analysis or the export again.")
        header, body = self._split(rows)
        notes = self._take_notes(body)
        subheaders = None
        if self.read_as.header is None:
            subheaders = self._take_subheaders(header, body)
            self._confirm_last_row(body)
        named = self._fit(header, [*(subheaders or []), *body]) if self.separator else header
        if repeat := next((row for row in body if row.cells == named.cells), None):
            raise self._refusal(repeat, "the column names appear again here", "Keep one table in the file.")
        data = {row.line for row in body}
        names = [str(cell) or f"column{place}" for place, cell in enumerate(named.cells, 1)]
        return Layout(
            1 if subheaders is None and numbered(names) == names else 2,
            self.separator,
            header=header.line,
            skipped=[row.line for row in self.rows if row.line > header.line and row.line not in data],
            row_names=named is not header,
            regression=_is_regression(named, body[:_LOOK_AHEAD], notes),
            subheaders=[row.line for row in subheaders or []],
        )

    def _without_comments(self) -> list[CellRow]:
        """A line that starts with # and is as long as the others is data, or NumPy's header."""
        if not self.separator or not any(map(is_comment, self.rows)):
            return list(self.rows)
        if not (length := Counter(len(row.cells) for row in self.rows if not is_comment(row)).most_common(1)):
            return list(self.rows)
        return [
            row
            for row in self.rows
            if not is_comment(row)
            or row.line == self.read_as.header
            or (len(row.cells) == length[0][0] and (len(row.cells) > 1 or not row.cells[0].startswith("# ")))
        ]

    def _split(self, rows: list[CellRow]) -> tuple[CellRow, list[CellRow]]:
        line = self.read_as.header
        if line == 0:
            return CellRow(0, [""] * len(rows[0].cells)), rows
        if line is None:
            place = self._count_title_rows(rows)
        elif (place := next((place for place, row in enumerate(rows) if row.line == line), -1)) < 0:
            hint = "The header setting counts every line from 1, empty ones too."
            raise refusal(self.shown, f"there are no column names on line {line}", hint)
        return rows[place], rows[place + 1 :]

    def _count_title_rows(self, rows: list[CellRow]) -> int:
        """Titles hold one cell. Details of an export hold a name and a value, and end with an empty line."""
        widest = max(row.reach for row in rows[:_LOOK_AHEAD])
        titles = 0
        for place, (row, below) in enumerate(pairwise(rows[: min(_MAX_TITLE_ROWS + 1, len(rows) - 1)])):
            if row.reach == widest or len(row.filled) > 2 or not is_word(row.filled[0]):
                break
            set_apart = below.line > row.line + 1 and below.reach == widest and not any(map(is_number, below.cells))
            if set_apart or (len(row.filled) == 1 and titles == place):
                titles = place + 1
        return titles

    def _take_notes(self, body: list[CellRow]) -> list[str]:
        """Remove the sentences under a table. One with a separator after it, or with no gap in a sheet, is a row."""
        start = len(body)
        while start > 1 and len(body[start - 1].cells) == 1 and " " in str(body[start - 1].cells[0]):
            start -= 1
        if start == len(body) or len(body[start - 1].cells) == 1:
            return []
        if not self.separator and body[start].line == body[start - 1].line + 1:
            return []
        notes = [row.cells[0] for row in body[start:]]
        del body[start:]
        return notes

    def _take_subheaders(self, header: CellRow, body: list[CellRow]) -> list[CellRow] | None:
        """Remove the rows that go on naming the columns. None if there is no doubt, and so none were looked for."""
        ahead = body[:_LOOK_AHEAD]
        try:
            self._confirm_header(header, ahead, may_be_facts=False)
        except FindingsError:
            if count := count_subheaders(header.cells, [row.cells for row in ahead]):
                subheaders, body[:count] = body[:count], []
                return subheaders
            self._confirm_header(header, ahead, may_be_facts=True)
            return []
        return None

    def _confirm_header(self, header: CellRow, body: list[CellRow], *, may_be_facts: bool) -> None:
        if _numbers_models(header):
            return
        numeric = numeric_columns([row.cells for row in body])

        def names_numbers(row: CellRow) -> bool:
            return any(is_word(cell) and place in numeric for place, cell in enumerate(row.cells))

        has_index = header.cells[0] == "" and all(row.cells[0] != "" for row in body)  # as pandas and R write it
        if any(map(is_number, header.cells)) and not (names_numbers(header) or has_index):
            hint = f"If it names the columns, {setting('header', header.line)}; if no line does, use 0."
            if self.separator == ",":
                hint += f" If its commas are decimal commas, {setting('separator', repr(';'))}."
            raise self._refusal(header, "this line holds numbers where column names are expected", hint)
        for row in body:
            if any(is_number(cell) for place, cell in enumerate(row.cells) if place or len(row.cells) == 1):
                break
            among_numbers = (str(cell) for place, cell in enumerate(row.cells) if place in numeric)
            if may_be_facts and any(map(_A_RESULT.fullmatch, among_numbers)):
                break
            only_dashes = len(row.cells) > 1 and not any(str(cell).strip("-–—") for cell in row.cells)
            is_doubtful = names_numbers(row) and not any(map(is_number, row.cells))
            if only_dashes or (is_doubtful and not (may_be_facts and _is_a_fact(row, body, numeric))):
                message = f"this line could be column names, units or data, below the names on line {header.line}"
                hint = (
                    f"If it names the columns, {setting('header', row.line)}. "
                    f"To keep it as a row, use {header.line}. If it holds units, remove it."
                )
                raise self._refusal(row, message, hint)

    def _confirm_last_row(self, body: list[CellRow]) -> None:
        """A spreadsheet's row of totals, unlike a row that happens to be called so, leaves cells empty."""
        if len(body) < 3 or not re.fullmatch(r"(?i)(grand )?(totals?|sum):?", str(body[-1].filled[0])):
            return
        if len(body[-1].filled) < min(len(row.filled) for row in body[:-1]):
            hint = f"Remove it. Or, to keep every line below the names as a row, {setting('header', 'LINE')}."
            raise self._refusal(body[-1], "this row of totals would be counted with the rows that it adds up", hint)

    def _fit(self, header: CellRow, body: list[CellRow]) -> CellRow:
        """The header, once every row is known to have a cell for each name: one too many or few shifts the rest."""
        length, reach = len(header.cells), header.reach or len(header.cells)
        if (
            self.may_have_row_names
            and header.line
            and all(len(row.cells) == length + 1 for row in body)
            and any(row.cells[-1] != "" for row in body)
            and len({row.cells[0] for row in body}) == len(body)
        ):
            return CellRow(header.line, ["", *header.cells])  # R's write.table does not name its row names
        for row in body:
            if len(row.cells) != length and (len(row.cells) < reach or row.reach > length):
                expected = f"the header on line {header.line}" if header.line else "the first row"
                hint = (
                    "Give every row a cell for each column, and quote any cell that holds the separator. "
                    f"If the names are on another line, {setting('header', 'LINE')}; "
                    f"if {quoted(self.separator)} is not the separator, {setting('separator', 'CHARACTER')}."
                )
                raise self._refusal(row, f"this row has {len(row.cells)} cells, but {expected} has {length}", hint)
        return header

    def _names(self, header: CellRow, width: int) -> list[str]:
        given = zip_longest(range(1, width + 1), header.cells, fillvalue="")
        names = numbered([str(cell) or f"column{place}" for place, cell in given])
        name, count = Counter(names).most_common(1)[0]
        if count > 1:
            hint = f"Rename one. Or, to number the columns instead, {setting('header', 0)}."
            raise self._refusal(header, f"{count} columns are named {quoted(name)}", hint)
        return names

    def _refusal(self, row: CellRow, message: str, hint: str) -> FindingsError:
        return refusal(self.shown, message, hint, row.line)


def _is_a_fact(row: CellRow, body: list[CellRow], numeric: set[int]) -> bool:
    """Whether a row has words only in columns that have words among their numbers too."""
    worded = [place for place, cell in enumerate(row.cells) if place in numeric and is_word(cell)]
    columns = ([other.cells[place] for other in body if place < len(other.cells)] for place in worded)
    return row.cells[0] != "" and all(map(mixes_words_and_numbers, columns))


def _is_regression(header: CellRow, body: list[CellRow], notes: list[str]) -> bool:
    has_stars = any(str(cell).endswith("*") and is_number(cell) for row in body for cell in row.cells)
    return has_stars or _numbers_models(header) or any(re.search("in (parentheses|brackets)", note) for note in notes)


def _numbers_models(header: CellRow) -> bool:
    """Whether the columns are (1), (2), …, as in a regression table."""
    names = header.cells[1:]
    return bool(names) and all(re.fullmatch(r"\([0-9]+\)", str(name)) for name in names)


_A_RESULT = lazy(r"[<>≤≥]=? ?\d*[.,]\d+(?:e-?\d+)?\**|[-−+]?[\d.,]*\d%?\** ?(?:±|\(|\[) ?[-−+]?[.\d].*")
