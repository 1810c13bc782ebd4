"""A paper as a journal takes it: its abstract apart, and what is said of its provenance after the text."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from findings.archive.dossier import Dossier
from findings.archive.drawn_numbers import NOT_CHECKED
from findings.base.deferred import dataclass
from findings.base.settings import Settings
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import Blocks, Heading, Inlines, Paragraph, Styled, find, plain
from findings.record.words import counted, listed
from findings.render.sections.apparatus import apparatus
from findings.render.sections.claims import abstract_heading
from findings.render.sections.pieces import Section

_LABEL = re.compile(r"^(?:Figure|Fig\.?|Table)\s\d+(?:[.:]\s+|[.:]?$)")
_KEPT_SECTIONS = ("verdicts", "forecasts")


@dataclass
class Submission:
    document: Document
    date: str
    notices: Blocks
    abstract: Blocks
    body: Blocks
    closing: list[Section]

    @property
    def blocks(self) -> Blocks:
        return [*self.abstract, *self.body, *(block for section in self.closing for block in section.blocks)]


def submission(dossier: Dossier, settings: Settings) -> Submission:
    document, filing, parts = dossier.document, dossier.filing, apparatus(dossier, settings)
    abstract, body = _parted(document.body)
    about: list[tuple[str, Inlines]] = [("Summary", document.summary if abstract else []), ("Credit", parts.credit)]
    about += [(title, words) for _, title, words in parts.opening]
    said: Blocks = [Paragraph([Styled("strong", [f"{title}."]), " ", *words]) for title, words in about if words]
    numbers = count(1 + max((table.number or 0 for table in find(document.prose, nodes.Table)), default=0))
    closing = [_with_tables_numbered(section, numbers) for section in parts.sections if section.id in _KEPT_SECTIONS]
    closing += [Section("about", "About this finding", said), Section("quoted", "Quoted numbers", _quoted(document))]
    return Submission(
        document,
        f"Version {filing.version}, {filing.time[:10]}" if filing else "Draft",
        [Paragraph(notice.children) for notice in parts.notices if notice.kind != "draft"],
        abstract or [Paragraph(document.summary)] * bool(document.summary),
        body,
        [section for section in closing if section.blocks],
    )


def _with_tables_numbered(section: Section, numbers: Iterator[int]) -> Section:
    blocks: Blocks = []
    for block in section.blocks:
        if isinstance(block, nodes.Table) and block.caption and not block.number:
            block = replace(block, number=next(numbers), id=f"tbl-.{section.id}")
            last = blocks.pop() if blocks and isinstance(blocks[-1], Paragraph) else None
            lead: Inlines = [*last.children, " "] if isinstance(last, Paragraph) else []
            pointer = nodes.CrossReference(block.id, [f"Table\xa0{block.number}"])
            blocks.append(Paragraph([*lead, "See ", pointer, "."]))
        blocks.append(block)
    return Section(section.id, section.title, blocks)


def _parted(body: Blocks) -> tuple[Blocks, Blocks]:
    """The abstract is the prose under its heading. A figure or a table there ends it."""
    if not (heading := abstract_heading(body)):
        return [], body
    start, level = heading
    end = next((at for at in range(start + 1, len(body)) if _ends(body[at], level)), len(body))
    return body[start + 1 : end], body[:start] + body[end:]


def _ends(block: nodes.Block, level: int) -> bool:
    if isinstance(block, Heading):
        return block.level <= level
    return any(any(find(block, kind)) for kind in (nodes.Table, nodes.Image, nodes.Chart))


def _quoted(document: Document) -> Blocks:
    """Each source once, with where its numbers stand."""
    places: list[tuple[str, object]] = [("the opening", [document.title, document.summary, document.statements])]
    section = "the opening"
    for block in document.body:
        section = f"“{plain(block.children)}”" if isinstance(block, Heading) and block.level == 2 else section
        noun = "Table" if isinstance(block, nodes.Table) else "Figure"
        is_float = isinstance(block, nodes.Table | nodes.Image | nodes.Chart) and block.number
        places.append((f"{noun}\xa0{getattr(block, 'number', '')}" if is_float else section, block))
    sources: dict[object, tuple[Inlines, Counter[str]]] = {}
    for place, part in [*places, ("the notes", document.footnotes)]:
        for quoted in find(part, nodes.Quoted):
            key = (plain(quoted.source), *(key for cited in find(quoted.source, nodes.Citation) for key in cited.keys))
            sources.setdefault(key, (quoted.source, Counter()))[1][place] += quoted.numbers
    return [
        Paragraph(["From ", *source, f", and not checked here: {_how_many(where)}in {listed(list(where))}."])
        for source, where in sources.values()
    ]


def _how_many(where: Counter[str]) -> str:
    return f"{counted(where.total(), 'number')} " if where.total() else "words "


def caption_of(block: nodes.Table | nodes.Image | nodes.Chart) -> Inlines:
    """Without a label that the author typed, since the export adds its own."""
    if isinstance(block, nodes.Chart):
        stop = " " if plain(block.title).endswith((".", "?", "!")) else ". "
        words: Inlines = [Styled("strong", _unlabelled(block.title)), stop] if block.title else []
        words += block.takeaway
        # An export marks no number as checked, so it need not say which are not.
        for fact in (fact for fact in block.notes.facts if fact.label != NOT_CHECKED):
            words += [f" {fact.label}: ", *fact.children, "" if plain(fact.children).endswith(".") else "."]
        return words
    return _unlabelled(block.caption) if block.number else block.caption


def _unlabelled(words: Inlines) -> Inlines:
    if words and isinstance(first := words[0], Styled):
        return [Styled(first.style, _unlabelled(first.children)), *words[1:]]
    if words and isinstance(first := words[0], str):
        return [_LABEL.sub("", first), *words[1:]]
    return words
