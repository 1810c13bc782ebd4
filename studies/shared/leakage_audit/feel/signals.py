"""Evenly sampled signals, and reading one from a plain file."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..files import read_text
from .manifest import SignalFile
from .tables import Table, parse_number

LONGEST_BRIDGED_GAP = 3
"""In sampling periods. A longer gap between time stamps is missing data."""
SPARSEST_SHARE = 0.01


@dataclass(frozen=True, eq=False)
class Signal:
    samples: Floats
    rate: float
    start_s: float = 0

    @property
    def end_s(self) -> float:
        return self.start_s + len(self.samples) / self.rate

    def cut(self, start_s: float, length_s: float) -> Floats | None:
        """None unless the signal covers all of that time."""
        first, count = round((start_s - self.start_s) * self.rate), round(length_s * self.rate)
        return self.samples[first : first + count] if first >= 0 and first + count <= len(self.samples) else None


@dataclass(frozen=True, eq=False)
class Recording:
    eda: Signal
    ppg: Signal

    @property
    def start_s(self) -> float:
        return min(self.eda.start_s, self.ppg.start_s)

    @property
    def end_s(self) -> float:
        return max(self.eda.end_s, self.ppg.end_s)


def parse_samples(lines: list[str], source: object, decimal: str = ".", first_line: int = 1) -> Floats:
    """One number a line. An empty line could be padding or a lost sample, so it is refused."""
    samples = np.empty(len(lines))
    for index, line in enumerate(lines):
        if not line.strip():
            raise InputError(
                source, "this line is empty", "Remove it, or write NaN for a lost sample.", first_line + index
            )
        samples[index] = parse_number(line.strip(), decimal, source, first_line + index, "the sample")
    return samples


def read_signal(path: Path, form: SignalFile, decimal: str = ".") -> Signal:
    if form.column is None:
        return Signal(parse_samples(read_text(path).rstrip().splitlines(), path, decimal), form.rate or math.nan)
    table = Table(path, [form.column, form.time], decimal)
    samples = table.numbers(form.column)
    if form.time:
        return _evenly_sampled(table.rising_seconds(form.time, form.time_unit), samples, path)
    if len(skips := np.flatnonzero(np.diff([row.line for row in table.rows]) > 1)):
        remedy = "Remove it, or write NaN for a lost sample: without `time`, every row counts."
        raise table.error(int(skips[0]) + 1, "an empty row comes before this one", remedy)
    return Signal(samples, form.rate or math.nan)


def _evenly_sampled(times: Floats, samples: Floats, path: Path) -> Signal:
    # In a table of several signals, the slower ones leave most rows empty.
    times, samples = times[~np.isnan(samples)], samples[~np.isnan(samples)]
    if len(times) < 2:
        raise InputError(path, "holds fewer than two samples", "Check `column` in the manifest.")
    steps = np.diff(times)
    # The mean, since stamps rounded to a millisecond have a biased median step.
    period = float(steps[steps < 1.5 * np.median(steps)].mean())
    count = round((times[-1] - times[0]) / period) + 1
    if len(times) < SPARSEST_SHARE * count:
        raise InputError(path, f"its times jump by {steps.max():g} s", "Mend that time, or split the file there.")
    grid = times[0] + period * np.arange(count)
    even = np.interp(grid, times, samples)
    for gap in np.flatnonzero(steps > LONGEST_BRIDGED_GAP * period):
        even[np.searchsorted(grid, times[gap], "right") : np.searchsorted(grid, times[gap + 1])] = math.nan
    return Signal(even, 1 / period, float(times[0]))
