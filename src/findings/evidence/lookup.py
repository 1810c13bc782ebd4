"""Finding the rows of a long table by their labels, so that a table of means need not read it once for each cell."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_FEWEST_ROWS = 50


@dataclass(eq=False)
class Same:
    """Data as the key of a cache."""

    data: Any

    def __hash__(self) -> int:
        return id(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.data is self.data


def rows_to_try(loop: ast.comprehension, rows: Any) -> Sequence[int] | None:
    """The places of the only rows that can pass a filter which starts as `r.key == "text"`; None if any may."""
    if not loop.ifs or not isinstance(loop.target, ast.Name) or type(rows) is not list or len(rows) < _FEWEST_ROWS:
        return None
    first = loop.ifs[0]
    places: list[int] | None = None
    for test in first.values if isinstance(first, ast.BoolOp) and isinstance(first.op, ast.And) else [first]:
        if not (asked := _asked(test, loop.target.id)) or (index := _index(Same(rows), asked[0])) is None:
            break
        found = index.get(asked[1], [])
        places = found if places is None else sorted(set(found).intersection(places))
    return places


def _asked(test: ast.expr, row: str) -> tuple[str, str] | None:
    match test:
        case ast.Compare(left=left, ops=[ast.Eq()], comparators=[ast.Constant(value=str(text))]):
            match left:
                case (
                    ast.Attribute(value=ast.Name(id=name), attr=key)
                    | ast.Subscript(value=ast.Name(id=name), slice=ast.Constant(value=str(key)))
                ) if name == row:
                    return key, text
    return None


@lru_cache(maxsize=32)
def _index(table: Same, key: str) -> dict[str, list[int]] | None:
    """None unless every row has text there, since anything else makes the comparison null, or a mistake."""
    places: dict[str, list[int]] = {}
    for at, row in enumerate(table.data):
        if type(row) is not dict or type(text := row.get(key)) is not str:
            return None
        places.setdefault(text, []).append(at)
    return places
