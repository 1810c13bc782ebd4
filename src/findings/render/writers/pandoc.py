"""A checked document as Pandoc's syntax tree, from which Pandoc writes LaTeX and Word."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from findings.archive.dossier import Dossier
from findings.base.maths import portable, to_mathml
from findings.base.problems import MistakeError
from findings.record import nodes
from findings.record.nodes import Blocks, Inline, Inlines, plain
from findings.render.sections.apparatus import Apparatus
from findings.render.sections.quotations import sources_last
from findings.render.writers.table_layout import PlacedCell, placed_cells

Json = Any
Target = Literal["latex", "docx"]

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
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_LINE_CM = 15.6
_KEPT_SECTIONS = ("verdicts", "forecasts")


def _node(kind: str, *content: Json) -> Json:
    return {"t": kind, "c": content[0] if len(content) == 1 else list(content)} if content else {"t": kind}


def _words(text: str) -> list[Json]:
    return [_node("Space") if word == " " else _node("Str", word) for word in re.split("( )", text) if word]


def _tex(source: str) -> Json:
    return _node("RawInline", "latex", source)


class PandocWriter:
    def __init__(self, dossier: Dossier, pictures: dict[str, str], target: Target) -> None:
        """`pictures` gives each figure's file by its id."""
        self.dossier = dossier
        self.pictures = pictures
        self.is_latex = target == "latex"
        self.cited = dossier.document.reference_numbers
        self.open_notes: set[int] = set()

    def document(self, parts: Apparatus) -> Json:
        document, filing = self.dossier.document, self.dossier.filing
        meta = {
            "title": _node("MetaInlines", self.inlines(document.title)),
            "author": _node("MetaList", [_node("MetaInlines", _words(author)) for author in parts.authors]),
            "date": _node(
                "MetaInlines", _words(f"Version {filing.version}, {filing.time[:10]}" if filing else "Draft")
            ),
        }
        opening = [notice.children for notice in parts.notices if notice.kind != "draft"]
        opening += [[nodes.Styled("emphasis", words)] for words in (document.summary, parts.credit) if words]
        opening += [[nodes.Styled("strong", [f"{title}. "]), *words] for _, title, words in parts.opening]
        blocks = self.blocks([*map(nodes.Paragraph, opening), *document.body])
        for section in parts.sections:
            if section.id == "references" and self.is_latex:
                blocks += self._bibliography(section.blocks)
            elif section.id == "references":
                entries: list[Blocks] = [
                    [nodes.Paragraph(_before_break(p.children))] for p in nodes.find(section.blocks, nodes.Paragraph)
                ]
                blocks += self.blocks([nodes.Heading(2, [section.title], section.id), nodes.List(entries, 1)])
            elif section.id in _KEPT_SECTIONS:
                blocks += self.blocks([nodes.Heading(2, [section.title], section.id), *section.blocks])
        return {"pandoc-api-version": [1, 22], "meta": meta, "blocks": blocks}

    def _bibliography(self, blocks: Blocks) -> list[Json]:
        items = [
            _node("Plain", [_tex(f"\\bibitem{{ref{at}}} "), *self.inlines(_before_break(entry.children))])
            for at, entry in enumerate(nodes.find(blocks, nodes.Paragraph), 1)
        ]
        opening, closing = "\\begin{thebibliography}{99}", "\\end{thebibliography}"
        return [_node("RawBlock", "latex", opening), *items, _node("RawBlock", "latex", closing)]

    def inlines(self, inlines: Inlines) -> list[Json]:
        return [made for node in sources_last(inlines) for made in self._inline(node)]

    def _inline(self, node: Inline) -> list[Json]:
        match node:
            case nodes.Citation() if node.items:
                return self.inlines(node.as_printed)
            case nodes.Citation():
                numbers = [str(self.cited[key]) for key in node.keys]
                return (
                    [_tex(f"\\cite{{ref{',ref'.join(numbers)}}}")]
                    if self.is_latex
                    else _words(f"[{', '.join(numbers)}]")
                )
            case nodes.FootnoteMark() if node.number not in self.open_notes:
                self.open_notes.add(node.number)
                note = _node("Note", self.blocks(self.dossier.document.footnotes[node.number - 1]))
                self.open_notes.remove(node.number)
                return [note]
            case nodes.Styled() if node.style in _STYLES:
                return [_node(_STYLES[node.style], self.inlines(node.children))]
            case nodes.Link() if re.match("https?://|mailto:", node.url):
                return [_node("Link", _NO_ATTRIBUTES, self.inlines(node.children), [node.url, ""])]
            case nodes.Quoted():
                return self.inlines([*node.children, *([" (from ", *node.source, ")"] if node.source else [])])
            case nodes.Code():
                return [_node("Code", _NO_ATTRIBUTES, node.text)]
            case nodes.Maths():
                return [
                    _node("Math", _node("InlineMath"), portable(node.tex, display=False)),
                    *self.inlines(node.quotations),
                ]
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
                # The end of LaTeX's verbatim environment would end the listing, and let the rest of it run.
                return [_node("CodeBlock", _NO_ATTRIBUTES, block.text.replace("\\end{verbatim}", "\\end {verbatim}"))]
            case nodes.Divider():
                return [_node("HorizontalRule")]
            case nodes.Equation():
                number = (f"\\tag{{{block.number}}}" if self.is_latex else f"\\qquad ({block.number})") * bool(
                    block.number
                )
                maths = _node("Math", _node("DisplayMath"), f"{portable(block.maths.tex, display=True)} {number}")
                return [_node("Para", [maths, *self.inlines(block.maths.quotations)])]
            case nodes.Table():
                # LaTeX counts a table that has no caption too.
                count = f"\\setcounter{{table}}{{{block.number - 1}}}" if self.is_latex and block.number else ""
                return [*([_node("RawBlock", "latex", count)] if count else []), self._table(block)]
            case nodes.Facts():
                return self.blocks([nodes.Paragraph([f"{fact.label}: ", *fact.children]) for fact in block.facts])
        return self._figure(block)

    def _caption(self, noun: str, number: int | None, words: Inlines) -> list[Json]:
        """LaTeX numbers its own captions."""
        return self.inlines(words if self.is_latex or not number else [f"{noun} {number}. ", *words])

    def _table(self, table: nodes.Table) -> Json:
        def row(cells: list[PlacedCell]) -> Json:
            filled = ([height, width, [_node("Plain", self.inlines(words))]] for words, height, width in cells)
            return [_NO_ATTRIBUTES, [[_NO_ATTRIBUTES, _node("AlignDefault"), *cell] for cell in filled]]

        heads, rows = placed_cells(table, range(len(table.align)))
        lengths = [min(60, max(len(plain(cell)) for cell in cells)) + 3 for cells in zip(*table.all_rows, strict=True)]
        widths = [
            _node("ColWidth", n / sum(lengths)) if sum(lengths) > 75 or not self.is_latex else _node("ColWidthDefault")
            for n in lengths
        ]
        layout = [[_node(f"Align{side.capitalize()}"), width] for side, width in zip(table.align, widths, strict=True)]
        caption = [_node("Plain", self._caption("Table", table.number, table.caption))] if table.caption else []
        body = [[_NO_ATTRIBUTES, 0, [], list(map(row, rows))]]
        head = [_NO_ATTRIBUTES, list(map(row, heads))]
        return _node("Table", _NO_ATTRIBUTES, [None, caption], layout, head, body, [_NO_ATTRIBUTES, []])

    def _figure(self, figure: nodes.Chart | nodes.Image) -> list[Json]:
        if isinstance(figure, nodes.Image):
            words = [*figure.caption]
        else:
            words = [nodes.Styled("strong", figure.title), ". " * bool(figure.title), *figure.takeaway]
            words += [node for fact in figure.notes.facts for node in (f" {fact.label}: ", *fact.children)]
        caption = self._caption("Figure", figure.number, words)
        if figure.id not in self.pictures:
            return [_node("Para", [*caption, *_words(" Evidence withdrawn.")])]
        width = f"{figure.width * _LINE_CM:.1f}cm" if isinstance(figure, nodes.Image) and figure.width else "11cm"
        picture = _node("Image", ["", [], [["width", width]]], [], [self.pictures[figure.id], ""])
        if not self.is_latex:
            return [_node("Para", [picture]), _node("Para", caption)]
        start, end = _tex("\\begin{figure}[htbp]\\centering"), _tex("}\\end{figure}")
        return [_node("Plain", [start, picture, _tex("\\caption[]{"), *caption, end])]


