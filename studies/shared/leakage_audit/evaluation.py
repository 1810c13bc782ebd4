"""Score one model under one named split."""

from typing import Literal

from .arrays import Floats
from .models import Model, predict_out_of_fold
from .parameters import Parameters
from .randomness import stream
from .scoring import Score, score
from .splits import held_out_folds, random_folds, time_block_folds
from .windows import Layout

Split = Literal["random", "time_blocks", "held_out"]


def evaluate(model: Model, split: Split, features: Floats, layout: Layout, parameters: Parameters) -> Score:
    match split:
        case "random":
            folds = random_folds(layout, parameters.folds, stream(parameters.seed, "folds"))
        case "time_blocks":
            folds = time_block_folds(layout, parameters.guard_s)
        case "held_out":
            folds = held_out_folds(layout)
    return score(predict_out_of_fold(model, features, layout.label, folds, parameters), layout)
