"""Claims and verdicts that were retracted while their finding stands.

Retracting one only ever takes support away. No rule is read off otherwise for it, a failure counts as before, and a
kill or a planted check that did not pass is never retracted, whatever a version or a history names.
"""

from collections.abc import Collection

from findings.record.document import Verdict
from findings.record.events import AdoptedHistory, Version
from findings.record.history import History
from findings.study.timeline import Timeline, read_object


def histories(timeline: Timeline) -> list[tuple[str, History]]:
    """Each adopted history, with the time it was recorded."""
    events = timeline.events(AdoptedHistory)
    return [(e.time, history) for e in events if (history := read_object(timeline.ledger, e.data.history, History))]


def retracted_names(timeline: Timeline) -> set[str]:
    reported = (c.retracts for _, history in histories(timeline) for c in history.corrections)
    return set().union(*reported, *(version.data.retracts for version in timeline.events(Version)))


def is_retracted(verdict: Verdict, names: Collection[str]) -> bool:
    return verdict.path in names and not verdict.decides_against


def why_it_stays(name: str, verdicts: list[Verdict]) -> str:
    """If this is a verdict that cannot be retracted."""
    if against := next((v for v in verdicts if v.path == name and v.decides_against), None):
        how = "failed" if against.state == "failed" else "could not be tested"
        return f"the {against.role} rule {name} {how}, and that cannot be retracted"
    return ""
