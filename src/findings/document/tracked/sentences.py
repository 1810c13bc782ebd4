"""One passage of a tracked manuscript through its bindings and the rules, and then to nodes."""

from bisect import bisect_left, bisect_right
from dataclasses import replace
from itertools import pairwise

from findings.checks.catalogue import OF_TRACKED_PASSAGES
from findings.checks.evaluation import evaluate_bindings
from findings.document.draft import Draft, fault
from findings.document.inlines import Typesetter, faults_in
from findings.document.tracked.tracking import Tracking
from findings.manuscript.anchored.sentences import sentences_of
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Mark, Passage
from findings.record import nodes
from findings.record.nodes import Inlines


class TrackedPassage(Typesetter):
    """Only its words and their look are kept: an address or a key behind them is not text that a reader sees."""

    def __init__(self, draft: Draft, tracking: Tracking, passage: Passage) -> None:
        self.passage, self.mentions = passage, tracking.quantities(passage)
        self.bindings = {m: found for m in self.mentions if (found := tracking.binding(m, draft.grounds.given))}
        evaluated = evaluate_bindings(passage, self.mentions, list(self.bindings.values()), draft.grounds)
        draft.problems.extend(passage.problems)
        faults = faults_in(draft, evaluated, OF_TRACKED_PASSAGES if self.mentions else [])
        super().__init__(draft, evaluated, faults, None)
        self.loose = self.mentions[::-1]
        tracking.mends |= {m: wrong.fix for m in self.mentions if (wrong := faults.get(m)) and wrong.fix}

    def whole(self) -> Inlines:
        return self.between(0, len(self.text))

    def between(self, start: int, end: int) -> Inlines:
        return self.inlines(_clipped(self.passage.marks, start, end), start, end)

    def sentences(self) -> list[tuple[int, int, list[Mention]]]:
        """Where each starts and ends, and its quantities."""
        found = sentences_of(self.passage, self.mentions)
        edges = [*(self._with_its_subject(sentence.start) for sentence in found), len(self.text)]
        return [(*edge, sentence.mentions) for edge, sentence in zip(pairwise(edges), found, strict=True)]

    def _with_its_subject(self, start: int) -> int:
        """A citation after a full stop ends that sentence, unless the words after it go on in lower case."""
        if not self.text[start : start + 1].islower():
            return start
        citations = (mark for mark, _ in self.passage.walk() if mark.kind == "citation" and mark.end <= start)
        return next((mark.start for mark in citations if not self.text[mark.end : start].strip()), start)

    def _loose(self, mention: Mention) -> nodes.Inline:
        binding, unchecked = self.bindings.get(mention), nodes.Number(mention.printed.text, "unsourced")
        if problem := self.faults.get(mention) or self.faults.get(binding):
            return fault(problem, [unchecked])
        if binding in self.bound:
            return self._bound(self.bound[binding][0])
        return nodes.Number(unchecked.text, "given", binding.argument) if binding else unchecked

    def _words(self, start: int, end: int) -> Inlines:
        return [self.text[start:end]] if start < end else []

    def _marked(self, mark: Mark) -> Inlines:
        inner = self._inner(mark)
        match mark.kind:
            case "break":
                return [nodes.Break()]
            case "emphasis" | "strong" | "struck" | "raised" | "lowered" if inner:
                return [nodes.Styled(mark.kind, inner)]
            case "citation" if inner:
                return [nodes.Styled("muted", inner)]
        return inner


def _clipped(marks: list[Mark], start: int, end: int) -> list[Mark]:
    first = bisect_right(marks, start, key=lambda mark: mark.end)
    return [
        replace(
            mark, start=max(start, mark.start), end=min(end, mark.end), children=_clipped(mark.children, start, end)
        )
        for mark in marks[first : bisect_left(marks, end, key=lambda mark: mark.start)]
    ]
