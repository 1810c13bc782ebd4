"""F320's twenty features of a window of chest signals."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .arrays import Floats, Indices
from .detectors import BREATH_BAND_HZ, find_beats, find_breaths, find_responses, zero_phase_filter

SENSORS = {
    "ecg": ("ecg_hr", "ecg_sdnn", "ecg_rmssd", "ecg_sdnn_rmssd"),
    "eda": ("eda_mean", "eda_sd", "eda_slope", "eda_responses"),
    "respiration": ("resp_breaths", "resp_amplitude", "resp_sd"),
    "acceleration": ("acc_magnitude", "acc_magnitude_sd", "acc_x", "acc_y", "acc_z"),
    "temperature": ("temp_mean", "temp_slope"),
    "emg": ("emg_rms", "emg_p90"),
}
COMBINATIONS = {"physiology": ("ecg", "eda", "temperature"), "motion": ("acceleration", "emg")}
FEATURE_NAMES = [name for names in SENSORS.values() for name in names]
PLAUSIBLE_INTERVAL_S = (0.3, 2.0)


@dataclass(frozen=True, eq=False)
class ChestSignals:
    rate: float
    ecg_mv: Floats
    eda_us: Floats
    emg_mv: Floats
    temperature_c: Floats
    acceleration_g: Floats
    """One row a sample, one column an axis."""
    respiration_percent: Floats


def window_features(chest: ChestSignals, starts_s: Iterable[float], window_s: float) -> pd.DataFrame:
    """One row a window, NaN where a feature cannot be had. Events are found once, in the whole of `chest`."""
    rate = chest.rate
    beats = find_beats(chest.ecg_mv, rate)
    responses = find_responses(chest.eda_us, rate)
    breaths = find_breaths(chest.respiration_percent, rate)
    breathing = zero_phase_filter(chest.respiration_percent, rate, BREATH_BAND_HZ)
    rows = []
    for start_s in starts_s:
        window = slice(round(start_s * rate), round((start_s + window_s) * rate))
        eda, temperature = chest.eda_us[window], chest.temperature_c[window]
        by_sensor = {
            "ecg": heart_features(_inside(beats, window) / rate, window_s),
            "eda": (eda.mean(), eda.std(), _slope(eda, rate), len(_inside(responses, window))),
            "respiration": (
                len(_inside(breaths, window)),
                np.ptp(np.percentile(breathing[window], [5, 95])),
                chest.respiration_percent[window].std(),
            ),
            "acceleration": _motion_features(chest.acceleration_g[window]),
            "temperature": (temperature.mean(), _slope(temperature, rate)),
            "emg": _muscle_features(chest.emg_mv[window]),
        }
        rows.append([value for sensor in SENSORS for value in by_sensor[sensor]])
    return pd.DataFrame(rows, columns=FEATURE_NAMES, dtype=float)


def heart_features(beats_s: Floats, window_s: float) -> tuple[float, ...]:
    """Beats a minute, SDNN and RMSSD in ms, and their ratio; NaN unless plausible intervals fill half the window."""
    intervals = np.diff(beats_s)
    plausible = (intervals >= PLAUSIBLE_INTERVAL_S[0]) & (intervals <= PLAUSIBLE_INTERVAL_S[1])
    kept = intervals[plausible]
    # Intervals on either side of a rejected one are not successive.
    steps = np.diff(intervals)[plausible[:-1] & plausible[1:]]
    if kept.sum() < window_s / 2 or not len(steps):
        return (math.nan,) * 4
    sdnn, rmssd = 1000 * float(kept.std(ddof=1)), 1000 * math.sqrt(np.mean(steps**2))
    return 60 / float(kept.mean()), sdnn, rmssd, sdnn / rmssd if rmssd > 1e-6 else math.nan


def _motion_features(acceleration_g: Floats) -> tuple[float, ...]:
    magnitude = np.linalg.norm(acceleration_g, axis=1)
    return magnitude.mean(), magnitude.std(), *acceleration_g.mean(axis=0)


def _muscle_features(emg_mv: Floats) -> tuple[float, ...]:
    # The amplifier's offset is no muscle activity, and would mark each recording.
    rectified = np.abs(emg_mv - emg_mv.mean())
    return math.sqrt(np.mean(rectified**2)), float(np.percentile(rectified, 90))


def _slope(samples: Floats, rate: float) -> float:
    """The least-squares change a second."""
    time_s = (np.arange(len(samples)) - (len(samples) - 1) / 2) / rate
    return float(np.sum(time_s * (samples - samples.mean())) / np.sum(time_s**2))


def _inside(events: Indices, window: slice) -> Indices:
    return events[np.searchsorted(events, window.start) : np.searchsorted(events, window.stop)]
