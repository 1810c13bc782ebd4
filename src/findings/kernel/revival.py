"""A claim is struck out by its id, so under another id, or none, its sentence would seem to stand."""

from collections.abc import Iterable, Iterator

from findings.kernel.account import Excerpt, excerpts, spelled_out
from findings.record.document import Document
from findings.record.events import AdoptedHistory, Version
from findings.record.names import part_name
from findings.record.nodes import Claim, find
from findings.study.retractions import retracted_names
from findings.study.timeline import Event, Timeline

_SINCE_EDITION = 3


def false_revivals(timeline: Timeline, version: Event[Version], document: Document) -> Iterator[str]:
    if version.data.rules < _SINCE_EDITION or version.data.retracts_all or not retracted_names(timeline):
        return
    past, replaced = timeline.until(version.hash), timeline.replaced(version)
    if not timeline.ledger.withdrawn.isdisjoint(event.data.document for event in (version, *replaced)):
        return  # What is read in their place lacks what had to go.
    # After a merge, any of the rival versions may be the one that it was compared with.
    names = [revived_claim(past, (), old, document) for old in map(timeline.document, replaced) if old]
    if names and all(names):
        yield f"it states the retracted {part_name(names[0])} as if it stood"


def revived_claim(timeline: Timeline, retracting: Iterable[str], old: Document, new: Document) -> str:
    """The id of a retracted claim whose words stand more often in the new text than in the old, if any."""
    if not (retracted := retracted_names(timeline).union(retracting)):
        return ""
    for document in filter(None, (old, *map(timeline.document, _standing_when_retracted(timeline)))):
        for claim in (claim for claim in document.claims if claim.id in retracted):
            words = _words(claim)
            if words and _times_standing(words, new, retracted) > _times_standing(words, old, retracted):
                return claim.id
    return ""


def _standing_when_retracted(timeline: Timeline) -> Iterator[Event[Version]]:
    for version in timeline.versions.values():
        yield from timeline.replaced(version) if version.data.retracts else ()
    for history in timeline.events(AdoptedHistory):
        yield from filter(None, [timeline.until(history.hash).latest])


def _words(claim: Claim) -> str:
    return spelled_out(claim.sentence)[0]


def _times_standing(words: str, document: Document, retracted: set[str]) -> int:
    passages = [part.content for part in excerpts(document, _SINCE_EDITION) if isinstance(part, Excerpt)]
    struck = sum(_words(claim).count(words) for claim in find(passages, Claim) if claim.id in retracted)
    return sum(spelled_out(passage)[0].count(words) for passage in passages) - struck
