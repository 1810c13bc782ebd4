"""Scores averaged over seeds, with 95% intervals from redrawing people."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..arrays import Floats
from ..randomness import stream
from .metrics import METRICS, Metric, Tested

Repeats = Sequence[Sequence[Tested]]
"""The folds of each seed. Every seed tests the same people."""


def summarise_repeats(repeats: Repeats, draws: int) -> dict[str, Any]:
    """Each metric's mean over folds and seeds, its interval, and its value at each seed."""
    summary: dict[str, Any] = {}
    for name, metric in METRICS.items():
        observed, *redrawn = _scores(repeats, metric, draws)
        summary[name], summary[f"{name}_interval"] = float(observed), _interval(redrawn)
        summary[f"{name}_by_seed"] = [float(_scores([folds], metric, 0)[0]) for folds in repeats]
    return summary


def compare_repeats(first: Repeats, second: Repeats, draws: int) -> dict[str, Any]:
    """The first less the second in each metric, with the same people redrawn for both."""
    if _people(first) != _people(second):
        raise ValueError("a paired difference needs the same people on both sides")
    summary: dict[str, Any] = {}
    for name, metric in METRICS.items():
        observed, *redrawn = _scores(first, metric, draws) - _scores(second, metric, draws)
        summary[name], summary[f"{name}_interval"] = float(observed), _interval(redrawn)
    return summary


def _people(repeats: Repeats) -> list[str]:
    return sorted({person for folds in repeats for tested in folds for person in tested})


def _scores(repeats: Repeats, metric: Metric, draws: int) -> Floats:
    """The mean over folds as observed, then under each redraw.

    One redraw serves every seed: seeds test the same people again, so they must not narrow the interval.
    """
    people = _people(repeats)
    redrawn = stream(0, "people").multinomial(len(people), np.full(len(people), 1 / len(people)), size=draws)
    times_drawn = np.vstack([np.ones(len(people), dtype=int), redrawn])
    total, weights = np.zeros(draws + 1), np.zeros(draws + 1)
    for tested in (tested for folds in repeats for tested in folds):
        own = times_drawn[:, [people.index(person) for person in tested]]
        weight = own.mean(axis=1)
        drawn = weight > 0
        total[drawn] += weight[drawn] * metric(np.tensordot(own[drawn], np.array(list(tested.values())), axes=1))
        weights += weight
    return total / weights


def _interval(redrawn: Sequence[float]) -> list[float]:
    return [float(bound) for bound in np.quantile(redrawn, [0.025, 0.975])]
