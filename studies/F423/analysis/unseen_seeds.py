"""The forest's AUC for held-out people on the joined table, over many seeds."""

from functools import partial
from typing import Any

from chest_tables import read_joined
from leakage_audit.evaluation import evaluate
from leakage_audit.parameters import Parameters
from leakage_audit.workers import Workers


def forest_over_seeds(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    """At `seeds` seeds from `first_seed`, and at `earlier_seed`, which shows whether the code still does the same."""
    joined, earlier = read_joined().complete(), settings["earlier_seed"]
    seeds = range(settings["first_seed"], settings["first_seed"] + settings["seeds"])
    held_out = partial(evaluate, "forest", "held_out", joined.matrix(), joined.layout)
    forest = partial(Parameters, trees=settings["trees"], leaf=settings["leaf"])
    scores = workers.run("seeds", {seed: partial(held_out, forest(seed=seed)) for seed in (earlier, *seeds)})
    return {"earlier": scores[earlier].pooled, "forest": [scores[seed].pooled for seed in seeds]}
