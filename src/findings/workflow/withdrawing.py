"""Deleting what must legally go, and leaving a tombstone that says so."""

import re
import shutil

from findings.base.problems import refusal
from findings.ledger.index import WHOLE_LEDGER
from findings.ledger.store import Ledger
from findings.record.events import Adoption, Finish, Version, Withdrawal
from findings.record.nodes import Image, find
from findings.record.timeline import Event, Timeline
from findings.render.figures import figure_file
from findings.workflow.workspace import Where, Workspace


def withdraw(digest: str, reason: str, *, workspace: Where = None) -> list[str]:
    """Withdraw an object, named by the start of its hash, and the objects that repeat it. Returns their hashes."""
    place, prefix = Workspace(workspace), digest.lower().rpartition("/")[2]
    if not re.fullmatch("[0-9a-f]{8,64}", prefix) or not reason.strip():
        hint = "Give eight or more digits of the hash, as `findings log` shows it, and a --reason."
        raise refusal("ledger/objects", "a withdrawal needs a hash and a reason", hint)
    with place.writing() as ledger:
        timelines = [Timeline(ledger, study or None, ledger.of_study(study)) for study in ledger.index.studies]
        held = {timeline.study or WHOLE_LEDGER: _objects(ledger, timeline) for timeline in timelines}
        found = {stored for objects in held.values() for known, stored in objects.items() if known.startswith(prefix)}
        if len(found) != 1:
            hint = "Plans, code, results, papers, figures and PDFs can be withdrawn; entries and their details cannot."
            raise refusal("ledger/objects", f"{len(found)} stored files have a hash that starts {prefix}", hint)
        doomed = found.union(*(_copies(timeline, min(found)) for timeline in timelines))
        # The named object goes last, so that repeating a withdrawal that was cut off finishes it.
        for gone in sorted(doomed, key=lambda name: (name in found, name)):
            for timeline in timelines:
                said = {event.data.object for event in timeline.events(Withdrawal)}
                if gone in held[timeline.study or WHOLE_LEDGER] and gone not in said:
                    ledger.append(Withdrawal.kind, timeline.study, Withdrawal(gone, " ".join(reason.split())))
        ledger.delete_withdrawn()
    for derived in ("cache", "preview", "failed"):
        shutil.rmtree(place.scratch / derived, ignore_errors=True)
    return sorted(doomed)


def _objects(ledger: Ledger, timeline: Timeline) -> dict[str, str]:
    """A study's objects, each also under the hash that its file had before paths were cut."""
    outputs = [output for event in timeline.events(Finish) for output in event.data.outputs]
    outputs += [event.data.output for event in timeline.events(Adoption)]
    stored = {name: name for entry in timeline.hashes for name in ledger.details(ledger.entry(entry)).objects}
    return {output.original: output.sha256 for output in outputs} | stored


def _copies(timeline: Timeline, digest: str) -> set[str]:
    """A PDF embeds results and figures; a paper's words recur in its document, its Typst and the next correction."""
    doomed, versions = {digest}, list(timeline.versions.values())
    gone = [version for version in versions if digest in (version.data.paper, version.data.document)]
    for version in versions:
        stored = version.data
        if version in gone:
            doomed |= {stored.paper, stored.document}
        if stored.correction and any(other in gone for other in (version, *timeline.replaced(version))):
            doomed.add(stored.correction)
        doomed |= _conversions(timeline, version, digest)
    quotes_a_correction = False
    for stored in (version.data for version in versions):
        quotes_a_correction |= stored.correction in doomed
        if quotes_a_correction or stored.document in doomed:
            doomed |= {source for name, source in stored.typst.items() if re.fullmatch(r"F\d+\.typ", name)}
        if not doomed.isdisjoint(stored.typst.values()):
            doomed.add(stored.pdf)
    return doomed


def _conversions(timeline: Timeline, version: Event[Version], digest: str) -> set[str]:
    """A figure given as a PDF is also stored as the SVG that was drawn from it."""
    document = timeline.document(version)
    files = {figure_file(image) for image in find(document.prose if document else [], Image) if image.sha256 == digest}
    return {source for name, source in version.data.typst.items() if name in files}
