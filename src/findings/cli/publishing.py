"""Commands that write a site, a preview or an export."""

from typing import TYPE_CHECKING

import click

import findings
from findings.base.files import from_here
from findings.cli import output
from findings.cli.app import main
from findings.cli.output import finish, say, study_argument
from findings.record.words import counted

if TYPE_CHECKING:
    from findings.base.problems import Problem
    from findings.workflow.publish.exporting import Format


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
