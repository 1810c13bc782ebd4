"""Nodes to HTML. Every piece of text goes through `escape`."""

import re
from html import escape

from findings.archive.dossier import Dossier
from findings.archive.exhibits import chart_file
from findings.base.maths import to_mathml
from findings.record import nodes
from findings.record.nodes import Blocks, Inline, Inlines, plain
from findings.render.figures import ROWS_SHOWN, Figures, figure_file, provenance, rows_shown
from findings.render.sections.pieces import claim_mark, is_elsewhere, slug
from findings.render.sections.quotations import sources_last
from findings.render.sections.references import closed_up
from findings.render.writers.table_layout import cell_spans, head_rows

_TAGS = {
    "emphasis": "em",
    "strong": "strong",
    "struck": "s",
    "underlined": "u",
    "raised": "sup",
    "lowered": "sub",
    "inserted": "ins",
    "deleted": "del",
}
_TAG_OR_ENTITY = re.compile(r"<.*?>|&\w+;")
_BETWEEN_STEPS = re.compile(r"(?<=[\w\])])(?=\.[A-Za-z_])|(?<=[(\[])")
_LONG_FORMULA = 16
_LONG_VALUE = 20
_MOST_IN_A_COLUMN = 5


def _id(anchor: str) -> str:
    return f' id="{escape(anchor)}"' if anchor else ""


def badge(word: str) -> str:
    return f'<span class="badge is-{slug(word)}">{escape(word)}</span>'


