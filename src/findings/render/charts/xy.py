"""Lays out line and scatter charts."""

import math
from collections import Counter

from findings.record.plot import MOST_NAMED_POINTS, Guide, Panel, Plot, Point
from findings.record.words import counted
from findings.render.charts.axes import (
    GUIDE_DASH,
    GUIDE_WEIGHT,
    REGION_OPACITY,
    HorizontalAxis,
    axis_title,
    extent,
    guides_on,
)
from findings.render.charts.canvas import END, LEFT, Box, Canvas, polyline
from findings.render.charts.grouping import titled_panels
from findings.render.charts.legend import Sample, draw_legend, line_sample, marker_sample, patch_sample
from findings.render.charts.lettering import LABEL, SMALL
from findings.render.charts.line_names import line_names_width, name_lines
from findings.render.charts.marks import MISSING, Look, Looks, all_points, reach
from findings.render.charts.numerals import figures_for, spell
from findings.render.charts.palette import Colour
from findings.render.charts.placing import Room, around
from findings.render.charts.scale import fit
from findings.render.charts.xy_marks import LINE_WEIGHT, MOST_MARKED, Field, is_known

_DIAGONAL = Look(Colour.MUTED, "8 5")


def draw_xy(canvas: Canvas, plot: Plot) -> None:
    _XYChart(canvas, plot).draw()


