"""Read anyone's table of windows: person, block, time, label and features."""

import logging
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pandas as pd

from .arrays import Floats, Mask, Names
from .delimited import Row, fold, read_rows
from .errors import InputError
from .files import read_text
from .windows import Layout, Windows

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "inf", "-inf"}
TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
ROW_NUMBERS = re.compile(r"(unnamed: \d+)?")
LARGEST_VALUE = 1e30  # the forest sums in 32-bit floats
MOST_WARNINGS = 5

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TableFormat:
    """Which column is which. Letter case never counts, and one column may serve as both block and label."""

    person: str = "person"
    block: str = "block"
    time: str = "time"
    label: str = "label"
    features: Sequence[str] = ()
    """Names or patterns such as `eda_*`. If none is given, every other column."""
    ignore: Sequence[str] = ()
    positive: str | None = None
    """The label to detect. If not given, labels are 0/1, true/false or yes/no."""
    baseline: str | None = None
    """The block in which people rest. If not given, the one called `baseline`, if there is one."""
    decimal: str = "."

    @property
    def roles(self) -> dict[str, str]:
        return {"person": self.person, "block": self.block, "time": self.time, "label": self.label}


USUAL_FORMAT = TableFormat()


def read_table(path: Path, form: TableFormat = USUAL_FORMAT) -> Windows:
    """The complete windows of a comma-, semicolon-, tab- or bar-separated file, in an order that is not the file's."""
    wanted = {fold(name) for name in form.roles.values()}
    rows = read_rows(read_text(path), path, lambda cells: len(wanted & {fold(cell) for cell in cells}))
    return _windows(_Table(path, rows, form))


def windows_from_frame(frame: pd.DataFrame, form: TableFormat = USUAL_FORMAT) -> Windows:
    """The same checks for a table in memory. Messages count its header as line 1."""
    records = [frame.columns, *frame.itertuples(index=False)]
    rows = [Row(line, [_as_text(cell) for cell in record]) for line, record in enumerate(records, start=1)]
    return _windows(_Table("table", rows, form))


