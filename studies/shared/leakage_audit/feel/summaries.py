"""Means over folds, with 95% intervals from redrawing people."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ..inference import bootstrap_by_person
from ..randomness import stream
from .metrics import METRICS, Metric, Tested
from .parameters import Parameters

ByPerson = Mapping[str, float]
POOLED_INTERVALS = ("f1", "accuracy")


def by_person(folds: Iterable[Tested], metric: Metric) -> dict[str, float]:
    return {person: float(metric(counts)) for tested in folds for person, counts in tested.items()}


def difference(first: ByPerson, second: ByPerson) -> dict[str, float]:
    return {person: first[person] - second[person] for person in first}


def estimate(values: ByPerson, parameters: Parameters) -> dict[str, Any]:
    """The mean over people and its interval, which is paired when the values are each person's own differences."""
    interval = bootstrap_by_person(values.values(), parameters.bootstrap_draws, parameters.seed)
    return {"mean": float(np.mean(list(values.values()))), "interval": interval}


def summarise_people(folds: Sequence[Tested], parameters: Parameters) -> dict[str, Any]:
    """For folds of one person each."""
    summary: dict[str, Any] = {}
    for name, metric in METRICS.items():
        found = estimate(by_person(folds, metric), parameters)
        summary |= {name: found["mean"], f"{name}_interval": found["interval"]}
    return summary


def summarise_pooled(folds: Sequence[Tested], parameters: Parameters) -> dict[str, Any]:
    """For folds of many people. As on the card, a fold is scored on all its rows; people are redrawn within it."""
    rng = stream(parameters.seed, "bootstrap")
    stacks = [np.array(list(tested.values())) for tested in folds]
    redrawn = [
        stack[rng.integers(len(stack), size=(parameters.bootstrap_draws, len(stack)))].sum(axis=1) for stack in stacks
    ]
    summary: dict[str, Any] = {}
    for name, metric in METRICS.items():
        summary[name] = float(np.mean([metric(stack.sum(axis=0)) for stack in stacks]))
        if name in POOLED_INTERVALS:
            bounds = np.quantile(np.mean([metric(draws) for draws in redrawn], axis=0), [0.025, 0.975]).tolist()
            summary[f"{name}_interval"] = bounds if min(map(len, stacks)) > 1 else [math.nan, math.nan]
    return summary
