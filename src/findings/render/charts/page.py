"""Fits a drawing into a web page, where it follows the reader's colour scheme and the width of the screen."""

import json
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


def inlined(svg: str, prefix: str, name: str, **data: object) -> str:
    """`prefix` must differ between the charts of one page. `data` goes into attributes, as JSON."""
    prefix = re.sub(r"[^A-Za-z0-9-]", lambda unsafe: f"_{ord(unsafe[0]):x}_", prefix)
    for colour, variable in _VARIABLES.items():
        svg = svg.replace(f'"{colour.light}"', f'"var({variable}, {colour.light})"')
    svg = svg.replace(' id="', f' id="{prefix}-').replace(' href="#', f' href="#{prefix}-')
    own = f' class="{name}" aria-hidden="true"' + "".join(_attribute(*item) for item in data.items() if item[1])
    return re.sub(r' width="\d+" height="\d+"', lambda _: own, svg, count=1)


def _attribute(name: str, value: object) -> str:
    """In single quotes, which spares escaping JSON's many double ones."""
    text = escape(json.dumps(value, ensure_ascii=False, separators=(",", ":")), quote=False).replace("'", "&#39;")
    return f" data-{name}='{text}'"


def chart_css() -> str:
    """Apart from site.css, so that a workspace's own copy of that needs none of it."""
    dark = "".join(f"    {variable}: {colour.dark};\n" for colour, variable in _VARIABLES.items())
    return f"{_WIDTHS}@media screen and (prefers-color-scheme: dark) {{\n  :root {{\n{dark}  }}\n}}\n"
