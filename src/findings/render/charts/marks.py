"""How each series looks: colour, shape and dash vary together, so that colour is never the only cue."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from findings.record.plot import Panel, Plot, Point, Series
from findings.render.charts.canvas import Canvas, polyline
from findings.render.charts.palette import Colour

MISSING = "no result"
Corners = tuple[tuple[float, float], ...]


def _turned(*quarter: tuple[float, float]) -> Corners:
    """A shape with fourfold symmetry, from one quarter of it."""
    return tuple(
        (x * cos - y * sin, x * sin + y * cos) for cos, sin in ((1, 0), (0, 1), (-1, 0), (0, -1)) for x, y in quarter
    )


@dataclass(frozen=True)
class Look:
    colour: Colour
    dash: str = ""
    corners: Corners = ()
    """The marker's outline at unit radius; none for a circle."""

    def marker(self, x: float, y: float, radius: float) -> str:
        if self.corners:
            return polyline((x + across * radius, y + down * radius) for across, down in self.corners) + "z"
        arc = f"a{radius:g} {radius:g} 0 1 0"
        return f"{polyline([(x - radius, y)])}{arc} {2 * radius:g} 0{arc}-{2 * radius:g} 0z"

    def mark(self, canvas: Canvas, x: float, y: float, radius: float = 5) -> None:
        canvas.fill(self.marker(x, y, radius), self.colour, edge=Colour.PAPER)


LOOKS = (
    Look(Colour.BLUE),
    Look(Colour.ORANGE, "7 4", _turned((0, -1.3))),
    Look(Colour.TEAL, "0.5 4", _turned((0.9, -0.9))),
    Look(Colour.PLUM, "9 4 0.5 4", ((0, -1.3), (1.25, 0.9), (-1.25, 0.9))),
    Look(Colour.OLIVE, "3 4", ((0, 1.3), (1.25, -0.9), (-1.25, -0.9))),
    Look(Colour.SLATE, "14 5", _turned((-0.45, -1.2), (0.45, -1.2), (0.45, -0.45))),
    Look(Colour.VIOLET, "6 4 0.5 4 0.5 4", _turned((0, -0.6), (0.55, -1.15), (1.15, -0.55))),
    Look(Colour.RED, "0.5 4 0.5 9", ((1.3, 0), (-0.9, 1.25), (-0.9, -1.25))),
)


class Looks:
    """Gives a series the same look in every panel that names it."""

    def __init__(self, plot: Plot) -> None:
        keys = dict.fromkeys(key for panel in plot.panels for key in _keys(panel))
        self._looks = {key: LOOKS[number % len(LOOKS)] for number, key in enumerate(keys)}

    def of(self, panel: Panel) -> list[tuple[Series, Look]]:
        return [(series, self._looks[key]) for series, key in zip(panel.series, _keys(panel), strict=True)]

    def named(self) -> list[tuple[str, Look]]:
        """What a legend must tell apart: nothing, when there is one series."""
        return [(name, look) for (name, _), look in self._looks.items() if name and len(self._looks) > 1]


def _keys(panel: Panel) -> Iterable[tuple[str, int]]:
    seen: Counter[str] = Counter()
    for series in panel.series:
        seen[series.name] += 1
        yield series.name, seen[series.name]


def all_points(plot: Plot) -> list[Point]:
    return [point for panel in plot.panels for series in panel.series for point in series.points]


def reach(point: Point) -> list[float]:
    """The value and the ends of its range, so far as they are known."""
    return [value for value in (point.low, point.value, point.high) if value is not None]
