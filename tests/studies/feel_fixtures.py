"""Made-up datasets for the FEEL harness, with known answers."""

import zipfile
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from leakage_audit.arrays import Floats, Indices

STUDY = Path(__file__).resolve().parents[2] / "studies" / "F424"

START = 1_600_000_000
CONDITION_S = 60
# By quadrant: arousal raises the pulse, and both arousal and valence raise skin conductance.
CONDITIONS = ("bored", "calm", "afraid", "excited")
MANIFEST = """\
title: Made up
credit: Nobody
folder: {name}
recordings:
  - people: [{people}]
    e4: "{{person}}.zip"
    intervals: {{from: table, file: intervals.csv, person: person}}
labels:
  arousal: {{high: [afraid, excited], low: [bored, calm]}}
  valence: {{high: [calm, excited], low: [bored, afraid]}}
"""


def pulse(beats_a_minute: float, seconds: float, rng: np.random.Generator, rate: int = 64) -> Floats:
    time_s = np.arange(round(seconds * rate)) / rate
    phase = 2 * np.pi * beats_a_minute / 60 * time_s + 0.3 * np.sin(2 * np.pi * 0.25 * time_s)
    return np.asarray(50 * np.sin(phase) + rng.normal(size=len(time_s)))


def made_up_signals(seed: int) -> tuple[Floats, Floats]:
    rng = np.random.default_rng(seed)
    eda = np.repeat([1.0, 3.0, 5.0, 7.0], 4 * CONDITION_S) + 0.02 * rng.normal(size=16 * CONDITION_S)
    return eda, np.concatenate([pulse(rate, CONDITION_S, rng) for rate in (60, 60, 96, 96)])


def write_e4(path: Path, eda: Floats, ppg: Floats, start: object = START, tags: str = "") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, rate, samples in (("EDA.csv", 4, eda), ("BVP.csv", 64, ppg)):
            archive.writestr(name, "\n".join([str(start), f"{rate}.000000", *(f"{x:.5f}" for x in samples), ""]))
        archive.writestr("tags.csv", tags)


def write_dataset(root: Path, name: str = "lab", people: int = 4, seed: int = 0) -> Path:
    """Writes root/data/NAME/ and returns root/datasets/NAME.yaml."""
    names, lines = [f"P{number}" for number in range(1, people + 1)], ["person,start,end,condition"]
    for number, person in enumerate(names):
        write_e4(root / "data" / name / f"{person}.zip", *made_up_signals(seed + number))
        for place, condition in enumerate(CONDITIONS):
            lines.append(f"{person},{place * CONDITION_S},{(place + 1) * CONDITION_S},{condition}")
    (root / "data" / name / "intervals.csv").write_text("\n".join(lines) + "\n")
    manifest = root / "datasets" / f"{name}.yaml"
    manifest.parent.mkdir(exist_ok=True)
    manifest.write_text(MANIFEST.format(name=name, people=", ".join(names)))
    return manifest


def edit(path: Path, old: str, new: str) -> None:
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


class Spy:
    """An estimator that keeps what it was shown, and always answers 0."""

    shown: ClassVar[list[tuple[Any, Indices, Any]]] = []

    def fit(self, values: Any, labels: Indices) -> Self:
        self.training = (values, labels)
        return self

    def predict(self, values: Any) -> Indices:
        self.shown.append((*self.training, values))
        return np.zeros(len(values), dtype=np.intp)
