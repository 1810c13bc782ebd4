"""What an author says of a number, checked and then written into the paper or its `numbers.yaml`.

An answer is "= EXPRESSION", "given MEANING", "from SOURCE" or "name"; UNBOUND takes one back.
"""

import re
from collections.abc import Iterator, Mapping

from findings.base.problems import MistakeError
from findings.checks.evaluation import bears_out
from findings.checks.rules.no_evidence import require_evidence
from findings.document.analysis import Analysis
from findings.evidence.expressions import evaluate
from findings.evidence.syntax import parse
from findings.evidence.values import describe, is_number
from findings.manuscript.anchored import extended
from findings.manuscript.anchored.entries import UNBOUND
from findings.manuscript.markdown.syntax import brackets
from findings.manuscript.markdown.writing import revisions_for
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Mark
from findings.manuscript.text import Revision, Text
from findings.workflow.authoring.saving import FileEdit
from findings.workspace.folder import Study

__all__ = ["UNBOUND", "Insistence", "answering_edit", "checked_answer", "span_of"]

_INSIST = "If that is its source, enter it again; `findings check --fix=all` then mends the number."
_BY_HAND = "Change it in your editor."


class Insistence:
    """An author who has been told that a source gives another number, and gives it again, means the number is wrong."""

    def __init__(self) -> None:
        self._told: tuple[Mention, str] | None = None

    def is_repeated(self, mention: Mention, expression: str) -> bool:
        earlier, self._told = self._told, (mention, expression)
        return earlier == self._told


def checked_answer(
    analysis: Analysis, mention: Mention, said: str, accused: str = "", insistence: Insistence | None = None
) -> str:
    """Provided that the number then passes, or that its source is the `accused` one of a tracked manuscript."""
    if re.match(r"(given|from) \S|name\Z", said):
        if not analysis.tracking and re.search("[{}]", said):
            raise MistakeError("a span cannot hold these braces", "Leave them out.")
        return " ".join(said.split())
    value = evaluate(expression := said.removeprefix("=").strip(), analysis.roots)
    require_evidence(value, expression, analysis.draft.grounds.dependence)
    if not (analysis.tracking and expression == accused) and not bears_out(mention, value.data):
        can_insist = insistence is not None and is_number(value.data)
        if not (insistence and can_insist and insistence.is_repeated(mention, expression)):
            message = f"the paper says {mention.printed.text}, but `{expression}` is {describe(value.data)}"
            hint = _INSIST if can_insist else "Choose another source, or mend the number first."
            raise MistakeError(message, hint, "wrong-number")
    return f"= {expression}"


def answering_edit(study: Study, analysis: Analysis, answers: Mapping[Mention, str]) -> FileEdit:
    """The entries of `numbers.yaml` that are there already take the manuscript's present words."""
    if tracking := analysis.tracking:
        was, shown = tracking.numbers_text, tracking.numbers_file
        return FileEdit.of(study, shown, was, extended(was, shown, tracking.anchorage, answers))
    fresh, revisions = [], list[tuple[Text, Revision]]()
    for mention, answer in answers.items():
        if span := span_of(mention):
            revisions += _rewritten(span, mention, answer)
        elif answer == UNBOUND:
            raise MistakeError(f"{mention.printed.text} has no span to take away", _BY_HAND)
        elif mention.is_name and answer.startswith("given "):
            raise MistakeError(f"{mention.printed.text} is read as a name, which needs no declaration")
        elif not mention.range.is_editable:
            raise MistakeError(f"no span can be put around {mention.printed.text} as it is written", _BY_HAND)
        else:
            fresh.append((mention, answer))
    revisions += revisions_for(analysis.paper.front, analysis.front.given, fresh)
    return FileEdit.of(study, study.paper, analysis.source.value, analysis.source.revised(revisions))


def span_of(mention: Mention) -> Mark | None:
    """In a native paper, the innermost span that says what a number is."""
    for mark in reversed(mention.within):
        if mark.kind in ("value", "from", "given", "name") and _written(mark).endswith("}"):
            return mark
    return None


def _written(mark: Mark) -> str:
    return mark.range.text.value[mark.range.start : mark.range.end]


def _rewritten(span: Mark, mention: Mention, answer: str) -> Iterator[tuple[Text, Revision]]:
    place, close = span.range, span.range.start + brackets(_written(span))[0].close
    words = mention.passage.text.value
    if span.kind == "value":
        # Braces that were never closed hold the author's words, which must not go with them.
        parse(span.argument)
    if answer == UNBOUND:
        revisions = [Revision(place.start, place.start + 1, ""), Revision(close, place.end, "")]
    elif re.search(r"\d", words[span.start : mention.start] + words[mention.end : span.end]):
        raise MistakeError(f"the span around {mention.printed.text} holds other numbers too", "Reject it first.")
    else:
        revisions = [Revision(close + 1, place.end, f"{{{answer}}}")]
    for revision in revisions:
        if not place.text.range(revision.start, revision.end).fix("", is_safe=False):
            raise MistakeError(f"the span around {mention.printed.text} runs over several lines", _BY_HAND)
        yield place.text, revision
