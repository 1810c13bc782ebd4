"""The 15 EDA and 36 PPG features that FEEL's code lists, of one segment. One that cannot be had is NaN."""

import math
from contextlib import suppress

import neurokit2 as nk
import numpy as np
from scipy import stats

from ..arrays import Floats, Indices

WINSORISED_SHARE = 0.01
EDA_FEATURES = (
    *("kurtosis", "skew", "dynamic_range", "tonic_slope", "variance", "entropy", "absolute_sum", "mean_gradient"),
    *("phasic_max", "phasic_min", "responses_a_minute", "mean_amplitude", "mean_recovery"),
    *("amplitude_a_minute", "recovery_a_minute"),
)
HRV_FEATURES = (
    *("MedianNN", "Prc20NN", "MinNN", "HTI", "TINN", "LF", "VHF", "LFn", "HFn", "LnHF"),
    *("SD1SD2", "CVI", "PSS", "PAS", "PI", "C1d", "C1a", "DFA_alpha1"),
    *(f"MFDFA_alpha1_{part}" for part in ("Width", "Peak", "Mean", "Max", "Delta", "Asymmetry")),
    *("ApEn", "ShanEn", "FuzzyEn", "MSEn", "CMSEn", "RCMSEn", "CD", "HFD", "KFD", "LZC"),
)
PPG_FEATURES = ("beats_a_minute", "mean_rate", *HRV_FEATURES)
# How NeuroKit fails when a segment has too few events for a measure.
TOO_FEW_EVENTS = (ValueError, IndexError, ZeroDivisionError)


def clean_eda(samples: Floats, rate: int) -> Floats:
    return np.asarray(nk.eda_clean(_winsorised(samples), sampling_rate=rate))


def clean_ppg(samples: Floats, rate: int) -> Floats:
    return np.asarray(nk.ppg_clean(_winsorised(samples), sampling_rate=rate))


def find_pulses(ppg: Floats, rate: int) -> Indices:
    with suppress(*TOO_FEW_EVENTS):
        return np.asarray(nk.ppg_findpeaks(ppg, sampling_rate=rate)["PPG_Peaks"])
    return np.empty(0, dtype=np.intp)


def eda_features(eda: Floats, rate: int) -> Floats:
    minutes = len(eda) / rate / 60
    parts = nk.eda_phasic(eda, sampling_rate=rate)
    phasic = parts["EDA_Phasic"].to_numpy()
    amplitudes, recoveries = _responses(phasic, rate)
    found = {
        "kurtosis": stats.kurtosis(eda),
        "skew": stats.skew(eda),
        "dynamic_range": eda.max() / eda.min(),
        "tonic_slope": stats.linregress(np.arange(len(eda)) / rate, parts["EDA_Tonic"]).slope,
        "variance": eda.var(),
        "entropy": stats.entropy(np.abs(eda), base=2),
        "absolute_sum": np.abs(eda).sum(),
        "mean_gradient": np.gradient(eda).mean(),
        "phasic_max": phasic.max(),
        "phasic_min": phasic.min(),
        "responses_a_minute": len(amplitudes) / minutes,
        "mean_amplitude": np.nanmean(amplitudes),
        "mean_recovery": np.nanmean(recoveries),
        "amplitude_a_minute": np.nansum(amplitudes) / minutes,
        "recovery_a_minute": np.nansum(recoveries) / minutes,
    }
    return np.array([found[name] for name in EDA_FEATURES])


def ppg_features(pulses: Indices, samples: int, rate: int) -> Floats:
    variability: dict[str, float] = {}
    for measures in (nk.hrv_time, nk.hrv_frequency, nk.hrv_nonlinear):
        with suppress(*TOO_FEW_EVENTS):
            variability |= measures(pulses, sampling_rate=rate).iloc[0].to_dict()
    mean_rate = nk.signal_rate(pulses, sampling_rate=rate, desired_length=samples).mean()
    hrv = [variability.get(f"HRV_{name}", math.nan) for name in HRV_FEATURES]
    return np.array([60 * len(pulses) * rate / samples, mean_rate, *hrv], dtype=float)


def _responses(phasic: Floats, rate: int) -> tuple[Floats, Floats]:
    """Each skin conductance response's amplitude, and its time to half recovery."""
    with suppress(*TOO_FEW_EVENTS):
        _, found = nk.eda_peaks(phasic, sampling_rate=rate)
        return np.asarray(found["SCR_Amplitude"], dtype=float), np.asarray(found["SCR_RecoveryTime"], dtype=float)
    return np.empty(0), np.empty(0)


def _winsorised(samples: Floats) -> Floats:
    return np.asarray(stats.mstats.winsorize(samples, limits=(WINSORISED_SHARE, WINSORISED_SHARE)))
