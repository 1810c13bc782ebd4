"""Which fonts a chart is set in, and which characters they lack."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from findings.record.plot import Plot
from findings.render.own_fonts import has_glyph

_NOT_SURELY_PRESENT = re.compile(r"[^\x00-\xff−–—‘’“”…•≤≥≠≈]")
# Controls, formatting marks and separators draw nothing, so they need no glyph.
_INVISIBLE = {"Cc", "Cf", "Zl", "Zp"}
_REGULAR, _SEMIBOLD, _FALLBACK = (
    Path(__file__).parent / f"fonts/{name}.ttf"
    for name in ("SourceSans3-Regular", "SourceSans3-Semibold", "DejaVuSans")
)


def font_files(extra: Sequence[Path], *, bold: bool = False) -> tuple[Path, ...]:
    """The fonts in the order that they are tried."""
    return _SEMIBOLD if bold else _REGULAR, _FALLBACK, *extra


def missing_characters(plot: Plot, fonts: Sequence[Path] = ()) -> str:
    """The characters of the plot's text that no font has, each once, in order of appearance."""
    unusual = dict.fromkeys(_NOT_SURELY_PRESENT.findall("".join(texts_of(plot))))
    return "".join(
        character
        for character in unusual
        if unicodedata.category(character) not in _INVISIBLE
        and not any(has_glyph(file, character) for file in font_files(fonts))
    )


def texts_of(plot: Plot) -> Iterator[str]:
    yield from (plot.axis.label, plot.x_axis.label, plot.diagonal or "")
    yield from (guide.label for guide in plot.guides)
    yield from (text for step in plot.steps for text in (step.title, step.text))
    for panel in plot.panels:
        yield panel.title
        for series in panel.series:
            yield series.name
            yield from (text for point in series.points for text in (point.group, point.label, point.text, point.note))
