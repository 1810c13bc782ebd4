"""Tables whose cells are parted by |."""

import re
from collections.abc import Callable
from itertools import pairwise

from findings.base.patterns import lazy
from findings.manuscript.text import Text, TextBuilder
from findings.record.nodes import Alignment

CAPTION = lazy(r"(?:[Tt]able)?:\s+")

_RULE = lazy(r"(?=.*[|+]|:)(?!- )\|? *:?-+:?(?:\s*[|+]\s*:?-+:?)*\s*\|?")
# From the most usual to the least. A row is cut at the first kind of bar that gives it a cell for each column.
_BORDERS = [
    lazy(pattern)
    for pattern in (
        r"(?<!\\)(\|)",
        r"\\.|`[^`]+`|\$(?=\S)[^$]{1,500}(?<=\S)\$(?!\d)|\]\{[^{}]*\}|(\|)",
        r"\\.|\([^()\s]{1,50}\)|(\|)",
        r"(?<!\S)(\|)(?!\S)",
    )
]
_ESCAPED_BORDER = lazy(r"\\\|")


def pipe_lines(line: Callable[[int], str], most: int) -> int:
    if "|" not in line(0) or not _RULE.fullmatch(line(1)):
        return 0
    return next(at for at in range(2, most + 1) if "|" not in line(at) or CAPTION.match(line(at)))


def alignment(rule: str) -> Alignment:
    return "left" if not rule.endswith(":") else "center" if rule.startswith(":") else "right"


def pipe_alignments(rule: str) -> list[Alignment]:
    return list(map(alignment, re.findall(":?-+:?", rule)))


def pipe_cells(line: Text, width: int) -> list[Text]:
    """There may be more or fewer than `width`."""
    cells = _cut(line, _BORDERS[0])
    if any(cell.value for cell in cells[width:]):
        return next((cut for border in _BORDERS[1:] if len(cut := _cut(line, border)) == width), cells)
    return cells[:width]


def _cut(line: Text, border: re.Pattern[str]) -> list[Text]:
    bars = [found.start() for found in border.finditer(line.value) if found[1]]
    edges = [-1] * (bars[:1] != [0]) + bars + [len(line.value)] * (bars[-1:] != [len(line.value) - 1])
    cells = []
    for before, after in pairwise(edges):
        built = TextBuilder(cell := line.slice(before + 1, after).stripped())
        built.substitute(0, len(cell.value), _ESCAPED_BORDER, lambda _: "|")
        cells.append(built.done({"|": "\\|"}))
    return cells
