"""The ways in which the contrastive model meets new people and new datasets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from contrastive import Schedule, SignalEncoder
from language import Words
from leakage_audit.arrays import Indices
from leakage_audit.feel.fitting import count_answers
from leakage_audit.feel.metrics import Tested
from leakage_audit.feel.rows import CHANNELS, Matrix, Rows
from leakage_audit.feel.splits import Fold, require_people_apart


@dataclass(frozen=True, eq=False)
class Transfer:
    """`rows` holds every dataset, and each fold numbers its rows among them."""

    rows: Rows
    words: Words
    pretraining: Schedule
    tuning: Schedule
    seed: int

    @cached_property
    def features(self) -> Matrix:
        return np.hstack([self.rows.features[name] for name in CHANNELS["both"]])

    def zero_shot(self, task: str, folds: Sequence[Fold], beside: Indices) -> list[Tested]:
        """Pretrained on the descriptions of a fold's training rows and of `beside`, and given no label."""
        known = [Fold(np.union1d(fold.train, beside), fold.test) for fold in folds]
        require_people_apart(self.rows, known)
        return [self._tested(self._pretrained(fold.train), task, fold) for fold in known]

    def tuned(self, task: str, folds: Sequence[Fold], beside: Indices) -> list[Tested]:
        """Pretrained on the descriptions of `beside`, then tuned on the labels of a fold's training rows."""
        require_people_apart(self.rows, [Fold(np.union1d(fold.train, beside), fold.test) for fold in folds])
        pretrained = self._pretrained(beside)
        return [self._tested(self._tuned(pretrained, task, fold), task, fold) for fold in folds]

    def untrained(self, task: str, folds: Sequence[Fold], beside: Indices) -> list[Tested]:
        """As `tuned`, from the same scale and first weights, but with no pretraining."""
        require_people_apart(self.rows, folds)
        fresh = SignalEncoder(self.features[beside], self.words, self.seed)
        return [self._tested(self._tuned(fresh, task, fold), task, fold) for fold in folds]

    def _pretrained(self, row: Indices) -> SignalEncoder:
        encoder = SignalEncoder(self.features[row], self.words, self.seed)
        return encoder.pretrain(self.features[row], self.words.kind[row], self.pretraining)

    def _tuned(self, encoder: SignalEncoder, task: str, fold: Fold) -> SignalEncoder:
        return encoder.tuned(self.features[fold.train], self.rows.labels[task][fold.train], task, self.tuning)

    def _tested(self, encoder: SignalEncoder, task: str, fold: Fold) -> Tested:
        return count_answers(self.rows, task, fold.test, encoder.predict(self.features[fold.test], task))
