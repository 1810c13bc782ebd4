"""Filing a finding, and correcting it."""

from collections.abc import Callable, Sequence
from dataclasses import field, replace

from findings.archive.changes import compare
from findings.archive.dossier import Filing
from findings.archive.gathering import gather
from findings.archive.quoting import outdated_quotes
from findings.archive.revising import revise
from findings.archive.revision import Revised
from findings.base.comments import without_comments
from findings.base.deferred import dataclass
from findings.base.files import as_text, sha256
from findings.base.problems import FindingsError, MistakeError, Problem, refusal
from findings.base.stored import to_json
from findings.kernel.evaluating import Evaluator
from findings.kernel.judging import statements_of
from findings.kernel.marks import unstated
from findings.ledger.writer import Writer
from findings.record.correction import Change, Correction
from findings.record.document import Document
from findings.record.events import Tracked, Version
from findings.record.statements import EDITION, Statements
from findings.record.words import CORRECTION_TYPES, CorrectionType
from findings.render.compiler import FONT_HINT, UNUSUAL, missing_glyphs
from findings.render.figures import make_figures
from findings.render.pdf import typeset, typst_sources
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.authoring.examining import Examined, examine
from findings.workflow.filing import access
from findings.workflow.filing.access import Disclosure
from findings.workflow.filing.closed_names import analysis_to_publish, staying_closed
from findings.workflow.filing.correction_types import require_fit
from findings.workflow.filing.hiding import hide_exact_values, hide_labels
from findings.workflow.filing.retracting import require_none_revived, require_retractable
from findings.workflow.filing.watched import watched
from findings.workspace.folder import Study, Where, Workspace
from findings.workspace.ignoring import show_to_git


@dataclass
class FileReport:
    number: str
    version: int
    entry: str
    changes: list[Change]
    notes: list[Problem]
    results: list[Disclosure]
    """What became of each result that was not public before."""
    coverage: tuple[int, int]
    """How many of its numbers were checked, and how many it has."""
    revision: Revised = field(default_factory=Revised)
    """The changes as readers are shown them."""


Confirm = Callable[[list[Disclosure]], bool]
"""Is shown what would be opened and what kept closed. If it declines, nothing is filed."""


@dataclass
class _Text:
    """What a version is made of."""

    document: Document
    statements: Statements
    paper: bytes
    watched: dict[str, str]
    figures: dict[str, bytes] = field(default_factory=dict)
    notes: list[Problem] = field(default_factory=list)
    results: list[Disclosure] = field(default_factory=list)
    opened: dict[str, bytes] = field(default_factory=dict)
    rests_on: str | None = None
    """See `Version.evidence`."""
    manuscript: Tracked | None = None
    retracts: list[str] = field(default_factory=list)


def file(
    number: str, *, strict: bool = False, confirm: Confirm = lambda results: True, workspace: Where = None
) -> FileReport:
    """Check a paper, then record its first version with all its hashes and its PDF. With `strict`, a note stops it."""
    place = Workspace(workspace)
    with place.writing():
        study = place.study(number)
        if study.timeline.versions:
            hint = f"Record a change with `findings correct {study.number} --type … --reason …`."
            raise refusal(study.paper, f"{study.number} is already filed", hint)
        return _record(study, _as_written(examine(study), strict=strict), None, confirm, Revised())


