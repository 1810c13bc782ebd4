"""F320's ways to part windows into training and test sets."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Mask
from .windows import Layout


class Fold(NamedTuple):
    train: Mask
    test: Mask


def random_folds(layout: Layout, folds: int, rng: np.random.Generator) -> list[Fold]:
    """Windows dealt at random, blind to person and block: the split under audit."""
    dealt = rng.permutation(len(layout)) % folds
    return [Fold(dealt != fold, dealt == fold) for fold in np.unique(dealt)]


def time_block_folds(layout: Layout, guard_s: float) -> list[Fold]:
    """One fold: the early part of every block trains and the late part tests, with a guard between."""
    from_middle = np.empty(len(layout))
    for number in np.unique(layout.block_number):
        rows = layout.block_number == number
        starts = layout.start_s[rows]
        from_middle[rows] = starts - (starts.min() + starts.max()) / 2
    # Rounding puts a window that lies on the guard's edge on the same side in every block.
    from_middle = from_middle.round(6)
    return [Fold(from_middle < -guard_s, from_middle > guard_s)]


def held_out_folds(layout: Layout) -> list[Fold]:
    """Each person in turn is tested on a model of all the others."""
    return [Fold(~own, own) for own in layout.people.values()]


def scale_to_own_baseline(features: Floats, layout: Layout, baseline: str) -> Floats:
    """Each person's features in standard deviations from their own baseline mean; NaN if they have no baseline."""
    scaled = np.full_like(features, np.nan)
    for own in layout.people.values():
        resting = features[own & (layout.block == baseline)]
        if len(resting):
            # A feature that never moves at rest, such as a count of zero, is centred only.
            spread = np.where(np.ptp(resting, axis=0) > 0, resting.std(axis=0), 1)
            scaled[own] = (features[own] - resting.mean(axis=0)) / spread
    return scaled
