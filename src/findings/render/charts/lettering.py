"""Measures and wraps text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

from findings.render.charts.formulas import Formulas, formula_for
from findings.render.charts.palette import Colour
from findings.render.charts.typeface import EM, Shaped, shape, tidy

MIDLINE = 320
"""The height of the middle of a digit, in thousandths of the type size."""
_PIECES = re.compile(r"[^ ]+?(?: |(?<=\w[-_/])(?=\w)|$)| ")


@dataclass(frozen=True)
class Style:
    size: float
    colour: Colour = Colour.INK
    bold: bool = False
    headroom: float = 0
    """Added to the leading, for a tall formula."""

    @property
    def leading(self) -> float:
        return self.size + 3 + self.headroom

    def coloured(self, colour: Colour) -> "Style":
        return replace(self, colour=colour)


TITLE = Style(15, bold=True)
HEADING = Style(13.5, Colour.MUTED, bold=True)
LABEL = Style(14)
VALUE = Style(13.5, bold=True)
SMALL = Style(13, Colour.MUTED)


@dataclass(frozen=True)
class Block:
    """Lines of text that are ready to place."""

    lines: tuple[Shaped, ...]
    style: Style

    @property
    def width(self) -> float:
        return max((line.width for line in self.lines), default=0) * self.style.size / EM

    @property
    def height(self) -> float:
        return len(self.lines) * self.style.leading


@dataclass(frozen=True)
class Lettering:
    fonts: tuple[Path, ...]
    formulas: Formulas = ()

    def line(self, text: str, style: Style) -> Block:
        return self._block([text] if text else [], style)

    def wrap(self, text: str, style: Style, width: float) -> Block:
        whole = self.line(text, style)
        if whole.width <= width:
            return whole
        lines = list(self._lines(text, style, width))
        block = self._block(lines, style)
        # A formula cannot be broken, so one that is too wide is set smaller.
        is_too_wide = self.formulas and block.width > width
        return self._block(lines, replace(style, size=style.size * width / block.width)) if is_too_wide else block

    def shorten(self, text: str, style: Style, width: float) -> Block:
        """One line, cut with an ellipsis if it must be."""
        whole = self.line(text, style)
        if whole.width <= width:
            return whole
        cut = text[: self._fitting(text, style, width - style.size)]
        return self.line(cut + "…", style) if cut != text else self.wrap(text, style, width)

    def widest_word(self, text: str, style: Style) -> float:
        return max((self.line(piece, style).width for piece in _PIECES.findall(tidy(text))), default=0)

    def _block(self, lines: list[str], style: Style) -> Block:
        shaped = tuple(self._shape(tidy(line), style.bold) for line in lines)
        reach = max((max(line.rise - MIDLINE, line.drop + MIDLINE) for line in shaped), default=0)
        lacking = 2 * reach * style.size / EM - style.leading
        return Block(shaped, replace(style, headroom=lacking) if lacking > 0 else style)

    def _shape(self, line: str, bold: bool) -> Shaped:
        if not self.formulas:
            return self._words(line, bold)
        from findings.render.charts.typst_outlines import formula

        whole = Shaped((), 0)
        for tex, characters in groupby(line, lambda character: formula_for(character, self.formulas)):
            text = "".join(characters)
            for piece in [formula(tex, self.fonts)] * len(text) if tex else [self._words(text, bold)]:
                glyphs = whole.glyphs + tuple((path, x + round(whole.width), y) for path, x, y in piece.glyphs)
                reach = max(whole.rise, piece.rise), max(whole.drop, piece.drop)
                whole = Shaped(glyphs, whole.width + piece.width, *reach)
        return whole

    def _words(self, text: str, bold: bool) -> Shaped:
        if text.isascii() or {"R", "AL", "AN"}.isdisjoint(directions := list(map(unicodedata.bidirectional, text))):
            return shape(text, bold, self.fonts)
        from findings.render.charts.typst_outlines import two_way_text

        first = next((direction for direction in directions if direction in ("L", "R", "AL")), "L")
        return two_way_text(text, bold, self.fonts, starts_at_right=first != "L")

    def _lines(self, text: str, style: Style, width: float) -> Iterator[str]:
        line = ""
        for piece in _PIECES.findall(tidy(text)):
            if line and self.line(line + piece, style).width > width:
                yield line
                line = ""
            line += piece
            while len(line) > 1 and self.line(line, style).width > width:
                cut = self._fitting(line, style, width)
                yield line[:cut]
                line = line[cut:]
        if line.strip():
            yield line

    def _fitting(self, text: str, style: Style, width: float) -> int:
        """How many leading characters fit, and at least one."""
        counts = range(1, min(len(text), int(width)) + 1)
        return bisect_right(counts, width, key=lambda count: self.line(text[:count], style).width) or 1
