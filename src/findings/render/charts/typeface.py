"""Text to glyph outlines, through matplotlib's FreeType and HarfBuzz bindings.

Its font manager is left out: it scans the system's fonts, which is slow and differs between machines.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.path import Path as Outline

from findings.render.charts.coverage import font_files

EM = 1000
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")
_COMMANDS = {
    int(Outline.MOVETO): ("m", 1),
    int(Outline.LINETO): ("l", 1),
    int(Outline.CURVE3): ("q", 2),
    int(Outline.CURVE4): ("c", 3),
    int(Outline.CLOSEPOLY): ("", 1),
}


Glyphs = tuple[tuple[str, int, int], ...]
"""Each one's SVG path and place."""


@dataclass(frozen=True)
class Shaped:
    """One shaped line, in thousandths of the type size."""

    glyphs: Glyphs
    width: float
    rise: float = 0
    drop: float = 0
    """How far its formulas reach above and below the baseline."""


@lru_cache(maxsize=20_000)
def shape(text: str, bold: bool, fonts: tuple[Path, ...]) -> Shaped:
    glyphs, width = [], 0.0
    # A fixed language keeps the locale from choosing glyphs.
    for item in _face(bold, fonts)._layout(text, LoadFlags.NO_HINTING, language="en"):
        path, advance = _glyph(item.ft_object, item.glyph_index)
        width = max(width, item.x + advance)
        if path:
            glyphs.append((path, round(item.x), -round(item.y)))
    return Shaped(tuple(glyphs), width)


def tidy(text: str) -> str:
    return _BLANKS.sub(" ", unicodedata.normalize("NFC", text)).strip(" ")


@cache
def _face(bold: bool, fonts: tuple[Path, ...]) -> FT2Font:
    first, *others = font_files(fonts, bold=bold)
    fallbacks = [FT2Font(str(file)) for file in others]
    face = FT2Font(str(first), _fallback_list=fallbacks)
    face.set_size(EM, 72)
    return face


@cache
def _glyph(face: FT2Font, index: int) -> tuple[str, float]:
    advance = face.load_glyph(index, LoadFlags.NO_HINTING).linearHoriAdvance / 65536  # type: ignore[arg-type]
    vertices, codes = face.get_path()
    points = [(round(x), -round(y)) for x, y in vertices.tolist()]
    return "".join(_relative_commands(points, codes.tolist())).replace(" -", "-"), advance


def _relative_commands(points: list[tuple[int, int]], codes: list[int]) -> Iterator[str]:
    """Relative steps are shorter to write than places; filling closes each contour."""
    at, pen_x, pen_y = 0, 0, 0
    while at < len(codes):
        command, count = _COMMANDS[codes[at]]
        if command:
            yield command + " ".join(f"{x - pen_x} {y - pen_y}" for x, y in points[at : at + count])
            pen_x, pen_y = points[at + count - 1]
        at += count
