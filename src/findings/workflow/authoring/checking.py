"""Checking working papers. A paper is checked again only when something that it depends on has changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from findings.base.problems import Problem, Problems
from findings.base.snapshot import remembered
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
    place.unsilenced([])
    for number in [numbers] if isinstance(numbers, str) else numbers or place.numbers():
        with problems.catching():
            study = place.study(number)
            report.fixed += _fix(study, fix) if fix else []
            outcome = _outcome(place, study.number)
            problems.extend(map(Problem.from_data, outcome["problems"]))
            report.numbers[study.number] = outcome["numbers"]
    if place.ledger.of_kind("version"):
        from findings.archive.quoting import outdated_quotes

        problems.extend(note for about, note in outdated_quotes(place.ledger) if not about.isdisjoint(report.numbers))
    report.problems = [replace(found, severity="error") if strict else found for found in place.unsilenced(problems)]
    return report


@remembered
def _outcome(place: Workspace, number: str) -> dict[str, Any]:
    from findings.archive.catalogue import card_of
    from findings.record.nodes import CHECKED, Number, find
    from findings.workflow.authoring.examining import examine

    examined, numbers = examine(study := place.study(number)), 0
    if examined.analysis:
        document = examined.analysis.document
        numbers = sum(number.origin in CHECKED for number in find(document.prose, Number))
        for name, pin in document.pins.items():
            if not study.timeline.latest and card_of(study.ledger, pin.study).retracted:
                message = f"this paper quotes numbers of {name}, which is retracted"
                examined.problems.note(study.paper, message, "Say so.", code="outdated-quote")
    return {"problems": list(map(asdict, examined.problems)), "numbers": numbers}


def _fix(study: Study, fixing: Fixing) -> list[Fixed]:
    from findings.manuscript.text import Revision
    from findings.workflow.authoring.examining import examine, save

    if not (analysis := examine(study).analysis):
        return []
    source, revisions = analysis.source, {}
    for problem in analysis.problems:
        if problem.fix and (fixing == "all" or problem.fix.is_safe):
            start, end = source.offsets(problem)
            revisions[start] = Revision(start, end, problem.fix.replacement)
    if not revisions:
        return []
    wrong = [(at, mention) for at, mention in enumerate(analysis.mentions) if mention.range.in_source()[1] in revisions]
    save(study, source, source.revised((source, revision) for revision in revisions.values()))
    mended = examine(study).readable().mentions
    return [
        Fixed(study.paper, old.range.line, old.printed.text, new.printed.text, new.sentence)
        for at, old in wrong
        for new in mended[at : at + 1]
    ]
