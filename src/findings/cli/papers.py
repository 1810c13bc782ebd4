"""Commands that check, file, correct and publish papers."""

import sys
from collections import Counter
from typing import TYPE_CHECKING, Literal, NoReturn

import click

import findings
from findings.base.files import from_here
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import finish, json_option, next_step, say, study_argument
from findings.record.words import CORRECTION_TYPES, CorrectionType, counted, listed, share_checked

if TYPE_CHECKING:
    from findings.base.problems import Problem
    from findings.matching.matcher import Match
    from findings.workflow.authoring.binding import BindReport
    from findings.workflow.filing.access import Disclosure
    from findings.workflow.filing.versions import FileReport
    from findings.workflow.publish.exporting import Format

_MOST_LISTED = 10
_strict_option = click.option("--strict", is_flag=True, help="Stop for a note too, such as a number with no source.")


class _CheckCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # So that in `--fix F1` the study is not taken for the option's value.
        bare = [at for at, word in enumerate(args) if word == "--fix" and args[at + 1 : at + 2] != ["all"]]
        return super().parse_args(ctx, ["--fix=placeholders" if at in bare else word for at, word in enumerate(args)])


@main.command(cls=_CheckCommand)
@study_argument("studies", nargs=-1)
@click.option(
    "--fix",
    type=click.Choice(["placeholders", "all"]),
    metavar="[=all]",
    help="Fill in placeholders of zeros; with =all, also rewrite numbers that do not match.",
)
@click.option("--strict", is_flag=True, help="Fail on notes too.")
@click.option("--github", is_flag=True, help="Also print problems as GitHub annotations.")
@click.option("--copy", metavar="FILE", help="Compare a co-author's .docx or .tex with the study's numbers.")
@json_option
def check(
    studies: tuple[str, ...],
    fix: Literal["placeholders", "all"] | None,
    strict: bool,
    github: bool,
    copy: str | None,
    as_json: bool,
) -> None:
    """Check papers against their recorded evidence.

    \b
    findings check
    findings check F1 --fix
    findings check F1 --copy from-ana.docx
    """
    if copy is not None:
        if len(studies) != 1 or fix:
            raise click.UsageError("--copy takes one study, and no --fix.")
        _check_copy(studies[0], copy, strict=strict, github=github, as_json=as_json)
    report = findings.check(studies, fix=fix, strict=strict)
    if as_json:
        output.print_json({"ok": report.ok, **vars(report)})
        sys.exit(not report.ok)
    for fixed in report.fixed:
        say(f"{fixed.path}:{fixed.line}: fixed: {fixed.before} is now {fixed.after}\n  {fixed.sentence}")
    for kept in report.kept:
        say(f"Those are tracked changes. The file as it was is kept as {kept}.")
    if github:
        output.print_annotations(report.problems)
    gaps = [found for found in report.problems if found.code == "unchecked-number" and found.severity == "note"]
    unlisted, others = (
        gaps[_MOST_LISTED:],
        [found for found in report.problems if found.code != "unchecked-number" or strict],
    )
    # Errors come last, where they are seen.
    output.print_problems([*gaps[:_MOST_LISTED], *others])
    if unlisted:
        say(f"{len(unlisted):,} more sentences and rows have numbers with no source; --strict lists them all.")
    for number, (checked, total) in report.coverage.items():
        if checked < total and (len(report.coverage) > 1 or not report.ok):
            say(f"{number}: {share_checked(checked, total)}.")
    if not report.ok:
        sys.exit(1)
    papers = next(iter(report.numbers)) if len(report.numbers) == 1 else counted(len(report.numbers), "paper")
    checked, total = (sum(coverage[at] for coverage in report.coverage.values()) for at in (0, 1))
    say(f"{papers}: {share_checked(checked, total)}, no errors.", "Passed.")


