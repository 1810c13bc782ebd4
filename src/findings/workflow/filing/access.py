"""Which results a version opens and which it keeps closed.

Unless the author has said, a file stays closed. The exception is a summary that the version reads.
"""

import ast
from dataclasses import dataclass
from functools import cached_property

from findings.base.files import sha256
from findings.base.private import secret_line
from findings.base.problems import FindingsError, refusal
from findings.document.analysis import Analysis
from findings.evidence.cleaning import as_published
from findings.evidence.readers import is_readable
from findings.evidence.readers.skipped import skipped_parts
from findings.evidence.records import Place, RecordSet, is_wording, tables_in
from findings.evidence.syntax import parse
from findings.ledger.store import UnavailableError
from findings.record import nodes
from findings.record.events import Output
from findings.record.nodes import find
from findings.record.words import listed
from findings.study.evidence import Evidence
from findings.workspace.folder import Study
from findings.workspace.ignoring import is_ignored


@dataclass
class Disclosure:
    """What filing does with one result that is not public yet."""

    name: str
    path: str
    sha256: str
    is_opened: bool
    reason: str
    is_current: bool
    """False for one that a later result has replaced."""


def decide(study: Study, evidence: Evidence, analysis: Analysis) -> list[Disclosure]:
    use = _Use(analysis)
    filed = {
        output.sha256 for run in evidence.runs if run.entry in study.timeline.filed.order for output in run.outputs
    }
    found: dict[str, Disclosure] = {}
    for output in reversed(analysis.document.outputs):
        is_current = output is evidence.results[output.name]
        was_said = output.access == "open" or ((is_current or output.stored) and output.name in analysis.front.open)
        is_out = output.sha256 in filed and evidence.is_public(output)
        if output.name in analysis.front.closed and is_current and (is_out or output.stored):
            hint = f"To take it back, run `findings withdraw {output.sha256[:12]} --reason …`."
            raise refusal(study.paper, f"{output.name} cannot be closed: it is in the ledger already", hint)
        if is_out or output.sha256 in study.ledger.withdrawn or (output.sha256 in found and not is_current):
            continue
        if output.name in analysis.front.closed or (output.access == "closed" and not was_said):
            why_closed = "you closed it"
        elif output.sha256 in filed and not was_said:
            why_closed = "an earlier version kept it closed"
        else:
            why_closed = "" if was_said else _why_closed(study, evidence, output, use)
        if why_closed and output.stored:
            # Format 1 stored every result as it was recorded, and a site carries all that a version follows.
            message = f"filing would publish {output.path}, which an earlier release stored, though {why_closed}"
            hint = f"Add `open: [{output.name}]`, or run `findings withdraw {output.sha256[:12]} --reason …`."
            raise refusal(study.paper, message, hint)
        # Two results may be the same bytes, and then whatever closes one closes both.
        if why_closed or output.sha256 not in found:
            reason = why_closed or ("you opened it" if was_said else "it is a summary that the paper reads")
            found[output.sha256] = Disclosure(
                output.name, output.path, output.sha256, not why_closed, reason, is_current
            )
    return list(found.values())[::-1]


def objects_to_open(evidence: Evidence, outputs: list[Output], results: list[Disclosure]) -> dict[str, bytes]:
    opening = {result.sha256 for result in results if result.is_opened}
    return {o.sha256: bytes_to_open(evidence, o) for o in outputs if o.sha256 in opening and not o.stored}


def bytes_to_open(evidence: Evidence, output: Output) -> bytes:
    data = evidence.bytes_of(output)
    if (
        sha256(data) != output.sha256
        and sha256(data := as_published(data, output.path, output.read_as)) != output.sha256
    ):
        hint = "File it where it was recorded, or record it again here."
        raise refusal(f"{evidence.folder}/{output.path}", "its recorded copy cannot be made again here", hint)
    return data


class _Use:
    """What a paper does with its results."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.document = document = analysis.document
        self.sources = {source for stated in analysis.statements.statements for source in stated.sources}
        self.sources |= {source for table in find(document.prose, nodes.Table) for source in table.sources}
        self.pictures = {image.sha256 for image in find(document.prose, nodes.Image)}

    def reads(self, output: Output, is_current: bool) -> bool:
        runs = {run.entry for run in self.document.runs if any(own is output for own in run.outputs)}
        has_verdict = any(v.run in runs and output.name in _names(v.rule) for v in self.document.verdicts)
        return has_verdict or (is_current and output.name in self.sources)

    @cached_property
    def printed(self) -> set[Place]:
        places = set()
        for value in self.analysis.shown:
            while value.parent is not None:
                places.add((id(value.parent.data), value.key))
                value = value.parent
        return places

    @cached_property
    def named(self) -> set[str]:
        """Every key that one of its expressions or rules spells out."""
        stated = [each for each in self.analysis.statements.statements if each.kind != "plan cell"]
        expressions = {each.expression for each in stated} | {each.row.expression for each in stated if each.row}
        plans = self.analysis.roots.verdicts.evidence.plans.values()
        expressions |= {rule.requires for locked in plans for rule in locked.plan.verdicts.values() if rule.requires}
        return set().union(*map(_names, {*expressions, *self.document.values.values()}))


def _names(expression: str) -> set[str]:
    names = set()
    for node in ast.walk(parse(expression)):
        match node:
            case ast.Name(id=name) | ast.Attribute(attr=name) | ast.Constant(value=str(name)):
                names.add(name)
    return names


def _why_closed(study: Study, evidence: Evidence, output: Output, use: _Use) -> str:
    if output.sha256 in use.pictures:
        return ""
    if not is_readable(output.path) or not use.reads(output, output is evidence.results[output.name]):
        return "the paper does not read it" if output is evidence.results[output.name] else "a later result replaced it"
    if output.ignored or is_ignored(study.folder / output.path):
        return "git ignores it"
    try:
        data, value = evidence.bytes_of(output), evidence.value(output)
    except UnavailableError:
        return "it is not here"
    except FindingsError:
        return "it cannot be read"
    if skipped := skipped_parts(data, output.path, output.layout):
        return f"it has {skipped}"
    if reason := next(filter(None, (_why_records(table, use) for table in tables_in(value.data))), ""):
        return reason
    return "it holds what looks like a key or a password" if secret_line(data) else ""


def _why_records(table: RecordSet, use: _Use) -> str:
    if 2 * len(use.named.intersection(table.keys)) > len(table.keys):
        return ""  # A paper picks groups by name, and not people.
    labels = table.run_labels()
    printed = sum(any(field.place in use.printed for field in row) for row in table.rows)
    if not table.keys and not labels and 2 * printed <= len(table.rows):
        return f"the paper prints from {printed:,} of its {len(table.rows):,} rows"
    unread = [
        name
        for name, fields in table.columns().items()
        if name not in labels and name not in use.named
        if any(is_wording(field.value) for field in fields) and not any(field.place in use.printed for field in fields)
    ]
    return f"the paper never reads its field{'s' * (len(unread) > 1)} {listed(unread[:4])}" if unread else ""
