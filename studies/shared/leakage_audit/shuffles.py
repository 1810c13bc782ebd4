"""What a model scores when labels are moved between each person's own blocks."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .arrays import Floats
from .evaluation import evaluate
from .inference import p_from_draws
from .parameters import Parameters
from .randomness import stream
from .scoring import Score
from .windows import Layout
from .workers import SERIAL, Workers

# With fewer, not even one draw is expected above the 95th percentile.
FEWEST_USABLE_DRAWS = 20


def shuffle_blocks(layout: Layout, rng: np.random.Generator) -> Layout:
    """Deal each person's block labels out again among their blocks; a label may land where it was."""
    _, first_rows = np.unique(layout.block_number, return_index=True)
    block_labels = layout.label[first_rows]
    for own in layout.people.values():
        block_labels[own[first_rows]] = rng.permutation(block_labels[own[first_rows]])
    return replace(layout, label=block_labels[layout.block_number])


def score_shuffled(features: Floats, layout: Layout, parameters: Parameters, draw: str) -> Score:
    """Logistic regression for held-out people, under the shuffle that `draw` names."""
    shuffled = shuffle_blocks(layout, stream(parameters.seed, draw))
    return evaluate("logistic", "held_out", features, shuffled, parameters)


def block_shuffle_control(
    observed: float, features: Floats, layout: Layout, parameters: Parameters, workers: Workers = SERIAL
) -> dict[str, Any]:
    """The null distribution of the pooled held-out logistic AUC, and where `observed` falls in it."""
    tasks = {
        draw: partial(score_shuffled, features, layout, parameters, f"control {draw}")
        for draw in range(parameters.control_draws)
    }
    draws = np.array([found.pooled for found in workers.run("control", tasks).values()])
    q05, q95 = np.quantile(draws, [0.05, 0.95])
    return {
        "draws": len(draws),
        # Draws are all alike when nobody has both labels: there is then nothing to shuffle.
        "usable": bool(len(draws) >= FEWEST_USABLE_DRAWS and np.isfinite(draws).all() and np.ptp(draws) > 0),
        "mean": float(draws.mean()),
        "q05": float(q05),
        "q95": float(q95),
        "p": p_from_draws(observed, draws),
    }
