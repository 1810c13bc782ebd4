"""Samples with their names, flowing across the drawing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from findings.render.charts.canvas import LEFT, Box, Canvas, polyline
from findings.render.charts.lettering import LABEL, Style
from findings.render.charts.marks import Look
from findings.render.charts.palette import Colour


class Sample(NamedTuple):
    width: float
    draw: Callable[[Canvas, float, float], None]
    """Takes the sample's left edge and its middle."""


def marker_sample(look: Look) -> Sample:
    return Sample(13, lambda canvas, x, y: look.mark(canvas, x + 6.5, y))


def patch_sample(colour: Colour, opacity: float = 1, width: float = 12) -> Sample:
    return Sample(
        width, lambda canvas, x, y: canvas.rectangle(Box(x, y - 6, x + width, y + 6), colour, radius=2, opacity=opacity)
    )


def tick_sample(colour: Colour, weight: float) -> Sample:
    return Sample(6, lambda canvas, x, y: canvas.stroke(polyline([(x + 3, y - 6), (x + 3, y + 6)]), colour, weight))


def line_sample(look: Look, weight: float, *, marked: bool = False) -> Sample:
    def draw(canvas: Canvas, x: float, y: float) -> None:
        canvas.stroke(polyline([(x + 1, y), (x + 29, y)]), look.colour, weight, look.dash)
        if marked:
            look.mark(canvas, x + 15, y, 4)

    return Sample(30, draw)


def draw_legend(
    canvas: Canvas,
    entries: Sequence[tuple[str, Sample]],
    *,
    left: float = LEFT,
    style: Style = LABEL,
    after: float = 10,
    of_all_columns: bool = False,
) -> None:
    x, height, right = left, 0.0, canvas.width - LEFT if of_all_columns else canvas.right
    for name, sample in entries:
        indent = sample.width + 5
        block = canvas.lettering.wrap(name, style, right - left - indent)
        if x > left and x + indent + block.width > right:
            canvas.y += height + 2
            x, height = left, 0
        sample.draw(canvas, x, canvas.y + block.style.leading / 2)
        canvas.write(block, x + indent, canvas.y)
        x += indent + block.width + 16
        height = max(height, block.height)
    if entries:
        canvas.y += height + after
