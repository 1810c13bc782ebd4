"""The data behind a chart, as a table and as a text alternative."""

from findings.document.cells import is_numeric
from findings.record import nodes
from findings.record.nodes import Inlines, plain

_COLUMNS = ("panel", "series", "group", "label", "x", "value", "low", "high", "mean", "note")
_NAMING_A_ROW = ("panel", "group", "label")
_ROWS_IN_ALT = 12

Slot = tuple[str, str]
"""A column, and the series that it belongs to unless all share it."""


class DataTable:
    """Series share rows and have their own columns, except where each point has its own x and so its own row."""

    def __init__(self, axes: dict[str, Inlines], *, has_x: bool) -> None:
        """`axes` has the labels of the axes, by "value" and "x"."""
        self.axes = axes
        self.has_x = has_x
        self.header: dict[Slot, Inlines] = {}
        self.rows: dict[object, dict[Slot, Inlines]] = {}

    def add(self, panel: int, series: Inlines, cells: dict[str, Inlines]) -> None:
        if self.has_x:
            row, cells = self.rows.setdefault(len(self.rows), {}), cells | {"series": series}
        else:
            row = self.rows.setdefault((panel, plain(cells.get("group", [])), plain(cells.get("label", []))), {})
        for column, cell in cells.items():
            owner = [] if self.has_x or column in _NAMING_A_ROW else series
            if cell:
                self.header.setdefault((column, plain(owner)), self._heading(column, owner))
                row[column, plain(owner)] = cell

    def _heading(self, column: str, series: Inlines) -> Inlines:
        if column == "value":
            return series or self.axes["value"] or ["Value"]
        if column == "x" and not series:
            return self.axes["x"] or ["x"]
        word = {"label": "Name", "mean": "Control’s mean"}.get(column, column.capitalize())
        return [*series, f", {word.lower()}"] if series else [word]

    def table(self) -> nodes.Table:
        owners = ["", *(owner for _, owner in self.header)]
        slots = sorted(self.header, key=lambda slot: (owners.index(slot[1]), _COLUMNS.index(slot[0])))
        body = [[row.get(slot, []) for slot in slots] for row in self.rows.values()]
        align: list[nodes.Alignment] = [
            "right" if is_numeric(list(cells)) else "left" for cells in zip(*body, strict=True)
        ]
        return nodes.Table([self.header[slot] for slot in slots], body, align)


def described(form: str, title: Inlines, data: nodes.Table) -> str:
    """A text alternative that says what is drawn."""
    name = {"bars": "Bar chart", "flow": "Flow diagram"}.get(form, f"{form.capitalize()} chart")
    rows = [", ".join(filter(None, map(plain, row))).rstrip(".") for row in data.rows[:_ROWS_IN_ALT]]
    more = f"; and {len(data.rows) - _ROWS_IN_ALT} more rows" if data.rows[_ROWS_IN_ALT:] else ""
    columns = ", ".join(map(plain, data.header))
    return f"{name}{': ' if title else ''}{plain(title).rstrip('.')}. {columns}: {'; '.join(rows)}{more}."
