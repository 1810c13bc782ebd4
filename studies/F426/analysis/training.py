"""What every network here is trained with. Nothing stops early, so no test row steers a fit."""

from collections.abc import Callable

import numpy as np
import torch
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, RobustScaler
from torch import Tensor, nn

BATCH = 64
WEIGHT_DECAY = 0.01


def tamed_features() -> Pipeline:
    """Several features have long tails, which would leave a network little range for the usual values."""
    return make_pipeline(RobustScaler(), FunctionTransformer(np.arcsinh))


def seed_torch(seed: int) -> None:
    # With more threads, sums would be taken in an order that depends on the machine.
    torch.set_num_threads(1)
    torch.manual_seed(seed)


def tensor(values: np.ndarray) -> Tensor:
    return torch.as_tensor(values, dtype=torch.float32)


def train(network: nn.Module, loss_of: Callable[[Tensor], Tensor], kinds: np.ndarray, steps: int, rate: float) -> None:
    """`loss_of` is given a batch's row numbers. Batches draw evenly on the `kinds` of row, such as classes."""
    _, kind, counts = np.unique(kinds, return_inverse=True, return_counts=True)
    batches = torch.multinomial(tensor(1 / counts[kind]), steps * BATCH, replacement=True).view(steps, BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    network.train()
    for batch in batches:
        optimiser.zero_grad()
        loss_of(batch).backward()
        optimiser.step()
        schedule.step()
    network.eval()
