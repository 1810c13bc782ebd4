"""The command that holds a manuscript to its results."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import findings
from findings.base.problems import Problem
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import coloured, json_option, next_step, safe, say
from findings.record.words import counted

if TYPE_CHECKING:
    from findings.workflow.audit.report import AuditedNumber, AuditReport

_MOST_CELLS = 8
_MOST_UNREADABLE = 5
_LONGEST_EXPRESSION = 140


@main.command()
@click.argument("manuscript")
@click.argument("results", nargs=-1)
@click.option("--html", metavar="FILE", help="Also write one page with every number marked, to open or to send.")
@click.option("--all", "lists_all", is_flag=True, help="List every number, not only those that disagree.")
@click.option("--github", is_flag=True, help="Also print what disagrees as GitHub annotations.")
@click.option("--require-match", is_flag=True, help="Also fail if RESULTS are given and no number matches them.")
@click.option("--language", default="", metavar="TAG", help="Such as de, under which 0,72 is one number.")
@json_option
def audit(
    manuscript: str,
    results: tuple[str, ...],
    html: str | None,
    lists_all: bool,
    github: bool,
    require_match: bool,
    language: str,
    as_json: bool,
) -> None:
    """Say which numbers of a manuscript disagree with its results.

    MANUSCRIPT is a .tex, .docx, .md, .qmd or .Rmd file. Each of RESULTS is a file, a folder or a glob. With or without
    them, it finds statistics that contradict each other. It needs no workspace and changes nothing.

    \b
    findings audit paper/main.tex results/
    findings audit paper.docx tables.xlsx --html audit.html
    """
    report = findings.audit(manuscript, results, html=html, language=language)
    is_vacuous = require_match and bool(results) and not report.counts["matches"]
    is_ok = report.ok and not is_vacuous
    if as_json:
        output.print_json({"ok": is_ok, "counts": report.counts, **vars(report)})
        sys.exit(not is_ok)
    if github:
        output.print_annotations(_annotations(report, is_vacuous), Path.cwd())
    _print_disagreements(report, lists_all)
    for number in report.numbers if lists_all or (report.ok and not results) else ():
        if number.state not in ("name", "disagrees"):
            found = (
                f" {number.candidates[0].shown} in {_files(number.candidates[0].files)}" if number.candidates else ""
            )
            say(f"{number.file}:{number.line}: {number.text}: {number.state}{found}: {number.context}")
    for note in report.notes:
        say(f"{note.path}:{note.line}: note: {note.message}" if note.line else f"{note.path}: note: {note.message}")
        if note.hint:
            say(f"  {note.hint}")
    _print_totals(report, lists_all, has_results=bool(results))
    if html:
        say(html, "Wrote")
    elif report.results:
        next_step("add --html audit.html to see each number beside its source")
    sys.exit(not is_ok)


def _annotations(report: "AuditReport", is_vacuous: bool) -> Iterator[Problem]:
    for number in report.numbers:
        end = number.column + len(number.digits)
        at = partial(Problem, number.file, number.line, column=number.column, end_line=number.line, end_column=end)
        if number.differs_from_source:
            source = number.candidates[0]
            yield at(_difference(number), f"In {_files(source.files)}: {source.reason}.", code="wrong-number")
        yield from (at(found.reason, found.hint, code=found.code) for found in number.contradictions)
    if is_vacuous:
        yield Problem(report.manuscript, None, "no number matches the results", "Are they this paper's, and in git?")
    yield from (replace(problem, severity="note") for problem in (*report.notes, *report.unreadable))


def _difference(number: "AuditedNumber") -> str:
    return f"the paper has {number.text}, the results {number.candidates[0].shown}"


def _files(files: list[str]) -> str:
    first, *others = files
    return f"{first} and {counted(len(others), 'other file')}" if others else first


def _print_disagreements(report: "AuditReport", lists_all: bool) -> None:
    disagreeing = [number for number in report.numbers if number.state == "disagrees"]
    stale: dict[str | None, list[AuditedNumber]] = {}
    for number in disagreeing:
        if not number.differs_from_source:
            _heading(number, "; ".join(found.reason for found in number.contradictions))
            say(f"  {number.context}\n  {number.contradictions[0].hint}\n")
            continue
        if number.is_in_stale_table:
            stale.setdefault(number.table, []).append(number)
            continue
        source = number.candidates[0]
        _heading(number, _difference(number))
        expression = source.expression[:_LONGEST_EXPRESSION] + "…" * (len(source.expression) > _LONGEST_EXPRESSION)
        also = "".join(f"  Also, {found.reason}.\n" for found in number.contradictions)
        say(f"  {number.context}\n  In {_files(source.files)}: {source.reason}.\n  {expression}\n{also}")
    for table, cells in stale.items():
        _heading(cells[0], f"this table seems to be from another run; {len(cells)} of its numbers differ")
        files = list(dict.fromkeys(file for cell in cells for file in cell.candidates[0].files))
        older = list(dict.fromkeys(file for cell in cells for file in cell.candidates[0].older))
        held = f"It matches {_files(older)}, not" if older else "Its headings name near values in"
        say(f"  {table}\n  {held} {_files(files)}.")
        shown = cells if lists_all or len(cells) <= _MOST_CELLS + 1 else cells[:_MOST_CELLS]
        for cell in shown:
            say(f"    line {cell.line}: {cell.text}, but the results have {cell.candidates[0].shown}: {cell.context}")
        say(f"    and {len(cells) - len(shown)} more, which --all lists\n" if shown != cells else "")


def _heading(number: "AuditedNumber", message: str) -> None:
    click.echo(f"{safe(number.file)}:{number.line}: {coloured('disagrees', 'red')}: {safe(message)}")


def _print_totals(report: "AuditReport", lists_all: bool, *, has_results: bool) -> None:
    if report.unreadable:
        say(f"{counted(len(report.unreadable), 'file or sheet', 'files or sheets')} could not be read:")
        for problem in report.unreadable if lists_all else report.unreadable[:_MOST_UNREADABLE]:
            say(f"  {problem.path}: {problem.message}")
        if not lists_all and (more := len(report.unreadable) - _MOST_UNREADABLE) > 0:
            say(f"  and {more} more, which --all lists")
    if others := report.other_kinds:
        named = ", ".join(others if lists_all else others[:2]) + ", …" * (not lists_all and len(others) > 2)
        say(f"Passed over {counted(len(others), 'file')} of kinds that are not read: {named}")
    counts = report.counts
    if report.statistics_read:
        say(f"Checked {counted(report.statistics_read, 'reported statistic')} for contradictions.")
    if not report.results:
        reason = "No result could be read" if has_results else "No results were given"
        say(f"{reason}, so no number was traced. Name result files or folders after the manuscript.")
    elif not counts["matches"] and not any(number.differs_from_source for number in report.numbers):
        say("No number was traced to these results. Are they this paper's?")
    say(
        f"{counts['matches']:,} match, {counts['disagrees']:,} disagree, {counts['possible']:,} possible,"
        f" {counts['unsourced']:,} unsourced, {counted(counts['name'], 'name')};"
        f" {counted(report.files_read, 'result file')} read."
    )
