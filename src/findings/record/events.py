"""What each kind of ledger entry records. Free text lives in objects of its own, which can be withdrawn."""

import re
from dataclasses import field
from typing import Annotated, ClassVar, Literal

from findings.base.deferred import dataclass
from findings.base.schemas import Constrained
from findings.ledger.entry import Hash, Time
from findings.record.reading import Layout, ReadAs
from findings.record.words import CorrectionType, VerdictState

NAME_PATTERN = "[A-Za-z_][A-Za-z0-9_]{0,63}"

Name = Annotated[str, Constrained(pattern=NAME_PATTERN)]
Day = Annotated[str, Constrained(pattern="[0-9]{4}-[0-9]{2}-[0-9]{2}")]


Access = Literal["open", "closed"]


@dataclass
class Decision:
    """A rule as it was read off, so that it still counts where its results are closed and not to hand."""

    plan: Hash
    """Of the plan's file."""
    rule: str
    results: list[Hash]
    """Of the results that it names, in the order of their names."""
    state: VerdictState


@dataclass
class Lock:
    kind: ClassVar[str] = "lock"
    plan: Name
    sha256: Hash
    in_hand: list[Hash] = field(default_factory=list)
    """Of the files that already lay where its outputs go."""
    decisions: list[Decision] = field(default_factory=list)


@dataclass
class Input:
    path: str
    """From the study's folder."""
    sha256: Hash
    stored: bool
    executable: bool = False
    in_folder: bool = False
    """Its name is private: `path` is its folder's, and the hash is of its own hash with its name."""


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
    """When each output that already existed was written, in nanoseconds; for a folder, its newest file."""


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
    layout: Layout | None = field(default=None, compare=False)
    """None in format 1, and for a file that holds no values or could not be read."""
    stored: bool = True
    """Whether this entry stores the bytes. If not, they are public only once a version has opened them."""
    access: Access | None = None
    """What the author asked for, if anything."""
    ignored: bool = False
    """Git ignored the file where it was adopted from."""
    files: int | None = None
    """For a folder, how many files it has. `sha256` is then of its `FolderContents`, which the entry stores,
    and `original` of its files' keys and its pattern. It is never `stored`: versions open its files one by one."""

    @property
    def edition(self) -> int:
        """The newest edition of the readers that may read it. Those after 2 always record a layout."""
        return max(2, self.layout.edition if self.layout else 0)


@dataclass
class Finish:
    kind: ClassVar[str] = "finish"
    start: Hash
    state: Literal["finished", "failed", "interrupted"]
    exit_code: int | None = None
    outputs: list[Output] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)


@dataclass
class Adoption:
    kind: ClassVar[str] = "adopt"
    output: Output
    plan: Name | None
    reported_date: Day | None
    written: Time | None = None
    """When the file was last changed, by its file system; for a folder, its oldest file."""
    decisions: list[Decision] = field(default_factory=list)


@dataclass
class AdoptedHistory:
    kind: ClassVar[str] = "history"
    history: Hash
    last_version: int
    numbers: list[str]
    """The findings elsewhere that it names, whose numbers `new` passes over."""


@dataclass
class Tracked:
    """A manuscript that is checked where it lives. The version's document holds only the text that a reader sees."""

    sources: dict[str, Hash]
    """By path from the workspace, with `numbers.yaml` among them. These files are hashed and not stored."""


@dataclass
class Version:
    kind: ClassVar[str] = "version"
    rules: int
    """The edition of the kernel by which it is verified."""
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
    statements: Hash | None = None
    """None in format 1, whose statements are taken from its document."""
    opened: list[Hash] = field(default_factory=list)
    """The results whose bytes this version makes public."""
    manuscript: Tracked | None = None
    retracts: list[str] = field(default_factory=list)
    """The claims (by id) and verdicts (as plan.rule) that are retracted from here on, while the finding stands."""

    @property
    def retracts_all(self) -> bool:
        return self.correction_type == "retraction" and not self.retracts

    @property
    def typst_source(self) -> str:
        """The hash of the main file."""
        return next((digest for name, digest in self.typst.items() if re.fullmatch(r"F\d+\.typ", name)), self.pdf)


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
    replacement: Hash | None = None
    """What is read in its place: the same document, statements or correction, without what had to go."""
