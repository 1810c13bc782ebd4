"""Checking a stored version again from its source, trusting nothing that its document says."""

from collections import Counter
from dataclasses import dataclass

from findings.base.files import decode
from findings.base.problems import Problems
from findings.ledger.entry import object_path
from findings.paper.checker import RULES, Checked, check_paper
from findings.paper.source import Source
from findings.record import nodes
from findings.record.changes import Correction, compare
from findings.record.document import Document
from findings.record.events import Finish, Lock, Start, Version
from findings.record.nodes import find
from findings.record.timeline import Event, Timeline, read_object
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.library import StoredLibrary

_DISTRUST = "Do not rely on this version; tell its authors."


@dataclass
class Tally:
    versions: int = 0
    numbers: int = 0
    assertions: int = 0
    verdicts: int = 0


def evidence_of(timeline: Timeline, version: Event[Version], number: str) -> Evidence:
    return Evidence(timeline.until(version.data.evidence or version.hash), f"studies/{number}")


def derive(
    timeline: Timeline, version: Event[Version], number: str, evidence: Evidence | None = None
) -> tuple[Checked, Problems]:
    ledger, shown, problems = timeline.ledger, f"ledger/{object_path(version.data.paper)}", Problems()
    source = Source(decode(ledger.object(version.data.paper), shown), shown)
    library = StoredLibrary(ledger, timeline.document(version) or Document([]))
    return check_paper(
        source, Verdicts(evidence or evidence_of(timeline, version, number)), library, problems
    ), problems


def _computed(document: Document) -> dict[str, object]:
    return {
        "numbers": list(find(document.prose, nodes.Number)),
        "charts": [chart.plot for chart in find(document.body, nodes.Chart)],
        **{name: getattr(document, name) for name in ("plans", "runs", "verdicts", "forecasts", "pins")},
    }


def rederive(timeline: Timeline, count: int, number: str, tally: Tally, problems: Problems) -> str:
    """Report how a version differs from what its source gives. Returns what could not be derived, if anything."""
    version, name, withdrawn = timeline.versions[count], f"{number} version {count}", timeline.ledger.withdrawn
    shown, stored = f"ledger/{object_path(version.data.document)}", timeline.document(version)
    if stored is None or version.data.paper in withdrawn:
        return f"{name}: its text was withdrawn."
    if version.data.rules > RULES:
        return f"{name}: newer rules checked it; upgrade findings-ledger."
    if version.data.evidence and (
        version.data.correction_type != "retraction" or not timeline.follows(version.hash, version.data.evidence)
    ):
        problems.error(shown, f"{name} leaves out evidence that was recorded before it", _DISTRUST)
    checked, found = derive(timeline, version, number)
    derived = checked.document
    outputs = [o for run in derived.runs for o in run.outputs] + [
        o for pin in stored.pins.values() for o in pin.outputs
    ]
    is_partial = not withdrawn.isdisjoint(file.sha256 for file in (*outputs, *derived.plans))  # type: ignore[attr-defined]
    errors = [e for e in found.errors if not is_partial or e.message.startswith("the paper says")]
    for error in errors:
        problems.error(error.path, f"{name}: {error.message}", _DISTRUST, error.line)
    numbers = [
        Counter((n.text, n.value) for n in find(d.prose, nodes.Number) if n.origin != "given")
        for d in (stored, derived)
    ]
    tally.numbers += (numbers[0] & numbers[1]).total()
    if is_partial:
        return f"{name}: {(numbers[0] - numbers[1]).total()} numbers, and any verdicts, rest on withdrawn evidence."
    differing = [part for part, value in _computed(stored).items() if value != _computed(derived)[part]]
    differing += ["words"] * any(change.kind != "layout" for change in compare(stored, derived))
    if differing and not errors:
        problems.error(shown, f"{name}: its {', '.join(differing)} are not those that its source gives", _DISTRUST)
    _check_changes(timeline, count, stored, name, problems)
    tally.versions += 1
    tally.assertions += sum(1 for _ in find(derived.prose, nodes.Assertion))
    tally.verdicts += len(derived.verdicts)
    return ""


def _check_changes(timeline: Timeline, count: int, stored: Document, name: str, problems: Problems) -> None:
    """A correction must own up to all that it changed."""
    version = timeline.versions[count]
    earlier = [
        event for at, event in timeline.versions.items() if at < count and timeline.follows(version.hash, event.hash)
    ]
    if not earlier:
        return
    shown = f"ledger/{object_path(version.data.correction or version.data.document)}"
    if not version.data.correction or not version.data.correction_type:
        problems.error(shown, f"{name} replaces an earlier version and records no correction", _DISTRUST)
    elif correction := read_object(timeline.ledger, version.data.correction, Correction):
        # After a merge, any of the rival versions may be the one that it was compared with.
        tips = [e for e in earlier if not any(o is not e and timeline.follows(o.hash, e.hash) for o in earlier)]
        olds = [timeline.document(event) for event in tips]
        said = [(change.before, change.after) for change in correction.changes]
        if all(old and any((c.before, c.after) not in said for c in compare(old, stored)) for old in olds):
            problems.error(shown, f"{name} changed more than its correction records", _DISTRUST)


def check_order(timeline: Timeline, number: str, problems: Problems) -> int:
    """Each run follows its plan's lock, and ends after it starts. Returns how many runs there are."""
    locks = {event.hash for event in timeline.events(Lock)}
    starts = {event.hash: event for event in timeline.events(Start)}
    for start in starts.values():
        if start.data.lock not in locks or not timeline.follows(start.hash, start.data.lock):
            problems.error(
                _shown(timeline, start.hash), f"a run of {number} began before its plan was locked", _DISTRUST
            )
    for end in timeline.events(Finish):
        if end.data.start not in starts or not timeline.follows(end.hash, end.data.start):
            problems.error(_shown(timeline, end.hash), f"a run of {number} ended without a start", _DISTRUST)
    return len(starts)


def _shown(timeline: Timeline, entry: str) -> str:
    return f"ledger/{object_path(timeline.ledger.entry(entry).details)}"