class _XYChart:
    def __init__(self, canvas: Canvas, plot: Plot) -> None:
        self.canvas, self.plot, self.looks = canvas, plot, Looks(plot)
        points = all_points(plot)
        xs = [*(point.x for point in points), *plot.guide_values("x")]
        ys: list[float | None] = [*(value for point in points for value in reach(point)), *plot.guide_values("value")]
        if plot.diagonal is not None:
            xs = ys = xs + ys
        self.height = round(
            min(canvas.full, 170 if len(plot.panels) > canvas.columns else 230 if plot.form == "line" else 300)
        )
        self.up = fit(plot.axis, ys)
        self.levels = [
            (value, canvas.lettering.line(text, SMALL)) for value, text in self.up.ticks(self.height // 40 + 1)
        ]
        left = LEFT + max((label.width for _, label in self.levels), default=0) + 8
        unit = fit(plot.x_axis, xs, margin=0.03)
        self.names_width = line_names_width(canvas, plot, self.looks, unit)
        self.across = unit.between(left, canvas.right - 9 - self.names_width)

    def draw(self) -> None:
        canvas = self.canvas
        self._legend()
        axis = HorizontalAxis(canvas, self.across, guides_on(self.plot, "x", self.across))
        for panel in titled_panels(canvas, self.plot):
            canvas.paragraph(axis_title(self.up), LABEL, after=1)
            axis.name_guides()
            self._panel(panel, axis)

    def _legend(self) -> None:
        plot = self.plot
        marked = any(len(series.points) <= MOST_MARKED for panel in plot.panels for series in panel.series)
        entries = [
            (name, line_sample(look, LINE_WEIGHT, marked=marked) if plot.form == "line" else marker_sample(look))
            for name, look in self.looks.named()
            if not self.names_width
        ]
        if plot.diagonal:
            entries.append((plot.diagonal, line_sample(_DIAGONAL, GUIDE_WEIGHT)))
        draw_legend(self.canvas, entries, of_all_columns=True)

    def _panel(self, panel: Panel, axis: HorizontalAxis) -> None:
        canvas = self.canvas
        frame = Box(self.across.start, canvas.y, canvas.right - self.names_width, canvas.y + 8 + self.height)
        field = Field(canvas, self.across, self.up.between(frame.bottom, frame.top + 8), Room(canvas, frame))
        guides = guides_on(self.plot, "value", self.up)
        self._levels(field, guides)
        self._diagonal(field)
        points = [point for series in panel.series for point in series.points]
        for series, look in self.looks.of(panel):
            if self.plot.form == "line":
                field.draw_line(series, look)
            else:
                field.draw_scatter(series, look, len(points))
        for point in filter(is_known, points):
            canvas.spot(Box(*(field.place(point) * 2)), point)
        if self.names_width:
            name_lines(field, self.looks.of(panel))
        unplaced = [self._guide_key(guide) for guide in guides if guide.label and not _name_guide(field, guide)]
        unnamed = _name_points(field, [point for point in points if is_known(point) and (point.label or point.note)])
        axis.draw_grid(frame.top, frame.bottom)
        axis.draw_guides(frame.top, frame.bottom)
        canvas.y = frame.bottom
        axis.draw_ticks()
        axis.draw_title()
        remarks = _remarks(points, unnamed)
        canvas.y += 6 if unplaced or remarks else 0
        draw_legend(canvas, unplaced, style=SMALL, after=2)
        canvas.paragraph(remarks, SMALL)

    def _levels(self, field: Field, guides: list[Guide]) -> None:
        canvas, left, right = self.canvas, self.across.start, self.across.end
        guided = {guide.at for guide in guides if guide.end is None}
        for value, label in self.levels:
            y = field.up(value)
            # The lowest label stays clear of the labels under the other axis.
            canvas.write_beside(label, left - 8, min(y, field.up.start - 2), END)
            if value not in guided:
                canvas.stroke(polyline([(left, y), (right, y)]), Colour.GRID if value else Colour.AXIS, behind=True)
        for guide in guides:
            top, bottom = extent(guide, field.up)
            if guide.end is None:
                line = [(left, top), (right, top)]
                canvas.stroke(polyline(line), Colour.MUTED, GUIDE_WEIGHT, GUIDE_DASH)
                field.room.take_line(line)
            else:
                canvas.rectangle(Box(left, top, right, bottom), Colour.MUTED, opacity=REGION_OPACITY, behind=True)

    def _diagonal(self, field: Field) -> None:
        low, high = max(self.across.low, self.up.low), min(self.across.high, self.up.high)
        if self.plot.diagonal is None or low >= high:
            return
        values = [low, high]
        if self.across.axis.log != self.up.axis.log:
            # With one log axis the line y = x is a curve.
            values = [low ** (1 - step / 64) * high ** (step / 64) for step in range(65)]
        line = [(field.across(value), field.up(value)) for value in values]
        self.canvas.stroke(polyline(line), _DIAGONAL.colour, GUIDE_WEIGHT, _DIAGONAL.dash)
        field.room.take_line(line)

    def _guide_key(self, guide: Guide) -> tuple[str, Sample]:
        """A guide with no room for its label is told from the others by its value."""
        ends = [guide.at] if guide.end is None else [guide.at, guide.end]
        values = spell(ends, self.plot.axis, figures=figures_for(ends))
        line = line_sample(Look(Colour.MUTED, GUIDE_DASH), GUIDE_WEIGHT)
        return f"{guide.label} ({' to '.join(values)})", line if guide.end is None else patch_sample(
            Colour.MUTED, REGION_OPACITY, 30
        )


def _name_guide(field: Field, guide: Guide) -> bool:
    block = field.canvas.lettering.wrap(guide.label, SMALL, 220 * field.canvas.share)
    top, bottom = extent(guide, field.up)
    within = [top + 2, bottom - block.height - 2] if bottom - top > block.height + 4 else []
    first, last = field.across.start + 5, field.across.end - 3 - block.width
    lefts = [last, first, *(first + (last - first) * step / 6 for step in range(1, 6))]
    tops = within or [top - block.height - 3.1, bottom + 3.1]
    return field.room.write(block, ((left, y) for y in tops for left in lefts))


def _name_points(field: Field, points: list[Point]) -> int:
    """Name the points that stand apart, the loneliest first; returns how many were left out."""
    placed = [(point, field.place(point)) for point in points]
    crowds = Counter((x // 24, y // 24) for _, (x, y) in placed)
    placed.sort(key=lambda pair: crowds[pair[1][0] // 24, pair[1][1] // 24])
    tried = placed[:MOST_NAMED_POINTS]
    named = 0
    for point, (x, y) in tried:
        # A name beside marks that overlap could belong to any of them.
        if sum(math.dist((x, y), other) < 5 for _, other in tried) == 1:
            words = ": ".join(filter(None, (point.label, point.note)))
            block = field.canvas.lettering.wrap(words, SMALL.coloured(Colour.INK), 130)
            named += field.room.write(block, around(x, y, block))
    return len(points) - named


def _remarks(points: list[Point], unnamed: int) -> str:
    missing = sum(not is_known(point) for point in points)
    remarks = [f"Not drawn: {counted(missing, 'point')} with {MISSING}."] if missing else []
    return " ".join(remarks + ([f"No room to name {counted(unnamed, 'point')}."] if unnamed else []))
