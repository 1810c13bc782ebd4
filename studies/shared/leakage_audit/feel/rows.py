"""The segments that models see: one row each, with whose it is and its labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Names
from .labels import UNLABELLED

Matrix = NDArray[np.float32]
Signals = Literal["eda", "ppg", "both"]
CHANNELS: dict[Signals, tuple[str, ...]] = {"eda": ("eda",), "ppg": ("ppg",), "both": ("eda", "ppg")}


@dataclass(frozen=True, eq=False)
class Rows:
    dataset: Names
    person: Names
    """With the dataset in front, since two datasets may each have an S2."""
    interval: Names
    labels: Mapping[str, Indices]
    features: Mapping[str, Matrix]
    raw: Mapping[str, Matrix]

    def __len__(self) -> int:
        return len(self.person)

    def labelled(self, task: str) -> Indices:
        return np.flatnonzero(self.labels[task] != UNLABELLED)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """A part that lacks a task is unlabelled for it."""
        tasks = dict.fromkeys(task for part in parts for task in part.labels)
        return cls(
            np.concatenate([part.dataset for part in parts]),
            np.concatenate([part.person for part in parts]),
            np.concatenate([part.interval for part in parts]),
            {
                task: np.concatenate([part.labels.get(task, np.full(len(part), UNLABELLED)) for part in parts])
                for task in tasks
            },
            {name: np.concatenate([part.features[name] for part in parts]) for name in CHANNELS["both"]},
            {name: np.concatenate([part.raw[name] for part in parts]) for name in CHANNELS["both"]},
        )
