"""What is wrong with the user's material, where it is, and how to mend it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, Literal

Severity = Literal["error", "note"]
REFUSED = "refused"
"""The code of a problem that no rule describes more exactly."""


@dataclass(frozen=True)
class Fix:
    """What to write in place of a problem's range."""

    replacement: str
    is_safe: bool
    """It fills a placeholder, and so overrules nothing that the author meant."""


@dataclass(frozen=True)
class Problem:
    path: str
    line: int | None
    message: str
    hint: str = ""
    severity: Severity = "error"
    code: str = REFUSED
    column: int | None = None
    end_line: int | None = None
    end_column: int | None = None
    """Lines and columns count characters from 1. The end is just after the last character."""
    fix: Fix | None = None

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> "Problem":
        return replace(cls(**data), fix=data["fix"] and Fix(**data["fix"]))

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        tags = [self.code] * (self.code != REFUSED) + [f"column {self.column}"] * bool(self.column)
        below = f"{self.hint} [{', '.join(tags)}]".lstrip() if tags else self.hint
        return f"{place}: {self.severity}: {self.message}" + (f"\n  {below}" if below else "")


class FindingsError(Exception):
    """The work cannot go on until these problems are mended."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class MistakeError(Exception):
    """A problem found by code that does not know its location; the caller adds that."""

    def __init__(self, message: str, hint: str = "", code: str = REFUSED) -> None:
        super().__init__(message, hint, code)
        self.message = message
        self.hint = hint
        self.code = code


def refusal(path: str, message: str, hint: str = "", line: int | None = None, code: str = REFUSED) -> FindingsError:
    return FindingsError(Problem(path, line, message, hint, code=code))


def _with_code(problem: Problem, code: str) -> Problem:
    return replace(problem, code=code) if problem.code == REFUSED else problem


@contextmanager
def coded(code: str) -> Iterator[None]:
    """Give this code to what the block raises without one."""
    try:
        yield
    except FindingsError as error:
        error.problems = tuple(_with_code(problem, code) for problem in error.problems)
        raise
    except MistakeError as mistake:
        mistake.code = code if mistake.code == REFUSED else mistake.code
        raise


class Problems:
    """Gathers problems, each once, so that all of them print and not just the first."""

    def __init__(self, problems: Iterable[Problem] = (), code: str = REFUSED) -> None:
        """`code` is given to those that come without one."""
        self._code = code
        self._found: dict[Problem, None] = {}
        self.extend(problems)

    def __iter__(self) -> Iterator[Problem]:
        return iter(sorted(self._found, key=lambda problem: (problem.path, problem.line or 0, problem.column or 0)))

    def extend(self, problems: Iterable[Problem]) -> None:
        self._found.update(dict.fromkeys(_with_code(problem, self._code) for problem in problems))

    def error(self, path: str, message: str, hint: str = "", line: int | None = None, code: str = REFUSED) -> None:
        self.extend([Problem(path, line, message, hint, "error", code)])

    def note(self, path: str, message: str, hint: str = "", line: int | None = None, code: str = REFUSED) -> None:
        self.extend([Problem(path, line, message, hint, "note", code)])

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self if problem.severity == "error"]

    @contextmanager
    def catching(self, path: str = "", line: int | None = None) -> Iterator[None]:
        """Record what the block raises and carry on after it."""
        try:
            yield
        except FindingsError as error:
            self.extend(error.problems)
        except MistakeError as mistake:
            self.error(path, mistake.message, mistake.hint, line, mistake.code)

    def stop_on_errors(self) -> None:
        if self.errors:
            raise FindingsError(*self)


def suggest(wrong: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the choices nearest to a misspelt one, or else the first few."""
    from difflib import get_close_matches
    from itertools import islice

    folded = {choice.casefold(): choice for choice in islice(choices, 5_000)}
    if near := get_close_matches(wrong.casefold(), _shortlist(wrong.casefold(), list(folded)), n=3):
        return f"Did you mean {' or '.join(folded[name] for name in near)}?"
    if otherwise or not folded:
        return otherwise
    return f"Choose from: {', '.join(islice(folded.values(), 12))}{', …' if len(folded) > 12 else '.'}"


def _shortlist(wrong: str, names: list[str]) -> list[str]:
    """Comparing with thousands of names is slow, and one slip leaves the start or the end of a name as it was."""
    if len(names) <= 100:
        return names
    beside = []
    for step in (1, -1):
        ordered = sorted([name[::step] for name in names])
        at = bisect_left(ordered, wrong[::step])
        beside += [name[::step] for name in ordered[max(0, at - 10) : at + 10]]
    return list(dict.fromkeys(beside))
