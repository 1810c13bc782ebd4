"""A checked document as Pandoc's syntax tree, from which Pandoc writes a Word file."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from findings.base.maths import portable, to_mathml
from findings.base.problems import MistakeError
from findings.record import nodes
from findings.record.nodes import Blocks, Inline, Inlines, plain
from findings.render.sections.pieces import is_elsewhere
from findings.render.sections.references import closed_up, entry_of, reference_list
from findings.render.writers.submission import Submission, caption_of
from findings.render.writers.table_layout import PlacedCell, column_shares, placed_cells
from findings.render.writers.word_styles import for_a_manuscript

Json = Any

_NO_ATTRIBUTES: Json = ["", [], []]
_STYLES = {
    "emphasis": "Emph",
    "strong": "Strong",
    "struck": "Strikeout",
    "underlined": "Underline",
    "smallcaps": "SmallCaps",
    "raised": "Superscript",
    "lowered": "Subscript",
}
_LINE_CM = 15.6
_GAP = "\xa0" * 8
"""Before an equation's number. LibreOffice drops a \\qquad."""
_CHART_SHARE = 0.72


def _node(kind: str, *content: Json) -> Json:
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)} if content else {"t": kind}


def _words(text: str) -> list[Json]:
    return [_node("Space") if word == " " else _node("Str", word) for word in re.split("( )", text) if word]


def _in_style(name: str, blocks: list[Json]) -> Json:
    return _node("Div", ["", [], [["custom-style", name]]], blocks)


class WordWriter:
    def __init__(self, paper: Submission, pictures: dict[str, str]) -> None:
        """`pictures` gives each figure's file by its id."""
        self.paper = paper
        self.pictures = pictures
        keys = (key for cited in nodes.find([paper.blocks, paper.document.prose], nodes.Citation) for key in cited.keys)
        self.cited = {key: at for at, key in enumerate(dict.fromkeys(keys), 1)}
        self.open_notes: set[int] = set()

    def document(self) -> Json:
        paper, document = self.paper, self.paper.document
        meta = {
            "title": _node("MetaInlines", self.inlines(document.title)),
            "author": _node("MetaList", [_node("MetaInlines", _words(author)) for author in document.authors]),
            "date": _node("MetaInlines", _words(paper.date)),
        }
        blocks = self.blocks(paper.notices)
        if paper.abstract:
            blocks += [*self._section("Abstract"), _in_style("Abstract", self.blocks(paper.abstract))]
        blocks += self.blocks(paper.body)
        for section in paper.closing:
            blocks += [*self._section(section.title), *self.blocks(section.blocks)]
        if document.references:
            blocks += [*self._section("References"), _in_style("Bibliography", self.blocks(self._references()))]
        return {"pandoc-api-version": [1, 22], "meta": meta, "blocks": blocks}

    def _references(self) -> Blocks:
        document = self.paper.document
        if document.references[0].work.styled:
            return reference_list(document)
        works = sorted((cited.work for cited in document.references), key=lambda work: self.cited[work.key])
        return [nodes.Paragraph([f"[{self.cited[work.key]}]\xa0", *entry_of(work)]) for work in works]

    def _section(self, title: str) -> list[Json]:
        return self._block(nodes.Heading(2, [title]))

    def inlines(self, inlines: Inlines) -> list[Json]:
        return [made for node in closed_up(inlines) for made in self._inline(node)]

    def _inline(self, node: Inline) -> list[Json]:
        match node:
            case nodes.Citation() if node.items:
                return self.inlines(node.as_printed)
            case nodes.Citation():
                return _words(f"[{', '.join(str(self.cited[key]) for key in node.keys)}]")
            case nodes.FootnoteMark() if node.number not in self.open_notes:
                self.open_notes.add(node.number)
                note = _node("Note", self.blocks(self.paper.document.footnotes[node.number - 1]))
                self.open_notes.remove(node.number)
                return [note]
            case nodes.Styled() if node.style in _STYLES:
                return [_node(_STYLES[node.style], self.inlines(node.children))]
            case nodes.Link() if is_elsewhere(node.url):
                return [_node("Link", _NO_ATTRIBUTES, self.inlines(node.children), [node.url, ""])]
            case nodes.CrossReference() if node.target.startswith(("fig-", "tbl-", "sec-")):
                return [_node("Link", _NO_ATTRIBUTES, self.inlines(node.children), [f"#{node.target}", ""])]
            case nodes.Code():
                return [_node("Code", _NO_ATTRIBUTES, node.text)]
            case nodes.Maths():
                return [_node("Math", _node("InlineMath"), portable(node.tex, display=False))]
            case nodes.Break():
                return [_node("LineBreak")]
        return self.inlines(node.children) if hasattr(node, "children") else _words(plain([node]))

    def blocks(self, blocks: Blocks) -> list[Json]:
        return [made for block in blocks for made in self._block(block)]

    def _block(self, block: nodes.Block) -> list[Json]:
        match block:
            case nodes.Paragraph():
                return [_node("Para", self.inlines(block.children))]
            case nodes.Heading():
                return [_node("Header", block.level - 1, [block.id, [], []], self.inlines(block.children))]
            case nodes.List():
                items = [self.blocks(item) for item in block.items]
                numbering = [block.start, _node("Decimal"), _node("Period")]
                return [_node("BulletList", items) if block.start is None else _node("OrderedList", numbering, items)]
            case nodes.Quote():
                return [_node("BlockQuote", self.blocks(block.blocks))]
            case nodes.Listing():
                return [_node("CodeBlock", _NO_ATTRIBUTES, block.text)]
            case nodes.Divider():
                return [_node("HorizontalRule")]
            case nodes.Equation():
                number = f"\\text{{{_GAP}({block.number})}}" * bool(block.number)
                maths = _node("Math", _node("DisplayMath"), f"{portable(block.maths.tex, display=True)} {number}")
                return [_node("Para", [maths])]
            case nodes.Table():
                return [*self._caption(block, "Table Caption"), self._table(block)]
            case nodes.Facts():
                return self.blocks([nodes.Paragraph([f"{fact.label}: ", *fact.children]) for fact in block.facts])
        return self._figure(block)

    def _caption(self, block: nodes.Table | nodes.Image | nodes.Chart, style: str) -> list[Json]:
        """A paragraph of its own, since some versions of Pandoc would number a real caption again."""
        label = f"{'Table' if isinstance(block, nodes.Table) else 'Figure'} {block.number}."
        words = [_node("Span", [block.id, [], []], _words(label)), _node("Space")] * bool(block.number)
        words += self.inlines(caption_of(block))
        return [_in_style(style, [_node("Para", words)])] if words else []

    def _table(self, table: nodes.Table) -> Json:
        def row(cells: list[PlacedCell]) -> Json:
            filled = ([height, width, [_node("Plain", self.inlines(words))]] for words, height, width in cells)
            return [_NO_ATTRIBUTES, [[_NO_ATTRIBUTES, _node("AlignDefault"), *cell] for cell in filled]]

        heads, rows = placed_cells(table, range(len(table.align)))
        widths = [_node("ColWidth", share) for share in column_shares(table)]
        layout = [[_node(f"Align{side.capitalize()}"), width] for side, width in zip(table.align, widths, strict=True)]
        body = [[_NO_ATTRIBUTES, 0, [], list(map(row, rows))]]
        head = [_NO_ATTRIBUTES, list(map(row, heads))]
        return _node("Table", _NO_ATTRIBUTES, [None, []], layout, head, body, [_NO_ATTRIBUTES, []])

    def _figure(self, figure: nodes.Chart | nodes.Image) -> list[Json]:
        share = figure.width if isinstance(figure, nodes.Image) else None
        share = _CHART_SHARE if isinstance(figure, nodes.Chart) else share
        size = [["width", f"{share * _LINE_CM:.1f}cm"]] if share else []
        picture = _node(
            "Image",
            ["", [], size],
            _words(figure.alt if isinstance(figure, nodes.Image) else ""),
            [self.pictures.get(figure.id), ""],
        )
        shown = [picture] if figure.id in self.pictures else _words("Evidence withdrawn.")
        return [_in_style("Captioned Figure", [_node("Para", shown)]), *self._caption(figure, "Image Caption")]


