"""Filing a finding, and correcting it."""

from dataclasses import dataclass

from findings.archive.changes import compare
from findings.archive.dossier import Filing
from findings.archive.gathering import Archive
from findings.archive.quoting import outdated_quotes
from findings.base.files import sha256
from findings.base.problems import MistakeError, Problem, refusal
from findings.base.stored import to_json
from findings.ledger.writer import Writer
from findings.paper.checker import RULES, Checked
from findings.record.correction import Change, Correction
from findings.record.document import Document
from findings.record.events import Version
from findings.record.words import CORRECTION_TYPES, CorrectionType
from findings.render.figures import make_figures
from findings.render.pdf import typeset, typst_sources
from findings.render.writers.typst import STYLE_FILE
from findings.workflow.authoring.examining import Examined, examine
from findings.workspace.folder import Study, Where, Workspace


@dataclass
class FileReport:
    number: str
    version: int
    entry: str
    changes: list[Change]
    notes: list[Problem]


def file(number: str, *, workspace: Where = None) -> FileReport:
    """Check a paper, then record its first version with all its hashes and its PDF."""
    place = Workspace(workspace)
    with place.writing() as ledger:
        study = place.study(number, ledger)
        if study.timeline.versions:
            hint = f"Record a change with `findings correct {study.number} --type … --reason …`."
            raise refusal(study.paper, f"{study.number} is already filed", hint)
        examined = examine(study)
        return _record(examined, examined.passed(), None)


def correct(
    number: str,
    type: CorrectionType,
    reason: str,
    *,
    found_by: str = "",
    workspace: Where = None,
) -> FileReport:
    """Check the edited paper, then record it as a dated new version with what changed."""
    place = Workspace(workspace)
    with place.writing() as ledger:
        study = place.study(number, ledger)
        if type not in CORRECTION_TYPES or not reason.strip():
            hint = f"Give a reason, and one of the types {', '.join(CORRECTION_TYPES)}."
            raise refusal(study.paper, "a correction needs a type and a reason", hint)
        filed, examined = _filed_document(study), examine(study)
        already = any(version.data.correction_type == "retraction" for version in study.timeline.versions.values())
        if type == "retraction" and examined.problems.errors and filed and not already:
            examined = _as_filed(examined)
        checked = examined.passed()
        changes = _changes(study, filed, checked.document)
        if not changes and not study.timeline.rivals and (type != "retraction" or already):
            hint = f"Edit {study.paper} first; `findings diff {study.number}` shows what would be recorded."
            raise refusal(study.paper, f"nothing has changed since version {max(study.timeline.versions)}", hint)
        report = _record(
            examined, checked, Correction(type, " ".join(reason.split()), " ".join(found_by.split()), changes)
        )
        report.notes += [note for about, note in outdated_quotes(ledger) if study.number in about]
        return report


def diff(number: str, *, workspace: Where = None) -> tuple[list[Change], list[Problem]]:
    """What `correct` would record, and the problems that stand in its way."""
    study = Workspace(workspace).study(number)
    filed, examined = _filed_document(study), examine(study)
    return _changes(study, filed, (examined.checked or examined.passed()).document), examined.problems.errors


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


def _as_filed(examined: Examined) -> Examined:
    """The filed text again, so that a finding can be retracted even when it no longer passes the check."""
    from findings.workflow.verify.versions import derive

    study, latest = examined.study, examined.study.timeline.latest
    assert latest
    if examined.library.watched.get("paper.md") != latest.data.paper:
        return examined
    checked, _ = derive(study.timeline, latest, study.number)
    retracted = Examined(study, examined.evidence, examined.library, checked=checked)
    checked.document = study.timeline.document(latest) or checked.document
    retracted.library.watched, retracted.library.figures = latest.data.watched, {}
    retracted.rests_on = latest.data.evidence or latest.hash
    return retracted


def _record(examined: Examined, checked: Checked, correction: Correction | None) -> FileReport:
    study, document, place = examined.study, checked.document, examined.study.workspace
    ledger, kind = study.ledger, correction.type if correction else None
    assert isinstance(ledger, Writer)
    version = study.timeline.next_version
    dossier = Archive(ledger).dossier(study.timeline, study.number, document, version)
    dossier.filings.append(Filing(version, ledger.now, correction_type=kind, correction=correction))
    try:
        figures = make_figures(dossier, examined.fetch, place.theme.fonts)
        sources = typst_sources(dossier, figures, place.settings, place.theme.read(STYLE_FILE), examined.fetch)
        pdf, receipt = typeset(dossier, sources, place.theme.fonts)
    except MistakeError as mistake:
        raise refusal(study.paper, mistake.message, mistake.hint) from None
    stored, paper = to_json(document), checked.scope.source.text.encode()
    said = [to_json(correction, 1)] if correction else []
    event = Version(
        rules=RULES,
        document=sha256(stored),
        paper=sha256(paper),
        typst={name: sha256(data) for name, data in sources.items()},
        pdf=sha256(pdf),
        receipt=sha256(receipt),
        watched=examined.library.watched,
        correction_type=kind,
        correction=sha256(said[0]) if said else None,
        evidence=examined.rests_on,
    )
    objects = [stored, paper, pdf, receipt, *said, *sources.values(), *examined.library.figures.values()]
    entry = study.record(event, list(objects))
    return FileReport(study.number, version, entry, correction.changes if correction else [], list(examined.problems))
