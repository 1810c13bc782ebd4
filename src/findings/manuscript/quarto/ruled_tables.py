"""Pandoc's grid, simple and multiline tables, in which a cell is known by the columns that it is typed in."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise, product

from findings.manuscript.text import Range, Text, TextBuilder

MAX_LINES = 2_000
Lines = Callable[[int], str]
Cells = tuple[list[list[Text]], int]
"""The rows, with a merged cell in each of its places, and how many of them are the header."""

_BORDER = re.compile(r"\+(?:[-=:]+\+)+")
_RULE = re.compile(r"-{3,}")
_COLUMNS = re.compile(r"(?=.*--)-+(?: +-+)+")
_DASHES = re.compile(r"--[- ]*")


class RuledCell(Text):
    def __init__(self, body: Text, slots: list[tuple[int, int]]) -> None:
        """`slots` are the cell's part of each of its lines, with their padding."""
        built = TextBuilder(body)
        for start, end in slots:
            if words := body.value[start:end].strip():
                at = body.value.index(words, start)
                built.put("\n" * bool(built.length), at, at)
                built.copy(at, at + len(words))
        text = built.done() if built.length else body.slice(slots[0][0], slots[0][0])
        super().__init__(text.value, body, text.pieces)
        self.slots = slots


def grid_lines(line: Lines, most: int) -> int:
    if not _BORDER.fullmatch(line(0)) or not line(1).startswith("|"):
        return 0
    return next(at for at in range(most + 1) if not line(at).startswith(("|", "+-", "+=", "+:", "+  ")))


def dashed_lines(line: Lines, most: int) -> int:
    def first(test: Callable[[str], object], start: int, end: int = MAX_LINES) -> int:
        return next((at for at in range(start, min(end, most + 1)) if test(line(at))), 0)

    if _COLUMNS.fullmatch(line(1)) and line(2) and not line(0).startswith(("#", "```")):
        return first(lambda written: not written or written.startswith(":::"), 2, most + 1)
    if not line(1) or not line(0).startswith("-"):
        return 0
    columns = first(lambda written: not written or _COLUMNS.fullmatch(written), 1, 20) * bool(_RULE.fullmatch(line(0)))
    if not _COLUMNS.fullmatch(line(columns)):
        return 0
    closing = first(_DASHES.fullmatch, columns + 2)
    return closing + 1 if closing else 0


def _written(line: Range) -> str:
    return line.text.value[line.start : line.end]


def dashed_cells(lines: list[Range]) -> Cells:
    at = next(at for at, line in enumerate(lines) if _COLUMNS.fullmatch(_written(line).strip()))
    starts = [dashes.start() for dashes in re.finditer("-+", _written(lines[at]))]
    header, body = (
        [x for x in part if not _DASHES.fullmatch(_written(x).strip())] for part in (lines[:at], lines[at:])
    )
    groups = [list(group) for is_filled, group in groupby(body, lambda x: bool(_written(x).strip())) if is_filled]
    is_multiline = len(header) < at or any(not _written(line).strip() for line in body)
    rows = [header] * bool(header) + (groups if is_multiline else [[line] for line in body])
    slots = [zip(*(pairwise(_cuts(line, starts)) for line in row), strict=True) for row in rows]
    return [[RuledCell(lines[0].text, list(cell)) for cell in row] for row in slots], int(bool(header))


def _cuts(line: Range, starts: list[int]) -> list[int]:
    """A word that starts too early stays whole, since half of a number would be another number."""
    cuts, written = [0], _written(line)
    for start in starts[1:]:
        is_in_word = written[start : start + 1].strip()
        cuts.append(max(cuts[-1], written.rfind(" ", 0, start) + 1 if is_in_word else min(start, len(written))))
    return [line.start + cut for cut in (*cuts, len(written))]


def grid_cells(lines: list[Range]) -> Cells:
    written = [_written(line) for line in lines]
    borders = [at for at, line in enumerate(written) if _BORDER.search(line) and re.search(r"\+[-=:]{2}", line)]
    borders = sorted({0, *borders, len(lines) - bool(_BORDER.fullmatch(written[-1].strip()))})
    corners = {
        at: [plus.start() for plus in re.finditer(r"(?<=[-=:])\+|\+(?=[-=:])", line)] for at, line in enumerate(written)
    }
    edges = sorted({edge for at in borders for edge in corners.get(at, ())})
    places = [_edges_in(line, edges) for line in written]
    height, width = len(borders) - 1, len(edges) - 1
    found: dict[tuple[int, int], Text] = {}
    for row, column in product(range(height), range(width)):
        if (row, column) in found:
            continue
        top, right, bottom = min(borders[row] + 1, len(lines) - 1), column + 1, row + 1
        while right < width and written[top][places[top][right] :][:1] not in ("|", "+"):
            right += 1
        while bottom < height and not _BORDER.match(written[borders[bottom]], edges[column]):
            bottom += 1
        slots = [
            (lines[at].start + min(places[at][column] + 1, places[at][right]), lines[at].start + places[at][right])
            for at in range(top, borders[bottom])
        ]
        cell = RuledCell(lines[0].text, slots or [(lines[top].start, lines[top].start)])
        found |= dict.fromkeys(product(range(row, bottom), range(column, right)), cell)
    header = next((row for row in range(1, height) if "+=" in written[borders[row]].replace(":", "")), 0)
    return [[found[row, column] for column in range(width)] for row in range(height)], header


def _edges_in(line: str, edges: list[int]) -> list[int]:
    """Wide characters and hasty edits move a line's bars away from the corners above them."""
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", line)]
    return bars if len(bars) == len(edges) else [min(edge, len(line)) for edge in edges]
