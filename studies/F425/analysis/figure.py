"""Each row's entropy feature against its length."""

from pathlib import Path

import numpy as np
from leakage_audit.arrays import Floats, Names
from matplotlib.figure import Figure

STYLES = {
    "baseline": ("#0072b2", "o"),
    "stress": ("#d55e00", "^"),
    "meditation": ("#009e73", "s"),
    "amusement": ("#7b4fa3", "D"),
}


def draw_entropy(length_s: Floats, entropy: Floats, conditions: Names, rate: float, path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    lengths = np.linspace(0.9 * length_s.min(), 1.03 * length_s.max())
    axes.plot(lengths, np.log2(lengths * rate), color="0.55", linewidth=1, label="log₂ of the number of samples")
    for condition, (colour, marker) in STYLES.items():
        own = np.char.startswith(conditions, condition)
        axes.scatter(length_s[own], entropy[own], 20, marker=marker, fc="none", ec=colour, lw=0.8, label=condition)
    axes.set(xlabel="Length of the row, seconds", ylabel="Entropy feature, bits")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="lower right")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=200, metadata={"Software": None})
