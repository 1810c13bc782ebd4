"""Lays out the forms that have a row for each label and one horizontal axis."""

from collections.abc import Iterable

from findings.record.plot import Plot
from findings.render.charts import row_marks
from findings.render.charts.axes import HorizontalAxis, guides_on
from findings.render.charts.canvas import END, LEFT, START, Box, Canvas, polyline
from findings.render.charts.grouping import Row, grouped_rows, headed_groups, titled_panels
from findings.render.charts.legend import draw_legend, marker_sample, patch_sample, tick_sample
from findings.render.charts.lettering import HEADING, LABEL, SMALL, Block
from findings.render.charts.marks import Looks, all_points, reach
from findings.render.charts.palette import Colour
from findings.render.charts.row_words import WordedLane, word_row
from findings.render.charts.scale import Scale, fit

_PAINTERS = {
    "bars": row_marks.draw_bar,
    "interval": row_marks.draw_interval,
    "band": row_marks.draw_band,
    "dumbbell": row_marks.draw_dumbbell,
}
_LANE, _GUTTER, _WIDEST_LABEL, _NARROWEST_PLOT = 18, 10, 150, 190


def draw_rows(canvas: Canvas, plot: Plot) -> None:
    _RowChart(canvas, plot).draw()


def _column(blocks: Iterable[Block | None]) -> float:
    return max((block.width + _GUTTER for block in blocks if block and block.lines), default=0)


class _RowChart:
    def __init__(self, canvas: Canvas, plot: Plot) -> None:
        self.canvas, self.plot, self.looks = canvas, plot, Looks(plot)
        self.widest_label = _WIDEST_LABEL * canvas.share
        self.bars = plot.form == "bars"
        self.tag_gap = 5 if self.bars else 10
        self.groups = {id(panel): grouped_rows(panel) for panel in plot.panels}
        rows = [(panel, row) for panel in plot.panels for rows in self.groups[id(panel)].values() for row in rows]
        looks = {id(panel): self.looks.of(panel) for panel in plot.panels}
        self.lanes = {id(row): word_row(canvas, plot.form, row, looks[id(panel)]) for panel, row in rows}
        lanes = [lane for own in self.lanes.values() for lane in own]
        self.values_right = canvas.right - _column(lane.note for lane in lanes)
        right = self.values_right - _column(lane.value for lane in lanes)
        values = [value for point in all_points(plot) for value in (*reach(point), point.mean)]
        unit = fit(plot.axis, [*values, *plot.guide_values("value")], bars=self.bars)

        labels = [canvas.lettering.wrap(row.label, LABEL, self.widest_label) for _, row in rows]
        headings = (canvas.lettering.line(heading, HEADING) for own in self.groups.values() for heading in own)
        # A heading stays in the column of labels if there is room, and otherwise runs on above the marks.
        for column in ([*labels, *(block for block in headings if block.width <= self.widest_label)], labels):
            self.left = LEFT + _column(column)
            self.scale = self._with_room_for_tags(unit, lanes, right)
            if not (is_squeezed := self.scale.end - self.scale.start < _NARROWEST_PLOT * canvas.share):
                break
        # Labels that would squeeze the marks, or be squeezed themselves, go above their rows.
        self.labels_above = is_squeezed or any(
            len(label.lines) > 2 or canvas.lettering.widest_word(row.label, LABEL) > self.widest_label
            for label, (_, row) in zip(labels, rows, strict=True)
        )
        if self.labels_above:
            self.left = LEFT
            self.scale = self._with_room_for_tags(unit, lanes, right)

    def draw(self) -> None:
        canvas = self.canvas
        self._legend()
        axis = HorizontalAxis(canvas, self.scale, guides_on(self.plot, "value", self.scale))
        for number, panel in enumerate(titled_panels(canvas, self.plot)):
            if number < canvas.columns:
                axis.name_guides()
            panel_top = canvas.y
            for rows in headed_groups(canvas, self.groups[id(panel)]):
                top = canvas.y
                for row in rows:
                    if self.labels_above:
                        canvas.y += 2 if row is rows[0] else 7
                        canvas.paragraph(row.label, LABEL)
                        top = canvas.y
                    self._row(row, self.lanes[id(row)])
                    if self.labels_above or row is rows[-1]:
                        axis.draw_grid(top, canvas.y)
            axis.draw_guides(panel_top, canvas.y, over_bars=self.bars)
            axis.draw_ticks()
            if number >= len(self.plot.panels) - canvas.columns:
                axis.draw_title()

    def _with_room_for_tags(self, unit: Scale, lanes: list[WordedLane], right: float) -> Scale:
        tags = [(tag, tag.block.width + self.tag_gap) for lane in lanes for tag in lane.tags]
        edge = 1 if self.bars else 8
        widest = [max([edge, *(need for tag, need in tags if tag.leftward == side)]) for side in (True, False)]
        # The axis is at least this long, so a tag on a mark short of its end has that much room already.
        length = max(0, right - self.left - sum(widest))
        before = max([edge, *(need - unit(tag.at) * length for tag, need in tags if tag.leftward)])
        after = max([edge, *(need - (1 - unit(tag.at)) * length for tag, need in tags if not tag.leftward)])
        return unit.between(self.left + before, right - after)

    def _legend(self) -> None:
        entries = [
            (name, patch_sample(look.colour) if self.bars else marker_sample(look)) for name, look in self.looks.named()
        ]
        if self.plot.form == "band":
            entries.append(("range of the control", patch_sample(Colour.MUTED, row_marks.BAND_OPACITY, 24)))
        if any(point.mean is not None for point in all_points(self.plot)):
            entries.append(("mean of the control", tick_sample(Colour.INK, row_marks.MEAN_WEIGHT)))
        draw_legend(self.canvas, entries, of_all_columns=True)

    def _row(self, row: Row, lanes: list[WordedLane]) -> None:
        canvas = self.canvas
        padding = 2 if self.labels_above else 3 if len(lanes) == 1 else 5
        canvas.y += padding
        height: float = len(lanes) * _LANE
        if not self.labels_above:
            label = canvas.lettering.wrap(row.label, LABEL, self.widest_label)
            height = max(height, label.height)
            canvas.write_beside(label, LEFT, canvas.y + height / 2)
        for number, lane in enumerate(lanes):
            self._lane(lane, canvas.y + height / 2 + (number - (len(lanes) - 1) / 2) * _LANE)
        canvas.y += height
        below = "; ".join(words for lane in lanes for words in lane.below)
        canvas.paragraph(below, SMALL, left=self.left + 5 * self.bars, after=2)
        canvas.y += padding

    def _lane(self, lane: WordedLane, middle: float) -> None:
        canvas = self.canvas
        if lane.value:
            # A faint track leads the eye from the label to the column of values.
            canvas.stroke(polyline([(self.scale.start, middle), (self.scale.end, middle)]), Colour.GRID, behind=True)
        _PAINTERS[self.plot.form](canvas, self.scale, lane.points, middle)
        for point, _ in lane.points:
            if places := [self.scale(value) for value in reach(point) + [0] * self.bars]:
                canvas.spot(Box(min(places), middle - 4, max(places), middle + 4), point)
        for block, at, leftward in lane.tags:
            gap, anchor = (-self.tag_gap, END) if leftward else (self.tag_gap, START)
            canvas.write_beside(block, self.scale(at) + gap, middle, anchor)
        if lane.value:
            canvas.write_beside(lane.value, self.values_right, middle, END)
        if lane.note:
            canvas.write_beside(lane.note, canvas.right, middle, END)
