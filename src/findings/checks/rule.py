"""What a rule is: a code, a reason, two examples, and usually a function that finds where it is broken."""

from collections.abc import Callable, Iterator
from inspect import cleandoc
from typing import Generic, Protocol, TypeVar

from findings.base.deferred import dataclass
from findings.base.problems import Fix, Problem, Severity
from findings.manuscript.text import Range

T = TypeVar("T")


class Placed(Protocol):
    @property
    def range(self) -> Range: ...


@dataclass
class Breach:
    about: Placed
    message: str
    hint: str
    fix: Fix | None = None
    severity: Severity | None = None
    """Where it is not the rule's usual one."""


@dataclass(frozen=True)
class Coded:
    name: str
    severities: tuple[Severity, ...]
    """The usual one first."""
    reason: str
    wrong: str = ""
    right: str = ""
    """The text of a paper, which may start with front matter and a line of ---."""


@dataclass(frozen=True)
class Check(Generic[T]):
    code: Coded
    find: Callable[[T], Iterator[Breach]]

    def problem(self, breach: Breach) -> Problem:
        severity = breach.severity or self.code.severities[0]
        return breach.about.range.problem(self.code.name, breach.message, breach.hint, severity, breach.fix)

    def problems(self, subject: T) -> Iterator[tuple[Placed, Problem]]:
        return ((breach.about, self.problem(breach)) for breach in self.find(subject))


def rule(
    name: str, *severities: Severity, wrong: str, right: str
) -> Callable[[Callable[[T], Iterator[Breach]]], Check[T]]:
    """The function's docstring is the rule's reason."""
    return lambda find: Check(Coded(name, severities, cleandoc(find.__doc__ or ""), wrong, right), find)
