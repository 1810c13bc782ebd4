"""Small made-up inputs for the leakage audit, with known answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from leakage_audit.arrays import Floats
from leakage_audit.parameters import Parameters
from leakage_audit.windows import Block, Layout

STUDY = Path(__file__).resolve().parents[2] / "studies" / "F320"
QUICK = Parameters(trees=5, folds=3, shifts=(0,), control_draws=2, permutations=2, bootstrap_draws=50)
QUICK_FLAGS = ["--trees=3", "--folds=2", "--control-draws=2", "--permutations=1", "--jobs=1"]
SENSORS = ["ECG", "EDA", "EMG", "TEMP", "XYZ", "XYZ", "XYZ", "RESPIRATION"]
BLOCKS = ("baseline", "stress", "fun")


def small_layout(people: int = 4, windows: int = 10) -> Layout:
    return Layout.from_blocks(
        Block(f"P{person}", name, name == "stress", windows, 1000 * place)
        for person in range(1, people + 1)
        for place, name in enumerate(BLOCKS)
    )


def small_table(people: int = 4, windows: int = 10) -> pd.DataFrame:
    """`signal` parts the labels cleanly in everyone; `noise_a` and `noise_b` only mark the block."""
    layout, rng = small_layout(people, windows), np.random.default_rng(1)
    columns = {"person": layout.person, "block": layout.block, "time": layout.start_s, "label": layout.label * 1}
    table = pd.DataFrame(columns)
    table["signal"] = 10 * layout.label + rng.normal(size=len(layout))
    for name in ("noise_a", "noise_b"):
        table[name] = rng.normal(size=3 * people)[layout.block_number] + 0.1 * rng.normal(size=len(layout))
    return table.round(4)


def questionnaire_text(person: str = "S2", nervous: int = 3) -> str:
    """Baseline is 10 to 160 s, stress 170 to 320 s and amusement 330 to 480 s. STAI rises by 7 + `nervous`."""
    rows = [
        f"# Subj;{person}",
        "# ORDER;Base;TSST;Medi 1;Fun;Medi 2;sRead",
        "# START;0.1;2.5;8.05;5.3;10;2.41",
        "# END;2.4;5.2;9;8;11.07;2.49",
        "",
        "# STAI;4;1;1;4;1;4",
        f"# STAI;2;{nervous};2;2;2;2",
        *["# STAI;3;1;1;3;1;3"] * 3,
        "",
        "# DIM;7;2",
        "# DIM;3;8",
        *["# DIM;6;4"] * 3,
    ]
    return "".join(row + ";" * (9 - row.count(";")) + "\r\n" for row in rows)


def respiban_header(rate: int = 100, sensors: list[str] = SENSORS) -> str:
    device = {"sensor": sensors, "sampling rate": rate, "resolution": [16] * 8}
    return f"# OpenSignals Text File Format\n# {json.dumps({'00:00': device})}\n# EndOfHeader\n"


def pulses(time_s: Floats, at_s: Floats, width_s: float) -> Floats:
    nearest = at_s[np.searchsorted((at_s[1:] + at_s[:-1]) / 2, time_s)]
    return np.exp(-(((time_s - nearest) / width_s) ** 2))


def write_person(folder: Path, number: int) -> None:
    """Eight minutes at 100 Hz. Under stress the heart goes from 60 to 90 + `number`, and EDA rises by `number`."""
    rng, time_s = np.random.default_rng(number), np.arange(48_000) / 100
    stress = (time_s >= 165) & (time_s < 325)
    beats = np.cumsum(np.where(stress, 90 + number, 60) / 60 / 100)
    beats_s = time_s[np.flatnonzero(np.diff(beats // 1))]
    counts = np.column_stack(
        [
            np.arange(len(time_s)),
            np.zeros(len(time_s)),
            32768 + 20000 * pulses(time_s, beats_s + rng.normal(0, 0.01, len(beats_s)), 0.015),
            (2 + number * stress) * 0.12 / 3 * 65536,
            rng.normal(32768, 200, len(time_s)),
            rng.normal(29000, 10, len(time_s)),
            *(rng.normal(level, 50, len(time_s)) for level in (38000, 33000, 33000)),
            32768 + 3000 * np.sin(2 * np.pi * np.cumsum(np.where(stress, 30 - 2 * number, 12) / 60 / 100)),
        ]
    )
    person = f"S{number}"
    (folder / person).mkdir(parents=True)
    (folder / person / f"{person}_quest.csv").write_bytes(questionnaire_text(person, nervous=number - 1).encode())
    (folder / person / f"{person}.pkl").write_bytes(b"never opened")
    with (folder / person / f"{person}_respiban.txt").open("w", newline="") as file:
        file.write(respiban_header())
        np.savetxt(file, counts.round().astype(int), "%d", delimiter="\t", newline="\t\r\n")
