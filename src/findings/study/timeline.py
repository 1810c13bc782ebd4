"""One study's entries, in an order that does not depend on how branches were merged."""

import heapq
import re
from functools import cached_property
from typing import Any, Generic, TypeVar

from findings.base.deferred import dataclass
from findings.base.problems import refusal
from findings.base.stored import from_data, from_json
from findings.ledger.entry import Entry, object_path
from findings.ledger.store import Ledger, WithdrawnError
from findings.record.document import Document
from findings.record.events import AdoptedHistory, Version
from findings.record.statements import EDITION

T = TypeVar("T")
BYLINE = re.compile(rb"(?m)^  (?:authors|licence): .*\n")


@dataclass
class Event(Generic[T]):
    hash: str
    time: str
    data: T


def read_event(ledger: Ledger, digest: str, kind: type[T]) -> Event[T]:
    entry = ledger.entry(digest)
    data = from_data(kind, ledger.details(entry).data, f"ledger/{object_path(entry.details)}")
    return Event(digest, entry.time, data)


def read_object(ledger: Ledger, digest: str, kind: type[T]) -> T | None:
    """None when the object was withdrawn and nothing replaces it."""
    try:
        digest = ledger.standing_for(digest)
        return from_json(kind, ledger.object(digest), f"ledger/{object_path(digest)}")
    except WithdrawnError:
        return None


def ancestors(ledger: Ledger, tips: list[str]) -> set[str]:
    """These entries and all that they follow."""
    found, pending = set(tips), list(tips)
    while pending:
        earlier = set(ledger.entry(pending.pop()).previous) - found
        found |= earlier
        pending.extend(earlier)
    return found


def filed_entries(ledger: Ledger, versions: list[str]) -> set[str]:
    """These versions and the entries that they rest on. A retraction of an old text leaves later work unfiled."""
    footings = [read_event(ledger, digest, Version).data.evidence or digest for digest in versions]
    return ancestors(ledger, footings) | set(versions)


def public_entries(ledger: Ledger) -> list[str]:
    """The entries whose objects a site carries: what a filed version rests on, and what was said of it since."""
    public = filed_entries(ledger, ledger.of_kind("version"))
    filed = {ledger.entry(digest).study for digest in public}
    for kind in ("stamp", "reproduction", "withdraw"):
        public.update(digest for digest in ledger.of_kind(kind) if ledger.entry(digest).study in filed | {None})
    return [digest for digest in ledger.log if digest in public]


