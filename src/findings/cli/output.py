"""Messages for people, and JSON for programs. Colour and progress appear only on a terminal."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from findings.base.problems import Problem
from findings.record.words import listed

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_QUIET_SECONDS = 0.7
_MOST_REPEATS = 3


def safe(text: str) -> str:
    """A stranger's ledger must not be able to steer the terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def coloured(text: str, colour: str) -> str:
    return text if os.environ.get("NO_COLOR") else click.style(text, fg=colour, bold=colour != "bright_black")


def say(text: str = "", label: str = "", colour: str = "green") -> None:
    click.echo(f"{coloured(label, colour)} {safe(text)}" if label else safe(text))


def next_step(command: str) -> None:
    say(command, "Next:", "cyan")


def print_problems(problems: Sequence[Problem], *, as_json: bool = False) -> None:
    if as_json:
        print_json({"ok": False, "problems": list(problems)})
        return
    alike: dict[tuple[str, ...], list[Problem]] = {}
    for problem in problems:
        alike.setdefault(_kind(problem), []).append(problem)
    # One missing result would otherwise bury every other problem under its own hundred lines.
    crowded = {group[0]: group[1:] for group in alike.values() if len(group) > _MOST_REPEATS}
    for problem in problems:
        if problem in crowded or len(alike[_kind(problem)]) <= _MOST_REPEATS:
            word = f": {problem.severity}: "
            tinted = f": {coloured(problem.severity, 'red' if problem.severity == 'error' else 'yellow')}: "
            click.echo(safe(str(problem)).replace(word, tinted, 1), err=True)
        if problem in crowded:
            lines = list(dict.fromkeys(str(other.line) for other in crowded[problem]))
            click.echo(f"  The same on line{'s' * (len(lines) > 1)} {listed(lines)}.", err=True)


def _kind(problem: Problem) -> tuple[str, ...]:
    return problem.path, problem.severity, problem.message, problem.hint


def print_annotations(problems: Iterable[Problem], folder: Path | None = None) -> None:
    """As workflow commands, which GitHub shows on the lines of a pull request.

    Their paths are from `folder`, or else the workspace. GitHub wants them from the top of the repository.
    """
    from findings.workspace.folder import Workspace
    from findings.workspace.git import top_of

    folder = folder or Workspace().root
    top = top_of(folder) or folder

    def escaped(text: str, also: str = "") -> str:
        return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)

    for problem in problems:
        path = Path(os.path.relpath(folder / problem.path, top)).as_posix()
        place: dict[str, object] = {"file": escaped(path, ":,"), "line": problem.line}
        # GitHub takes columns only within one line, and counts the last one in.
        if problem.end_column and problem.end_line == problem.line:
            place |= {"col": problem.column, "endColumn": max(problem.end_column - 1, problem.column or 1)}
        properties = ",".join(f"{key}={value}" for key, value in (place | {"title": problem.code}).items() if value)
        kind = "error" if problem.severity == "error" else "warning"
        click.echo(f"::{kind} {properties}::{escaped(f'{problem.message}. {problem.hint}')}")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, default=vars, indent=1))


def finish(problems: Iterable[Problem]) -> None:
    """Print the problems, and exit with 1 if any is an error."""
    print_problems(found := list(problems))
    if any(problem.severity == "error" for problem in found):
        sys.exit(1)


def json_option(command: Callable[..., Any]) -> Callable[..., Any]:
    def remember(ctx: click.Context, _: click.Parameter, value: bool) -> bool:
        ctx.meta["json"] = value
        return value

    return click.option("--json", "as_json", is_flag=True, callback=remember, help="Print JSON.")(command)


def _studies(ctx: click.Context, _: click.Parameter, typed: str) -> list[str]:
    from findings.base.problems import FindingsError
    from findings.workspace.folder import Workspace

    try:
        return [number for number in Workspace(ctx.find_root().params["folder"]).numbers() if number.startswith(typed)]
    except FindingsError:
        return []


def study_argument(name: str = "study", **options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.argument(name, shell_complete=_studies, **options)


def is_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Shown only once the work has gone on long enough to be worth it."""
    began, bars = time.monotonic(), list[Any]()
    with ExitStack() as stack:

        def update(done: int, total: int) -> None:
            if not bars and sys.stderr.isatty() and time.monotonic() - began > _QUIET_SECONDS:
                bars.append(stack.enter_context(click.progressbar(length=total, label=label, file=sys.stderr)))
            for bar in bars:
                bar.update(done + 1 - bar.pos)

        yield update