def _check_copy(study: str, copy: str, *, strict: bool, github: bool, as_json: bool) -> NoReturn:
    report = findings.check_copy(study, copy, strict=strict)
    if as_json:
        output.print_json({"ok": report.ok, **vars(report)})
        sys.exit(not report.ok)
    if github:
        output.print_annotations(report.problems)
    output.print_problems(report.problems)
    others = f"{report.changed:,} changed, {report.missing:,} missing, {report.new:,} new"
    say(f"{copy}: {counted(report.unchanged, 'number')} unchanged, {others}.", "Passed." * report.ok)
    sys.exit(not report.ok)


def _ask(proposal: "Match", complaint: str) -> str | None:
    from findings.evidence.values import spell
    from findings.workflow.authoring.binding import SHOWN_CANDIDATES, words_around

    if complaint:
        say(complaint, "No:", "red")
    else:
        say(f"\n{proposal.mention.range.in_source()[0].shown}:{proposal.mention.range.line}: {words_around(proposal)}")
        for at, candidate in enumerate(proposal.candidates[:SHOWN_CANDIDATES], 1):
            say(f"{candidate.expression} = {spell(candidate.value)}", f"  {at}", "cyan")
        if proposal.state == "disagrees":
            say("The first seems to be its source, and does not round to it. If so, mend the number.")
    choices = "A number, an expression" if proposal.candidates else "No result has this value. An expression"
    try:
        prompt = f"{choices}, given MEANING, from SOURCE, name, Enter to skip or q to stop"
        answer: str = click.prompt(prompt, default="", show_default=False).strip()
    except click.Abort:
        return None
    return None if answer == "q" else answer


@main.command()
@study_argument()
@click.option("--write", is_flag=True, help="Save the sources that are sure, without asking.")
@click.option("--apply", is_flag=True, help="Apply the choices made in the study's bindings.yaml.")
def bind(study: str, write: bool, apply: bool) -> None:
    """Find the source of each number that you typed.

    A number is checked once it is bound to its source. On a terminal this asks about each number that is not yet
    settled; otherwise it writes its proposals to bindings.yaml. `findings serve` lets you choose in the browser.

    \b
    findings bind F1 --write
    """
    report = findings.bind(study, write=write, apply=apply, choose=_ask if output.is_terminal() and not apply else None)
    if report.numbers_file:
        return _say_tracked(study, report)
    for line, text, tail in report.bound:
        say(f"line {line}: {text} {tail}")
    for proposal in report.left if report.file else ():
        found = f"perhaps {proposal.candidates[0].expression}" if proposal.candidates else "no result has this value"
        if proposal.state == "disagrees":
            found = f"disagrees with {proposal.candidates[0].expression}, which is {proposal.candidates[0].value:.6g}"
        say(f"line {proposal.mention.range.line}: {proposal.mention.printed.text}: {found}")
    say(f"Bound {counted(len(report.bound), 'number')}; {len(report.left)} left.")
    if report.file:
        next_step(f"choose in {from_here(report.file)}, then findings bind {study} --apply")
    else:
        next_step(f"findings {'check' if report.left else 'file'} {study}")
    return None


def _say_tracked(study: str, report: "BindReport") -> None:
    """In counts, since a whole manuscript has hundreds of numbers."""
    say(f"Bound {counted(len(report.bound), 'number')}{f' in {report.numbers_file}' if report.bound else ''}.")
    if wrong := len(report.disagreeing):
        say(
            f"{wrong} of them disagree{'s' * (wrong == 1)} with the source; mend the number or the binding.", "!", "red"
        )
    states = Counter[str](proposal.state for proposal in report.left)
    left = {"matches": "sure (--write binds them)", "disagrees": "that disagree", "possible": "with candidates"}
    parts = [f"{states[state]} {words}" for state, words in left.items() if states[state]]
    parts += [f"{states['unsourced']} with no source found"] * bool(states["unsourced"])
    if report.left:
        say(f"{len(report.left)} left: {listed(parts)}.")
    if report.file:
        by_hand = f"choose in {from_here(report.file)} and run findings bind {study} --apply"
        say(f"To settle them, use findings serve, or {by_hand}.")
    next_step(f"findings check {study}")


