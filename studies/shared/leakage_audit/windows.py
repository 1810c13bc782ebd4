"""Windows: whose they are, when they were cut, their labels and their features."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from .arrays import Floats, Indices, Mask, Names


class Block(NamedTuple):
    """One person's unbroken stretch in one condition."""

    person: str
    name: str
    label: bool
    windows: int
    start_s: float = 0


@dataclass(frozen=True, eq=False)
class Layout:
    """Everything about the windows but their features, one entry a window. A block has one label throughout."""

    person: Names
    block: Names
    start_s: Floats
    label: Mask

    @classmethod
    def from_blocks(cls, blocks: Iterable[Block], step_s: float = 15) -> Self:
        """The layout that the window counts of each block imply; enough for the planted checks."""
        blocks = list(blocks)
        if len({(block.person, block.name) for block in blocks}) < len(blocks):
            raise ValueError("each of a person's blocks needs its own name")
        counts = [block.windows for block in blocks]
        return cls(
            person=np.repeat([block.person for block in blocks], counts),
            block=np.repeat([block.name for block in blocks], counts),
            start_s=np.concatenate(
                [block.start_s + step_s * np.arange(block.windows, dtype=float) for block in blocks]
            ),
            label=np.repeat([bool(block.label) for block in blocks], counts),
        )

    def __len__(self) -> int:
        return len(self.label)

    @cached_property
    def people(self) -> dict[str, Mask]:
        """Each person's windows, in order of first appearance."""
        return {person: self.person == person for person in dict.fromkeys(self.person.tolist())}

    @cached_property
    def block_number(self) -> Indices:
        """A number from 0 for each window's block; two people's blocks never share one."""
        numbers: Indices = pd.MultiIndex.from_arrays([self.person, self.block]).factorize()[0]
        return numbers

    def select(self, rows: Mask | Indices) -> Self:
        return type(self)(self.person[rows], self.block[rows], self.start_s[rows], self.label[rows])


@dataclass(frozen=True, eq=False)
class Windows:
    layout: Layout
    features: pd.DataFrame
    baseline: str | None = None
    """The name of each person's resting block, if there is one."""
    dropped: int = 0
    """How many windows were left out for a missing feature."""

    def complete(self) -> Self:
        """Without the windows that lack a feature."""
        keep = np.asarray(np.isfinite(self.matrix()).all(axis=1))
        features = self.features[keep].reset_index(drop=True)
        return type(self)(self.layout.select(keep), features, self.baseline, self.dropped + int((~keep).sum()))

    def matrix(self, columns: Iterable[str] | None = None) -> Floats:
        chosen = self.features if columns is None else self.features[list(columns)]
        return np.ascontiguousarray(chosen.to_numpy(), dtype=np.float64)


def count_windows(duration_s: float, window_s: float, step_s: float) -> int:
    """How many windows fit in a block; the last may end exactly where the block does."""
    # Rounding keeps a step such as 0.1 s from losing that last window to binary fractions.
    return max(0, math.floor(round((duration_s - window_s) / step_s, 9)) + 1)
