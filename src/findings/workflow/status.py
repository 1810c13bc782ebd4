"""Where each study stands."""

import re
from pathlib import PurePosixPath
from typing import Any

from findings.archive.catalogue import Card, cards, standing_of
from findings.archive.quoting import outdated_quotes
from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, Problem, Problems
from findings.base.snapshot import remembered
from findings.workflow.filing.edits import has_unfiled_edits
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
    ledger, folders = place.ledger, set(place.numbers())
    filed = {card.number: card for card in cards(ledger).values()}
    for number in by_number([*(folders | filed.keys())]):
        with problems.catching():
            studies.append(_status_of(Study(place, number), filed.get(number)))
    problems.extend(note for _, note in outdated_quotes(ledger))
    published = place.root / "site" / "ledger" / "log.txt"
    is_built = published.is_file() and published.read_bytes() == ledger.log.data
    waiting = next((study.next_command for study in studies if study.next_command), "")
    command = "findings build" if filed and not is_built else waiting or 'findings new "Its title"'
    return StatusReport(studies, command, place.unsilenced(problems))


def _status_of(study: Study, card: Card | None) -> StudyStatus:
    number = study.number
    progress = _progress(study.workspace, number)
    state, command = _next_in_plans(study, progress)
    if not command:
        state, command = _next_in_results(study.workspace, number)
    if card:
        filed = f"version {card.releases[-1].version}, {standing_of(study.ledger, card.study)}"
        if not command and (progress["rivals"] or has_unfiled_edits(study.workspace, card)):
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
        front = front_matter(study.snapshot.text(study.paper), study.paper, "")[0].data
    except FindingsError:
        return "(its front matter cannot be read)"
    keys = {key.lower(): value for key, value in front.items()} if isinstance(front, dict) else {}
    title = keys.get("title") or keys.get("manuscript", "")
    return re.sub(r"\[([^\[\]]*)\]\{[^}]*\}", r"\1", " ".join(str(title).split()))


@remembered
def _progress(place: Workspace, number: str) -> dict[str, Any]:
    """The state of each locked plan's latest attempt."""
    from findings.study.evidence import Evidence

    timeline = Study(place, number).timeline
    evidence = Evidence(timeline, number)
    plans = {name: "locked" for name, locked in evidence.plans.items() if not locked.withdrawn}
    for run in evidence.runs:
        if run.plan not in plans:
            continue
        if run.state == "unfinished":
            plans[run.plan] = "open" if run.bracketed else "unfinished"
        elif plans[run.plan] != "finished" and (run.state, plans[run.plan]) != ("adopted", "open"):
            plans[run.plan] = "finished" if run.outputs else run.state
    locked = {PurePosixPath(locked.file).stem: bool(locked.plan.command) for locked in evidence.plans.values()}
    has_results = any(run.state != "unfinished" for run in evidence.runs)
    unended = (name for name, state in plans.items() if state in ("open", "unfinished"))
    outputs = {name: [output.path for output in evidence.plans[name].plan.outputs.values()] for name in unended}
    return {
        "plans": plans,
        "has_command": locked,
        "has_results": has_results,
        "rivals": timeline.rivals,
        "unended": outputs,
    }


@remembered
def _next_in_results(place: Workspace, number: str) -> list[str]:
    from findings.study.evidence import Evidence
    from findings.study.freshness import changed_result

    evidence = Evidence(Study(place, number).timeline, number)
    if not (output := changed_result(evidence, place.snapshot)):
        return ["", ""]
    run = next(run for run in reversed(evidence.runs) if output in run.outputs)
    step = f"adopt {number} {output.name}" if run.state == "adopted" else f"run {number} {run.plan}"
    return [f"{output.name} has changed since it was recorded", f"findings {step}"]


def _next_in_plans(study: Study, progress: dict[str, Any]) -> tuple[str, str]:
    for plan, outputs in progress["unended"].items():
        from findings.workflow.runs.claims import is_claimed

        if is_claimed(study.workspace.scratch / "runs", (study.folder / path for path in outputs)):
            return f"{plan} is running now", "findings status, once it has ended"
    for plan, state in progress["plans"].items():
        if state == "open":
            return f"a run of {plan} is under way", f"findings run {study.number} {plan} --finish"
        if state != "finished":
            said = f"{plan} is locked" if state == "locked" else f"the last run of {plan} did not finish"
            has_command = progress["has_command"].get(plan)
            return (
                said,
                f"findings run {study.number} {plan}{'' if has_command else ' --start, or findings.run() in Python'}",
            )
    for file in sorted(study.folder.glob("plans/*.md")):
        if file.stem not in progress["has_command"] and (progress["plans"] or not progress["has_results"]):
            return f"{file.stem} is not locked", f"findings lock {study.number} {file.stem}"
    return "", ""
