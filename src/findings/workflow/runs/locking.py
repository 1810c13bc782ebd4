"""Locking a plan."""

from dataclasses import dataclass
from pathlib import Path

from findings.base.files import home_line, read_limited, sha256
from findings.base.problems import Problem, Problems, refusal, suggest
from findings.evidence.syntax import is_name
from findings.record.events import Lock
from findings.study.evidence import Evidence, Locked
from findings.study.freshness import check_plans
from findings.study.plan import parse_plan
from findings.study.review import review_plan
from findings.workspace.folder import Study, Where, Workspace


@dataclass
class LockReport:
    plan: str
    sha256: str
    was_locked: bool
    notes: list[Problem]
    has_command: bool


def plan_name(study: Study, typed: str) -> str:
    """`main`, from main, main.md or its path."""
    name = Path(typed).name.removesuffix(".md")
    if not (study.folder / "plans" / f"{name}.md").is_file():
        hint = suggest(name, (path.stem for path in study.folder.glob("plans/*.md"))) or "Write the plan there first."
        raise refusal(f"{study.shown}/plans/{name}.md", "there is no such plan", hint)
    if not is_name(name):
        hint = "Rename it with letters, digits and _, as in main or second_try."
        raise refusal(f"{study.shown}/plans/{name}.md", f"an expression could not name a plan {name}", hint)
    return name


def locked_plan(study: Study, evidence: Evidence, typed: str) -> Locked:
    """The locked plan of this name, provided that no plan's file was edited."""
    problems = Problems()
    check_plans(evidence, study.snapshot, problems)
    problems.stop_on_errors()
    name = plan_name(study, typed)
    digest = sha256((study.folder / "plans" / f"{name}.md").read_bytes())
    for locked in evidence.plans.values():
        if (locked.file, locked.record.sha256) == (f"plans/{name}.md", digest) and not locked.withdrawn:
            return locked
    hint = f"Run `findings lock {study.number} {name}` first."
    raise refusal(f"{study.shown}/plans/{name}.md", "this plan is not locked", hint)


def lock(number: str, plan: str, *, workspace: Where = None) -> LockReport:
    """Hash a plan into the ledger. Locking it again unchanged does nothing."""
    place = Workspace(workspace)
    with place.writing():
        study = place.study(number)
        name, evidence = plan_name(study, plan), Evidence(study.timeline, study.number)
        if name in evidence.plans:
            locked = locked_plan(study, evidence, name)
            return LockReport(name, locked.record.sha256, True, [], bool(locked.plan.command))
        shown = f"{study.shown}/plans/{name}.md"
        data = read_limited(place.root / shown, shown)
        parsed, loaded = parse_plan(data, shown)
        problems = review_plan(name, parsed, loaded, evidence)
        if line := home_line(data):
            message = "a plan is published as it is, and this one names your home folder"
            problems.error(shown, message, "Use a path from the study's folder.", line)
        problems.stop_on_errors()
        study.record(Lock(name, sha256(data)), [data])
    return LockReport(name, sha256(data), False, list(problems), bool(parsed.command))
