"""Finding the rows of a long table by their cells, so that many expressions need not each read all of it."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import field
from functools import lru_cache
from typing import Any

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError
from findings.evidence.syntax import free_names
from findings.evidence.values import Same, Value, is_number

_FEWEST_ROWS = 50

Keys = tuple[str, ...]


def rows_to_try(
    loop: ast.comprehension, table: Value, value_of: Callable[[ast.expr], Value] | None
) -> tuple[Sequence[int] | None, set[str]]:
    """The places of the only rows that can pass a filter which starts as `r.key == …`, or None if any may.

    With them come the sources that trying the others would have read. Without `value_of`, only typed text is looked up.
    """
    places: Sequence[int] | None = None
    undecided, sources = list[int](), set[str]()
    if not isinstance(loop.target, ast.Name) or not isinstance(table.data, list) or len(table.data) < _FEWEST_ROWS:
        return None, sources
    rows = None
    for test in _conjuncts(loop.ifs if value_of else loop.ifs[:1]):
        if places == [] or not (asked := _asked(test, loop.target.id)):
            break
        rows, (keys, other) = rows or _all_rows(Same(table.data)), asked
        try:
            wanted = value_of(other) if value_of else Value(other.value if isinstance(other, ast.Constant) else None)
        except (MistakeError, FindingsError):
            break  # Trying the rows says so, if it comes to this.
        if not (kind := _kind(wanted.data)):
            break
        split = rows.split(keys, kind)
        if not split.by_cell or not (value_of or (kind == "text" and len(keys) == 1 and split.is_plain)):
            break
        sources.update(wanted.sources, split.sources)
        undecided += split.undecided
        rows = split.asked.setdefault(wanted.data, _Rows(table.data, split.by_cell.get(wanted.data, [])))
        places = rows.places
    return sorted([*places, *undecided]) if places is not None and undecided else places, sources


def _conjuncts(tests: list[ast.expr]) -> Iterator[ast.expr]:
    for test in tests:
        yield from test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]


def _asked(test: ast.expr, row: str) -> tuple[Keys, ast.expr] | None:
    """The way to a cell of the row, and what that must equal."""
    if isinstance(test, ast.Compare) and [type(operator) for operator in test.ops] == [ast.Eq]:
        for cell, other in ((test.left, test.comparators[0]), (test.comparators[0], test.left)):
            if (keys := _keys(cell, row)) and row not in free_names(other):
                return keys, other
    return None


def _keys(node: ast.expr, row: str) -> Keys | None:
    match node:
        case ast.Name(id=name) if name == row:
            return ()
        case ast.Attribute(value=whole, attr=key) | ast.Subscript(value=whole, slice=ast.Constant(value=str(key))):
            return None if (above := _keys(whole, row)) is None else (*above, key)
    return None


def _kind(data: Any) -> str:
    """Two values of one kind are equal or not. Any other comparison may be null, or a mistake."""
    return "text" if type(data) is str else "number" if type(data) is bool or is_number(data) else ""


@dataclass
class _Split:
    by_cell: dict[Any, list[int]] = field(default_factory=dict)
    undecided: list[int] = field(default_factory=list)
    """The rows whose cell is of another kind."""
    sources: set[str] = field(default_factory=set)
    """Of rows that have their own, as those of a computed list do."""

    asked: "dict[Any, _Rows]" = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        return not self.undecided and not self.sources


class _Rows:
    def __init__(self, table: list[Any], places: Sequence[int]) -> None:
        self.table = table
        self.places = places
        self._splits: dict[tuple[Keys, str], _Split] = {}

    def split(self, keys: Keys, kind: str) -> _Split:
        if (keys, kind) in self._splits:
            return self._splits[keys, kind]
        split = _Split()
        for at in self.places:
            if type(cell := self.table[at]) is Value:
                split.sources |= cell.sources
                cell = cell.data
            for key in keys:
                cell = cell.get(key) if isinstance(cell, dict) else None
            if _kind(cell) != kind:
                split.undecided.append(at)
            elif cell in split.by_cell:
                split.by_cell[cell].append(at)
            else:
                split.by_cell[cell] = [at]
        return self._splits.setdefault((keys, kind), split)


@lru_cache(maxsize=16)
def _all_rows(table: Same) -> _Rows:
    return _Rows(table.data, range(len(table.data)))
