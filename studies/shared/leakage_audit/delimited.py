"""Split separated text into rows that remember their line, as spreadsheets save it."""

import csv
import io
import unicodedata
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .errors import InputError

SEPARATORS = ",;\t|"
LINES_TO_SEARCH = 50


class Row(NamedTuple):
    line: int
    cells: list[str]


def fold(name: str) -> str:
    """The form in which names are compared: letter case, stray spaces and Unicode spelling do not count."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def read_rows(text: str, source: object, landmarks: Callable[[list[str]], int]) -> list[Row]:
    """The rows that hold anything, from the header on.

    The header and its separator are the early line and the split of it in which `landmarks` counts the most
    expected names. That passes over titles, and is not misled by decimal commas as counting separators would be.
    """
    lines = list(io.StringIO(text, newline=None))
    try:
        candidates = [
            (index, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
            for index, line in enumerate(lines[:LINES_TO_SEARCH])
            for separator in SEPARATORS
            if line.strip()
        ]
    except csv.Error as error:
        raise InputError(source, f"is not a table ({error})", "Save it as CSV.") from error
    if not candidates:
        return []
    start, separator, _ = max(candidates, key=lambda found: (landmarks(found[2]), len(found[2])))
    return [row for row in _split(lines, start, separator, source) if any(row.cells)]


def _split(lines: list[str], start: int, separator: str, source: object) -> Iterator[Row]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            yield Row(line, [cell.strip() for cell in cells])
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(source, f"this row cannot be split ({error})", "Check its quotation marks.", line) from error
