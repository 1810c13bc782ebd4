"""Each filed version: what the kernel finds and, apart from that, what today's reader makes of its source."""

from collections import Counter
from dataclasses import field

from findings.archive.changes import compare
from findings.archive.dossier import Dossier
from findings.archive.gathering import access_of
from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, Problems
from findings.document.rereading import reread
from findings.kernel.judgement import Judgement
from findings.kernel.judging import judge
from findings.ledger.entry import object_path
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find, plain
from findings.record.words import counted, listed, share_checked
from findings.study.timeline import Timeline
from findings.workflow.verify.record_checks import DISTRUST
from findings.workflow.verify.report import VerifyReport

_MOST_DIFFERENCES = 3
_MOST_NUMBERS = 8
_WANTS = {"withdrawn-evidence": "withdrawn evidence", "closed-evidence": "closed files"}


@dataclass
class Tally:
    versions: int = 0
    in_part: int = 0
    """How many of those rest on evidence that is not here."""
    held: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        derived = listed([counted(self.held[noun], noun) for noun in ("number", "assertion", "verdict")])
        versions = counted(self.versions, "version") + f" ({self.in_part:,} only in part)" * bool(self.in_part)
        return f"{derived} of {versions} were derived again from the stored results."

    def add(self, other: "Tally") -> None:
        self.versions += other.versions
        self.in_part += other.in_part
        self.held += other.held


def check_version(
    timeline: Timeline, count: int, number: str, tally: Tally, report: VerifyReport, problems: Problems
) -> None:
    version, name = timeline.versions[count], f"{number} version {count}"
    if not (judgement := judge(timeline, version, number)):
        report.cannot(f"{name}: its text was withdrawn.")
        return
    shown = f"ledger/{object_path(version.data.document)}"
    for false in judgement.contradictions:
        problems.error(shown, f"{name}: {false}", DISTRUST, code="contradicted")
    for why in judgement.beyond:
        hint = "This says nothing against the finding. Upgrade findings-ledger, with its `tables` extra."
        problems.error(shown, f"{name} cannot be checked by this release: {why}", hint, code="cannot-check")
    tally.add(Tally(1, bool(judgement.why_lacking), judgement.held))
    if judgement.why_lacking:
        report.cannot(f"{name}: {_lacking(judgement)}")
    if judgement.earlier_runs:
        runs = counted(judgement.earlier_runs, "superseded run")
        report.cannot(
            f"{name}: the kills and planted checks of {runs}, whose results are closed: they are as recorded."
        )
    document = timeline.document(version) if not judgement.beyond else None
    if document and (closed := _on_closed_files(timeline, document)):
        if "closed-evidence" in judgement.why_lacking:
            report.cannot(f"{name}: {closed}. If you have them, pass --inputs DIR.")
        else:
            report.closed.append(
                f"{name}: {closed}. They were checked against your copies; a reader without them cannot."
            )
    if document and document.manuscript:
        report.cannot(
            f"{name}: the rest of {document.manuscript}, which is hashed and not stored."
            f" Its numbers: {share_checked(*document.coverage)}."
        )
    elif not judgement.beyond and version.data.paper not in timeline.ledger.withdrawn:
        _read_again(
            timeline,
            count,
            number,
            report,
            is_whole=not (
                judgement.why_lacking or judgement.earlier_runs or version.data.document in timeline.ledger.withdrawn
            ),
        )


def _on_closed_files(timeline: Timeline, document: Document) -> str:
    dossier = access_of(timeline, Dossier("", "", document, version=1))
    closed = {name: output for name, output in document.named_results.items() if output.sha256 in dossier.closed}
    numbers = [n for n in find(document.prose, nodes.Number) if dossier.is_closed(n.sources, n.expression)]
    texts = list(dict.fromkeys(number.text for number in numbers))
    files = [output.path for name, output in closed.items() if any(name in number.sources for number in numbers)]
    which = listed([*texts[:_MOST_NUMBERS], *["others"] * (len(texts) > _MOST_NUMBERS)])
    return f"{which} rest{'s' * (len(texts) == 1)} on closed files ({listed(files)})" if numbers else ""


def _lacking(judgement: Judgement) -> str:
    counts = [counted(count, noun) for noun, count in sorted(judgement.lacking.items()) if count]
    wants = listed([words for code, words in _WANTS.items() if code in judgement.why_lacking])
    return f"{listed(counts) or 'part of its record'}, since it rests on {wants}."


def _read_again(timeline: Timeline, count: int, number: str, report: VerifyReport, *, is_whole: bool) -> None:
    version, name = timeline.versions[count], f"{number} version {count}"
    stored = timeline.document(version)
    assert stored
    try:
        analysis = reread(timeline, version, number, stored)
    except FindingsError as error:
        report.differences.append(f"{name}: today's reader cannot read its source: {error.problems[0].message}")
        return
    read = analysis.document
    changes = compare(stored, read) if is_whole else compare(_only_typed(stored), _only_typed(read))
    changes = [change for change in changes if change.kind in ("sentence", "layout")]
    for change in changes[:_MOST_DIFFERENCES]:
        report.differences.append(f"{name}, {change.where}: filed as “{change.before}”, read today as “{change.after}”")
    if changes[_MOST_DIFFERENCES:]:
        report.differences.append(f"{name}: {len(changes) - _MOST_DIFFERENCES} more")
    errors = Counter(
        found.code for found in analysis.problems if found.severity == "error" and found.code not in _WANTS
    )
    # Only the current version can be corrected.
    if errors and count == max(timeline.versions):
        codes = listed([f"{code} ({times})" for code, times in errors.most_common()])
        report.advice.append(f"{name} would not pass today's check: {codes}.")


def _only_typed(document: Document) -> Document:
    """Its typed words and links alone, since tables, charts and spans cannot all be made again without the evidence."""
    title = [document.title, document.summary, *document.statements.values()]
    passages = [
        *title,
        *(block.children for block in find([document.body, document.footnotes], nodes.Paragraph) if block.id),
    ]
    links: list[nodes.Inlines] = [[link] for link in find(passages, nodes.Link)]
    words: list[nodes.Inlines] = [[plain(passage)] for passage in passages]
    body: nodes.Blocks = list(map(nodes.Paragraph, words + links))
    return Document([], tier=document.tier, rung=document.rung, outcome=document.outcome, body=body)
