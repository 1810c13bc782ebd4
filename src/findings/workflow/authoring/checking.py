"""Checking working papers. A paper is checked again only when something that it depends on has changed."""

from collections.abc import Sequence
from dataclasses import asdict, field, replace
from functools import partial
from importlib import import_module
from typing import Any

from findings.base.deferred import dataclass
from findings.base.problems import Problem, Problems
from findings.workflow.authoring.fixing import Fixed, Fixing, fix_numbers
from findings.workspace.folder import Study, Where, Workspace


@dataclass
class CheckReport:
    problems: list[Problem]
    fixed: list[Fixed]
    numbers: dict[str, int]
    """For each study, how many numbers were checked."""
    coverage: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each, how many of its numbers were checked and how many it has."""
    kept: list[str] = field(default_factory=list)
    """Where each Word file is kept as it was before its numbers were fixed."""
    declared: dict[str, int] = field(default_factory=dict)
    """For each study, how many of the numbers that are not checked are constants or quoted from others."""

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)


def check(
    numbers: Sequence[str] = (), *, fix: Fixing | None = None, strict: bool = False, workspace: Where = None
) -> CheckReport:
    """Check the named studies, or all. Nothing is changed without `fix`; `strict` makes notes errors."""
    place, problems, report = Workspace(workspace), Problems(), CheckReport([], [], {})
    place.unsilenced([])
    studies = []
    for number in [numbers] if isinstance(numbers, str) else numbers or place.numbers():
        with problems.catching():
            study = place.study(number)
            if fix:
                fixed, kept = fix_numbers(study, fix)
                report.fixed += fixed
                report.kept += kept
            studies.append(study.number)
    for number, outcome in _outcomes(place, studies).items():
        problems.extend(map(Problem.from_data, outcome["problems"] + outcome.get("filed_gaps", []) * strict))
        report.numbers |= {number: outcome["numbers"]} if "numbers" in outcome else {}
        report.declared |= {number: outcome["declared"]} if "declared" in outcome else {}
        report.coverage |= {number: tuple(outcome["coverage"])} if outcome.get("coverage") else {}
    if place.ledger.of_kind("version"):
        from findings.archive.quoting import outdated_quotes

        problems.extend(note for about, note in outdated_quotes(place.ledger) if not about.isdisjoint(report.numbers))
    report.problems = [replace(found, severity="error") if strict else found for found in place.unsilenced(problems)]
    return report


def _outcomes(place: Workspace, numbers: list[str]) -> dict[str, dict[str, Any]]:
    outcomes = {number: place.snapshot.recall(f"check {number}", ()) for number in numbers}
    if stale := [number for number, outcome in outcomes.items() if outcome is None]:
        from findings.base.forking import spread

        import_module("findings.workflow.authoring.examining")  # Once, and not in each process.
        outcomes |= zip(stale, spread(partial(_kept_outcome, place), stale), strict=True)
    return outcomes


def _kept_outcome(place: Workspace, number: str) -> dict[str, Any]:
    problems = Problems()
    with problems.catching(), place.snapshot.recording() as reads:
        place.snapshot.keep(f"check {number}", (), reads, outcome := _outcome(place, number))
        return outcome
    return {"problems": list(map(asdict, problems))}


def _outcome(place: Workspace, number: str) -> dict[str, Any]:
    from findings.record.nodes import CHECKED, Number, find
    from findings.workflow.authoring.examining import examine

    examined, numbers = examine(study := place.study(number)), 0
    coverage, declared, known = None, 0, set[Problem]()
    if examined.analysis:
        document = examined.analysis.document
        numbers = sum(number.origin in CHECKED for number in find(document.prose, Number))
        coverage, known = document.coverage, _filed_gaps(study, examined.analysis.draft.gaps)
        own = [document.title, document.body] if document.manuscript else document.prose
        declared = coverage[1] - sum(number.origin in (*CHECKED, "unsourced") for number in find(own, Number))
        for name, pin in document.pins.items():
            from findings.archive.catalogue import card_of

            if not study.timeline.latest and card_of(study.ledger, pin.study).retracted:
                message = f"this paper quotes numbers of {name}, which is retracted"
                examined.problems.note(study.paper, message, "Say so.", code="outdated-quote")
    return {
        "problems": [asdict(problem) for problem in examined.problems if problem not in known],
        "filed_gaps": [asdict(problem) for problem in examined.problems if problem in known],
        "numbers": numbers,
        "coverage": coverage,
        "declared": declared,
    }


def _filed_gaps(study: Study, gaps: dict[Problem, str]) -> set[Problem]:
    """The author has filed these numbers as unchecked, and naming them again would bury the new ones."""
    if not gaps or not study.timeline.latest:
        return set()
    from findings.kernel.account import Excerpt, excerpts
    from findings.record.nodes import Number, find, plain

    filed = study.timeline.document(study.timeline.latest)
    parts = (part.content for part in (excerpts(filed, 1) if filed else ()) if isinstance(part, Excerpt))
    text = "\n".join(plain(part) for part in parts if any(n.origin == "unsourced" for n in find(part, Number)))
    return {note for note, words in gaps.items() if words in text}
