"""Contrastive language-signal pretraining, in the manner of CLSP. The model and its weights are our own."""

import copy
from typing import NamedTuple, Self

import numpy as np
import torch
from language import Words
from leakage_audit.arrays import Indices
from leakage_audit.feel.rows import Matrix
from torch import Tensor, nn
from torch.nn import functional
from training import seed_torch, tamed_features, tensor, train

HIDDEN = 100
DROPOUT = 0.3
TEMPERATURE = 0.07


class Schedule(NamedTuple):
    steps: int
    rate: float


class SignalEncoder:
    """Places a row of features in the text encoder's space, where the nearest prompt names its class."""

    def __init__(self, features: Matrix, words: Words, seed: int) -> None:
        """Untrained. `features` are training rows, and set the scale."""
        seed_torch(seed)
        self.words, self.seed, self.scaler = words, seed, tamed_features().fit(features)
        self.network = nn.Sequential(
            nn.Linear(features.shape[1], HIDDEN),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN, HIDDEN),
            nn.ReLU(),
            nn.Linear(HIDDEN, words.descriptions[0].shape[1]),
        )

    def pretrain(self, features: Matrix, kind: Indices, schedule: Schedule) -> Self:
        """Within a batch, each row must find its description and each description its row."""
        inputs, kinds = self._inputs(features), torch.as_tensor(kind)
        counts = torch.tensor([len(texts) for texts in self.words.descriptions])
        firsts, texts = counts.cumsum(0) - counts, tensor(np.concatenate(self.words.descriptions))
        # What all of the descriptions share cannot tell one from another.
        centre = np.mean([self.words.descriptions[one].mean(axis=0) for one in np.unique(kind)], axis=0)
        texts = functional.normalize(texts - tensor(centre))

        def loss_of(batch: Tensor) -> Tensor:
            own = kinds[batch]
            wording = firsts[own] + (torch.rand(len(own)) * counts[own]).long()
            likeness = self._likeness(inputs[batch], texts[wording])
            # Rows of one kind share their descriptions, so they are not one another's wrong answers.
            right = functional.normalize((own[:, None] == own).float(), p=1)
            return (functional.cross_entropy(likeness, right) + functional.cross_entropy(likeness.T, right)) / 2

        train(self.network, loss_of, kind, *schedule)
        return self

    def tuned(self, features: Matrix, labels: Indices, task: str, schedule: Schedule) -> Self:
        """A copy, trained further to bring each row near its class's prompt."""
        seed_torch(self.seed)
        tuned = copy.copy(self)
        tuned.network = copy.deepcopy(self.network)
        inputs, targets, prompts = self._inputs(features), torch.as_tensor(labels), self._prompts(task)

        def loss_of(batch: Tensor) -> Tensor:
            return functional.cross_entropy(tuned._likeness(inputs[batch], prompts), targets[batch])

        train(tuned.network, loss_of, labels, *schedule)
        return tuned

    @torch.inference_mode()
    def predict(self, features: Matrix, task: str) -> Indices:
        return self._likeness(self._inputs(features), self._prompts(task)).argmax(dim=1).numpy()

    def _inputs(self, features: Matrix) -> Tensor:
        return tensor(self.scaler.transform(features))

    def _prompts(self, task: str) -> Tensor:
        prompts = tensor(self.words.prompts[task])
        return functional.normalize(prompts - prompts.mean(dim=0))

    def _likeness(self, inputs: Tensor, texts: Tensor) -> Tensor:
        return functional.normalize(self.network(inputs)) @ texts.T / TEMPERATURE
