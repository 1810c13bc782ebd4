"""Each value against the bar that it had to reach, on a scale of its own."""

from findings.record.plot import Axis, Plot, Point
from findings.render.charts.canvas import END, FULL, LEFT, RIGHT, Box, Canvas, kept_inside, polyline
from findings.render.charts.grouping import grouped_rows, headed_groups, titled_panels
from findings.render.charts.legend import draw_legend, patch_sample
from findings.render.charts.lettering import LABEL, SMALL, VALUE
from findings.render.charts.marks import LOOKS, MISSING, Look, all_points, reach
from findings.render.charts.numerals import figures_for, spell
from findings.render.charts.palette import Colour
from findings.render.charts.scale import fit

_UNTESTABLE = Look(Colour.MUTED), "m-4 0h8"
_STATES = {
    "passed": (Look(Colour.TEAL), "m-4.5 0l3 3.5 6-7.5"),
    "failed": (Look(Colour.RED, corners=LOOKS[1].corners), "m-4-4l8 8m0-8l-8 8"),
}
_SIGNS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
_ONE_SIDED = {"<", "<=", ">", ">="}
_PASSING_OPACITY, _STATE_COLUMN = 0.22, 92


def draw_rules(canvas: Canvas, plot: Plot) -> None:
    if any(point.bar is not None and point.relation in _ONE_SIDED for point in all_points(plot)):
        meaning = "where the rule holds; each row has its own scale"
        draw_legend(canvas, [(meaning, patch_sample(Colour.TEAL, _PASSING_OPACITY, 24))], style=SMALL, after=6)
    for panel in titled_panels(canvas, plot):
        for rows in headed_groups(canvas, grouped_rows(panel)):
            for row in rows:
                for number, point in row.entries:
                    name = panel.series[number].name if len(panel.series) > 1 else ""
                    _rule(canvas, plot.axis, point, ": ".join(filter(None, (row.label, name))))
    canvas.paragraph(plot.axis.label, SMALL)


def _rule(canvas: Canvas, axis: Axis, point: Point, title: str) -> None:
    canvas.stroke(polyline([(LEFT, canvas.y), (RIGHT, canvas.y)]), Colour.GRID)
    canvas.y += 7
    look, icon = _STATES.get(point.state, _UNTESTABLE)
    label = canvas.lettering.wrap(title, LABEL, FULL - _STATE_COLUMN)
    canvas.write(label, LEFT, canvas.y)
    if point.state:
        state = canvas.lettering.line(point.state, VALUE.coloured(look.colour))
        canvas.write(state, RIGHT, canvas.y, END)
        canvas.stroke(polyline([(RIGHT - state.width - 10, canvas.y + 8.5)]) + icon, look.colour, 1.8)
    canvas.y += max(label.height, LABEL.leading)
    if point.value is not None and point.bar is not None:
        _gauge(canvas, axis, point, point.value, point.bar, look)
    elif point.bar is not None:
        canvas.paragraph(f"{MISSING}; {_demand(axis, point, point.bar)}", SMALL)
    elif point.value is not None or point.state not in _STATES:
        canvas.paragraph(MISSING if point.value is None else point.text, SMALL)
    canvas.paragraph(point.note, SMALL)
    canvas.y += 6


def _gauge(canvas: Canvas, axis: Axis, point: Point, value: float, bar: float, look: Look) -> None:
    # With zero in view, the distance from the bar reads in proportion to the bar.
    ends = [*reach(point), bar, 0]
    scale = fit(Axis(log=axis.log), ends, margin=0.15).between(LEFT + 22, RIGHT - 22)
    text = canvas.lettering.wrap(point.text, VALUE.coloured(look.colour), FULL)
    canvas.write(text, kept_inside(scale(value), text.width), canvas.y)
    y = canvas.y + text.height + 8
    canvas.stroke(polyline([(LEFT + 1, y), (RIGHT - 1, y)]), Colour.AXIS)
    if point.relation in _ONE_SIDED:
        left, right = (scale(bar), RIGHT) if point.relation.startswith(">") else (LEFT, scale(bar))
        canvas.rectangle(Box(left, y - 5, right, y + 5), Colour.TEAL, opacity=_PASSING_OPACITY)
    canvas.stroke(polyline([(scale(bar), y - 7), (scale(bar), y + 7)]), Colour.INK, 1.8)
    if len(span := reach(point)) > 1:
        canvas.stroke(polyline([(scale(min(span)), y), (scale(max(span)), y)]), look.colour, 2.5)
    look.mark(canvas, scale(value), y, 5.5)
    demand = canvas.lettering.line(_demand(axis, point, bar), SMALL)
    left = kept_inside(scale(bar), demand.width)
    canvas.write(demand, left, y + 9)
    if 0 in scale and not left - 14 < scale(0) < left + demand.width + 14:
        canvas.stroke(polyline([(scale(0), y)]) + "v5", Colour.AXIS, behind=True)
        zero = canvas.lettering.line("0", SMALL)
        canvas.write(zero, scale(0) - zero.width / 2, y + 9)
    canvas.y = y + 9 + SMALL.leading


def _demand(axis: Axis, point: Point, bar: float) -> str:
    """The bar, to enough figures that it does not pass for the value."""
    figures = figures_for([bar], apart_from=[point.value or 0])
    sign = _SIGNS.get(point.relation, point.relation)
    return f"needs {sign} {spell([bar], axis.percent, figures=figures)[0]}"
