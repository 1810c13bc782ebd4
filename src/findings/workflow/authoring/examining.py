"""One working paper, held to its recorded evidence and to the files in its folder."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import field
from functools import partial
from typing import TYPE_CHECKING

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, Problem, Problems
from findings.document.analysis import MAX_PAPER_BYTES, Analysis, analyse, with_columns
from findings.manuscript.conventions import Conventions
from findings.manuscript.text import Source
from findings.study import freshness
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.authoring.glyphs import missing_glyph_problems
from findings.workflow.authoring.library import WorkingLibrary
from findings.workflow.authoring.saving import FileEdit
from findings.workspace.folder import Study

if TYPE_CHECKING:
    from findings.document.tracked.tracking import Tracking

_STOP_FILING = ("closed-evidence", "stale-pdf")


@dataclass
class Examined:
    study: Study
    evidence: Evidence
    library: WorkingLibrary
    problems: Problems = field(default_factory=Problems)
    analysis: Analysis | None = None
    """None when the paper could not be read at all."""
    grave_notes: list[Problem] = field(default_factory=list)
    """Those that stop filing, silenced or not."""
    made_from: list[str] = field(default_factory=list)
    """The working files that the document was made from, or would have been if they existed."""

    def fetch(self, digest: str) -> bytes:
        """A figure that is not stored yet, or an object that is."""
        return self.library.figures.get(digest) or self.study.ledger.object(digest)

    def passed(self) -> Analysis:
        if obstacles := self.obstacles:
            others = (found for found in self.problems if found.code not in (*_STOP_FILING, "unchecked-number"))
            raise FindingsError(*Problems([*obstacles, *others]))
        return self.readable()

    @property
    def obstacles(self) -> list[Problem]:
        """What stops filing: errors, results that are not here to be checked, and a stale PDF."""
        return [*self.problems.errors, *(dataclasses.replace(found, severity="error") for found in self.grave_notes)]

    def readable(self) -> Analysis:
        if not self.analysis:
            raise FindingsError(*self.problems)
        return self.analysis


def examine(study: Study, reword: Callable[[str], str] = str, closed: Iterable[str] = ()) -> Examined:
    """What `check`, `bind`, `serve` and `file` all know of a paper. It depends only on the study's snapshot."""
    evidence = Evidence(study.timeline, study.number)
    examined, problems = Examined(study, evidence, WorkingLibrary(study, evidence)), Problems()
    for check_files in (
        freshness.check_plans,
        freshness.check_results,
        freshness.check_origins,
        freshness.check_inputs,
    ):
        with problems.catching(study.paper):
            check_files(evidence, study.snapshot, problems)
    with problems.catching(study.paper), study.snapshot.recording() as reads:
        source = Source(reword(study.snapshot.text(study.paper, MAX_PAPER_BYTES)), study.paper)
        settings = study.workspace.settings
        conventions = Conventions(settings.names, settings.decimal_comma)
        try:
            track = partial(_track, study, conventions)
            analysis = analyse(source, Verdicts(evidence), examined.library, conventions, track, closed)
            examined.analysis = analysis
        except FindingsError as error:
            raise FindingsError(*with_columns(source, error.problems)) from None
        problems.extend(analysis.problems)
        document = analysis.document
        document.authors, document.licence = document.authors or settings.authors, settings.licence
        if analysis.front.pdf:
            from findings.workflow.authoring.author_pdf import add_author_pdf

            problems.extend(add_author_pdf(study, analysis, examined.library.figures))
        # A manuscript is not written for our PDF, which shows a character that no font has by its code.
        problems.extend(() if analysis.tracking else missing_glyph_problems(study, source, document))
    examined.made_from = study.snapshot.files_in(reads)
    examined.grave_notes = [found for found in problems if found.code in _STOP_FILING]
    with problems.catching():
        problems = Problems(study.workspace.unsilenced(problems))
    examined.problems = problems
    return examined


def _track(study: Study, conventions: Conventions, path: str) -> "Tracking":
    from findings.workflow.authoring.tracked import track

    return track(study, path, conventions)


def save(study: Study, source: Source, text: str) -> None:
    FileEdit.of(study, study.paper, source.value, text).write()
    study.snapshot.forget()
