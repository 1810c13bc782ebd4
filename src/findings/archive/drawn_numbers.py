"""A drawing sets all of its numbers alike, so its figure has to say which of them were not checked."""

from copy import deepcopy

from findings.evidence.printed import numbers_in
from findings.record.document import Document
from findings.record.nodes import Chart, Fact, Number, Quoted, find, plain
from findings.record.words import listed

NOT_CHECKED = "Not checked"
_MOST_NAMED = 12


def with_unchecked_named(filed: Document) -> Document:
    if not any(map(_unchecked, find(filed.prose, Chart))):
        return filed
    document = deepcopy(filed)
    for chart in find(document.prose, Chart):
        if said := _unchecked(chart):
            chart.notes.facts.insert(0, Fact(NOT_CHECKED, [f"In the drawing, {said}."]))
    return document


def _unchecked(chart: Chart) -> str:
    # The table of a rules chart has words that are not drawn.
    drawn = [chart.labels, [] if chart.plot.form == "rules" else chart.data]
    numbers = list(find(drawn, Number))
    quoted = [printed.text for node in find(drawn, Quoted) for printed in numbers_in(plain(node.children))]
    kinds = {
        ("is only declared", "are only declared"): [number.text for number in numbers if number.origin == "given"],
        ("is quoted from elsewhere", "are quoted from elsewhere"): quoted,
        ("has no source", "have no source"): [number.text for number in numbers if number.origin == "unsourced"],
    }
    named = {verbs: list(dict.fromkeys(texts)) for verbs, texts in kinds.items() if texts}
    return "; ".join(
        f"{listed([*texts[:_MOST_NAMED], *['others'] * (len(texts) > _MOST_NAMED)])} {verbs[len(texts) > 1]}"
        for verbs, texts in named.items()
    )
