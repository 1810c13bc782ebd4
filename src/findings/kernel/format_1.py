"""The statements of a version in ledger format 1, which stored none: they are taken from its document.

That document gives each number's text, value and expression. What it leaves out is found by trial, and the kernel
then evaluates the result like any other statement:

- which item of a list or mapping the number is, and which row of a generated table or chart it belongs to;
- whether a hedge stood before it, or its unit came only after the next number;
- the expression of a guide.

Rows and guides are written only in the paper's `chart` and `table` blocks, whose YAML is read for them.
"""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from findings.base.problems import FindingsError, MistakeError
from findings.base.yaml import load
from findings.evidence.expressions import evaluate
from findings.evidence.functions import number
from findings.evidence.printed import HEDGE, numbers_in
from findings.evidence.syntax import free_names, parse
from findings.evidence.values import Value, is_number, spell
from findings.kernel.evaluating import Evaluator, contradiction
from findings.kernel.marks import marks_of, verdict_statements
from findings.kernel.running_text import words_and_numbers
from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.store import UnavailableError
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find
from findings.record.plot import Guide
from findings.record.statements import Key, Selection, Statement, Statements

_BLOCK = re.compile(r"(?ims)^([^\n`~]*)(`{3,}|~{3,})[ \t{.]*(?:chart|table)[ \t.}]*\n(.*?)(?:^[ \t>]*\2|\Z)")
_SPAN = re.compile(r"\]\{\s*=([^{}]*)\}")
_NEAR = 120
_DEEPEST = 3

Ways = dict[str, Statement]
"""For each value that can be reached, a statement that reaches it."""


def statements_of(document: Document, paper: str, evaluator: Evaluator) -> Statements:
    finder = _Finder(document, paper, evaluator)
    stated = [statement for mark in marks_of(document) for statement in finder.statements(mark)]
    return Statements(document.named_results, stated + verdict_statements(document))


class _Finder:
    def __init__(self, document: Document, paper: str, evaluator: Evaluator) -> None:
        self.paper = paper
        self.evaluator = evaluator
        self._ways: dict[str, tuple[Ways, str]] = {}
        tables = list(find(document.prose, nodes.Table))
        self.of_plans = {id(cell) for table in tables if table.of_plans for cell in find(table.rows, nodes.Number)}
        self.points = {key: at for chart in find(document.prose, nodes.Chart) for key, at in _points(chart)}
        self.around = _words_around(document)

    def statements(self, mark: nodes.Number | nodes.Assertion | Guide) -> list[Statement]:
        if isinstance(mark, Guide):
            return [self._guide(end) for end in (mark.at, mark.end) if end is not None]
        if isinstance(mark, nodes.Assertion):
            return [self._located(Statement("assertion", "", mark.expression, "true", mark.sources))]
        stated = Statement("plan cell" if id(mark) in self.of_plans else "number", mark.text, mark.expression)
        stated.value, stated.sources = mark.value, mark.sources
        if place := self.points.get(id(mark)):
            stated.kind, (stated.point, stated.measure) = "point", place
        return [stated if stated.kind == "plan cell" else self._styled(self._located(stated), *self.around[id(mark)])]

    def _styled(self, stated: Statement, before: str, following: str) -> Statement:
        shift = next((printed.shift for printed in numbers_in(following)), 0) or None
        hedges = (False, True) if re.search(HEDGE, before) else (False,)
        styles = [
            replace(stated, hedged=hedged, shift=shared) for hedged in hedges for shared in dict.fromkeys((None, shift))
        ]
        with suppress(FindingsError):
            return next((style for style in styles if styles[1:] and not contradiction(style, self.evaluator)), stated)
        return stated

    def _located(self, stated: Statement) -> Statement:
        lacking = ""
        for expression in self._expressions(stated):
            if expression not in self._ways:
                self._ways[expression] = self._ways_through(expression)
            ways, missed = self._ways[expression]
            if way := ways.get(stated.value):
                return replace(stated, expression=way.expression, steps=way.steps, row=way.row, key=way.key)
            lacking = lacking or missed
        # Where the evidence is gone, evaluating what needed it says so.
        return replace(stated, expression=lacking or stated.expression)

    def _expressions(self, stated: Statement) -> Iterator[str]:
        """A chart's point may give only its data, as Python prints it, or nothing."""
        written = [stated.expression or "row"]
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            written = list(_strings(ast.literal_eval(stated.expression))) or written
        yield from written
        if stated.measure == "x":
            yield from ("float(key)", "key + 1")
        # The path of a value that one finding passes on from another starts at a finding that this one does not quote.
        if (start := re.match(NUMBER_PATTERN, stated.expression)) and start[0] not in self.evaluator.document.pins:
            yield from (*map(str.strip, _SPAN.findall(self.paper)), *self._written("data", "rows", "value"), "row")

    def _ways_through(self, expression: str) -> tuple[Ways, str]:
        """With an expression that needs evidence which is gone, if the search met one."""
        ways: Ways = {}
        try:
            by_row = not free_names(parse(expression)).isdisjoint(("row", "key"))
        except MistakeError:
            return ways, ""
        rows, lacking = self._rows if by_row else ([(None, None)], "")
        for row, key in rows:
            way = Statement("cell", "", expression, row=row, key=key)
            try:
                for steps, value in _leaves(self.evaluator.value(way), []):
                    ways.setdefault(spell(value.data), replace(way, steps=steps))
            except UnavailableError:
                lacking = f"[{row.expression}, {_without_row(expression)}]" if row else expression
            except (MistakeError, FindingsError):
                continue
        return ways, lacking

    @cached_property
    def _rows(self) -> tuple[list[tuple[Selection | None, Key | None]], str]:
        """Every row of every block, and an expression of rows whose evidence is gone, if there is one."""
        rows: list[tuple[Selection | None, Key | None]] = []
        lacking = ""
        for data in self._settings("data", "rows", "value"):
            if isinstance(data, dict | list):
                items = data.items() if isinstance(data, dict) else enumerate(data)
                rows += [(Selection(item), key) for key, value in items for item in _strings(value)]
                continue
            try:
                whole = self.evaluator.selected(Selection(data))
                rows += [(Selection(data, [key]), key) for key, _ in whole.items()] if _has_items(whole) else []
            except UnavailableError:
                lacking = data
            except (MistakeError, FindingsError):
                continue
        return rows, lacking

    def _guide(self, position: float) -> Statement:
        lacking = ""
        for expression in self._written("at", "from", "to"):
            try:
                size = number(value := evaluate(expression, self.evaluator.roots))
                if is_number(size) and float(size or 0) == position:
                    return Statement("guide", "", expression, spell(size), sorted(value.sources))
            except UnavailableError:
                lacking = expression
            except (MistakeError, FindingsError):
                continue
        return Statement("guide", "", lacking or "null", repr(position))

    def _written(self, *keys: str) -> list[str]:
        return [expression for setting in self._settings(*keys) for expression in _strings(setting)]

    def _settings(self, *keys: str) -> Iterator[Any]:
        pending = list(self._blocks)
        while pending:
            if isinstance(data := pending.pop(), dict):
                yield from (value for key, value in data.items() if key.lower() in keys)
            pending += data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()

    @cached_property
    def _blocks(self) -> list[Any]:
        blocks = []
        for margin, _, text in _BLOCK.findall(self.paper):
            with suppress(FindingsError):
                blocks.append(load(re.sub(rf"(?m)^[ \t>]{{0,{len(margin)}}}", "", text), "", places=False).data)
        return blocks


