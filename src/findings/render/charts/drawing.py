"""A chart in each of the shapes that a page and a PDF show."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from findings.record import nodes
from findings.render.charts.coverage import texts_of
from findings.render.charts.forms import lay_out
from findings.render.charts.formulas import with_formulas
from findings.render.charts.hover import Hover
from findings.render.charts.page import inlined
from findings.render.charts.wide_table import widened

_MOST_INDEXED = 2000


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
        prefix, name = f"f{self._chart.number}", "in-columns" if wide.columns > 1 else "full"
        # Its lettering is outlines, so the search index needs the words apart.
        words = list(dict.fromkeys(filter(None, texts_of(self._chart.plot))))[:_MOST_INDEXED]
        first = inlined(self.svg, prefix, name, spots=hover.spots(wide), words=words)
        return first + inlined(narrow.svg(beside=wide), prefix, "narrow", spots=hover.spots(narrow))

    @cached_property
    def table(self) -> nodes.Table:
        return widened(self._chart)
