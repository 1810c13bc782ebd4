"""Commands that check a working paper and bind its numbers."""

import sys
from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING, Literal, NoReturn

import click

import findings
from findings.base.files import from_here
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import json_option, next_step, say, study_argument
from findings.record.words import counted, listed, share_checked

if TYPE_CHECKING:
    from findings.matching.matcher import Match
    from findings.workflow.authoring.binding import BindReport

_MOST_LISTED = 10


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
    for sentence, together in groupby(report.fixed, lambda fixed: fixed.sentence):
        for fixed in together:
            say(f"{fixed.path}:{fixed.line}: fixed: {fixed.before} is now {fixed.after}")
        say(f"  {sentence}")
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
    declared = f", {count:,} declared" if (count := sum(report.declared.values())) else ""
    say(f"{papers}: {share_checked(checked, total)}{declared}, no errors.", "Passed.")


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
    choices = "A number, an expression" if proposal.candidates else "No source was found. An expression"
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
    output.print_problems(report.problems)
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