def _without_row(expression: str) -> str:
    """An expression that reads all that this one does besides its row."""
    return f"[{', '.join(sorted(free_names(parse(expression)) - {'row', 'key'}))}]"


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings(item)
    elif isinstance(data, str):
        yield data


def _has_items(value: Value) -> bool:
    return isinstance(value.data, list | Mapping)


def _leaves(value: Value, steps: list[Key]) -> Iterator[tuple[list[Key], Value]]:
    if not _has_items(value):
        yield steps, value
    elif len(steps) < _DEEPEST:
        for key, item in value.items():
            yield from _leaves(item, [*steps, key])


def _points(chart: nodes.Chart) -> Iterator[tuple[int, tuple[list[int], Any]]]:
    """The cell of the chart's table that each measure of each point was printed in, by the cell's id."""
    has_x, rows, taken = chart.plot.form in ("line", "scatter"), dict[object, int](), set[int]()
    headings = [nodes.plain(cell) for cell in chart.data.header]
    for panel_at, panel in enumerate(chart.plot.panels if chart.plot.form != "rules" else []):
        for series_at, series in enumerate(panel.series):
            for at, point in enumerate(series.points):
                row = rows.setdefault(len(rows) if has_x else (panel_at, point.group, point.label), len(rows))
                cells = zip(headings, chart.data.rows[row] if row < len(chart.data.rows) else [], strict=False)
                own = [cell[0] for name, cell in cells if len(cell) == 1 and (has_x or name.startswith(series.name))]
                for measure in ("x", "value", "low", "high"):
                    size, text = getattr(point, measure), point.text if measure == "value" else None
                    if cell := next((c for c in own if id(c) not in taken and _is_cell_of(c, size, text)), None):
                        taken.add(id(cell))
                        yield id(cell), ([panel_at, series_at, at], measure)


def _is_cell_of(cell: nodes.Inline, size: float | None, text: str | None) -> bool:
    with suppress(ValueError):
        return isinstance(cell, nodes.Number) and text in (None, cell.text) and float(cell.value) == size
    return False


def _words_around(document: Document) -> dict[int, tuple[str, str]]:
    """For each number, by its id: the words just before it, and the next number if that is just after it."""
    around: dict[int, tuple[str, str]] = {}
    before, last, since = "", 0, _NEAR
    for leaf in words_and_numbers(document.prose):
        if isinstance(leaf, nodes.Number):
            if since <= len(" and "):
                around[last] = (around[last][0], leaf.text)
            around[last := id(leaf)], since = (before, ""), 0
        else:
            since += len(leaf)
        before = (before + (leaf if isinstance(leaf, str) else leaf.text))[-_NEAR:]
    return around
