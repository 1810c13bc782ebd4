"""A chart in each of the shapes that a page and a PDF show."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from findings.record import nodes
from findings.render.charts.page import for_page


class Drawing:
    def __init__(self, chart: nodes.Chart, fonts: Sequence[Path] = ()) -> None:
        from findings.render.charts.forms import lay_out

        self._chart = chart
        self.svg = lay_out(chart.plot, fonts).svg()
        """Standalone. Its bytes depend only on the chart, the fonts and the installed versions."""

    @cached_property
    def for_page(self) -> str:
        return for_page(self.svg, f"f{self._chart.number}")

    @cached_property
    def table(self) -> nodes.Table:
        return self._chart.data
