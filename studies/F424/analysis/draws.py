"""The forest's arousal score with less training data, over many draws of the halves and the rows."""

from functools import partial
from pathlib import Path
from typing import Any

from leakage_audit.feel.datasets import chosen_manifests, load_datasets
from leakage_audit.feel.fitting import Cell, run_folds
from leakage_audit.feel.parameters import Parameters
from leakage_audit.feel.repeats import compare_repeats, summarise_repeats
from leakage_audit.feel.splits import halves
from leakage_audit.output import nested
from leakage_audit.running import DATA, run_planned
from leakage_audit.workers import Workers


def low_data_over_draws(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    """At `draws` seeds from `first_seed`, and at `earlier_seed`, which shows whether the code still does the same."""
    parameters, earlier = Parameters(percents=settings["percents"]), settings["earlier_seed"]
    seeds = range(settings["first_seed"], settings["first_seed"] + settings["draws"])
    redraws = parameters.bootstrap_draws
    datasets = load_datasets(chosen_manifests(Path("datasets"), parameters), parameters, DATA, DATA / ".cache", workers)
    outcomes = workers.run(
        "draws",
        {
            (name, percent, seed): partial(
                run_folds,
                dataset.rows,
                Cell(name, "arousal", "both", "forest"),
                halves(dataset.rows, "arousal", percent, seed),
                "training",
                Parameters(seed=seed),
            )
            for name, dataset in datasets.items()
            for percent in parameters.percents
            for seed in (earlier, *seeds)
        },
    )
    entries: list[tuple[tuple[str, ...], Any]] = []
    for name in datasets:
        repeats = {percent: [outcomes[name, percent, seed] for seed in seeds] for percent in parameters.percents}
        for percent, own in repeats.items():
            key, before = f"percent_{percent}", [outcomes[name, percent, earlier]]
            entries.append((("scores", name, key), summarise_repeats(own, redraws)))
            entries.append((("gains", name, key), compare_repeats(own, repeats[min(repeats)], redraws)))
            entries.append((("earlier", name, key), summarise_repeats(before, redraws)["f1"]))
    return nested(entries)


if __name__ == "__main__":
    run_planned(low_data_over_draws, Path("results/draws.json"))
