"""Deleting what must legally go, and leaving a tombstone that says so."""

import re
import shutil

from findings.base.problems import refusal
from findings.ledger.store import Ledger
from findings.ledger.writer import Writer
from findings.record.events import Adoption, Finish, Version, Withdrawal
from findings.record.nodes import Image, find
from findings.render.figures import figure_file
from findings.study.timeline import Event, Timeline, read_event
from findings.workspace.folder import Where, Workspace


def withdraw(digest: str, reason: str, *, workspace: Where = None) -> list[str]:
    """Withdraw an object, named by the start of its hash, and the objects that repeat it. Returns their hashes."""
    place, prefix = Workspace(workspace), digest.lower().rpartition("/")[2]
    if not re.fullmatch("[0-9a-f]{8,64}", prefix) or not reason.strip():
        hint = "Give eight or more digits of the hash, as `findings log` shows it, and a --reason."
        raise refusal("ledger/objects", "a withdrawal needs a hash and a reason", hint)
    with place.writing() as ledger:
        held = (_objects(ledger, timeline) for timeline in _timelines(ledger))
        found = {stored for objects in held for known, stored in objects.items() if known.startswith(prefix)}
        if len(found) != 1:
            hint = "Plans, code, results, papers, figures and PDFs can be withdrawn; entries and their details cannot."
            raise refusal("ledger/objects", f"{len(found)} stored files have a hash that starts {prefix}", hint)
        doomed = _delete(ledger, found.pop(), " ".join(reason.split()))
    _clear_scratch(place)
    return sorted(doomed)


def finish_withdrawals(place: Workspace, ledger: Writer) -> None:
    """After a merge: a branch that did not know of a withdrawal may have stored copies of its own."""
    before = len(ledger.log)
    for tombstone in ledger.of_kind(Withdrawal.kind):
        withdrawal = read_event(ledger, tombstone, Withdrawal).data
        _delete(ledger, withdrawal.object, withdrawal.reason)
    if len(ledger.log) > before:
        _clear_scratch(place)


def _delete(ledger: Writer, digest: str, reason: str) -> set[str]:
    """The object and its copies, with a tombstone in each study that stored one."""
    timelines = _timelines(ledger)
    doomed = {digest}.union(*(_copies(timeline, digest) for timeline in timelines))
    unsaid = [
        (gone, timeline.study)
        for timeline in timelines
        for gone in (doomed & _objects(ledger, timeline).keys()) - {e.data.object for e in timeline.events(Withdrawal)}
    ]
    # The named object goes last, so that repeating a withdrawal that was cut off finishes it.
    for gone, study in sorted(unsaid, key=lambda pair: (pair[0] == digest, pair[0])):
        ledger.append(Withdrawal.kind, study, Withdrawal(gone, reason))
    ledger.delete_withdrawn()
    return doomed


def _clear_scratch(place: Workspace) -> None:
    for derived in ("cache", "preview", "failed"):
        shutil.rmtree(place.scratch / derived, ignore_errors=True)


def _timelines(ledger: Ledger) -> list[Timeline]:
    return [Timeline(ledger, study or None, ledger.of_study(study)) for study in ledger.index.studies]


def _objects(ledger: Ledger, timeline: Timeline) -> dict[str, str]:
    """A study's objects, each also under the hash that its file had before paths were cut."""
    outputs = [output for event in timeline.events(Finish) for output in event.data.outputs]
    outputs += [event.data.output for event in timeline.events(Adoption)]
    stored = {name: name for entry in timeline.hashes for name in ledger.details(ledger.entry(entry)).objects}
    return {output.original: output.sha256 for output in outputs} | stored


def _copies(timeline: Timeline, digest: str) -> set[str]:
    """A PDF embeds results and figures; a paper's words recur in its document, its Typst and the next correction."""
    tombstones = [event.hash for event in timeline.events(Withdrawal) if event.data.object == digest]
    doomed = {digest}
    # A version filed after the withdrawal was made without the object.
    versions = [v for v in timeline.versions.values() if not any(timeline.follows(v.hash, t) for t in tombstones)]
    gone = [version for version in versions if digest in (version.data.paper, version.data.document)]
    for version in versions:
        stored = version.data
        if version in gone:
            doomed |= {stored.paper, stored.document, stored.statements or stored.document}
        if stored.correction and any(other in gone for other in (version, *timeline.replaced(version))):
            doomed.add(stored.correction)
        doomed |= _conversions(timeline, version, digest)
    quotes_a_correction = False
    for stored in (version.data for version in versions):
        quotes_a_correction |= stored.correction in doomed
        if quotes_a_correction or stored.document in doomed:
            doomed.add(stored.typst_source)
        if not doomed.isdisjoint(stored.typst.values()):
            doomed.add(stored.pdf)
    return doomed


def _conversions(timeline: Timeline, version: Event[Version], digest: str) -> set[str]:
    """A figure given as a PDF is also stored as the SVG that was drawn from it."""
    if digest not in timeline.ledger.details(timeline.ledger.entry(version.hash)).objects:
        return set()
    document = timeline.document(version)
    files = {figure_file(image) for image in find(document.prose if document else [], Image) if image.sha256 == digest}
    return {source for name, source in version.data.typst.items() if name in files}
