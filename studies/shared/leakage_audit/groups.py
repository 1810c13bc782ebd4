"""Which groups of features carry the label to a person whom the model has not seen."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from .evaluation import evaluate
from .inference import benjamini_hochberg, p_from_draws
from .models import MODELS
from .parameters import Parameters
from .shuffles import score_shuffled
from .windows import Windows
from .workers import SERIAL, Workers

Groups = Mapping[str, Sequence[str]]


def score_groups(
    windows: Windows, groups: Groups, parameters: Parameters, workers: Workers = SERIAL
) -> dict[str, dict[str, Any]]:
    """Each group's within-person AUC under both models, and a permutation test of the logistic one."""
    matrices = {name: windows.matrix(columns) for name, columns in groups.items()}
    draws = range(parameters.permutations)
    real = workers.run(
        "groups",
        {
            (name, model): partial(evaluate, model, "held_out", matrix, windows.layout, parameters)
            for name, matrix in matrices.items()
            for model in MODELS
        },
    )
    shuffled = workers.run(
        "permutations",
        {
            (name, draw): partial(score_shuffled, matrix, windows.layout, parameters, f"permutation {draw}")
            for name, matrix in matrices.items()
            for draw in draws
        },
    )
    p = {
        name: p_from_draws(real[name, "logistic"].within, (shuffled[name, draw].within for draw in draws))
        for name in groups
    }
    q = benjamini_hochberg(p)
    return {name: {**{model: real[name, model].within for model in MODELS}, "p": p[name], "q": q[name]} for name in p}


def score_combinations(
    windows: Windows, groups: Groups, combinations: Groups, parameters: Parameters, workers: Workers = SERIAL
) -> dict[str, float]:
    """The forest's within-person AUC for each named union of groups."""
    tasks = {}
    for name, members in combinations.items():
        columns = dict.fromkeys(column for group in members for column in groups[group])
        tasks[name] = partial(evaluate, "forest", "held_out", windows.matrix(columns), windows.layout, parameters)
    return {name: found.within for name, found in workers.run("combined groups", tasks).items()}
