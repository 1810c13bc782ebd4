"""A manuscript: blocks of passages, each a run of words with marks on it. Nothing here knows a file format."""

from collections.abc import Iterator
from dataclasses import field
from typing import TYPE_CHECKING, Literal

from findings.base.deferred import dataclass
from findings.base.problems import Problem
from findings.manuscript.text import Range, Source, Text

if TYPE_CHECKING:
    from findings.record.nodes import Alignment

MarkKind = Literal[
    # how words look
    "emphasis", "strong", "underlined", "smallcaps", "struck", "raised", "lowered", "code", "maths", "break", "link",
    # what the author says of them
    "value", "assertion", "from", "given", "claim", "term",
    # a number that a formula reports, or that stands in it as a coefficient and may have been fitted
    "reported", "coefficient",
    # what they point to; a citation holds what is cited, each with any words before and after its key
    "citation", "cited", "before", "after", "narrative", "footnote", "note",
    # words that name something, whatever digits they have; words that could not be read
    "name", "fault",
]  # fmt: skip
NOT_PROSE: frozenset[MarkKind] = frozenset(("raised", "lowered", "code", "maths", "narrative", "name", "fault"))
BY_THE_AUTHOR = "span"
"""The argument of a name that the author has marked as one."""


@dataclass(eq=False)
class Mark:
    kind: MarkKind
    start: int
    end: int
    """In the passage's text."""
    range: Range
    """Of the words with their markup."""
    argument: str = ""
    """An expression, an address, a key, a label, or what is wrong."""
    children: list["Mark"] = field(default_factory=list)
    aside: "Passage | None" = None
    """The text of a note, or the source of quoted numbers."""


@dataclass(eq=False)
class Passage:
    """A paragraph, a heading, a cell, a caption or a value of front matter."""

    text: Text
    marks: list[Mark] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    section: str = ""
    headings: list[str] = field(default_factory=list)
    """For a cell, the words that head its row and its column."""
    row_head: "Passage | None" = None
    """For a cell, the first of its row; itself, if it heads a row or a column."""

    def without(self, marks: list[Mark]) -> str:
        """Its text, with spaces in place of these marks' words."""
        letters = list(self.text.value) if marks else []
        for mark in marks:
            letters[mark.start : mark.end] = " " * (mark.end - mark.start)
        return "".join(letters) or self.text.value

    def walk(self) -> Iterator[tuple[Mark, tuple[Mark, ...]]]:
        """Every mark in reading order, with the marks around it."""
        pending: list[tuple[Mark, tuple[Mark, ...]]] = [(mark, ()) for mark in reversed(self.marks)]
        while pending:
            yield (found := pending.pop())
            if children := found[0].children:
                pending += [(child, (*found[1], found[0])) for child in reversed(children)]


def pieces(marks: list[Mark], start: int, end: int) -> Iterator[Mark | tuple[int, int]]:
    """These marks, and the stretches of unmarked words between them."""
    for mark in marks:
        if start < mark.start:
            yield start, mark.start
        yield mark
        start = mark.end
    if start < end:
        yield start, end


@dataclass
class Prose:
    passage: Passage


@dataclass
class SectionTitle:
    passage: Passage
    depth: int
    anchor: str
    range: Range


@dataclass
class Listed:
    items: "list[list[Piece]]"
    start: int | None
    """None for bullets."""


@dataclass
class Quotation:
    blocks: "list[Piece]"


@dataclass
class Footnote:
    label: str
    blocks: "list[Piece]"
    range: Range


@dataclass
class Verbatim:
    text: str


@dataclass
class Separator:
    pass


@dataclass
class Display:
    """A formula on lines of its own."""

    passage: Passage
    anchor: str
    range: Range


@dataclass
class Grid:
    """A table. A cell that spans several rows or columns stands in each of them."""

    rows: list[list[Passage]]
    header_rows: int
    align: "list[Alignment]"
    caption: Passage | None
    anchor: str
    range: Range

    def __post_init__(self) -> None:
        for at, row in enumerate(self.rows):
            above, worded = self.rows[: min(at, self.header_rows)], list[str]()
            for column, cell in enumerate(row):
                if not column or cell is not row[column - 1]:
                    cell.headings = cell.headings or [*worded, *(heads[column].text.value for heads in above)]
                    cell.row_head = cell.row_head or (cell if at < self.header_rows else row[0])
                    worded += [cell.text.value] * any(map(str.isalpha, cell.text.value))


@dataclass
class Figure:
    path: str
    caption: Passage
    alt: Passage | None
    anchor: str
    range: Range
    width: float | None = None
    """As a share of the text's width."""


@dataclass
class Generated:
    """A chart or a table that is drawn from results, as the YAML that asks for it."""

    kind: str
    yaml: Text
    range: Range


@dataclass
class Unreadable:
    problem: Problem


Piece = (
    Prose | SectionTitle | Listed | Quotation | Footnote | Verbatim | Separator | Display | Grid | Figure | Generated
    | Unreadable
)  # fmt: skip


@dataclass
class Silence:
    """The author's request not to be shown some notes on some lines."""

    codes: list[str]
    lines: range
    place: Range


@dataclass
class Manuscript:
    sources: list[Source]
    """Every file or part that it was read from, the main one first."""
    blocks: list[Piece]
    problems: list[Problem] = field(default_factory=list)
    silences: list[Silence] = field(default_factory=list)
    title: Passage | None = None
    authors: list[str] = field(default_factory=list)
    abstract: list[Piece] = field(default_factory=list)
    """A native paper has these three in its front matter instead."""

    def passages(self) -> Iterator[Passage]:
        """Each once, in reading order, with every note after the passage that holds it."""
        pending: list[Passage | Piece | None] = [self.title, *self.abstract, *self.blocks][::-1]
        seen: set[Passage] = set()
        while pending:
            if not isinstance(part := pending.pop(), Passage):
                pending += _parts_of(part)[::-1]
            elif part not in seen:
                seen.add(part)
                yield part
                pending += [mark.aside for mark, _ in part.walk() if mark.aside][::-1]


def grids_in(pieces: list[Piece]) -> Iterator[Grid]:
    for piece in pieces:
        yield from [piece] if isinstance(piece, Grid) else grids_in(blocks_within(piece))


def blocks_within(piece: Piece | None) -> list[Piece]:
    if isinstance(piece, Listed):
        return [block for item in piece.items for block in item]
    return piece.blocks if isinstance(piece, Quotation | Footnote) else []


def _parts_of(piece: Piece | None) -> list[Passage | Piece | None]:
    match piece:
        case Prose() | SectionTitle() | Display():
            return [piece.passage]
        case Grid():
            return [piece.caption, *(cell for row in piece.rows for cell in row)]
        case Figure():
            return [piece.caption, piece.alt]
    return [*blocks_within(piece)]
