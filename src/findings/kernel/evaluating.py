"""One statement against the evidence."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from findings.base.problems import MistakeError
from findings.evidence.expressions import Variables, evaluate
from findings.evidence.functions import number
from findings.evidence.printed import Printed, numbers_in
from findings.evidence.values import Value, describe, is_number, spell
from findings.record.document import Document, Forecast, Verdict
from findings.record.statements import Key, Selection, Statement
from findings.study.roots import Roots
from findings.study.verdicts import Verdicts

PlanCell = tuple[str, str, str, int, str]
"""A plan, a run, a rule or a forecast, which of its parts, and which side."""


class Evaluator:
    def __init__(self, document: Document, verdicts: Verdicts) -> None:
        self.document = document
        self.verdicts = verdicts
        self.roots = Roots.of_version(verdicts, document)
        self._wholes: dict[str, Value] = {}
        self._keys: dict[int, tuple[object, list[str]]] = {}

    def selected(self, selection: Selection, *, by_position: bool = False) -> Value:
        if selection.expression not in self._wholes:
            self._wholes[selection.expression] = evaluate(selection.expression, self.roots)
        return self._item(self._wholes[selection.expression], selection.steps, by_position)

    def _item(self, value: Value, steps: list[Key], by_position: bool) -> Value:
        for step in steps:
            value = value[self._key_at(value, step) if by_position else step]
        return value

    def _key_at(self, whole: Value, position: Key) -> Key:
        if not isinstance(whole.data, Mapping):
            return position
        # The mapping is kept with its keys, so that its id is not given to another.
        keys = self._keys.setdefault(id(whole.data), (whole.data, []))[1]
        keys += () if keys else whole.data
        return Value(keys)[position].data  # type: ignore[no-any-return]

    def value(self, stated: Statement) -> Value:
        """What the evidence gives. Raises UnavailableError for withdrawn or closed evidence, else MistakeError."""
        if stated.kind == "plan cell":
            return self._plan_cell(stated)
        if not stated.row:
            return self.selected(Selection(stated.expression, stated.steps), by_position=stated.by_position)
        if stated.row.steps not in ([], [stated.key]):
            raise MistakeError("its key is not that of its row")
        key = stated.key
        if stated.by_position and stated.row.steps:
            key = self._key_at(self.selected(Selection(stated.row.expression)), stated.row.steps[0])
        row = self.selected(stated.row, by_position=stated.by_position)
        variables: Variables = {"row": row, "key": Value(key, frozenset(stated.sources))}
        return self._item(evaluate(stated.expression, self.roots, variables), stated.steps, stated.by_position)

    @cached_property
    def _plan_cells(
        self,
    ) -> tuple[dict[tuple[str, str | None], list[PlanCell]], dict[PlanCell, tuple[str | None, list[str]]]]:
        """Where the document has each printed expression and value, and what the evidence gives in each place."""
        places: dict[tuple[str, str | None], list[PlanCell]] = {}
        for place, (value, _) in _plan_cells(self.document.verdicts, self.document.forecasts).items():
            places.setdefault((place[-1], value), []).append(place)
        return places, _plan_cells(self.verdicts.counted, self.verdicts.forecasts)

    def _plan_cell(self, stated: Statement) -> Value:
        places, derived = self._plan_cells
        own = places.get((stated.expression, stated.value), [])
        for value, sources in (derived[place] for place in own if place in derived):
            if value is not None and sources == stated.sources:
                return Value(Decimal(value), frozenset(sources))
        if own and (lacking := self.verdicts.lacking({place[0] for place in own})):
            raise lacking
        raise MistakeError("no rule or forecast of its plans has that value")


def _plan_cells(verdicts: list[Verdict], forecasts: list[Forecast]) -> dict[PlanCell, tuple[str | None, list[str]]]:
    cells: dict[PlanCell, tuple[str | None, list[str]]] = {}
    for verdict in verdicts:
        for at, part in enumerate(verdict.comparisons):
            cells[verdict.plan, verdict.run, verdict.name, 2 * at, part.expression] = part.value, part.value_sources
            cells[verdict.plan, verdict.run, verdict.name, 2 * at + 1, part.bar_expression] = part.bar, part.bar_sources
    for forecast in forecasts:
        cells[forecast.plan, "", forecast.expression, -1, forecast.expression] = forecast.outcome, forecast.sources
        for at, expected in enumerate(forecast.expected):
            cells[forecast.plan, "", forecast.expression, at, forecast.path] = expected, [forecast.plan]
    return cells


def printed_of(stated: Statement) -> Printed | None:
    found = numbers_in(stated.text, stated.decimal_mark, hedged=stated.hedged)
    if len(found) != 1 or found[0].text != stated.text:
        return None
    is_shared = stated.shift is not None and not found[0].after
    return replace(found[0], shift=stated.shift or 0) if is_shared else found[0]


def prints(stated: Statement, value: Value) -> bool:
    """Whether what a reader sees is true of this value."""
    data = value.data
    if stated.kind == "assertion":
        return data is True
    if isinstance(data, str) and data == stated.text:
        return True
    if is_number(data) and Decimal(data).is_infinite() and "∞" in stated.text:
        return stated.text == ("∞" if data > 0 else "−∞")
    return bool((printed := printed_of(stated)) and printed.is_true_of(data))


def contradiction(stated: Statement, evaluator: Evaluator) -> str:
    """What is false in a statement, if anything."""
    named = f"`{stated.expression[:200]}`"
    try:
        value = evaluator.value(stated)
        if stated.kind == "guide":
            return (
                ""
                if spell(number(value)) == stated.value
                else f"a guide stands at {stated.value}, but {named} is {describe(value.data)}"
            )
    except MistakeError as mistake:
        return f"{named} gives nothing: {mistake.message}"
    if not prints(stated, value):
        said = f"the paper says {stated.text}" if stated.text else "the paper has an assertion"
        return f"{said}, but {named} is {describe(value.data)}"
    # A withdrawal takes away the unrounded value of a number that rested on it in part.
    if stated.value not in ("", spell(value.data)):
        return f"the paper gives {stated.value} as the value of {named}, which is {describe(value.data)}"
    if not value.sources or not value.sources <= set(stated.sources):
        return f"{named} does not read what the paper says that it does"
    return ""
