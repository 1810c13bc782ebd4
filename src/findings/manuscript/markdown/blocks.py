"""The body of a Markdown file to its blocks."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from findings.base.patterns import lazy
from findings.base.problems import Problem, Severity
from findings.manuscript import model
from findings.manuscript.markdown import foreign
from findings.manuscript.markdown.figures import read_attributes
from findings.manuscript.markdown.passages import read_formula, read_passage
from findings.manuscript.markdown.pipe_tables import CAPTION, pipe_alignments, pipe_cells
from findings.manuscript.markdown.ruled_tables import RuledTable, TableCells, dashed_cells, grid_cells
from findings.manuscript.markdown.syntax import MAX_NESTING, inline_tokens
from findings.manuscript.model import Mark, Passage, Piece
from findings.manuscript.plain.grids import MAX_CELLS, MAX_COLUMNS, fits
from findings.manuscript.text import Range, Text, TextBuilder

_ATTRIBUTES = lazy(r"(?<!\s)\s*(?<!\])\{((?:[#.-]|[\w-]+=)[^{}]*)\}\s*$")
_HEADING_NUMBER = lazy(r"\d{1,2}(?:\.\d{1,2})*\.\s+|\d(?:\.\d)*\s+(?=[A-Z][a-z])")
_LABEL = lazy(r"\s*\{#[^{}]*\}")
_SETTING = lazy(r"[a-z][\w-]*:(?: |$)")


class BlockReader:
    """Reads the blocks of a native paper. Another dialect overrides the methods for those that it reads otherwise."""

    severity: Severity = "error"
    """Of markup that cannot be read."""

    def __init__(self, body: Text, dialect: MarkdownIt) -> None:
        self.body = body
        self.line_starts = [0, *(match.end() for match in re.finditer("\n", body.value)), len(body.value) + 1]
        self.links: EnvType = {}
        self.tokens = dialect.parse(body.value, self.links)
        self.position = 0
        self.section = ""
        self.problems: list[Problem] = []

    def blocks(self) -> list[Piece]:
        blocks: list[Piece] = []
        while self.position < len(self.tokens) and (token := self._next()).nesting >= 0:
            if token.level >= MAX_NESTING - 2:
                self._refuse(token, "lists and quotations are nested too deeply here", "Flatten them.")
            blocks += self._blocks_from(token)
        return blocks

    def _blocks_from(self, token: Token) -> list[Piece]:
        if token.type == "fence" and token.info.startswith("{=") and not token.content.replace("<!-- -->", "").strip():
            return []  # Pandoc parts two lists with an empty comment.
        if token.type == "refused":
            self._refuse(token, *token.meta["problem"])
            return []
        if token.type == "hr" and token.map and _SETTING.match(self.body.value, self._bounds(token.map[1])[0]):
            self._refuse(token, "only the top of a paper holds front matter", "Move these keys there.")
        if token.type != "paragraph_open" or self._is_caption_of_next():
            return [self._block(token)]
        text = self._content(inline := self._inline())
        self.problems += foreign.in_lines(text)
        if text.value.startswith("![") and (figure := self._figure(text, inline)):
            return [figure]
        return [piece for piece in self._around_equations(text) if not is_empty(piece)]

    def _around_equations(self, text: Text) -> Iterator[Piece]:
        """A displayed formula may be typed within its sentence."""
        tokens, starts = inline_tokens(text.value, self.links) if re.search(r"\$\$|\\[\[b]", text.value) else ([], {})
        done = depth = 0
        for token in tokens:
            depth += token.nesting
            if token.meta.get("is_displayed") and not depth:
                start, end = starts[id(token)], token.meta["end"]
                yield model.Prose(self._passage(text.slice(done, start).stripped()))
                tex, label = start + len(token.markup), _LABEL.match(text.value, end)
                formula, done = text.slice(tex, tex + len(token.content)), label.end() if label else end
                yield self._display(formula, label[0] if label else "", text.range(start, end))
        yield model.Prose(self._passage(text.slice(done, len(text.value)).stripped() if done else text))

    def _next(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def _inline(self) -> Token:
        """The content of the block just opened, which this closes."""
        self.position += 2
        return self.tokens[self.position - 2]

    def _bounds(self, line: int) -> tuple[int, int]:
        line = min(line, len(self.line_starts) - 2)
        return self.line_starts[line], self.line_starts[line + 1] - 1

    def _range(self, token: Token) -> Range:
        """A block's first line."""
        return self.body.slice(*self._bounds(token.map[0] if token.map else 0)).stripped().range()

    def _refuse(self, at: Token | Range, message: str, hint: str) -> None:
        place = self._range(at) if isinstance(at, Token) else at
        self.problems.append(place.problem("unsupported-markup", message, hint, self.severity))

    def _content(self, token: Token, skipped: int = 0) -> Text:
        """The parser takes markers off the starts of lines, so each line of content ends where its line does."""
        built, (line, last) = TextBuilder(self.body), token.map or (0, 0)
        line += skipped
        for count, content in enumerate(token.content.split("\n")):
            if count:
                built.put("\n", self._bounds(line - 1)[1], self._bounds(line - 1)[1] + 1)
            words, at = content.strip(), -1
            for _ in range(line, last):
                start, end = self._bounds(line)
                line += 1
                if (at := self.body.value[start:end].replace("\0", "\ufffd").rfind(words)) >= 0:
                    indent = len(content) - len(content.lstrip())
                    built.put(content[:indent], start + max(0, at - indent), start + at)
                    built.put(content[indent:], start + at, min(end, start + at + len(content) - indent))
                    break
        return built.done()

    def _passage(self, markdown: Text) -> Passage:
        passage = read_passage(markdown, self.links)
        passage.section = self.section
        return passage

    def _formula(self, tex: Text) -> Passage:
        return read_formula(tex)

    def _block(self, token: Token) -> Piece:
        match token.type:
            case "paragraph_open":
                return self._paragraph()
            case "heading_open":
                return self._heading(int(token.tag[1]), self._inline())
            case "bullet_list_open" | "ordered_list_open":
                items = []
                while self._next().nesting > 0:
                    items.append(self.blocks())
                return model.Listed(items, int(token.attrs.get("start", 1)) if token.tag == "ol" else None)
            case "blockquote_open":
                return model.Quotation(self.blocks())
            case "table_open":
                return self._table(token, None)
            case "equation":
                return self._equation(token)
            case "footnote_reference_open":
                return model.Footnote(token.meta["label"], self.blocks(), self._range(token))
            case "hr":
                return model.Separator()
        return self._fenced(token)

    def _fenced(self, token: Token) -> Piece:
        kind = token.info.strip("{}. \t").lower()
        if kind in ("chart", "table"):
            return model.Generated(kind, self._content(token, skipped=1), self._range(token))
        if kind == "math":
            return self._display(self._content(token, skipped=1), "", self._range(token))
        if refused := foreign.of_fence(token.info.strip()):
            return model.Unreadable(self._range(token).problem("unsupported-markup", *refused))
        return model.Verbatim(token.content.rstrip("\n"))

    def _is_caption_of_next(self) -> bool:
        """Of the paragraph just opened."""
        inline, _, *following = self.tokens[self.position : self.position + 3]
        return bool(CAPTION.match(inline.content) and following and following[0].type == "table_open")

    def _paragraph(self) -> Piece:
        is_caption = self._is_caption_of_next()
        text = self._content(inline := self._inline())
        if is_caption:
            return self._table(self._next(), text)
        return (text.value.startswith("![") and self._figure(text, inline)) or model.Prose(self._passage(text))

    def _figure(self, text: Text, inline: Token) -> model.Figure | None:
        bare, attributes = split_attributes(text)
        image, *others = inline_tokens(bare.value, self.links)[0]
        if image.type != "image" or "".join(token.content or "?" for token in others).strip():
            return None
        alt, width, unknown = read_attributes(attributes)
        if unknown:
            hint = "A figure takes an #id, fig-alt and width. Put its caption in the square brackets."
            self._refuse(inline, f"a figure's {unknown} would be left out", hint)
        caption, described = self._passage(text.slice(2, 2 + len(image.content))), self._passage(alt) if alt else None
        path = unquote(str(image.attrs["src"]))
        return model.Figure(path, caption, described, id_in(attributes.value), self._range(inline), width)

    def _heading(self, depth: int, inline: Token) -> model.SectionTitle:
        text, attributes = split_attributes(self._content(inline))
        passage = self._passage(text)
        if number := _HEADING_NUMBER.match(text.value):
            passage.marks.insert(0, Mark("name", *number.span(), text.range(*number.span())))
        self.section = passage.text.value
        return model.SectionTitle(passage, depth, id_in(attributes.value), self._range(inline))

    def _equation(self, token: Token) -> model.Display:
        built = TextBuilder(self.body)
        for start, line in zip(token.meta["starts"], re.findall(r".*\n|.+$|^$", token.content), strict=False):
            built.put(line, start, start + len(line))
        return self._display(built.done(), token.info, self._range(token))

    def _display(self, tex: Text, attributes: str, place: Range) -> model.Display:
        passage = self._formula(tex)
        passage.section = self.section
        return model.Display(passage, id_in(attributes), place)

    def _table(self, opening: Token, caption: Text | None) -> model.Grid:
        grid = self._grid(opening)
        following = self.tokens[self.position : self.position + 2]
        if not caption and following and following[0].type == "paragraph_open" and CAPTION.match(following[1].content):
            self.position += 1
            caption = self._content(self._inline())
        if caption and (prefix := CAPTION.match(caption.value)):
            words, attributes = split_attributes(caption.slice(prefix.end(), len(caption.value)))
            grid.caption, grid.anchor, grid.range = self._passage(words), id_in(attributes.value), caption.range()
        return grid

    def _lines(self, opening: Token) -> list[Range]:
        """Of a table, without the markers of the lists and quotations that it is in."""
        first = opening.map[0] if opening.map else 0
        return [self.body.range(start, self._bounds(first + at)[1]) for at, start in enumerate(opening.meta["starts"])]

    def _grid(self, opening: Token) -> model.Grid:
        lines = self._lines(opening)
        return self._filled(opening, self._piped(opening, lines) if opening.info == "pipe" else _ruled(opening, lines))

    def _filled(self, opening: Token, cells: TableCells) -> model.Grid:
        if cells.rows and not fits(len(cells.rows), max(map(len, cells.rows))):
            message = f"this table has more than {MAX_COLUMNS} columns or {MAX_CELLS:,} cells, and is not read"
            self._refuse(opening, message, "Keep it as a result file.")
            cells = TableCells([], 0)
        for line in cells.crooked[:1]:
            hint = "Line its cells up under their headings, or write a table with | between its cells."
            self._refuse(line, "this line does not keep to its table's columns", hint)
        passages = {cell: self._passage(cell) for cell in dict.fromkeys(cell for row in cells.rows for cell in row)}
        rows = [[passages[cell] for cell in row] for row in cells.rows]
        return self._grid_of(rows, cells.header_rows, cells.align, self._range(opening))

    def _grid_of(self, rows: list[list[Passage]], header_rows: int, align: list[Any], place: Range) -> model.Grid:
        return model.Grid(rows, header_rows, align, None, "", place)

    def _piped(self, opening: Token, lines: list[Range]) -> TableCells:
        indents = opening.meta["indents"]
        head, rule, *body = (
            self.body.slice(x.start + by, x.end).stripped() for x, by in zip(lines, indents, strict=True)
        )
        cells = TableCells([], 1, pipe_alignments(rule.value))
        width = len(cells.align)
        if not fits(len(lines), width):
            return TableCells([[head] * width] * len(lines), 1)  # Its size is all that is looked at.
        for line in (head, *body):
            row = pipe_cells(line, width)
            if len(row) > width:
                self._refuse(line.range(), "this row has more cells than its table", r"Write a | in a cell as \|.")
            cells.rows.append(row[:width] + [line.slice(0, 0) for _ in range(width - len(row))])
        return cells


def _ruled(opening: Token, lines: list[Range]) -> TableCells:
    start = lines[0].start
    table = RuledTable(lines[0].text, start, lines[-1].end)
    within = [table.range(line.start - start, line.end - start) for line in lines]
    return (grid_cells if opening.info == "grid" else dashed_cells)(table, within)


def is_empty(piece: Piece) -> bool:
    return isinstance(piece, model.Prose) and not piece.passage.text.value.strip() and not piece.passage.marks


def split_attributes(text: Text) -> tuple[Text, Text]:
    match = _ATTRIBUTES.search(text.value)
    return (text.slice(0, match.start()).stripped(), text.slice(*match.span(1))) if match else (text, text.slice(0, 0))


def id_in(attributes: str) -> str:
    match = re.search(r"(?:^|[\s{])#([^\s}]+)", attributes)
    return match[1] if match else ""
