"""A filed version against the ledger: verified, contradicted, or beyond this release."""

from findings.base.files import decode
from findings.base.problems import FindingsError, MistakeError
from findings.evidence.syntax import parse
from findings.kernel.account import is_owned_up
from findings.kernel.evaluating import Evaluator, contradiction
from findings.kernel.judgement import Judgement, judge_unreadable
from findings.kernel.marks import marks_of, unstated
from findings.kernel.record import judge_record
from findings.kernel.revival import false_revivals
from findings.kernel.standing import false_retractions, false_standing
from findings.ledger.store import UnavailableError
from findings.record import nodes
from findings.record.correction import Correction
from findings.record.document import Document
from findings.record.events import Version
from findings.record.nodes import find
from findings.record.statements import EDITION, OF_NUMBERS, Statement, Statements
from findings.study.evidence import Evidence
from findings.study.members import hashes_within
from findings.study.retractions import retracted_names
from findings.study.roots import results_behind
from findings.study.timeline import Event, Timeline, read_object
from findings.study.verdicts import Verdicts


def statements_of(timeline: Timeline, version: Event[Version], evaluator: Evaluator) -> Statements | None:
    """None if they were withdrawn."""
    ledger = timeline.ledger
    if version.data.statements:
        return read_object(ledger, version.data.statements, Statements)
    from findings.kernel import format_1

    paper = "" if version.data.paper in ledger.withdrawn else decode(ledger.object(version.data.paper), "paper.md")
    return format_1.statements_of(evaluator.document, paper, evaluator)


def judge(timeline: Timeline, version: Event[Version], number: str) -> Judgement | None:
    """None if its text was withdrawn."""
    # Not a pass, since otherwise naming a later edition would excuse a version from every check.
    if version.data.rules > EDITION:
        return Judgement(beyond=["it was filed by a newer release"])
    if not (document := timeline.stored_document(version)):
        return None
    if fault := _false_footing(timeline, version, document):
        return Judgement([fault])
    judgement, evaluator = Judgement(), Evaluator(document, Verdicts(Evidence.of_version(timeline, version, number)))
    if not (stated := statements_of(timeline, version, evaluator)):
        return None
    judgement.contradictions += _unrecorded_changes(timeline, version)
    if parts := unstated(document, stated.statements) + ["results"] * (stated.results != document.named_results):
        judgement.contradictions.append(f"its {', '.join(parts)} are not those that it states")
    shown = [mark.expression for mark in marks_of(document) if isinstance(mark, nodes.Number)]
    origins = [mark.origin for mark in marks_of(document) if isinstance(mark, nodes.Number)]
    for statement in stated.statements:
        if statement.kind != "verdict":
            _judge_statement(statement, evaluator, judgement)
    if not parts and version.data.statements:
        _judge_shown(shown, stated.statements, evaluator, judgement)
    if not parts and origins != [evaluator.roots.origin(s.sources) for s in stated.statements if s.kind in OF_NUMBERS]:
        judgement.contradictions.append("its numbers are not marked as coming from where they do")
    if version.data.rules > 1:
        retracted = retracted_names(evaluator.verdicts.evidence.timeline)
        judgement.contradictions += false_standing(document, evaluator.verdicts, retracted)
    judgement.contradictions += false_retractions(timeline, version, document)
    judgement.contradictions += false_revivals(timeline, version, document)
    judge_record(document, evaluator, judgement)
    return judgement


def _judge_statement(stated: Statement, evaluator: Evaluator, judgement: Judgement) -> None:
    noun = "number" if stated.kind in OF_NUMBERS else stated.kind
    try:
        if not (false := contradiction(stated, evaluator)):
            judgement.held[noun] += 1
        elif unknown := _unknown_syntax(stated):
            judgement.beyond.append(unknown)
        else:
            judgement.contradictions.append(false)
    except UnavailableError as error:
        judgement.lacks(error, noun)
    except FindingsError as error:
        judge_unreadable(error, judgement)


def _unknown_syntax(stated: Statement) -> str:
    try:
        for expression in (stated.expression, *([stated.row.expression] if stated.row else [])):
            if stated.kind != "plan cell":
                parse(expression)
    except MistakeError as mistake:
        return mistake.message
    return ""


def _judge_shown(shown: list[str], statements: list[Statement], evaluator: Evaluator, judgement: Judgement) -> None:
    """The expression that readers are given is the statement's, or the path of its value."""
    for expression, stated in zip(shown, statements, strict=False):
        try:
            if (
                expression != stated.expression
                and stated.kind != "point"
                and expression != evaluator.value(stated).path
            ):
                judgement.contradictions.append(f"{stated.text} is shown as `{expression[:200]}`, which it is not")
        except (MistakeError, FindingsError):
            continue  # Judging the statement has said why.


def _false_footing(timeline: Timeline, version: Event[Version], stored: Document) -> str:
    """The other checks take these parts of a version as given, so they are held to the ledger first."""
    entry = timeline.ledger.entry(version.hash)
    if (entry.format == 1) != (version.data.rules == 1) or (entry.format == 1) == bool(version.data.statements):
        return "it is not in the format that its entry gives"
    if any(timeline.ledger.entry(earlier).format > entry.format for earlier in entry.previous):
        return "it is in an older format than the entry that it follows"
    if bool(stored.manuscript) != bool(version.data.manuscript):
        return "its document and its entry differ on whether it tracks a manuscript"
    if stored.author_pdf and stored.author_pdf not in {
        *timeline.ledger.details(entry).objects,
        *timeline.ledger.withdrawn,
    }:
        return "it does not store the PDF that it names"
    if evidence := version.data.evidence:
        earlier = {event.data.evidence or event.hash for event in timeline.replaced(version)}
        if version.data.correction_type != "retraction" or evidence not in earlier:
            return "it leaves out evidence that was recorded before it"
    if version.data.document in timeline.ledger.withdrawn and timeline.ledger.withdrawn.isdisjoint(
        own for output in results_behind(timeline.ledger, stored) for own in hashes_within(timeline.ledger, output)
    ):
        return "its document was replaced, though none of its results was withdrawn"
    if not {pin.version for pin in stored.pins.values()} <= set(timeline.ledger.of_kind("version")):
        return "it quotes a version that the log does not hold"
    results = {(name, output.sha256) for name, (output, _) in stored.results.items()}
    if any(image.result and (image.result, image.sha256) not in results for image in find(stored.prose, nodes.Image)):
        return "it shows a figure that is not the result it is said to be"
    return ""


def _unrecorded_changes(timeline: Timeline, version: Event[Version]) -> list[str]:
    if not (replaced := timeline.replaced(version)):
        return []
    if not version.data.correction or not version.data.correction_type:
        return ["it replaces an earlier version and records no correction"]
    if not (correction := read_object(timeline.ledger, version.data.correction, Correction)):
        return []
    texts = [version.data.correction, *(event.data.document for event in (version, *replaced))]
    if not timeline.ledger.withdrawn.isdisjoint(texts):
        return []  # What is read in their place lacks what had to go.
    edition = version.data.rules
    read = timeline.stored_document if edition == 1 else timeline.document
    new = read(version)
    assert new
    # After a merge, any of the rival versions may be the one that it was compared with.
    if any(old is None or is_owned_up(old, new, correction.changes, edition) for old in map(read, replaced)):
        return []
    return ["it changed more than its correction records"]
