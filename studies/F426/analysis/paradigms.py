"""The three paradigms of FEEL's card, side by side. Run by `findings run F426 main`."""

import time
from collections.abc import Mapping
from functools import partial
from importlib.metadata import version
from itertools import product
from pathlib import Path
from typing import Any

from contrastive import Schedule
from language import text_encoder, words_for
from leakage_audit.feel.datasets import chosen_manifests, load_datasets
from leakage_audit.feel.metrics import Tested
from leakage_audit.feel.models import Model
from leakage_audit.feel.parameters import Parameters
from leakage_audit.feel.repeats import Repeats, compare_repeats, summarise_repeats
from leakage_audit.feel.rows import Rows
from leakage_audit.output import Entries, nested
from leakage_audit.running import DATA, run_planned
from leakage_audit.workers import Workers
from trials import Bench, Trial

MANIFESTS = Path("../F424/datasets")
NETWORKS = {
    "resnet": ("residual", "features"),
    "lstm": ("recurrent", "features"),
    "raw_resnet": ("residual", "raw_channels"),
    "raw_lstm": ("recurrent", "raw_channels"),
}
RIVALS = ("forest", "untrained")


def paradigms(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    parameters, seeds = parameters_of(settings), settings["seeds"]
    datasets = load_datasets(chosen_manifests(MANIFESTS, parameters), parameters, DATA, DATA / ".cache", workers)
    rows = Rows.joined([dataset.rows for dataset in datasets.values()])
    conditions = {name: condition for dataset in datasets.values() for name, condition in dataset.conditions.items()}
    words = words_for(rows, conditions, text_encoder(settings["text_encoder"], settings["revision"]))
    bench = Bench(rows, words, parameters, {name: Schedule(**settings[name]) for name in ("pretraining", "tuning")})
    trials = [Trial(*one) for design in settings["designs"] for one in product(*(design[f] for f in Trial._fields))]
    timed = workers.run("trials", {(t, seed): partial(_timed, bench, t, seed) for t in trials for seed in seeds})
    scored = {trial: [timed[trial, seed][0] for seed in seeds] for trial in trials}
    return {
        "versions": {name: version(name) for name in ("torch", "transformers", "scikit-learn", "neurokit2")},
        "datasets": {name: {key: d.account[key] for key in ("people", "segments")} for name, d in datasets.items()},
        "fits": sum(len(outcome) for outcome, _ in timed.values()),
        "processor_minutes": round(sum(seconds for _, seconds in timed.values()) / 60, 1),
        **nested(_scores(scored, parameters.bootstrap_draws)),
    }


def parameters_of(settings: Mapping[str, Any]) -> Parameters:
    # A network's batches already draw evenly on the classes.
    estimators = {
        name: Model(
            estimator="networks:Network", options={"body": body, **settings["networks"]}, input=shown, balance="none"
        )
        for name, (body, shown) in NETWORKS.items()
    }
    chosen = {name: settings[name] for name in ("raw_training_windows", "planted_shift", "bootstrap_draws")}
    return Parameters(estimators=estimators, **chosen)


def _timed(bench: Bench, trial: Trial, seed: int) -> tuple[list[Tested], float]:
    began = time.process_time()
    return bench.run(trial, seed), time.process_time() - began


def _scores(scored: Mapping[Trial, Repeats], draws: int) -> Entries:
    for trial, repeats in scored.items():
        path = tuple(map(str, trial))
        yield path, summarise_repeats(repeats, draws)
        for rival in RIVALS:
            if rival != trial.model and (other := scored.get(trial._replace(model=rival))):
                yield (*path, f"over_{rival}"), compare_repeats(repeats, other, draws)


if __name__ == "__main__":
    run_planned(paradigms, Path("results/run.json"))
