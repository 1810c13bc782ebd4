"""F320's planted checks over many seeds.

blocks.csv counts the 60 s windows, one every 15 s, in each block of WESAD (Schmidt et al. 2018). It was computed from
the condition times in the dataset's questionnaire files, and is all that this analysis needs.
"""

import csv
from pathlib import Path
from typing import Any

import numpy as np
from leakage_audit.parameters import Parameters
from leakage_audit.planted import ceiling, plant, planted_checks_over_seeds, shift_name
from leakage_audit.windows import Block, Layout
from leakage_audit.workers import Workers
from sklearn.metrics import roc_auc_score


def wesad_layout() -> Layout:
    with Path(__file__).with_name("blocks.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return Layout.from_blocks(Block(r["person"], r["block"], r["block"] == "stress", int(r["windows"])) for r in rows)


def plant_over_seeds(settings: dict[str, Any], workers: Workers) -> dict[str, Any]:
    """For each shift: the forest's held-out AUC over `seeds`, and the shifted feature's own over `draws`."""
    seeds, draws = range(1, settings["seeds"] + 1), range(1, settings["draws"] + 1)
    parameters = Parameters(**{name: value for name, value in settings.items() if name not in ("seeds", "draws")})
    layout = wesad_layout()
    checks = planted_checks_over_seeds(layout, parameters, seeds, checks=["held_out"], workers=workers)
    shifts = {}
    for shift in parameters.shifts:
        name = shift_name(shift)
        planted = (plant(layout, shift, parameters.model_copy(update={"seed": seed}))[:, 0] for seed in draws)
        shifts[name] = {
            "ceiling": ceiling(shift, parameters.noise),
            "forest": [checks[seed][name]["held_out"]["pooled"] for seed in seeds],
            "feature": [checks[seed][name]["shifted_feature"]["pooled"] for seed in seeds],
            "feature_draws": [round(float(roc_auc_score(layout.label, feature)), 6) for feature in planted],
        }
    blocks = len(np.unique(layout.block_number))
    return {"windows": len(layout), "people": len(layout.people), "blocks": blocks, "shifts": shifts}
