"""A finding as Typst source. Text is escaped or written as a string, so that none of it can run."""

import re
from functools import cache
from itertools import pairwise
from mimetypes import MimeTypes

from findings.archive.dossier import Dossier
from findings.base.settings import Settings
from findings.record import nodes
from findings.record.nodes import Blocks, Inline, Inlines, find, plain
from findings.render.compiler import string
from findings.render.figures import ROWS_SHOWN, Figures, figure_file, provenance, rows_shown
from findings.render.sections.apparatus import apparatus
from findings.render.sections.pieces import Section, claim_mark, is_elsewhere, plainly_spaced
from findings.render.sections.quotations import sources_last
from findings.render.sections.references import closed_up
from findings.render.sections.sources import page_url
from findings.render.typst_maths import to_typst
from findings.render.writers.paging import closing_figures, leads_into
from findings.render.writers.table_layout import ColumnGroup, PlacedCell, head_rows, lay_out, placed_cells

# A manuscript has digits that nothing judged, so here it is the checked numbers that are marked.
_TRACKED_MARKS = """#let result(body) = underline(stroke: 0.5pt + rgb("#176439"), offset: 1.8pt, body)
"""
_TRACKED_KEY = """

#text(size: 8.5pt)[#result[Underlined numbers] are checked against result files, and #plan[dashed ones] against the \
plan. #given[Dotted ones] are only declared, and #unsourced[grey ones] are not checked.]"""

_SPECIAL = re.compile(r"""[\\#*_`$<>@\[\]~/"'=+-]|\.(?=\.)|^\s*\d+\.""")
_FUNCTIONS = {"emphasis": "emph", "strong": "strong", "struck": "strike", "raised": "super", "lowered": "sub"}
_LONG = 24
_LONG_WORD = re.compile(rf"([^\s\x00-\x1f\x7f-\x9f]{{{_LONG},}})")
_GOES_ON = re.compile(r"[(;]|\.\w")
_LONGEST_UNBROKEN_CELL = 400
_SIZE = re.compile(r'width="(\d+)" height="(\d+)"')


@cache
def _media_types() -> MimeTypes:
    """Python's own, which are the same on every machine."""
    return MimeTypes(filenames=())


