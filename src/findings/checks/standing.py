"""What a paper says of its own outcome and rung, for the rules that hold those to the verdicts."""

from findings.base.deferred import dataclass
from findings.manuscript.text import Range
from findings.study.verdicts import Verdicts


@dataclass
class Said:
    word: str | None
    range: Range


@dataclass
class Claimed:
    verdicts: Verdicts
    outcome: Said
    rung: Said
    has_bound: bool
    has_rival: bool
    used: set[str]
    """The results and plans that the paper reads."""
