"""What changed between two versions of a document."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, TypeVar

from findings.record import nodes
from findings.record.correction import Change
from findings.record.document import Document
from findings.record.nodes import Blocks, Inlines, find, plain

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bal\.)(?<!\b[A-Z]\.)\s+(?=[^a-z\s])")

# Statements and lists that the page shows inside a larger part.
_SHOWN_WITHIN = {"cost": "reproduce", "steps": "reproduce", "verified": "checked", "not_checked": "checked"}

T = TypeVar("T")


@dataclass(frozen=True)
class Excerpt:
    text: str
    where: str = field(compare=False)
    anchor: str = field(compare=False)
    content: Inlines = field(compare=False, default_factory=list)


def compare(old: Document, new: Document) -> list[Change]:
    changes = [_change("sentence", *pair) for pair in _differing(_sentences(old), _sentences(new))]
    before, after = ({claim.id: f"{plain(claim.children)} ({claim.basis})" for claim in d.claims} for d in (old, new))
    for claim in before | after:
        if before.get(claim) != after.get(claim):
            anchor = f"claim-{claim}" if claim in after else ""
            changes.append(Change("claim", f"Claim {claim}", anchor, before.get(claim, ""), after.get(claim, "")))
    changes += [_change("number", *pair) for pair in _differing(_numbers(old), _numbers(new))]
    changes += [_change("evidence", *pair) for pair in _differing(_evidence(old), _evidence(new))]
    if not changes and old != new:
        changes.append(Change("layout", "Formatting, links or chart layout", "", "", ""))
    return changes


def word_changes(before: str, after: str) -> list[tuple[Literal["same", "deleted", "inserted"], str]]:
    old, new = before.split(), after.split()
    pieces: list[tuple[Literal["same", "deleted", "inserted"], str]] = []
    for operation, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if operation == "equal":
            pieces.append(("same", " ".join(old[i:j])))
        else:
            pieces += [("deleted", " ".join(old[i:j])), ("inserted", " ".join(new[k:m]))]
    return [piece for piece in pieces if piece[1]]


def _change(kind: Literal["sentence", "number", "evidence"], old: Excerpt | None, new: Excerpt | None) -> Change:
    place = new or old
    assert place
    return Change(kind, place.where, new.anchor if new else "", old.text if old else "", new.text if new else "")


def _differing(old: list[T], new: list[T]) -> Iterator[tuple[T | None, T | None]]:
    for operation, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if operation != "equal":
            yield from zip_longest(old[i:j], new[k:m])


def _sentences(document: Document) -> list[Excerpt]:
    return [
        Excerpt(sentence, passage.where, passage.anchor)
        for passage in passages(document)
        for sentence in _SENTENCE_END.split(passage.text)
    ]


def _numbers(document: Document) -> list[Excerpt]:
    return [
        Excerpt(f"{number.text} ({number.expression})", passage.where, passage.anchor)
        for passage in passages(document)
        for number in find(passage.content, nodes.Number)
    ]


def _evidence(document: Document) -> list[Excerpt]:
    lines = [f"Plan {plan.name}, locked as {plan.sha256[:12]}" for plan in document.plans]
    for run in document.runs:
        outputs = "".join(f", {output.name} {output.sha256[:12]}" for output in run.outputs)
        lines.append(f"Run {run.entry[:12]}, {run.state}{outputs}")
    lines += [f"Numbers of {number} as filed in entry {pin.version[:12]}" for number, pin in document.pins.items()]
    lines += [f"Value {name} is {expression}" for name, expression in document.values.items()]
    lines += [f"Assertion {assertion.expression}" for assertion in find(document.prose, nodes.Assertion)]
    return [Excerpt(line, "Evidence", "top") for line in lines]


def passages(document: Document) -> Iterator[Excerpt]:
    """All that the author says, piece by piece, each with its place on the page."""
    yield from _passage(document.title, "Title", "top")
    yield from _passage(document.summary, "Summary", "top")
    status = {"Authors": ", ".join(document.authors), "Fields": ", ".join(document.fields)}
    for label, word in (status | {"Tier": document.tier, "Rung": document.rung, "Outcome": document.outcome}).items():
        yield from _passage([f"{label}: {word}"] if word else [], label, "top")
    for key, statement in document.statements.items():
        yield from _passage(statement, key.replace("_", " ").capitalize(), _SHOWN_WITHIN.get(key, key))
    for treatment in document.treats:
        yield from _passage([f"{treatment.number} is {treatment.standing}: ", *treatment.scope], "Treats", "top")
    yield from _block_passages(document.body)
    for number, footnote in enumerate(document.footnotes, 1):
        yield from _block_passages(footnote, f"Footnote {number}")
    for name, table in document.tables.items():
        yield from _table_passages(table, name.capitalize(), name)
    for kind, items in document.enumerations.items():
        for item in items:
            yield from _passage(item, kind.capitalize(), _SHOWN_WITHIN.get(kind, kind))
    for data in document.datasets:
        yield from _passage([*data.name, f", {data.url or ''} {data.licence}"], "Data", "reproduce")
    for term in document.terms:
        yield from _passage([f"{term.name}: ", *term.definition, " ", *term.excludes], "Terms", "terms")
    for reference in document.references:
        work = reference.work
        parts = [*work.authors, work.year, work.title, work.venue, work.doi, work.url, reference.depth]
        yield from _passage(["; ".join(filter(None, parts)), " ", *reference.note], "References", "references")


def _passage(content: Inlines, where: str, anchor: str) -> Iterator[Excerpt]:
    cited = [key for citation in find(content, nodes.Citation) for key in citation.keys]
    if text := " ".join((plain(content) + (f" [{'; '.join(cited)}]" if cited else "")).split()):
        yield Excerpt(text, where, anchor, content)


def _block_passages(blocks: Blocks, section: str = "Opening") -> Iterator[Excerpt]:
    for block in blocks:
        match block:
            case nodes.Heading():
                section = plain(block.children)
                yield from _passage(block.children, section, block.id)
            case nodes.Paragraph():
                yield from _passage(block.children, section, block.id)
            case nodes.List():
                yield from _block_passages([inner for item in block.items for inner in item], section)
            case nodes.Quote():
                yield from _block_passages(block.blocks, section)
            case nodes.Listing():
                yield from _passage([block.text], section, block.id)
            case nodes.Equation():
                yield from _passage([block.maths], section, block.id)
            case nodes.Image():
                yield from _passage([*block.caption, f" (file {block.sha256[:12]})"], section, block.id)
            case nodes.Table():
                yield from _table_passages(block, f"Table {block.number}" if block.number else section, block.id)
            case nodes.Chart():
                where = f"Figure {block.number}"
                for text in [block.title, block.takeaway, *block.labels, *(n.children for n in block.notes.facts)]:
                    yield from _passage(text, where, block.id)
                yield from _table_passages(block.data, where, block.id)


def _table_passages(table: nodes.Table, where: str, anchor: str) -> Iterator[Excerpt]:
    yield from _passage(table.caption, where, anchor)
    for row in [table.header, *table.rows]:
        yield from _passage([node for cell in row for node in (" | ", *cell)][1:], where, anchor)
