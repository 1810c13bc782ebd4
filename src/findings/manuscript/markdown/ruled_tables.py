"""Pandoc's grid, simple and multiline tables, in which a cell is known by the columns that it is typed in."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import field
from itertools import groupby, pairwise, product

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.manuscript.markdown.pipe_tables import alignment
from findings.manuscript.text import Range, Revision, Text, TextBuilder
from findings.record.nodes import Alignment

MAX_LINES = 2_000
Lines = Callable[[int], str]

_BORDER = lazy(r"\+(?:[-=:]+\+)+")
_RULE = lazy(r"-{3,}")
_COLUMNS = lazy(r"(?=.*--)-+(?: +-+)+")
_DASHES = lazy(r"--[- ]*")
_ITEM = lazy(r"(?P<bullet>[-*+])(?: +(?=[^\W\d])|  +| (?=[\[*]))|\d\d?\. +(?=\D)")
# Word's indented cells arrive as quotations, and its headed ones as headings. > 0.5 is neither.
_INDENTED = lazy(r" *(?:>|#{1,6})(?= +(?:[^\W\d]{2}|[*^])| +$)")
_SPAN = lazy(r"\[[^][]*\]\{[^{}]*\}")


@dataclass
class TableCells:
    rows: list[list[Text]]
    """A merged cell stands in each of its places."""
    header_rows: int
    align: list[Alignment] = field(default_factory=list)
    crooked: list[Range] = field(default_factory=list)
    """The lines of which it is not sure which words are in which column."""


class RuledCell(Text):
    def __init__(self, body: Text, slots: list[tuple[int, int]], *, has_blocks: bool = False) -> None:
        """`slots` are the cell's part of each of its lines, with their padding. A block starts on a new line."""
        built, follows_gap = TextBuilder(body), False
        for start, end in slots:
            indented = _INDENTED.match(body.value, start, end) if has_blocks else None
            start = indented.end() if indented else start
            if words := body.value[start:end].strip():
                at, item = body.value.index(words, start), _ITEM.match(words) if has_blocks else None
                built.put(("  \n" if has_blocks and (item or follows_gap) else "\n") * bool(built.length), at, at)
                marker = item.end() if item and item["bullet"] else 0
                built.put("• " * bool(marker), at, at + marker)
                built.copy(at + marker, at + len(words))
            follows_gap = not words
        text = built.done() if built.length else body.slice(slots[0][0], slots[0][0])
        super().__init__(text.value, body, text.pieces)
        self.slots = slots


class RuledTable(Text):
    """Its columns grow when spans or longer numbers are written into them, so that its lines still agree."""

    def __init__(self, body: Text, start: int, end: int) -> None:
        super().__init__(body.value[start:end], body, [(0, start, end)])
        self.slots: list[tuple[int, int, range]] = []
        """Each line's parts, rules included, with the columns that each is in."""
        self.flush_right: set[int] = set()

    def lift(self, revisions: list[Revision]) -> list[Revision] | None:
        added: Counter[int] = Counter()
        for revision in dict.fromkeys(revisions):
            added[revision.start] += len(revision.opening)
            if revision.replacement is not None:
                added[revision.start] += len(revision.replacement) - (revision.end - revision.start)
            added[revision.end - 1] += len(revision.closing)
        return super().lift([*revisions, *self._padding(added)] if any(added.values()) else revisions)

    def _padding(self, added: Counter[int]) -> list[Revision]:
        grown = [sum(added[at] for at in range(start, end)) for start, end, _ in self.slots]
        wider: Counter[int] = Counter()
        for (_, _, columns), growth in zip(self.slots, grown, strict=True):
            wider[columns[-1]] = max(wider[columns[-1]], growth)
        padding: dict[int, str] = {}
        for (start, end, columns), growth in zip(self.slots, grown, strict=True):
            lacking, written = sum(wider[column] for column in columns) - growth, self.value[start:end]
            if rule := re.fullmatch(r" *:?([-=])[-= ]*:? *", written) if len(written.strip()) > 1 else None:
                at, fill = start + rule.start(1), rule[1]
            else:
                at, fill = start if columns[0] in self.flush_right else end, " "
            if lacking and self.value[at : at + 1] not in ("", "\n"):
                padding[at] = padding.get(at, "") + fill * lacking
        # As the end of an empty stretch, each comes after a span that closes there and before one that opens.
        return [Revision(at, at, None, "", spaces) for at, spaces in padding.items()]


def in_its_table(place: Range, replacement: str) -> tuple[Text, Revision] | None:
    """This replacement as a revision of the ruled table that holds it, if one does."""
    text, start, end = place.text, place.start, place.end
    while text.parent and not isinstance(text, RuledTable):
        text, start, end = text.taken_from(start, end)
    return (text, Revision(start, end, replacement)) if text.parent else None


def grid_lines(line: Lines, most: int) -> int:
    if not _BORDER.fullmatch(line(0)) or not line(1).startswith("|"):
        return 0
    return next(at for at in range(most + 1) if not line(at).startswith(("|", "+-", "+=", "+:", "+  ")))


def dashed_lines(line: Lines, most: int) -> int:
    def first(test: Callable[[str], object], start: int, end: int = MAX_LINES) -> int:
        return next((at for at in range(start, min(end, most + 1)) if test(line(at))), 0)

    if _COLUMNS.fullmatch(line(1)) and line(2) and not line(0).startswith(("#", "```")):
        return first(lambda written: not written or written.startswith(":::"), 2, most + 1)
    if not line(1) or not line(0).startswith("-"):
        return 0
    columns = first(lambda written: not written or _COLUMNS.fullmatch(written), 1, 20) * bool(_RULE.fullmatch(line(0)))
    if not _COLUMNS.fullmatch(line(columns)):
        return 0
    closing = first(_DASHES.fullmatch, columns + 2)
    return closing + 1 if closing else 0


