"""Train a model on each fold, and count its answers for each tested person."""

import warnings
from typing import NamedTuple

import numpy as np
from imblearn.over_sampling import SMOTE, RandomOverSampler
from sklearn.exceptions import ConvergenceWarning

from ..arrays import Indices
from ..errors import InputError
from ..randomness import stream
from .inputs import FeatureInputs, RawInputs
from .labels import class_names
from .metrics import Tested, confusion
from .models import Balance
from .parameters import Parameters, Scaling
from .rows import Matrix, Rows, Signals
from .splits import Fold, require_people_apart

SMOTE_NEIGHBOURS = 5


class Cell(NamedTuple):
    """One entry of the table of results, in the order of the result's keys."""

    dataset: str
    task: str
    signals: Signals
    model: str


def run_folds(rows: Rows, cell: Cell, folds: list[Fold], scaling: Scaling, parameters: Parameters) -> list[Tested]:
    require_people_apart(rows, folds)
    inputs = (
        FeatureInputs(rows, cell.signals, scaling)
        if parameters.chosen_models[cell.model].input == "features"
        else RawInputs(rows, cell.signals, scaling, parameters)
    )
    labels, outcome = rows.labels[cell.task], []
    for fold in folds:
        train, test = inputs.split(fold)
        predicted = _predict(cell, train.values, labels[train.row], test.values, parameters)
        outcome.append(count_answers(rows, cell.task, test.row, predicted))
    return outcome


def count_answers(rows: Rows, task: str, row: Indices, predicted: Indices) -> Tested:
    """`row` has the segment that each prediction is about."""
    tested, classes = {}, len(class_names(task))
    for person in dict.fromkeys(rows.person[np.unique(row)].tolist()):
        own = (rows.person == person)[row]
        tested[person] = confusion(rows.labels[task][row[own]], predicted[own], classes)
    return tested


def balanced(values: Matrix, labels: Indices, method: Balance, seed: int) -> tuple[Matrix, Indices]:
    """Training examples with every class raised to the size of the largest."""
    if method == "none":
        return values, labels
    neighbours = min(SMOTE_NEIGHBOURS, int(np.unique_counts(labels).counts.min()) - 1)
    # A class of one example has no neighbour to interpolate towards, so it can only be copied.
    use_smote = method == "smote" and neighbours > 0
    sampler = SMOTE(k_neighbors=neighbours, random_state=seed) if use_smote else RandomOverSampler(random_state=seed)
    flat, labels = sampler.fit_resample(values.reshape(len(values), -1), labels)
    return flat.reshape(-1, *values.shape[1:]), labels


def _predict(cell: Cell, train: Matrix, labels: Indices, test: Matrix, parameters: Parameters) -> Indices:
    seen = np.unique(labels)
    if len(seen) == 1:
        return np.full(len(test), seen[0])
    model = parameters.chosen_models[cell.model]
    seed = int(stream(parameters.seed, "model").integers(2**31))
    if model.input == "raw":
        train, test = train.reshape(len(train), -1), test.reshape(len(test), -1)
    train, labels = balanced(train, labels, model.balance, seed)
    estimator, source = model.build(cell.model, seed), f"model {cell.model}"
    try:
        # A fixed number of epochs is part of a model's definition here.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            estimator.fit(train, labels)
        predicted = np.asarray(estimator.predict(test))
    except Exception as error:
        problem = f"failed on {'.'.join(cell[:3])} with {type(error).__name__}: {error}"
        raise InputError(source, problem, "Check its `options` and `input`.") from error
    if predicted.shape != (len(test),) or not np.isin(predicted, range(len(class_names(cell.task)))).all():
        raise InputError(source, "did not predict one class number for each example", "Name a classifier.")
    return predicted.astype(np.intp)
