"""A typed table, with its rows of headings and its merged cells, as a document holds it."""

from findings.manuscript import model
from findings.record import nodes
from findings.record.nodes import Inlines


def table_of(grid: model.Grid, rows: list[list[Inlines]]) -> nodes.Table:
    """`rows` have a merged cell's words in its first place alone. A table with no headings gets empty ones."""
    *upper, header = rows[: grid.header_rows] or [[[] for _ in grid.align]]
    return nodes.Table(header, rows[grid.header_rows :], grid.align, upper_headers=upper, merged=_merged(grid))


def _merged(grid: model.Grid) -> list[tuple[int, int, int, int]]:
    places: dict[model.Passage, list[tuple[int, int]]] = {}
    for down, row in enumerate(grid.rows):
        for across, cell in enumerate(row):
            places.setdefault(cell, []).append((down, across))
    boxes = (
        ((top, left, bottom - top + 1, right - left + 1), len(held))
        for held in places.values()
        for (top, left), (bottom, right) in [(held[0], held[-1])]
    )
    # HTML cannot merge cells across the end of a table's head.
    heads, blank = grid.header_rows, not grid.header_rows
    return [
        (top + blank, left, min(height, heads - top) if top < heads else height, width)
        for (top, left, height, width), count in boxes
        if height * width == count > 1
    ]
