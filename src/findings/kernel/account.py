"""All that a version says, line by line: a correction must list each line that came or went.

Edition 1 has the words, claims, numbers and evidence. Edition 2 adds whatever else a reader could see, and gives a
long chart's data as one line. Edition 3 does the same for a long table, and ends no sentence inside a formula.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import field

from findings.base.deferred import dataclass
from findings.base.files import sha256
from findings.kernel import appearance
from findings.record import nodes
from findings.record.correction import Change, ChangeKind
from findings.record.document import Document
from findings.record.nodes import Blocks, Inlines, find, plain
from findings.record.sentences import SENTENCE_END
from findings.record.words import counted

# Statements and lists that the page shows inside a larger part.
_SHOWN_WITHIN = {"cost": "reproduce", "steps": "reproduce", "verified": "checked", "not_checked": "checked"}
_MOST_ROWS = 200

Exhibit = nodes.Chart | nodes.Table | nodes.Image
Placed = tuple[int, int, nodes.Maths | nodes.Number]
"""A formula or a number, with where it starts and ends in a text."""


@dataclass(frozen=True)
class Line:
    kind: ChangeKind
    text: str
    where: str = field(compare=False)
    anchor: str = field(compare=False)
    setting: str = field(compare=False, default="")
    """How it is set, such as "a heading of level 2"."""
    placed: list[Placed] = field(compare=False, default_factory=list)
    passage: "Excerpt | None" = field(compare=False, default=None)
    exhibit: Exhibit | None = field(compare=False, default=None)

    @property
    def is_row(self) -> bool:
        return self.passage is not None and self.passage.is_row


@dataclass
class Excerpt:
    content: Inlines
    where: str
    anchor: str
    setting: str = ""
    exhibit: Exhibit | None = None
    is_row: bool = False


def account(document: Document, edition: int) -> Iterator[list[Line]]:
    """The text, the claims, the numbers and the evidence, each in order."""
    parts = [part for part in excerpts(document, edition) if not _is_only_hashed(part, edition)]
    yield [line for part in parts for line in ([part] if isinstance(part, Line) else _text_lines(part, edition))]
    yield [Line("claim", f"{plain(c.children)} ({c.basis})", f"Claim {c.id}", f"claim-{c.id}") for c in document.claims]
    yield [
        Line("number", f"{number.text} ({number.expression})", part.where, part.anchor, exhibit=part.exhibit)
        for part in parts
        if isinstance(part, Excerpt) and not (edition > 1 and part.is_row and isinstance(part.exhibit, nodes.Chart))
        for number in find(part.content, nodes.Number)
    ]
    yield [Line("evidence", text, "Evidence", "top") for text in _evidence(document)]


def is_owned_up(old: Document, new: Document, changes: list[Change], edition: int) -> bool:
    before, after = (Counter(line.text for lines in account(each, edition) for line in lines) for each in (old, new))
    gone, come = {change.before for change in changes}, {change.after for change in changes}
    return (before - after).keys() <= gone and (after - before).keys() <= come


def _text_lines(part: Excerpt, edition: int) -> Iterator[Line]:
    cited = [key for citation in find(part.content, nodes.Citation) for key in citation.keys]
    text, placed = spelled_out([*part.content, f" [{'; '.join(cited)}]" if cited else ""])
    within = {
        at for start, end, node in placed if edition > 2 and type(node) is nodes.Maths for at in range(start, end)
    }
    ends = [end.span() for end in SENTENCE_END.finditer(text) if end.start() not in within]
    start, starts = 0, [first for first, _, _ in placed]
    for end, following in [*ends, (len(text), 0)] if text else ():
        own = placed[bisect_left(starts, start) : bisect_left(starts, end)]
        own = [(first - start, last - start, node) for first, last, node in own]
        setting = f"{'within ' * bool(start)}{part.setting}"
        yield Line("sentence", text[start:end], part.where, part.anchor, setting, own, part, part.exhibit)
        start = following
    for said in appearance.of_words(part.content) if edition > 1 else ():
        yield Line("layout", said, part.where, part.anchor, passage=part, exhibit=part.exhibit)


def spelled_out(inlines: Inlines) -> tuple[str, list[Placed]]:
    """The words with single spaces, and the formulas and numbers among them."""
    pieces, placed, length, after_space = [], list[Placed](), 0, True
    for leaf in _leaves(inlines):
        words = re.sub(r"\s+", " ", plain([leaf]))
        if words := words.lstrip() if after_space else words:
            if isinstance(leaf, nodes.Maths | nodes.Number):
                placed.append((length, length + len(words), leaf))
            pieces.append(words)
            length, after_space = length + len(words), words.endswith(" ")
    return "".join(pieces).rstrip(), placed


def _leaves(inlines: Inlines) -> Iterator[nodes.Inline]:
    for node in inlines:
        yield from _leaves(node.children) if hasattr(node, "children") else [node]


def _evidence(document: Document) -> list[str]:
    lines = [f"Plan {plan.name}, locked as {plan.sha256[:12]}" for plan in document.plans]
    for run in document.runs:
        outputs = "".join(f", {output.name} {output.sha256[:12]}" for output in run.outputs)
        lines.append(f"Run {run.entry[:12]}, {run.state}{outputs}")
    lines += [f"Numbers of {number} as filed in entry {pin.version[:12]}" for number, pin in document.pins.items()]
    lines += [f"Value {name} is {expression}" for name, expression in document.values.items()]
    lines += [f"The manuscript is {document.manuscript}"] if document.manuscript else []
    lines += [f"The manuscript’s PDF is {document.author_pdf[:12]}"] if document.author_pdf else []
    return lines + [f"Assertion {assertion.expression}" for assertion in find(document.prose, nodes.Assertion)]


def excerpts(document: Document, edition: int) -> Iterator[Excerpt | Line]:
    """All that the author says, piece by piece, each with its place on the page."""
    yield Excerpt(document.title, "Title", "top", "the title")
    yield Excerpt(document.summary, "Summary", "top", "the summary")
    status: dict[str, str | None] = {"Authors": ", ".join(document.authors), "Fields": ", ".join(document.fields)}
    status |= {"Tier": document.tier, "Rung": document.rung, "Outcome": document.outcome}
    for label, word in (status | ({"Licence": document.licence} if edition > 1 else {})).items():
        yield Excerpt([f"{label}: {word}"] if word else [], label, "top")
    yield Excerpt([f"Found: {document.found}"] if document.found else [], "Found", "top")
    for key, statement in document.statements.items():
        label = key.replace("_", " ")
        yield Excerpt(statement, label.capitalize(), _SHOWN_WITHIN.get(key, key), f"“{label}”")
    for treatment in document.treats:
        yield Excerpt([f"{treatment.number} is {treatment.standing}: ", *treatment.scope], "Treats", "top")
        yield Excerpt([f"Note on {treatment.number}: ", *treatment.note] if treatment.note else [], "Treats", "top")
    for claim, own in document.assessments.items():
        sides: dict[str, Inlines] = {
            "outcome": [own.outcome or ""],
            "bound": own.bound,
            "verdicts": [", ".join(own.verdicts)],
        }
        for side, words in sides.items():
            label = f"Claim {claim}’s {side}"
            yield Excerpt([f"{label}: ", *words] if any(words) else [], label, "top")
    yield from _of_blocks(document.body, edition)
    for number, footnote in enumerate(document.footnotes, 1):
        yield from _of_blocks(footnote, edition, f"Footnote {number}", " in a footnote")
    for name, table in document.tables.items():
        yield from _of_table(table, name.capitalize(), name, edition)
    for kind, items in document.enumerations.items():
        yield from (
            Excerpt(item, kind.capitalize(), _SHOWN_WITHIN.get(kind, kind), f"an item of “{kind}”") for item in items
        )
    for data in document.datasets:
        yield Excerpt([*data.name, f", {data.url or ''} {data.licence}"], "Data", "reproduce")
    for term in document.terms:
        said = [" Excludes: " if edition > 1 and term.excludes else " ", *term.excludes]
        headword = f"{term.name} ({term.field})" if edition > 1 and term.field else term.name
        yield Excerpt([f"{headword}: ", *term.definition, *said], "Terms", "terms")
    for reference in document.references:
        work, others = reference.work, ["and others"] * (edition > 1 and reference.work.and_others)
        parts = [*work.authors, *others, work.year, work.title, work.venue, work.doi, work.url, reference.depth]
        yield Excerpt(["; ".join(filter(None, parts)), " ", *reference.note], "References", "references")
        if work.styled:
            listed = f"Listed in {work.styled.style} as: {plain(work.styled.words)}"
            yield Line("layout", listed, "References", "references")


def _of_blocks(blocks: Blocks, edition: int, section: str = "Opening", inside: str = "") -> Iterator[Excerpt | Line]:
    for block in blocks:
        match block:
            case nodes.Heading():
                section = plain(block.children)
                yield Excerpt(block.children, section, block.id, f"a heading of level {block.level}{inside}")
            case nodes.Paragraph():
                yield Excerpt(block.children, section, block.id, f"a paragraph{inside}")
            case nodes.List():
                kind = "a list" if block.start is None else f"a list numbered from {block.start}"
                for item in block.items:
                    yield from _of_blocks(item[:1], edition, section, f" that starts an item of {kind}{inside}")
                    yield from _of_blocks(item[1:], edition, section, f" in an item of {kind}{inside}")
            case nodes.Quote():
                yield from _of_blocks(block.blocks, edition, section, f" in a quotation{inside}")
            case nodes.Listing():
                spacing = sha256(re.sub(r"\S+", "x", block.text).encode())[:6]
                yield Excerpt([block.text], section, block.id, f"a listing{inside}, spaced as {spacing}")
            case nodes.Equation():
                yield Excerpt(
                    [block.maths], section, block.id, f"{'a numbered' if block.number else 'an'} equation{inside}"
                )
            case nodes.Image():
                yield Excerpt([*block.caption, f" (file {block.sha256[:12]})"], section, block.id, "a caption", block)
            case nodes.Table():
                yield from _of_table(block, f"Table {block.number}" if block.number else section, block.id, edition)
            case nodes.Chart():
                yield from _of_chart(block, edition)
        figure = block if isinstance(block, nodes.Chart | nodes.Image) else None
        for said in appearance.of_block(block) if edition > 1 else ():
            yield Line(
                "layout",
                said,
                f"Figure {figure.number}" if figure else section,
                getattr(block, "id", ""),
                exhibit=figure,
            )


def _of_chart(chart: nodes.Chart, edition: int) -> Iterator[Excerpt | Line]:
    where = f"Figure {chart.number}"
    texts = [
        ("a chart's title", chart.title),
        ("a takeaway", chart.takeaway),
        *(("a label", text) for text in chart.labels),
    ]
    for setting, text in (*texts, *((f"“{note.label}”", note.children) for note in chart.notes.facts)):
        yield Excerpt(text, where, chart.id, setting, chart)
    if edition == 1 or len(chart.data.rows) <= _MOST_ROWS:
        yield from _of_rows(chart.data, where, chart.id, chart)
    if edition > 1 and (count := sum(1 for _ in find(chart.data, nodes.Number))):
        said = f"{counted(count, 'value')} drawn, with the hash {_digest(chart.data)}"
        yield Line("number", said, where, chart.id, exhibit=chart)


def _digest(table: nodes.Table, *more: str) -> str:
    numbers = ("\0".join([n.text, n.value, n.expression]) for n in find(table, nodes.Number))
    cells = (plain(cell) for row in (table.header, *table.rows) for cell in row)
    return sha256("\0".join([*cells, *numbers, *more]).encode())[:12]


def _of_table(table: nodes.Table, where: str, anchor: str, edition: int) -> Iterator[Excerpt | Line]:
    yield from (rows := list(_of_rows(table, where, anchor, table)))
    if hashed := [row for row in rows if _is_only_hashed(row, edition)]:
        lines = (said for row in hashed for line in _text_lines(row, edition) for said in (line.text, line.setting))
        said = f"{counted(len(table.rows), 'row')}, with the hash {_digest(table, *lines)}"
        yield Line("number", said, where, anchor, exhibit=table)


def _is_only_hashed(part: Excerpt | Line, edition: int) -> bool:
    is_row = edition > 2 and isinstance(part, Excerpt) and part.is_row
    return is_row and isinstance(part.exhibit, nodes.Table) and len(part.exhibit.rows) > _MOST_ROWS


def _of_rows(table: nodes.Table, where: str, anchor: str, exhibit: Exhibit) -> Iterator[Excerpt]:
    yield Excerpt(table.caption, where, anchor, "a caption", exhibit)
    for at, row in enumerate(table.all_rows):
        merges = "".join(f", merged at {cell[1:]}" for cell in table.merged if cell[0] == at)
        setting = ("a row" if at else f"a table's head, aligned {', '.join(table.align)}") + merges
        yield Excerpt(
            [node for cell in row for node in (" | ", *cell)][1:], where, anchor, setting, exhibit, is_row=True
        )
