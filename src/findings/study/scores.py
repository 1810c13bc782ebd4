"""How a study's forecasts did, taken together."""

from findings.base.deferred import dataclass


@dataclass
class Scores:
    points: int = 0
    median_miss: float = 0
    ranges: int = 0
    ranges_held: int = 0
    limits: int = 0
    limits_held: int = 0
    probabilities: int = 0
    brier: float = 0
