"""Small jobs on arrays that numpy has no one call for."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Key = TypeVar("Key", bound=Hashable)


def numbered(keys: Iterable[Key]) -> tuple[Ints, list[Key]]:
    """A number for each key, the same for equal ones; and the key that each number stands for."""
    numbers: dict[Key, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64), list(numbers)


def firsts_of(counts: Ints) -> Ints:
    """Where each of some runs starts, if they lie end to end."""
    return counts.cumsum() - counts  # type: ignore[no-any-return]


def runs_of(counts: Ints) -> Ints:
    """The run that each item is in."""
    return np.arange(len(counts)).repeat(counts)


def narrow(numbers: Ints) -> Ints:
    """In as few bytes as they need, for a table that millions of facts copy from. Do no arithmetic on them."""
    return numbers.astype(np.int16 if numbers.max(initial=0) < 2**15 else np.int32)


def ranges(firsts: Ints, counts: Ints) -> Ints:
    """So many numbers from each first, end to end."""
    shifts = (firsts - firsts_of(counts)).repeat(counts)
    return shifts + np.arange(len(shifts))


def sums(groups: Ints, terms: NDArray[Any], count: int = 0) -> Floats:
    """Of the terms of each group, for at least `count` groups."""
    return np.bincount(groups, terms, count).astype(float, copy=False)


def greatest(odds: Floats, count: int) -> Ints:
    """Where the greatest are, greatest first; of equal ones, the earliest."""
    if len(odds) < 8 * count + 100:
        return (-odds).argsort(kind="stable")[:count]
    among = (odds >= np.partition(odds, -count)[-count]).nonzero()[0]
    return among[(-odds[among]).argsort(kind="stable")[:count]]  # type: ignore[no-any-return]


class Grouped:
    """The members of each group, from the group of each item."""

    def __init__(self, groups: Ints, count: int = 0) -> None:
        self.counts: Ints = np.bincount(groups, minlength=count)
        self.firsts = firsts_of(self.counts)
        keys = groups.astype(np.int64)
        keys <<= 32
        keys += np.arange(len(keys), dtype=np.int32)
        keys.sort()
        self.members: Ints = keys.astype(np.int32)

    def __getitem__(self, group: int) -> Ints:
        first = self.firsts[group]
        return self.members[first : first + self.counts[group]].astype(np.int64)
