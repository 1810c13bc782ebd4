"""Checking working papers. A paper is checked again only when something that it depends on has changed."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from findings.base.problems import Problem, Problems
from findings.workspace.folder import Study, Where, Workspace

if TYPE_CHECKING:
    from findings.document.analysis import Analysis
    from findings.document.tracked.tracking import Tracking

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
    coverage: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each, how many of its numbers were checked and how many it has."""
    kept: list[str] = field(default_factory=list)
    """Where each Word file is kept as it was before its numbers were fixed."""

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
                _fix(study, fix, report)
            studies.append(study.number)
    for number, outcome in _outcomes(place, studies).items():
        problems.extend(map(Problem.from_data, outcome["problems"] + outcome.get("filed_gaps", []) * strict))
        report.numbers |= {number: outcome["numbers"]} if "numbers" in outcome else {}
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
    coverage, known = None, set[Problem]()
    if examined.analysis:
        document = examined.analysis.document
        numbers = sum(number.origin in CHECKED for number in find(document.prose, Number))
        coverage, known = document.coverage, _filed_gaps(study, examined.analysis.draft.gaps)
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


def _fix(study: Study, fixing: Fixing, report: CheckReport) -> None:
    from findings.workflow.authoring.examining import examine

    if analysis := examine(study).analysis:
        if analysis.tracking:
            _fix_manuscript(study, analysis.tracking, fixing, report)
        report.fixed += _fix_paper(study, analysis, fixing)


def _fix_manuscript(study: Study, tracking: "Tracking", fixing: Fixing, report: CheckReport) -> None:
    from findings.workflow.authoring.tracked import rewrite_numbers

    changes = [(old, fix.replacement) for old, fix in tracking.mends.items() if fixing == "all" or fix.is_safe]
    report.kept += rewrite_numbers(study, tracking, changes) if changes else []
    # A macro's number is mended once, however often it is used.
    for old, new in {old.digits_range.in_source(): (old, new) for old, new in changes}.values():
        around = ", ".join(old.passage.headings) or old.sentence_with(new)
        report.fixed.append(Fixed(old.range.in_source()[0].shown, old.range.line, old.printed.text, new, around))


def _fix_paper(study: Study, analysis: "Analysis", fixing: Fixing) -> list[Fixed]:
    from findings.manuscript.markdown.ruled_tables import in_its_table
    from findings.manuscript.text import Revision, Text
    from findings.workflow.authoring.examining import examine, save

    source, revisions = analysis.source, {}
    for problem in analysis.problems:
        if problem.fix and problem.path == source.shown and (fixing == "all" or problem.fix.is_safe):
            start, end = source.offsets(problem)
            revisions[start] = Revision(start, end, problem.fix.replacement)
    if not revisions:
        return []
    places = ((at, mention, mention.range.in_source()) for at, mention in enumerate(analysis.mentions))
    wrong = [(at, mention) for at, mention, (file, start, _) in places if file is source and start in revisions]
    placed: dict[int, tuple[Text, Revision]] = {start: (source, revision) for start, revision in revisions.items()}
    for _, mention in wrong:
        start = mention.range.in_source()[1]
        placed[start] = in_its_table(mention.range, revisions[start].replacement or "") or placed[start]
    save(study, source, source.revised(placed.values()))
    mended = examine(study).readable().mentions
    return [
        Fixed(study.paper, old.range.line, old.printed.text, new.printed.text, new.sentence)
        for at, old in wrong
        for new in mended[at : at + 1]
    ]
