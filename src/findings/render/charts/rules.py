"""Each value against the bar that it had to reach, on a scale of its own."""

from findings.record.plot import Axis, Plot, Point
from findings.record.words import RELATION_SIGNS
from findings.render.charts.canvas import END, LEFT, Box, Canvas, polyline
from findings.render.charts.grouping import grouped_rows, headed_groups, titled_panels
from findings.render.charts.legend import draw_legend, patch_sample
from findings.render.charts.lettering import LABEL, SMALL, VALUE
from findings.render.charts.marks import MISSING, Look, all_points, reach
from findings.render.charts.numerals import figures_for, spell
from findings.render.charts.palette import Colour
from findings.render.charts.scale import fit
from findings.render.charts.states import look_of, write_state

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
    canvas.stroke(polyline([(LEFT, canvas.y), (canvas.right, canvas.y)]), Colour.GRID)
    canvas.y += 7
    label = canvas.lettering.wrap(title, LABEL, canvas.full - _STATE_COLUMN)
    canvas.write(label, LEFT, canvas.y)
    write_state(canvas, point.state, canvas.right, canvas.y, END)
    canvas.y += max(label.height, LABEL.leading)
    if point.value is not None and point.bar is not None:
        _gauge(canvas, axis, point, point.value, point.bar, look_of(point.state))
    elif point.bar is not None:
        canvas.paragraph(f"{MISSING}; {_demand(axis, point, point.bar)}", SMALL)
    elif point.value is not None or point.state not in ("passed", "failed", "not triggered", "retracted"):
        canvas.paragraph(MISSING if point.value is None else point.text, SMALL)
    canvas.paragraph(point.note, SMALL)
    canvas.y += 6


def _gauge(canvas: Canvas, axis: Axis, point: Point, value: float, bar: float, look: Look) -> None:
    # With zero in view, the distance from the bar reads in proportion to the bar.
    ends = [*reach(point), bar, 0]
    scale = fit(Axis(log=axis.log, decimal_comma=axis.decimal_comma), ends, margin=0.15).between(
        LEFT + 22, canvas.right - 22
    )
    text = canvas.lettering.wrap(point.text, VALUE.coloured(look.colour), canvas.full)
    canvas.write(text, canvas.kept_inside(scale(value), text.width), canvas.y)
    y = canvas.y + text.height + 8
    canvas.stroke(polyline([(LEFT + 1, y), (canvas.right - 1, y)]), Colour.AXIS)
    if point.relation in _ONE_SIDED:
        left, right = (scale(bar), canvas.right) if point.relation.startswith(">") else (LEFT, scale(bar))
        canvas.rectangle(Box(left, y - 5, right, y + 5), Colour.TEAL, opacity=_PASSING_OPACITY)
    canvas.stroke(polyline([(scale(bar), y - 7), (scale(bar), y + 7)]), Colour.INK, 1.8)
    if len(span := reach(point)) > 1:
        canvas.stroke(polyline([(scale(min(span)), y), (scale(max(span)), y)]), look.colour, 2.5)
    look.mark(canvas, scale(value), y, 5.5)
    demand = canvas.lettering.line(_demand(axis, point, bar), SMALL)
    left = canvas.kept_inside(scale(bar), demand.width)
    canvas.write(demand, left, y + 9)
    if 0 in scale and not left - 14 < scale(0) < left + demand.width + 14:
        canvas.stroke(polyline([(scale(0), y)]) + "v5", Colour.AXIS, behind=True)
        zero = canvas.lettering.line("0", SMALL)
        canvas.write(zero, scale(0) - zero.width / 2, y + 9)
    canvas.y = y + 9 + SMALL.leading


def _demand(axis: Axis, point: Point, bar: float) -> str:
    """The bar, to enough figures that it does not pass for the value."""
    figures = figures_for([bar], apart_from=[point.value or 0])
    sign = RELATION_SIGNS.get(point.relation, point.relation)
    return f"needs {sign} {spell([bar], axis, figures=figures)[0]}"
