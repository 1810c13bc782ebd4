"""The steps of a study as cards, joined from top to bottom."""

from findings.record.plot import Plot, Step, StepKind
from findings.render.charts.canvas import LEFT, WIDTH, Box, Canvas, polyline
from findings.render.charts.lettering import HEADING, LABEL, TITLE, VALUE, Block
from findings.render.charts.palette import Colour
from findings.render.charts.states import look_of, write_state

_KINDS: dict[StepKind, tuple[str, Colour]] = {
    "data": ("Data", Colour.MUTED),
    "measure": ("Measurement", Colour.BLUE),
    "control": ("Control", Colour.TEAL),
    "planted": ("Planted check", Colour.PLUM),
    "rule": ("Rule", Colour.ORANGE),
    "verdict": ("Verdict", Colour.INK),
}
_AGAINST = ("failed", "retracted")
_PADDING, _GAP, _LINK = 11, 12, 24


def draw_flow(canvas: Canvas, plot: Plot) -> None:
    above: list[float] = []
    for tier in _tiers(plot.steps):
        is_brief = len(tier) == 3 and all(len(step.title + step.text) < 70 for step in tier)
        across = 3 if is_brief and canvas.width >= WIDTH else 2
        for first in range(0, len(tier), across):
            row = tier[first : first + across]
            width = (canvas.full - _GAP * (len(row) - 1)) / len(row)
            lefts = [LEFT + number * (width + _GAP) for number in range(len(row))]
            centres = [left + width / 2 for left in lefts]
            if first:
                # An arrow here would put steps in sequence that are not.
                canvas.y += _GAP / 2
            elif above:
                _link(canvas, above, centres)
            _row(canvas, row, lefts, width)
            above = centres


def _tiers(steps: list[Step]) -> list[list[Step]]:
    """Neighbours of one kind stand together, unless one follows the other."""
    tiers: list[list[Step]] = []
    for step in steps:
        if tiers and tiers[-1][0].kind == step.kind and not step.follows:
            tiers[-1].append(step)
        else:
            tiers.append([step])
    return tiers


def _row(canvas: Canvas, row: list[Step], lefts: list[float], width: float) -> None:
    cards = [_words(canvas, step, width - 2 * _PADDING) for step in row]
    heights = (
        sum(block.height + 1 for block in card) + (VALUE.leading + 2) * bool(step.state)
        for step, card in zip(row, cards, strict=True)
    )
    height = max(heights) + 15
    for step, card, left in zip(row, cards, lefts, strict=True):
        _card(canvas, step, card, Box(left, canvas.y, left + width, canvas.y + height))
    canvas.y += height


def _colour(step: Step) -> Colour:
    return look_of(step.state).colour if step.state in _AGAINST else _KINDS[step.kind][1]


def _words(canvas: Canvas, step: Step, width: float) -> list[Block]:
    kind = _KINDS[step.kind][0], HEADING.coloured(_colour(step))
    parts = kind, (step.title, TITLE), (step.text, LABEL.coloured(Colour.MUTED))
    return [canvas.lettering.wrap(text, style, width) for text, style in parts]


def _card(canvas: Canvas, step: Step, words: list[Block], box: Box) -> None:
    edge = _colour(step) if step.kind == "verdict" or step.state in _AGAINST else Colour.GRID
    canvas.rectangle(box, _colour(step), radius=6, opacity=0.06, edge=edge)
    top = box.top + 8
    for block in words:
        canvas.write(block, box.left + _PADDING, top)
        top += block.height + 1
    write_state(canvas, step.state, box.left + _PADDING, top + 2)


def _link(canvas: Canvas, sources: list[float], targets: list[float]) -> None:
    """Every card above feeds every card below, through one junction."""
    top, middle = canvas.y, canvas.y + (_LINK - 5) / 2
    canvas.y += _LINK if len(sources + targets) > 2 else _LINK - 6
    ends = [*sources, *targets]
    path = polyline([(min(ends), middle), (max(ends), middle)])
    path += "".join(polyline([(x, top + 1), (x, middle)]) for x in sources)
    path += "".join(polyline([(x, middle), (x, canvas.y - 2)]) + "m-4-4.5l4 4.5 4-4.5" for x in targets)
    canvas.stroke(path, Colour.AXIS, 1.4)
