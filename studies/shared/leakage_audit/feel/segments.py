"""Cut a recording into segments of one length, and measure each by itself."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.signal import resample_poly

from ..arrays import Floats
from .damage import pulse_damage, signal_damage
from .signals import Recording

Measurements = dict[str, NDArray[Any]]
"""`damage` has an entry for every segment. The `MEASURED` arrays have a row for every sound one."""

MEASURED = ("eda_features", "ppg_features", "eda_raw", "ppg_raw")


class Sampling(NamedTuple):
    segment_s: int
    eda_hz: int
    ppg_hz: int


def segment_starts(start_s: float, end_s: float, segment_s: int) -> list[float]:
    """End to end, dropping the remainder: many features depend on length, which could then give the label away."""
    return [start_s + index * segment_s for index in range(int(round(end_s - start_s, 3) // segment_s))]


def measure_segments(recording: Recording, starts_s: Sequence[float], sampling: Sampling) -> Measurements:
    # NeuroKit warns of every measure that a short segment cannot give; the result counts those instead.
    with warnings.catch_warnings(action="ignore"):
        found = [_measure(recording, start_s, sampling) for start_s in starts_s]
    sound = [arrays for arrays in found if not isinstance(arrays, str)]
    damage = np.array([outcome if isinstance(outcome, str) else "" for outcome in found], dtype=str)
    return {"damage": damage} | {
        name: np.array([arrays[place] for arrays in sound], dtype=np.float32) for place, name in enumerate(MEASURED)
    }


def _measure(recording: Recording, start_s: float, sampling: Sampling) -> tuple[Floats, ...] | str:
    """The `MEASURED` arrays, or what is wrong with the segment."""
    # NeuroKit takes seconds to import, which a warm cache need not pay.
    from . import features

    length_s, eda_hz, ppg_hz = sampling
    eda, ppg = recording.eda.cut(start_s, length_s), recording.ppg.cut(start_s, length_s)
    if eda is None or ppg is None:
        return "outside_recording"
    if damage := signal_damage(eda, ppg):
        return damage
    eda = features.clean_eda(_resampled(eda, length_s * eda_hz), eda_hz)
    ppg = features.clean_ppg(_resampled(ppg, length_s * ppg_hz), ppg_hz)
    pulses = features.find_pulses(ppg, ppg_hz)
    if damage := pulse_damage(len(pulses), length_s):
        return damage
    return features.eda_features(eda, eda_hz), features.ppg_features(pulses, len(ppg), ppg_hz), eda, ppg


def _resampled(samples: Floats, count: int) -> Floats:
    if len(samples) == count:
        return samples
    # The filter's ripple on a large constant level would pass for skin responses.
    level = samples.mean()
    return np.asarray(resample_poly(samples - level, count, len(samples), padtype="line") + level)
