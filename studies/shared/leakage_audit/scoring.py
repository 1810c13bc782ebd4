"""The area under the ROC curve, over all windows and within each person."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from .arrays import Floats, Mask
from .windows import Layout


@dataclass(frozen=True)
class Score:
    pooled: float
    by_person: dict[str, float]

    @property
    def within(self) -> float:
        """The mean AUC of the people who have both labels."""
        defined = [value for value in self.by_person.values() if not math.isnan(value)]
        return float(np.mean(defined)) if defined else math.nan

    def summary(self) -> dict[str, float]:
        return {"pooled": self.pooled, "within": self.within}


def auc(scores: Floats, label: Mask) -> float:
    """The chance that a positive outscores a negative, ties counting half; NaN unless both occur (F320's eq. 1)."""
    positives, negatives = int(label.sum()), int((~label).sum())
    if not positives or not negatives:
        return math.nan
    return float(rankdata(scores)[label].sum() - positives * (positives + 1) / 2) / (positives * negatives)


def score(scores: Floats, layout: Layout) -> Score:
    """The AUCs over the windows that have a score."""
    tested = ~np.isnan(scores)
    by_person = {name: auc(scores[own & tested], layout.label[own & tested]) for name, own in layout.people.items()}
    return Score(auc(scores[tested], layout.label[tested]), by_person)
