"""What an audit found, as plain data."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from findings.base.problems import Problem

AuditState = Literal["matches", "disagrees", "possible", "unsourced", "name"]
STATES: tuple[AuditState, ...] = get_args(AuditState)


@dataclass
class AuditedSource:
    expression: str
    value: float
    shown: str
    """The value in the style of the printed number, with two more digits."""
    reason: str
    files: list[str]
    older: list[str]
    """Superseded copies of those, which the paper agrees with."""


@dataclass
class AuditedContradiction:
    code: str
    """Of its rule."""
    reason: str
    hint: str


@dataclass
class AuditedNumber:
    file: str
    line: int
    column: int
    digits: str
    text: str
    """As printed, with its sign and unit."""
    state: AuditState
    context: str
    """Its row and column, or its sentence."""
    value: float | None = None
    expression: str | None = None
    candidates: list[AuditedSource] = field(default_factory=list)
    table: str | None = None
    """The caption of its table, or else where that starts."""
    is_in_stale_table: bool = False
    differs_from_source: bool = False
    contradictions: list[AuditedContradiction] = field(default_factory=list)
    """Why it is impossible beside its neighbours. It disagrees if it has one, or differs from its source."""


@dataclass
class AuditReport:
    manuscript: str
    results: dict[str, str] = field(default_factory=dict)
    """What each name in an expression stands for."""
    numbers: list[AuditedNumber] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)
    """Parts of the manuscript that could not be read, misplaced marks of the best, and doubtful statistics."""
    files_read: int = 0
    unreadable: list[Problem] = field(default_factory=list)
    other_kinds: list[str] = field(default_factory=list)
    """Figures, logs and whatever else holds no values."""
    statistics_read: int = 0
    """How many tests, intervals, percentages and claims of significance were held to their own numbers."""

    @property
    def counts(self) -> dict[AuditState, int]:
        return {state: sum(number.state == state for number in self.numbers) for state in STATES}

    @property
    def ok(self) -> bool:
        return not self.counts["disagrees"]
