"""Giving each error of a draft one mark on its page, to which the banner links: `error-1`, `error-2` and so on."""

import re
from collections.abc import Callable, Iterator

from findings.base.deferred import dataclass
from findings.base.problems import Problem
from findings.document.analysis import Analysis
from findings.document.draft import fault
from findings.manuscript.model import Passage
from findings.manuscript.text import Source
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import Fault, Inlines, find
from findings.record.plot import Plot

_MOST_QUOTED = 200


@dataclass
class _SetPassage:
    start: int
    end: int
    """In the paper's source."""
    inlines: Inlines


def mark_errors(
    document: Document, analysis: Analysis | None, errors: list[Problem], page: Callable[[], bytes]
) -> None:
    """An error about something that `page` does not show gets a paragraph, as near to its line as can be."""
    marker, numbered = _Marker(document, analysis), {f"error-{at}": error for at, error in enumerate(errors, 1)}
    marks = {anchor: marker.in_words(error, anchor) for anchor, error in numbered.items()}
    shown = set(re.findall(r'id="(error-\d+)"', page().decode()))
    for anchor, error in reversed(numbered.items()):
        if anchor not in shown:
            if unseen := marks[anchor]:
                unseen.id = ""
            marker.in_paragraph(error, anchor)


class _Marker:
    def __init__(self, document: Document, analysis: Analysis | None) -> None:
        self.document = document
        self.sources: dict[str, Source] = {}
        self.passages: list[_SetPassage] = []
        self.pointers: dict[int, object] = {}
        """References and the like, which are found to be broken only once the whole paper is set."""
        self.faults: dict[str, list[Fault]] = {}
        for words in _lists_in(document):
            for node in words:
                if isinstance(node, Fault):
                    self.faults.setdefault(node.message, []).append(node)
        self.paper = analysis.source if analysis else None
        if analysis:
            draft, tracking = analysis.draft, analysis.tracking
            numbers = [Source(tracking.numbers_text, tracking.numbers_file)] if tracking else []
            self.sources = {source.shown: source for source in (analysis.source, *numbers)}
            extents = ((_extent(passage, analysis.source), words) for passage, words in draft.set_as.items())
            self.passages = [_SetPassage(*extent, words) for extent, words in extents if extent]
            notes = [(node, place) for node, _, place in draft.footnote_marks]
            self.pointers = {place.in_source()[1]: node for node, place in (*draft.references, *notes, *draft.repeats)}

    def _offsets(self, error: Problem) -> tuple[int, int] | None:
        is_here = self.paper and error.path == self.paper.shown and error.column
        return self.paper.offsets(error) if self.paper and is_here else None

    def in_words(self, error: Problem, anchor: str) -> Fault | None:
        mark, (start, end) = fault(error, []), self._offsets(error) or (0, 0)
        around = [passage for passage in self.passages if passage.start < end and start < passage.end]
        words = min(around, key=lambda passage: passage.end - passage.start).inlines if around else []
        own = [node for inlines in _lists_in(words) for node in inlines if isinstance(node, Fault)]
        for found in own if around else self.faults.get(mark.message, ()):
            if not found.id and found.message == mark.message:
                found.id = anchor
                return found
        if not around:
            return None
        assert self.paper
        mark.id, written = anchor, self.paper.value[start:end]
        for inlines in _lists_in(words):
            for at, node in enumerate(inlines):
                if isinstance(node, nodes.Maths) and any(own.message == mark.message for own in find(node, Fault)):
                    inlines.insert(at + 1, mark)
                    return mark
                is_pointer = node is self.pointers.get(start)
                if is_pointer or (isinstance(node, str) and written.strip() and written in node):
                    before, _, after = node.partition(written) if isinstance(node, str) else ("", "", "")
                    mark.children, inlines[at : at + 1] = [written], [before, mark, after]
                    return mark
        words += [" ", mark]
        return mark

    def in_paragraph(self, error: Problem, anchor: str) -> None:
        quoted = f"{error.path}:{error.line}" if error.line else error.path
        if error.line and (source := self.sources.get(error.path)):
            line = source.line(error.line)
            quoted += f": {line.text.value[:_MOST_QUOTED]}"
        mark, start = fault(error, [nodes.Code(quoted)]), (self._offsets(error) or (0, 0))[0]
        mark.id = anchor
        earlier = {id(passage.inlines) for passage in self.passages if passage.start <= start}
        body = self.document.body
        places = (
            at for at in range(len(body), 0, -1) if any(id(words) in earlier for words in _lists_in(body[at - 1]))
        )
        body.insert(next(places, 0) if earlier else 0, nodes.Paragraph([mark]))


def _extent(passage: Passage, paper: Source) -> tuple[int, int] | None:
    places = [place.in_source() for place in (passage.text.range(), *(mark.range for mark in passage.marks))]
    if places[0][0] is not paper:
        return None
    return min(start for _, start, _ in places), max(end for _, _, end in places)


def _lists_in(tree: object) -> Iterator[Inlines]:
    """But for those in a formula, which are drawn from its TeX."""
    if isinstance(tree, list):
        yield tree
    if isinstance(tree, list | dict):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from _lists_in(part)
    elif hasattr(tree, "__dict__") and not isinstance(tree, nodes.Maths | nodes.Number | Plot):
        yield from _lists_in(vars(tree))
