"""One version of a finding with all that the ledger says around it: what its page and PDF show."""

import re
from dataclasses import field
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from findings.archive.catalogue import Remark, reported_mentions, standing
from findings.archive.quoting import QuotedVersion
from findings.archive.revision import Revised
from findings.archive.stamps import Stamped
from findings.base.deferred import dataclass
from findings.record.correction import Correction
from findings.record.document import Document, Verdict
from findings.record.events import Output, Reproduction
from findings.record.history import History
from findings.record.nodes import Claim, N, find
from findings.record.words import CorrectionType
from findings.study.members import PublicFolder
from findings.study.resting import files_asked
from findings.study.retractions import is_retracted
from findings.study.scores import Scores


def result_files(document: Document) -> dict[str, str]:
    """Where each result that is one file stands in the finding's folder of the site."""
    files, taken = dict[str, str](), set[str]()
    for name, (output, _) in document.results.items():
        if output.files is not None:
            continue
        file = "results/" + re.sub(r"[^a-z0-9._-]+", "-", PurePosixPath(output.path).name.lower())[-100:].lstrip(".-")
        files[name] = file.replace("/", f"/{len(files)}-") if file in taken or file.endswith("/") else file
        taken.add(files[name])
    return files


@dataclass
class Filing:
    version: int
    time: str
    entry: str = ""
    """Empty while the version's own PDF is being made."""
    pdf: str = ""
    correction_type: CorrectionType | None = None
    correction: Correction | None = None
    """None for a first version, or once withdrawn."""
    checkpoint: str = ""
    """Of the log up to and including this version."""
    proof: list[str] = field(default_factory=list)
    """That the version's line is the last leaf under that checkpoint."""
    retracts: list[str] = field(default_factory=list)


@dataclass
class Corrected:
    """A correction, filed here or reported from elsewhere."""

    day: str
    type: CorrectionType
    reason: str
    retracts: list[str]
    version: int | None = None


@dataclass
class Neighbour:
    number: str
    title: str
    standing: str


@dataclass
class Dossier:
    study: str
    number: str
    document: Document
    version: int | None = None
    """None for a draft."""
    filings: list[Filing] = field(default_factory=list)
    revisions: dict[int, Revised] = field(default_factory=dict)
    """What each version changed."""
    rivals: list[int] = field(default_factory=list)
    histories: list[tuple[str, History]] = field(default_factory=list)
    said_of: list[Remark] = field(default_factory=list)
    neighbours: dict[str, Neighbour] = field(default_factory=dict)
    stamps: dict[str, Stamped] = field(default_factory=dict)
    reproductions: list[tuple[str, Reproduction]] = field(default_factory=list)
    withdrawals: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each withdrawn object, when and why."""
    closed: set[str] = field(default_factory=set)
    """The results of which only the hash is public, and the folders that have such files."""
    folders: dict[str, PublicFolder] = field(default_factory=dict)
    """By the names that numbers give as their sources."""
    unfiled: dict[str, int] = field(default_factory=dict)
    """How many entries of each kind no version covers yet."""
    scores: Scores = field(default_factory=Scores)
    quoted: dict[str, QuotedVersion] = field(default_factory=dict)
    """By the numbers under which the document pins them."""
    problems: list[str] = field(default_factory=list)
    has_unfiled_edits: bool = True
    """Of a draft whose study is filed."""
    _found: dict[type, list[Any]] = field(default_factory=dict, init=False, compare=False, repr=False)

    def every(self, kind: type[N]) -> list[N]:
        """The document's nodes of this kind, as they were when first asked for. `replace` gives a fresh look."""
        if kind not in self._found:
            self._found[kind] = list(find(self.document.prose, kind))
        return self._found[kind]

    @cached_property
    def claims(self) -> list[Claim]:
        return self.document.claims

    @cached_property
    def coverage(self) -> tuple[int, int]:
        return self.document.coverage

    @cached_property
    def results(self) -> dict[str, Output]:
        return {name: output for name, (output, _) in self.document.results.items()}

    @cached_property
    def result_files(self) -> dict[str, str]:
        return result_files(self.document)

    @property
    def filing(self) -> Filing | None:
        return next((filing for filing in self.filings if filing.version == self.version), None)

    @property
    def is_old(self) -> bool:
        return self.version is not None and self.version != self.filings[-1].version

    @property
    def corrections(self) -> list[Corrected]:
        """Adopted ones included, oldest first."""
        reported = [
            Corrected(c.date, c.type, c.reason, c.retracts) for _, past in self.histories for c in past.corrections
        ]
        return sorted(reported, key=lambda each: each.day) + [
            Corrected(
                f.time[:10], f.correction_type, f.correction.reason if f.correction else "", f.retracts, f.version
            )
            for f in self.filings
            if f.correction_type
        ]

    @property
    def retraction(self) -> Corrected | None:
        """Of the whole finding."""
        return next((each for each in self.corrections if each.type == "retraction" and not each.retracts), None)

    @property
    def retracted_parts(self) -> set[str]:
        """The claims and verdicts."""
        return {name for each in self.corrections for name in each.retracts}

    def is_retracted(self, verdict: Verdict) -> bool:
        return is_retracted(verdict, self.retracted_parts)

    @property
    def found(self) -> str | None:
        """The author's day, or that of the last result that was made before the first version."""
        runs = [
            run
            for run in self.document.runs
            if run.outputs and (not self.filings or run.started <= self.filings[0].time)
        ]
        days = (run.reported_date if run.state == "adopted" else run.ended for run in runs)
        return self.document.found or max((day[:10] for day in days if day), default=None)

    @property
    def mentions(self) -> list[Remark]:
        return [mention for _, history in self.histories for mention in reported_mentions(history)] + self.said_of

    @property
    def standing(self) -> str:
        return standing(self.retraction is not None, bool(self.retracted_parts), self.mentions)

    @property
    def mark(self) -> str:
        """What a reader must see wherever in it they are."""
        return self.standing.upper() if self.standing.startswith("retracted") else "" if self.filing else "DRAFT"

    def is_withdrawn(self, sources: list[str], expression: str = "") -> bool:
        """Whether any of these results or plans was withdrawn, or a file of a folder that the expression may need."""
        if not self.withdrawals:
            return False
        folders = [(name, self.folders[name]) for name in sources if expression and name in self.folders]
        return any(self.source_hash(name) in self.withdrawals for name in sources) or any(
            folder.needs(files_asked(expression, name, self.document.values), folder.withdrawn)
            for name, folder in folders
        )

    def is_closed(self, sources: list[str], expression: str = "") -> bool:
        """A draft's results are not closed, only not yet decided. Of a folder, what the expression needs counts."""
        return bool(self.closed and self.version) and any(
            folder.needs(files_asked(expression, name, self.document.values), folder.closed)
            if (folder := self.folders.get(name))
            else self.source_hash(name) in self.closed
            for name in sources
        )

    def has_file(self, digest: str) -> bool:
        return digest not in self.closed and digest not in self.withdrawals

    def source_hash(self, name: str) -> str | None:
        document = self.document
        finding, _, own = name.rpartition(".")
        if finding:
            outputs = document.pins[finding].outputs if finding in document.pins else []
            return next((output.sha256 for output in outputs if output.name == own), None)
        if name in self.results:
            return self.results[name].sha256
        return next((plan.sha256 for plan in document.plans if plan.name == name), None)
