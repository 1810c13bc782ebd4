"""What is wrong with the user's material, where it is, and how to mend it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "note"]


@dataclass(frozen=True)
class Problem:
    path: str
    line: int | None
    message: str
    hint: str = ""
    severity: Severity = "error"

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.severity}: {self.message}" + (f"\n  {self.hint}" if self.hint else "")


class FindingsError(Exception):
    """The work cannot go on until these problems are mended."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class MistakeError(Exception):
    """A problem found by code that does not know its location; the caller adds that."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.message = message
        self.hint = hint


def refusal(path: str, message: str, hint: str = "", line: int | None = None) -> FindingsError:
    return FindingsError(Problem(path, line, message, hint))


class Problems:
    """Gathers problems, each once, so that all of them print and not just the first."""

    def __init__(self, problems: Iterable[Problem] = ()) -> None:
        self._found = dict.fromkeys(problems)

    def __iter__(self) -> Iterator[Problem]:
        return iter(sorted(self._found, key=lambda problem: (problem.path, problem.line or 0)))

    def extend(self, problems: Iterable[Problem]) -> None:
        self._found.update(dict.fromkeys(problems))

    def error(self, path: str, message: str, hint: str = "", line: int | None = None) -> None:
        self._found[Problem(path, line, message, hint)] = None

    def note(self, path: str, message: str, hint: str = "", line: int | None = None) -> None:
        self._found[Problem(path, line, message, hint, "note")] = None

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
            self.error(path, mistake.message, mistake.hint, line)

    def stop_on_errors(self) -> None:
        if self.errors:
            raise FindingsError(*self)


def suggest(wrong: str, choices: Iterable[str], otherwise: str = "") -> str:
    """A hint that names the choices nearest to a misspelt one, or else the first few."""
    from difflib import get_close_matches
    from itertools import islice

    folded = {choice.casefold(): choice for choice in islice(choices, 5_000)}
    if near := get_close_matches(wrong.casefold(), folded, n=3):
        return f"Did you mean {' or '.join(folded[name] for name in near)}?"
    if otherwise or not folded:
        return otherwise
    return f"Choose from: {', '.join(islice(folded.values(), 12))}{', …' if len(folded) > 12 else '.'}"
