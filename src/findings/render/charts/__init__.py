"""Charts as SVG, one drawing for page and PDF. Only `draw` loads matplotlib."""

from collections.abc import Sequence
from pathlib import Path

from findings.record.plot import Plot
from findings.render.charts.coverage import missing_characters
from findings.render.charts.drawing import Drawing
from findings.render.charts.page import for_page, palette_css

__all__ = ["Drawing", "draw", "for_page", "missing_characters", "palette_css"]


def draw(plot: Plot, fonts: Sequence[Path] = ()) -> str:
    """A standalone SVG whose bytes depend only on the plot, the fonts and the installed versions."""
    from findings.render.charts.forms import lay_out

    return lay_out(plot, fonts).svg()
