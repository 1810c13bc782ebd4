"""Intervals and p values that treat the person, not the window, as the unit."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
from scipy.stats import false_discovery_control

from .randomness import stream


def bootstrap_by_person(values: Iterable[float], draws: int = 2000, seed: int = 0) -> tuple[float, float]:
    """The 95% percentile interval of the mean of one value a person. NaN values are left out."""
    defined = np.array([value for value in values if not math.isnan(value)])
    if len(defined) < 2:
        return math.nan, math.nan
    means = stream(seed, "bootstrap").choice(defined, size=(draws, len(defined))).mean(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def p_from_draws(observed: float, draws: Iterable[float]) -> float:
    """The share of draws at or above the observed score, which counts as one of them (F320's eq. 5)."""
    scores = np.array([observed, *draws])
    return math.nan if np.isnan(scores).any() else float((scores >= observed).mean())


def benjamini_hochberg(p_values: Mapping[str, float]) -> dict[str, float]:
    """Adjusted p values. A test that could not be made (NaN) stays NaN and does not count."""
    made = {name: p for name, p in p_values.items() if not math.isnan(p)}
    adjusted = dict(zip(made, false_discovery_control(list(made.values())), strict=True)) if made else {}
    return {name: float(adjusted.get(name, math.nan)) for name in p_values}