class HtmlWriter:
    def __init__(self, dossier: Dossier, figures: Figures, root: str) -> None:
        """`root` leads from the page to the top of the site."""
        self.dossier = dossier
        self.figures = figures
        self.root = root
        self.cited = dossier.document.reference_numbers
        self.has_style = any(reference.work.styled for reference in dossier.document.references)
        self.undefined = {term.name: term for term in dossier.document.terms}
        self.used: set[str] = set()
        self.marked: set[int] = set()
        self.in_link = False
        self.has_margin = False

    def inlines(self, inlines: Inlines) -> str:
        inlines = closed_up(inlines) if self.has_style else inlines
        return "".join(
            [escape(node, quote=False) if type(node) is str else self._inline(node) for node in sources_last(inlines)]
        )

    def _inline(self, node: Inline) -> str:
        match node:
            case nodes.Number():
                return self._number(node)
            case nodes.Assertion():
                facts = f'data-expr="{escape(node.expression)}" data-sources="{escape(" ".join(node.sources))}"'
                return f'<span class="assertion" {facts}>{self.inlines(node.children)}</span>'
            case nodes.Quoted():
                source = f'<span class="quoted-source"> (unchecked, from {self.inlines(node.source)})</span>'
                return f'<span class="quoted">{self.inlines(node.children)}</span>{source if node.source else ""}'
            case nodes.Claim():
                mark = self._link("#claims", [claim_mark(node.id)], ' class="claim-mark"')
                anchor = _id("" if node.repeat else f"claim-{node.id}")
                return f'<span class="claim"{anchor}>{self.inlines(node.children)}</span>{mark}'
            case nodes.Term():
                return self._term(node)
            case nodes.Citation() if node.items:
                return self.inlines(node.as_printed)
            case nodes.Citation():
                marks = (self._link(f"#ref-{self.cited[key]}", str(self.cited[key])) for key in node.keys)
                return f'<span class="citation">[{", ".join(marks)}]</span>'
            case nodes.CrossReference():
                return self._link(f"#{node.target}", node.children) if node.target else self.inlines(node.children)
            case nodes.FindingLink():
                if not (other := self.dossier.neighbours.get(node.study)):
                    return escape(node.number)
                url, title = f"{self.root}{other.number}/index.html", f' title="{escape(other.title)}"'
                return f"{self._link(url, [other.number], title)}\xa0({badge(other.standing)})"
            case nodes.FootnoteMark():
                anchor = _id("" if node.number in self.marked else f"note-mark-{node.number}")
                self.marked.add(node.number)
                return f"<sup{anchor}>{self._link(f'#note-{node.number}', str(node.number))}</sup>"
            case nodes.Styled():
                tag, name = (_TAGS[node.style], "") if node.style in _TAGS else ("span", f' class="{node.style}"')
                return f"<{tag}{name}>{self.inlines(node.children)}</{tag}>"
            case nodes.Link():
                url = node.url if is_elsewhere(node.url) else f"{self.root or './'}{node.url}"
                return self._link(url, node.children)
            case nodes.Code():
                return f"<code>{_BETWEEN_STEPS.sub('<wbr>', escape(node.text))}</code>"
            case nodes.Maths():
                maths = self._maths(node, display=False)
                # A formula cannot wrap, so one that may be wider than a phone scrolls by itself.
                is_long = len(_TAG_OR_ENTITY.sub("", to_mathml(node.tex, display=False))) > _LONG_FORMULA
                return f'<span class="long-formula" tabindex="0">{maths}</span>' if is_long else maths
            case nodes.Break():
                return "<br>"
            case nodes.Badge():
                return badge(node.text)
            case nodes.Fault():
                message = f"<span{_id(node.id)}>{escape(node.message)}</span>"
                return f'<mark class="fault">{self.inlines(node.children)}{message}</mark>'
        return escape(node, quote=False)

    def _link(self, url: str, content: Inlines | str, attributes: str = "") -> str:
        was_in_link, self.in_link = self.in_link, True
        inner = content if isinstance(content, str) else self.inlines(content)
        self.in_link = was_in_link
        return inner if was_in_link else f'<a href="{escape(url)}"{attributes}>{inner}</a>'

    def _number(self, node: nodes.Number) -> str:
        if self.dossier.is_withdrawn(node.sources, node.expression):
            return f'{escape(node.text)}<span class="quoted-source"> (evidence withdrawn)</span>'
        closed = " data-closed" if self.dossier.is_closed(node.sources, node.expression) else ""
        long = " data-long" * (len(node.text) > _LONG_VALUE)
        return (
            f'<span class="num {node.origin}" data-value="{escape(node.value)}" data-expr="{escape(node.expression)}"'
            f' data-sources="{escape(" ".join(node.sources))}"{closed}{long}>{escape(node.text)}</span>'
        )

    def _maths(self, node: nodes.Maths, *, display: bool) -> str:
        mathml = to_mathml(node.tex, display=display)
        if not node.checked:
            return mathml
        numbers = f"<span hidden>{self.inlines(node.checked)}</span>"
        return (
            f'<span class="formula {node.origin or "result"}">{mathml}{numbers}</span>{self.inlines(node.quotations)}'
        )

    def _term(self, node: nodes.Term) -> str:
        anchor = _id("" if node.name in self.used else f"use-{slug(node.name)}")
        self.used.add(node.name)
        link = self._link(f"#term-{slug(node.name)}", node.children, f' class="term"{anchor}')
        link = f"<span{anchor}>{link}</span>" if anchor and self.in_link else link
        if not self.has_margin or self.in_link or not (term := self.undefined.pop(node.name, None)):
            return link
        note = f"<b>{escape(term.name)}.</b> {self.inlines(term.definition)}"
        return f'{link}<span class="sidenote" role="note" data-pagefind-ignore>{note}</span>'

    def blocks(self, blocks: Blocks) -> str:
        return "\n".join(map(self._block, blocks))

    def _block(self, block: nodes.Block) -> str:
        match block:
            case nodes.Paragraph():
                self.has_margin = True
                content = self.inlines(block.children)
                self.has_margin = False
                return f"<p{_id(block.id)}>{content}</p>"
            case nodes.Heading():
                return f"<h{block.level}{_id(block.id)}>{self.inlines(block.children)}</h{block.level}>"
            case nodes.List():
                items = "".join(f"<li>{self.blocks(item)}</li>" for item in block.items)
                return f"<ul>{items}</ul>" if block.start is None else f'<ol start="{block.start}">{items}</ol>'
            case nodes.Quote():
                return f"<blockquote>{self.blocks(block.blocks)}</blockquote>"
            case nodes.Listing():
                return f"<pre{_id(block.id)}><code>{escape(block.text)}</code></pre>"
            case nodes.Divider():
                return "<hr>"
            case nodes.Equation():
                number = f'<span class="equation-number">({block.number})</span>' if block.number else ""
                maths = f'<div class="scroll" tabindex="0">{self._maths(block.maths, display=True)}</div>'
                return f'<div class="equation"{_id(block.id)}>{maths}{number}</div>'
            case nodes.Table():
                caption = self._caption("Table", block.number, block.caption) if block.number or block.caption else ""
                wide = " wide" * (bool(self.dossier.document.manuscript) and len(block.header) > _MOST_IN_A_COLUMN)
                return f'<figure class="table{wide}"{_id(block.id)}>{caption}{self._table(block, block.rows)}</figure>'
            case nodes.Facts():
                return self.facts(block.facts)
            case nodes.Image():
                return self._image(block)
        return self._chart(block)

    def facts(self, facts: list[nodes.Fact], name: str = "facts") -> str:
        rows = "".join(
            f"<div><dt>{escape(fact.label)}</dt><dd>{self.inlines(fact.children)}</dd></div>" for fact in facts
        )
        return f'<dl class="{name}">{rows}</dl>' if rows else ""

    def _caption(self, noun: str, number: int | None, words: Inlines, rest: str = "") -> str:
        label = f'<span class="label">{noun} {number}</span> ' if number else ""
        return f"<figcaption>{label}{self.inlines(words)}{rest}</figcaption>"

    def _table(self, table: nodes.Table, rows: list[list[Inlines]]) -> str:
        spans, heads = cell_spans(table), [*table.upper_headers, table.header]

        def row(at: int, cells: list[Inlines], tag: str) -> str:
            placed = (
                self._cell(cell, f"{side} inner" if column and (at, 0) in spans else side, tag, *span)
                for column, (cell, side) in enumerate(zip(cells, table.align, strict=False))
                if (span := spans.get((at, column), (1, 1)))
            )
            return f"<tr>{''.join(placed)}</tr>"

        head = "".join(row(at, cells, "th") for at, cells in enumerate(head_rows(table)))
        head = head and f"<thead>{head}</thead>"
        body = "\n".join(row(at, cells, "td") for at, cells in enumerate(rows, len(heads)))
        return f'<div class="scroll" tabindex="0"><table>{head}<tbody>{body}</tbody></table></div>'

    def _cell(self, cell: Inlines, side: str, tag: str, height: int, width: int) -> str:
        # A heading cell with no words would be announced as a nameless column.
        tag = tag if any(cell) else "td"
        spans = f' rowspan="{height}"' * (height > 1) + f' colspan="{width}"' * (width > 1)
        return f'<{tag} class="{"center" if width > 1 and tag == "th" else side}"{spans}>{self.inlines(cell)}</{tag}>'

    def _image(self, image: nodes.Image) -> str:
        alt = escape(image.alt or plain(image.caption) or f"Figure {image.number}")
        is_here = figure_file(image) in self.figures.files
        width = f' style="width: {image.width:.1%}"' if image.width else ""
        picture = (
            f'<img src="{figure_file(image)}" alt="{alt}" loading="lazy"{width}>'
            if is_here
            else "<p>Evidence withdrawn.</p>"
        )
        source = f'<span class="source">{self.inlines(provenance(self.dossier, image))}</span>'
        caption = self._caption("Figure", image.number, image.caption, source)
        return f'<figure class="image"{_id(image.id)}>{picture}{caption}</figure>'

    def _chart(self, chart: nodes.Chart) -> str:
        takeaway = f'<span class="takeaway">{self.inlines(chart.takeaway)}</span>' if chart.takeaway else ""
        parts = [self._caption("Figure", chart.number, [nodes.Styled("strong", chart.title)], takeaway)]
        if drawing := self.figures.drawings.get(chart.id):
            data = drawing.table
            shown, table = rows_shown(data) or "the data", self._table(data, data.rows[:ROWS_SHOWN])
            parts += [
                f'<div class="drawing" role="img" aria-label="{escape(chart.alt)}">{drawing.for_page}</div>',
                self.facts(chart.notes.facts),
                f"<details data-pagefind-ignore><summary>Show {shown}</summary>{table}</details>",
            ]
            download = f'<a href="{chart_file(chart)}" download>CSV</a> · '
        else:
            parts.append("<p>Evidence withdrawn.</p>")
            download = ""
        source = f"{download}{self.inlines(provenance(self.dossier, chart))}".removesuffix(" · ")
        parts.append(f'<p class="source" data-pagefind-ignore>{source}</p>')
        return f'<figure class="chart"{_id(chart.id)}>{"".join(parts)}</figure>'
