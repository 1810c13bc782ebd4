"""Run every analysis and lay out the result, nested by dataset, task, signals and model."""

from collections.abc import Mapping
from importlib.metadata import version
from itertools import chain
from typing import Any

import numpy as np

from ..inference import p_from_draws
from ..output import Entries, nested
from ..shuffles import FEWEST_USABLE_DRAWS
from ..workers import SERIAL, Workers
from .cache import FEATURE_LIBRARIES
from .controls import shuffled_across_people
from .datasets import Dataset
from .departures import averaged_gaps, gaps, metric_gap
from .experiments import SCALINGS, Experiments, Outcome
from .fitting import Cell
from .manifest import EVERY
from .metrics import METRICS, Metric, kappa, macro_f1
from .parameters import Parameters, Scaling
from .summaries import by_person, estimate, summarise_people, summarise_pooled

Loso = Mapping[tuple[Cell, Scaling], Outcome]


def evaluate(datasets: Mapping[str, Dataset], parameters: Parameters, workers: Workers = SERIAL) -> dict[str, Any]:
    rows = {name: dataset.rows for name, dataset in datasets.items()}
    if parameters.labels == "shuffled":
        rows = {name: shuffled_across_people(own, parameters.seed) for name, own in rows.items()}
    experiments = Experiments(rows, parameters, workers)
    loso = experiments.loso()
    entries = chain(
        _loso(experiments, loso),
        _scaling(experiments, loso),
        _low_data(experiments),
        _lodo(experiments),
        _planted(experiments),
        _shuffled(experiments, loso),
    )
    return describe(datasets, parameters) | nested(entries)


def describe(datasets: Mapping[str, Dataset], parameters: Parameters) -> dict[str, Any]:
    """The part of the result that holds no score."""
    return {
        "parameters": parameters.model_dump(mode="json"),
        "models": {name: model.model_dump(mode="json") for name, model in parameters.chosen_models.items()},
        "versions": {name.replace("-", "_"): version(name) for name in ("imbalanced-learn", *FEATURE_LIBRARIES)},
        "datasets": {name: dataset.account for name, dataset in datasets.items()},
    }


def _loso(experiments: Experiments, loso: Loso) -> Entries:
    parameters = experiments.parameters
    for cell in experiments.cells(parameters.loso):
        outcome = loso[cell, parameters.scaling]
        yield ("loso", *cell), summarise_people(outcome, parameters)
        yield ("loso", *cell, "metric_gap"), estimate(metric_gap(outcome), parameters)
        scores = {person.partition("/")[2]: score for person, score in by_person(outcome, macro_f1).items()}
        yield ("loso", *cell, "f1_by_person"), scores


def _scaling(experiments: Experiments, loso: Loso) -> Entries:
    parameters, by_cell = experiments.parameters, {}
    for cell in experiments.cells(parameters.compare_scaling):
        for scaling in SCALINGS:
            yield ("scaling", *cell, scaling), summarise_people(loso[cell, scaling], parameters)
        by_cell[cell] = gaps(loso[cell, "training"], loso[cell, "own"])
        for name, values in by_cell[cell].items():
            yield ("scaling", *cell, name), estimate(values, parameters)
    for key, values in averaged_gaps(by_cell).items():
        yield ("gaps", *key), estimate(values, parameters)


def _low_data(experiments: Experiments) -> Entries:
    for (cell, percent), outcome in experiments.low_data().items():
        yield ("low_data", *cell, f"percent_{percent}"), summarise_pooled(outcome, experiments.parameters)


def _lodo(experiments: Experiments) -> Entries:
    over_datasets: dict[Cell, Outcome] = {}
    for cell, outcome in experiments.lodo().items():
        yield ("lodo", *cell), summarise_pooled(outcome, experiments.parameters)
        over_datasets.setdefault(cell._replace(dataset=EVERY), []).extend(outcome)
    for cell, outcome in over_datasets.items():
        yield ("lodo", *cell), summarise_pooled(outcome, experiments.parameters) | {"folds": len(outcome)}


def _planted(experiments: Experiments) -> Entries:
    for (cell, presence), outcome in experiments.planted().items():
        yield ("planted", *cell, presence), summarise_people(outcome, experiments.parameters)


def _shuffled(experiments: Experiments, loso: Loso) -> Entries:
    parameters, outcomes = experiments.parameters, experiments.shuffled()
    for cell in experiments.cells(parameters.shuffled):
        draws = [outcomes[cell, draw] for draw in range(parameters.shuffle_draws)]
        scores = {name: [_mean(draw, metric) for draw in draws] for name, metric in METRICS.items()}
        summary: dict[str, Any] = {"draws": len(draws)}
        summary["usable"] = len(draws) >= FEWEST_USABLE_DRAWS and len(set(scores["kappa"])) > 1
        for name, values in scores.items():
            summary |= {name: float(np.mean(values)), f"{name}_range": np.quantile(values, [0.05, 0.95]).tolist()}
        # Swapping intervals of unequal length changes the class balance, and with it the chance level of all but kappa.
        observed = loso.get((cell, parameters.scaling))
        summary["p"] = p_from_draws(_mean(observed, kappa), scores["kappa"]) if observed else None
        yield ("shuffled", *cell), summary


def _mean(outcome: Outcome, metric: Metric) -> float:
    return float(np.mean(list(by_person(outcome, metric).values())))
