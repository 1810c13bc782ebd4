"""Gathers points into rows, and writes the headings of panels and groups."""

from collections.abc import Iterator
from dataclasses import field
from typing import NamedTuple

from findings.base.deferred import dataclass
from findings.record.plot import Panel, Plot, Point
from findings.render.charts.canvas import LEFT, Canvas
from findings.render.charts.lettering import HEADING, TITLE


class SeriesPoint(NamedTuple):
    series: int
    point: Point


@dataclass
class Row:
    label: str
    entries: list[SeriesPoint] = field(default_factory=list)


def grouped_rows(panel: Panel) -> dict[str, list[Row]]:
    """Rows by group, in order of first appearance. A label that a series repeats makes another row."""
    groups: dict[str, dict[tuple[str, int], Row]] = {}
    for number, series in enumerate(panel.series):
        repeats: dict[tuple[str, str], int] = {}
        for point in series.points:
            repeat = repeats[point.group, point.label] = repeats.get((point.group, point.label), 0) + 1
            row = groups.setdefault(point.group, {}).setdefault((point.label, repeat), Row(point.label))
            row.entries.append(SeriesPoint(number, point))
    return {group: list(rows.values()) for group, rows in groups.items()}


def titled_panels(canvas: Canvas, plot: Plot) -> Iterator[Panel]:
    """Each panel in turn, once its title is written and the canvas is in its column."""
    for first in range(0, len(plot.panels), canvas.columns):
        row = plot.panels[first : first + canvas.columns]
        titles = [canvas.lettering.wrap(panel.title, TITLE, canvas.full) for panel in row]
        top = canvas.y + (16 if first else 0)
        start = bottom = top + max(title.height + 5 * bool(title.lines) for title in titles)
        for column, (panel, title) in enumerate(zip(row, titles, strict=True)):
            canvas.column, canvas.y = column, start
            canvas.write(title, LEFT, top)
            yield panel
            bottom = max(bottom, canvas.y)
        canvas.column, canvas.y = 0, bottom


def headed_groups(canvas: Canvas, groups: dict[str, list[Row]]) -> Iterator[list[Row]]:
    """Each group's rows in turn, once its heading is written."""
    for number, (heading, rows) in enumerate(groups.items()):
        canvas.y += 9 if number else 0
        canvas.paragraph(heading, HEADING, after=2)
        yield rows
