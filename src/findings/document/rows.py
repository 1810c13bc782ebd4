"""The rows of a generated table or chart, and values that remember the expression that leads to them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from findings.base.problems import MistakeError
from findings.evidence.expressions import Variables
from findings.evidence.values import Value, describe, spell
from findings.record.statements import Key, Selection, Statement


@dataclass(frozen=True)
class DataRow:
    key: Value
    value: Value
    selection: Selection
    position: int

    @property
    def variables(self) -> Variables:
        return {"key": self.key, "row": self.value}


@dataclass(frozen=True)
class Derived:
    value: Value
    expression: str
    row: DataRow | None = None
    steps: tuple[Key, ...] = ()
    holders: tuple[Value, ...] = ()
    """What each step was taken in."""

    def item(self, key: Key) -> "Derived":
        return replace(self, value=self.value[key], steps=(*self.steps, key), holders=(*self.holders, self.value))

    def statement(self, text: str) -> Statement:
        stated = Statement("cell", text, self.expression, spell(self.value.data), sorted(self.value.sources))
        stated.steps = list(self.steps)
        if self.row:
            stated.row, stated.key = self.row.selection, self.row.key.data
        return stated


def rows_of(data: Value, expression: str, most: int) -> list[DataRow]:
    """One for each item of a list or a mapping."""
    if not isinstance(data.data, list | Mapping):
        raise MistakeError(f"{data.name} is {describe(data.data)}", "Give a list or a mapping.")
    if not 0 < len(data.data) <= most:
        raise MistakeError(f"{data.name} has {len(data.data):,} items", f"Select between 1 and {most:,} of them.")
    return [
        DataRow(Value(key, data.sources), row, Selection(expression, [key]), at)
        for at, (key, row) in enumerate(data.items())
    ]
