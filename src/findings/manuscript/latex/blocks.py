"""A tree of tokens to a manuscript's blocks, its title, its authors and its abstract."""

import re
from collections.abc import Callable
from functools import partial

from findings.manuscript.latex import vocabulary
from findings.manuscript.latex.grids import grid_of
from findings.manuscript.latex.inlines import MATHS, PLAIN, WordSetter
from findings.manuscript.latex.tables import TexCell
from findings.manuscript.latex.tokens import TexToken, Tokens, TokenStream, spelled
from findings.manuscript.latex.tree import descendants
from findings.manuscript.latex.words import Look, TexWords
from findings.manuscript.model import (
    Display,
    Figure,
    Grid,
    Listed,
    Manuscript,
    Mark,
    Passage,
    Piece,
    Prose,
    Quotation,
    SectionTitle,
)
from findings.record.words import REFERENCES_TITLE

_REFERENCES = re.compile(rf"(?i)[\d. ]*(?:{REFERENCES_TITLE})")
_SECTION_NUMBER = re.compile(r"[A-Z]?\d{1,2}(?:\.\d{1,2})*[.):]?(?= [A-Z])")
_BETWEEN_AUTHORS = re.compile(r"\s*(?:[,;&]|\band\b)\s*")
_FOOTNOTE_SIGNS = re.compile(r"\^[\w,*†‡]*|[*†‡§¶]")


class _TexCaption(Prose):
    """A caption that has not yet been given to a table or a figure, and is prose if it never is."""


