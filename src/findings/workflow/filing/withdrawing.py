"""Deleting what must legally go, and leaving a tombstone that says so."""

import posixpath
import re
import shutil
from dataclasses import field, replace
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.files import as_text, sha256, sha256_file
from findings.base.problems import refusal
from findings.base.stored import to_json
from findings.ledger.store import Ledger
from findings.ledger.writer import Writer
from findings.record.correction import Correction
from findings.record.events import Adoption, Finish, Output, Reproduction, Version, Withdrawal
from findings.record.nodes import Image, find
from findings.record.words import listed
from findings.render.figures import figure_file
from findings.study.closed import PRIVATE
from findings.study.members import hashes_within
from findings.study.timeline import BYLINE, Event, Timeline, read_event, read_object
from findings.workflow.filing.redacting import Redaction, redact, still_true_of
from findings.workflow.filing.withdrawn_files import file_hashes, folders_of, forget_names, going_with
from findings.workspace.exports import delete_exports
from findings.workspace.folder import Where, Workspace


class Withdrawn(list[str]):
    """The hashes of the files that were deleted."""

    def __init__(self) -> None:
        self.removed: list[str] = []
        """What was taken out of filed versions and of exports."""
        self.remaining: list[str] = []
        """What their authors typed, which stays."""


@dataclass
class _Doom:
    """Everything that one withdrawal deletes."""

    digest: str
    objects: dict[str, bytes | None] = field(default_factory=dict)
    """Each with what replaces it, if anything."""
    documents: set[str] = field(default_factory=set)
    studies: set[str] = field(default_factory=set)
    report: Withdrawn = field(default_factory=Withdrawn)
    contents: set[str] = field(default_factory=set)
    """The hashes of a folder's files."""

    def add(self, *hashes: str) -> None:
        self.objects |= dict.fromkeys(hashes)


def withdraw(digest: str, reason: str, *, workspace: Where = None) -> Withdrawn:
    """Withdraw a file, named by the start of its hash, and what repeats it or was drawn from it."""
    place, prefix = Workspace(workspace), digest.lower().rpartition("/")[2].removeprefix("#")
    if not re.fullmatch("[0-9a-f]{8,64}", prefix) or not reason.strip():
        hint = "Give eight or more digits of the hash, as `findings log` shows it, and a --reason."
        raise refusal("ledger/objects", "a withdrawal needs a hash and a reason", hint)
    with place.writing() as ledger:
        held = [pair for timeline in _timelines(ledger) for pair in _known_hashes(timeline)]
        in_folders = [pair for t in _timelines(ledger) for folder in folders_of(t) for pair in file_hashes(folder)]
        meant = dict(in_folders)
        found = {meant.get(stored, stored) for known, stored in held + in_folders if known.startswith(prefix)}
        held += in_folders
        if len(found) != 1:
            hint = "Plans, code, results, papers, figures and PDFs can be withdrawn; entries and their details cannot."
            raise refusal("ledger/objects", f"{len(found)} stored files have a hash that starts {prefix}", hint)
        doom = _delete(ledger, found.pop(), " ".join(as_text(reason, "--reason").split()))
        _clear_copies(place, doom, {known for known, stored in held if stored in doom.contents})
    doom.report += sorted(doom.objects)
    return doom.report


def finish_withdrawals(place: Workspace, ledger: Writer) -> None:
    """After a merge: a branch that did not know of a withdrawal may have stored copies of its own."""
    for tombstone in list(ledger.of_kind(Withdrawal.kind)):
        withdrawal, before = read_event(ledger, tombstone, Withdrawal).data, len(ledger.log)
        if not withdrawal.replacement:
            doom = _delete(ledger, withdrawal.object, withdrawal.reason)
            if len(ledger.log) > before or (place.root / PRIVATE / "results" / doom.digest).exists():
                _clear_copies(place, doom, {doom.digest})
    forget_names(place.root, ledger.withdrawn)


