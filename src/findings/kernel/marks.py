"""The parts of a document that look checked, and whether they are its statements."""

import re
from collections import Counter
from collections.abc import Iterator

from findings.evidence.printed import numbers_in
from findings.kernel.running_text import words_and_numbers
from findings.record import nodes
from findings.record.document import Document, Verdict
from findings.record.nodes import CHECKED, find
from findings.record.plot import Guide
from findings.record.statements import MEASURES, OF_NUMBERS, Statement


def marks_of(document: Document) -> list[nodes.Number | nodes.Assertion | Guide]:
    numbers = [number for number in find(document.prose, nodes.Number) if number.origin in CHECKED]
    guides = [guide for chart in find(document.prose, nodes.Chart) for guide in chart.plot.guides]
    return [*numbers, *find(document.prose, nodes.Assertion), *guides]


def verdict_statements(document: Document) -> list[Statement]:
    return [
        Statement("verdict", verdict.state, verdict.rule, name=verdict.path, run=verdict.run)
        for verdict in document.verdicts
    ]


def unstated(document: Document, statements: list[Statement]) -> list[str]:
    """The kinds of mark in the document that are not exactly these statements."""
    numbers = [stated for stated in statements if stated.kind in OF_NUMBERS]
    marked = [mark for mark in marks_of(document) if isinstance(mark, nodes.Number)]
    charts = list(find(document.prose, nodes.Chart))
    are_numbers = [(n.text, n.value, n.sources) for n in marked] == [(s.text, s.value, s.sources) for s in numbers]
    stated_by = dict(zip(map(id, marked), numbers, strict=False))
    ends = [end for chart in charts for guide in chart.plot.guides for end in (guide.at, guide.end) if end is not None]
    agrees = {
        "numbers": are_numbers,
        "units": not are_numbers or _has_its_units(document, stated_by),
        "formulas": all(map(_shows_its_numbers, find(document.prose, nodes.Maths))),
        "assertions": [(mark.expression, mark.sources) for mark in find(document.prose, nodes.Assertion)]
        == [(stated.expression, stated.sources) for stated in statements if stated.kind == "assertion"],
        "charts": not are_numbers or all(_draws_its_points(chart, stated_by, document) for chart in charts),
        "guides": ends == [_float(stated.value) for stated in statements if stated.kind == "guide"],
        "verdicts": verdict_statements(document) == [stated for stated in statements if stated.kind == "verdict"]
        and _tabulates_its_verdicts(document),
    }
    return [part for part, is_same in agrees.items() if not is_same]


def _float(spelled: str | None) -> float | None:
    try:
        return size if abs(size := float(spelled or "")) < float("inf") else None
    except ValueError:
        return None


def _has_its_units(document: Document, stated_by: dict[int, Statement]) -> bool:
    """A number that borrows the unit of the next, as in 10–20%, has that next one beside it."""
    if not any(stated.shift for stated in stated_by.values()):
        return True
    leaves = list(words_and_numbers(document.prose))
    for at, leaf in enumerate(leaves):
        if (stated := stated_by.get(id(leaf))) and stated.shift:
            text = "".join(near if isinstance(near, str) else near.text for near in leaves[at : at + 8])[:200]
            lacks_the_next = stated.kind == "cell" and re.match(r"\s?\S{1,3}?\s?–", text[len(stated.text) :])
            if not lacks_the_next and [printed.shift for printed in numbers_in(text, stated.decimal_mark)[:1]] != [
                stated.shift
            ]:
                return False
    return True


def _shows_its_numbers(maths: nodes.Maths) -> bool:
    def figures(text: str) -> Counter[str]:
        plain = re.sub(r"\{,\}|\\,|[,{\u2009\u202f]", "", text).replace("−", "-")
        return Counter(re.findall(r"\d*\.?\d+", plain) + re.findall(r"(?<![\d%])-\d*\.?\d+", plain))

    texts = [number.text for number in find(maths.checked, nodes.Number)]
    # A comma outside a span parts two numbers, as in F(1,15).
    parted = re.sub(r"(?<![{\\]),(?=\{)|(?<=\}),", " ", maths.tex)
    return not texts or any(figures(" ".join(texts)) <= figures(tex) for tex in (maths.tex, parted))


def _draws_its_points(chart: nodes.Chart, stated_by: dict[int, Statement], document: Document) -> bool:
    points = {
        (panel_at, series_at, at): point
        for panel_at, panel in enumerate(chart.plot.panels)
        for series_at, series in enumerate(panel.series)
        for at, point in enumerate(series.points)
    }
    read_off = {(v.path, v.state) for v in document.verdicts if not v.earlier}
    if not all((s.verdict, s.state) in read_off if s.verdict else s.state in ("", "failed") for s in chart.plot.steps):
        return False
    if chart.plot.form == "rules":
        states = {None: "untestable", True: "passed", False: "failed"}
        parts = [part for verdict in document.verdicts for part in verdict.comparisons]
        known = {(_float(part.value), part.relation, _float(part.bar), states[part.holds]) for part in parts}
        known |= {(None, "", None, verdict.state) for verdict in document.verdicts if not verdict.comparisons}
        printed = {(_float(number.value), number.text) for number in find(chart.data, nodes.Number)}
        return all(
            (point.value, point.relation, point.bar, point.state) in known
            and (point.value is None or (point.value, point.text) in printed)
            for point in points.values()
        )
    drawn = {
        (*place, measure): (size, point.text if measure == "value" else "")
        for place, point in points.items()
        for measure in MEASURES
        if (size := getattr(point, measure)) is not None
    }
    stated = (stated_by[id(number)] for number in find(chart.data, nodes.Number) if id(number) in stated_by)
    return drawn == {
        (*said.point, said.measure): (_float(said.value), said.text if said.measure == "value" else "")
        for said in stated
        if said.kind == "point"
    }


def _tabulates_its_verdicts(document: Document) -> bool:
    """Every verdict has a row, and every row is a verdict with its own state and values, in their order."""
    shown: set[str] = set()
    for table in find(document.prose, nodes.Table):
        remaining = iter(enumerate(document.verdicts))
        for row in table.rows if table.of_plans == "verdicts" else ():
            said = ([badge.text for badge in find(row, nodes.Badge)], [code.text for code in find(row, nodes.Code)])
            values = sorted(number.value for number in find(row, nodes.Number))
            matching = (
                at
                for at, verdict in remaining
                if said == ([verdict.state], _rule_of(verdict)) and values == sorted(_sides(verdict))
            )
            if (at := next(matching, None)) is None:
                return False
            shown.add(_as_shown(document.verdicts[at]))
    return shown.issuperset(map(_as_shown, document.verdicts))


def _rule_of(verdict: Verdict) -> list[str]:
    return [verdict.rule, verdict.when] if verdict.when else [verdict.rule]


def _sides(verdict: Verdict) -> Iterator[str]:
    return (side for part in verdict.comparisons for side in (part.value, part.bar) if side is not None)


def _as_shown(verdict: Verdict) -> str:
    return repr((verdict.state, _rule_of(verdict), verdict.comparisons))
