"""Lists and mappings too long to hold as values, which take eight times the memory of their text.

They are made a piece at a time when asked, from what was already found sound, and cannot be changed. An item that is
asked for twice is equal, but may not be the same object.
"""

from bisect import bisect_right
from collections.abc import Callable, ItemsView, Iterator, Mapping, Sequence, ValuesView
from functools import partial
from itertools import accumulate, chain
from typing import Any, NamedTuple

from findings.base.deferred import dataclass

MOST_CELLS_HELD = 200_000
_CELLS_IN_A_PIECE = 4_000
_KEPT_AT_MAKING = 3
"""A piece that is made this often is kept, so that a paper which reads all of a list many times is not slow."""


class Piece(NamedTuple):
    length: int
    make: Callable[[], list[Any]]


class LongList(list[Any]):
    __slots__ = ("_kept", "_last", "_makings", "_pieces", "_starts")

    def __init__(self, pieces: list[Piece]) -> None:
        self._pieces = pieces
        self._starts = [0, *accumulate(piece.length for piece in pieces)]
        self._makings = [0] * len(pieces)
        self._kept: dict[int, list[Any]] = {}
        self._last: tuple[int, int, list[Any]] = (0, 0, [])

    def _piece(self, place: int) -> list[Any]:
        if (items := self._kept.get(place)) is None:
            items = self._pieces[place].make()
            self._makings[place] += 1
            if self._makings[place] >= _KEPT_AT_MAKING:
                self._kept[place] = items
        return items

    def __getitem__(self, at: Any) -> Any:
        start, end, items = self._last
        if type(at) is not int or not start <= at < end:
            if isinstance(at := range(len(self))[at], range):
                return [self[each] for each in at]
            place = bisect_right(self._starts, at) - 1
            start, end, items = self._last = (self._starts[place], self._starts[place + 1], self._piece(place))
        return items[at - start]

    def __len__(self) -> int:
        return self._starts[-1]

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(map(self._piece, range(len(self._pieces))))

    def __reversed__(self) -> Iterator[Any]:
        return map(self.__getitem__, reversed(range(len(self))))

    def __contains__(self, item: object) -> bool:
        return item in iter(self)

    def __radd__(self, other: list[Any]) -> list[Any]:
        return [*other, *self]


class LongMapping(dict[str, Any]):
    """It holds each key's place in a long list."""

    __slots__ = ("_items",)

    def __init__(self, places: Iterator[tuple[str, int]], items: LongList) -> None:
        super().__init__(places)
        self._items = items

    def __getitem__(self, key: str) -> Any:
        return self._items[super().__getitem__(key)]

    def __iter__(self) -> Iterator[str]:
        """Without one of its own, `dict(…)` and `|` would copy the places."""
        return super().__iter__()

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def values(self) -> Any:
        return ValuesView(self)

    def items(self) -> Any:
        return ItemsView(self)


def _as_plain(plain: type, name: str) -> Callable[..., Any]:
    def method(*values: Any) -> Any:
        return getattr(plain, name)(*(plain(value) if type(value) is type(values[0]) else value for value in values))

    return method


def _unchangeable(*_: object) -> None:
    raise TypeError("a long result cannot be changed")


def _complete(long: type, plain: type, reading: str, changing: str) -> None:
    """What is inherited would answer from the wrong contents."""
    for name in f"__eq__ __ne__ __repr__ copy {reading}".split():
        setattr(long, name, _as_plain(plain, name))
    for name in f"__setitem__ __delitem__ pop clear {changing}".split():
        setattr(long, name, _unchangeable)


_complete(LongList, list, "index count __add__ __mul__ __rmul__", "append extend insert remove sort reverse __iadd__")
_complete(LongMapping, dict, "", "update setdefault popitem __ior__")


@dataclass
class Converted:
    """A column whose cells become values only when rows are made. That cannot fail."""

    cells: Any
    convert: Callable[[Any], list[Any]]


Column = Sequence[Any] | Converted


def values_in(column: Column, part: slice = slice(None)) -> Sequence[Any]:
    return column.convert(column.cells[part]) if isinstance(column, Converted) else column[part]


def rows_of(columns: Mapping[str, Column]) -> list[dict[str, Any]]:
    first = next(iter(columns.values()), ())
    count = len(first.cells if isinstance(first, Converted) else first)
    if count * len(columns) <= MOST_CELLS_HELD:
        return _rows(columns, slice(None))
    step = max(1, _CELLS_IN_A_PIECE // len(columns))
    starts = range(0, count, step)
    return LongList([Piece(min(step, count - at), partial(_rows, columns, slice(at, at + step))) for at in starts])


def _rows(columns: Mapping[str, Column], part: slice) -> list[dict[str, Any]]:
    names = list(columns)
    values = (values_in(column, part) for column in columns.values())
    return [dict(zip(names, cells, strict=True)) for cells in zip(*values, strict=True)]
