"""Fits a drawing into a web page, where it follows the reader's colour scheme."""

import re

from findings.render.charts.palette import Colour

_VARIABLES = {colour: f"--chart-{colour.name.lower().replace('_', '-')}" for colour in Colour}


def for_page(svg: str, prefix: str) -> str:
    """The drawing ready to inline; `prefix` must differ between the charts of one page."""
    prefix = re.sub(r"[^A-Za-z0-9-]", lambda unsafe: f"_{ord(unsafe[0]):x}_", prefix)
    svg = re.sub(r' width="[\d.]+" height="[\d.]+"', ' aria-hidden="true"', svg, count=1)
    for colour, variable in _VARIABLES.items():
        svg = svg.replace(f'"{colour.light}"', f'"var({variable}, {colour.light})"')
    return svg.replace(' id="', f' id="{prefix}-').replace(' href="#', f' href="#{prefix}-')


def palette_css() -> str:
    dark = "".join(f"    {variable}: {colour.dark};\n" for colour, variable in _VARIABLES.items())
    return f"@media screen and (prefers-color-scheme: dark) {{\n  :root {{\n{dark}  }}\n}}\n"
