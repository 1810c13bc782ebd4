"""Data with a known answer, on the people, blocks and timing of real windows."""

import math
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from scipy.stats import norm

from .arrays import Floats
from .evaluation import Split, evaluate
from .models import Model
from .parameters import Parameters
from .randomness import stream
from .scoring import Score, score
from .windows import Layout
from .workers import SERIAL, Workers

FEATURES = 20
CHECKS: dict[str, tuple[Model, Split]] = {
    "random": ("forest", "random"),
    "held_out": ("forest", "held_out"),
    "held_out_logistic": ("logistic", "held_out"),
}


def shift_name(shift: float) -> str:
    """A shift as a key of the result: "2" for 2.0."""
    return np.format_float_positional(float(shift), trim="-")


def plant(layout: Layout, shift: float, parameters: Parameters, features: int = FEATURES) -> Floats:
    """Window noise, an offset for each block, and `shift` on the first feature of positive windows (F320's eq. 3).

    Every seed and shift has a draw of its own.
    """
    rng = stream(parameters.seed, f"planted {shift_name(shift)}")
    offsets = rng.standard_normal((int(layout.block_number.max()) + 1, features))
    planted: Floats = offsets[layout.block_number] + parameters.noise * rng.standard_normal((len(layout), features))
    planted[:, 0] += shift * layout.label
    return planted


def ceiling(shift: float, noise: float = 0.3) -> float:
    """The expected AUC of the shifted feature itself (F320's eq. 4). A single draw can land on either side."""
    return float(norm.cdf(shift / math.sqrt(2 * (1 + noise**2))))


def planted_checks(
    layout: Layout,
    parameters: Parameters,
    *,
    features: int = FEATURES,
    checks: Iterable[str] = tuple(CHECKS),
    workers: Workers = SERIAL,
) -> dict[str, dict[str, Any]]:
    """For each of the shifts: its ceiling, the AUC of the shifted feature in this draw, and the named checks."""
    (by_shift,) = planted_checks_over_seeds(
        layout, parameters, [parameters.seed], features=features, checks=checks, workers=workers
    ).values()
    return by_shift


def planted_checks_over_seeds(
    layout: Layout,
    parameters: Parameters,
    seeds: Iterable[int],
    *,
    features: int = FEATURES,
    checks: Iterable[str] = tuple(CHECKS),
    workers: Workers = SERIAL,
) -> dict[int, dict[str, dict[str, Any]]]:
    """What `planted_checks` gives at each seed."""
    seeded = {int(seed): parameters.model_copy(update={"seed": int(seed)}) for seed in seeds}
    names = ["shifted_feature", *checks]
    scores = workers.run(
        "planted data",
        {
            (seed, shift, name): partial(_score_check, name, layout, shift, seeded[seed], features)
            for seed in seeded
            for shift in parameters.shifts
            for name in names
        },
    )
    return {
        seed: {
            shift_name(shift): {"ceiling": ceiling(shift, parameters.noise)}
            | {name: scores[seed, shift, name].summary() for name in names}
            for shift in parameters.shifts
        }
        for seed in seeded
    }


def _score_check(name: str, layout: Layout, shift: float, parameters: Parameters, features: int) -> Score:
    planted = plant(layout, shift, parameters, features)
    if name == "shifted_feature":
        return score(planted[:, 0], layout)
    return evaluate(*CHECKS[name], planted, layout, parameters)
