"""Which fonts a chart is set in, and which characters they lack."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from findings.record.plot import Plot

_NOT_SURELY_PRESENT = re.compile(r"[^\x00-\xff−–—‘’“”…•≤≥≠≈]")
# Controls, formatting marks and separators draw nothing, so they need no glyph.
_INVISIBLE = {"Cc", "Cf", "Zl", "Zp"}


def font_files(extra: Sequence[Path], *, bold: bool = False) -> list[Path]:
    """The fonts in the order that they are tried."""
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    own = Path(__file__).parent / "fonts" / ("SourceSans3-Semibold.ttf" if bold else "SourceSans3-Regular.ttf")
    return [own, Path(matplotlib.origin).parent / "mpl-data/fonts/ttf/DejaVuSans.ttf", *extra]


def missing_characters(plot: Plot, fonts: Sequence[Path] = ()) -> str:
    """The characters of the plot's text that no font has, each once, in order of appearance."""
    unusual = dict.fromkeys(_NOT_SURELY_PRESENT.findall("".join(texts_of(plot))))
    return "".join(
        character
        for character in unusual
        if unicodedata.category(character) not in _INVISIBLE
        and not any(ord(character) in _code_points(file) for file in font_files(fonts))
    )


@cache
def _code_points(file: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont

    with TTFont(file, fontNumber=0, lazy=True) as font:
        return frozenset(font.getBestCmap() or ())


def texts_of(plot: Plot) -> Iterator[str]:
    yield from (plot.axis.label, plot.x_axis.label, plot.diagonal or "")
    yield from (guide.label for guide in plot.guides)
    yield from (text for step in plot.steps for text in (step.title, step.text))
    for panel in plot.panels:
        yield panel.title
        for series in panel.series:
            yield series.name
            yield from (text for point in series.points for text in (point.group, point.label, point.text, point.note))
