"""Checking a stored version again from its source, trusting nothing that its document says."""

from collections import Counter
from dataclasses import dataclass

from findings.archive.changes import compare
from findings.base.files import decode
from findings.base.problems import Problems
from findings.ledger.entry import object_path
from findings.ledger.store import Ledger
from findings.paper.checker import RULES, Checked, check_paper
from findings.paper.source import Source
from findings.record import nodes
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.events import Version
from findings.record.nodes import find
from findings.study.evidence import Evidence
from findings.study.timeline import Event, Timeline, read_event, read_object
from findings.study.verdicts import Verdicts
from findings.workflow.authoring.library import StoredLibrary
from findings.workflow.verify.record_checks import DISTRUST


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
    verdicts = Verdicts(evidence or evidence_of(timeline, version, number))
    return check_paper(source, verdicts, library, problems), problems


def rederive(timeline: Timeline, count: int, number: str, tally: Tally, problems: Problems) -> str:
    """Report how a version differs from what its source gives. Returns what could not be derived, if anything."""
    ledger, version, name = timeline.ledger, timeline.versions[count], f"{number} version {count}"
    shown, stored = f"ledger/{object_path(version.data.document)}", timeline.document(version)
    if stored is None or version.data.paper in ledger.withdrawn:
        return f"{name}: its text was withdrawn."
    # An error, since otherwise naming a later edition would excuse a version from every check.
    if version.data.rules > RULES:
        problems.error(shown, f"{name} was checked by newer rules than this release has", "Upgrade findings-ledger.")
        return ""
    if fault := _false_footing(timeline, version, stored):
        problems.error(shown, f"{name} {fault}", DISTRUST)
        return ""
    _check_changes(timeline, version, stored, name, problems)
    checked, found = derive(timeline, version, number)
    derived, errors = checked.document, found.errors
    differing = _differences(stored, derived)
    if is_partial := bool(errors or differing) and _rests_on_withdrawn(ledger, derived):
        errors = [error for error in errors if _is_mismatch(error.message)]
        differing = _contradictions(stored, derived)
    for error in errors:
        problems.error(error.path, f"{name}: {error.message}", DISTRUST, error.line)
    if differing and not errors:
        problems.error(shown, f"{name}: its {', '.join(differing)} are not those that its source gives", DISTRUST)
    tally.numbers += (_numbers(stored) & _numbers(derived)).total()
    if is_partial:
        lost = (_numbers(stored) - _numbers(derived)).total()
        return f"{name}: its words, any verdicts and {lost} of its numbers, since it rests on withdrawn evidence."
    tally.versions += 1
    tally.assertions += sum(1 for _ in find(derived.prose, nodes.Assertion))
    tally.verdicts += len(derived.verdicts)
    return ""


def _false_footing(timeline: Timeline, version: Event[Version], stored: Document) -> str:
    """Deriving takes these parts of a version as given, so they are checked against the ledger first."""
    if evidence := version.data.evidence:
        earlier = {event.data.evidence or event.hash for event in timeline.replaced(version)}
        if version.data.correction_type != "retraction" or evidence not in earlier:
            return "leaves out evidence that was recorded before it"
    if not {pin.version for pin in stored.pins.values()} <= set(timeline.ledger.of_kind("version")):
        return "quotes a version that the log does not hold"
    results = {(name, output.sha256) for name, (output, _) in stored.results.items()}
    if any(image.result and (image.result, image.sha256) not in results for image in find(stored.prose, nodes.Image)):
        return "shows a figure that is not the result it is said to be"
    return ""


def _computed(document: Document) -> dict[str, object]:
    return {
        "numbers": list(find(document.prose, nodes.Number)),
        "charts": [chart.plot for chart in find(document.body, nodes.Chart)],
        "links": [link.url for link in find(document.prose, nodes.Link)],
        "formulas": [maths.tex for maths in find(document.prose, nodes.Maths)],
        **{name: getattr(document, name) for name in ("plans", "runs", "verdicts", "forecasts", "pins")},
    }


def _differences(stored: Document, derived: Document) -> list[str]:
    """Layout is left out, so that a later release may improve it."""
    expected = _computed(derived)
    parts = [part for part, value in _computed(stored).items() if value != expected[part]]
    if any(change.kind != "layout" for change in compare(stored, derived)):
        parts.append("words")
    return parts


def _contradictions(stored: Document, derived: Document) -> list[str]:
    """What can still be derived must be in the document, so that withdrawing one file excuses nothing else."""
    states = {(verdict.run, verdict.name): verdict.state for verdict in stored.verdicts}
    decided = [verdict for verdict in derived.verdicts if verdict.state != "untestable" and not verdict.earlier]
    agrees = {
        "numbers": _numbers(derived) <= _numbers(stored),
        "runs": [(run.entry, run.outputs) for run in stored.runs] == [(run.entry, run.outputs) for run in derived.runs],
        "verdicts": all(states.get((verdict.run, verdict.name)) == verdict.state for verdict in decided),
    }
    return [part for part, is_same in agrees.items() if not is_same]


def _is_mismatch(message: str) -> bool:
    """A number that the evidence contradicts. The value of a verdict whose result was withdrawn is only null."""
    return message.startswith("the paper says") and not message.endswith(" is null")


def _numbers(document: Document) -> Counter[tuple[str, str]]:
    numbers = find(document.prose, nodes.Number)
    return Counter((number.text, number.value) for number in numbers if number.origin != "given" and number.value)


def _rests_on_withdrawn(ledger: Ledger, document: Document) -> bool:
    """Itself, or through the findings that it quotes."""
    pending: list[Document | None] = [document]
    seen: set[str] = set()
    while pending:
        if (current := pending.pop()) is None:
            return True
        files = {plan.sha256 for plan in current.plans} | {out.sha256 for run in current.runs for out in run.outputs}
        if files & ledger.withdrawn:
            return True
        for quoted in {pin.version for pin in current.pins.values()} - seen:
            seen.add(quoted)
            pending.append(read_object(ledger, read_event(ledger, quoted, Version).data.document, Document))
    return False


def _check_changes(
    timeline: Timeline, version: Event[Version], stored: Document, name: str, problems: Problems
) -> None:
    """A correction must own up to all that it changed."""
    if not (replaced := timeline.replaced(version)):
        return
    shown = f"ledger/{object_path(version.data.correction or version.data.document)}"
    if not version.data.correction or not version.data.correction_type:
        problems.error(shown, f"{name} replaces an earlier version and records no correction", DISTRUST)
    elif correction := read_object(timeline.ledger, version.data.correction, Correction):
        said = {(change.before, change.after) for change in correction.changes}

        def is_owned_up(old: Document | None) -> bool:
            return old is None or {(change.before, change.after) for change in compare(old, stored)} <= said

        # After a merge, any of the rival versions may be the one that it was compared with.
        if not any(is_owned_up(timeline.document(event)) for event in replaced):
            problems.error(shown, f"{name} changed more than its correction records", DISTRUST)