def _as_text(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def match_columns(patterns: Iterable[str], columns: Sequence[str], source: object) -> list[str]:
    """The columns that the names or patterns pick, in the table's order. Each must pick at least one."""
    picked: set[str] = set()
    for pattern in patterns:
        exact = [name for name in columns if fold(name) == fold(pattern)]
        found = exact or [name for name in columns if fnmatchcase(fold(name), fold(pattern))]
        if not found:
            raise InputError(source, f"no column matches {pattern!r}", f"Choose from: {', '.join(columns)}.")
        picked.update(found)
    return [name for name in columns if name in picked]


class _Table:
    """Cells as text, read out a column at a time with errors that name the line."""

    def __init__(self, source: object, rows: list[Row], form: TableFormat) -> None:
        if len(rows) < 2:
            raise InputError(source, "holds no windows", "Give a header row, then one row for each window.")
        self.source, self.form, self.header, self.rows = source, form, rows[0], rows[1:]
        self.places: dict[str, int] = {}
        for place, name in enumerate(self.header.cells):
            if ROW_NUMBERS.fullmatch(fold(name)):
                # pandas and R save row numbers without a heading; as a feature they would leak the order.
                if any(row.cells[place] for row in self.rows if place < len(row.cells)):
                    log.warning("%s: warning: column %d has no name and is left out", source, place + 1)
            elif self.places.setdefault(fold(name), place) != place:
                raise InputError(source, f"two columns are called {name!r}", "Rename one.", self.header.line)
        self.columns = [self.header.cells[place] for place in self.places.values()]
        self._check_shape()

    def _check_shape(self) -> None:
        for role, name in self.form.roles.items():
            if fold(name) not in self.places:
                found = ", ".join(map(repr, self.columns))
                remedy = f"Name the right one with --{role}. Split at commas, semicolons, tabs or bars, it has {found}."
                raise InputError(self.source, f"there is no column {name!r}", remedy, self.header.line)
        needed, width = max(self.places.values()) + 1, len(self.header.cells)
        for line, cells in self.rows:
            if len(cells) < needed or any(cells[width:]):
                problem = f"this row has {len(cells)} cells and the header has {width}"
                remedy = "Remove notes and totals, and quote any value that holds the separator."
                raise InputError(self.source, problem, remedy, line)
            if cells == self.header.cells:
                raise InputError(self.source, "the header is repeated here", "Remove this row.", line)

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        return InputError(self.source, problem, remedy, self.rows[row].line)

    def cells(self, column: str) -> list[str]:
        place = self.places[fold(column)]
        return [row.cells[place] for row in self.rows]

    def names(self, column: str) -> Names:
        """Spellings that differ only in case are one name: `s2` as a second person would itself be a leak."""
        spellings: dict[str, str] = {}
        names = []
        for row, cell in enumerate(self.cells(column)):
            if fold(cell) in {"", "nan", "<na>", "#n/a"} or cell in {"NA", "N/A", "NULL"}:
                raise self.error(row, f"{column} is missing", "Fill it in on every row, or remove the row.")
            names.append(spellings.setdefault(_identity(cell), cell))
        return np.array(names)

    def numbers(self, column: str, remedy: str) -> Floats:
        mark = self.form.decimal
        other_mark = "," if mark == "." else "."
        values = np.full(len(self.rows), math.nan)
        for row, cell in enumerate(self.cells(column)):
            plain = cell.replace("−", "-").replace(mark, ".")
            if other_mark not in cell and NUMBER.fullmatch(plain):
                values[row] = float(plain)
                if abs(values[row]) > LARGEST_VALUE:
                    raise self.error(row, f"{column} is {cell}, too large to model", "Rescale it, or leave it empty.")
            elif fold(cell) not in MISSING:
                if NUMBER.fullmatch(plain.replace(other_mark, ".")):
                    remedy = f"If {other_mark!r} is the decimal mark, add --decimal {other_mark!r}; if not, remove it."
                raise self.error(row, f"{column} is {cell!r}, which is not a number", remedy)
        return values


def _identity(name: str) -> str:
    """Spreadsheets and pandas turn 1 into 1.0 or 1,00, and typists add a full stop."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", fold(name)).removesuffix(".")


def _windows(table: _Table) -> Windows:
    form = table.form
    layout = Layout(table.names(form.person), table.names(form.block), _times(table), _labels(table))
    _check_blocks(table, layout)
    _warn_of_lone_windows(table, layout)
    remedy = "Leave a missing value empty, or leave the column out with --ignore."
    features = pd.DataFrame({name: table.numbers(name, remedy) for name in _feature_names(table)})
    for name, values in features.items():
        if values.isna().all():
            raise InputError(table.source, f"{name} has no values", "Leave it out with --ignore.", table.header.line)
    # Sorting keeps the folds, and so the result, the same however the rows were sorted when saved.
    keys = list(zip(map(_natural, layout.person), layout.start_s, map(_natural, layout.block), strict=True))
    order = np.array(sorted(range(len(layout)), key=keys.__getitem__))
    ordered = features.iloc[order].reset_index(drop=True)
    return Windows(layout.select(order), ordered, _baseline(table, layout)).complete()


def _natural(name: str) -> list[str | int]:
    """A sort key that puts S2 before S10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", _identity(name)))]


def _times(table: _Table) -> Floats:
    remedy = "Give each window's start as a number of seconds."
    times = table.numbers(table.form.time, remedy)
    if not np.isfinite(times).all():
        raise table.error(int(np.isfinite(times).argmin()), f"{table.form.time} is missing", remedy)
    return times


def _labels(table: _Table) -> Mask:
    column, positive = table.form.label, table.form.positive
    names = table.names(column).tolist()
    if positive is not None:
        return np.isin(names, _find(table, positive, column, names))
    for row, name in enumerate(names):
        if _identity(name) not in TRUTH:
            problem = f"{column} is {name!r}, not 0/1, true/false or yes/no"
            raise table.error(row, problem, "Name the label to detect with --positive; all others count as negative.")
    return np.array([TRUTH[_identity(name)] for name in names])


def _baseline(table: _Table, layout: Layout) -> str | None:
    blocks: list[str] = layout.block.tolist()
    if table.form.baseline is None:
        return next((name for name in blocks if fold(name) == "baseline"), None)
    return _find(table, table.form.baseline, table.form.block, blocks)


def _find(table: _Table, wanted: str, column: str, names: list[str]) -> str:
    distinct = {_identity(name): name for name in names}
    if _identity(wanted) not in distinct:
        remedy = f"Its values include {', '.join(list(distinct.values())[:10])}."
        raise InputError(table.source, f"{column} is never {wanted!r}", remedy)
    return distinct[_identity(wanted)]


def _feature_names(table: _Table) -> list[str]:
    roles = {fold(name) for name in table.form.roles.values()}
    others = [name for name in table.columns if fold(name) not in roles]
    ignored = match_columns(table.form.ignore, others, table.source)
    chosen = match_columns(table.form.features, others, table.source) or others
    names = [name for name in chosen if name not in ignored]
    if not names:
        raise InputError(table.source, "there is no feature column", "Add one, or ignore fewer.", table.header.line)
    return names


def _check_blocks(table: _Table, layout: Layout) -> None:
    first_in_block: dict[int, int] = {}
    first_at_time: dict[tuple[int, float], int] = {}
    for row, (block, start) in enumerate(zip(layout.block_number.tolist(), layout.start_s.tolist(), strict=True)):
        name = f"{layout.person[row]}'s block {layout.block[row]}"
        first = first_in_block.setdefault(block, row)
        if layout.label[first] != layout.label[row]:
            problem = f"{name} has another label here than on line {table.rows[first].line}"
            raise table.error(row, problem, "Start a new block wherever the label changes.")
        twin = first_at_time.setdefault((block, start), row)
        if twin != row:
            problem = f"{name} already has a window at {start:.15g} s, on line {table.rows[twin].line}"
            raise table.error(row, problem, "Remove the repeat, or give a second session its own block name.")


def _warn_of_lone_windows(table: _Table, layout: Layout) -> None:
    """A misspelt name makes a block of one window among longer ones."""
    sizes = np.bincount(layout.block_number)[layout.block_number]
    if np.median(sizes) > 1:
        for row in np.flatnonzero(sizes == 1)[:MOST_WARNINGS]:
            place, names = f"{table.source}:{table.rows[row].line}", (str(layout.person[row]), str(layout.block[row]))
            log.warning("%s: warning: the only window of %r in block %r; is a name misspelt?", place, *names)
