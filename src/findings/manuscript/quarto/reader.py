"""A Markdown, Quarto or R Markdown file, with those that it includes, to a manuscript. No code is run."""

import posixpath
import re
from dataclasses import field
from typing import Any

from markdown_it.token import Token

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError
from findings.base.snapshot import Snapshot
from findings.manuscript.markdown.blocks import BlockReader, id_in, is_empty, split_attributes
from findings.manuscript.markdown.comments import without_html_comments
from findings.manuscript.model import Grid, Manuscript, Passage, Piece, Prose, SectionTitle
from findings.manuscript.plain.grids import grid_of
from findings.manuscript.plain.marking import mark_as_name
from findings.manuscript.plain.outline import arrange, passages_of
from findings.manuscript.quarto.dialect import parser
from findings.manuscript.quarto.front import split_front, take_front
from findings.manuscript.quarto.html_tables import html_cells
from findings.manuscript.quarto.unseen import without_unseen
from findings.manuscript.quarto.words import formula_of, is_hidden, passage_of
from findings.manuscript.text import Range, Source, Text

MAX_FILE_BYTES = 5_000_000
MAX_INCLUDE_DEPTH = 10

_CHILD = lazy(r"""\bchild\s*[=:]\s*(c\([^()]*\)|["'][^"'\n]+["']|[\w./-]+\.[Rrq]?md\b)""")
_INDENTED_CHUNK = lazy(r"^[ \t]*``` *\{", re.MULTILINE)
_REFERENCES = lazy(r"#refs\b|\.references\b|\.csl-")
_RAW_TABLE = lazy(r"\\begin\{(?:tabular|longtable)")


def read(snapshot: Snapshot, path: str) -> Manuscript:
    files = _MarkdownFiles(snapshot, Manuscript([], []))
    front, body = files.open(path)
    manuscript = files.manuscript
    manuscript.blocks = files.blocks(body, (path,))
    if front:
        take_front(manuscript, front, lambda text: files.blocks(text, (path,)))
    arrange(manuscript)
    return manuscript


@dataclass
class _MarkdownFiles:
    snapshot: Snapshot
    manuscript: Manuscript
    opened: set[str] = field(default_factory=set)

    def open(self, path: str) -> tuple[Text | None, Text]:
        """Its front matter and its body."""
        source = Source(self.snapshot.text(path, MAX_FILE_BYTES), path)
        self.opened.add(posixpath.normpath(path))
        self.manuscript.sources.append(source)
        bare = without_html_comments(source)
        self.manuscript.problems += bare.problems
        self.manuscript.silences += bare.silences
        front, body = split_front(bare.text)
        return front, without_unseen(body)

    def blocks(self, body: Text, within: tuple[str, ...]) -> list[Piece]:
        blocks = (reader := _DialectReader(body, self, within)).blocks()
        self.manuscript.problems += reader.problems
        return blocks

    def included(self, name: str, place: Range, within: tuple[str, ...]) -> list[Piece]:
        try:
            path = self._found(name, within)
            # One that is included twice has the same numbers in the same places.
            return [] if path in self.opened else self.blocks(self.open(path)[1], (*within, path))
        except MistakeError as mistake:
            self.manuscript.problems.append(place.problem("unreadable-file", mistake.message, mistake.hint))
        except FindingsError as error:
            self.manuscript.problems += error.problems
        return []

    def _found(self, name: str, within: tuple[str, ...]) -> str:
        """Quarto looks beside the main file, or for /name in the project's folder; knitr beside the including one."""
        folders = [posixpath.dirname(within[0]), posixpath.dirname(within[-1])]
        while name.startswith("/") and folders[-1] != (above := posixpath.dirname(folders[-1])):
            folders.append(above)
        paths = [posixpath.normpath(posixpath.join(folder, name.lstrip("/"))) for folder in folders]
        if not (path := next(filter(self.snapshot.exists, paths), None)):
            raise MistakeError(f"there is no file {name} to include", "Check the name and its letter case.")
        if path in map(posixpath.normpath, within):
            raise MistakeError(f"{name} includes itself", "Delete this line.")
        if len(within) > MAX_INCLUDE_DEPTH:
            raise MistakeError(f"files include each other more than {MAX_INCLUDE_DEPTH} deep", "Flatten them.")
        return path


class _DialectReader(BlockReader):
    severity = "note"

    def __init__(self, body: Text, files: _MarkdownFiles, within: tuple[str, ...]) -> None:
        super().__init__(body, parser())
        self.files = files
        self.within = within
        self.leftovers: list[Piece] = []

    def _passage(self, markdown: Text) -> Passage:
        return passage_of(markdown, self.links)

    def _formula(self, tex: Text) -> Passage:
        return formula_of(tex)

    def _heading(self, depth: int, inline: Token) -> SectionTitle:
        text, attributes = split_attributes(self._content(inline))
        return SectionTitle(self._passage(text), depth, id_in(attributes.value), self._range(inline))

    def _blocks_from(self, token: Token) -> list[Piece]:
        if token.type == "div_open":
            return self._div(token)
        if token.type == "include":
            return self.files.included(token.content, self._range(token), self.within)
        if token.type == "fence" and token.info.lstrip().startswith("{"):
            return self._chunk(token)
        if token.type == "code_block" and _INDENTED_CHUNK.search(token.content):
            return []
        if token.type == "fence":
            # A listing, even one that a native paper would take for a chart.
            token.info = ""
        block = self._block(token)
        blocks, self.leftovers = [block, *self.leftovers], []
        return [each for each in blocks if not is_empty(each)]

    def _chunk(self, token: Token) -> list[Piece]:
        if token.info.strip() in ("{=latex}", "{=tex}") and _RAW_TABLE.search(token.content):
            self._refuse(token, "the numbers in this block of LaTeX are not read", "Audit the rendered .tex.")
        options = "\n".join([token.info, *re.findall(r"(?m)^#\|.*", token.content)])
        names = (
            re.findall(r"""[^\s"',()][^"',()]*\.[Rrq]?md\b""", child[1]) if (child := _CHILD.search(options)) else []
        )
        return [block for name in names for block in self.files.included(name, self._range(token), self.within)]

    def _div(self, opening: Token) -> list[Piece]:
        if is_hidden(opening.info):
            while (token := self._next()).nesting >= 0 or token.level > opening.level:
                continue
            return []
        blocks, anchor = self.blocks(), id_in(opening.info)
        for passage in passages_of(blocks) if _REFERENCES.search(opening.info) else ():
            mark_as_name(passage)
        match blocks:
            case [Grid(caption=None) as grid, Prose() as caption] if anchor.startswith("tbl-"):
                grid.caption, grid.anchor = caption.passage, anchor
                return [grid]
        return blocks

    def _grid_of(self, rows: list[list[Passage]], header_rows: int, align: list[Any], place: Range) -> Grid:
        grid = grid_of(rows, header_rows, place)
        grid.align = align or grid.align
        return grid

    def _grid(self, opening: Token) -> Grid:
        if opening.info != "html":
            return super()._grid(opening)
        lines = self._lines(opening)
        cells, caption, rest = html_cells(self.body.slice(lines[0].start, lines[-1].end))
        self.leftovers.append(Prose(self._passage(rest)))
        grid = self._filled(opening, cells)
        grid.caption = self._passage(caption) if caption else None
        return grid
