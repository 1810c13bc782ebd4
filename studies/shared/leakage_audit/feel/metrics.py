"""Scores of confusion matrices, stacked along any leading axes so that a bootstrap scores all its draws at once."""

from collections.abc import Callable

import numpy as np

from ..arrays import Floats, Indices

Tested = dict[str, Indices]
"""One fold's confusion matrix for each person that it tests: true classes down, predicted across."""

Metric = Callable[[Indices], Floats]


def confusion(truth: Indices, predicted: Indices, classes: int) -> Indices:
    return np.bincount(classes * truth + predicted, minlength=classes**2).reshape(classes, classes)


def accuracy(counts: Indices) -> Floats:
    return np.asarray(counts.trace(axis1=-2, axis2=-1) / counts.sum(axis=(-2, -1)))


def macro_f1(counts: Indices) -> Floats:
    """The card's metric. As in scikit-learn, a class that is neither true nor predicted does not count."""
    occurring = (counts.sum(axis=-1) + counts.sum(axis=-2)) > 0
    return np.asarray(_f1_by_class(counts).sum(axis=-1) / occurring.sum(axis=-1))


def feel_f1(counts: Indices) -> Floats:
    """What FEEL's code reports: the high class's F1 for two classes, and F1 weighted by class size for four."""
    by_class, sizes = _f1_by_class(counts), counts.sum(axis=-1)
    if counts.shape[-1] == 2:
        return by_class[..., 1]
    return np.asarray((by_class * sizes).sum(axis=-1) / sizes.sum(axis=-1))


def kappa(counts: Indices) -> Floats:
    """Cohen's kappa, whose chance level is zero whatever the class balance. Zero too where only one class occurs."""
    by_chance = (counts.sum(axis=-1) * counts.sum(axis=-2)).sum(axis=-1) / counts.sum(axis=(-2, -1)) ** 2
    return np.asarray((accuracy(counts) - by_chance) / np.where(by_chance < 1, 1 - by_chance, 1))


def _f1_by_class(counts: Indices) -> Floats:
    hits = counts.diagonal(axis1=-2, axis2=-1)
    return np.asarray(2 * hits / np.maximum(counts.sum(axis=-1) + counts.sum(axis=-2), 1))


METRICS: dict[str, Metric] = {"f1": macro_f1, "accuracy": accuracy, "feel_f1": feel_f1, "kappa": kappa}
