"""What a correction records."""

from typing import Literal

from findings.base.deferred import dataclass
from findings.record.nodes import Anchor
from findings.record.words import CorrectionType

ChangeKind = Literal["sentence", "claim", "number", "evidence", "layout"]


@dataclass
class Change:
    kind: ChangeKind
    where: str
    anchor: Anchor
    before: str
    after: str


@dataclass
class Correction:
    type: CorrectionType
    reason: str
    found_by: str
    changes: list[Change]
