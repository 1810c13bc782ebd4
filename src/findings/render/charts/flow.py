"""The steps of a study as cards, joined from top to bottom."""

from collections.abc import Iterator
from itertools import groupby

from findings.record.plot import Plot, Step, StepKind
from findings.render.charts.canvas import FULL, LEFT, Box, Canvas, polyline
from findings.render.charts.lettering import HEADING, LABEL, TITLE, Block
from findings.render.charts.palette import Colour

_KINDS: dict[StepKind, tuple[str, Colour]] = {
    "data": ("Data", Colour.MUTED),
    "measure": ("Measurement", Colour.BLUE),
    "control": ("Control", Colour.TEAL),
    "planted": ("Planted check", Colour.PLUM),
    "rule": ("Rule", Colour.ORANGE),
    "verdict": ("Verdict", Colour.INK),
}
_PADDING, _GAP, _LINK = 11, 12, 24


def draw_flow(canvas: Canvas, plot: Plot) -> None:
    above: list[float] = []
    for tier in _tiers(plot.steps):
        width = (FULL - _GAP * (len(tier) - 1)) / len(tier)
        lefts = [LEFT + number * (width + _GAP) for number in range(len(tier))]
        centres = [left + width / 2 for left in lefts]
        if above:
            _link(canvas, above, centres)
        cards = [_words(canvas, step, width - 2 * _PADDING) for step in tier]
        height = max(sum(block.height + 1 for block in card) for card in cards) + 15
        for step, card, left in zip(tier, cards, lefts, strict=True):
            _card(canvas, step, card, Box(left, canvas.y, left + width, canvas.y + height))
        canvas.y += height
        above = centres


def _tiers(steps: list[Step]) -> Iterator[list[Step]]:
    """Steps of one kind sit side by side: in pairs, or as three when they are brief."""
    for _, same in groupby(steps, lambda step: step.kind):
        run = list(same)
        across = 3 if len(run) == 3 and all(len(step.title + step.text) < 70 for step in run) else 2
        yield from (run[first : first + across] for first in range(0, len(run), across))


def _words(canvas: Canvas, step: Step, width: float) -> list[Block]:
    kind, colour = _KINDS[step.kind]
    parts = (kind, HEADING.coloured(colour)), (step.title, TITLE), (step.text, LABEL.coloured(Colour.MUTED))
    return [canvas.lettering.wrap(text, style, width) for text, style in parts]


def _card(canvas: Canvas, step: Step, words: list[Block], box: Box) -> None:
    colour = _KINDS[step.kind][1]
    canvas.rectangle(box, colour, radius=6, opacity=0.06, edge=colour if step.kind == "verdict" else Colour.GRID)
    top = box.top + 8
    for block in words:
        canvas.write(block, box.left + _PADDING, top)
        top += block.height + 1


def _link(canvas: Canvas, sources: list[float], targets: list[float]) -> None:
    """Every card above feeds every card below, through one junction."""
    top, middle = canvas.y, canvas.y + (_LINK - 5) / 2
    canvas.y += _LINK if len(sources + targets) > 2 else _LINK - 6
    ends = [*sources, *targets]
    path = polyline([(min(ends), middle), (max(ends), middle)])
    path += "".join(polyline([(x, top + 1), (x, middle)]) for x in sources)
    path += "".join(polyline([(x, middle), (x, canvas.y - 2)]) + "m-4-4.5l4 4.5 4-4.5" for x in targets)
    canvas.stroke(path, Colour.AXIS, 1.4)
