"""A horizontal axis: its ticks, its grid, and the guides that stand on it."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from findings.record.plot import Guide, Plot
from findings.render.charts.canvas import MIDDLE, Box, Canvas, polyline
from findings.render.charts.lettering import LABEL, SMALL, Block
from findings.render.charts.palette import Colour
from findings.render.charts.scale import Scale

GUIDE_DASH, GUIDE_WEIGHT, REGION_OPACITY = "4 4", 1.2, 0.13


class PlacedTick(NamedTuple):
    value: float
    label: Block
    left: float


def guides_on(plot: Plot, axis: str, scale: Scale) -> list[Guide]:
    """The guides of one axis that fall within its limits."""
    return [
        guide
        for guide in plot.guides
        if guide.axis == axis and (guide.at in scale if guide.end is None else scale(guide.at) != scale(guide.end))
    ]


def extent(guide: Guide, scale: Scale) -> tuple[float, float]:
    first, last = sorted((scale(guide.at), scale(guide.at if guide.end is None else guide.end)))
    return first, last


class HorizontalAxis:
    def __init__(self, canvas: Canvas, scale: Scale, guides: Sequence[Guide] = ()) -> None:
        self.canvas = canvas
        self.scale = scale
        self.guides = guides
        self.ticks = self._ticks_that_fit()

    def name_guides(self) -> None:
        """Write each guide's label above its place, on a higher tier where two would meet."""
        canvas = self.canvas
        tiers: list[list[tuple[Guide, Block, float]]] = []
        for guide in self.guides:
            if guide.label:
                block = canvas.lettering.wrap(guide.label, SMALL, canvas.full * 0.6)
                left = canvas.kept_inside(sum(extent(guide, self.scale)) / 2, block.width)
                for tier in tiers:
                    if all(left > x + other.width + 10 or x > left + block.width + 10 for _, other, x in tier):
                        tier.append((guide, block, left))
                        break
                else:
                    tiers.append([(guide, block, left)])
        feet = []
        for tier in reversed(tiers):
            canvas.y += max(block.height for _, block, _ in tier) + 2
            for guide, block, left in tier:
                canvas.write(block, left + block.width / 2, canvas.y - 2 - block.height, MIDDLE)
                feet.append((guide, canvas.y))
        for guide, foot in feet:
            canvas.stroke(canvas.upright(sum(extent(guide, self.scale)) / 2, foot, canvas.y), Colour.AXIS)

    def draw_grid(self, top: float, bottom: float) -> None:
        """Like the guides, it comes after the text, so as to step around it."""
        canvas = self.canvas
        guided = {guide.at for guide in self.guides if guide.end is None}
        for tick in self.ticks:
            if tick.value not in guided:
                line = canvas.upright(self.scale(tick.value), top, bottom)
                canvas.stroke(line, Colour.GRID if tick.value else Colour.AXIS, behind=True)

    def draw_guides(self, top: float, bottom: float, *, over_bars: bool = False) -> None:
        canvas = self.canvas
        for guide in self.guides:
            left, right = extent(guide, self.scale)
            if guide.end is None:
                line = canvas.upright(left, top, bottom)
                if over_bars:
                    canvas.stroke(line, Colour.PAPER, GUIDE_WEIGHT + 0.8, opacity=0.85)
                canvas.stroke(line, Colour.MUTED, GUIDE_WEIGHT, GUIDE_DASH, behind=not over_bars)
            else:
                canvas.rectangle(Box(left, top, right, bottom), Colour.MUTED, opacity=REGION_OPACITY, behind=True)

    def draw_ticks(self) -> None:
        canvas, scale, y = self.canvas, self.scale, self.canvas.y
        notches = "".join(polyline([(scale(tick.value), y)]) + "v4" for tick in self.ticks)
        canvas.stroke(polyline([(scale.start, y), (scale.end, y)]) + notches, Colour.AXIS, behind=True)
        for tick in self.ticks:
            canvas.write(tick.label, tick.left, y + 6)
        canvas.y += 6 + SMALL.leading

    def draw_title(self) -> None:
        canvas = self.canvas
        block = canvas.lettering.wrap(axis_title(self.scale), LABEL, canvas.full)
        left = canvas.kept_inside((self.scale.start + self.scale.end) / 2, block.width)
        canvas.write(block, left + block.width / 2, canvas.y + 3, MIDDLE)
        canvas.y += block.height + 3

    def _ticks_that_fit(self) -> list[PlacedTick]:
        for most in range(max(2, round((self.scale.end - self.scale.start) / 44)), 0, -1):
            placed = []
            for value, text in self.scale.ticks(most):
                label = self.canvas.lettering.line(text, SMALL)
                placed.append(PlacedTick(value, label, self.canvas.kept_inside(self.scale(value), label.width)))
            if all(one.left + one.label.width + 10 < other.left for one, other in pairwise(placed)):
                return placed
        return placed[:1]


def axis_title(scale: Scale) -> str:
    label = scale.axis.label
    if not scale.axis.log or "log scale" in label.lower():
        return label
    return f"{label} (log scale)" if label else "log scale"
