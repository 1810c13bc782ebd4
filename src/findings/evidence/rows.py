"""Rows without a label of their own, such as the standard errors under a row of estimates."""

from typing import Any

from findings.base.problems import MistakeError
from findings.evidence.values import Value, describe


def continues(labelled: dict[str, Any], row: Any) -> bool:
    """Whether a row is empty where another has its label: the first text that the two do not share."""
    if not isinstance(row, dict):
        return False
    labels = (column for column, cell in labelled.items() if isinstance(cell, str) and row.get(column) != cell)
    column = next(labels, next(iter(labelled), ""))
    return labelled.get(column) is not None and row.get(column) in (None, "")


def below(row: Value, distance: Value | None = None) -> Value:
    table, steps = row.parent, distance.data if distance else 1
    if table is None or not isinstance(table.data, list) or not isinstance(row.data, dict):
        hint = 'Write below(one(r for r in t if r.term == "age")).estimate.'
        raise MistakeError(f"{row.name} is {describe(row.data)}, not a row of a table", hint)
    if type(steps) is not int or steps < 1:
        raise MistakeError("below() takes a whole number of rows", "Write below(row, 2).")
    under = table.data[row.key + 1 : row.key + 1 + steps]
    if len(under) < steps or not all(continues(row.data, other) for other in under):
        hint = "Pick a row that has a label by that label."
        raise MistakeError(f"{row.name} has no row without a label {steps} below it", hint)
    return table.child(row.key + steps)
