"""A grid of cells shaded by value: series are columns and points are rows."""

import math
from dataclasses import replace

from findings.record.plot import Panel, Plot, Point
from findings.render.charts.axes import HorizontalAxis
from findings.render.charts.canvas import LEFT, MIDDLE, Box, Canvas, polyline
from findings.render.charts.grouping import Row, grouped_rows, headed_groups, titled_panels
from findings.render.charts.legend import Sample, draw_legend
from findings.render.charts.lettering import LABEL, SMALL
from findings.render.charts.marks import MISSING, all_points
from findings.render.charts.palette import Colour
from findings.render.charts.scale import fit

_WIDEST_LABEL, _NARROWEST_CELL, _WIDEST_CELL = 140, 16.5, 110
_WIDEST_KEY_STEP, _KEY_STEPS = 14, 20
_CELL_TEXT = SMALL.coloured(Colour.INK)


def draw_matrix(canvas: Canvas, plot: Plot) -> None:
    _Matrix(canvas, plot).draw()


def _strike(canvas: Canvas, x: float, y: float) -> None:
    canvas.stroke(polyline([(x - 4, y + 4), (x + 4, y - 4)]), Colour.MUTED, 1.2)


class _Matrix:
    def __init__(self, canvas: Canvas, plot: Plot) -> None:
        self.canvas, self.plot = canvas, plot
        self.widest_label = _WIDEST_LABEL * canvas.share
        self.points = all_points(plot)
        self.shades = fit(plot.axis, (point.value for point in self.points), margin=0)
        labels = (
            canvas.lettering.wrap(label, LABEL, self.widest_label) for label in {point.label for point in self.points}
        )
        self.left = LEFT + max((label.width for label in labels), default=0) + 8

    def draw(self) -> None:
        canvas = self.canvas
        for panel in titled_panels(canvas, self.plot):
            # More columns than fit across carry on in another block below.
            blocks = math.ceil(len(panel.series) / ((canvas.right - self.left) // _NARROWEST_CELL)) or 1
            columns = math.ceil(len(panel.series) / blocks) or 1
            width = min(_WIDEST_CELL, (canvas.right - self.left) / columns)
            for first in range(0, len(panel.series), columns):
                canvas.y += 12 if first else 0
                self._block(replace(panel, series=panel.series[first : first + columns]), width)
        self._key()

    def _block(self, panel: Panel, width: float) -> None:
        names = [series.name for series in panel.series]
        self._header(names, width)
        texts = {point.text for series in panel.series for point in series.points if point.value is not None}
        worded = all(self.canvas.lettering.line(text, _CELL_TEXT).width <= width - 4 for text in texts)
        for rows in headed_groups(self.canvas, grouped_rows(panel)):
            for row in rows:
                self._row(row, names, width, worded)

    def _header(self, names: list[str], width: float) -> None:
        canvas, lettering = self.canvas, self.canvas.lettering
        level = all(lettering.widest_word(name, _CELL_TEXT) <= width - 3 for name in names)
        blocks = [
            lettering.wrap(name, _CELL_TEXT, width - 3) if level else lettering.shorten(name, _CELL_TEXT, 190)
            for name in names
        ]
        canvas.y += max(block.height if level else block.width for block in blocks)
        for column, block in enumerate(blocks):
            centre = self.left + (column + 0.5) * width
            if level:
                canvas.write(block, centre, canvas.y - block.height, MIDDLE)
            else:
                canvas.write_upward(block, centre, canvas.y)
        canvas.y += 4

    def _row(self, row: Row, names: list[str], width: float, worded: bool) -> None:
        canvas = self.canvas
        label = canvas.lettering.wrap(row.label, LABEL, self.widest_label)
        height = max(label.height + 2, min(width, 30))
        canvas.write_beside(label, LEFT, canvas.y + height / 2)
        for column, point in row.entries:
            left = self.left + column * width
            self._cell(point, Box(left, canvas.y, left + width, canvas.y + height).grown(-0.75), worded)
        canvas.y += height
        for column, point in row.entries:
            if point.note:
                canvas.paragraph(f"{names[column]}: {point.note}", SMALL, left=self.left, after=2)

    def _cell(self, point: Point, box: Box, worded: bool) -> None:
        centre, middle = (box.left + box.right) / 2, (box.top + box.bottom) / 2
        self.canvas.spot(box, point)
        if point.value is None:
            _strike(self.canvas, centre, middle)
            return
        self._shade(box, self.shades(point.value))
        if worded:
            self.canvas.write_beside(self.canvas.lettering.line(point.text, _CELL_TEXT), centre, middle, MIDDLE)

    def _shade(self, box: Box, share: float) -> None:
        """Colour deepens away from zero, at the same rate on both sides."""
        zero = self.shades(0)
        strength = abs(share - zero) / max(zero, 1 - zero)
        colour = Colour.HEAT_BELOW_ZERO if share < zero or zero == 1 else Colour.HEAT
        self.canvas.rectangle(box, colour, opacity=0.08 + 0.92 * strength)

    def _key(self) -> None:
        canvas = self.canvas
        canvas.y += 14
        width = min(_WIDEST_KEY_STEP, (canvas.right - self.left) / _KEY_STEPS)
        for step in range(_KEY_STEPS):
            left = self.left + width * step
            self._shade(Box(left + 0.4, canvas.y, left + width - 0.4, canvas.y + 9), (step + 0.5) / _KEY_STEPS)
        canvas.y += 9
        axis = HorizontalAxis(canvas, self.shades.between(self.left, self.left + width * _KEY_STEPS))
        axis.draw_ticks()
        axis.draw_title()
        if any(point.value is None for point in self.points):
            sample = Sample(10, lambda canvas, x, y: _strike(canvas, x + 5, y))
            draw_legend(canvas, [(MISSING, sample)], left=self.left, style=SMALL, after=0)
