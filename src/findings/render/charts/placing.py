"""Finds room for labels among the marks of a line or scatter chart."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise

from findings.render.charts.canvas import Box, Canvas
from findings.render.charts.lettering import Block

_CELL = 3
Place = tuple[float, float]


class Room:
    """The free space of a frame, kept as a coarse grid so that many marks cost little."""

    def __init__(self, canvas: Canvas, frame: Box) -> None:
        self._canvas, self._frame = canvas, frame
        self._taken: dict[int, int] = {}
        """For each row of cells, a bit for each column."""

    def take(self, box: Box) -> None:
        rows, columns = _cells(box)
        for row in rows:
            self._taken[row] = self._taken.get(row, 0) | columns

    def take_line(self, places: Iterable[Place]) -> None:
        for (x, y), (next_x, next_y) in pairwise(places):
            steps = math.ceil(min(abs(next_x - x), abs(next_y - y)) / _CELL) or 1
            across, down = (next_x - x) / steps, (next_y - y) / steps
            for step in range(steps):
                left, top = x + step * across + min(across, 0), y + step * down + min(down, 0)
                self.take(Box(left, top, left + abs(across), top + abs(down)))

    def write(self, block: Block, corners: Iterable[Place]) -> bool:
        """Write the block at the first free top-left corner, if there is one."""
        frame = self._frame
        for left, top in corners:
            box = Box(left, top, left + block.width, top + block.height)
            rows, columns = _cells(box)
            inside = frame.left <= left and frame.top <= top and box.right <= frame.right and box.bottom <= frame.bottom
            if inside and not any(self._taken.get(row, 0) & columns for row in rows):
                self._canvas.write(block, left, top)
                self.take(Box(box.left - 3, box.top, box.right + 3, box.bottom))
                return True
        return False


def around(x: float, y: float, block: Block) -> Iterator[Place]:
    """Corners that set a label next to a mark, the most readable first."""
    for across, down in ((1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)):
        gap = 7.1 if not across or down else 8
        yield x + across * gap + (across - 1) * block.width / 2, y + down * gap + (down - 1) * block.height / 2


def _cells(box: Box) -> tuple[range, int]:
    first, last = max(0, int(box.left // _CELL)), max(0, int(box.right // _CELL))
    return range(int(box.top // _CELL), int(box.bottom // _CELL) + 1), (1 << last + 1) - (1 << first)
