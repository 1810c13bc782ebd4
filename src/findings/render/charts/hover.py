"""What a page says of the mark under the pointer: only what the plot holds, as the chart's table prints it."""

import re
from html import escape

from findings.base.maths import to_mathml
from findings.record import nodes
from findings.record.plot import Axis, Plot, Point
from findings.render.charts.canvas import Canvas
from findings.render.charts.formulas import Formulas, formula_for
from findings.render.charts.marks import MISSING

_CROWD, _CELL = 1000, 8
_NUMERAL = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?")


class Hover:
    def __init__(self, plot: Plot, data: nodes.Table, formulas: Formulas) -> None:
        self._plot, self._formulas = plot, formulas
        # A note's numbers have styles of their own, and stand among words.
        alone = (cell[0] for row in data.rows for cell in row if len(cell) == 1)
        self._printed = {
            (float(number.value), "%" in number.text): number.text
            for number in alone
            if isinstance(number, nodes.Number) and _NUMERAL.fullmatch(number.value)
        }
        self._series = {
            id(point): series.name for panel in plot.panels for series in panel.series for point in series.points
        }

    def spots(self, canvas: Canvas) -> list[list[int | str]]:
        """Each mark's box, and its words as HTML. Of a crowd, one mark in each small square."""
        spots = canvas.spots
        if len(spots) > _CROWD and self._plot.has_x:
            spots = list({(box.left // _CELL, box.top // _CELL): (box, point) for box, point in spots}.values())
        return [[*(round(side) for side in box), self._words(point)] for box, point in spots]

    def _words(self, point: Point) -> str:
        plot, is_band = self._plot, self._plot.form == "band"
        low, high, mean = (self._text(size, plot.axis) for size in (point.low, point.high, point.mean))
        facts = [
            (plot.x_axis.label or "x", self._text(point.x, plot.x_axis) if plot.has_x else ""),
            (plot.axis.label or "value", point.text or MISSING),
            ("control’s range" if is_band else "range", f"{low} to {high}" if low and high else ""),
            ("control’s mean", mean),
        ]
        name = ", ".join(filter(None, (point.label, self._series[id(point)])))
        lines = [f"{label}: {text}" for label, text in facts if text] + [point.note] * bool(point.note)
        return "<br>".join([f"<b>{self._html(name)}</b>"] * bool(name) + list(map(self._html, lines)))

    def _text(self, size: float | None, axis: Axis) -> str:
        if size is None:
            return ""
        return self._printed.get((size, axis.percent)) or self._printed.get((size, not axis.percent), "")

    def _html(self, text: str) -> str:
        html = escape(text, quote=False)
        if not self._formulas:
            return html
        return "".join(to_mathml(tex, display=False) if (tex := formula_for(c, self._formulas)) else c for c in html)
