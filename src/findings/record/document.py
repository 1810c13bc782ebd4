"""A checked document: all that a page and its PDF are drawn from."""

import re
from dataclasses import field
from typing import Literal

from findings.base.deferred import dataclass
from findings.ledger.entry import Hash, StudyId, Time
from findings.record.events import Day, Input, Name, Output
from findings.record.nodes import CHECKED, Blocks, Claim, Inlines, Number, Quoted, Table, find, plain
from findings.record.words import Depth, Outcome, Role, Rung, RunState, Standing, Tier, VerdictState
from findings.record.work import Work

Topic = Literal[
    "credit", "meaning", "bound", "objection", "would_change", "tier_reason", "rival", "cost", "verified", "not_checked"
]
Enumeration = Literal["lowers", "supports", "steps"]


@dataclass
class LockedPlan:
    name: Name
    entry: Hash
    time: Time
    sha256: Hash
    command: str
    note: str
    """What a reader must know about the plan, such as that it was not blind."""


@dataclass
class Run:
    """One attempt at a plan, or one adopted result."""

    entry: Hash
    """The entry that ended it, or that started it if none did."""
    plan: Name | None
    state: RunState
    started: Time
    ended: Time | None = None
    after_lock: bool = True
    reported_date: Day | None = None
    outputs: list[Output] = field(default_factory=list)
    inputs: list[Input] = field(default_factory=list)
    tools: dict[str, str] = field(default_factory=dict)
    commit: str | None = None
    clean: bool | None = None
    bracketed: bool = False
    superseded: bool = False
    void: bool = False
    repaired_by: Name | None = None


@dataclass
class Comparison:
    """One part of a rule, with its two sides unrounded; None stands for null."""

    expression: str
    value: str | None
    relation: str
    bar: str | None
    bar_expression: str
    holds: bool | None
    value_sources: list[str]
    bar_sources: list[str]


@dataclass
class Verdict:
    plan: Name
    name: str
    label: str
    role: Role
    rule: str
    state: VerdictState
    run: Hash
    comparisons: list[Comparison]
    earlier: bool = False
    """A kill that failed in a superseded run, and still counts."""
    answered_by: Name | None = None
    when: str = ""
    """What had to hold for this kill to apply."""

    @property
    def path(self) -> str:
        return f"{self.plan}.{self.name}"

    @property
    def decides_against(self) -> bool:
        return self.role in ("kill", "planted") and self.state in ("failed", "untestable")


@dataclass
class Forecast:
    plan: Name
    expression: str
    label: str
    kind: Literal["point", "range", "limit", "probability"]
    expected: list[str]
    outcome: str | None
    sources: list[str]
    score: float | None
    """The relative miss of a point, 1 or 0 as a range or a limit held or not, the Brier score of a probability."""
    relation: str = ""
    """How the outcome was to stand to a limit: <, <=, > or >=."""

    @property
    def path(self) -> str:
        """What readers are given as the expression of what was expected."""
        return f'{self.plan}.forecasts["{self.expression}"]'


@dataclass
class Pin:
    """The version of another finding whose numbers this one quotes."""

    study: StudyId
    version: Hash
    outputs: list[Output]


@dataclass
class Treatment:
    study: StudyId
    number: str
    standing: Standing
    scope: Inlines
    note: Inlines = field(default_factory=list)


@dataclass
class Assessment:
    """What the author says of one claim."""

    outcome: Outcome | None
    bound: Inlines
    verdicts: list[str]
    """Those that test it, as plan.rule."""


@dataclass
class Definition:
    name: str
    field: str
    definition: Inlines
    excludes: Inlines


@dataclass
class Reference:
    work: Work
    depth: Depth
    note: Inlines


@dataclass
class Dataset:
    name: Inlines
    url: str | None
    licence: str


