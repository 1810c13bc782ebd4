"""Commands for sceptics and for teams."""

import sys

import click

import findings
from findings.base.files import from_here
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import finish, json_option, next_step, say, study_argument
from findings.record.words import counted, listed

_ENDINGS = {
    "verified": (0, "Verified.", "green", "Checkpoint: {checkpoint}"),
    "contradicted": (1, "Failed.", "red", "See the errors above."),
    "cannot be checked": (
        1,
        "Cannot be checked by this release, or with these files.",
        "yellow",
        "Nothing was contradicted; see above for what is lacking.",
    ),
    "could not fetch": (3, "Could not fetch.", "yellow", "The site is neither verified nor known to be altered."),
    "only the pages differ": (
        4,
        "Only the pages differ.",
        "yellow",
        "Do not rely on what they show. The ledger and every other file are verified. Checkpoint: {checkpoint}",
    ),
}


@main.command()
@click.argument("target", metavar="[DIR or URL]", required=False)
@click.option("--since", metavar="CHECKPOINT", help="The checkpoint from an earlier verify, in quotes or as a file.")
@click.option("--key", "keys", metavar="KEY", multiple=True, help="A verifier key that must have signed.")
@click.option("--tsa-root", "roots", metavar="PEM", multiple=True, help="A certificate that you trust to time-stamp.")
@click.option("--inputs", metavar="DIR", help="A folder with your copies of closed results, under any names.")
@json_option
def verify(
    target: str | None,
    since: str | None,
    keys: tuple[str, ...],
    roots: tuple[str, ...],
    inputs: str | None,
    as_json: bool,
) -> None:
    """Check a workspace or a published site from scratch.

    \b
    findings verify
    findings verify https://example.org/findings --since kept-checkpoint
    """
    with output.progress_bar("Verifying") as progress:
        report = findings.verify(target, since=since, keys=keys, roots=roots, inputs=inputs, progress=progress)
    status, label, colour, last_words = _ENDINGS[report.answer]
    if as_json:
        output.print_json({"ok": report.ok, "answer": report.answer, **vars(report)})
        sys.exit(status)
    output.print_problems(report.problems)
    for heading, tint, lines in (
        ("Established:", "green", report.established),
        ("Not established:", "yellow", report.not_established),
        ("Closed:", "yellow", report.closed),
        ("Read otherwise by this release, so compare the page with its source:", "yellow", report.differences),
        ("Advice:", "cyan", report.advice),
    ):
        if lines:
            click.echo(output.coloured(heading, tint))
            say("\n".join(f"  - {line}" for line in lines))
    say(last_words.format(checkpoint=report.checkpoint or "none yet"), label, colour)
    sys.exit(status)


@main.command()
@click.option("--key", "key_file", metavar="FILE", help="A private key, instead of your own or FINDINGS_SIGNING_KEY.")
@click.option("--name", help="The name for a key that has to be made, such as example.org/jane.")
@click.option("--out", metavar="DIR", help="The site to sign, instead of site/.")
def sign(key_file: str | None, name: str | None, out: str | None) -> None:
    """Sign the ledger as it stands, and the site.

    \b
    findings sign --name example.org/jane
    """
    report = findings.sign(key_file=key_file, name=name, out=out)
    if report.new_key_file:
        say(f"Made a private key in {report.new_key_file}. Keep a copy somewhere safe.")
    say(report.checkpoint + (f", and the manifest of {from_here(report.site)}" if report.site else ""), "Signed")
    say(f"Give readers this key, by another road than the site:\n  {report.verifier_key}")


@main.command()
@study_argument(required=False)
@click.argument("plan", required=False)
@click.option("--authority", metavar="URL", help="An RFC 3161 service, instead of the one in findings.toml.")
def stamp(study: str | None, plan: str | None, authority: str | None) -> None:
    """Have a locked plan, or the whole ledger, time-stamped.

    \b
    findings stamp F1 main
    findings stamp
    """
    say(f"as no later than {findings.stamp(study, plan, authority=authority)}.", "Stamped")


@main.command()
@study_argument()
@click.option("--plan", help="Only this plan.")
@click.option("--record", is_flag=True, help="Add the outcome to the ledger and the page.")
@click.option("--inputs", metavar="DIR", help="Where the data are, instead of the study's folder.")
@click.option("--yes", is_flag=True, help="Do not ask before running a command.")
@click.option("--dry-run", is_flag=True, help="Show the commands, and run nothing.")
def reproduce(study: str, plan: str | None, record: bool, inputs: str | None, yes: bool, dry_run: bool) -> None:
    """Run a finding's recorded code again and compare.

    The code runs with your rights, so read a stranger's first.

    \b
    findings reproduce F1 --record
    """

    def confirm(name: str, command: str) -> bool:
        say(f"The plan {name} runs its author's code, with your rights:\n  {command}")
        return not dry_run and (yes or not output.is_terminal() or click.confirm("Run it?"))

    report = findings.reproduce(study, plan=plan, record=record, inputs=inputs, confirm=confirm)
    lines = {
        "Not run:": [f"{name}: {why}" for name, why in report.not_run.items()],
        "Missing input:": report.missing_inputs[:20],
        "Different input:": report.different_inputs[:20],
        "Different:": report.numbers_different + report.verdicts_different,
    }
    for label, found in lines.items():
        for line in found:
            say(line, label, "yellow")
    if report.plans:
        numbers = _share(report.numbers_same, report.numbers_different, "number")
        verdicts = _share(report.verdicts_same, report.verdicts_different, "verdict")
        say(f"Running {listed(report.plans)} again gave the same {numbers} and {verdicts}.{' Recorded.' * record}")
    sys.exit(not report.ok and not dry_run)


def _share(same: int, different: list[str], noun: str) -> str:
    return f"{same} of {counted(same + len(different), noun)}"


@main.command()
def merge() -> None:
    """Join two branches' ledgers after a git conflict.

    \b
    git merge other-branch
    findings merge
    """
    report = findings.merge()
    say(f"The ledger has {counted(report.entries, 'entry', 'entries')}.", "Merged.")
    finish(report.notes)
    next_step("git add ledger studies, then commit or continue the rebase")


@main.command()
@study_argument()
@click.argument("to", metavar="[NEW]", required=False)
def renumber(study: str, to: str | None) -> None:
    """Move a study, or the later of two that clash, to a free number.

    \b
    findings renumber F7
    """
    number = findings.renumber(study, to)
    say(f"It is now {number}, in studies/{number}. Change any working paper that refers to it by the old number.")


@main.command()
@click.argument("digest", metavar="HASH")
@click.option("--reason", required=True, help="Why, for readers. This cannot be withdrawn.")
def withdraw(digest: str, reason: str) -> None:
    """Delete a stored file that must legally go.

    \b
    findings withdraw 3f2a9c1e --reason "A participant withdrew consent."
    """
    withdrawn = findings.withdraw(digest, reason)
    for label, lines in (
        ("Withdrawn", withdrawn),
        ("Removed from", withdrawn.removed),
        ("Still typed in", withdrawn.remaining),
    ):
        for line in lines:
            say(line, label, "yellow" if lines is withdrawn.remaining else "green")
    if withdrawn.remaining:
        say("If those words must go too, correct the finding and then withdraw that paper by its hash.")
    say("Copies remain in the study's folder, in git's history and in the site until you remove them.")
    next_step("findings build")