def convert(tree: Json, folder: Path, reference: bytes | None = None) -> bytes:
    """Run Pandoc in the folder that holds the pictures. `reference` is a Word file whose styles are taken."""
    if not (pandoc := shutil.which("pandoc")):
        raise MistakeError("Word needs pandoc, which was not found", "Install it from https://pandoc.org.")

    def call(*options: str, given: bytes = b"") -> tuple[bytes, list[str]]:
        """What it makes, and the formulas that it left as TeX."""
        done = subprocess.run([pandoc, *options], input=given, cwd=folder, capture_output=True)
        said = done.stderr.decode(errors="replace")
        if done.returncode:
            raise MistakeError(f"pandoc failed: {said[-300:]}", "It needs version 2.11 or later.")
        return done.stdout, re.findall(r"(?s)Could not convert TeX math (.*?), rendering as", said)

    def write() -> tuple[bytes, list[str]]:
        options = ("--from=json", "--to=docx", "--reference-doc=reference.docx", "-o", "-")
        return call(*options, given=json.dumps(tree).encode())

    # The nodes used here are the same in every version of the tree since 1.22, but Pandoc insists on its own number.
    tree["pandoc-api-version"] = json.loads(call("--to=json")[0])["pandoc-api-version"]
    (folder / "reference.docx").write_bytes(
        reference or for_a_manuscript(call("--print-default-data-file=reference.docx")[0])
    )
    made, unset = write()
    if unset:
        # Pandoc knows fewer commands than the page does, but respells the page's MathML in those that it knows.
        failed = {"".join(tex.split()) for tex in unset}
        for formula in (node for node in _formulas(tree) if "".join(node[1].split()) in failed):
            mathml = to_mathml(formula[1], display=formula[0]["t"] == "DisplayMath")
            respelled = _formulas(json.loads(call("--from=html", "--to=json", given=mathml.encode())[0]))
            formula[1] = next(respelled, formula)[1]
        made, unset = write()
    if unset:
        raise MistakeError(f"pandoc cannot set the formula {unset[0][:80]} for Word", "Write it with plainer commands.")
    return made


def _formulas(tree: Json) -> Iterator[Json]:
    """The kind and the TeX of each."""
    if isinstance(tree, dict) and tree.get("t") == "Math":
        yield tree["c"]
    elif isinstance(tree, dict | list):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from _formulas(part)
