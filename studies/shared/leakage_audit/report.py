"""The whole audit of a set of windows, in the layout of F320's result files."""

import time
from functools import partial
from typing import Any

import numpy as np

from .errors import InputError
from .evaluation import Split, evaluate
from .groups import Groups, score_combinations, score_groups
from .inference import bootstrap_by_person
from .models import MODELS, Model
from .parameters import Parameters
from .planted import planted_checks
from .scoring import Score
from .shuffles import block_shuffle_control
from .splits import scale_to_own_baseline
from .windows import Windows
from .workers import SERIAL, Workers

SPLITS: dict[str, Split] = {
    "random": "random",
    "time_blocks": "time_blocks",
    "held_out": "held_out",
    "own_baseline": "held_out",
}


def audit(
    windows: Windows,
    parameters: Parameters,
    *,
    groups: Groups | None = None,
    combinations: Groups | None = None,
    workers: Workers = SERIAL,
) -> dict[str, Any]:
    """Every part of F320 that needs no questionnaire. What these windows cannot give is NaN.

    `groups` names sets of features, and `combinations` names sets of groups.
    """
    began = time.perf_counter()
    windows, groups, combinations = windows.complete(), groups or {}, combinations or {}
    require_auditable(windows, "windows")
    _require_known(windows, groups, combinations)
    layout = windows.layout
    scores = score_splits(windows, parameters, workers)
    sensors = score_groups(windows, groups, parameters, workers)
    result = {
        "parameters": parameters.model_dump(mode="json"),
        "features": list(windows.features.columns),
        "sample": {
            "windows": len(layout),
            "people": len(layout.people),
            "stress_share": float(layout.label.mean()),
            "dropped": windows.dropped,
        },
        **summarise_splits(scores, parameters),
        "sensors": sensors,
        "sensors_passing": sum(group["q"] <= parameters.q for group in sensors.values()),
        "combined": score_combinations(windows, groups, combinations, parameters, workers),
        "planted": planted_checks(layout, parameters, features=windows.features.shape[1], workers=workers),
    }
    analysed = time.perf_counter()
    observed = scores["logistic", "held_out"].pooled
    result["control"] = block_shuffle_control(observed, windows.matrix(), layout, parameters, workers)
    result["seconds"] = {"analysis": analysed - began, "control": time.perf_counter() - analysed}
    return result


def score_splits(windows: Windows, parameters: Parameters, workers: Workers = SERIAL) -> dict[tuple[Model, str], Score]:
    """Both models under the four splits."""
    features, layout = windows.matrix(), windows.layout
    if windows.baseline is None:
        scaled = np.full_like(features, np.nan)
    else:
        scaled = scale_to_own_baseline(features, layout, windows.baseline)
    tasks = {
        (model, name): partial(
            evaluate, model, split, scaled if name == "own_baseline" else features, layout, parameters
        )
        for model in MODELS
        for name, split in SPLITS.items()
    }
    return workers.run("splits", tasks)


def summarise_splits(scores: dict[tuple[Model, str], Score], parameters: Parameters) -> dict[str, Any]:
    """The `auc`, `gap` and `by_person` parts of a result."""
    auc: dict[str, Any] = {model: {name: scores[model, name].summary() for name in SPLITS} for model in MODELS}
    gap: dict[str, float] = {}
    by_person: dict[str, dict[str, float]] = {}
    for model in MODELS:
        random, held_out = scores[model, "random"], scores[model, "held_out"]
        interval = bootstrap_by_person(held_out.by_person.values(), parameters.bootstrap_draws, parameters.seed)
        auc[model]["held_out"]["within_interval"] = list(interval)
        gap[model] = random.pooled - held_out.pooled
        gap[f"{model}_within"] = random.within - held_out.within
        for person, value in held_out.by_person.items():
            by_person.setdefault(person, {})[model] = value
    return {"auc": auc, "gap": gap, "by_person": by_person}


def require_auditable(windows: Windows, source: object) -> None:
    """Whoever is held out, the others must still show the model both labels."""
    layout = windows.layout
    for name, rows in (("positive", layout.label), ("negative", ~layout.label)):
        people = len(set(layout.person[rows]))
        if people < 2:
            dropped = f", after {windows.dropped} windows were dropped for a missing feature" if windows.dropped else ""
            problem = f"{'only one person' if people else 'nobody'} has {name} windows{dropped}"
            raise InputError(source, problem, "Holding a person out needs each label in two people or more.")


def _require_known(windows: Windows, groups: Groups, combinations: Groups) -> None:
    for kind, sets, known in (("feature", groups, list(windows.features)), ("group", combinations, list(groups))):
        for name, members in sets.items():
            unknown = [member for member in members if member not in known]
            if unknown or not members:
                problem = f"there is no {kind} {unknown[0]!r}" if unknown else f"it names no {kind}"
                raise InputError(f"group {name}", problem, f"The {kind}s are: {', '.join(known) or 'none'}.")
