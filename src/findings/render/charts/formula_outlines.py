"""A formula as outlines, set by Typst as the PDF's formulas are."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from fontTools.misc.transform import Transform
from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path

from findings.render.charts.typeface import EM, Shaped
from findings.render.compiler import compile_files
from findings.render.typst_maths import to_typst

_SIZE, _STRUT = 10, 1000
_SOURCE = (
    f"#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set text(size: {_SIZE}pt)\n"
    # The strut is taller than any formula, and so fixes the baseline.
    f"#box(height: {_STRUT}pt)"
)
_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"


@lru_cache(maxsize=1024)
def outline(tex: str, fonts: tuple[Path, ...]) -> Shaped:
    source = _SOURCE + to_typst(tex, display=False)
    page = fromstring(compile_files({"formula.typ": source.encode()}, "formula.typ", fonts, format="svg"))
    symbols = {f"#{symbol.get('id')}": symbol for symbol in page.iter(f"{_SVG}symbol")}
    glyphs, bounds = [], ControlBoundsPen(None)
    for shape in _shapes(page, Transform().scale(EM / _SIZE).translate(0, -_STRUT), symbols):
        shape.replay(pen := SVGPathPen(None, lambda number: str(round(number))))
        shape.replay(bounds)
        glyphs.append((pen.getCommands(), 0, 0))
    _, top, _, bottom = bounds.bounds or (0, 0, 0, 0)
    return Shaped(tuple(glyphs), float(page.attrib["viewBox"].split()[2]) * EM / _SIZE, -top, bottom)


def _shapes(element: Element, placed: Transform, symbols: dict[str, Element]) -> Iterator[RecordingPen]:
    for name, written in re.findall(r"(matrix|translate)\((.*?)\)", element.get("transform", "")):
        numbers = list(map(float, written.split()))
        placed = placed.transform(numbers) if name == "matrix" else placed.translate(*numbers)
    if element.tag == f"{_SVG}path":
        parse_path(element.attrib["d"], TransformPen(shape := RecordingPen(), placed))
        weight = float(element.get("stroke-width", 0)) * EM / _SIZE
        yield from _thickened(shape, weight) if element.get("fill") == "none" else [shape]
    elif element.tag != f"{_SVG}defs":
        placed = placed.translate(float(element.get("x", 0)), float(element.get("y", 0)))
        for child in symbols.get(element.get(_LINK, ""), element):
            yield from _shapes(child, placed, symbols)


def _thickened(stroke: RecordingPen, weight: float) -> Iterator[RecordingPen]:
    """A fraction's bar and the like are straight strokes, and lettering is only filled."""
    for (_, before), (step, after) in pairwise(stroke.value):
        if step == "lineTo" and (length := math.dist(before[-1], after[0])):
            (x, y), (next_x, next_y) = before[-1], after[0]
            across, down = (y - next_y) * weight / length / 2, (next_x - x) * weight / length / 2
            (side := RecordingPen()).moveTo((x + across, y + down))
            side.lineTo((next_x + across, next_y + down))
            side.lineTo((next_x - across, next_y - down))
            side.lineTo((x - across, y - down))
            side.closePath()
            yield side