def correct(
    number: str,
    type: CorrectionType,
    reason: str,
    *,
    found_by: str = "",
    retract: Sequence[str] = (),
    strict: bool = False,
    confirm: Confirm = lambda results: True,
    workspace: Where = None,
) -> FileReport:
    """Check the edited paper, then record it as a dated new version with what changed.

    With `retract`, a retraction is only of those claims (by id) and verdicts (as plan.rule).
    """
    place, reason, found_by = Workspace(workspace), as_text(reason, "--reason"), as_text(found_by, "--found-by")
    with place.writing() as ledger:
        study = place.study(number)
        if type not in CORRECTION_TYPES or not reason.strip():
            hint = f"Give a reason, and one of the types {', '.join(CORRECTION_TYPES)}."
            raise refusal(study.paper, "a correction needs a type and a reason", hint)
        if missing := missing_glyphs(set(UNUSUAL.findall(reason + found_by)), place.theme.fonts):
            raise refusal("--reason", f"no font of the PDF can show {missing[0]}", FONT_HINT, code="missing-glyph")
        filed, examined = _filed_document(study), examine(study)
        already = any(version.data.retracts_all for version in study.timeline.versions.values())
        # The text that stands after a retraction in part must pass, against all of its evidence.
        fails = type == "retraction" and not retract and examined.obstacles and not already
        text = (_as_filed(study, filed) if fails and filed else None) or _as_written(examined, strict=strict)
        text.retracts = list(dict.fromkeys([retract] if isinstance(retract, str) else retract))
        if text.retracts:
            require_retractable(study, type, text.retracts, filed, examined.passed())
        changes = _changes(study, filed, text.document) + _openings(filed, text)
        if not changes and not study.timeline.rivals and (type != "retraction" or already):
            hint = f"Edit {study.paper} first; `findings diff {study.number}` shows what would be recorded."
            raise refusal(study.paper, f"nothing has changed since version {max(study.timeline.versions)}", hint)
        if filed:
            require_fit(type, filed, text.document, study.paper)
        if filed and (retract or type != "retraction"):
            require_none_revived(study, text.retracts, filed, text.document)
        correction = Correction(type, " ".join(reason.split()), " ".join(found_by.split()), changes)
        report = _record(study, text, correction, confirm, _revision(study, filed, text.document, changes))
        report.notes += place.unsilenced(note for about, note in outdated_quotes(ledger) if study.number in about)
        return report


def diff(number: str, *, workspace: Where = None) -> tuple[list[Change], list[Problem]]:
    """What `correct` would record, and the problems that stand in its way."""
    return differences(Workspace(workspace).study(number))


def differences(study: Study) -> tuple[list[Change], list[Problem]]:
    return _against_filed(study)[2:]


def revision_of(number: str, *, workspace: Where = None) -> tuple[Revised, list[Problem]]:
    """The same, as readers would be shown it."""
    filed, working, changes, problems = _against_filed(study := Workspace(workspace).study(number))
    return revise(filed, working, changes, max(study.timeline.versions), can_be_filed=not problems), problems


def _against_filed(study: Study) -> tuple[Document | None, Document, list[Change], list[Problem]]:
    filed, examined = _filed_document(study), examine(study)
    if examined.obstacles:
        working = examined.readable().document
        return filed, working, _changes(study, filed, working), examined.obstacles
    text = _as_written(examined)
    return filed, text.document, _changes(study, filed, text.document) + _openings(filed, text), []


def _revision(study: Study, filed: Document | None, working: Document, changes: list[Change]) -> Revised:
    return revise(filed, working, changes, max(study.timeline.versions))


def _filed_document(study: Study) -> Document | None:
    if not (latest := study.timeline.latest):
        raise refusal(study.paper, f"{study.number} is not filed yet", f"File it with `findings file {study.number}`.")
    return study.timeline.document(latest)


def _changes(study: Study, filed: Document | None, working: Document) -> list[Change]:
    if filed is None:
        return [Change("layout", "The earlier text was withdrawn, so it cannot be compared", "", "", "")]
    adopted = sum(entry.kind == "history" for entry in study.timeline.since_filed())
    return (
        compare(filed, working) + [Change("evidence", "Trail", "trail", "", "History adopted from elsewhere")] * adopted
    )


def _openings(filed: Document | None, text: _Text) -> list[Change]:
    """The results that an earlier version kept closed and this one opens."""
    before = {output.sha256 for output in filed.outputs} if filed else set()
    opened = (result for result in text.results if result.sha256 in text.opened.keys() & before)
    return [
        Change("evidence", "Evidence", "reproduce", f"Result {r.name} is closed", f"Result {r.name} is open")
        for r in opened
    ]


