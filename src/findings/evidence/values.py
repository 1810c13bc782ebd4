"""Values that remember which results and plans they were read from."""

import json
import keyword
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from findings.base.problems import FindingsError, MistakeError, suggest

Sources = frozenset[str]
NO_SOURCES: Sources = frozenset()


@dataclass(frozen=True)
class Inequality:
    """What `<0.001` says of a number. It is not that number: nothing rounds to it and nothing is computed from it."""

    relation: str
    """One of < ≤ > ≥."""
    limit: Decimal

    def __str__(self) -> str:
        return f"{self.relation} {spell(self.limit)}"

    def implies(self, relation: str, limit: int | Decimal) -> bool:
        """Whether every number that this allows stands in that relation to that limit."""
        is_upper = self.relation in "<≤"
        if is_upper != (relation in "<≤"):
            return False
        if limit == self.limit:
            return self.relation in "<>" or relation in "≤≥"
        return (limit > self.limit) == is_upper


class Sheets(dict[str, Any]):
    """The tables of a workbook, by the names of their sheets."""

    def __init__(self) -> None:
        self.unread: dict[str, FindingsError] = {}
        """The sheets that cannot be read. Asking for one, or for all, raises its error."""


class Value:
    """Data is None, bool, int, Decimal, str, an inequality, a list or a mapping; items are data or further values."""

    __slots__ = ("data", "key", "parent", "sources")

    def __init__(
        self, data: Any, sources: Sources = NO_SOURCES, parent: "Value | None" = None, key: Any = None
    ) -> None:
        self.data = data
        self.sources = sources
        self.parent = parent
        self.key = key

    @property
    def path(self) -> str:
        """Where a value stands in its file; empty for a computed one."""
        if self.parent is None:
            return self.key or ""
        return (above := self.parent.path) and above + step(self.key)

    def child(self, key: Any) -> "Value":
        item = self.data[key]
        return item if type(item) is Value else Value(item, self.sources, self, key)

    def items(self) -> Iterator[tuple[Any, "Value"]]:
        keys = range(len(self.data)) if isinstance(self.data, list) else self.data
        return ((key, self.child(key)) for key in keys)

    def __iter__(self) -> Iterator["Value"]:
        if isinstance(self.data, list):
            return map(self.child, range(len(self.data)))
        if isinstance(self.data, Sheets) and self.data.unread:
            raise FindingsError(*next(iter(self.data.unread.values())).problems)
        if isinstance(self.data, Mapping):
            return (Value(key, self.sources) for key in self.data)
        raise MistakeError(f"{self.name} is {describe(self.data)}, not a list", "Only lists and mappings have items.")

    def __getitem__(self, key: Any) -> "Value":
        data = self.data
        if isinstance(data, dict | Lazy):
            # Keys in files are always text, so run.power[0.2] means run.power["0.2"].
            found = key if isinstance(key, str) else spell(key)
            if found in data:
                return self.child(found)
            if isinstance(data, Sheets) and found in data.unread:
                raise FindingsError(*data.unread[found].problems)
            raise MistakeError(f"{self.name} has no {found!r}", self._near(found))
        if isinstance(data, list) and type(key) is int:
            if -len(data) <= key < len(data):
                return self.child(key % len(data))
            raise MistakeError(f"{self.name} has {len(data)} items, so none at [{key}]", "The first item is [0].")
        if isinstance(data, list):
            hint = f'Pick a row with one(r{step(key)} for r in {self.path or "…"} if r.column == "value").'
            raise MistakeError(f"{self.name} is a list, so it has no {key!r}", hint)
        if data is None:
            return Value(None, self.sources)
        raise MistakeError(f"{self.name} is {describe(data)}, so it has no {key!r}", "End the path before that.")

    @property
    def name(self) -> str:
        return self.path or "this value"

    def _near(self, key: str) -> str:
        below = (leaf.path for leaf in leaves(self, 20_000) if leaf.key == key)
        if self.path and (path := next(below, None)):
            return f"Did you mean {path}?"
        return suggest(key, self.data)


@dataclass(eq=False)
class Same:
    """Data as the key of a cache."""

    data: Any

    def __hash__(self) -> int:
        return id(self.data)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.data is self.data


class Lazy(Mapping[str, Any]):
    """A mapping whose items are made when first asked for, so that unused results are never read."""

    def __init__(self, makers: dict[str, Callable[[], Any]]) -> None:
        self.makers = makers
        self._made: dict[str, Any] = {}

    def __getitem__(self, key: str) -> Any:
        if key not in self._made:
            self._made[key] = self.makers[key]()
        return self._made[key]

    def __contains__(self, key: object) -> bool:
        return key in self.makers

    def __iter__(self) -> Iterator[str]:
        return iter(self.makers)

    def __len__(self) -> int:
        return len(self.makers)


def step(key: Any) -> str:
    """A key as an expression spells it."""
    if isinstance(key, str) and key.isidentifier() and key.isascii() and not keyword.iskeyword(key) and "__" not in key:
        return f".{key}"
    return f"[{json.dumps(key, ensure_ascii=False) if isinstance(key, str) else key}]"


def leaves(value: Value, most: int) -> Iterator[Value]:
    """The single values under this one, shallowest first, looking at no more than `most`."""
    level = [value]
    while level:
        below = []
        for parent in level:
            for _, child in parent.items() if isinstance(parent.data, dict | list) else ():
                if (most := most - 1) < 0:
                    return
                if isinstance(child.data, dict | list):
                    below.append(child)
                else:
                    yield child
        level = below


def is_number(data: Any) -> bool:
    return type(data) is int or (type(data) is Decimal and not data.is_nan())


def is_missing(data: Any) -> bool:
    return data is None or (type(data) is Decimal and data.is_nan())


def describe(data: Any) -> str:
    if isinstance(data, list):
        return f"a list of {len(data)}"
    if isinstance(data, Mapping):
        return f"a mapping of {len(data)}"
    return f"the text {data[:40]!r}" if isinstance(data, str) else spell(data)


def spell(data: Any) -> str:
    """A single value in full."""
    if data is None or isinstance(data, bool):
        return json.dumps(data)
    return str(data).replace("E", "e") if isinstance(data, Decimal) else str(data)


@lru_cache(maxsize=4096)
def is_p_value(key: object) -> bool:
    return bool(re.search(r"(?i)^(?:[pq]|p_?adj|pr\W.*)$|^p[._ ]|[._ ]p$|p[._ -]?val", str(key)))
