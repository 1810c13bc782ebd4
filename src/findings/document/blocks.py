"""A manuscript's blocks to a document's, each with its id and number."""

import re
from collections import Counter
from typing import Literal, cast

from findings.base.problems import FindingsError, MistakeError
from findings.document.draft import Draft, fault
from findings.document.grids import table_of
from findings.document.inlines import typeset
from findings.manuscript import model
from findings.manuscript.text import Range
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes
from findings.record.nodes import Blocks, plain

_NOUNS = {"fig": "Figure", "tbl": "Table", "eq": "Equation"}
_NOT_DRAWN = "This block could not be drawn."


class Body:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.counts: Counter[str] = Counter()
        self.heading_levels: list[int] = []

    def blocks(self, pieces: list[model.Piece]) -> Blocks:
        return [block for piece in pieces if (block := self._block(piece))]

    def _block(self, piece: model.Piece) -> nodes.Block | None:
        match piece:
            case model.Prose():
                return nodes.Paragraph(typeset(self.draft, piece.passage), self._paragraph_id())
            case model.SectionTitle():
                return self._heading(piece)
            case model.Listed():
                return nodes.List([self.blocks(item) for item in piece.items], piece.start)
            case model.Quotation():
                return nodes.Quote(self.blocks(piece.blocks))
            case model.Footnote():
                return self._footnote(piece)
            case model.Verbatim():
                return nodes.Listing(piece.text, self._paragraph_id())
            case model.Separator():
                return nodes.Divider()
            case model.Display():
                return self._equation(piece)
            case model.Grid():
                return self._table(piece)
            case model.Unreadable():
                self.draft.problems.extend([piece.problem])
                return nodes.Paragraph([fault(piece.problem, [_NOT_DRAWN])])
        try:
            return self._image(piece) if isinstance(piece, model.Figure) else self._generated(piece)
        except (MistakeError, FindingsError) as error:
            code = "bad-figure" if isinstance(piece, model.Figure) else "bad-block"
            return nodes.Paragraph([fault(self.draft.report(piece.range, error, code), [_NOT_DRAWN])])

    def _paragraph_id(self) -> str:
        self.counts["paragraph"] += 1
        return f"p{self.counts['paragraph']}"

    def _footnote(self, note: model.Footnote) -> nodes.Block | None:
        written = (self.blocks(note.blocks), note.range)
        if self.draft.footnotes.setdefault(note.label, written) is not written:
            message = f"the footnote [^{note.label}] is written twice"
            self.draft.error(note.range, "bad-reference", message, "Give one another label.")
        return None

    def _heading(self, title: model.SectionTitle) -> nodes.Heading:
        # Levels follow the nesting, whatever number of # the author starts from or skips.
        self.heading_levels = [*(outer for outer in self.heading_levels if outer < title.depth), title.depth]
        words = typeset(self.draft, title.passage)
        slug = "sec-" + "-".join(re.findall("[a-z0-9]+", plain(words).lower()))
        self.counts[slug] += 1
        anchor = title.anchor or (slug if self.counts[slug] == 1 else f"{slug}-{self.counts[slug]}")
        self._claim_id(anchor, "sec", plain(words), title.range)
        return nodes.Heading(cast(Literal[2], min(len(self.heading_levels) + 1, 6)), words, anchor)

    def _claim_id(self, anchor: str, prefix: str, label: str, place: Range) -> None:
        if not re.fullmatch(rf"{prefix}-[A-Za-z0-9_.-]*", anchor):
            hint = f"Write {prefix}- and then letters or digits."
            self.draft.error(place, "bad-reference", f"{anchor} cannot be this block's id", hint)
        elif anchor in self.draft.targets:
            self.draft.error(place, "bad-reference", f"the id {anchor} is used twice", "Rename one of them.")
        self.draft.targets.setdefault(anchor, label)

    def _numbered(self, prefix: str, anchor: str, place: Range) -> tuple[str, int]:
        self.counts[prefix] += 1
        number = self.counts[prefix]
        anchor = anchor or f"{prefix}-.{number}"
        self._claim_id(anchor, prefix, f"{_NOUNS[prefix]}\xa0{number}", place)
        return re.sub(r"[^A-Za-z0-9_.-]", "_", anchor), number

    def _equation(self, display: model.Display) -> nodes.Block:
        maths = typeset(self.draft, display.passage)[0]
        label = self._numbered("eq", display.anchor, display.range) if display.anchor else (self._paragraph_id(), None)
        return nodes.Equation(maths, *label) if isinstance(maths, nodes.Maths) else nodes.Paragraph([maths], label[0])

    def _image(self, figure: model.Figure) -> nodes.Image:
        label = self._numbered("fig", figure.anchor, figure.range)
        caption = typeset(self.draft, figure.caption)
        described = plain(typeset(self.draft, figure.alt)) if figure.alt else ""
        digest, result = self.draft.library.figure(figure.path)
        return nodes.Image(caption, figure.path, digest, described, result, *label, width=figure.width)

    def _table(self, grid: model.Grid) -> nodes.Table:
        cells = dict.fromkeys(cell for row in grid.rows for cell in row)
        words = {cell: typeset(self.draft, cell) for cell in cells}
        table = table_of(grid, [[words.pop(cell, []) for cell in row] for row in grid.rows])
        table.id = self._paragraph_id()
        if grid.caption:
            table.caption = typeset(self.draft, grid.caption)
            table.id, table.number = self._numbered("tbl", grid.anchor, grid.range)
        return table

    def _generated(self, asked: model.Generated) -> nodes.Block:
        yaml = Yaml(asked.yaml)
        anchor = yaml.loaded.data.get("id", "") if isinstance(yaml.loaded.data, dict) else ""
        # Numbered first, so that a fault in the block does not also break each reference to it.
        label = self._numbered("fig" if asked.kind == "chart" else "tbl", str(anchor), asked.range)
        block: nodes.Chart | nodes.Table
        if asked.kind == "chart":
            from findings.document.charts import chart

            block = chart(self.draft, yaml)
        else:
            from findings.document.tables import table

            block = table(self.draft, yaml)
        block.id, block.number = label
        return block
