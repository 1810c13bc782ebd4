"""Locking a plan."""

from pathlib import Path

from findings.base.comments import html_comments
from findings.base.deferred import dataclass
from findings.base.files import decode, sha256
from findings.base.private import home_line, secret_line
from findings.base.problems import Problem, Problems, refusal, suggest
from findings.evidence.syntax import is_name
from findings.record.events import Lock
from findings.study.decisions import for_new_plan
from findings.study.evidence import Evidence, Locked
from findings.study.freshness import check_plans
from findings.study.listings import hash_now
from findings.study.plan import as_locked, parse_plan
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
    data = study.snapshot.read(shown := f"{study.shown}/plans/{name}.md")
    # Format 1 locked a plan with its comments.
    hashes = (sha256(data), sha256(as_locked(data, shown)))
    for locked in evidence.plans.values():
        if locked.file == f"plans/{name}.md" and locked.record.sha256 in hashes and not locked.withdrawn:
            return locked
    hint = f"Run `findings lock {study.number} {name}` first."
    raise refusal(shown, "this plan is not locked", hint)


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
        written = decode(study.snapshot.read(shown), shown)
        if unclosed := [start for start, end in html_comments(written) if not written.endswith("-->", 0, end)]:
            line = written.count("\n", 0, unclosed[0]) + 1
            raise refusal(shown, "this comment is never closed", "End it with -->.", line, "unclosed-comment")
        data = as_locked(study.snapshot.read(shown), shown)
        parsed, loaded = parse_plan(data, shown)
        problems = review_plan(name, parsed, loaded, evidence)
        if home := home_line(data):
            message = "a plan is published as it is, and this one names a home folder"
            problems.error(shown, message, "Use a path from the study's folder.", home)
        if secret := secret_line(data):
            message = "a plan is published as it is, and this one holds what looks like a key or a password"
            problems.error(shown, message, "Have the analysis read it from the environment.", secret)
        problems.stop_on_errors()
        in_hand = [hash_now(study.snapshot, study.shown, output.path) for output in parsed.outputs.values()]
        decided = for_new_plan(evidence, name, parsed, sha256(data))
        study.record(Lock(name, sha256(data), sorted(filter(None, in_hand)), decided), [data])
    return LockReport(name, sha256(data), False, list(problems), bool(parsed.command))
