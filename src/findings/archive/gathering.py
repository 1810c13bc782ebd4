"""Gathering what the ledger says around a finding."""

from base64 import b64encode
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from findings.archive.catalogue import cards, describe, said_of, standing_of
from findings.archive.dossier import Dossier, Filing, Neighbour
from findings.archive.drawn_numbers import with_unchecked_named
from findings.archive.quoting import quoted_version
from findings.archive.revision import Revised
from findings.archive.stamps import stamps_of
from findings.archive.striking import struck
from findings.base.snapshot import observed, remembered
from findings.base.stored import from_data, to_data
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.merkle import Tree
from findings.ledger.store import Ledger
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.events import Reproduction, Withdrawal
from findings.record.nodes import Number, find
from findings.study.closed import is_public
from findings.study.members import PublicFolder, hashes_within, public_folder
from findings.study.retractions import histories
from findings.study.timeline import Timeline, read_event, read_object


@observed
def _checkpoints(ledger: Ledger) -> dict[str, tuple[str, list[str]]]:
    tree, found, log = Tree(), {}, ledger.log
    for position in ledger.index.kinds.get("version", []):
        proof = tree.extend(log.leaves(tree.size, position)).prove_next_inclusion()
        tree.extend(log.leaves(position, position + 1))
        checkpoint = Checkpoint(ledger.origin, tree.size, tree.root())
        found[log[position]] = (str(checkpoint), [b64encode(node).decode() for node in proof])
    return found


@observed
def checkpoint_of(ledger: Ledger, version: str) -> tuple[str, list[str]]:
    """The checkpoint that ends with a version's entry, and the proof that it does."""
    return _checkpoints(ledger)[version]


@observed
def _neighbour(ledger: Ledger, study: str) -> Neighbour | None:
    card = cards(ledger).get(study)
    return Neighbour(card.number, card.title, standing_of(ledger, study)) if card else None


@remembered
def _revision_data(ledger: Ledger, entry: str) -> dict[str, Any]:
    # Imported late, like plans: a finding that was never corrected needs none of it.
    from findings.archive.revising import revise

    timeline = Timeline(ledger, ledger.entry(entry).study)
    counts = {event.hash: count for count, event in timeline.versions.items()}
    version = timeline.versions[counts[entry]]
    correction = read_object(ledger, version.data.correction or "", Correction)
    if not correction or not (replaced := timeline.replaced(version)) or not (new := timeline.document(version)):
        return {}
    return to_data(revise(timeline.document(replaced[-1]), new, correction.changes, counts[replaced[-1].hash]))


@observed
def _revision(ledger: Ledger, entry: str) -> Revised | None:
    return from_data(Revised, data, ".findings") if (data := _revision_data(ledger, entry)) else None


def closed_results(ledger: Ledger, study: str | None, document: Document) -> set[str]:
    owned = [(study, document.outputs), *((pin.study, pin.outputs) for pin in document.pins.values())]
    outputs = [(output.sha256, is_public(ledger, owner, output)) for owner, own in owned for output in own]
    return {digest for digest, _ in outputs} - {digest for digest, is_open in outputs if is_open}


def public_folders(
    ledger: Ledger, study: str | None, document: Document, opening: Mapping[str, bytes] | None = None
) -> dict[str, PublicFolder]:
    """Its current folders and those that it quotes, by the names that its numbers give as their sources."""
    return {
        name: public_folder(ledger, document.study_of(name) or study, output, None if "." in name else opening)
        for name, output in document.named_results.items()
        if output.files is not None
    }


def access_of(timeline: Timeline, dossier: Dossier, opening: Mapping[str, bytes] | None = None) -> Dossier:
    """Fill in which of its results are closed. `opening` has the objects that the next version makes public."""
    ledger, document = timeline.ledger, dossier.document
    dossier.folders = public_folders(ledger, timeline.study, document, opening)
    dossier.closed = closed_results(ledger, timeline.study, document) - (opening or {}).keys()
    named = document.named_results
    dossier.closed |= {named[name].sha256 for name, folder in dossier.folders.items() if folder.closed}
    dossier.closed -= ledger.withdrawn
    return dossier


def gather(
    timeline: Timeline,
    number: str,
    document: Document,
    version: int | None,
    *,
    cited: bool = False,
    opening: Mapping[str, bytes] | None = None,
    filing: Filing | None = None,
) -> Dossier:
    """Of a filed version; of the next, `filing`, which all entries so far belong to; or, with no version, of a draft.

    With `cited`, each version has its checkpoint, which costs a pass over the log.
    """
    # Imported late: a build that finds nothing changed asks this module's questions, and must not pay for plans.
    from findings.study.forecasts import score

    ledger, study = timeline.ledger, timeline.study or ""
    dossier = Dossier(study, number, document, version, rivals=timeline.rivals if version in timeline.versions else [])
    for count, event in timeline.versions.items():
        stored = event.data
        correction = read_object(ledger, stored.correction, Correction) if stored.correction else None
        proof = checkpoint_of(ledger, event.hash) if cited else ("", [])
        dossier.filings.append(
            Filing(
                count, event.time, event.hash, stored.pdf, stored.correction_type, correction, *proof, stored.retracts
            )
        )
        if correction and (revision := _revision(ledger, event.hash)):
            dossier.revisions[count] = revision
    dossier.filings += [filing] if filing else []
    is_filed = version in timeline.versions
    dossier.histories = histories(timeline.filed if is_filed else timeline)
    if is_filed:
        dossier.unfiled = Counter(e.kind for e in timeline.since_filed() if e.kind in ("lock", "start", "adopt"))
    card = describe(document, study, number)
    # Nothing can cite a study that was never filed, so such a one need not read the other findings.
    if timeline.versions or card.mentions:
        dossier.said_of = said_of(ledger, study)
        others = [remark.study for remark in (*card.mentions, *dossier.said_of)]
        dossier.neighbours = {
            other: known for other in (*others, study) if other and (known := _neighbour(ledger, other))
        }
    read = {name for number in find(document.prose if document.pins else [], Number) for name in number.sources}
    for name, pin in document.pins.items():
        used = {output.name for output in pin.outputs if f"{name}.{output.name}" in read}
        dossier.quoted[name] = quoted_version(ledger, pin, used)
    dossier.stamps = stamps_of(ledger, study) if study else {}
    access_of(timeline, dossier, opening)
    dossier.scores = score(document.forecasts)
    dossier.reproductions = [(event.time, event.data) for event in timeline.events(Reproduction)]
    quoted = {own for pin in document.pins.values() for output in pin.outputs for own in hashes_within(ledger, output)}
    for digest in ledger.of_kind("withdraw"):
        event_ = read_event(ledger, digest, Withdrawal)
        if ledger.entry(digest).study == study or event_.data.object in quoted:
            dossier.withdrawals.setdefault(event_.data.object, (event_.time, event_.data.reason))
    return replace(dossier, document=struck(with_unchecked_named(document), dossier.retracted_parts))
