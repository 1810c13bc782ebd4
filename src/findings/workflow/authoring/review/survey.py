"""Every number of one working paper with what is said of it so far, under keys that no answer changes."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from findings.base.files import sha256
from findings.base.problems import Problem, Problems
from findings.checks.evaluation import Evaluated
from findings.checks.statistics.catalogue import OF_STATISTICS
from findings.document.analysis import Analysis
from findings.document.tracked.sentences import TrackedPassage
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.matching.leads import State
from findings.render.marked_text import PageBlock
from findings.workflow.authoring.answering import UNBOUND, span_of
from findings.workflow.authoring.cutting import Cutter
from findings.workflow.authoring.review.offers import Offer, offer_of

Settled = Literal["checked", "failing", "declared", "name"]
_WHATEVER_THE_ANSWERS = {check.code.name for check in OF_STATISTICS}


@dataclass
class ReviewedNumber:
    key: str
    text: str
    place: str
    headings: list[str]
    state: Settled | State | Literal["open", "rejected"] = "open"
    """It stays open only until candidates have been looked for."""
    answer: str = ""
    problem: str = ""
    source: Offer | None = None
    offers: list[Offer] = field(default_factory=list)


@dataclass
class NumberRun:
    key: str


def keys_of(analysis: Analysis) -> dict[Mention, str]:
    """A key holds its passage's words, so that it lapses when they are edited and never passes to another number."""
    if analysis.tracking:
        passages = analysis.tracking.mentions
    else:
        passages = {evaluated.passage: evaluated.mentions for evaluated in analysis.draft.passages}
    words = {passage: "\n".join([passage.text.value, *passage.headings]) for passage in passages}
    alike, seen, keys = Counter(words.values()), Counter[str](), dict[Mention, str]()
    for passage, mentions in passages.items():
        seen[own := words[passage]] += 1
        digest = sha256(f"{seen[own]} of {alike[own]} {own}".encode(errors="replace"))[:12]
        keys |= {mention: f"n{digest}-{mention.digits_range.start}" for mention in mentions}
    return keys


class Survey:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.keys = keys_of(analysis)
        self.mentions = {key: mention for mention, key in self.keys.items()}
        self.numbers: dict[str, ReviewedNumber] = {}
        self._list({evaluated.passage: evaluated for evaluated in analysis.draft.passages}, analysis.problems)

    @property
    def answers(self) -> dict[str, str]:
        return {key: number.answer for key, number in self.numbers.items() if number.answer}

    def blocks(self) -> list[PageBlock[NumberRun]]:
        manuscript = (self.analysis.tracking or self.analysis.paper).manuscript
        listed = (mention for mention, key in self.keys.items() if key in self.numbers)
        cutter = Cutter(listed, lambda mention: NumberRun(self.keys[mention]))
        body = cutter.blocks([*manuscript.abstract, *manuscript.blocks])
        front_ends = self.analysis.paper.front.whole.range().in_source()[2]
        front, drawn = list[PageBlock[NumberRun]](), list[PageBlock[NumberRun]]()
        for passage in list(cutter.uncut):
            source, start, _ = passage.text.range().in_source()
            if self.analysis.tracking or start < front_ends:
                front.append(PageBlock("prose", cutter.runs(passage)))
            else:
                # A label says little without the key that it is written under.
                lead = source.value[source.value.rfind("\n", 0, start) + 1 : start].lstrip(" -").rstrip("'\"[")
                drawn.append(PageBlock("prose", [lead, *cutter.runs(passage)]))
        if drawn:
            body.append(PageBlock("heading", ["In charts and generated tables"]))
        return [*front, *body, *drawn]

    def hear(self, numbers_text: str, answers: Mapping[Mention, str]) -> None:
        """Take a new `numbers.yaml`, and check again only the passages whose answers it changes."""
        tracking = self.analysis.tracking
        assert tracking
        tracking.numbers_text = numbers_text
        for mention, answer in answers.items():
            tracking.placement.answers[mention] = answer
            tracking.placement.lines.setdefault(mention, 1)
            if answer == UNBOUND:
                del tracking.placement.answers[mention]
        draft = replace(self.analysis.draft, problems=Problems(), passages=[])
        passages = dict.fromkeys(mention.passage for mention in answers)
        evaluated = {passage: TrackedPassage(draft, tracking, passage).evaluated for passage in passages}
        contradictions = [problem for problem in self.analysis.problems if problem.code in _WHATEVER_THE_ANSWERS]
        self._list(evaluated, [*draft.problems.errors, *contradictions], only=evaluated)

    def _list(
        self, evaluated: dict[Passage, Evaluated], problems: list[Problem], only: Mapping[Passage, object] | None = None
    ) -> None:
        errors = _ErrorsByLine(problems)
        for mention, key in self.keys.items():
            if only is None or mention.passage in only:
                place = f"{mention.range.in_source()[0].shown}:{mention.range.line}"
                headings = [heading for heading in mention.passage.headings if heading]
                number = ReviewedNumber(key, mention.printed.text, place, headings)
                if self._settle(number, mention, evaluated.get(mention.passage), errors):
                    self.numbers[key] = number

    def _settle(
        self, number: ReviewedNumber, mention: Mention, found: Evaluated | None, errors: "_ErrorsByLine"
    ) -> bool:
        """False for digits that stand for no number of their own, such as the zeros of a generated table's pattern."""
        tracking, span = self.analysis.tracking, span_of(mention)
        binding = found.binding_of.get(mention) if found else None
        said = tracking.placement.answers.get(mention, "") if tracking else "name" * bool(span and span.kind == "name")
        number.problem = errors.at(mention)
        if not found or not binding:
            number.answer = said
            number.state = "name" if mention.is_name or said == "name" else "open"
            return True
        kind = "=" if binding.kind == "value" else binding.kind
        number.answer = said or f"{kind} {binding.argument}"
        bound = found.bound_of.get(mention)
        if binding.kind != "value":
            number.state = "failing" if number.problem else "declared"
        elif bound:
            evidence, value = self.analysis.roots.verdicts.evidence, bound.value
            number.source = offer_of(evidence, bound.expression, value.data, sorted(value.sources))
            number.state = "checked" if bound.agrees and value.sources and not number.problem else "failing"
        elif failure := found.failures.get(binding):
            number.state, number.problem = "failing", getattr(failure, "message", str(failure))
        return number.state != "open" and not (found.row is not None and binding.kind == "value")


def is_mistake(problem: Problem) -> bool:
    """That a number has no source yet is what its state says already."""
    return problem.severity == "error" and problem.code != "unsourced-number"


class _ErrorsByLine:
    def __init__(self, problems: list[Problem]) -> None:
        self.found: dict[tuple[str, int], list[Problem]] = {}
        for problem in problems:
            if is_mistake(problem) and problem.line and problem.end_line:
                for line in range(problem.line, problem.end_line + 1):
                    self.found.setdefault((problem.path, line), []).append(problem)

    def at(self, mention: Mention) -> str:
        return "; ".join(self._messages(mention)) if self.found else ""

    def _messages(self, mention: Mention) -> Iterator[str]:
        source, start, _ = mention.digits_range.in_source()
        for problem in self.found.get((source.shown, source.position(start)[0]), ()):
            first, last = source.offsets(problem)
            if first <= start < last:
                yield problem.message