class Timeline:
    def __init__(self, ledger: Ledger, study: str | None, hashes: list[str] | None = None) -> None:
        self.ledger = ledger
        self.study = study
        self.hashes = hashes if hashes is not None else ledger.of_study(study) if study else []
        self._events: dict[type, list[Event[Any]]] = {}

    def until(self, digest: str) -> "Timeline":
        """The study as that entry knew it."""
        known = ancestors(self.ledger, [digest])
        return Timeline(self.ledger, self.study, [digest for digest in self.hashes if digest in known])

    @cached_property
    def order(self) -> dict[str, int]:
        """Each entry comes after those it follows; entries of rival branches go by time, then by hash."""
        entries: dict[str, Entry] = {digest: self.ledger.entry(digest) for digest in self.hashes}
        waiting = {digest: set(entry.previous) & entries.keys() for digest, entry in entries.items()}
        followers: dict[str, list[str]] = {}
        for digest, previous in waiting.items():
            for earlier in previous:
                followers.setdefault(earlier, []).append(digest)
        ready = sorted((entries[digest].time, digest) for digest, previous in waiting.items() if not previous)
        order: dict[str, int] = {}
        while ready:
            digest = heapq.heappop(ready)[1]
            order[digest] = len(order)
            for follower in followers.get(digest, []):
                waiting[follower].discard(digest)
                if not waiting[follower]:
                    heapq.heappush(ready, (entries[follower].time, follower))
        return order

    @cached_property
    def _by_kind(self) -> dict[str, list[str]]:
        grouped: dict[str, list[str]] = {}
        for digest in self.order:
            grouped.setdefault(self.ledger.entry(digest).kind, []).append(digest)
        return grouped

    def events(self, kind: type[T]) -> list[Event[T]]:
        if kind not in self._events:
            hashes = self._by_kind.get(vars(kind)["kind"], [])
            self._events[kind] = [read_event(self.ledger, digest, kind) for digest in hashes]
        return self._events[kind]

    @cached_property
    def _after_all(self) -> set[str]:
        """The entries that follow every one before them in `order`. None, if some that they follow are left out."""
        found, tips, order = set(), set[str](), self.order
        for digest in order:
            previous = self.ledger.entry(digest).previous
            if not all(map(order.__contains__, previous)):
                return set()
            tips.difference_update(previous)
            if not tips:
                found.add(digest)
            tips.add(digest)
        return found

    def follows(self, later: str, earlier: str) -> bool:
        order, after_all = self.order, self._after_all
        if not after_all or later not in order or earlier not in order:
            return earlier in ancestors(self.ledger, [later])
        seen, pending = {later}, [later]
        while pending:
            if order[digest := pending.pop()] < order[earlier]:
                continue
            if digest == earlier or digest in after_all:
                return True
            pending += (new := set(self.ledger.entry(digest).previous) - seen)
            seen |= new
        return False

    @cached_property
    def versions(self) -> dict[int, Event[Version]]:
        """Numbered in log order, after any versions reported from elsewhere."""
        events = {event.hash: event for event in self.events(Version)}
        in_log_order = [events[digest] for digest in self.hashes if digest in events]
        before = self.until(in_log_order[0].hash) if events else self
        return dict(enumerate(in_log_order, before._reported_versions() + 1))

    def _reported_versions(self) -> int:
        return max((event.data.last_version for event in self.events(AdoptedHistory)), default=0)

    @property
    def next_version(self) -> int:
        return (max(self.versions) if self.versions else self._reported_versions()) + 1

    @property
    def latest(self) -> Event[Version] | None:
        return next(reversed(self.versions.values()), None)

    @property
    def rivals(self) -> list[int]:
        """Versions filed on another branch that the latest one does not follow."""
        known = ancestors(self.ledger, [self.latest.hash]) if self.latest else set()
        return [number for number, version in self.versions.items() if version.hash not in known]

    def replaced(self, version: Event[Version]) -> list[Event[Version]]:
        """The versions that this one comes straight after: more than one when it settles rivals."""
        earlier = ancestors(self.ledger, [version.hash]) - {version.hash}
        followed = [event for event in self.versions.values() if event.hash in earlier]
        parents = [parent for event in followed for parent in self.ledger.entry(event.hash).previous]
        older = ancestors(self.ledger, parents)
        return [event for event in followed if event.hash not in older]

    @cached_property
    def filed(self) -> "Timeline":
        """The study as far as its versions cover it."""
        covered = filed_entries(self.ledger, [version.hash for version in self.versions.values()])
        return Timeline(self.ledger, self.study, [digest for digest in self.hashes if digest in covered])

    def since_filed(self) -> list[Entry]:
        """The locks, runs and adoptions that no version covers yet."""
        covered = set(self.filed.hashes)
        entries = (self.ledger.entry(digest) for digest in self.hashes if digest not in covered)
        return [entry for entry in entries if entry.kind in ("lock", "start", "finish", "adopt", "history")]

    def stored_document(self, version: Event[Version]) -> Document | None:
        if version.data.rules > EDITION:
            shown = f"ledger/{object_path(version.data.document)}"
            raise refusal(shown, "a newer release filed this version", "Upgrade findings-ledger.", code="cannot-check")
        return read_object(self.ledger, version.data.document, Document)

    def document(self, version: Event[Version]) -> Document | None:
        """With its authors and licence, wherever its format keeps them."""
        document = self.stored_document(version)
        if document and not version.data.statements and (byline := self.byline(version)):
            document.authors, document.licence = byline
        return document

    def byline(self, version: Event[Version]) -> tuple[list[str], str] | None:
        """Format 1 stored the authors and the licence only in the head of the Typst source."""
        try:
            head = b"".join(
                BYLINE.findall(self.ledger.object(self.ledger.standing_for(version.data.typst_source)))
            ).decode()
        except WithdrawnError:
            return None
        authors, _, licence = head.partition("\n  licence: ")
        return _typst_strings(authors), "".join(_typst_strings(licence)[:1])


def _typst_strings(source: str) -> list[str]:
    strings = re.findall(r'"([^"]*)"', source)
    return [re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), string) for string in strings]