def _before_break(inlines: Inlines) -> Inlines:
    return inlines[: next((at for at, node in enumerate(inlines) if isinstance(node, nodes.Break)), None)]


def convert(tree: Json, target: Target, folder: Path) -> bytes:
    """Run Pandoc in the folder that holds the pictures."""
    if not (pandoc := shutil.which("pandoc")):
        raise MistakeError("LaTeX and Word need pandoc, which was not found", "Install it from https://pandoc.org.")

    def call(*options: str, given: bytes = b"") -> tuple[bytes, list[str]]:
        """What it makes, and the formulas that it left as TeX."""
        done = subprocess.run([pandoc, *options], input=given, cwd=folder, capture_output=True)
        said = done.stderr.decode(errors="replace")
        if done.returncode:
            raise MistakeError(f"pandoc failed: {said[-300:]}", "It needs version 2.11 or later.")
        return done.stdout, re.findall(r"(?s)Could not convert TeX math (.*?), rendering as", said)

    def write() -> tuple[bytes, list[str]]:
        options = ("--from=json", f"--to={target}", "--standalone", "-Vgeometry=margin=27mm", "-o", "-")
        return call(*options, given=json.dumps(tree).encode())

    # The nodes used here are the same in every version of the tree since 1.22, but Pandoc insists on its own number.
    tree["pandoc-api-version"] = json.loads(call("--to=json")[0])["pandoc-api-version"]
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
    return _for_pdflatex(made.decode()).encode() if target == "latex" else made


def _formulas(tree: Json) -> Iterator[Json]:
    """The kind and the TeX of each."""
    if isinstance(tree, dict) and tree.get("t") == "Math":
        yield tree["c"]
    elif isinstance(tree, dict | list):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from _formulas(part)


def latex_text(text: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    pieces = re.split("([⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺]+)", text)
    pieces[0::2] = [unicode_to_latex(piece, unknown_char_warning=False) for piece in pieces[0::2]]
    pieces[1::2] = [f"\\textsuperscript{{{piece.translate(_LOWERED)}}}" for piece in pieces[1::2]]
    return "".join(pieces)


def _for_pdflatex(source: str) -> str:
    """Journals and arXiv use pdfLaTeX, which knows few characters until it is told."""
    spelled = {character: latex_text(character) for character in set(source) if character > "\u017f"}
    lines = [f"\\DeclareUnicodeCharacter{{{ord(c):04X}}}{{{tex}}}\n" for c, tex in sorted(spelled.items()) if tex != c]
    preamble = f"\\ifPDFTeX\n{''.join(lines)}\\fi\n\\begin{{document}}"
    return source.replace("\\begin{document}", preamble, 1)
