"""A verdict's state as a sign and a word, so that colour is never the only cue."""

from findings.render.charts.canvas import START, Canvas, polyline
from findings.render.charts.lettering import VALUE
from findings.render.charts.marks import LOOKS, Look
from findings.render.charts.palette import Colour

_UNDECIDED = Look(Colour.MUTED), "m-4 0h8"
_STATES = {
    "passed": (Look(Colour.TEAL), "m-4.5 0l3 3.5 6-7.5"),
    "failed": (Look(Colour.RED, corners=LOOKS[1].corners), "m-4-4l8 8m0-8l-8 8"),
    "retracted": (Look(Colour.RED), "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0m1.3 3.2l6.4-6.4"),
}
_SIGN = 15


def look_of(state: str) -> Look:
    return _STATES.get(state, _UNDECIDED)[0]


def write_state(canvas: Canvas, state: str, x: float, top: float, anchor: float = START) -> None:
    if state:
        look, sign = _STATES.get(state, _UNDECIDED)
        word = canvas.lettering.line(state, VALUE.coloured(look.colour))
        left = x - anchor * (word.width + _SIGN)
        canvas.write(word, left + _SIGN, top)
        canvas.stroke(polyline([(left + 5, top + 8.5)]) + sign, look.colour, 1.8)
