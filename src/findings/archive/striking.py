"""A document as it is shown once some of its claims or verdicts have been retracted."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from findings.record import nodes
from findings.record.document import Document, Verdict
from findings.record.names import part_name
from findings.record.nodes import Badge, Inlines, Styled, find
from findings.record.words import listed
from findings.study.retractions import is_retracted


def struck(filed: Document, names: set[str]) -> Document:
    if not (names := names & filed.retractable):
        return filed
    document = deepcopy(filed)
    gone = [verdict for verdict in document.verdicts if is_retracted(verdict, names)]
    for chart in find(document.prose, nodes.Chart):
        drawn = _strike_drawing(chart, document.verdicts, gone)
        if said := [part_name(name) for name in (*sorted(names.intersection(chart.claims)), *sorted(drawn))]:
            chart.notes.facts.insert(0, nodes.Fact("Retracted", [Styled("strong", [listed(said)])]))
            chart.alt = f"Retracted: {listed(said)}. {chart.alt}"
    for table in find(document.prose, nodes.Table):
        for row, verdict in _rows_of_verdicts(table, document.verdicts):
            if verdict in gone:
                row[-1] = _taken_back([verdict.state])
    _strike_claims(document.prose, names)
    return document


def _taken_back(words: Inlines) -> Inlines:
    return [Styled("struck", words), " ", Badge("retracted")]


def _strike_drawing(chart: nodes.Chart, verdicts: list[Verdict], gone: list[Verdict]) -> set[str]:
    """Gives those of `gone` that it draws. A failure is drawn as before, since it still counts."""
    tabled = [verdict for _, verdict in _rows_of_verdicts(chart.data, verdicts)]
    points = [point for panel in chart.plot.panels for series in panel.series for point in series.points]
    # An earlier release drew no row for a rule that compares nothing.
    has_all = any(not point.relation for point in points)
    owners = (verdict for verdict in tabled for _ in range(max(len(verdict.comparisons), has_all)))
    for point, verdict in zip(points, owners, strict=False):
        if verdict in gone and verdict.state != "failed":
            point.state = "retracted"
    drawn = {verdict.path for verdict in tabled if verdict in gone}
    for step, row in zip(chart.plot.steps, chart.data.rows, strict=False):
        if any(step.verdict == verdict.path and not verdict.earlier for verdict in gone):
            drawn.add(step.verdict)
            step.state, row[0] = "failed" if step.state == "failed" else "retracted", _taken_back(row[0])
    return drawn


def _rows_of_verdicts(table: nodes.Table, verdicts: list[Verdict]) -> Iterator[tuple[list[Inlines], Verdict]]:
    """A row has no name of its verdict, but the rows are in order, and each shows its rule, state and values."""
    remaining = iter(verdicts)
    for row in table.rows if table.of_plans == "verdicts" else ():
        rule, state = next(find(row, nodes.Code)).text, next(find(row, Badge)).text
        values = sorted((number.value, number.sources) for number in find(row, nodes.Number))
        if own := next((v for v in remaining if (v.rule, v.state, _values(v)) == (rule, state, values)), None):
            yield row, own


def _values(verdict: Verdict) -> list[tuple[str, list[str]]]:
    sides = (s for p in verdict.comparisons for s in ((p.value, p.value_sources), (p.bar, p.bar_sources)))
    return sorted((value, sources) for value, sources in sides if value is not None)


def _strike_claims(tree: Any, names: set[str]) -> None:
    if isinstance(tree, list):
        for at, node in reversed(list(enumerate(tree))):
            if isinstance(node, nodes.Claim) and node.id in names:
                notes = [child for child in node.children if isinstance(child, nodes.FootnoteMark)]
                node.children = [Styled("struck", node.sentence), *notes]
                tree[at + 1 : at + 1] = ["\xa0(", Badge("retracted"), ")"]
            else:
                _strike_claims(node, names)
    elif isinstance(tree, dict) or hasattr(tree, "__dict__"):
        for part in (tree if isinstance(tree, dict) else vars(tree)).values():
            _strike_claims(part, names)
