"""The manuscript's sentences and tables, cut at each number, for the audit's page."""

from collections.abc import Mapping
from pathlib import Path, PurePath

from findings.base.files import replace
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.render.audit_page import AuditPage, MarkedNumber, PageSource, Runs, audit_page
from findings.workflow.audit.privacy import PrivateRows
from findings.workflow.audit.report import AuditedNumber, AuditedSource, AuditReport
from findings.workflow.audit.results import GivenResults
from findings.workflow.authoring.cutting import Cutter


def write_page(
    file: Path,
    paper: Manuscript,
    numbers: Mapping[Mention, AuditedNumber],
    report: AuditReport,
    given: GivenResults | None,
) -> None:
    marker = _NumberMarker(numbers, report, PrivateRows(paper, given or GivenResults()))
    cutter = Cutter((mention for mention, number in numbers.items() if number.state != "name"), marker.mark)
    blocks = cutter.blocks([*paper.abstract, *paper.blocks])
    title: Runs = cutter.runs(paper.title) if paper.title else [PurePath(report.manuscript).name]
    page = AuditPage(
        title,
        marker.private(report.manuscript),
        {name: marker.private(path) for name, path in report.results.items()},
        {str(state): count for state, count in report.counts.items()},
        report.files_read,
        [marker.private(f"{problem.path}: {problem.message}") for problem in report.unreadable],
        [
            marker.private(f"{problem.path}:{problem.line}: {problem.message}. {problem.hint}".strip())
            for problem in report.notes
        ],
        blocks,
        marker.marked,
    )
    replace(file, audit_page(page))


class _NumberMarker:
    def __init__(self, numbers: Mapping[Mention, AuditedNumber], report: AuditReport, rows: PrivateRows) -> None:
        self.numbers, self.rows = numbers, rows
        self.listed = set(map(id, report.numbers))
        self.marked: list[MarkedNumber] = []
        paths = (*report.results.values(), report.manuscript, *(number.file for number in report.numbers))
        folders = {
            str(PurePath(path).parent) + "/"
            for path in paths
            if path.startswith("..") or Path.home().is_relative_to(Path.cwd())
        }
        self.outside = sorted(folders - {"./"}, key=len, reverse=True)

    def private(self, text: str) -> str:
        """Without the way to a folder elsewhere, which may pass through someone's home."""
        for folder in self.outside:
            text = text.replace(folder, "")
        return text

    def _source(self, source: AuditedSource) -> PageSource:
        files = [*map(self.private, source.files)]
        if self.rows.are_in(source):
            return PageSource("a row", "(left off this page)", "its key and value may be private", files)
        return PageSource(source.shown, source.expression, self.private(source.reason), files)

    def mark(self, mention: Mention) -> MarkedNumber:
        number = self.numbers[mention]
        sources = [*map(self._source, number.candidates)]
        sources = [source for at, source in enumerate(sources) if source not in sources[:at]]
        place = f"{self.private(number.file)}:{number.line}"
        marked = MarkedNumber(
            len(self.marked),
            mention.passage.text.value[mention.start : mention.end],
            number.state,
            place,
            number.context,
            sources,
            number.table if number.is_in_stale_table else None,
            id(number) not in self.listed,
            number.differs_from_source,
            [f"{found.reason}. {found.hint}" for found in number.contradictions],
        )
        self.marked.append(marked)
        return marked
