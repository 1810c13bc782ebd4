"""Gathering what the ledger says around a finding."""

from base64 import b64encode
from collections import Counter
from functools import cached_property

from findings.archive.catalogue import Card, Catalogue, describe, histories
from findings.archive.dossier import Dossier, Filing, Neighbour, Stamped
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path
from findings.ledger.merkle import Tree
from findings.ledger.stamps import stamped_time
from findings.ledger.store import Ledger, WithdrawnError
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.events import Reproduction, Stamp, Withdrawal
from findings.study.timeline import Event, Timeline, ancestors, read_event, read_object


def stamped_bytes(ledger: Ledger, stamp: Stamp) -> tuple[bytes, list[str]]:
    """What a stamp is on, and the entries that it therefore covers."""
    if stamp.entry:
        ledger.entry(stamp.entry)
        return ledger.read_file(entry_path(stamp.entry)) or b"", list(ancestors(ledger, [stamp.entry]))
    data = ledger.object(stamp.checkpoint or "")
    checkpoint = Checkpoint.parse(data, "ledger/objects")
    # A merge can move the lines of a branch on which a checkpoint was stamped.
    return data, list(ledger.log)[: checkpoint.size] if ledger.holds(checkpoint) else []


def readable_stamps(ledger: Ledger) -> list[Event[Stamp]]:
    return [read_event(ledger, h, Stamp) for h in ledger.of_kind("stamp") if ledger.has(ledger.entry(h).details)]


class Archive:
    def __init__(self, ledger: Ledger, *, with_checkpoints: bool = False) -> None:
        self.ledger = ledger
        self.catalogue = Catalogue(ledger)
        self.with_checkpoints = with_checkpoints

    @cached_property
    def stamps(self) -> dict[str, Stamped]:
        """For each entry that a time-stamp covers, the earliest."""
        found: dict[str, Stamped] = {}
        for event in readable_stamps(self.ledger):
            try:
                message, covered = stamped_bytes(self.ledger, event.data)
                stamped = Stamped(stamped_time(self.ledger.object(event.data.reply), message), event.data.authority)
            except WithdrawnError:
                continue
            found |= {entry: stamped for entry in covered if entry not in found or stamped.time < found[entry].time}
        return found

    @cached_property
    def checkpoints(self) -> dict[str, tuple[str, list[str]]]:
        """For each version, the checkpoint that ends with it and the proof that it does."""
        tree, found, log = Tree(), {}, self.ledger.log
        for position in self.ledger.index.kinds.get("version", []) if self.with_checkpoints else ():
            proof = tree.extend(log.leaves(tree.size, position)).prove_next_inclusion()
            tree.extend(log.leaves(position, position + 1))
            checkpoint = Checkpoint(self.ledger.origin, tree.size, tree.root())
            found[log[position]] = (str(checkpoint), [b64encode(node).decode() for node in proof])
        return found

    def neighbours(self, card: Card) -> dict[str, Neighbour]:
        cards = self.catalogue.cards
        studies = [mention.study for mention in (*card.mentions, *self.catalogue.said_of(card.study))]
        known = [cards[study] for study in (*studies, card.study) if study in cards]
        return {
            other.study: Neighbour(other.number, other.title, self.catalogue.standing(other.study)) for other in known
        }

    def dossier(self, timeline: Timeline, number: str, document: Document, version: int | None) -> Dossier:
        """Of a filed version; of the next one, which all entries so far belong to; or, with no version, of a draft."""
        study = timeline.study or ""
        dossier = Dossier(
            study, number, document, version, rivals=timeline.rivals if version in timeline.versions else []
        )
        for count, event in timeline.versions.items():
            stored = event.data
            correction = read_object(self.ledger, stored.correction, Correction) if stored.correction else None
            proof = self.checkpoints.get(event.hash, ("", []))
            dossier.filings.append(
                Filing(count, event.time, event.hash, stored.pdf, stored.correction_type, correction, *proof)
            )
        is_filed = version in timeline.versions
        dossier.histories = histories(timeline.filed if is_filed else timeline)
        if is_filed:
            dossier.unfiled = Counter(e.kind for e in timeline.since_filed() if e.kind in ("lock", "start", "adopt"))
        card = describe(document, study, number)
        # Nothing can cite a study that was never filed, so such a one need not read the other findings.
        if timeline.versions or card.mentions:
            dossier.said_of, dossier.neighbours = self.catalogue.said_of(study), self.neighbours(card)
        dossier.stamps = {entry: self.stamps[entry] for entry in timeline.hashes if entry in self.stamps}
        dossier.reproductions = [(event.time, event.data) for event in timeline.events(Reproduction)]
        quoted = {output.sha256 for pin in document.pins.values() for output in pin.outputs}
        for digest in self.ledger.of_kind("withdraw"):
            event_ = read_event(self.ledger, digest, Withdrawal)
            if self.ledger.entry(digest).study == study or event_.data.object in quoted:
                dossier.withdrawals.setdefault(event_.data.object, (event_.time, event_.data.reason))
        return dossier
