"""Whether a result is a summary that a paper reads, or could be more than its author means to publish."""

import ast
import re
from functools import cached_property
from statistics import mean
from typing import Any

from findings.base.private import secret_line
from findings.document.analysis import Analysis
from findings.evidence.readers.limits import LONG_BYTES
from findings.evidence.readers.skipped import skipped_parts
from findings.evidence.records import Place, RecordSet, is_wording, tables_in
from findings.evidence.syntax import parse
from findings.record import nodes
from findings.record.events import Output
from findings.record.nodes import find
from findings.record.reading import Layout
from findings.record.words import listed
from findings.workflow.filing.hiding import published_words, words_of


class Use:
    """What a paper does with its results."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.document = document = analysis.document
        self.sources = {source for stated in analysis.statements.statements for source in stated.sources}
        self.sources |= {source for table in find(document.prose, nodes.Table) for source in table.sources}
        self.pictures = {image.sha256 for image in find(document.prose, nodes.Image)}

    def reads(self, output: Output, is_current: bool) -> bool:
        return id(output) in self._ruled_on or (is_current and output.name in self.sources)

    @cached_property
    def _ruled_on(self) -> set[int]:
        """The ids of the results that a verdict of their own run names."""
        named = {(verdict.run, name) for verdict in self.document.verdicts for name in _names(verdict.rule)}
        return {id(output) for run in self.document.runs for output in run.outputs if (run.entry, output.name) in named}

    @cached_property
    def printed(self) -> set[Place]:
        places = set()
        for value in self.analysis.shown:
            while value.parent is not None:
                places.add((id(value.parent.data), value.key))
                value = value.parent
        return places

    @cached_property
    def _published(self) -> set[str]:
        return set(published_words(self.analysis).split())

    def spells(self, labels: list[str]) -> bool:
        """An author who types a label has seen that it is published. One that `bind` writes must be in the text."""
        if not self.analysis.tracking:
            return True
        shares = (mean(word in self._published for word in words_of(label).split() or [""]) for label in labels)
        return 2 * sum(share > 0.5 for share in shares) >= len(labels)

    def shows(self, keys: tuple[str, ...]) -> bool:
        """Most of them. Those of a tracked manuscript are held to its words by `spells`."""
        return bool(self.analysis.tracking) or 2 * sum(key in self.analysis.words for key in keys) >= len(keys)

    @cached_property
    def named(self) -> set[str]:
        """Every key that one of its expressions or rules spells out."""
        stated = [each for each in self.analysis.statements.statements if each.kind != "plan cell"]
        expressions = {each.expression for each in stated} | {each.row.expression for each in stated if each.row}
        plans = self.analysis.roots.verdicts.evidence.plans.values()
        expressions |= {text for locked in plans for rule in locked.plan.verdicts.values() for text in rule.conditions}
        return set().union(*map(_names, {*expressions, *self.document.values.values()}))


def _names(expression: str) -> set[str]:
    names = set()
    for node in ast.walk(parse(expression)):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                names.add(name)
    return names


def why_no_summary(data: bytes, path: str, layout: Layout | None, value: Any, use: Use) -> str:
    if len(data) > LONG_BYTES:
        return f"it is larger than a summary, at over {LONG_BYTES // 10**6} MB"
    if skipped := skipped_parts(data, path, layout):
        return f"it has {skipped}"
    return why_tables(value, use) or ("it holds what looks like a key or a password" if secret_line(data) else "")


def why_tables(value: Any, use: Use) -> str:
    return next(filter(None, (_why_records(table, use) for table in tables_in(value))), "")


def _is_a_label(value: Any) -> bool:
    """As against a cell such as "65% (n = 48)", whose numbers the paper prints."""
    return isinstance(value, str) and not re.search(r"(?<![\w-])[.\d]*\d", value)


def _why_records(table: RecordSet, use: Use) -> str:
    if table.could_name_people and not use.spells(list(table.keys)):
        return "it names its records otherwise than the paper does"
    if 2 * len(use.named.intersection(table.keys)) > len(table.keys):
        return ""  # A paper picks groups by name, and not people.
    labels = table.run_labels()
    printed = sum(any(field.place in use.printed for field in row) for row in table.rows)
    is_only_pooled = not printed and table.could_name_people and use.named.isdisjoint(table.keys)
    # Scores under codes such as S2, with no other field, are what a summary by subject is.
    are_codes = all(key[-1:].isdigit() for key in table.keys)
    is_only_pooled &= not (table.columns.keys() <= use.named and are_codes)
    if (is_only_pooled or not table.keys) and not labels and 2 * printed <= len(table.rows):
        return f"the paper prints from {printed:,} of its {len(table.rows):,} rows"
    unread = [
        name
        for name, fields in table.columns.items()
        if name not in labels
        if name not in use.named or not use.spells([field.value for field in fields if _is_a_label(field.value)])
        if any(is_wording(field.value) for field in fields) and not any(field.place in use.printed for field in fields)
    ]
    if unread:
        return f"the paper never reads its field{'s' * (len(unread) > 1)} {listed(unread[:4])}"
    # Keys are a field of text like any other, and a chart or a table may print every value without them.
    is_unnamed = 2 * printed > len(table.rows) and not are_codes and not use.shows(table.keys)
    return "the paper never shows the names of its records" if is_unnamed and table.could_name_people else ""
