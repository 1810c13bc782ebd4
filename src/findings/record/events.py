"""What each kind of ledger entry records. Free text lives in objects of its own, which can be withdrawn."""

from dataclasses import dataclass, field
from typing import Annotated, ClassVar, Literal

from findings.base.stored import Constrained
from findings.ledger.entry import Hash
from findings.record.reading import ReadAs
from findings.record.words import CorrectionType

NAME_PATTERN = "[A-Za-z_][A-Za-z0-9_]{0,63}"

Name = Annotated[str, Constrained(pattern=NAME_PATTERN)]
Day = Annotated[str, Constrained(pattern="[0-9]{4}-[0-9]{2}-[0-9]{2}")]


@dataclass
class Lock:
    kind: ClassVar[str] = "lock"
    plan: Name
    sha256: Hash


@dataclass
class Input:
    path: str
    """From the study's folder."""
    sha256: Hash
    stored: bool
    executable: bool = False


@dataclass
class Start:
    kind: ClassVar[str] = "start"
    lock: Hash
    inputs: list[Input]
    tools: dict[str, str]
    commit: str | None
    clean: bool | None
    bracketed: bool
    """The work was done outside the product, between `--start` and `--finish`."""
    old_outputs: dict[str, int]
    """When each output that already existed was written, in nanoseconds."""


@dataclass
class Output:
    name: Name
    path: str
    sha256: Hash
    """Of the stored copy."""
    original: Hash
    """Of the file as it was written, before any absolute path was cut."""
    size: int
    read_as: ReadAs


@dataclass
class Finish:
    kind: ClassVar[str] = "finish"
    start: Hash
    state: Literal["finished", "failed", "interrupted"]
    exit_code: int | None = None
    outputs: list[Output] = field(default_factory=list)


@dataclass
class Adoption:
    kind: ClassVar[str] = "adopt"
    output: Output
    plan: Name | None
    reported_date: Day | None


@dataclass
class AdoptedHistory:
    kind: ClassVar[str] = "history"
    history: Hash
    last_version: int
    numbers: list[str]
    """The findings elsewhere that it names, whose numbers `new` passes over."""


@dataclass
class Version:
    kind: ClassVar[str] = "version"
    rules: int
    """The edition of the checker's rules that it passed."""
    document: Hash
    paper: Hash
    typst: dict[str, Hash]
    """The Typst source and what it imports."""
    pdf: Hash
    receipt: Hash
    watched: dict[str, Hash]
    """The working files that it was made from, to tell when they have been edited."""
    correction_type: CorrectionType | None = None
    correction: Hash | None = None
    evidence: Hash | None = None
    """For a retraction of a text that no longer passes: the earlier version whose evidence it was checked against."""


@dataclass
class Reproduction:
    kind: ClassVar[str] = "reproduction"
    version: Hash
    plans: list[Name]
    tools: dict[str, str]
    numbers_same: int
    numbers_different: int
    verdicts_same: int
    verdicts_different: int
    inputs_different: int
    plans_not_run: list[Name]
    report: Hash


@dataclass
class Stamp:
    kind: ClassVar[str] = "stamp"
    reply: Hash
    authority: str
    entry: Hash | None = None
    checkpoint: Hash | None = None
    """Either the entry or the object that the stamp is on."""


@dataclass
class Withdrawal:
    kind: ClassVar[str] = "withdraw"
    object: Hash
    reason: str