@dataclass
class Document:
    title: Inlines
    summary: Inlines = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    licence: str = ""
    """This and the authors are as they were at filing. In format 1 they are in the version's Typst source."""
    fields: list[str] = field(default_factory=list)
    tier: Tier | None = None
    rung: Rung | None = None
    outcome: Outcome | None = None
    statements: dict[Topic, Inlines] = field(default_factory=dict)
    enumerations: dict[Enumeration, list[Inlines]] = field(default_factory=dict)
    datasets: list[Dataset] = field(default_factory=list)
    body: Blocks = field(default_factory=list)
    footnotes: list[Blocks] = field(default_factory=list)
    tables: dict[Literal["verdicts", "forecasts"], Table] = field(default_factory=dict)
    """The plans' tables that the body does not place itself."""
    terms: list[Definition] = field(default_factory=list)
    references: list[Reference] = field(default_factory=list)
    treats: list[Treatment] = field(default_factory=list)
    values: dict[str, str] = field(default_factory=dict)
    pins: dict[str, Pin] = field(default_factory=dict)
    plans: list[LockedPlan] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    forecasts: list[Forecast] = field(default_factory=list)
    manuscript: str = ""
    """The path of a tracked manuscript. The body is then its abstract, and its sentences and tables with numbers."""
    author_pdf: Hash | None = None
    """Of the author's own PDF of it, without annotations or attachments."""
    names: list[str] = field(default_factory=list)
    """Those of the workspace's names that its text has."""
    decimal_comma: bool = False
    """Its typed numbers were read with a comma for the decimal mark."""
    found: Day | None = None
    """As the author gives it."""
    assessments: dict[str, Assessment] = field(default_factory=dict)
    """By claim."""

    @property
    def coverage(self) -> tuple[int, int]:
        """How many of its numbers are checked, and how many it has. Of a tracked manuscript, only its own count."""
        return coverage_of([self.title, self.body] if self.manuscript else self.prose)

    @property
    def prose(self) -> list[object]:
        """Every part that can hold a span, in reading order."""
        parts = [self.title, self.summary, self.statements, self.body, self.footnotes, self.tables, self.enumerations]
        return [*parts, self.datasets, self.treats, self.references, self.terms, self.assessments]

    @property
    def claims(self) -> list[Claim]:
        return [claim for claim in find(self.prose, Claim) if not claim.repeat]

    @property
    def verdict_paths(self) -> set[str]:
        return {verdict.path for verdict in self.verdicts}

    @property
    def retractable(self) -> set[str]:
        """The names of its claims and its verdicts."""
        return {claim.id for claim in self.claims} | self.verdict_paths

    @property
    def reference_numbers(self) -> dict[str, int]:
        return {reference.work.key: at for at, reference in enumerate(self.references, 1)}

    @property
    def plan_files(self) -> dict[str, str]:
        """Each plan's hash, by the path at which it is published."""
        return {f"plans/{plan.name}.md": plan.sha256 for plan in self.plans}

    @property
    def results(self) -> dict[str, tuple[Output, Run]]:
        """What each name means: its latest finished run."""
        return {output.name: (output, run) for run in self.runs for output in run.outputs}

    @property
    def outputs(self) -> list[Output]:
        """Of all of its runs, superseded ones too."""
        return [output for run in self.runs for output in run.outputs]

    @property
    def named_results(self) -> dict[str, Output]:
        """Its own and those that it quotes, by the names that its numbers give as their sources."""
        quoted = {f"{number}.{output.name}": output for number, pin in self.pins.items() for output in pin.outputs}
        return {name: output for name, (output, _) in self.results.items()} | quoted

    def study_of(self, source: str) -> str | None:
        """Of a result that it quotes, named as F1.run; None for its own."""
        finding = source.rpartition(".")[0]
        return self.pins[finding].study if finding else None


def coverage_of(tree: object) -> tuple[int, int]:
    numbers, quoted = list(find(tree, Number)), sum(map(_numbers_in, find(tree, Quoted)))
    return sum(number.origin in CHECKED for number in numbers), len(numbers) + quoted


def _numbers_in(passage: Quoted) -> int:
    """Earlier releases stored no count."""
    return passage.numbers or len(re.findall(r"\d+(?:[.,]\d+)*", plain(passage.children)))
