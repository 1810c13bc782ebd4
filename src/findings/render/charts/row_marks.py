"""The marks of one row in a chart of bars, intervals, bands or dumbbells."""

from collections.abc import Sequence

from findings.record.plot import Point
from findings.render.charts.canvas import Box, Canvas, polyline
from findings.render.charts.marks import Look, reach
from findings.render.charts.palette import Colour
from findings.render.charts.scale import Scale

BAND_OPACITY, MEAN_WEIGHT = 0.28, 1.6
Lane = Sequence[tuple[Point, Look]]
"""The points that share one line: a single point, or all those of a dumbbell."""


def draw_bar(canvas: Canvas, scale: Scale, lane: Lane, middle: float) -> None:
    for point, look in lane:
        if point.value is not None:
            left, right = sorted((scale(0), scale(point.value)))
            # A value too small to see still leaves a sliver.
            box = Box(left, middle - 7.5, max(right, left + 1), middle + 7.5)
            canvas.rectangle(box, look.colour, radius=1.5)
        # A pale edge keeps the whiskers visible against their bar.
        _whiskers(canvas, scale, point, middle, Colour.PAPER, 3)
        _whiskers(canvas, scale, point, middle, Colour.INK, 1.3)


def draw_interval(canvas: Canvas, scale: Scale, lane: Lane, middle: float) -> None:
    for point, look in lane:
        _whiskers(canvas, scale, point, middle, look.colour, 1.8)
    _dots(canvas, scale, lane, middle)


def draw_band(canvas: Canvas, scale: Scale, lane: Lane, middle: float) -> None:
    for point, _ in lane:
        if ends := [scale(end) for end in (point.low, point.high) if end is not None]:
            box = Box(min(ends), middle - 7, max(*ends, min(ends) + 2), middle + 7)
            canvas.rectangle(box, Colour.MUTED, radius=2, opacity=BAND_OPACITY)
        if point.mean is not None:
            canvas.stroke(polyline([(scale(point.mean), middle - 7)]) + "v14", Colour.INK, MEAN_WEIGHT)
    _dots(canvas, scale, lane, middle)


def draw_dumbbell(canvas: Canvas, scale: Scale, lane: Lane, middle: float) -> None:
    if places := [scale(point.value) for point, _ in lane if point.value is not None]:
        canvas.stroke(polyline([(min(places), middle), (max(places), middle)]), Colour.AXIS, 3, opacity=0.7)
    draw_interval(canvas, scale, lane, middle)


def _dots(canvas: Canvas, scale: Scale, lane: Lane, middle: float) -> None:
    dots = [(scale(point.value), look) for point, look in lane if point.value is not None]
    for number, (x, look) in enumerate(dots):
        # Dots that would hide one another fan out above and below the line.
        crowd = [other for other, (other_x, _) in enumerate(dots) if abs(other_x - x) < 5]
        lift = 8 * (crowd.index(number) / (len(crowd) - 1) - 0.5) if len(crowd) > 1 else 0
        look.mark(canvas, x, middle + lift, 5.5)


def _whiskers(canvas: Canvas, scale: Scale, point: Point, middle: float, colour: Colour, weight: float) -> None:
    if caps := [polyline([(scale(end), middle - 3.5)]) + "v7" for end in (point.low, point.high) if end is not None]:
        ends = reach(point)
        canvas.stroke(
            polyline([(scale(min(ends)), middle), (scale(max(ends)), middle)]) + "".join(caps), colour, weight
        )
