"""What a version calls held, and what it retracts, against its verdicts."""

from collections.abc import Iterator

from findings.record.document import Document, Verdict
from findings.record.events import Version
from findings.study.outcome import lost_by_retraction, of_other_claims, open_verdicts, reasons_of_own_verdicts
from findings.study.retractions import why_it_stays
from findings.study.timeline import Event, Timeline
from findings.study.verdicts import Verdicts


def false_standing(document: Document, verdicts: Verdicts, retracted: set[str]) -> Iterator[str]:
    """The document's own verdicts are used, since closed or withdrawn results may not give them here."""
    standing = open_verdicts(document.verdicts, document.runs)

    def reasons(counted: list[Verdict]) -> Iterator[str]:
        yield from (f"the kill rule {v.path} failed" for v in counted if (v.role, v.state) == ("kill", "failed"))
        yield from lost_by_retraction(verdicts, counted, standing, retracted)

    if document.outcome == "held" and (reason := next(reasons(standing), "")):
        yield f"its outcome is held, though {reason}"
    claims, known = {claim.id for claim in document.claims} if document.assessments else set(), document.verdict_paths
    for claim, said in document.assessments.items():
        if claim not in claims or not known.issuperset(said.verdicts):
            yield f"it assesses a claim {claim} that it does not make, or by a verdict that it does not have"
        elif said.outcome == "held":
            others = of_other_claims(document.assessments, claim)
            counted = [verdict for verdict in standing if verdict.path not in others]
            if against := [*reasons(counted), *reasons_of_own_verdicts(said, standing, retracted)]:
                yield f"its claim {claim} is held, though {against[0]}"


def false_retractions(timeline: Timeline, version: Event[Version], document: Document) -> Iterator[str]:
    if not (names := version.data.retracts):
        return
    earlier = [timeline.stored_document(event) for event in timeline.replaced(version)]
    if not earlier or version.data.correction_type != "retraction" or version.data.evidence:
        yield "it retracts a claim or a verdict otherwise than by a correction that rests on all its evidence"
    elif None not in earlier:
        filed = {name for old in earlier if old for name in old.retractable}
        yield from (
            f"it retracts {name}, which the version before it does not have" for name in names if name not in filed
        )
    yield from filter(None, (why_it_stays(name, document.verdicts) for name in names))
