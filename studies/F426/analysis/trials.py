"""One model in one regime at one seed: which rows it learns from, and which it is tested on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from contrastive import Schedule
from language import Words
from leakage_audit.arrays import Indices
from leakage_audit.feel.controls import planted
from leakage_audit.feel.fitting import Cell, run_folds
from leakage_audit.feel.labels import UNLABELLED
from leakage_audit.feel.manifest import QUADRANTS
from leakage_audit.feel.metrics import Tested
from leakage_audit.feel.parameters import Parameters
from leakage_audit.feel.rows import Rows, Signals
from leakage_audit.feel.splits import Fold, halves, leave_dataset_out, leave_one_subject_out, share_of_each_class
from transfer import Transfer

CONTRASTIVE = ("zero_shot", "tuned", "untrained")


class Trial(NamedTuple):
    inputs: Literal["real", "own", "planted", "empty"]
    """`own` scales each person by their own rows, as FEEL does. `planted` and `empty` are made-up signals on the
    real people and labels, with and without something to learn."""
    regime: Literal["person", "halves", "dataset", "third"]
    """`person` and `dataset` leave one out. `halves` trains on half of the people and tests the rest. `third` trains
    on one other dataset, after any pretraining on the third, and then the two swap."""
    dataset: str
    """The one that is tested."""
    task: str
    signals: Signals
    percent: int
    """Of the training rows' labels. Zero-shot, it is the share of those rows whose descriptions are seen."""
    model: str


@dataclass(frozen=True, eq=False)
class Bench:
    rows: Rows
    """Of every dataset."""
    words: Words
    parameters: Parameters
    schedules: Mapping[str, Schedule]

    def run(self, trial: Trial, seed: int) -> list[Tested]:
        if trial.model in CONTRASTIVE and (trial.signals != "both" or trial.inputs == "own"):
            raise ValueError(f"{trial}: the contrastive model takes both signals, scaled by training rows")
        rows, parameters = self._shown(trial, seed), self.parameters.model_copy(update={"seed": seed})
        cell, outcome = Cell(trial.dataset, trial.task, trial.signals, trial.model), []
        for folds, beside in self._splits(trial, seed):
            if trial.model in CONTRASTIVE:
                transfer = Transfer(rows, self.words, self.schedules["pretraining"], self.schedules["tuning"], seed)
                outcome += getattr(transfer, trial.model)(trial.task, folds, beside)
            else:
                outcome += run_folds(rows, cell, folds, "own" if trial.inputs == "own" else "training", parameters)
        return outcome

    def _shown(self, trial: Trial, seed: int) -> Rows:
        if trial.inputs in ("real", "own"):
            return self.rows
        shift = self.parameters.planted_shift if trial.inputs == "planted" else 0
        if trial.task != QUADRANTS:
            return planted(self.rows, trial.task, shift, seed)
        # A quadrant is two things at once: the skin is made to carry arousal, and the pulse valence.
        eda, ppg = (planted(self.rows, task, shift, seed) for task in ("arousal", "valence"))
        features = {"eda": eda.features["eda"], "ppg": ppg.features["ppg"]}
        return replace(self.rows, features=features, raw={"eda": eda.raw["eda"], "ppg": ppg.raw["ppg"]})

    def _splits(self, trial: Trial, seed: int) -> list[tuple[list[Fold], Indices]]:
        """Folds, with the rows of other datasets on which a contrastive model may be pretrained."""
        rows, task = self.rows, trial.task
        others = np.flatnonzero(rows.dataset != trial.dataset)
        own = replace(rows, labels={task: np.where(rows.dataset == trial.dataset, rows.labels[task], UNLABELLED)})
        if trial.regime == "person":
            return [(leave_one_subject_out(own, task), others)]
        if trial.regime == "dataset":
            return [(leave_dataset_out(rows, task, trial.dataset), others)]
        if trial.regime != "third":
            return [(halves(own, task, trial.percent, seed), others)]
        splits, labelled = [], rows.labelled(task)
        for source in np.unique(rows.dataset[others]):
            train = share_of_each_class(
                labelled[rows.dataset[labelled] == source], rows.labels[task], trial.percent, seed
            )
            splits.append(([Fold(train, own.labelled(task))], others[rows.dataset[others] != source]))
        return splits
