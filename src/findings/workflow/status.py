"""Where each study stands."""

import re
from dataclasses import dataclass
from typing import Any

from findings.archive.catalogue import Card, Catalogue
from findings.archive.quoting import outdated_quotes
from findings.base.cache import fingerprint, installation
from findings.base.files import read_text
from findings.base.problems import FindingsError, Problem, Problems
from findings.record.events import Adoption, Finish, Lock, Start
from findings.study.timeline import Timeline
from findings.workflow.filing.edits import Edits
from findings.workspace.folder import Study, Where, Workspace, by_number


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
