"""Read named columns of a plain table, with errors that name the line."""

import gzip
import math
import zlib
from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

from ..arrays import Floats
from ..delimited import Row, fold, read_rows
from ..errors import InputError
from ..files import open_bytes, read_text
from ..table import MISSING, NUMBER
from .manifest import identity


def parse_number(cell: str, decimal: str, source: object, line: int, what: str) -> float:
    """NaN for a missing value. A mark other than `decimal` is refused, since 1,234 could mean two things."""
    other = "," if decimal == "." else "."
    plain = cell.replace("−", "-").replace(decimal, ".")
    if other not in cell and NUMBER.fullmatch(plain) and math.isfinite(value := float(plain)):
        return value
    if fold(cell) in MISSING:
        return math.nan
    remedy = "Write a plain number, without a unit or thousands marks."
    if other in cell and NUMBER.fullmatch(plain.replace(other, ".")):
        remedy = f'If {other!r} is the decimal mark, set `decimal: "{other}"` in the manifest; if not, remove it.'
    raise InputError(source, f"{what} is {cell!r}, which is not a number", remedy, line)


class Table:
    def __init__(self, path: Path, columns: Iterable[str | None], decimal: str = ".") -> None:
        self.path, self.decimal = path, decimal
        wanted = {fold(name): name for name in columns if name}
        text = _read_gzip(path) if path.suffix == ".gz" else read_text(path)
        rows = read_rows(text, path, lambda cells: len(wanted.keys() & set(map(fold, cells))))
        if len(rows) < 2:
            raise InputError(path, "holds no rows", "Give a header, then the rows.")
        self.header, self.rows = rows[0], rows[1:]
        headings = [fold(cell) for cell in self.header.cells]
        for folded, name in wanted.items():
            if headings.count(folded) != 1:
                problem = f"there is {'more than one' if folded in headings else 'no'} column {name!r}"
                remedy = f"Mend the header or the manifest. The columns are {', '.join(map(repr, self.header.cells))}."
                raise InputError(path, problem, remedy, self.header.line)
        self._places = {folded: headings.index(folded) for folded in wanted}
        self._groups: dict[str | int, dict[str, list[Row]]] = {}
        needed = max(self._places.values(), default=0) + 1
        for line, cells in self.rows:
            if len(cells) < needed or any(cells[len(headings) :]):
                problem = f"this row has {len(cells)} cells and the header has {len(headings)}"
                raise InputError(path, problem, "Remove notes, and quote any value that holds the separator.", line)

    def where(self, column: str | int | None, name: str) -> Self:
        """The rows that have this name in a column, given by heading or place; every row if there is no column."""
        if column is None:
            return self
        if column not in self._groups:
            groups = self._groups[column] = {}
            for row, cell in zip(self.rows, self.names(column), strict=True):
                groups.setdefault(identity(cell), []).append(row)
        part = copy(self)
        part.rows, part._groups = self._groups[column].get(identity(name), []), {}
        return part

    def cells(self, column: str | int) -> list[str]:
        place = column if isinstance(column, int) else self._places[fold(column)]
        return [row.cells[place] for row in self.rows]

    def names(self, column: str | int) -> list[str]:
        names = self.cells(column)
        if "" in names:
            what = column if isinstance(column, str) else f"column {column + 1}"
            raise self.error(names.index(""), f"{what} is empty", "Fill it in on every row, or remove the row.")
        return names

    def numbers(self, column: str, *, required: bool = False) -> Floats:
        cells = zip(self.rows, self.cells(column), strict=True)
        values = np.array([parse_number(cell, self.decimal, self.path, row.line, column) for row, cell in cells])
        if required and np.isnan(values).any():
            raise self.error(int(np.isnan(values).argmax()), f"{column} is missing", "Fill it in, or remove the row.")
        return values

    def rising_seconds(self, column: str, unit: str) -> Floats:
        times = self.numbers(column, required=True) / (1000 if unit == "ms" else 1)
        if len(falls := np.flatnonzero(np.diff(times) <= 0)):
            remedy = "Sort the rows by time, remove repeats, and save times with all their digits."
            raise self.error(int(falls[0]) + 1, f"{column} is no later than in the row before", remedy)
        return times

    def error(self, row: int, problem: str, remedy: str) -> InputError:
        return InputError(self.path, problem, remedy, self.rows[row].line)


def _read_gzip(path: Path) -> str:
    with open_bytes(path) as stream:
        try:
            return gzip.decompress(stream.read()).decode("utf-8-sig")
        except (gzip.BadGzipFile, EOFError, zlib.error, UnicodeDecodeError) as error:
            raise InputError(path, "is not gzipped UTF-8 text", "Download or compress it again.") from error
