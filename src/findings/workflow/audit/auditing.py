"""Giving every number of a manuscript its state."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from findings.base.files import SETTINGS_FILE
from findings.base.languages import has_decimal_comma
from findings.base.problems import FindingsError, Problem, refusal
from findings.base.snapshot import Snapshot
from findings.checks.statistics.catalogue import examine_statistics
from findings.manuscript.conventions import Conventions
from findings.manuscript.formats import read_manuscript
from findings.manuscript.mentions import Mention, mentions_in
from findings.matching.emphasis import misplaced_emphasis
from findings.workflow.audit.context import context_of, table_names
from findings.workflow.audit.contradictions import mark_contradictions
from findings.workflow.audit.report import AuditedNumber, AuditReport, AuditState


def audit(
    manuscript: str | os.PathLike[str],
    results: Iterable[str | os.PathLike[str]] = (),
    *,
    html: str | os.PathLike[str] | None = None,
    language: str = "",
) -> AuditReport:
    """Hold each number of a .tex, .docx, .md, .qmd or .Rmd file to results: files, folders or globs.

    Under a `language` that has one, numbers have a decimal comma. In a workspace, its language and names hold.
    Nothing is written but the page that `html` names.
    """
    path = Path(os.path.abspath(manuscript))  # noqa: PTH100 - a link to the paper keeps its own name
    if html and Path(html).suffix.lower() not in (".html", ".htm"):
        raise refusal(
            os.fspath(html), "the page would replace a file that is no page", "Give --html a name that ends in .html."
        )
    root = _project_of(path)
    try:
        paper = read_manuscript(Snapshot(root), path.relative_to(root).as_posix())
    except FindingsError as error:
        raise FindingsError(*_from_here(root, error.problems)) from None
    conventions = _conventions(path, language)
    mentions = [mention for passage in paper.passages() for mention in mentions_in(passage, conventions)]
    tables, files = table_names(paper), cache(lambda shown: os.path.relpath(root / shown))
    numbers = {mention: _untraced(mention, files, tables.get(mention.passage)) for mention in mentions}
    report, given = AuditReport(os.path.relpath(path)), None
    if named := [str(results)] if isinstance(results, str | os.PathLike) else list(map(str, results)):
        from findings.workflow.audit.tracing import trace

        given = trace(paper, numbers, named, report)
    statistics = examine_statistics(paper, decimal_comma=conventions.decimal_comma)
    doubts = mark_contradictions(statistics.contradictions, numbers)
    # A macro's number is listed once, at its definition; as a quantity or a contradiction, if it is ever used as one.
    listed: dict[tuple[object, ...], AuditedNumber] = {}
    for mention, number in numbers.items():
        first = listed.get(key := mention.digits_range.in_source())
        if not first or first.state == "name" or (number.contradictions and first.state != "disagrees"):
            listed[key] = number
    report.numbers, report.statistics_read = list(listed.values()), statistics.reports
    report.notes = _from_here(root, [*paper.problems, *misplaced_emphasis(paper, mentions), *doubts])
    if html:
        from findings.workflow.audit.page import write_page

        write_page(Path(html), paper, numbers, report, given)
    return report


def _conventions(manuscript: Path, language: str) -> Conventions:
    conventions = Conventions()
    if any((folder / SETTINGS_FILE).is_file() for folder in manuscript.parents):
        from findings.workspace.folder import Workspace

        settings = Workspace(manuscript.parent).settings
        conventions.names, language = settings.names, language or settings.language
    conventions.decimal_comma = has_decimal_comma(language)
    return conventions


def _project_of(manuscript: Path) -> Path:
    """The folder from which the manuscript may include files: its repository, or the current folder, or its own."""
    repository = next((folder for folder in manuscript.parents if (folder / ".git").exists()), None)
    around = [manuscript.parent, *filter(None, [repository]), *[Path.cwd()] * manuscript.is_relative_to(Path.cwd())]
    return min(around, key=lambda folder: len(folder.parts))


def _from_here(root: Path, problems: Iterable[Problem]) -> list[Problem]:
    return [replace(problem, path=os.path.relpath(root / problem.path)) for problem in problems]


def _untraced(mention: Mention, files: Callable[[str], str], table: str | None) -> AuditedNumber:
    source, start, _ = mention.digits_range.in_source()
    printed, context = mention.printed, context_of(mention, mention.passage.headings)
    place = (files(source.shown), *source.position(start))
    state: AuditState = "name" if mention.is_name else "unsourced"
    return AuditedNumber(*place, printed.digits, printed.text, state, context, table=table)
