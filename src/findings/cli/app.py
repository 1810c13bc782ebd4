"""The `findings` command, and how every failure leaves it."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from findings.base.files import from_here
from findings.base.problems import FindingsError, MistakeError, Problem
from findings.base.version import __version__
from findings.cli.output import print_problems, safe


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as interrupt:
            click.echo(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", [])]), err=True)
            ctx.exit(130)
        except BrokenPipeError:
            raise
        except (FindingsError, MistakeError, OSError, UnicodeError) as error:
            if ctx.params["verbose"]:
                raise
            print_problems(_problems(error), as_json=ctx.meta.get("json", False))
            for note in getattr(error, "__notes__", []):
                click.echo(safe(note), err=True)
            ctx.exit(1)

    def list_commands(self, ctx: click.Context) -> list[str]:
        order = [
            "audit",
            "example",
            "init",
            "new",
            "status",
            "lock",
            "run",
            "adopt",
            "show",
            "bind",
            "check",
            "serve",
            "file",
            "diff",
            "correct",
            "build",
            "verify",
            "log",
        ]
        return sorted(self.commands, key=lambda name: order.index(name) if name in order else len(order))


def _problems(error: FindingsError | MistakeError | OSError | UnicodeError) -> list[Problem]:
    if isinstance(error, FindingsError):
        return list(error.problems)
    if isinstance(error, MistakeError):
        return [Problem("findings", None, error.message, error.hint)]
    if isinstance(error, UnicodeError):
        return [
            Problem("findings", None, f"a name is not text in this locale: {error}", "Use a UTF-8 locale and names.")
        ]
    hint = "Mend that, then run the command again; nothing that was recorded is lost."
    return [Problem(from_here(error.filename or "."), None, str(error.strerror or error).lower(), hint)]


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.option(
    "-C",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Run as if started in DIR.",
)
@click.option("--verbose", is_flag=True, help="Show a traceback with each error.")
@click.version_option(__version__, prog_name="findings", message="%(prog)s %(version)s")
@click.pass_context
def main(ctx: click.Context, folder: Path | None, verbose: bool) -> None:
    """Check every number of a paper against its results, file it in an append-only ledger, and publish it.

    A study is one paper with its results, and has a number such as F1. Every command has its own --help.

    \b
    Audit a made-up LaTeX paper:
      findings example demo
      findings audit demo/paper/main.tex demo/results/

    \b
    File and publish a made-up study:
      findings init lab --example
      cd lab
      findings file F1
      findings build
    """
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    if folder:
        start = Path.cwd()
        os.chdir(folder)
        ctx.call_on_close(lambda: os.chdir(start))
