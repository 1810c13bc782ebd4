"""What is published of a tracked manuscript: its abstract, and each sentence and table that has a quantity."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal, cast

from findings.document.draft import Draft
from findings.document.gaps import note_gaps
from findings.document.grids import table_of
from findings.document.tracked.sentences import TrackedPassage
from findings.document.tracked.tracking import Tracking
from findings.manuscript import model
from findings.record import nodes
from findings.record.nodes import Blocks, Inlines


class Excerpts:
    def __init__(self, draft: Draft, tracking: Tracking) -> None:
        self.draft = draft
        self.tracking = tracking
        self.counts: Counter[str] = Counter()
        self.seen: set[model.Passage] = set()

    def title(self) -> Inlines:
        return self._whole(title) if (title := self.tracking.manuscript.title) else []

    def body(self) -> Blocks:
        manuscript = self.tracking.manuscript
        blocks: Blocks = []
        if title := manuscript.title:
            blocks += self._prose(title)  # Its notes, and itself if the front matter gave another.
        if abstract := list(self._blocks(manuscript.abstract, is_whole=True)):
            blocks += [nodes.Heading(2, ["Abstract"], "sec-abstract"), *abstract]
        rest = _without_empty_sections(self._blocks(manuscript.blocks))
        if rest and not isinstance(rest[0], nodes.Heading):
            rest.insert(0, nodes.Heading(2, ["Sentences and tables"], "sec-opening"))
        return blocks + rest

    def _id(self, prefix: str) -> str:
        self.counts[prefix] += 1
        return f"{prefix}{self.counts[prefix]}"

    def _blocks(self, pieces: list[model.Piece], *, is_whole: bool = False) -> Iterator[nodes.Block]:
        depths: list[int] = []
        for piece in pieces:
            match piece:
                case model.SectionTitle():
                    depths = [*(outer for outer in depths if outer < piece.depth), piece.depth]
                    level = cast(Literal[2], min(len(depths) + 1 + is_whole, 6))
                    yield nodes.Heading(level, self._whole(piece.passage), self._id("sec-"))
                    yield from self._prose(piece.passage)
                case model.Prose() | model.Display():
                    yield from self._prose(piece.passage, is_whole=is_whole)
                case model.Listed() | model.Quotation() | model.Footnote():
                    yield from self._blocks(model.blocks_within(piece), is_whole=is_whole)
                case model.Figure():
                    yield from self._prose(piece.caption, "In a figure’s caption: ")
                    yield from self._prose(piece.alt, "In a figure’s description: ") if piece.alt else ()
                case model.Grid():
                    yield from self._table(piece)
                case model.Unreadable():
                    self.draft.problems.extend([piece.problem])

    def _read(self, passage: model.Passage) -> TrackedPassage:
        self.seen.add(passage)
        return TrackedPassage(self.draft, self.tracking, passage)

    def _whole(self, passage: model.Passage) -> Inlines:
        read = self._read(passage)
        note_gaps(self.draft, read.evaluated.unbound, words := read.whole())
        return words

    def _prose(self, passage: model.Passage, lead: str = "", *, is_whole: bool = False) -> Iterator[nodes.Block]:
        """And then its notes."""
        if passage not in self.seen and (is_whole or self.tracking.quantities(passage)):
            read, words, done = self._read(passage), Inlines(), 0
            for start, end, mentions in read.sentences():
                if mentions or is_whole:
                    sentence = read.between(start, end)
                    note_gaps(self.draft, [mention for mention in mentions if mention not in read.bindings], sentence)
                    words += [nodes.Styled("muted", ["… "]), *sentence] if words and start > done else sentence
                    done = end
            if words:
                yield nodes.Paragraph([nodes.Styled("muted", [lead]), *words] if lead else words, self._id("p"))
        for mark, _ in passage.walk():
            if mark.aside and mark.aside not in self.seen:
                yield from self._prose(mark.aside, "In a note: ")

    def _table(self, grid: model.Grid) -> Iterator[nodes.Block]:
        cells = list(dict.fromkeys(cell for row in grid.rows for cell in row))
        if any(map(self.tracking.quantities, cells)):
            caption = self._whole(grid.caption) if grid.caption else []
            table = table_of(grid, [self._row(row) for row in grid.rows])
            table.caption, table.id = caption, self._id("tbl-")
            yield table
        for passage in (grid.caption, *cells):
            yield from self._prose(passage, "In a table’s caption: ") if passage else ()

    def _row(self, row: list[model.Passage]) -> list[Inlines]:
        read = [None if cell in self.seen else self._read(cell) for cell in row]
        cells = [cell.whole() if cell else [] for cell in read]
        unbound = [mention for cell in read if cell for mention in cell.evaluated.unbound]
        label = next((cell.text.value for cell in row if any(map(str.isalpha, cell.text.value))), "")
        words = [node for cell in cells for node in (" | ", *cell)][1:]
        note_gaps(self.draft, unbound, words, f" in the row “{label[:40]}”" if label else "")
        return cells


def _without_empty_sections(blocks: Iterable[nodes.Block]) -> Blocks:
    kept: Blocks = []
    waiting: list[nodes.Heading] = []
    for block in blocks:
        if isinstance(block, nodes.Heading):
            waiting = [*(outer for outer in waiting if outer.level < block.level), block]
        if not isinstance(block, nodes.Heading) or any(nodes.find(block, nodes.Number)):
            kept += waiting if isinstance(block, nodes.Heading) else [*waiting, block]
            waiting = []
    return kept
