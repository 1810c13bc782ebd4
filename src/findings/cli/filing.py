"""Commands that file a paper and correct it."""

import sys
from functools import partial
from typing import TYPE_CHECKING

import click

import findings
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import finish, next_step, say, study_argument
from findings.record.words import CORRECTION_TYPES, CorrectionType, listed, share_checked

if TYPE_CHECKING:
    from findings.workflow.filing.access import Disclosure
    from findings.workflow.filing.versions import FileReport

_dry_run_option = click.option("--dry-run", is_flag=True, help="Say which results would be published, and stop.")
_strict_option = click.option("--strict", is_flag=True, help="Stop for a note too, such as a number with no source.")


def _confirm_opening(is_dry_run: bool, results: list["Disclosure"]) -> bool:
    for result in results:
        label, colour = ("Open:  ", "green") if result.is_opened else ("Closed:", "yellow")
        say(f"{result.name} ({result.path}, {result.sha256[:8]}): {result.reason}.", label, colour)
    if closed := [result for result in results if not result.is_opened and result.is_current]:
        say("Of a closed file, only its hash and the values that the paper prints are published.")
    if single := next((result.name for result in closed if not result.keys), ""):
        say(f"To publish one whole, add `open: [{single}]` to the front matter.")
    if folder := next((result.name for result in closed if result.keys), ""):
        say(f"To publish one file of a folder, add `open: [{folder}/FILE]`; the folder's name alone opens every file.")
    if is_dry_run:
        say(f"Nothing was filed{'' if results else ', and filing would open no result that is not public yet'}.")
        sys.exit(0)
    is_opening = any(result.is_opened for result in results)
    return not (is_opening and output.is_terminal()) or click.confirm("Publish the open files for good?", default=True)


@main.command()
@study_argument()
@_strict_option
@_dry_run_option
def file(study: str, strict: bool, dry_run: bool) -> None:
    """Check a paper and record its first version.

    The version goes into the ledger for good, and changes only by `findings correct`. Nothing is uploaded.

    \b
    findings file F1 --dry-run
    findings file F1
    """
    _say_filed(findings.file(study, strict=strict, confirm=partial(_confirm_opening, dry_run)))


def _say_filed(report: "FileReport") -> None:
    finish(report.notes)
    share = f"; {share_checked(*report.coverage)}" if report.coverage[1] else ""
    say(f"{report.number}, version {report.version}, as entry {report.entry[:16]}{share}.", "Filed")
    next_step("findings build")


@main.command()
@study_argument()
@click.option("--type", "kind", type=click.Choice(CORRECTION_TYPES, case_sensitive=False), help="What changed.")
@click.option("--reason", required=True, help="What was wrong, for readers.")
@click.option("--retract", multiple=True, metavar="NAME", help="Retract one claim (c2) or verdict (main.fast).")
@click.option("--found-by", default="", help="Who or what found it.")
@_strict_option
@_dry_run_option
def correct(
    study: str,
    kind: CorrectionType | None,
    reason: str,
    retract: tuple[str, ...],
    found_by: str,
    strict: bool,
    dry_run: bool,
) -> None:
    """Record the edited paper as a dated new version.

    \b
    findings correct F1 --type number --reason "The mean left out one run."
    findings correct F1 --retract c2 --reason "The sensor was miscalibrated."
    """
    from findings.cli.revisions import print_revision

    if not kind and not retract:
        raise click.UsageError(f"Missing option '--type'. Choose from: {', '.join(CORRECTION_TYPES)}.")
    confirm = partial(_confirm_opening, dry_run)
    report = findings.correct(
        study, kind or "retraction", reason, found_by=found_by, retract=retract, strict=strict, confirm=confirm
    )
    if retract:
        say(f"{listed(list(dict.fromkeys(retract)))}; the rest of {report.number} stands.", "Retracted", "yellow")
    print_revision(report.revision, "the finding's page lists them")
    _say_filed(report)


@main.command()
@study_argument()
@click.option("--all", "is_whole", is_flag=True, help="List every small change, however many there are.")
def diff(study: str, is_whole: bool) -> None:
    """Show what has changed since the paper was filed.

    \b
    findings diff F1
    """
    from findings.cli.revisions import print_revision
    from findings.workflow.filing.versions import revision_of

    revision, problems = revision_of(study)
    print_revision(revision, "" if is_whole else "--all lists them")
    finish(problems)
    if not revision.substance + revision.rest and not problems:
        say("Nothing has changed since it was filed.")
