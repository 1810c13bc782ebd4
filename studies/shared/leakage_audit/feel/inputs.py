"""What a model is shown in one fold: scaled features, or scaled windows of raw signal.

`training` scaling takes its statistics from the fold's training rows and from nothing else. `own` is FEEL's: each
person, the held-out one too, is scaled by all of their own rows.
"""

from typing import NamedTuple

import numpy as np
from sklearn.preprocessing import MinMaxScaler, minmax_scale

from ..arrays import Indices
from ..randomness import stream
from .parameters import Parameters, Scaling
from .rows import CHANNELS, Matrix, Rows, Signals
from .splits import Fold


class Examples(NamedTuple):
    values: Matrix
    row: Indices
    """The segment that each example comes from."""


class FeatureInputs:
    """One example a segment, min-max scaled."""

    def __init__(self, rows: Rows, signals: Signals, scaling: Scaling) -> None:
        self.values = np.hstack([rows.features[name] for name in CHANNELS[signals]])
        self.scaling = scaling
        if scaling == "own":
            for person in np.unique(rows.person):
                own = rows.person == person
                self.values[own] = minmax_scale(self.values[own])

    def split(self, fold: Fold) -> tuple[Examples, Examples]:
        train, test = self.values[fold.train], self.values[fold.test]
        if self.scaling == "training":
            scaler = MinMaxScaler().fit(train)
            train, test = scaler.transform(train), scaler.transform(test)
        return Examples(train, fold.train), Examples(test, fold.test)


class RawInputs:
    """Half-overlapping windows inside each segment, z-scored, with the shape (windows, channels, samples)."""

    def __init__(self, rows: Rows, signals: Signals, scaling: Scaling, parameters: Parameters) -> None:
        channels = [rows.raw[name] for name in CHANNELS[signals]]
        length = max(channel.shape[1] for channel in channels)
        # A slower channel holds each value until its next, so that a window's channels cover the same time.
        held = [channel[:, np.arange(length) * channel.shape[1] // length] for channel in channels]
        segments = np.stack(held, axis=1)
        if scaling == "own":
            for person in np.unique(rows.person):
                own = segments[rows.person == person]
                spread = _or_one(own.std(axis=(0, 2), keepdims=True, dtype=float))
                segments[rows.person == person] = (own - own.mean(axis=(0, 2), keepdims=True, dtype=float)) / spread
        self.scaling, self.parameters = scaling, parameters
        size = parameters.raw_samples
        self.windows = np.lib.stride_tricks.sliding_window_view(segments, size, axis=2)[:, :, :: size // 2]

    def split(self, fold: Fold) -> tuple[Examples, Examples]:
        """Training takes a random draw of its windows; every window of a tested segment is tested."""
        each = self.windows.shape[2]
        available = len(fold.train) * each
        rng = stream(self.parameters.seed, "raw windows")
        drawn = rng.choice(available, min(available, self.parameters.raw_training_windows), replace=False)
        train_row, test_row = fold.train[drawn // each], np.repeat(fold.test, each)
        train = self.windows[train_row, :, drawn % each]
        test = self.windows[test_row, :, np.tile(np.arange(each), len(fold.test))]
        if self.scaling == "training":
            mean, spread = train.mean(axis=(0, 2), keepdims=True), _or_one(train.std(axis=(0, 2), keepdims=True))
            train, test = (train - mean) / spread, (test - mean) / spread
        return Examples(train, train_row), Examples(test, test_row)


def _or_one(spread: Matrix) -> Matrix:
    return np.where(spread > 0, spread, np.ones_like(spread))
