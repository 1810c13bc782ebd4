"""What a random split adds to logistic regression's pooled AUC, by set of sensors, with intervals by person."""

from typing import Any

import numpy as np
from chest_tables import read_atu, read_joined, sensor_groups
from leakage_audit.arrays import Floats
from leakage_audit.models import predict_out_of_fold
from leakage_audit.output import nested
from leakage_audit.parameters import Parameters
from leakage_audit.randomness import stream
from leakage_audit.scoring import auc
from leakage_audit.splits import held_out_folds, random_folds
from leakage_audit.windows import Windows
from leakage_audit.workers import Workers

SENSORS_OF_ATU = ("ecg", "eda", "respiration")


def gaps_by_sensors(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    parameters, joined, atu = Parameters(**settings), read_joined().complete(), read_atu().complete()
    groups = sensor_groups(joined)
    sets = {"all": list(groups), "three": list(SENSORS_OF_ATU)}
    sets |= {f"three_and_{name}": [*SENSORS_OF_ATU, name] for name in groups if name not in SENSORS_OF_ATU}
    gaps = {
        name: _gaps(joined, [column for sensor in sensors for column in groups[sensor]], parameters)
        for name, sensors in sets.items()
    }
    gaps["atu"] = _gaps(atu, list(atu.features), parameters)
    gaps["all_less_three"] = gaps["all"] - gaps["three"]
    return nested(
        ((name,), {"gap": float(found[0]), "interval": np.quantile(found[1:], [0.025, 0.975]).tolist()})
        for name, found in gaps.items()
    )


def _gaps(windows: Windows, columns: list[str], parameters: Parameters) -> Floats:
    """The gap as observed, then with people redrawn. The fitted models stay, and every call redraws alike."""
    layout, features = windows.layout, windows.matrix(columns)
    splits = random_folds(layout, parameters.folds, stream(parameters.seed, "folds")), held_out_folds(layout)
    random, held_out = (predict_out_of_fold("logistic", features, layout.label, f, parameters) for f in splits)
    own = [np.flatnonzero(rows) for rows in layout.people.values()]
    redrawn = stream(parameters.seed, "people").integers(len(own), size=(parameters.bootstrap_draws, len(own)))
    samples = (np.concatenate([own[person] for person in people]) for people in (range(len(own)), *redrawn))
    return np.array([auc(random[s], layout.label[s]) - auc(held_out[s], layout.label[s]) for s in samples])
