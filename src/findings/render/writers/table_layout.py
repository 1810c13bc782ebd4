"""How a table fits across a page of the PDF. Widths are estimated from the text, which is quicker than measuring it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from findings.base.deferred import dataclass
from findings.record import nodes
from findings.record.nodes import Inlines, plain

# Widths are counted in digits of the table's type.
_PAGE = 98.0
_WORD_PAGE = 80.0
_PADDING = 2.6
_SMALLEST_TYPE = 0.78
_READABLE_COLUMN = 14
_NOT_WORTH_WRAPPING = 22
_LONGEST_UNBROKEN = 36
_BOLD = 1.1
_BROAD_LETTERS = frozenset("ABCDGHKMNOQRUVWXYZmw%@—")


class _Needs(NamedTuple):
    least: float
    """With every line wrapped as far as still reads well."""
    most: float
    """With no line wrapped."""


@dataclass
class ColumnGroup:
    """Columns that are set together."""

    columns: list[int]
    widths: list[float]
    """As shares of the page; empty when no cell wraps."""
    scale: float
    """Of the type."""


def _owners(table: nodes.Table) -> dict[tuple[int, int], tuple[int, int, int, int]]:
    """The merged cell that covers each place, by row and column."""
    rows = len(table.all_rows)
    return {
        (top + down, left + across): (top, left, height, width)
        for top, left, height, width in table.merged
        for down in range(min(height, rows))
        for across in range(min(width, len(table.header)))
    }


def cell_spans(table: nodes.Table) -> dict[tuple[int, int], tuple[int, int] | None]:
    """The height and width of each merged cell by its row and column, and None for each place that one covers."""
    return {place: owner[2:] if place == owner[:2] else None for place, owner in _owners(table).items()}


class PlacedCell(NamedTuple):
    words: Inlines
    height: int
    width: int


def head_rows(table: nodes.Table) -> list[list[Inlines]]:
    """None, if they are all empty."""
    heads = [*table.upper_headers, table.header]
    return heads if any(any(cell) for row in heads for cell in row) or not table.rows else []


def placed_cells(table: nodes.Table, columns: Sequence[int]) -> tuple[list[list[PlacedCell]], list[list[PlacedCell]]]:
    """The head and the body in these columns, with each merged cell once, in the first of them that it covers."""
    rows, heads, owners = table.all_rows, len(table.upper_headers) + 1, _owners(table)
    placed: list[list[PlacedCell]] = []
    for at, row in enumerate(rows):
        boxes = Counter(owners.get((at, column), (at, column, 1, 1)) for column in columns if column < len(row))
        placed.append(
            [PlacedCell(row[left], height, width) for (top, left, height, _), width in boxes.items() if top == at]
        )
    return placed[: len(head_rows(table))], placed[heads:]


def _columns(table: nodes.Table) -> list[_Needs]:
    wide = {(top, left) for top, left, _, width in table.merged if width > 1}
    rows = [
        [[] if (at, place) in wide else cell for place, cell in enumerate(row)] for at, row in enumerate(table.all_rows)
    ]
    rows.insert(0, rows.pop(len(table.upper_headers)))
    return [_needs(heading, cells) for heading, *cells in zip(*rows, strict=False)]


def column_shares(table: nodes.Table) -> list[float]:
    """Of the page, in Word, where a table is set in one piece whatever its width."""
    needs = _columns(table)
    room = max(_WORD_PAGE, sum(need.least for need in needs))
    return _widths(needs, room) or [need.most / sum(each.most for each in needs) for need in needs]


def lay_out(table: nodes.Table) -> list[ColumnGroup]:
    """A wide table wraps, then gets smaller type, then goes on below with its first column repeated."""
    needs, groups = _columns(table), [[0]]
    for column, need in enumerate(needs[1:], 1):
        taken = sum(needs[earlier].least for earlier in groups[-1])
        if groups[-1][1:] and taken + need.least > _PAGE / _SMALLEST_TYPE:
            groups.append([0])
        groups[-1].append(column)
    widest = max(sum(needs[column].least for column in group) for group in groups)
    scale = min(1, _PAGE / widest)
    return [ColumnGroup(group, _widths([needs[column] for column in group], _PAGE / scale), scale) for group in groups]


def _widths(needs: list[_Needs], room: float) -> list[float]:
    least, most = sum(need.least for need in needs), sum(need.most for need in needs)
    if most <= room:
        return []
    spare = (room - least) / (most - least) if most > least else 0
    return [(need.least + spare * (need.most - need.least)) / room for need in needs]


def _needs(heading: Inlines, cells: list[Inlines]) -> _Needs:
    lines = [line for cell in cells for line in _lines(cell)]
    longest = max(map(_width, lines), default=0)
    title = plain(heading)
    readable = longest if longest <= _NOT_WORTH_WRAPPING else _READABLE_COLUMN
    least = max(_BOLD * _widest_word(title), _widest_word(" ".join(lines)), readable)
    return _Needs(least + _PADDING, max(longest, _BOLD * _width(title)) + _PADDING)


def _lines(cell: Inlines) -> list[str]:
    return "".join("\n" if isinstance(node, nodes.Break) else plain([node]) for node in cell).split("\n")


def _widest_word(text: str) -> float:
    return min(max(map(_width, set(text.split(" ")))), _LONGEST_UNBROKEN)


def _width(text: str) -> float:
    return len(text) + 0.55 * sum(map(_BROAD_LETTERS.__contains__, text))
