"""A finding's past as another place reported it."""

from dataclasses import field

from findings.base.deferred import dataclass
from findings.ledger.entry import Hash
from findings.record.events import Day
from findings.record.words import CorrectionType, Standing


@dataclass
class ReportedVersion:
    version: int
    date: Day
    note: str


@dataclass
class ReportedCorrection:
    date: Day
    type: CorrectionType
    reason: str
    found_by: str
    now: str
    retracts: list[str] = field(default_factory=list)
    """As in a version."""

    @property
    def retracts_all(self) -> bool:
        return self.type == "retraction" and not self.retracts


@dataclass
class ReportedTreatment:
    date: Day
    finding: str
    standing: Standing
    scope: str
    note: str


@dataclass
class History:
    source: str
    url: str | None
    versions: list[ReportedVersion]
    corrections: list[ReportedCorrection]
    treatments: list[ReportedTreatment]
    hashes: dict[str, Hash]
