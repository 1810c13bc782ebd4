"""What `verify` established, and what it could not."""

from dataclasses import field
from typing import Literal

from findings.base.deferred import dataclass
from findings.base.problems import Problem, Problems
from findings.record.words import counted

Answer = Literal["contradicted", "could not fetch", "cannot be checked", "only the pages differ", "verified"]
_SHORT_OF_CONTRADICTED: dict[str, Answer] = {
    "not-fetched": "could not fetch",
    "cannot-check": "cannot be checked",
    "rewritten-page": "only the pages differ",
}


@dataclass
class VerifyReport:
    established: list[str] = field(default_factory=list)
    not_established: list[str] = field(default_factory=list)
    checkpoint: str = ""
    """Keep this, and give it as `since` next time."""
    problems: list[Problem] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    """The numbers that rest on closed files which were to hand."""
    differences: list[str] = field(default_factory=list)
    """Where today's reader makes other words or links of a stored source than its version has."""
    advice: list[str] = field(default_factory=list)
    """What today's lints would say of versions that were filed without them."""

    @property
    def answer(self) -> Answer:
        codes = {problem.code for problem in self.problems if problem.severity == "error"}
        if codes - _SHORT_OF_CONTRADICTED.keys():
            return "contradicted"
        return next((answer for code, answer in _SHORT_OF_CONTRADICTED.items() if code in codes), "verified")

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)

    def conclude(self, found: Problems, *claims: str) -> bool:
        """End a step. Its claims are established only if it found no error."""
        self.problems += found
        if not found.errors:
            self.established += claims
        return not found.errors

    def include(self, part: "VerifyReport") -> None:
        for name, lines in vars(part).items():
            if isinstance(lines, list):
                getattr(self, name).extend(lines)

    def cannot(self, claim: str) -> None:
        self.not_established.append(claim)


def entries(count: int) -> str:
    return counted(count, "entry", "entries")