def _delete(ledger: Writer, digest: str, reason: str) -> _Doom:
    """The object and its copies, with a tombstone in each study that stored one."""
    timelines, doom = _timelines(ledger), _Doom(digest, {digest: None})
    folders = {timeline: folders_of(timeline) for timeline in timelines}
    buried, doom.contents = going_with(digest, [folder for own in folders.values() for folder in own])
    doom.add(*buried)
    for timeline in timelines:
        _add_copies(timeline, doom, {digest, *buried})
    known = {
        timeline: {stored for _, stored in _known_hashes(timeline)}
        | {own for folder in folders[timeline] for pair in file_hashes(folder) for own in pair}
        for timeline in timelines
    }
    unsaid = [
        (gone, timeline.study)
        for timeline in timelines
        for gone in (doom.objects.keys() & known[timeline])
        - {event.data.object for event in timeline.events(Withdrawal)}
    ]
    # The documents are what tell which files to delete, so they go late, and the named object last. Then repeating a
    # withdrawal that was cut off finishes it.
    for gone, study in sorted(unsaid, key=lambda pair: (pair[0] == digest, pair[0] in doom.documents, pair[0])):
        replacement = doom.objects[gone]
        event = Withdrawal(gone, reason, sha256(replacement) if replacement else None)
        ledger.append(Withdrawal.kind, study, event, [replacement] if replacement else [])
    ledger.delete_withdrawn()
    return doom


def _clear_copies(place: Workspace, doom: _Doom, hashes: set[str]) -> None:
    """Those that this program made outside the ledger. What other failed runs wrote is not touched."""
    for derived in ("cache", "preview"):
        shutil.rmtree(place.scratch / derived, ignore_errors=True)
    forget_names(place.root, place.ledger.withdrawn)
    for file in (place.root / PRIVATE).glob("results/*"):
        if file.name in hashes:
            file.unlink()
    for file in filter(Path.is_file, (place.root / PRIVATE).glob("failed/**/*")):
        if sha256_file(file) in hashes:
            file.unlink()
    for number in sorted(doom.studies):
        doom.report.removed += [f"exports/{number}/{name}" for name in delete_exports(place.root / "exports" / number)]


def _timelines(ledger: Ledger) -> list[Timeline]:
    return [Timeline(ledger, study or None, ledger.of_study(study)) for study in ledger.index.studies]


def _outputs(timeline: Timeline) -> list[Output]:
    outputs = [output for event in timeline.events(Finish) for output in event.data.outputs]
    return outputs + [event.data.output for event in timeline.events(Adoption)]


def _known_hashes(timeline: Timeline) -> list[tuple[str, str]]:
    """A study's objects and closed results, each under its own hash and under that of its working file."""
    ledger = timeline.ledger
    pairs = [(name, name) for entry in timeline.hashes for name in ledger.details(ledger.entry(entry)).objects]
    pairs += [(known, output.sha256) for output in _outputs(timeline) for known in (output.original, output.sha256)]
    for version in timeline.versions.values():
        watched = version.data.watched
        pairs += [(watched["paper.md"], version.data.paper)] if "paper.md" in watched else []
        if any(not path.endswith((".md", ".yaml", ".bib", ".toml")) for path in watched) and (
            document := timeline.document(version)
        ):
            images = ((posixpath.normpath(image.path), image.sha256) for image in find(document.prose, Image))
            pairs += [(watched[path], digest) for path, digest in images if path in watched]
    return pairs


