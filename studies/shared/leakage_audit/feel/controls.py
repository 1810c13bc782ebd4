"""Rows whose answer is known: shuffled labels, and planted signals."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..arrays import Indices, Names
from ..parameters import Parameters as AuditParameters
from ..planted import plant
from ..randomness import stream
from ..shuffles import shuffle_blocks
from ..windows import Layout
from .rows import Rows

PLANTED_FEATURES = 5


def shuffled_within_people(rows: Rows, task: str, seed: int, draw: int) -> Rows:
    """Whole intervals swap labels. Shuffling single segments would hide a leak between neighbours."""
    labels = _shuffled(rows, task, rows.person, stream(seed, f"shuffle {draw} {rows.dataset[0]} {task}"))
    return replace(rows, labels={task: labels})


def shuffled_across_people(rows: Rows, seed: int) -> Rows:
    """For a rehearsal: not even a person's own share of each class is kept."""
    purpose = f"rehearsal {rows.dataset[0]}"
    labels = {task: _shuffled(rows, task, rows.dataset, stream(seed, f"{purpose} {task}")) for task in rows.labels}
    return replace(rows, labels=labels)


def planted(rows: Rows, task: str, shift: float, seed: int) -> Rows:
    """Made-up signals on the real people, intervals and labels, after F320's design.

    Every interval has its own random offsets, which a leaking split would learn. Each class lies `shift` above the one
    before on the first feature of each signal, and in the level of its raw samples.
    """
    layout = _layout(rows.person, rows.interval, rows.labels[task])
    features, raw = {}, {}
    for name, real in rows.raw.items():
        rng = stream(seed, f"planted {rows.dataset[0]} {task} {name}")
        settings = AuditParameters(seed=int(rng.integers(2**31)))
        features[name] = plant(layout, shift, settings, PLANTED_FEATURES).astype(np.float32)
        raw[name] = features[name][:, :1] + rng.standard_normal(real.shape, dtype=np.float32)
    return replace(rows, features=features, raw=raw)


def _shuffled(rows: Rows, task: str, within: Names, rng: np.random.Generator) -> Indices:
    labels, labelled = rows.labels[task].copy(), rows.labelled(task)
    labels[labelled] = shuffle_blocks(_layout(within[labelled], rows.interval[labelled], labels[labelled]), rng).label
    return labels


def _layout(person: Names, interval: Names, labels: Any) -> Layout:
    # F320 types its labels as true or false, but shuffles and plants class numbers just as well.
    return Layout(person, interval, np.zeros(len(person)), labels)
