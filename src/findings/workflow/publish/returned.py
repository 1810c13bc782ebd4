"""A copy of a paper that came back from a co-author, held to the study's numbers."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError, Problem, Problems, refusal
from findings.base.snapshot import Snapshot
from findings.checks.copies import Compared, compared
from findings.kernel.running_text import words_and_numbers
from findings.manuscript.conventions import Conventions
from findings.manuscript.formats import read_manuscript
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.record.nodes import Chart, Number, find, plain
from findings.record.words import listed
from findings.render.writers.latex.template import latex_paper
from findings.workflow.authoring.examining import examine
from findings.workflow.publish.exporting import Exportable, File, as_word
from findings.workspace.folder import Where, Workspace


@dataclass
class CopyReport:
    problems: list[Problem]
    unchanged: int
    changed: int
    missing: int
    """Those that are gone, or whose place in the copy is not sure."""
    new: int

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)


def check_copy(number: str, copy: File, *, strict: bool = False, workspace: Where = None) -> CopyReport:
    """Hold a .docx or .tex file to the working paper, which must pass the check. Nothing is changed."""
    path, study = Path(copy), Workspace(workspace).study(number)
    if (suffix := path.suffix.lower()) not in (".docx", ".tex"):
        raise refusal(os.fspath(copy), "a copy must be a .docx or a .tex file", "Ask for the file that was edited.")
    paper, settings = Exportable(examine(study)), study.workspace.settings
    try:
        theirs = read_manuscript(Snapshot(path.parent.resolve()), path.name)
    except FindingsError as error:
        raise FindingsError(*(_beside(path, problem) for problem in error.problems)) from None
    try:
        ours = paper.analysis.tracking.manuscript if paper.analysis.tracking else _as_exported(paper, suffix)
    except MistakeError as mistake:
        raise refusal(study.paper, mistake.message, mistake.hint) from None
    found = compared(ours, theirs, Conventions(settings.names, settings.decimal_comma), _marked(paper))
    problems = Problems(_beside(path, problem) for problem in (*theirs.problems, *_problems(found, path.name)))
    said = [replace(problem, severity="error") if strict else problem for problem in problems]
    return CopyReport(said, len(found.same), len(found.changed), len(found.lost) + len(found.unread), len(found.added))


def _as_exported(paper: Exportable, suffix: str) -> Manuscript:
    """Through the copy's own reader, so that the two differ only where someone has edited."""
    submission = paper.submission
    data = as_word(submission, {}, {}) if suffix == ".docx" else latex_paper(submission, {}, "paper").tex.encode()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, f"paper{suffix}").write_bytes(data)
        return read_manuscript(Snapshot(Path(folder).resolve()), f"paper{suffix}")


def _marked(paper: Exportable) -> list[tuple[str, str]]:
    """The numbers of the text, and not those that only a chart shows."""
    document = paper.analysis.document
    blocks = document.body if paper.analysis.tracking else paper.submission.blocks
    inside = [[chart.data, chart.labels] for chart in find(blocks, Chart)]
    drawn = {id(number) for number in find(inside, Number)}
    pieces = pairwise(["", *words_and_numbers([document.title, blocks, document.footnotes])])
    return [(plain([lead]), node.text) for lead, node in pieces if isinstance(node, Number) and id(node) not in drawn]


def _beside(path: Path, problem: Problem) -> Problem:
    return replace(problem, path=str(path.parent / problem.path))


def _problems(found: Compared, name: str) -> Iterator[Problem]:
    for ours, theirs in found.changed:
        message = f"{ours.printed.text} was changed to {theirs.printed.text}"
        yield theirs.range.problem("changed-number", message, _where(theirs))
    for where, numbers in _by_place(found.lost).items():
        message = f"{_texts(numbers)} {'are' if numbers[1:] else 'is'} missing, or cannot be placed for sure"
        yield Problem(name, None, message, f"The paper has: {where}", code="changed-number")
    if found.unread:
        message = f"{listed(found.unread)} cannot be compared everywhere, since this format does not hold it as text"
        yield Problem(name, None, message, "Compare it by eye.", code="changed-number")
    for numbers, what in ((found.added, "not in the paper here"), (found.reworded, "unchanged, among other words")):
        for where, some in _by_place(numbers).items():
            yield some[0].range.problem("changed-number", f"{_texts(some)}: {what}", where, "note")


def _by_place(numbers: list[Mention]) -> dict[str, list[Mention]]:
    places: dict[str, list[Mention]] = {}
    for mention in numbers:
        places.setdefault(_where(mention), []).append(mention)
    return places


def _where(mention: Mention) -> str:
    passage = mention.passage
    headings = ", ".join(filter(None, passage.headings))
    return f"“{passage.text.value[:80]}” in a table, under {headings}" if headings else f"“{mention.sentence.strip()}”"


def _texts(numbers: list[Mention]) -> str:
    return listed([mention.printed.text for mention in numbers])
