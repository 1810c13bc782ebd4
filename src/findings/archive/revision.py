"""What a correction changed, as a reader needs it: the substance first, then the rest."""

from dataclasses import field

from findings.base.deferred import dataclass
from findings.record.nodes import Anchor, Inlines

ROW = "Row"
"""The label of a change to one row of a table or of a chart's data."""


@dataclass
class Reworded:
    label: str
    words: Inlines
    where: str = ""
    anchor: Anchor = ""
    files: list[str] = field(default_factory=list)
    """For a chart or a table, its data in the earlier version's folder and in the later's; empty where it has none."""


@dataclass
class Revised:
    substance: list[Reworded] = field(default_factory=list)
    rest: list[Reworded] = field(default_factory=list)
    claims_before: dict[str, Inlines] = field(default_factory=dict)
    against: int = 0
    """The version that it was compared with."""
