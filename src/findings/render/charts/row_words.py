"""Decides where the words of a row go: beside the marks, in a column, or on a line below."""

from dataclasses import field
from typing import NamedTuple

from findings.base.deferred import dataclass
from findings.record.plot import Form, Point, Series
from findings.render.charts.canvas import Canvas
from findings.render.charts.grouping import Row
from findings.render.charts.lettering import SMALL, VALUE, Block, Lettering
from findings.render.charts.marks import MISSING, Look, reach
from findings.render.charts.row_marks import Lane

_WIDEST_VALUE, _WIDEST_NOTE = 135, 80


class Tag(NamedTuple):
    """Text that sits just outside a lane's marks."""

    block: Block
    at: float
    leftward: bool


@dataclass
class WordedLane:
    points: Lane
    tags: list[Tag] = field(default_factory=list)
    value: Block | None = None
    """For the column of values."""
    note: Block | None = None
    """For the column of notes."""
    below: list[str] = field(default_factory=list)


def word_row(canvas: Canvas, form: Form, row: Row, looks: list[tuple[Series, Look]]) -> list[WordedLane]:
    points = [(point, looks[number][1]) for number, point in row.entries]
    writer = _Writer(
        canvas.lettering, canvas.share, {look: series.name for series, look in looks} if len(points) > 1 else {}
    )
    return (
        [writer.dumbbell(points)]
        if form == "dumbbell"
        else [writer.single(form, point, look) for point, look in points]
    )


@dataclass
class _Writer:
    lettering: Lettering
    share: float
    """Of the usual width, that the chart has."""
    names: dict[Look, str]
    """Of the series, where several share the row."""

    def single(self, form: Form, point: Point, look: Look) -> WordedLane:
        lane = WordedLane([(point, look)])
        text, style = (MISSING, SMALL) if point.value is None else (point.text, VALUE)
        # In a shared row, words with no bar beside them take their series' colour.
        if self.names and (form != "bars" or point.value is None):
            style = style.coloured(look.colour)
        block = self.lettering.line(text, style)
        if block.width > _WIDEST_VALUE * self.share:
            lane.below.append(self._credited(text, look))
        elif form != "bars":
            lane.value = block
        elif point.value is not None and point.value < 0:
            lane.tags.append(Tag(block, min(reach(point)), leftward=True))
        else:
            lane.tags.append(Tag(block, max([0, *reach(point)]), leftward=False))
        return self._noted(lane)

    def dumbbell(self, points: Lane) -> WordedLane:
        lane = WordedLane(points)
        known = sorted((pair for pair in points if pair[0].value is not None), key=lambda pair: pair[0].value or 0)
        blocks = [self.lettering.line(point.text, VALUE.coloured(look.colour)) for point, look in known]
        if len(known) > 2 or any(block.width > _WIDEST_VALUE * self.share for block in blocks):
            lane.below += [self._credited(point.text, look) for point, look in known if point.text]
        elif known:
            ends = [end for point, _ in points for end in reach(point)]
            lane.tags.append(Tag(blocks[-1], max(ends), leftward=False))
            lane.tags += [Tag(block, min(ends), leftward=True) for block in blocks[:-1]]
        lane.below += [self._credited(MISSING, look) for point, look in points if point.value is None]
        return self._noted(lane)

    def _noted(self, lane: WordedLane) -> WordedLane:
        notes = {point.note: look for point, look in lane.points if point.note}
        block = self.lettering.line("".join(notes), SMALL)
        if len(notes) == 1 and block.width <= _WIDEST_NOTE * self.share and not block.style.headroom:
            lane.note = block
        elif len(notes) == 1 and len(lane.points) > 1:
            # A dumbbell's only note speaks of the whole row.
            lane.below += notes
        else:
            lane.below += [self._credited(note, look) for note, look in notes.items()]
        return lane

    def _credited(self, text: str, look: Look) -> str:
        name = self.names.get(look)
        return f"{name}:\N{NO-BREAK SPACE}{text}" if name else text