def _as_written(examined: Examined, *, strict: bool = False) -> _Text:
    if strict and list(examined.problems):
        raise FindingsError(*(replace(found, severity="error") for found in examined.problems))
    results = access.decide(examined.study, examined.evidence, examined.passed())
    analysis, files = analysis_to_publish(examined, results), watched(examined.study, examined.made_from)
    paper = analysis.published.encode()
    notes = [found for found in examined.problems if found.code != "unchecked-number"]
    text = _Text(analysis.document, analysis.statements, paper, files, examined.library.figures, notes)
    text.results = results
    closed = staying_closed(examined, results)
    hide_exact_values(analysis, closed)
    if analysis.tracking:
        from findings.workflow.authoring.tracked import source_hashes

        text.manuscript = Tracked(source_hashes(examined.study, analysis.tracking))
        hide_labels(analysis, closed)
    if parts := unstated(text.document, text.statements.statements):
        message = f"`verify` could not hold this paper's {', '.join(parts)} to what it states, so it is not filed"
        raise refusal(examined.study.paper, message, "Write those numbers more plainly, and report this as a fault.")
    text.opened = access.objects_to_open(examined.evidence, analysis.document.outputs, text.results)
    return text


def _as_filed(study: Study, filed: Document) -> _Text | None:
    """The filed text again, so that an unedited paper can be retracted even when it no longer passes the check."""
    timeline, latest = study.timeline, study.timeline.latest
    assert latest
    paper = study.ledger.object(latest.data.paper)
    stored, working = map(without_comments, (paper.decode(), study.snapshot.text(study.paper)))
    evaluator = Evaluator(filed, Verdicts(Evidence.of_version(timeline, latest, study.number)))
    is_edited = stored != working and latest.data.watched.get("paper.md") != study.snapshot.hash(study.paper)
    if is_edited or not (statements := statements_of(timeline, latest, evaluator)):
        return None
    text = _Text(filed, statements, stored.encode(), latest.data.watched, manuscript=latest.data.manuscript)
    text.rests_on = latest.data.evidence or latest.hash
    if filed.author_pdf and filed.author_pdf not in study.ledger.withdrawn:
        text.figures[filed.author_pdf] = study.ledger.object(filed.author_pdf)
    return text


def _record(
    study: Study, text: _Text, correction: Correction | None, confirm: Confirm, revision: Revised
) -> FileReport:
    def fetch(digest: str) -> bytes:
        return text.figures.get(digest) or text.opened.get(digest) or study.ledger.object(digest)

    if not confirm(text.results):
        hint = "To keep a result back, add `closed: [its name]` to the front matter."
        raise refusal(study.paper, "nothing was filed", hint)
    document, place = text.document, study.workspace
    ledger, kind = study.ledger, correction.type if correction else None
    assert isinstance(ledger, Writer)
    version = study.timeline.next_version
    filing = Filing(version, ledger.now, correction_type=kind, correction=correction, retracts=text.retracts)
    dossier = gather(study.timeline, study.number, document, version, opening=text.opened, filing=filing)
    dossier.revisions[version] = revision
    try:
        figures = make_figures(dossier, fetch, place.theme.fonts)
        sources = typst_sources(dossier, figures, place.settings, place.theme, fetch)
        pdf, receipt = typeset(dossier, sources, place.theme.fonts)
    except MistakeError as mistake:
        raise refusal(study.paper, mistake.message, mistake.hint) from None
    stored = to_json(document)
    stated = to_json(replace(text.statements, document=sha256(stored)), defaults=False)
    said = [to_json(correction, 1)] if correction else []
    event = Version(
        rules=EDITION,
        document=sha256(stored),
        paper=sha256(text.paper),
        typst={name: sha256(data) for name, data in sources.items()},
        pdf=sha256(pdf),
        receipt=sha256(receipt),
        watched=text.watched,
        correction_type=kind,
        correction=sha256(said[0]) if said else None,
        evidence=text.rests_on,
        statements=sha256(stated),
        opened=sorted(text.opened),
        manuscript=text.manuscript,
        retracts=text.retracts,
    )
    objects = [
        stored,
        stated,
        text.paper,
        pdf,
        receipt,
        *said,
        *sources.values(),
        *text.figures.values(),
        *text.opened.values(),
    ]
    entry = study.record(event, list(objects))
    for result in text.results:
        if result.is_opened:
            show_to_git(study.folder / result.path)
    changes, coverage = correction.changes if correction else [], document.coverage
    return FileReport(study.number, version, entry, changes, text.notes, text.results, coverage, revision)
