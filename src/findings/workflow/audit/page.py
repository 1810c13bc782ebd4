"""The manuscript's sentences and tables, cut at each number, for the audit's page."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path, PurePath

from findings.base.files import replace
from findings.manuscript import model
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage, Piece
from findings.render.audit_page import AuditPage, MarkedNumber, PageBlock, PageCell, PageSource, Runs, audit_page
from findings.workflow.audit.report import AuditedNumber, AuditReport


def write_page(file: Path, paper: Manuscript, numbers: Mapping[Mention, AuditedNumber], report: AuditReport) -> None:
    cutter = _PageCutter(numbers, report)
    blocks = list(cutter.blocks([*paper.abstract, *paper.blocks]))
    # A heading with no number under it would say nothing.
    blocks = [
        block
        for block, after in zip(blocks, [*blocks[1:], None], strict=False)
        if block.kind != "heading" or (after and after.kind != "heading") or len(block.runs) > 1
    ]
    title: Runs = cutter.runs(paper.title) if paper.title else [PurePath(report.manuscript).name]
    page = AuditPage(
        title,
        cutter.private(report.manuscript),
        {name: cutter.private(path) for name, path in report.results.items()},
        {str(state): count for state, count in report.counts.items()},
        report.files_read,
        [cutter.private(f"{problem.path}: {problem.message}") for problem in report.unreadable],
        [
            cutter.private(f"{problem.path}:{problem.line}: {problem.message}. {problem.hint}".strip())
            for problem in report.notes
        ],
        blocks,
        cutter.marked,
    )
    replace(file, audit_page(page))


class _PageCutter:
    def __init__(self, numbers: Mapping[Mention, AuditedNumber], report: AuditReport) -> None:
        self.within: dict[Passage, list[tuple[Mention, AuditedNumber]]] = {}
        for mention, number in numbers.items():
            if number.state != "name":
                self.within.setdefault(mention.passage, []).append((mention, number))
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

    def runs(self, passage: Passage) -> Runs:
        text, done, runs = passage.text.value, 0, Runs()
        for mention, number in self.within.pop(passage, ()):
            sources = [
                PageSource(s.shown, s.expression, self.private(s.reason), [*map(self.private, s.files)])
                for s in number.candidates
            ]
            place = f"{self.private(number.file)}:{number.line}"
            marked = MarkedNumber(
                len(self.marked),
                text[mention.start : mention.end],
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
            runs += [text[done : mention.start], marked]
            done = mention.end
        return [*runs, text[done:]]

    def blocks(self, pieces: list[Piece]) -> Iterator[PageBlock]:
        for piece in pieces:
            match piece:
                case model.SectionTitle():
                    yield PageBlock("heading", self.runs(piece.passage))
                case model.Grid() if any(cell in self.within for row in piece.rows for cell in row):
                    caption = self.runs(piece.caption) if piece.caption else []
                    rows = [
                        [PageCell(self.runs(cell), len(list(same))) for cell, same in groupby(row)]
                        for row in piece.rows
                    ]
                    yield PageBlock("table", caption, rows, piece.header_rows)
            passages = Manuscript([], [piece]).passages()
            if isinstance(piece, model.Listed):
                yield from self.blocks([block for item in piece.items for block in item])
            elif isinstance(piece, model.Quotation | model.Footnote):
                yield from self.blocks(piece.blocks)
            else:
                yield from (PageBlock("prose", self.runs(passage)) for passage in passages if passage in self.within)
