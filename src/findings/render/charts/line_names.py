"""Names lines at their right-hand ends, which spares the reader a legend."""

from findings.record.plot import Plot, Point, Series
from findings.render.charts.canvas import Canvas, polyline
from findings.render.charts.lettering import VALUE
from findings.render.charts.marks import Look, Looks
from findings.render.charts.scale import Scale
from findings.render.charts.xy_marks import Field, is_known

_WIDEST_NAME, _LEADER = 95, 13


def line_names_width(canvas: Canvas, plot: Plot, looks: Looks, unit: Scale) -> float:
    """The margin that the names need, or zero if one is too long or its line stops short of the edge."""
    if plot.form != "line" or not looks.named():
        return 0
    ends = (_last(series) for panel in plot.panels for series in panel.series)
    if not all(end and unit(end.x or 0) > 0.9 for end in ends):
        return 0
    names = [canvas.lettering.line(name, VALUE) for name, _ in looks.named()]
    widest, are_low = max(name.width for name in names), not any(name.style.headroom for name in names)
    return widest + _LEADER - 8 if widest <= _WIDEST_NAME * canvas.share and are_low else 0


def name_lines(field: Field, lines: list[tuple[Series, Look]]) -> None:
    canvas, edge = field.canvas, field.across.end
    ends = [(field.place(last), series.name, look) for series, look in lines if series.name and (last := _last(series))]
    ends.sort(key=lambda end: end[0][1])
    middles = _spread([y for (_, y), _, _ in ends], field.up.end, field.up.start - 4)
    for ((x, y), name, look), middle in zip(ends, middles, strict=True):
        if abs(middle - y) > 4:
            canvas.stroke(polyline([(x + 5, y), (edge + _LEADER - 3, middle)]), look.colour, 0.8, opacity=0.7)
        canvas.write_beside(canvas.lettering.line(name, VALUE.coloured(look.colour)), edge + _LEADER, middle)


def _last(series: Series) -> Point | None:
    return max(filter(is_known, reversed(series.points)), key=lambda point: point.x or 0, default=None)


def _spread(wanted: list[float], top: float, bottom: float) -> list[float]:
    """Heights a line apart and near those wanted: the mean of pushing them all down and pushing them all up."""
    step, last = VALUE.leading, len(wanted) - 1
    packed = [y - number * step for number, y in enumerate(wanted)]
    settled = ((max(packed[: number + 1]) + min(packed[number:])) / 2 for number in range(last + 1))
    return [max(top, min(y, bottom - last * step)) + number * step for number, y in enumerate(settled)]
