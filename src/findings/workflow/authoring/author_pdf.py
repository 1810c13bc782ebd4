"""The author's own PDF of a tracked manuscript: made fit to publish, and held to the checked numbers."""

from collections.abc import Iterator

from findings.base.files import sha256
from findings.base.problems import MistakeError, Problem
from findings.checks.printed_copy import lacking
from findings.document.analysis import Analysis
from findings.evidence.images import bare_pdf, pdf_text
from findings.record.words import listed
from findings.workflow.authoring.tracked import in_workspace
from findings.workspace.folder import Study

MAX_PDF_BYTES = 100_000_000
_MOST_NAMED = 4
_STOPS = "Until then, `file` and `correct` refuse."


def add_author_pdf(study: Study, analysis: Analysis, unstored: dict[str, bytes]) -> Iterator[Problem]:
    tracking = analysis.tracking
    assert tracking
    key = analysis.paper.front.range("pdf")
    try:
        path = in_workspace(study, analysis.front.pdf)
        data = (
            bare_pdf(study.snapshot.read(path, MAX_PDF_BYTES), path) if study.snapshot.exists(path) else _filed(study)
        )
        text = pdf_text(data, path) if data else ""
    except MistakeError as mistake:
        yield key.problem("unreadable-file", mistake.message, mistake.hint)
        return
    if not data:
        yield key.problem(
            "stale-pdf", f"there is no file {path}", f"Make the PDF, or delete this key. {_STOPS}", "note"
        )
        return
    if (digest := sha256(data)) in study.ledger.withdrawn:
        yield key.problem("withdrawn-evidence", f"{path} was withdrawn", "Make it again without what had to go.")
        return
    analysis.document.author_pdf, unstored[digest] = digest, data
    own = [mention for mention in analysis.checked if mention.passage in tracking.mentions]
    if missing := list(lacking(text, tracking.manuscript, own)):
        # Of several with the same digits, a copy may lack only one.
        alike: dict[tuple[str, object], list[str]] = {}
        for mention, instead in missing:
            place = f"{mention.range.in_source()[0].shown}:{mention.range.line}"
            twins = mention.printed.text, instead and mention
            alike.setdefault(twins, []).append(f"{place}, where it has {instead}" if instead else place)
        named = [f"{digits} ({' or '.join([*dict.fromkeys(at)][:_MOST_NAMED])})" for (digits, _), at in alike.items()]
        named[_MOST_NAMED:] = [f"{len(named) - _MOST_NAMED} more"] if named[_MOST_NAMED:] else []
        hint = "Make the PDF again from the manuscript as it is now." if text.strip() else "It has no text to read."
        yield Problem(
            path, None, f"this PDF is stale: it lacks {listed(named)}", f"{hint} {_STOPS}", "note", "stale-pdf"
        )


def _filed(study: Study) -> bytes | None:
    """A clone often lacks the PDF, which git was told to ignore."""
    filed = study.timeline.document(study.timeline.latest) if study.timeline.latest else None
    digest = filed.author_pdf if filed else None
    return study.ledger.object(digest) if digest and digest not in study.ledger.withdrawn else None
