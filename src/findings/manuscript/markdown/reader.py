"""A native paper's file to its front matter and its blocks."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.utils import EnvType

from findings.base.problems import Problem
from findings.base.yaml import front_matter
from findings.manuscript import model
from findings.manuscript.markdown.comments import without_html_comments
from findings.manuscript.markdown.macros import without_definitions
from findings.manuscript.markdown.passages import read_formula, read_passage
from findings.manuscript.markdown.syntax import MAX_NESTING, inline_tokens, parser
from findings.manuscript.model import Manuscript, Mark, Passage, Piece
from findings.manuscript.text import Range, Source, Text, TextBuilder
from findings.manuscript.yaml_text import Yaml

_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")
_ATTRIBUTES = re.compile(r"(?<!\s)\s*(?<!\])\{((?:[#.-]|[\w-]+=)[^{}]*)\}\s*$")
_CAPTION = re.compile(r"(?:Table)?:\s+")
_HEADING_NUMBER = re.compile(r"\d{1,2}(?:\.\d{1,2})*\.\s+|\d(?:\.\d)*\s+(?=[A-Z][a-z])")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_ESCAPED_BORDER = re.compile(r"\\\|")


@dataclass
class Native:
    manuscript: Manuscript
    front: Yaml


def read_native(source: Source) -> Native:
    bare = without_html_comments(source)
    text, problems = bare.text, bare.problems
    loaded, start, body = front_matter(text.value, source.shown, "title: …")
    for match in _CONTROL.finditer(text.value):
        message = f"there is a control character, U+{ord(match[0]):04X}"
        problems.append(text.range(*match.span()).problem("control-character", message, "Delete it."))
    text, of_macros = without_definitions(text, body)
    reader = BlockReader(text.slice(body, len(text.value)), parser())
    manuscript = Manuscript([source], reader.blocks(), problems + of_macros + reader.problems, bare.silences)
    return Native(manuscript, Yaml(text.slice(start, body), loaded))


class BlockReader:
    """Reads the blocks of a native paper. Another dialect overrides the methods for those that it reads otherwise."""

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
        return [self._block(token)]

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

    def _refuse(self, token: Token, message: str, hint: str) -> None:
        self.problems.append(self._range(token).problem("unsupported-markup", message, hint))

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
                return self._paragraph(self._inline())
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
            case "fence" if (kind := token.info.strip("{}. \t").lower()) in ("chart", "table"):
                return model.Generated(kind, self._content(token, skipped=1), self._range(token))
            case "fence" if re.match(r"\{(r|python|julia|ojs)\b", token.info):
                message = "a code chunk does not run here, and would be published as it is"
                hint = "Move it to analysis/ and adopt its results; to show it as text, drop the braces."
                return model.Unreadable(self._range(token).problem("unsupported-markup", message, hint))
        return model.Verbatim(token.content.rstrip("\n"))

    def _refuse_extensions(self, inline: Token) -> None:
        if re.search(r"^:::|\{\{<", re.sub("`.*?`", "", inline.content), re.MULTILINE):
            hint = "Delete the ::: lines and keep their text (> sets it apart); paste in what is included."
            self._refuse(inline, "Quarto's ::: blocks and {{< shortcodes >}} mean nothing here", hint)

    def _paragraph(self, inline: Token) -> Piece:
        self._refuse_extensions(inline)
        following = self.tokens[self.position : self.position + 1]
        if _CAPTION.match(inline.content) and following and following[0].type == "table_open":
            return self._table(self._next(), self._content(inline))
        text = self._content(inline)
        return (text.value.startswith("![") and self._figure(text, inline)) or model.Prose(self._passage(text))

    def _figure(self, text: Text, inline: Token) -> model.Figure | None:
        image, *others = inline_tokens(text.value, self.links)[0]
        if image.type != "image" or _ATTRIBUTES.sub("", "".join(token.content or "?" for token in others)).strip():
            return None
        attributes = split_attributes(text)[1]
        alt = re.search(r"""alt=(["'])(.*?)\1""", attributes.value)
        return model.Figure(
            unquote(str(image.attrs["src"])),
            self._passage(text.slice(2, 2 + len(image.content))),
            self._passage(attributes.slice(*alt.span(2)).stripped()) if alt else None,
            id_in(attributes.value),
            self._range(inline),
        )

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
        passage = self._formula(built.done())
        passage.section = self.section
        return model.Display(passage, id_in(token.info), self._range(token))

    def _table(self, opening: Token, caption: Text | None) -> model.Grid:
        grid, last_row = self._grid(opening)
        caption = last_row or caption
        following = self.tokens[self.position : self.position + 2]
        if not caption and following and following[0].type == "paragraph_open" and _CAPTION.match(following[1].content):
            self.position += 1
            caption = self._content(self._inline())
        if caption and (prefix := _CAPTION.match(caption.value)):
            words, attributes = split_attributes(caption.slice(prefix.end(), len(caption.value)))
            grid.caption, grid.anchor, grid.range = self._passage(words), id_in(attributes.value), caption.range()
        return grid

    def _grid(self, opening: Token) -> tuple[model.Grid, Text | None]:
        """A table, and its caption if that follows so closely that it was parsed as a row."""
        caption = None
        rows: list[list[Passage]] = []
        align: list[Any] = []
        while (token := self._next()).type != "table_close":
            if token.type == "th_open":
                align.append(str(token.attrs.get("style", ":left")).partition(":")[2])
            elif token.type == "tr_open":
                row = token
            elif token.type == "tr_close":
                cells = self._cells(row, len(align))
                if rows and _CAPTION.match(cells[0].value) and not any(cell.value for cell in cells[1:]):
                    caption = cells[0]
                else:
                    rows.append(list(map(self._passage, cells)))
        return self._grid_of(rows, align, self._range(opening)), caption

    def _grid_of(self, rows: list[list[Passage]], align: list[Any], place: Range) -> model.Grid:
        return model.Grid(rows, 1, align, None, "", place)

    def _cells(self, row: Token, width: int) -> list[Text]:
        line = self.body.slice(row.meta["at"], self._bounds(row.map[0] if row.map else 0)[1]).stripped()
        borders = [-1, *(border.start() for border in _CELL_BORDER.finditer(line.value)), len(line.value)]
        cells = []
        for before, after in list(pairwise(borders))[line.value.startswith("|") :]:
            built = TextBuilder(cell := line.slice(before + 1, after).stripped())
            built.substitute(0, len(cell.value), _ESCAPED_BORDER, lambda _: "|")
            cells.append(built.done({"|": "\\|"}))
        if any(cell.value for cell in cells[width:]):
            self._refuse(row, "this row has more cells than its table", r"Write a | in a cell as \|.")
        return cells[:width] + [line.slice(0, 0)] * (width - len(cells))


def split_attributes(text: Text) -> tuple[Text, Text]:
    match = _ATTRIBUTES.search(text.value)
    return (text.slice(0, match.start()).stripped(), text.slice(*match.span(1))) if match else (text, text.slice(0, 0))


def id_in(attributes: str) -> str:
    match = re.search(r"(?:^|[\s{])#([^\s}]+)", attributes)
    return match[1] if match else ""
