"""Commands that make a workspace or a study, and say where things stand."""

from pathlib import Path

import click

import findings
from findings.base.files import from_here
from findings.base.problems import Problem
from findings.cli.app import main
from findings.cli.output import finish, json_option, next_step, print_json, say, study_argument


@main.command()
@click.argument("folder", metavar="DIR")
def example(folder: str) -> None:
    """Copy out a made-up LaTeX paper to try audit on.

    DIR is a new or empty folder. It gets paper/main.tex, in which one number is mistyped, and results/.

    \b
    findings example demo
    """
    say(f"Wrote {findings.example(folder)} and its results. They are made up, and one number is mistyped.")
    command = "findings audit paper/main.tex results/ --html audit.html"
    next_step(command if Path(folder).samefile(".") else f"cd {folder}, then {command}")


@main.command()
@click.argument("folder", metavar="[DIR]", default=".")
@click.option("--example", is_flag=True, help="Add a small study that is ready to file.")
@click.option("--github", is_flag=True, help="Add a workflow that checks pull requests and deploys to GitHub Pages.")
@click.option("--audit", metavar="MANUSCRIPT", help="With --github: make only a workflow that audits this file.")
@click.option("--result", "results", metavar="PATH", multiple=True, help="A file, a folder or a glob for that audit.")
def init(folder: str, example: bool, github: bool, audit: str | None, results: tuple[str, ...]) -> None:
    """Make a workspace: a folder with a ledger.

    DIR is the current folder unless you name another. It may already hold your paper; nothing is overwritten.

    \b
    findings init lab --example
    findings init --github --audit paper/main.tex --result results/
    """
    from findings.workflow.authoring.github import workflow_file

    had_workflow = github and workflow_file(Path(folder), audit).exists()
    root = findings.init(folder, example=example, github=github, audit=audit, results=results)
    if github:
        say(f"{'Kept your' if had_workflow else 'Wrote'} {from_here(workflow_file(root, audit))}.")
    if audit:
        next_step("list findings-ledger[tables] in requirements.txt at the top of the repository, and commit both")
        return
    say(f"Made a workspace. Its title and authors go in {Path(folder, 'findings.toml')}.")
    command = 'findings new --track MANUSCRIPT --result PATH for a paper that you have, or findings new "Its title"'
    if example:
        command = f"findings file {findings.status(workspace=root).studies[-1].number}"
    next_step(command if root.samefile(".") else f"cd {folder}, then {command}")


@main.command()
@click.argument("title", default="")
@click.option("--id", "number", metavar="F7", help="Its number, instead of the next free one.")
@click.option("--from", "draft", metavar="DRAFT.md", help="A Markdown or Quarto draft to start from.")
@click.option("--track", metavar="MANUSCRIPT", help="A .tex, .docx, .md, .qmd or .Rmd file to check where it lives.")
@click.option("--pdf", metavar="FILE", help="Your own PDF of that manuscript, to publish with the finding.")
@click.option("--result", "results", metavar="PATH", multiple=True, help="A result file, folder or glob; may repeat.")
def new(
    title: str, number: str | None, draft: str | None, track: str | None, pdf: str | None, results: tuple[str, ...]
) -> None:
    """Make a study: one paper with its results.

    Start from a TITLE, from a manuscript that stays where it is (--track), or from a draft that is copied in (--from).

    \b
    findings new "Sleep and recall"
    findings new --track paper/main.tex --result results/
    findings new --from draft.md --result coef.csv
    """
    if not title and not draft and not track:
        raise click.UsageError("Give a TITLE, a manuscript with --track, or a draft with --from.")
    notes: list[Problem] = []
    number = findings.new(
        title, number=number, draft=draft, track=track, pdf=pdf, results=results, on_note=notes.append
    )
    finish(notes)
    say(f"Made studies/{number}.")
    if track:
        next_step(f"findings bind {number} --write" if results else f"findings adopt {number} NAME PATH")
    elif results:
        next_step(
            f"findings bind {number}" if draft else f"findings show {number}, then write studies/{number}/paper.md"
        )
    elif draft:
        next_step(f"findings adopt {number} NAME FILE")
    else:
        next_step(f"edit studies/{number}/plans/main.md, then findings lock {number} main")


@main.command()
@json_option
def status(as_json: bool) -> None:
    """Say where each study stands, and its next step.

    \b
    findings status
    """
    report = findings.status()
    if as_json:
        return print_json(report)
    for study in report.studies:
        say(f"{study.title[:90]}\n  {study.state}", study.number, "blue")
        if study.next_command:
            say(f"  next: {study.next_command}")
    finish(report.problems)
    return next_step(report.next_command)


@main.command()
@study_argument(required=False)
@click.option(
    "-n", "--last", type=click.IntRange(0), default=50, show_default=True, help="How many entries; 0 for all."
)
@json_option
def log(study: str | None, last: int, as_json: bool) -> None:
    """List the ledger's latest entries.

    \b
    findings log F1 -n 0
    """
    lines = list(findings.log(study, last=last))
    if as_json:
        return print_json(lines)
    for line in lines:
        say(f"{line.line:>4}  {line.time}  {line.entry[:12]}  {line.number or '-':<5} {line.summary}")
    if last and len(lines) == last:
        click.echo(f"These are the last {last}; -n 0 lists all.", err=True)
    return None


@main.command()
@click.argument("names", nargs=-1)
def templates(names: tuple[str, ...]) -> None:
    """Copy built-in templates out for editing.

    Keep only those that you change, so that the rest follow upgrades.

    \b
    findings templates style.typ assets/site.css
    """
    for name, is_new in findings.copy_templates(names).items():
        say(f"{'Copied' if is_new else 'Kept your'} templates/{name}")


@main.command()
@click.option("--out", metavar="DIR", help="Where to write, instead of .findings/schemas/.")
def schemas(out: str | None) -> None:
    """Write JSON Schemas for editors.

    \b
    findings schemas
    """
    for file in findings.write_schemas(out):
        say(from_here(file))
