"""Measures and wraps text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from findings.render.charts.palette import Colour
from findings.render.charts.typeface import EM, Shaped, shape, tidy

_PIECES = re.compile(r"[^ ]+?(?: |(?<=\w[-_/])(?=\w)|$)| ")


@dataclass(frozen=True)
class Style:
    size: float
    colour: Colour = Colour.INK
    bold: bool = False

    @property
    def leading(self) -> float:
        return self.size + 3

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

    def line(self, text: str, style: Style) -> Block:
        return self._block([text] if text else [], style)

    def wrap(self, text: str, style: Style, width: float) -> Block:
        whole = self.line(text, style)
        return whole if whole.width <= width else self._block(list(self._lines(text, style, width)), style)

    def shorten(self, text: str, style: Style, width: float) -> Block:
        """One line, cut with an ellipsis if it must be."""
        whole = self.line(text, style)
        if whole.width <= width:
            return whole
        return self.line(text[: self._fitting(text, style, width - style.size)] + "…", style)

    def widest_word(self, text: str, style: Style) -> float:
        return max((self.line(piece, style).width for piece in _PIECES.findall(tidy(text))), default=0)

    def _block(self, lines: list[str], style: Style) -> Block:
        return Block(tuple(shape(line, style.bold, self.fonts) for line in lines), style)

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
