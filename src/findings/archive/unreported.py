"""Work that the ledger records and no filed version reports."""

from collections import Counter

from findings.archive.catalogue import cards
from findings.base.deferred import dataclass
from findings.ledger.store import Ledger
from findings.study.timeline import Timeline


@dataclass
class Unfiled:
    number: str
    since: str
    locks: int
    starts: int
    adoptions: int


def unreported(ledger: Ledger) -> list[Unfiled]:
    """Of each study that was never filed, and of each that has gone on since its latest version."""
    filed, found = cards(ledger), []
    for study, number in ledger.index.numbers.items():
        if study not in filed or filed[study].has_unfiled_entries:
            entries = Timeline(ledger, study).since_filed()
            kinds = Counter(entry.kind for entry in entries)
            if kinds["lock"] + kinds["start"] + kinds["adopt"]:
                found.append(Unfiled(number, entries[0].time, kinds["lock"], kinds["start"], kinds["adopt"]))
    return found
