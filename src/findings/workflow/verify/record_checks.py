"""Whether a study's entries agree with one another: locks before runs, and every file that they name stored."""

from collections.abc import Iterator

from findings.base.problems import Problems
from findings.ledger.entry import entry_path, object_path
from findings.record.events import AdoptedHistory, Adoption, Finish, Lock, Output, Reproduction, Start, Version
from findings.study.timeline import Timeline

DISTRUST = "Do not rely on this finding; tell its authors."


def check_records(timeline: Timeline, number: str, problems: Problems) -> int:
    """Returns how many runs there are."""
    ledger = timeline.ledger

    def error(entry: str, message: str) -> None:
        problems.error(f"ledger/{object_path(ledger.entry(entry).details)}", message, DISTRUST, code="contradicted")

    locks = {event.hash for event in timeline.events(Lock)}
    starts = {event.hash for event in timeline.events(Start)}
    for start in timeline.events(Start):
        if start.data.lock not in locks or not timeline.follows(start.hash, start.data.lock):
            error(start.hash, f"a run of {number} began before its plan was locked")
    for end in timeline.events(Finish):
        if end.data.start not in starts or not timeline.follows(end.hash, end.data.start):
            error(end.hash, f"a run of {number} ended without a start")
    for digest in ledger.of_study(timeline.study or ""):
        if later := ledger.dated_after(dated := ledger.entry(digest)):
            message = f"an entry of {number} is dated {dated.time}, before one that it follows, of {later}"
            # Format 1 did not refuse to write such an entry, and what it filed stays verified.
            report = problems.note if dated.format == 1 else problems.error
            report(f"ledger/{entry_path(digest)}", message, "Do not rely on either date.", code="contradicted")
    for entry, files in _named_files(timeline):
        if not set(files) <= set(ledger.details(ledger.entry(entry)).objects):
            error(entry, f"an entry of {number} names a file that it does not store")
    return len(starts)


def _stored(outputs: list[Output]) -> list[str]:
    return [output.sha256 for output in outputs if output.stored or output.files is not None]


def _named_files(timeline: Timeline) -> Iterator[tuple[str, list[str]]]:
    """Only the objects that an entry lists are audited and published."""
    yield from ((e.hash, [e.data.sha256]) for e in timeline.events(Lock))
    yield from ((e.hash, [file.sha256 for file in e.data.inputs if file.stored]) for e in timeline.events(Start))
    yield from ((e.hash, _stored(e.data.outputs)) for e in timeline.events(Finish))
    yield from ((e.hash, _stored([e.data.output])) for e in timeline.events(Adoption))
    yield from ((e.hash, [e.data.history]) for e in timeline.events(AdoptedHistory))
    yield from ((e.hash, [e.data.report]) for e in timeline.events(Reproduction))
    for event in timeline.events(Version):
        version = event.data
        files = [version.document, version.paper, version.pdf, version.receipt, version.correction, version.statements]
        yield event.hash, [*filter(None, files), *version.typst.values(), *version.opened]