def _confirm_opening(results: list["Disclosure"]) -> bool:
    for result in results:
        label, colour = ("Open:  ", "green") if result.is_opened else ("Closed:", "yellow")
        say(f"{result.name} ({result.path}, {result.sha256[:8]}): {result.reason}.", label, colour)
    if closed := list(dict.fromkeys(result.name for result in results if not result.is_opened and result.is_current)):
        say("Of a closed file, only its hash and the values that the paper prints are published.")
        say(f"To publish one whole, add `open: [{closed[0]}]` to the front matter.")
    is_opening = any(result.is_opened for result in results)
    return not (is_opening and output.is_terminal()) or click.confirm("Publish the open files for good?", default=True)


@main.command()
@study_argument()
@_strict_option
def file(study: str, strict: bool) -> None:
    """Check a paper and record its first version.

    The version goes into the ledger for good, and changes only by `findings correct`. Nothing is uploaded.

    \b
    findings file F1
    """
    _say_filed(findings.file(study, strict=strict, confirm=_confirm_opening))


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
def correct(
    study: str, kind: CorrectionType | None, reason: str, retract: tuple[str, ...], found_by: str, strict: bool
) -> None:
    """Record the edited paper as a dated new version.

    \b
    findings correct F1 --type number --reason "The mean left out one run."
    findings correct F1 --retract c2 --reason "The sensor was miscalibrated."
    """
    from findings.cli.revisions import print_revision

    if not kind and not retract:
        raise click.UsageError(f"Missing option '--type'. Choose from: {', '.join(CORRECTION_TYPES)}.")
    report = findings.correct(
        study, kind or "retraction", reason, found_by=found_by, retract=retract, strict=strict, confirm=_confirm_opening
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
    if not revision.substance + revision.rest:
        say("Nothing has changed since it was filed.")


@main.command()
@click.option("--drafts", is_flag=True, help="Preview the working papers, with their errors, in .findings/preview/.")
@click.option("--out", metavar="DIR", help="Where to write, instead of site/.")
def build(drafts: bool, out: str | None) -> None:
    """Verify the ledger and write the site.

    \b
    findings build
    findings build --drafts
    """
    with output.progress_bar("Building") as progress:
        report = findings.build(drafts=drafts, out=out, progress=progress)
    built = counted(len(report.findings), "draft" if drafts else "finding")
    index = from_here(report.folder / "index.html")
    say(f"Built {built}; {counted(report.files_changed, 'file')} changed. Open {index}")
    finish(report.problems)


@main.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free one.")
def serve(port: int) -> None:
    """Preview papers and review their numbers in the browser.

    Pages reload each time that you save. Only this computer can reach them.

    \b
    findings serve --port 8080
    """

    def built(problems: list["Problem"]) -> None:
        output.print_problems(problems)
        say(f"Built, with {counted(sum(problem.severity == 'error' for problem in problems), 'error')}.")

    findings.serve(port, on_start=lambda url: say(f"Open {url} and save a paper; Ctrl-C stops."), on_build=built)


@main.command()
@study_argument()
@click.option(
    "--to",
    "formats",
    type=click.Choice(["latex", "docx", "macros", "crate"]),
    multiple=True,
    help="Only this; may repeat.",
)
@click.option("--out", metavar="DIR", help="Where to write, instead of exports/F1/.")
@click.option("--template", "templates", multiple=True, metavar="FILE", help="A venue's .tex, or a .docx with styles.")
def export(study: str, formats: tuple["Format", ...], out: str | None, templates: tuple[str, ...]) -> None:
    """Write a paper as LaTeX, Word, LaTeX macros and an RO-Crate.

    Word needs pandoc. The crate holds the filed version.

    \b
    findings export F1 --to docx
    findings export F1 --template venue/frame.tex
    """
    for file in findings.export(study, formats, out=out, templates=templates):
        say(from_here(file), "Wrote")
