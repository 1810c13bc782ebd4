"""Sends each form of plot to its layout."""

from collections.abc import Callable, Sequence
from pathlib import Path

from findings.record.plot import MOST_COLUMNS, Form, Plot
from findings.render.charts.canvas import COLUMNS_WIDTH, NARROW_WIDTH, WIDTH, Canvas
from findings.render.charts.flow import draw_flow
from findings.render.charts.formulas import Formulas
from findings.render.charts.lettering import Lettering
from findings.render.charts.matrix import draw_matrix
from findings.render.charts.rows import draw_rows
from findings.render.charts.rules import draw_rules
from findings.render.charts.xy import draw_xy

_LAYOUTS: dict[Form, Callable[[Canvas, Plot], None]] = {
    "bars": draw_rows,
    "interval": draw_rows,
    "band": draw_rows,
    "dumbbell": draw_rows,
    "line": draw_xy,
    "scatter": draw_xy,
    "matrix": draw_matrix,
    "rules": draw_rules,
    "flow": draw_flow,
}


def lay_out(plot: Plot, fonts: Sequence[Path] = (), formulas: Formulas = (), *, narrow: bool = False) -> Canvas:
    columns = 1 if narrow else max(1, min(plot.columns, len(plot.panels), MOST_COLUMNS))
    width = NARROW_WIDTH if narrow else COLUMNS_WIDTH if columns > 1 else WIDTH
    canvas = Canvas(Lettering(tuple(fonts), formulas), width, columns)
    _LAYOUTS[plot.form](canvas, plot)
    return canvas