def _add_copies(timeline: Timeline, doom: _Doom, results: set[str]) -> None:
    """A PDF embeds results and figures; a paper's words recur in its document, its Typst and the next correction."""
    ledger, digest = timeline.ledger, doom.digest
    tombstones = [event.hash for event in timeline.events(Withdrawal) if event.data.object == digest]
    # A version filed after the withdrawal was made without the object.
    versions = {n: v for n, v in timeline.versions.items() if not any(timeline.follows(v.hash, t) for t in tombstones)}
    gone = [
        v for v in versions.values() if digest in (v.data.paper, v.data.document, ledger.standing_for(v.data.document))
    ]
    redacted = {v.hash: found for v in versions.values() if v not in gone and (found := redact(timeline, v, results))}
    number, quotes_it = ledger.index.numbers.get(timeline.study or "", ""), False
    for count, version in versions.items():
        stored, related = version.data, [version, *timeline.replaced(version)]
        if version in gone:
            texts = (stored.paper, stored.document, stored.statements or stored.document)
            doom.add(*texts, *map(ledger.standing_for, texts))
        if redaction := redacted.get(version.hash):
            _add_redaction(timeline, version, redaction, doom, f"{number} version {count}")
        if stored.correction and any(other in gone for other in related):
            doom.add(stored.correction, ledger.standing_for(stored.correction))
        elif stored.correction and any(other.hash in redacted for other in related):
            documents = [redacted[v.hash].document if v.hash in redacted else timeline.document(v) for v in related]
            correction = read_object(ledger, stored.correction, Correction)
            if correction and (kept := still_true_of(correction, list(filter(None, documents)))) != correction:
                doom.objects[ledger.standing_for(stored.correction)] = to_json(kept, 1)
        quotes_it |= bool(stored.correction) and ledger.standing_for(stored.correction or "") in doom.objects
        _add_conversions(timeline, version, doom)
        if (
            quotes_it or version in gone or (redaction and redaction.removed)
        ) and stored.typst_source not in ledger.withdrawn:
            # Format 1 has its authors and licence nowhere else.
            byline = (
                b""
                if stored.statements or version in gone
                else b"".join(BYLINE.findall(ledger.object(stored.typst_source)))
            )
            doom.objects.setdefault(stored.typst_source, byline or None)
        if _lists_a_file(timeline, version, results):
            doom.add(stored.typst_source)
        if not doom.objects.keys().isdisjoint(stored.typst.values()):
            doom.add(stored.pdf)
            doom.studies.add(number)
    if redacted or any(results.intersection(hashes_within(ledger, output)) for output in _outputs(timeline)):
        doom.studies.add(number)
    for event in timeline.events(Reproduction):
        if event.data.version in redacted and event.data.numbers_different:
            doom.add(event.data.report)


def _lists_a_file(timeline: Timeline, version: Event[Version], records: set[str]) -> bool:
    """Its Typst source names the open files of its folders."""
    ledger, document = timeline.ledger, timeline.document(version)
    public = {digest for event in timeline.until(version.hash).events(Version) for digest in event.data.opened}
    folders = [output for output, _ in document.results.values() if output.files is not None] if document else []
    return any(records & public & set(hashes_within(ledger, output)[1:]) for output in folders)


def _add_redaction(timeline: Timeline, version: Event[Version], redaction: Redaction, doom: _Doom, name: str) -> None:
    ledger, stored = timeline.ledger, version.data
    doom.objects[ledger.standing_for(stored.document)] = document = to_json(redaction.document)
    doom.documents.add(ledger.standing_for(stored.document))
    if stored.statements and redaction.statements:
        stated = replace(redaction.statements, document=sha256(document))
        doom.objects[ledger.standing_for(stored.statements)] = to_json(stated, defaults=False)
    doom.add(*(stored.typst[file] for file in map(figure_file, redaction.charts) if file in stored.typst))
    if redaction.removed:
        doom.report.removed.append(f"{name}: {listed(list(dict.fromkeys(redaction.removed)))}")
    if redaction.remaining:
        said = listed(list(dict.fromkeys(redaction.remaining)))
        doom.report.remaining.append(f"{name}, paper {stored.paper[:12]}: {said}")


def _add_conversions(timeline: Timeline, version: Event[Version], doom: _Doom) -> None:
    """A figure given as a PDF is also stored as the SVG that was drawn from it."""
    if doom.digest in timeline.ledger.details(timeline.ledger.entry(version.hash)).objects:
        document = timeline.document(version)
        images = (image for image in find(document.prose if document else [], Image) if image.sha256 == doom.digest)
        doom.add(*(version.data.typst[file] for file in map(figure_file, images) if file in version.data.typst))
