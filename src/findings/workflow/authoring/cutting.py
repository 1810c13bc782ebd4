"""Cutting the passages of a manuscript at their numbers, and leaving out those that have none."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Generic

from findings.manuscript import model
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage, Piece
from findings.render.marked_text import Marked, PageBlock, PageCell


class Cutter(Generic[Marked]):
    def __init__(self, mentions: Iterable[Mention], mark: Callable[[Mention], Marked]) -> None:
        """`mark` is called once for each number, as it is reached."""
        self.mark = mark
        self.uncut: dict[Passage, list[Mention]] = {}
        for mention in mentions:
            self.uncut.setdefault(mention.passage, []).append(mention)

    def runs(self, passage: Passage) -> list[str | Marked]:
        text, done, runs = passage.text.value, 0, list[str | Marked]()
        for mention in self.uncut.pop(passage, ()):
            runs += [text[done : mention.start], self.mark(mention)]
            done = mention.end
        return [*runs, text[done:]]

    def blocks(self, pieces: list[Piece]) -> list[PageBlock[Marked]]:
        """A heading with no number under it would say nothing."""
        blocks = list(self._blocks(pieces))
        return [
            block
            for block, after in zip(blocks, [*blocks[1:], None], strict=False)
            if block.kind != "heading" or (after and after.kind != "heading") or len(block.runs) > 1
        ]

    def _blocks(self, pieces: list[Piece]) -> Iterator[PageBlock[Marked]]:
        for piece in pieces:
            match piece:
                case model.SectionTitle():
                    yield PageBlock("heading", self.runs(piece.passage))
                case model.Grid() if any(cell in self.uncut for row in piece.rows for cell in row):
                    caption = self.runs(piece.caption) if piece.caption else []
                    rows = [
                        [PageCell(self.runs(cell), len(list(same))) for cell, same in groupby(row)]
                        for row in piece.rows
                    ]
                    yield PageBlock("table", caption, rows, piece.header_rows)
            if within := model.blocks_within(piece):
                yield from self._blocks(within)
            else:
                passages = Manuscript([], [piece]).passages()
                yield from (PageBlock("prose", self.runs(passage)) for passage in passages if passage in self.uncut)
