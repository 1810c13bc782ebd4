"""Does the length of a row give its label away? Run by `findings run F425 main`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from arms import ARMS, Measurer
from figure import draw_entropy
from leakage_audit.feel.datasets import chosen_manifests
from leakage_audit.feel.features import EDA_FEATURES
from leakage_audit.feel.fitting import Cell, run_folds
from leakage_audit.feel.parameters import Parameters
from leakage_audit.feel.repeats import Repeats, compare_repeats, summarise_repeats
from leakage_audit.feel.rows import CHANNELS, Signals
from leakage_audit.feel.sessions import Session, read_sessions
from leakage_audit.feel.splits import leave_one_subject_out
from leakage_audit.output import Entries, nested
from leakage_audit.running import DATA, run_planned
from leakage_audit.workers import Workers

MANIFESTS = Path("../F424/datasets")
REFERENCE = "equal"


class Trial(NamedTuple):
    dataset: str
    task: str
    signals: Signals
    model: str
    parts: int
    arm: str

    @property
    def path(self) -> tuple[str, ...]:
        return self.dataset, self.task, self.signals, self.model, str(self.parts), self.arm


def row_length(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    manifests = chosen_manifests(MANIFESTS, Parameters()).items()
    sessions = {path.stem: read_sessions(manifest, path, DATA)[0] for path, manifest in manifests}
    measurers = {name: Measurer(own, settings["seeds"][0], workers) for name, own in sessions.items()}
    scored = score(trials_of(settings["designs"]), measurers, settings["seeds"], workers)
    entropy = _entropy(measurers["wesad"], settings["drawn_parts"], Path("results/entropy.png"))
    return nested(chain(_lengths(sessions), entropy, _scores(scored, settings["bootstrap_draws"])))


def trials_of(designs: Sequence[Mapping[str, Sequence[Any]]]) -> list[Trial]:
    """Every combination within each design."""
    fields = ("datasets", "tasks", "signals", "models", "parts", "arms")
    return list(dict.fromkeys(Trial(*one) for design in designs for one in product(*(design[f] for f in fields))))


def score(
    trials: Sequence[Trial], measurers: Mapping[str, Measurer], seeds: Sequence[int], workers: Workers
) -> dict[Trial, Repeats]:
    """Leaving one person out, with each person scaled by their own rows, as FEEL does."""
    tasks = {}
    for trial in trials:
        rows = measurers[trial.dataset].rows(ARMS[trial.arm], trial.parts, CHANNELS[trial.signals])
        folds = leave_one_subject_out(rows, trial.task)
        for seed in seeds:
            tasks[trial, seed] = partial(run_folds, rows, Cell(*trial[:4]), folds, "own", Parameters(seed=seed))
    outcomes = workers.run("leave one subject out", tasks)
    return {trial: [outcomes[trial, seed] for seed in seeds] for trial in trials}


def _scores(scored: Mapping[Trial, Repeats], draws: int) -> Entries:
    for trial, repeats in scored.items():
        yield ("scores", *trial.path), summarise_repeats(repeats, draws)
        if trial.arm == "parts" and (equal := scored.get(trial._replace(arm=REFERENCE))):
            yield ("gains", *trial.path[:-1]), compare_repeats(repeats, equal, draws)


def _lengths(sessions: Mapping[str, Sequence[Session]]) -> Entries:
    for name, own in sessions.items():
        minutes = defaultdict(list)
        for found in (found for session in own for found in session.intervals):
            minutes[found.condition].append((found.end_s - found.start_s) / 60)
        yield ("datasets", name, "people"), len({session.person for session in own})
        yield ("datasets", name, "intervals"), sum(map(len, minutes.values()))
        for condition, found_minutes in minutes.items():
            shortest, median, longest = np.quantile(found_minutes, [0, 0.5, 1]).tolist()
            yield ("datasets", name, "minutes", condition), {"shortest": shortest, "median": median, "longest": longest}


def _entropy(measurer: Measurer, parts: int, figure: Path) -> Entries:
    rows = measurer.rows(ARMS["parts"], parts, ["eda"])
    length_s = measurer.rows(ARMS["length"], parts, ["eda"]).features["eda"][:, 0].astype(float)
    entropy = rows.features["eda"][:, EDA_FEATURES.index("entropy")].astype(float)
    named = {n: found.condition for s in measurer.sessions for n, found in zip(s.names, s.intervals, strict=True)}
    rate = measurer.sessions[0].recording.eda.rate
    draw_entropy(length_s, entropy, np.array([named[name] for name in rows.interval]), rate, figure)
    yield ("entropy", "rows"), len(rows)
    yield ("entropy", "correlation_with_log_length"), float(np.corrcoef(entropy, np.log2(length_s))[0, 1])
    yield ("entropy", "median_bits_from_log_length"), float(np.median(np.abs(entropy - np.log2(length_s * rate))))


if __name__ == "__main__":
    run_planned(row_length, Path("results/run.json"))
