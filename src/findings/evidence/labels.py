"""A result's keys and texts by their place in it, so that an expression can pick a row without publishing its name."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from findings.base.problems import MistakeError
from findings.evidence.values import Same, Value


def labels_of(data: Any) -> list[str]:
    """Each once, in the order of the file, with a key before its value."""
    return _labels(Same(data))


@lru_cache(maxsize=16)
def _labels(whole: Same) -> list[str]:
    found, pending = dict[str, None](), [whole.data]
    while pending:
        item = pending.pop()
        data = item.data if isinstance(item, Value) else item
        if isinstance(data, str):
            found[data] = None
        elif isinstance(data, Mapping):
            pending += [part for pair in data.items() for part in pair][::-1]
        elif isinstance(data, list):
            pending += data[::-1]
    return list(found)


def hidden(whole: Value, place: Value | None = None) -> str:
    labels = labels_of(whole.data)
    if place is None or type(place.data) is not int or not 0 <= place.data < len(labels):
        raise MistakeError(f"{whole.name} has no such label", "Write the label itself; filing hides it if need be.")
    return labels[place.data]
