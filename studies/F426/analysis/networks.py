"""A residual convolutional network and a recurrent one, as estimators that the harness can plug in."""

from typing import Literal, Self

import numpy as np
import torch
from sklearn.base import BaseEstimator
from torch import Tensor, nn
from torch.nn import functional
from training import seed_torch, tamed_features, tensor, train

WIDTH = 32
DROPOUT = 0.3
PREDICTED_AT_ONCE = 512


class ResidualBlock(nn.Module):
    """Halves the length."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _convolution(inputs, outputs, 3, stride=2), nn.ReLU(), _convolution(outputs, outputs, 3, stride=1)
        )
        self.shortcut = _convolution(inputs, outputs, 1, stride=2)

    def forward(self, values: Tensor) -> Tensor:
        return functional.relu(self.body(values) + self.shortcut(values))


class Recurrent(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(channels, WIDTH, batch_first=True)

    def forward(self, values: Tensor) -> Tensor:
        return self.lstm(values.transpose(1, 2))[0].transpose(1, 2)


def _convolution(inputs: int, outputs: int, size: int, stride: int) -> nn.Module:
    return nn.Sequential(nn.Conv1d(inputs, outputs, size, stride, size // 2, bias=False), nn.BatchNorm1d(outputs))


def _residual(channels: int) -> nn.Module:
    stem = WIDTH // 2
    return nn.Sequential(
        _convolution(channels, stem, 5, stride=1), nn.ReLU(), ResidualBlock(stem, stem), ResidualBlock(stem, WIDTH)
    )


BODIES = {"residual": _residual, "recurrent": Recurrent}
"""Each takes (examples, channels, places) and gives (examples, WIDTH, places or fewer)."""


class Network(BaseEstimator):
    """Takes raw windows as (windows, channels, samples), or features, which it reads as one sequence."""

    def __init__(
        self, body: Literal["residual", "recurrent"], steps: int, rate: float, random_state: int | None = None
    ) -> None:
        self.body, self.steps, self.rate, self.random_state = body, steps, rate, random_state

    def fit(self, values: np.ndarray, labels: np.ndarray) -> Self:
        seed_torch(self.random_state or 0)
        self.scaler_ = tamed_features().fit(values) if values.ndim == 2 else None
        inputs, targets = self._sequences(values), torch.as_tensor(labels)
        self.network_ = self._build(inputs, int(labels.max()) + 1)

        def loss_of(batch: Tensor) -> Tensor:
            return functional.cross_entropy(self.network_(inputs[batch]), targets[batch])

        train(self.network_, loss_of, labels, self.steps, self.rate)
        return self

    @torch.inference_mode()
    def predict(self, values: np.ndarray) -> np.ndarray:
        parts = self._sequences(values).split(PREDICTED_AT_ONCE)
        return torch.cat([self.network_(part).argmax(dim=1) for part in parts]).numpy()

    def _sequences(self, values: np.ndarray) -> Tensor:
        return tensor(self.scaler_.transform(values)[:, None] if self.scaler_ else values)

    def _build(self, inputs: Tensor, classes: int) -> nn.Module:
        # A place in a list of features says which feature it is; a place in a window says nothing.
        body = nn.Sequential(
            BODIES[self.body](inputs.shape[1]), nn.Identity() if self.scaler_ else nn.AdaptiveAvgPool1d(1), nn.Flatten()
        )
        size = body.eval()(inputs[:1]).shape[1]
        return nn.Sequential(body, nn.Dropout(DROPOUT), nn.Linear(size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, classes))
