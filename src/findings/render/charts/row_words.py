"""Decides where the words of a row go: beside the marks, in a column, or on a line below."""

from dataclasses import dataclass, field
from typing import NamedTuple

from findings.record.plot import Form, Point, Series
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
    below: list[tuple[str, Look]] = field(default_factory=list)


def word_row(lettering: Lettering, form: Form, row: Row, looks: list[tuple[Series, Look]]) -> list[WordedLane]:
    points = [(point, looks[number][1]) for number, point in row.entries]
    if form == "dumbbell":
        return [_word_dumbbell(lettering, points)]
    return [_word_single(lettering, form, point, look) for point, look in points]


def _word_single(lettering: Lettering, form: Form, point: Point, look: Look) -> WordedLane:
    lane = WordedLane([(point, look)])
    block = lettering.line(MISSING, SMALL) if point.value is None else lettering.line(point.text, VALUE)
    if block.width > _WIDEST_VALUE:
        lane.below.append((point.text, look))
    elif form != "bars":
        lane.value = block
    elif point.value is not None and point.value < 0:
        lane.tags.append(Tag(block, min(reach(point)), leftward=True))
    else:
        lane.tags.append(Tag(block, max([0, *reach(point)]), leftward=False))
    _add_notes(lettering, lane)
    return lane


def _word_dumbbell(lettering: Lettering, points: Lane) -> WordedLane:
    lane = WordedLane(points)
    known = sorted((pair for pair in points if pair[0].value is not None), key=lambda pair: pair[0].value or 0)
    blocks = [lettering.line(point.text, VALUE.coloured(look.colour)) for point, look in known]
    if len(known) > 2 or any(block.width > _WIDEST_VALUE for block in blocks):
        lane.below += [(point.text, look) for point, look in known if point.text]
    elif known:
        ends = [end for point, _ in points for end in reach(point)]
        lane.tags.append(Tag(blocks[-1], max(ends), leftward=False))
        lane.tags += [Tag(block, min(ends), leftward=True) for block in blocks[:-1]]
    lane.below += [(MISSING, look) for point, look in points if point.value is None]
    _add_notes(lettering, lane)
    return lane


def _add_notes(lettering: Lettering, lane: WordedLane) -> None:
    notes = {point.note: look for point, look in lane.points if point.note}
    block = lettering.line("".join(notes), SMALL)
    if len(notes) == 1 and block.width <= _WIDEST_NOTE:
        lane.note = block
    else:
        lane.below += notes.items()
