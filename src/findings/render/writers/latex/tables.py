"""A table's rows as tabulars that fit a page."""

from collections.abc import Callable, Iterator
from math import ceil

from findings.record import nodes
from findings.record.nodes import Inlines, plain
from findings.render.writers.table_layout import ColumnGroup, PlacedCell, lay_out, placed_cells

Setter = Callable[[Inlines], str]

_LINES_ON_A_PAGE = 44
_LETTERS_IN_A_LINE = 95
_EMS_IN_A_LINE = 46
"""Columns keep their width in any class, and the whole table shrinks to fit a narrow page."""
_EMS_BETWEEN_COLUMNS = 1.1
_LETTERS_IN_A_COLUMN = 52
_FITTED = r"max width=\linewidth,max totalheight=0.85\textheight"
_RAGGED = {"left": r"\raggedright", "center": r"\centering", "right": r"\raggedleft"}


def is_wide(table: nodes.Table) -> bool:
    """Too wide for one of two columns."""
    columns = zip(*table.all_rows, strict=False)
    return sum(max(len(plain(cell)) for cell in cells) + 3 for cells in columns) > _LETTERS_IN_A_COLUMN


def tabulars(table: nodes.Table, setter: Setter) -> Iterator[str]:
    """More than one where it is too long or too wide for a page, since a float cannot break."""
    for group in lay_out(table):
        heads, body = placed_cells(table, group.columns)
        for rows in _pages(body, group):
            grid = _Grid(table, group, setter)
            lines = [*grid.rows(heads, is_head=True), *[r"\midrule"] * bool(heads), *grid.rows(rows, is_head=False)]
            layout = "".join(grid.column(at) for at in range(len(group.columns)))
            tabular = "\n".join(
                [f"\\begin{{tabular}}{{{layout}}}", r"\toprule", *lines, r"\bottomrule", r"\end{tabular}"]
            )
            yield f"\\begin{{adjustbox}}{{{_FITTED}}}\n{tabular}\n\\end{{adjustbox}}"


def _pages(rows: list[list[PlacedCell]], group: ColumnGroup) -> list[list[list[PlacedCell]]]:
    pages: list[list[list[PlacedCell]]] = [[]]
    lines = joined = 0
    for row in rows:
        rooms = [max(1, width * _LETTERS_IN_A_LINE) for width in group.widths] or [_LETTERS_IN_A_LINE] * len(row)
        height = max([1, *(_height(cell.words, room) for cell, room in zip(row, rooms, strict=False))])
        if lines + height > _LINES_ON_A_PAGE and pages[-1] and joined <= 0:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines, joined = lines + height, max([joined, *(cell.height for cell in row)]) - 1
    return pages


def _lines(words: Inlines) -> list[Inlines]:
    lines: list[Inlines] = [[]]
    for node in words:
        if isinstance(node, nodes.Break):
            lines.append([])
        else:
            lines[-1].append(node)
    return lines


def _height(words: Inlines, room: float) -> int:
    return sum(ceil(len(plain(line)) / room) for line in _lines(words))


class _Grid:
    def __init__(self, table: nodes.Table, group: ColumnGroup, setter: Setter) -> None:
        self.align = [table.align[column] for column in group.columns]
        self.widths = [share * _EMS_IN_A_LINE / group.scale for share in group.widths]
        self.setter = setter

    def column(self, at: int, span: int = 1, side: str = "") -> str:
        side = side or self.align[at]
        if not self.widths:
            return side[0]
        width = f"{sum(self.widths[at : at + span]) - _EMS_BETWEEN_COLUMNS:.1f}em"
        return f">{{{_RAGGED[side]}\\arraybackslash}}p{{{width}}}"

    def rows(self, rows: list[list[PlacedCell]], *, is_head: bool) -> Iterator[str]:
        covered: dict[tuple[int, int], int] = {}
        for down, row in enumerate(rows):
            cells, rules, at, pending = [], [], 0, row[::-1]
            while at < len(self.align):
                is_covered = (down, at) in covered or not pending
                cell = PlacedCell([], 1, covered.get((down, at), 1)) if is_covered else pending.pop()
                covered |= {(down + below, at): cell.width for below in range(1, cell.height)}
                cells.append(self._cell(cell, at, is_head=is_head))
                if is_head and cell.width > 1 and any(cell.words) and down + cell.height < len(rows):
                    rules.append(f"\\cmidrule(lr){{{at + 1}-{at + cell.width}}}")
                at += cell.width
            yield " ".join([guarded(" & ".join(cells), "[*("), "\\\\", *rules])

    def _cell(self, cell: PlacedCell, at: int, *, is_head: bool) -> str:
        lines = list(map(self.setter, _lines(cell.words)))
        tex = " \\newline ".join(lines)
        if lines[1:] and not self.widths:
            stacked = " \\\\ ".join(guarded(line, "[*") for line in lines)
            tex = f"\\begin{{tabular}}[t]{{@{{}}{self.align[at][0]}@{{}}}}{stacked}\\end{{tabular}}"
        elif tex.startswith(" \\newline"):
            tex = f"\\mbox{{}}{tex}"
        if cell.height > 1:
            tex = f"\\multirow[t]{{{cell.height}}}{{{'=' if self.widths and cell.width == 1 else '*'}}}{{{tex}}}"
        if cell.width > 1:
            tex = f"\\multicolumn{{{cell.width}}}{{{self.column(at, cell.width, 'center' * is_head)}}}{{{tex}}}"
        return tex


def guarded(tex: str, taken: str) -> str:
    """So that the command before it does not take its first character for an option."""
    return f"{{}}{tex}" if tex.lstrip().startswith(tuple(taken)) else tex