def _written(line: Range) -> str:
    return line.text.value[line.start : line.end]


def dashed_cells(table: RuledTable, lines: list[Range]) -> TableCells:
    at = next(at for at, line in enumerate(lines) if _COLUMNS.fullmatch(_written(line).strip()))
    columns = [dashes.span() for dashes in re.finditer("-+", _written(lines[at]))]
    header, body = (
        [x for x in part if not _DASHES.fullmatch(_written(x).strip())] for part in (lines[:at], lines[at:])
    )
    groups = [list(group) for is_filled, group in groupby(body, lambda x: bool(_written(x).strip())) if is_filled]
    is_multiline = len(header) < at or any(not _written(line).strip() for line in body)
    rows = [header] * bool(header) + (groups if is_multiline else [[line] for line in body])
    cuts = {line: _cuts(_written(line), [start for start, _ in columns[1:]]) for line in lines}
    slots = {line: list(pairwise(line.start + cut for cut in cuts[line][0])) for line in lines}
    cells: list[list[Text]] = [
        [RuledCell(table, list(cell)) for cell in zip(*map(slots.__getitem__, row), strict=True)] for row in rows
    ]
    align = [_set_in(_written(rows[0][0]), *column) for column in columns] if rows else []
    table.flush_right = {column for column, side in enumerate(align) if side == "right"}
    for line in lines:
        parts = [(*slot, range(column, column + 1)) for column, slot in enumerate(slots[line])]
        is_one_rule = _RULE.fullmatch(_written(line).strip())
        table.slots += [(line.start, line.end, range(len(columns)))] if is_one_rule else parts
    return TableCells(cells, int(bool(header)), align, [line for row in rows for line in row if not cuts[line][1]])


def _set_in(line: str, start: int, end: int) -> Alignment:
    """Which ends of the dashes the first line's words touch."""
    words = line[start:end].ljust(end - start)
    return "left" if words[0].strip() or not words.strip() else "right" if words[-1].strip() else "center"


def _cuts(line: str, starts: list[int]) -> tuple[list[int], bool]:
    """Where the line's cells start and end, and whether that is sure. Edits push words out of their columns."""
    solid = _SPAN.sub(lambda span: "x" * len(span[0]), line)
    gaps = [gap.end() for gap in re.finditer(r"(?<=\S) {2,}(?=\S)", solid)]
    is_cut = any(len(solid[start - 1 : start + 1].strip()) == 2 for start in starts)
    if is_cut and len(gaps) == len(starts):
        return [0, *gaps, len(line)], True
    cuts = [0]
    for start in starts:
        # A word that starts too early stays whole, since half of a number would be another number.
        is_in_word = solid[start : start + 1].strip()
        cuts.append(max(cuts[-1], solid.rfind(" ", 0, start) + 1 if is_in_word else min(start, len(line))))
    has_empty = not all(solid[start:end].strip() for start, end in pairwise([*cuts, len(line)]))
    return [*cuts, len(line)], not is_cut and not (has_empty and len(gaps) == len(starts))


def grid_cells(table: RuledTable, lines: list[Range]) -> TableCells:
    written = [_written(line) for line in lines]
    borders = [at for at, line in enumerate(written) if _BORDER.search(line) and re.search(r"\+[-=:]{2}", line)]
    borders = sorted({0, *borders, len(lines) - bool(_BORDER.fullmatch(written[-1].strip()))})
    corners = {
        at: [plus.start() for plus in re.finditer(r"(?<=[-=:])\+|\+(?=[-=:])", line)] for at, line in enumerate(written)
    }
    edges = sorted({edge for at in borders for edge in corners.get(at, ())})
    places = [_edges_in(line, edges) for line in written]
    height, width = len(borders) - 1, len(edges) - 1
    found: dict[tuple[int, int], Text] = {}
    for row, column in product(range(height), range(width)):
        if (row, column) in found:
            continue
        top, right, bottom = min(borders[row] + 1, len(lines) - 1), column + 1, row + 1
        while right < width and written[top][places[top][right] :][:1] not in ("|", "+"):
            right += 1
        while bottom < height and not _BORDER.match(written[borders[bottom]], edges[column]):
            bottom += 1
        slots = [
            (lines[at].start + min(places[at][column] + 1, places[at][right]), lines[at].start + places[at][right])
            for at in range(top, borders[bottom])
        ]
        cell = RuledCell(table, slots or [(lines[top].start, lines[top].start)], has_blocks=True)
        found |= dict.fromkeys(product(range(row, bottom), range(column, right)), cell)
    header = next((row for row in range(1, height) if "+=" in written[borders[row]].replace(":", "")), 0)
    crooked = []
    for line, text, own in zip(lines, written, places, strict=True):
        bars = [(at, column) for column, at in enumerate(own) if text[at : at + 1] in ("|", "+")]
        table.slots += [(line.start + a + 1, line.start + z, range(i, j)) for (a, i), (z, j) in pairwise(bars)]
        crooked += [line] * (not bars or text[bars[-1][0] + 1 :].strip() != "" or bars[-1][1] < width or bars[0][1] > 0)
    rule, ruled = written[borders[header]], places[borders[header]]
    align = [alignment(rule[start + 1 : end]) for start, end in pairwise(ruled)]
    return TableCells(
        [[found[row, column] for column in range(width)] for row in range(height)], header, align, crooked
    )


def _edges_in(line: str, edges: list[int]) -> list[int]:
    """Wide characters and hasty edits move a line's bars away from the corners above them."""
    bars = [bar.start() for bar in re.finditer(r"(?<!\\)\|", line)]
    return bars if len(bars) == len(edges) else [min(edge, len(line)) for edge in edges]
