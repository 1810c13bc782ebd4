"""Where each study stands, and what the ledger holds."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from findings.base.cache import fingerprint, installation
from findings.base.files import decode, read_text, sha256
from findings.base.problems import FindingsError, Problem, Problems
from findings.ledger.store import Ledger
from findings.paper.source import Source
from findings.record.catalogue import Card, Catalogue
from findings.record.events import Adoption, Finish, Lock, Start, Withdrawal
from findings.record.timeline import Timeline, read_event
from findings.workflow.quoting import outdated_quotes
from findings.workflow.workspace import Study, Where, Workspace, as_number, by_number


@dataclass
class StudyStatus:
    number: str
    title: str
    state: str
    next_command: str
    """Empty when the study needs nothing."""


@dataclass
class StatusReport:
    studies: list[StudyStatus]
    next_command: str
    problems: list[Problem]


class Edits:
    """Tells which filed findings have working files that would change what is published."""

    def __init__(self, place: Workspace) -> None:
        self.place = place
        self._hashes: dict[str, str] = {}

    def _working_hash(self, number: str, path: str) -> str:
        shown = posixpath.normpath(f"studies/{number}/{path}")
        if shown not in self._hashes:
            file = self.place.root / shown
            data = file.read_bytes() if file.is_file() else b""
            if data and path.endswith((".md", ".yaml", ".bib")):
                text = decode(data, shown)
                data = (Source(text, path).text if path == "paper.md" else text).encode()
            self._hashes[shown] = sha256(data)
        return self._hashes[shown]

    def are_unfiled(self, card: Card) -> bool:
        try:
            hashes = {path: self._working_hash(card.number, path) for path in card.watched}
            has_no_paper = hashes.get("paper.md") == sha256(b"")
            if has_no_paper or card.has_unfiled_entries or hashes == card.watched:
                return card.has_unfiled_entries and not has_no_paper
            # An edit may change nothing that is published: a comment, or a term that only other studies use.
            from findings.workflow.filing import diff

            key, root = fingerprint(installation(), hashes, card.releases[-1].entry), self.place.root
            return self.place.cache.remember(f"edits {card.study}", key, lambda: any(diff(card.number, workspace=root)))
        except FindingsError:
            return True


def status(*, workspace: Where = None) -> StatusReport:
    place, problems, studies = Workspace(workspace), Problems(), []
    ledger, catalogue = place.ledger, Catalogue(place.ledger)
    cards = {card.number: card for card in catalogue.cards.values()}
    folders, edits = set(place.numbers()), Edits(place)
    for number in by_number([*(folders | cards.keys())]):
        with problems.catching():
            study = Study(place, number, ledger)
            studies.append(_status_of(study, cards.get(number), catalogue, edits))
    problems.extend(note for _, note in outdated_quotes(ledger))
    published = place.root / "site" / "ledger" / "log.txt"
    is_built = published.is_file() and published.read_bytes() == ledger.log.data
    waiting = next((study.next_command for study in studies if study.next_command), "")
    command = "findings build" if cards and not is_built else waiting or 'findings new "Its title"'
    return StatusReport(studies, command, list(problems))


def _status_of(study: Study, card: Card | None, catalogue: Catalogue, edits: Edits) -> StudyStatus:
    number = study.number
    key = fingerprint(installation(), study.timeline.hashes)
    progress = study.workspace.cache.remember(f"progress {number}", key, lambda: _progress(study.timeline))
    state, command = _next_in_plans(study, progress)
    if card:
        filed = f"version {card.releases[-1].version}, {catalogue.standing(card.study)}"
        if not command and (progress["rivals"] or edits.are_unfiled(card)):
            state = "unfiled evidence" if card.has_unfiled_entries else "unfiled edits"
            state = "rival versions to settle" if progress["rivals"] else state
            command = f'findings correct {number} --type TYPE --reason "…"'
        return StudyStatus(number, card.title, f"{filed}; {state}" if command else filed, command)
    return StudyStatus(
        number, _title(study), state or "not filed", command or f"findings check {number}, then findings file {number}"
    )


def _title(study: Study) -> str:
    from findings.base.yaml import front_matter

    try:
        front = front_matter(read_text(study.folder / "paper.md", study.paper), study.paper, "")[0].data
    except FindingsError:
        return "(its front matter cannot be read)"
    title = (
        next((value for key, value in front.items() if key.lower() == "title"), "") if isinstance(front, dict) else ""
    )
    return re.sub(r"\[([^\[\]]*)\]\{[^}]*\}", r"\1", " ".join(str(title).split()))


def _progress(timeline: Timeline) -> dict[str, Any]:
    """The state of each locked plan's latest attempt."""
    locks = {event.hash: event.data.plan for event in timeline.events(Lock)}
    ends = {event.data.start: event.data.state for event in timeline.events(Finish)}
    plans = dict.fromkeys(locks.values(), "locked")
    for start in timeline.events(Start):
        if (plan := locks.get(start.data.lock)) and (plans[plan] != "finished" or start.hash not in ends):
            plans[plan] = ends.get(start.hash) or ("open" if start.data.bracketed else "unfinished")
    adoptions = timeline.events(Adoption)
    for plan in plans:
        if plans[plan] != "open" and any(event.data.plan in (plan, None) for event in adoptions):
            plans[plan] = "finished"
    return {"plans": plans, "has_results": bool(adoptions or ends), "rivals": timeline.rivals}


def _next_in_plans(study: Study, progress: dict[str, Any]) -> tuple[str, str]:
    for plan, state in progress["plans"].items():
        if state == "open":
            return f"a run of {plan} is under way", f"findings run {study.number} {plan} --finish"
        if state != "finished":
            said = f"{plan} is locked" if state == "locked" else f"the last run of {plan} did not finish"
            file = study.folder / "plans" / f"{plan}.md"
            has_command = file.is_file() and re.search(rb"(?im)^command *:", file.read_bytes())
            return (
                said,
                f"findings run {study.number} {plan}{'' if has_command else ' --start, or findings.run() in Python'}",
            )
    for file in sorted(study.folder.glob("plans/*.md")):
        if file.stem not in progress["plans"] and (progress["plans"] or not progress["has_results"]):
            return f"{file.stem} is not locked", f"findings lock {study.number} {file.stem}"
    return "", ""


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
    for position in positions[-last:] if last else positions:
        entry = ledger.entry(digest := ledger.log[position])
        number = ledger.index.numbers.get(entry.study or "", "")
        yield LogLine(position + 1, digest, entry.time, number, entry.kind, _summary(ledger, digest))


def _summary(ledger: Ledger, digest: str) -> str:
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
            versions = Timeline(ledger, entry.study).versions
            count, version = next((count, event.data) for count, event in versions.items() if event.hash == digest)
            what = f", correction of {version.correction_type}" if version.correction_type else ""
            return f"filed version {count}{what}, paper {version.paper[:12]}, PDF {version.pdf[:12]}"
        case "withdraw":
            gone = read_event(ledger, digest, Withdrawal).data
            return f"withdrew {gone.object[:12]}: {gone.reason}"
    return {"history": "adopted history", "stamp": "time-stamped", "reproduction": "recorded a reproduction"}.get(
        entry.kind, ""
    )
