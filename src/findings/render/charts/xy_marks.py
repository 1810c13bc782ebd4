"""The marks of one series in a line or scatter chart."""

from itertools import groupby

from findings.base.deferred import dataclass
from findings.record.plot import Point, Series
from findings.render.charts.canvas import Box, Canvas, polyline
from findings.render.charts.marks import Look, reach
from findings.render.charts.placing import Place, Room
from findings.render.charts.scale import Scale

LINE_WEIGHT = 2
MOST_MARKED = 25
"""A longer line has no markers, and a ribbon in place of whiskers."""
_LAYERS = 6


@dataclass
class Field:
    """The area inside a panel's axes."""

    canvas: Canvas
    across: Scale
    up: Scale
    room: Room

    def place(self, point: Point) -> Place:
        assert point.x is not None and point.value is not None
        return self.across(point.x), self.up(point.value)

    def draw_line(self, series: Series, look: Look) -> None:
        points = [point for point in series.points if point.x is not None]
        marked = len(points) <= MOST_MARKED
        if (xs := [point.x or 0 for point in points]) in (sorted(xs), sorted(xs, reverse=True)):
            # Among points that are in order, a gap needs no x of its own.
            points = [point for point in series.points if point.x is not None or point.value is None]
        else:
            points.sort(key=lambda point: point.x or 0)
        # A missing value breaks the line.
        runs = [list(run) for known, run in groupby(points, is_known) if known]
        lines = [_thinned([self.place(point) for point in run]) for run in runs]
        self.canvas.stroke(
            "".join(polyline(line) for line in lines if len(line) > 1), look.colour, LINE_WEIGHT, look.dash
        )
        for run, line in zip(runs, lines, strict=True):
            self.room.take_line(line)
            if marked or len(line) == 1:
                self._markers(run, look, 4)
            else:
                self._ribbon(run, look)

    def draw_scatter(self, series: Series, look: Look, crowd: int) -> None:
        """`crowd` counts the points of the whole panel: the more there are, the smaller and fainter."""
        points = [point for point in series.points if is_known(point)]
        if crowd <= 150:
            self._markers(points, look, 5)
            return
        self._whiskers(points, look, 0.25)
        places = [self.place(point) for point in points]
        for x, y in {(round(x), round(y)) for x, y in places}:
            self.room.take(Box(x, y, x, y).grown(3))
        # One path never darkens where it overlaps itself, so density needs a few layers.
        for layer in range(_LAYERS):
            if crowd <= 2000:
                self.canvas.fill(
                    "".join(look.marker(x, y, 2.5) for x, y in places[layer::_LAYERS]), look.colour, opacity=0.6
                )
            else:
                dots = dict.fromkeys(polyline([place]) + "h.1" for place in places[layer::_LAYERS])
                self.canvas.stroke("".join(dots), look.colour, 2.4, opacity=0.3)

    def _markers(self, points: list[Point], look: Look, radius: float) -> None:
        self._whiskers(points, look, 0.7)
        for x, y in map(self.place, points):
            look.mark(self.canvas, x, y, radius)
            self.room.take(Box(x, y, x, y).grown(4))

    def _spans(self, points: list[Point]) -> list[tuple[Place, Place]]:
        ranged = ((self.place(point)[0], ends) for point in points if len(ends := reach(point)) > 1)
        return [((x, self.up(min(ends))), (x, self.up(max(ends)))) for x, ends in ranged]

    def _whiskers(self, points: list[Point], look: Look, opacity: float) -> None:
        spans = self._spans(points)
        self.canvas.stroke("".join(map(polyline, spans)), look.colour, 1.4, opacity=opacity)
        for span in spans:
            self.room.take_line(span)

    def _ribbon(self, points: list[Point], look: Look) -> None:
        for ranged, stretch in groupby(points, lambda point: len(reach(point)) > 1):
            run = list(stretch)
            if len(run) == 1:
                self._whiskers(run, look, 0.7)
            elif ranged:
                lows, highs = zip(*self._spans(run), strict=True)
                outline = polyline([*_thinned(list(lows)), *_thinned(list(highs))[::-1]]) + "z"
                self.canvas.fill(outline, look.colour, opacity=0.17, behind=True)


def is_known(point: Point) -> bool:
    return point.x is not None and point.value is not None


def _thinned(places: list[Place]) -> list[Place]:
    """Within each half unit of width only the first, highest, lowest and last places can be seen."""
    kept: list[Place] = []
    for _, sliver in groupby(places, lambda place: int(place[0] * 2)):
        run = list(sliver)
        heights = [y for _, y in run]
        kept += [run[at] for at in sorted({0, heights.index(min(heights)), heights.index(max(heights)), len(run) - 1})]
    return kept
