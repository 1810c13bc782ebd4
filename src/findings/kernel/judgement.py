"""What the kernel found of one version."""

from collections import Counter
from dataclasses import field

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError
from findings.ledger.store import UnavailableError


@dataclass
class Judgement:
    contradictions: list[str] = field(default_factory=list)
    beyond: list[str] = field(default_factory=list)
    """Why this release cannot check some or all of it."""
    held: Counter[str] = field(default_factory=Counter)
    """How many numbers, assertions and verdicts were derived again."""
    lacking: Counter[str] = field(default_factory=Counter)
    """How many could not be, for want of evidence."""
    why_lacking: set[str] = field(default_factory=set)
    """The codes of those wants."""
    earlier_runs: int = 0
    """How many superseded runs have kills or planted checks that are known only as their author recorded them."""

    def lacks(self, error: UnavailableError, noun: str = "", count: int = 1) -> None:
        self.why_lacking.add(error.problems[0].code)
        self.lacking[noun] += count if noun else 0


def judge_unreadable(error: FindingsError, judgement: Judgement) -> None:
    """The bytes are those that were recorded, so if they cannot be read, it is the reader that differs."""
    for problem in error.problems:
        is_damage = problem.code == "damaged-ledger"
        (judgement.contradictions if is_damage else judgement.beyond).append(f"{problem.path}: {problem.message}")
