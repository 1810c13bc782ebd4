"""A filed version's source through today's reader. What this finds is never a reason to distrust the version."""

from itertools import dropwhile

from findings.base.files import decode
from findings.document.analysis import Analysis, analyse
from findings.document.stored_library import StoredLibrary
from findings.ledger.entry import object_path
from findings.manuscript.conventions import Conventions
from findings.manuscript.text import Source
from findings.record.document import Document
from findings.record.events import Version
from findings.study.closed import closed_sources
from findings.study.evidence import Evidence
from findings.study.timeline import Event, Timeline
from findings.study.verdicts import Verdicts


def reread(timeline: Timeline, version: Event[Version], number: str, stored: Document) -> Analysis:
    shown = f"ledger/{object_path(version.data.paper)}"
    source = Source(decode(timeline.ledger.object(version.data.paper), shown), shown)
    analysis = analyse(
        source,
        Verdicts(Evidence.of_version(timeline, version, number)),
        StoredLibrary(stored),
        Conventions(stored.names, stored.decimal_comma),
        closed=_closed_then(timeline, version, stored),
    )
    analysis.document.authors, analysis.document.licence = analysis.document.authors or stored.authors, stored.licence
    return analysis


def _closed_then(timeline: Timeline, version: Event[Version], stored: Document) -> set[str]:
    later = dropwhile(lambda event: event.hash != version.hash, timeline.events(Version))
    opened_since = {digest for event in later for digest in event.data.opened}.difference(version.data.opened)
    since = {name for name, (output, _) in stored.results.items() if output.sha256 in opened_since}
    return since | closed_sources(timeline.ledger, timeline.study, stored)
