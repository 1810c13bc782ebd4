"""Giving every number of a manuscript its state."""

import os
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from findings.base.problems import FindingsError, Problem, refusal
from findings.base.snapshot import Snapshot
from findings.checks.statistics.catalogue import examine_statistics
from findings.evidence.printed import Printed
from findings.evidence.values import Inequality
from findings.manuscript.formats import read_manuscript
from findings.manuscript.mentions import Mention, mentions_in
from findings.manuscript.model import Manuscript, Passage, grids_in
from findings.matching.emphasis import misplaced_emphasis
from findings.matching.matcher import Candidate, Match, match
from findings.workflow.audit.contradictions import mark_contradictions
from findings.workflow.audit.report import AuditedNumber, AuditedSource, AuditReport
from findings.workflow.audit.results import GivenResults, read_results

_CAPTION_LENGTH = 70
_BEFORE, _AFTER = 70, 40


def audit(
    manuscript: str | os.PathLike[str],
    results: Iterable[str | os.PathLike[str]] = (),
    *,
    html: str | os.PathLike[str] | None = None,
) -> AuditReport:
    """Hold each number of a .tex, .docx, .md, .qmd or .Rmd file to results: files, folders or globs.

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
    given = read_results([str(results)] if isinstance(results, str | os.PathLike) else list(map(str, results)))
    mentions = [mention for passage in paper.passages() for mention in mentions_in(passage)]
    matches = {found.mention: found for found in match(paper, mentions, given.roots)}
    tables = _tables(paper)
    numbers = {m: _audited(m, matches.get(m), root, given, tables.get(m.passage)) for m in mentions}
    statistics = examine_statistics(paper)
    doubts = mark_contradictions(statistics.contradictions, numbers)
    # A macro's number is listed once, at its definition; as a quantity or a contradiction, if it is ever used as one.
    listed: dict[tuple[object, ...], AuditedNumber] = {}
    for mention, number in numbers.items():
        first = listed.get(key := mention.digits_range.in_source())
        if not first or first.state == "name" or (number.contradictions and first.state != "disagrees"):
            listed[key] = number
    notes = _from_here(root, [*paper.problems, *misplaced_emphasis(paper, mentions), *doubts])
    report = AuditReport(
        os.path.relpath(path),
        given.paths,
        list(listed.values()),
        notes,
        given.files_read,
        given.unreadable,
        given.other_kinds,
        statistics.reports,
    )
    if html:
        from findings.workflow.audit.page import write_page

        write_page(Path(html), paper, numbers, report)
    return report


def _project_of(manuscript: Path) -> Path:
    """The folder from which the manuscript may include files: its repository, or the current folder, or its own."""
    repository = next((folder for folder in manuscript.parents if (folder / ".git").exists()), None)
    around = [manuscript.parent, *filter(None, [repository]), *[Path.cwd()] * manuscript.is_relative_to(Path.cwd())]
    return min(around, key=lambda folder: len(folder.parts))


def _from_here(root: Path, problems: Iterable[Problem]) -> list[Problem]:
    return [replace(problem, path=os.path.relpath(root / problem.path)) for problem in problems]


def _tables(paper: Manuscript) -> dict[Passage, str]:
    names: dict[Passage, str] = {}
    for number, grid in enumerate(grids_in([*paper.abstract, *paper.blocks]), 1):
        caption = " ".join(grid.caption.text.value.split()) if grid.caption else ""
        name = caption[:_CAPTION_LENGTH] + "…" * (len(caption) > _CAPTION_LENGTH)
        name = name or f"Table {number}"
        name += f" ({number})" * (name in names.values())
        names |= {cell: name for row in grid.rows for cell in row}
    return names


def _audited(
    mention: Mention, found: Match | None, root: Path, given: GivenResults, table: str | None
) -> AuditedNumber:
    source, start, _ = mention.digits_range.in_source()
    printed, file = mention.printed, os.path.relpath(root / source.shown)
    number = AuditedNumber(
        file, *source.position(start), printed.digits, printed.text, "name", _context(mention, found), table=table
    )
    if found:
        number.state, number.is_in_stale_table = found.state, found.is_in_stale_table
        number.differs_from_source = found.state == "disagrees"
        number.candidates = [_source(candidate, printed, given) for candidate in found.candidates]
        for first in number.candidates[:1]:
            number.value, number.expression = first.value, first.expression
    return number


def _context(mention: Mention, found: Match | None) -> str:
    if headings := [
        " ".join(heading.split())
        for heading in dict.fromkeys(found.headings if found else mention.passage.headings)
        if heading.strip()
    ]:
        return " · ".join(heading[:_CAPTION_LENGTH] for heading in headings)
    before, after = mention.before(_BEFORE), mention.after(_AFTER)
    before = "…" + before.partition(" ")[2] if len(before) == _BEFORE else before
    after = after.rpartition(" ")[0] + "…" if len(after) == _AFTER else after
    return " ".join(f"{before}«{mention.printed.text}»{after}".split())


def _source(candidate: Candidate, printed: Printed, given: GivenResults) -> AuditedSource:
    value, reason = candidate.value, candidate.reason
    for file in sorted(set(candidate.files + candidate.older), key=len, reverse=True):
        reason = reason.replace(f"`{file}`", given.path(file))
    size = value.limit if isinstance(value, Inequality) else value
    shown = str(value) if isinstance(value, Inequality) else _in_style(Decimal(value), printed)
    return AuditedSource(
        candidate.expression,
        float(size),
        shown,
        reason,
        [*map(given.path, candidate.files)],
        [*map(given.path, candidate.older)],
    )


def _in_style(value: Decimal, printed: Printed) -> str:
    size = value.scaleb(-printed.shift)
    if printed.exponent or printed.relation:
        return f"{float(size):.{max(3, printed.figures + 2)}g}{printed.after}"
    decimals = len(printed.digits.partition(".")[2])
    whole, _, fraction = f"{size:{',' * (',' in printed.digits)}.{decimals + 2}f}".replace("-", "−").partition(".")
    return f"{whole}.{fraction[:decimals]}{fraction[decimals:].rstrip('0')}".rstrip(".") + printed.after
