"""Charts as SVG, the same for page and PDF."""

from findings.render.charts.coverage import missing_characters
from findings.render.charts.page import chart_css

__all__ = ["chart_css", "missing_characters"]
