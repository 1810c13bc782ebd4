"""What takes more than shaping, set by Typst as it is in the PDF: formulas, and text that runs from right to left."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from findings.render.charts.coverage import font_files
from findings.render.charts.typeface import EM, Shaped, Stroke, svg_path
from findings.render.compiler import compile_files, string
from findings.render.typst_maths import to_typst

_SIZE, _STRUT = 10, 1000
_SOURCE = (
    f"#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set text(size: {_SIZE}pt)\n"
    # The strut is taller than any formula, and so fixes the baseline.
    f"#box(height: {_STRUT}pt)"
)
_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"

Placing = Callable[[complex], complex]


@lru_cache(maxsize=1024)
def formula(tex: str, fonts: tuple[Path, ...]) -> Shaped:
    return _outlines(to_typst(tex, display=False), fonts)


@lru_cache(maxsize=4096)
def two_way_text(text: str, bold: bool, fonts: tuple[Path, ...], *, starts_at_right: bool) -> Shaped:
    style = f'font: ("Source Sans 3", "DejaVu Sans"), weight: {600 if bold else 400}, overhang: false'
    direction = "rtl" if starts_at_right else "ltr"
    source = f"#box({{ set text({style}, dir: {direction}); {string(text)} }})"
    return _outlines(source, font_files(fonts))._replace(rise=0, drop=0)


def _outlines(source: str, fonts: tuple[Path, ...]) -> Shaped:
    page = fromstring(compile_files({"line.typ": (_SOURCE + source).encode()}, "line.typ", fonts, format="svg"))
    symbols = {f"#{symbol.get('id')}": symbol for symbol in page.iter(f"{_SVG}symbol")}
    shapes = list(_shapes(page, lambda place: (place - _STRUT * 1j) * EM / _SIZE, symbols))
    heights = [place.imag for shape in shapes for _, places in shape for place in places] or [0]
    glyphs = tuple((svg_path(shape), 0, 0) for shape in shapes)
    return Shaped(glyphs, float(page.attrib["viewBox"].split()[2]) * EM / _SIZE, -min(heights), max(heights))


def _shapes(element: Element, placed: Placing, symbols: dict[str, Element]) -> Iterator[list[Stroke]]:
    for name, written in re.findall(r"(matrix|translate)\((.*?)\)", element.get("transform", "")):
        numbers = list(map(float, written.split()))
        placed = _within(placed, *numbers) if name == "matrix" else _within(placed, 1, 0, 0, 1, *numbers)
    if element.tag == f"{_SVG}path":
        shape = [(letter, list(map(placed, places))) for letter, places in _strokes(element.attrib["d"])]
        weight = float(element.get("stroke-width", 0)) * EM / _SIZE
        yield from _thickened(shape, weight) if element.get("fill") == "none" else [shape]
    elif element.tag != f"{_SVG}defs":
        placed = _within(placed, 1, 0, 0, 1, float(element.get("x", 0)), float(element.get("y", 0)))
        for child in symbols.get(element.get(_LINK, ""), element):
            yield from _shapes(child, placed, symbols)


def _within(outer: Placing, a: float, b: float, c: float, d: float, x: float, y: float = 0) -> Placing:
    """The numbers are those of an SVG matrix."""
    return lambda place: outer(place.real * complex(a, b) + place.imag * complex(c, d) + complex(x, y))


def _strokes(path: str) -> Iterator[Stroke]:
    """Typst names each step, and measures all but the first from the one before."""
    pen = start = 0j
    for letter, written in re.findall(r"([MmlhvqcZ])([^MmlhvqcZ]*)", path):
        numbers = list(map(float, written.split()))
        steps = {"h": [*numbers, 0], "v": [0, *numbers], "Z": [(start - pen).real, (start - pen).imag]}
        numbers, origin = steps.get(letter, numbers), 0 if letter == "M" else pen
        places = [origin + complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
        pen, start = places[-1], places[-1] if letter in "Mm" else start
        yield "l" if letter in steps else letter.lower(), places


def _thickened(strokes: list[Stroke], weight: float) -> Iterator[list[Stroke]]:
    """A fraction's bar and the like are straight strokes, and lettering is only filled."""
    for (_, (*_, start)), (letter, (*_, end)) in pairwise(strokes):
        if letter == "l" and end != start:
            aside = (end - start) / abs(end - start) * weight / 2 * 1j
            yield [("m", [start + aside]), ("l", [end + aside]), ("l", [end - aside]), ("l", [start - aside])]
