"""A chart in each of the shapes that a page and a PDF show."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from findings.record import nodes
from findings.render.charts.forms import lay_out
from findings.render.charts.formulas import with_formulas
from findings.render.charts.hover import Hover
from findings.render.charts.page import inlined
from findings.render.charts.wide_table import widened


class Drawing:
    def __init__(self, chart: nodes.Chart, fonts: Sequence[Path] = ()) -> None:
        self._chart, self._fonts = chart, fonts
        self._plot, self._formulas = with_formulas(chart)
        self._canvas = lay_out(self._plot, fonts, self._formulas)
        self.svg = self._canvas.svg()
        """Standalone. Its bytes depend only on the chart, the fonts and the installed versions."""

    @cached_property
    def for_page(self) -> str:
        """The drawing, and another for narrow screens, of which the page's styles show one."""
        hover, wide = Hover(self._plot, self._chart.data, self._formulas), self._canvas
        narrow = lay_out(self._plot, self._fonts, self._formulas, narrow=True)
        # One page holds both, so the second borrows the first's letters.
        svgs = {"in-columns" if wide.columns > 1 else "full": (self.svg, wide), "narrow": (narrow.svg(wide), narrow)}
        prefix = f"f{self._chart.number}"
        return "".join(inlined(svg, prefix, name, hover.spots(canvas)) for name, (svg, canvas) in svgs.items())

    @cached_property
    def table(self) -> nodes.Table:
        return widened(self._chart)
