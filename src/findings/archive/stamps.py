"""Which entries the ledger's time-stamps cover, and when they were made.

Every rebuild asks this, so it imports the schemas only once it has a stamp to read.
"""

from typing import TYPE_CHECKING, NamedTuple

from findings.base.snapshot import observed
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import entry_path
from findings.ledger.stamps import stamped_time
from findings.ledger.store import Ledger, WithdrawnError

if TYPE_CHECKING:
    from findings.record.events import Stamp


class Stamped(NamedTuple):
    time: str
    authority: str


def stamped_bytes(ledger: Ledger, stamp: "Stamp") -> tuple[bytes, list[str]]:
    """What a stamp is on, and the entries that it therefore covers."""
    from findings.study.timeline import ancestors

    if stamp.entry:
        ledger.entry(stamp.entry)
        return ledger.read_file(entry_path(stamp.entry)) or b"", list(ancestors(ledger, [stamp.entry]))
    data = ledger.object(stamp.checkpoint or "")
    checkpoint = Checkpoint.parse(data, "ledger/objects")
    # A merge can move the lines of a branch on which a checkpoint was stamped.
    return data, list(ledger.log)[: checkpoint.size] if ledger.holds(checkpoint) else []


def readable_stamps(ledger: Ledger) -> list["Stamp"]:
    if not (entries := [entry for entry in ledger.of_kind("stamp") if ledger.has(ledger.entry(entry).details)]):
        return []
    from findings.record.events import Stamp
    from findings.study.timeline import read_event

    return [read_event(ledger, entry, Stamp).data for entry in entries]


@observed
def stamps(ledger: Ledger) -> dict[str, Stamped]:
    """For each entry that a time-stamp covers, the earliest."""
    found: dict[str, Stamped] = {}
    for stamp in readable_stamps(ledger):
        try:
            message, covered = stamped_bytes(ledger, stamp)
            stamped = Stamped(stamped_time(ledger.object(stamp.reply), message), stamp.authority)
        except WithdrawnError:
            continue
        found |= {entry: stamped for entry in covered if entry not in found or stamped.time < found[entry].time}
    return found


@observed
def stamps_of(ledger: Ledger, study: str) -> dict[str, Stamped]:
    return {entry: stamps(ledger)[entry] for entry in ledger.of_study(study) if entry in stamps(ledger)}
