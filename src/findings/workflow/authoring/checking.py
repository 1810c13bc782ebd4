"""Checking working papers. A paper is checked again only when something that it depends on has changed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from findings.base.problems import Problem, Problems
from findings.workflow.watching import Watch, is_unchanged, ledger_state
from findings.workspace.folder import Study, Where, Workspace

Fixing = Literal["placeholders", "all"]


@dataclass
class Fixed:
    path: str
    line: int
    before: str
    after: str
    sentence: str


@dataclass
class CheckReport:
    problems: list[Problem]
    fixed: list[Fixed]
    numbers: dict[str, int]
    """For each study, how many numbers were checked."""

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)


def check(
    numbers: Sequence[str] = (), *, fix: Fixing | None = None, strict: bool = False, workspace: Where = None
) -> CheckReport:
    """Check the named studies, or all. Nothing is changed without `fix`; `strict` makes notes errors."""
    place, problems, report = Workspace(workspace), Problems(), CheckReport([], [], {})
    place.cache.remember("title", place.fingerprint, lambda: place.settings.title)
    shared = place.fingerprint + ledger_state(place.ledger)
    for number in [numbers] if isinstance(numbers, str) else numbers or place.numbers():
        with problems.catching():
            study = place.study(number)
            report.fixed += _fix(study, fix) if fix else []
            slot, key = f"check {study.number}", shared + "".join(study.timeline.hashes)
            outcome = place.cache.get(slot, key)
            if not outcome or not is_unchanged(study, outcome):
                place.cache.put(slot, key, outcome := _outcome(study))
            problems.extend(Problem(**problem) for problem in outcome["problems"])
            report.numbers[study.number] = outcome["numbers"]
    if place.ledger.of_kind("version"):
        from findings.archive.quoting import outdated_quotes

        problems.extend(note for about, note in outdated_quotes(place.ledger) if not about.isdisjoint(report.numbers))
    report.problems = [replace(problem, severity="error") if strict else problem for problem in problems]
    return report


def _outcome(study: Study) -> dict[str, Any]:
    from findings.archive.catalogue import Catalogue
    from findings.record.nodes import Number, find
    from findings.workflow.authoring.examining import examine

    watch, examined, numbers = Watch(study), examine(study), 0
    if examined.checked:
        document = examined.checked.document
        numbers = sum(number.origin != "given" for number in find(document.prose, Number))
        for name, pin in document.pins.items():
            if not study.timeline.latest and Catalogue(study.ledger).card(pin.study).retracted:
                examined.problems.note(
                    study.paper, f"this paper quotes numbers of {name}, which is retracted", "Say so."
                )
    return watch.seen(examined.paths()) | {"problems": list(map(vars, examined.problems)), "numbers": numbers}


def _fix(study: Study, fixing: Fixing) -> list[Fixed]:
    from findings.workflow.authoring.examining import examine, save_edits

    if not (checked := examine(study).checked):
        return []
    fixes = [fix for fix in checked.scope.fixes if (fixing == "all" or fix.is_placeholder) and fix.edit]
    if fixes:
        save_edits(study, checked.scope.source, [fix.edit for fix in fixes if fix.edit])
    return [Fixed(study.paper, fix.place.line, fix.before, fix.after, fix.sentence) for fix in fixes]