def _text(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", plainly_spaced(text))


def _array(items: list[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"


def _marked(maths: nodes.Maths, *, display: bool) -> str:
    """The arguments of a formula, which looks like its least checked number."""
    body = to_typst(maths.tex, display=display)
    if maths.origin not in (None, "result"):
        body = f"marked({string(maths.origin or '')}, {string(maths.tex)}, {body})"
    return f"{string(maths.tex)}, {body}"


class TypstWriter:
    def __init__(self, dossier: Dossier, figures: Figures, settings: Settings) -> None:
        self.dossier = dossier
        self.document = document = dossier.document
        self.figures = figures
        self.settings = settings
        self.parts = apparatus(dossier, settings)
        self.cited = document.reference_numbers
        self.undefined = {term.name: term for term in document.terms}
        self.noted: set[int] = set()
        self.allows_notes = False
        self.anchors: set[str] = set()
        corrections = (filing.correction for filing in dossier.filings if filing.correction)
        self.corrected = {change.anchor for correction in corrections for change in correction.changes}

    def source(self, styles: list[str], attachments: dict[str, str]) -> str:
        """`attachments` gives the description of each file to embed."""
        marks, key = _TRACKED_MARKS * bool(self.document.manuscript), self._own_key()
        body = [marks + self._head(has_key=bool(key)) + key, self._body(self.parts.body), "#show: apparatus"]
        for section in (*self.parts.sections, self._chart_data()):
            if section.blocks:
                body.append(self._block(nodes.Heading(2, [section.title], section.id)))
                body.append(self.blocks(section.blocks))
        for file, description in attachments.items():
            kind = _media_types().guess_type(file)[0] or "application/octet-stream"
            details = f'relationship: "data", mime-type: {string(kind)}, description: {string(description)}'
            body.append(f"#pdf.attach({string(file)}, {details})")
        # A link is written before it is known whether the PDF has its target.
        linked = re.sub(
            r"\0(.*?)\0", lambda m: f"goto({string(m[1])})" if m[1] in self.anchors else "text", "\n\n".join(body)
        )
        return "".join(f'#import "{style}": *\n' for style in styles) + f"\n{linked}\n"

    def _own_key(self) -> str:
        """To the marks on numbers, where the style's usual one would not be true."""
        if self.document.manuscript:
            return _TRACKED_KEY
        has_unsourced = any(number.origin == "unsourced" for number in self.dossier.every(nodes.Number))
        return "\n\n#number-key(has-unsourced: true)" * has_unsourced

    def _head(self, *, has_key: bool) -> str:
        dossier, parts, filing = self.dossier, self.parts, self.dossier.filing
        day = [int(part) for part in (filing.time[:10] if filing else "2000-01-01").split("-")]
        language, _, region = self.settings.language.partition("-")
        arguments = {
            "title": self.content(self.document.title),
            "plain-title": string(plain(self.document.title)),
            "summary": self.content(self.document.summary),
            "plain-summary": string(plain(self.document.summary)),
            "authors": _array([string(author) for author in parts.authors]),
            "fields": _array([string(field) for field in self.document.fields]),
            "site": string(self.settings.title),
            "number": string(dossier.number),
            "version": string(f"version {filing.version}, {filing.time[:10]}" if filing else "draft"),
            "date": f"datetime(year: {day[0]}, month: {day[1]}, day: {day[2]})",
            "url": string(page_url(dossier, self.settings)),
            "licence": string(self.document.licence),
            "lang": string(language),
            "region": string(region) if region else "none",
            "accent": f"rgb({string(self.settings.accent)})",
            "font": string(self.settings.font),
            "mark": string(dossier.mark),
            "has-numbers": str(parts.has_numbers and not has_key).lower(),
            "notices": _array(
                [f"({string(notice.kind)}, {self.content(notice.children)})" for notice in parts.notices]
            ),
            "status": self._facts(parts.status),
            "credit": self.content(parts.credit),
            "opening": _array([f"({string(title)}, {self.content(words)})" for _, title, words in parts.opening]),
        }
        return "#show: finding.with(\n" + "".join(f"  {key}: {value},\n" for key, value in arguments.items()) + ")"

    def _chart_data(self) -> Section:
        blocks: Blocks = []
        for chart in find(self.document.body, nodes.Chart):
            if drawing := self.figures.drawings.get(chart.id):
                name, data = nodes.CrossReference(chart.id, [f"Figure {chart.number}"]), drawing.table
                blocks.append(nodes.Heading(3, [name, f" ({shown})" if (shown := rows_shown(data)) else ""]))
                blocks.append(nodes.Table(data.header, data.rows[:ROWS_SHOWN], data.align))
        return Section("chart-data", "Data behind the figures", blocks)

    def content(self, inlines: Inlines) -> str:
        return f"[{self.inlines(inlines)}]"

    def inlines(self, inlines: Inlines) -> str:
        inlines = sources_last(closed_up(inlines))
        pieces = [_words(node) if isinstance(node, str) else self._inline(node) for node in inlines if node]
        # Without a semicolon, Typst would read what follows a call as more of that call.
        ends_call = [False, *(not isinstance(node, str) for node in inlines if node)]
        joined = zip(pieces, ends_call, strict=False)
        return "".join(f";{piece}" if ends and _GOES_ON.match(piece) else piece for piece, ends in joined)

    def _inline(self, node: Inline) -> str:
        match node:
            case nodes.Number():
                if self.dossier.is_withdrawn(node.sources, node.expression):
                    return f"#aside([{_text(node.text)}], [evidence withdrawn])"
                return f"#{node.origin}({string(node.text)})"
            case nodes.Assertion():
                return f"#[{self.inlines(node.children)}]"
            case nodes.Quoted() if not node.source:
                return "#" + self.content(node.children)
            case nodes.Quoted():
                return f"#aside({self.content(node.children)}, [unchecked, from {self.inlines(node.source)}])"
            case nodes.Claim():
                anchor = "" if node.repeat else self._anchor(f"claim-{node.id}")
                return f"{anchor}#claim({string(claim_mark(node.id))}){self.content(node.children)}"
            case nodes.Term():
                term = self.undefined.pop(node.name, None) if self.allows_notes else None
                note = f"#footnote[#emph({string(term.name)}): {self.inlines(term.definition)}]" if term else ""
                return f"#[{self.inlines(node.children)}]{note}"
            case nodes.Citation() if node.items:
                return "#" + self.content(node.as_printed)
            case nodes.Citation():
                marks = ", ".join(f"#\0ref-{self.cited[key]}\0[{self.cited[key]}]" for key in node.keys)
                return f"#box[\\[{marks}\\]]"
            case nodes.CrossReference():
                return f"#\0{node.target}\0{self.content(node.children)}"
            case nodes.FindingLink():
                if not (other := self.dossier.neighbours.get(node.study)):
                    return f"#[{node.number}]"
                link = nodes.Link(f"{other.number}/index.html", [other.number])
                return "#" + self.content([link, "\xa0(", nodes.Badge(other.standing), ")"])
            case nodes.FootnoteMark():
                return self._footnote(node.number)
            case nodes.Styled():
                if node.style == "online":
                    return "#" + self.content(node.children if self.settings.url else [])
                if node.style == "hash":
                    return f"#hash({string(plain(node.children))})"
                return f"#{_FUNCTIONS.get(node.style, node.style)}{self.content(node.children)}"
            case nodes.Link():
                site = self.settings.url and f"{self.settings.url.rstrip('/')}/{node.url}"
                url = node.url if is_elsewhere(node.url) else site
                return f"#{f'link({string(url)})' if url else ''}{self.content(node.children)}"
            case nodes.Code():
                return f"#code({string(node.text)})"
            case nodes.Maths():
                return f"#formula({_marked(node, display=False)}){self.inlines(node.quotations)}"
            case nodes.Break():
                return "#linebreak()"
            case nodes.Badge():
                return f"#badge({string(node.text)})"
            case nodes.Fault():
                return f"#fault{self.content(node.children)}"
        return _words(node)

    def _footnote(self, number: int) -> str:
        if number in self.noted:
            return f"#footnote(<note-{number}>)"
        self.noted.add(number)
        allowed, self.allows_notes = self.allows_notes, False
        blocks = self.document.footnotes[number - 1]
        note = "\n\n".join(
            self.inlines(b.children) if isinstance(b, nodes.Paragraph) else self._block(b) for b in blocks
        )
        self.allows_notes = allowed
        return f"#[#footnote[{note}]<note-{number}>]"

    def _anchor(self, name: str) -> str:
        if not name or name in self.anchors:
            return ""
        self.anchors.add(name)
        return f"#anchor({string(name)})"

    def blocks(self, blocks: Blocks) -> str:
        written = list(map(self._block, blocks))
        for at, (block, following) in enumerate(pairwise(blocks)):
            if leads_into(block, following):
                written[at] = f"#lead-in[{written[at]}]"
        return "\n\n".join(written)

    def _body(self, blocks: Blocks) -> str:
        closing = closing_figures(blocks)
        starts = {closing[0]: "without-floats", closing[-1]: "last-figure"} if closing else {}
        parts = pairwise([0, *sorted(starts), len(blocks)])
        return "\n\n".join(
            (f"#show: {starts[start]}\n\n" if at else "") + self.blocks(blocks[start:end])
            for at, (start, end) in enumerate(parts)
        )

    def _block(self, block: nodes.Block) -> str:
        match block:
            case nodes.Paragraph():
                self.allows_notes = True
                text = self.inlines(block.children)
                self.allows_notes = False
                is_target = block.id.startswith("ref-") or block.id in self.corrected
                return f"{anchor};{text}" if is_target and (anchor := self._anchor(block.id)) else text
            case nodes.Heading():
                return f"#heading(level: {block.level - 1})[{self.inlines(block.children)}]{self._label(block.id)}"
            case nodes.List():
                items = ", ".join(f"[{self.blocks(item)}]" for item in block.items)
                return f"#list({items})" if block.start is None else f"#enum(start: {block.start}, {items})"
            case nodes.Quote():
                return f"#quote(block: true)[{self.blocks(block.blocks)}]"
            case nodes.Listing():
                return f"#raw(block: true, {string(block.text)})"
            case nodes.Divider():
                return "#divider()"
            case nodes.Equation():
                number = string(f"({block.number})" if block.number else "")
                equation = f"#equation({number}, {_marked(block.maths, display=True)})"
                return equation + self._label(block.id) + self.inlines(block.maths.quotations)
            case nodes.Table():
                return self._table(block)
            case nodes.Facts():
                return f"#facts({self._facts(block.facts)})"
        return self._figure(block)

    def _label(self, name: str) -> str:
        return f"#label({string(name)})" if self._anchor(name) else ""

    def _facts(self, facts: list[nodes.Fact]) -> str:
        return _array([f"({string(fact.label)}, {self.content(fact.children)})" for fact in facts])

    def _table(self, table: nodes.Table) -> str:
        caption = self.content(table.caption)
        is_plain = len(head_rows(table)) == 1 and not table.merged
        name = "data-table" if is_plain else "grouped-table"
        parts = "".join(self._table_part(table, part, is_plain=is_plain) for part in lay_out(table))
        if table.caption and not table.number:
            label = f"#block(sticky: true, above: 1.5em, text(size: 9.5pt, {caption}))"
            return f"{label}#v(-0.8em)#{name}(\n{parts}){self._label(table.id)}"
        return f"#{name}(number: {table.number or 'none'}, caption: {caption},\n{parts}){self._label(table.id)}"

    def _table_part(self, table: nodes.Table, part: ColumnGroup, *, is_plain: bool) -> str:
        def cells(placed: list[PlacedCell], *, is_head: bool) -> str:
            written = []
            for words, height, width in placed:
                content = self.content([nodes.Styled("strong", words)] if is_head and not is_plain else words)
                centred = "align: center, " * (is_head and width > 1)
                merged = f"table.cell(rowspan: {height}, colspan: {width}, {centred}{content})"
                written.append(merged if height * width > 1 else content)
            return "".join(f"{cell}, " for cell in written)

        heads, body = placed_cells(table, part.columns)
        widths = _array([f"{width:.1%}" for width in part.widths])
        align = _array([table.align[column] for column in part.columns])
        header = "".join(cells(row, is_head=True) for row in heads)
        rows = "".join(f"    {cells(row, is_head=False)}\n" for row in body)
        shape = f"scale: {part.scale:.2f}, widths: {widths}, align: {align}{f', heads: {len(heads)}' * (not is_plain)}"
        if any(cell.height > 1 or len(plain(cell.words)) > _LONGEST_UNBROKEN_CELL for row in body for cell in row):
            shape += ", has-tall-cells: true"
        return f"  ({shape}, header: ({header}), cells: (\n{rows})),\n"

    def _figure(self, figure: nodes.Chart | nodes.Image) -> str:
        file, source = figure_file(figure), self.content(provenance(self.dossier, figure))
        if isinstance(figure, nodes.Image):
            name, alt, rest = "picture", figure.alt or plain(figure.caption), f"caption: {self.content(figure.caption)}"
            name, rest = ("sized-picture", f"{rest}, width: {figure.width:.1%}") if figure.width else (name, rest)
        else:
            name, alt = "chart", figure.alt
            rest = f"title: {self.content(figure.title)}, takeaway: {self.content(figure.takeaway)}"
            rest += f", notes: {self._facts(figure.notes.facts)}"
            if (drawing := self.figures.drawings.get(figure.id)) and (size := _SIZE.search(drawing.svg)):
                rest += f", shape: {size[2]} / {size[1]}"
        path = string(file) if file in self.figures.files else "none"
        described = f"alt: {string(alt or f'Figure {figure.number}')}"
        return (
            f"#{name}({path}, number: {figure.number}, {described}, {rest}, source: {source}){self._label(figure.id)}"
        )


def _words(text: str) -> str:
    """A word too long for a line, such as an address, may break anywhere."""
    if len(text) < _LONG or max(map(len, text.split(" "))) < _LONG:
        return _text(text)
    parts = enumerate(_LONG_WORD.split(text))
    return "".join(f"#breakable({string(part)});" if at % 2 else _text(part) for at, part in parts)
