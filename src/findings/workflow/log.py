"""What the ledger holds, a line an entry."""

from collections.abc import Iterator
from functools import cache, partial

from findings.base.deferred import dataclass
from findings.record.events import Adoption, Finish, Lock, Start, Withdrawal
from findings.study.timeline import Timeline, read_event
from findings.workspace.folder import Where, Workspace, as_number


@dataclass
class LogLine:
    line: int
    entry: str
    time: str
    number: str
    kind: str
    summary: str


def log(number: str | None = None, *, last: int | None = None, workspace: Where = None) -> Iterator[LogLine]:
    """The ledger's entries, or one study's, oldest first."""
    ledger = Workspace(workspace).ledger
    positions: range | list[int] = range(ledger.index.tree.size)
    if number:
        study = ledger.study_numbered(as_number(number)) or Workspace(workspace).study(number).timeline.study
        positions = ledger.index.studies[study] if study else []
    timeline_of = cache(partial(Timeline, ledger))
    for position in positions[-last:] if last else positions:
        entry = ledger.entry(digest := ledger.log[position])
        number = ledger.index.numbers.get(entry.study or "", "")
        yield LogLine(position + 1, digest, entry.time, number, entry.kind, _summary(timeline_of(entry.study), digest))


def _summary(timeline: Timeline, digest: str) -> str:
    ledger = timeline.ledger
    entry = ledger.entry(digest)
    match entry.kind:
        case "number":
            return f"numbered {entry.number}"
        case "lock":
            lock = read_event(ledger, digest, Lock).data
            return f"locked {lock.plan} {lock.sha256[:12]}"
        case "start":
            return f"began a run of {read_event(ledger, read_event(ledger, digest, Start).data.lock, Lock).data.plan}"
        case "finish":
            end = read_event(ledger, digest, Finish).data
            return f"run {end.state}" + "".join(f", {output.name} {output.sha256[:12]}" for output in end.outputs)
        case "adopt":
            output = read_event(ledger, digest, Adoption).data.output
            return f"adopted {output.name} {output.sha256[:12]}"
        case "version":
            versions = timeline.versions
            count, version = next((count, event.data) for count, event in versions.items() if event.hash == digest)
            what = f", correction of {version.correction_type}" if version.correction_type else ""
            what = f", retraction of {', '.join(version.retracts)}" if version.retracts else what
            return f"filed version {count}{what}, paper {version.paper[:12]}, PDF {version.pdf[:12]}"
        case "withdraw":
            gone = read_event(ledger, digest, Withdrawal).data
            return f"withdrew {gone.object[:12]}: {gone.reason}"
    return {"history": "adopted history", "stamp": "time-stamped", "reproduction": "recorded a reproduction"}.get(
        entry.kind, ""
    )
