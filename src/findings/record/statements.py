"""What a version says that its evidence gives: all that `verify` evaluates."""

from dataclasses import field
from typing import Literal, get_args

from findings.base.deferred import dataclass
from findings.ledger.entry import Hash
from findings.record.events import Output

EDITION = 3
"""Of the kernel: expressions, rounding, verdict rules, and what a correction must list.

A change to any of them that could judge a filed version otherwise takes a new edition, and keeps the old behaviour
for versions of the old one. A change to the checker's lints, names or captions takes none.
"""

Key = str | int
DecimalMark = Literal[".", "·", ","]
Measure = Literal["value", "x", "low", "high", "mean"]
MEASURES: tuple[Measure, ...] = get_args(Measure)
OF_NUMBERS = ("number", "cell", "point", "plan cell")
"""The kinds of statement that are printed as a number."""


@dataclass
class Selection:
    """An expression's value, or the item that these keys lead to in it."""

    expression: str
    steps: list[Key] = field(default_factory=list)


@dataclass
class Statement:
    kind: Literal["number", "cell", "point", "guide", "plan cell", "assertion", "verdict"]
    text: str
    """A number as it is printed, or a verdict's state. An assertion and a guide have none."""
    expression: str
    value: str = ""
    """Unrounded."""
    sources: list[str] = field(default_factory=list)
    steps: list[Key] = field(default_factory=list)
    row: Selection | None = None
    key: Key | None = None
    """What `row` and `key` mean, in a generated table or chart."""
    by_position: bool = False
    """The steps count items from 0, even in a mapping, since its keys are not public."""
    hedged: bool = False
    """A word such as "about" stands before the number."""
    shift: int | None = None
    """The power of ten of a unit that is printed only after the next number, as in 10–20%."""
    decimal_mark: DecimalMark = "."
    """What may stand for the decimal point in its text. With a comma, points may part its thousands."""
    point: list[int] = field(default_factory=list)
    measure: Measure | None = None
    """Which panel, series and point of its chart it places, each counted from 0, and along what."""
    name: str = ""
    run: Hash | None = None
    """A verdict's name, as plan.rule, and the run that it was read from."""


@dataclass
class Statements:
    results: dict[str, Output]
    """Each result by the name that expressions use, with its hash and how it was read."""
    statements: list[Statement]
    document: Hash | None = None
    """Of the document that they were made with, so that withdrawing one version's takes no other's."""
