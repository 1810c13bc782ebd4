"""Text to glyph outlines, through HarfBuzz."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import uharfbuzz

from findings.render.charts.coverage import font_files
from findings.render.own_fonts import has_glyph, open_font

EM = 1000
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")

Glyphs = tuple[tuple[str, int, int], ...]
"""Each one's SVG path and place."""
Stroke = tuple[str, list[complex]]
"""A move, a line or a curve, by its letter in an SVG path, and the places that it goes by and to."""


class Shaped(NamedTuple):
    """One shaped line, in thousandths of the type size."""

    glyphs: Glyphs
    width: float
    rise: float = 0
    drop: float = 0
    """How far its formulas reach above and below the baseline."""


@lru_cache(maxsize=20_000)
def shape(text: str, bold: bool, fonts: tuple[Path, ...]) -> Shaped:
    """Of text that runs from left to right."""
    glyphs, width = [], 0.0
    for file, run in groupby(_with_fonts(text, font_files(fonts, bold=bold)), itemgetter(0)):
        font, buffer = open_font(file), uharfbuzz.Buffer()
        buffer.add_str("".join(character for _, character in run))
        # A fixed language keeps the locale from choosing glyphs.
        buffer.language = "en"
        buffer.guess_segment_properties()
        uharfbuzz.shape(font, buffer)
        unit = EM / font.face.upem
        for glyph, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
            if path := _glyph(font, glyph.codepoint):
                glyphs.append((path, round(width + place.x_offset * unit), -round(place.y_offset * unit)))
            width += place.x_advance * unit
    return Shaped(tuple(glyphs), width)


def tidy(text: str) -> str:
    return _BLANKS.sub(" ", unicodedata.normalize("NFC", text)).strip(" ")


def svg_path(strokes: Iterable[Stroke]) -> str:
    """Relative steps are shorter to write than places; filling closes each contour."""
    path, pen_x, pen_y = "", 0, 0
    for letter, places in strokes:
        points = [(round(place.real), round(place.imag)) for place in places]
        path += letter + " ".join(f"{x - pen_x} {y - pen_y}" for x, y in points)
        pen_x, pen_y = points[-1]
    return path.replace(" -", "-")


def _with_fonts(text: str, files: tuple[Path, ...]) -> Iterator[tuple[Path, str]]:
    file = files[0]
    for character in text:
        # An accent or a joiner stays in the font of its letter, so that the two are shaped together.
        kind = unicodedata.category(character)
        if kind != "Cf" and not (kind[0] == "M" and has_glyph(file, character)):
            file = _first_with(character, files)
        yield file, character


@lru_cache(maxsize=20_000)
def _first_with(character: str, files: tuple[Path, ...]) -> Path:
    return next((file for file in files if has_glyph(file, character)), files[0])


@cache
def _glyph(font: Any, index: int) -> str:
    font.draw_glyph_with_pen(index, pen := _Pen(EM / font.face.upem))
    return svg_path(pen.strokes)


class _Pen:
    """Its methods are named by the pen protocol of font tools. A font's y runs upwards."""

    def __init__(self, unit: float) -> None:
        self.strokes: list[Stroke] = []

        def drawing(letter: str) -> Any:
            return lambda *points: self.strokes.append((letter, [complex(x, -y) * unit for x, y in points]))

        self.moveTo, self.lineTo, self.qCurveTo, self.curveTo = map(drawing, "mlqc")
        self.closePath = lambda: None
