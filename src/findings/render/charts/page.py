"""Fits a drawing into a web page, where it follows the reader's colour scheme and the width of the screen."""

import re
from html import escape

from findings.render.charts.palette import Colour

_VARIABLES = {colour: f"--chart-{colour.name.lower().replace('_', '-')}" for colour in Colour}
# Each drawing gives way to the narrow one where its lettering would fall below 11 px.
_WIDTHS = """\
.drawing > svg.narrow { display: none; max-width: 22rem; }
.drawing:has(> .in-columns) { max-width: none; }
@media screen and (max-width: 27rem) {
  .drawing > svg.full { display: none; }
  .drawing > .full + svg.narrow { display: block; }
}
@media screen and (max-width: 39rem) {
  .drawing > svg.in-columns { display: none; }
  .drawing > .in-columns + svg.narrow { display: block; }
}
"""


def inlined(svg: str, prefix: str, name: str, spots: str = "") -> str:
    """`prefix` must differ between the charts of one page."""
    prefix = re.sub(r"[^A-Za-z0-9-]", lambda unsafe: f"_{ord(unsafe[0]):x}_", prefix)
    for colour, variable in _VARIABLES.items():
        svg = svg.replace(f'"{colour.light}"', f'"var({variable}, {colour.light})"')
    svg = svg.replace(' id="', f' id="{prefix}-').replace(' href="#', f' href="#{prefix}-')
    hovered = f" data-spots='{escape(spots, quote=False).replace(chr(39), '&#39;')}'" if spots else ""
    return re.sub(r' width="\d+" height="\d+"', lambda _: f' class="{name}" aria-hidden="true"{hovered}', svg, count=1)


def chart_css() -> str:
    """Apart from site.css, so that a workspace's own copy of that needs none of it."""
    dark = "".join(f"    {variable}: {colour.dark};\n" for colour, variable in _VARIABLES.items())
    return f"{_WIDTHS}@media screen and (prefers-color-scheme: dark) {{\n  :root {{\n{dark}  }}\n}}\n"
