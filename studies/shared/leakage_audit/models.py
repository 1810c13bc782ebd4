"""The two classifiers, and their scores for windows that they were not trained on."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from .arrays import Floats, Mask
from .parameters import Parameters
from .randomness import stream
from .splits import Fold

Model = Literal["forest", "logistic"]
MODELS: tuple[Model, ...] = ("forest", "logistic")


def predict_out_of_fold(
    model: Model, features: Floats, label: Mask, folds: Sequence[Fold], parameters: Parameters
) -> Floats:
    """A score for each window from the fold that tests it, and NaN for a window that no fold tests.

    If any fold cannot be fitted, every score is NaN: an AUC over the other folds would pass for the whole.
    """
    scores = np.full(len(label), np.nan)
    if np.isfinite(features).all() and all(_can_fit(fold, label) for fold in folds):
        predict = _forest if model == "forest" else _logistic
        for train, test in folds:
            scores[test] = predict(features[train], label[train], features[test], parameters)
    return scores


def _can_fit(fold: Fold, label: Mask) -> bool:
    return bool(fold.test.any() and label[fold.train].any() and not label[fold.train].all())


def _forest(train: Floats, label: Mask, test: Floats, parameters: Parameters) -> Floats:
    seed = int(stream(parameters.seed, "forest").integers(2**32))
    forest = RandomForestClassifier(parameters.trees, min_samples_leaf=parameters.leaf, random_state=seed)
    return np.asarray(forest.fit(train, label).predict_proba(test)[:, 1])


def _logistic(train: Floats, label: Mask, test: Floats, parameters: Parameters) -> Floats:
    scaler = StandardScaler()
    regression = LogisticRegression(C=1, max_iter=1000).fit(scaler.fit_transform(train), label)
    # Log odds rank as probabilities do, but do not round to a tie at 1 for a person far from the rest.
    return np.asarray(regression.decision_function(scaler.transform(test)))