class BlockSetter(WordSetter):
    def __init__(self, manuscript: Manuscript) -> None:
        super().__init__()
        self.manuscript = manuscript
        self.blocks = manuscript.blocks

    def preamble(self, nodes: Tokens) -> None:
        stream = TokenStream(nodes)
        while token := stream.take():
            if token.kind == "command":
                self._front_matter(token, stream)
            elif token.kind == "environment" and token.value == "abstract":
                self.environment(token, PLAIN)

    def body(self, nodes: Tokens, look: Look = PLAIN) -> None:
        self.run(nodes, look)
        if nodes:
            self.paragraph(nodes[-1], look)

    def paragraph(self, token: TexToken, look: Look) -> None:
        if self.is_inline:
            super().paragraph(token, look)
        elif self.words.length or self.words.marks:
            passage, self.words = self.words.passage(token, self.section), TexWords()
            if _REFERENCES.fullmatch(self.section):
                passage.marks = [Mark("name", 0, len(passage.text.value), passage.text.range())]
            self.blocks.append(Prose(passage))

    def _apart(self, read: Callable[[], None]) -> list[Piece]:
        """The blocks that this reading makes, which are not added to those around it."""
        outer = self.blocks, self.words, self.is_inline
        self.blocks, self.words, self.is_inline = [], TexWords(), False
        read()
        made = self.blocks
        self.blocks, self.words, self.is_inline = outer
        return made

    def dollar(self, token: TexToken, stream: TokenStream, look: Look, outer: Look) -> Look:
        if "maths" in look or token.kind != "$" or not stream.waiting or stream.waiting[-1].kind != "$":
            return super().dollar(token, stream, look, outer)
        stream.take()
        self.environment(token.turned("environment", "displaymath", stream.until("$")), look)
        if stream.next_is("$"):
            stream.take()
        return look

    def command(self, token: TexToken, stream: TokenStream, look: Look) -> None:
        name = token.value
        if name in vocabulary.CAPTIONS:
            stream.skip("*{[" if name == "captionof" else "*[")
            self.paragraph(token, look)
            self.blocks.append(_TexCaption(self.passage(stream.argument(), token)))
        elif name in vocabulary.SECTIONS and not self.is_inline:
            self._section(token, stream)
        elif name == "twocolumn":
            self.run(stream.optional() or (), look)
        elif not self._front_matter(token, stream):
            super().command(token, stream, look)

    def _front_matter(self, token: TexToken, stream: TokenStream) -> bool:
        if token.value in vocabulary.TITLES:
            stream.optional()
            title = self.passage(stream.argument(), token)
            if self.manuscript.title:
                self.blocks.append(Prose(title))
            else:
                self.manuscript.title = title
        elif token.value in vocabulary.AUTHORS:
            stream.skip("*[")
            self._authors(token, stream.argument())
            stream.skip("{" if token.value.lower() != "author" else "")
        elif token.value.lower() == "abstract" and stream.next_is("group"):
            self._abstract(stream.argument())
        else:
            return False
        return True

    def _authors(self, place: TexToken, nodes: Tokens) -> None:
        """The names are on the first line of each entry; where they work follows."""
        names: list[TexToken] = []
        is_first_line = True
        for node in nodes:
            if node.is_command("and", "And", "AND", "quad", "qquad", "IEEEauthorblockN"):
                is_first_line |= "quad" not in node.value
                names.append(node.turned("printed", ","))
            elif node.is_command("\\", "IEEEauthorblockA"):
                is_first_line = False
            elif is_first_line:
                names.append(node)
        line = _FOOTNOTE_SIGNS.sub(",", self.passage(names, place).text.value)
        self.manuscript.authors += [
            name for name in _BETWEEN_AUTHORS.split(line.strip()) if any(map(str.isalpha, name))
        ]

    def _abstract(self, nodes: Tokens) -> None:
        outer, self.section = self.section, "Abstract"
        self.manuscript.abstract += self._apart(partial(self.body, nodes))
        self.section = outer

    def _section(self, token: TexToken, stream: TokenStream) -> None:
        self.paragraph(token, PLAIN)
        stream.skip("*[")
        title = self.passage(stream.argument(), token)
        if (number := _SECTION_NUMBER.match(title.text.value)) and not title.marks:
            title.marks.append(Mark("name", *number.span(), title.text.range(*number.span())))
        self.section = title.section = title.text.value
        anchor = _argument_of("label", stream.waiting[:-4:-1])
        place = token.origin.range(token.start, token.end)
        self.blocks.append(SectionTitle(title, vocabulary.SECTIONS[token.value], anchor, place))

    def environment(self, node: TexToken, look: Look) -> None:
        name, inner = node.value.rstrip("*"), partial(super().environment, node)
        is_table = node.value in vocabulary.TABULARS and not _only_arranges(node)
        if self.is_inline or name in ("", "math") or ("maths" in look and not is_table):
            inner(look)
            return
        self.paragraph(node, look)
        place = node.origin.range(node.start, node.end)
        if name == "abstract":
            self._abstract(node.children)
        elif name in vocabulary.DISPLAYS:
            self.blocks.append(Display(self.passage([node], node, look), _argument_of("label", node.children), place))
        elif name in vocabulary.LISTS:
            self._list(node, look)
        elif name in vocabulary.QUOTATIONS:
            self.blocks.append(Quotation(self._apart(partial(self.body, node.children, look))))
        elif is_table:
            self.blocks += _captioned(node, self._apart(partial(self._table, node, look)))
        else:
            first = len(self.blocks)
            inner(look | {"name"} if name == "thebibliography" else look)
            self.paragraph(node, look)
            if name in vocabulary.FLOATS:
                self.blocks[first:] = _captioned(node, self.blocks[first:])

    def _list(self, node: TexToken, look: Look) -> None:
        stream, items = TokenStream(node.children), [list[TexToken]()]
        stream.optional()
        for token in reversed(stream.waiting):
            if token.is_command("item"):
                items.append([])
            items[-1].append(token)
        read = [self._apart(partial(self.body, item, look)) for item in items]
        self.blocks.append(Listed([item for item in read if item], 1 if "enum" in node.value else None))

    def _table(self, node: TexToken, look: Look) -> None:
        def read(cell: TexCell, is_number: bool) -> Passage:
            return self.passage(cell.nodes, cell.place, (look - MATHS) | ({"number"} if is_number else PLAIN))

        if grid := grid_of(node, read):
            self.blocks.append(grid)


def _only_arranges(table: TexToken) -> bool:
    """Whether it sets other tables side by side."""
    inner = (node for node in descendants(table.children) if node.kind == "environment")
    return any(node.value in vocabulary.TABULARS and any(t.kind == "&" for t in node.children) for node in inner)


def _argument_of(command: str, nodes: Tokens) -> str:
    stream = TokenStream(list(descendants(nodes)))
    stream.until("command", command)
    stream.skip("*[")
    return spelled(stream.argument())


def _captioned(float_: TexToken, blocks: list[Piece]) -> list[Piece]:
    """Give each table the caption on the side where this float puts its captions."""
    anchor = _argument_of("label", float_.children)
    paired = [
        block for block in blocks if isinstance(block, _TexCaption) or (isinstance(block, Grid) and not block.caption)
    ]
    caption, used = None, set()
    for block in paired if paired and isinstance(paired[0], _TexCaption) else reversed(paired):
        if isinstance(block, _TexCaption):
            caption = block.passage
        elif caption:
            block.caption, block.anchor = caption, anchor
            used.add(caption)
    blocks = [block for block in blocks if not isinstance(block, _TexCaption) or block.passage not in used]
    if "figure" not in float_.value:
        return blocks
    path, place = _argument_of("includegraphics", float_.children), float_.origin.range(float_.start, float_.end)
    return [Figure(path, b.passage, None, anchor, place) if isinstance(b, _TexCaption) else b for b in blocks]
