"""FEEL's features for rows of any length. No row is left out, so that ways of cutting differ in nothing else."""

import warnings
from collections.abc import Sequence

import numpy as np
from cutting import Span
from leakage_audit.feel import features
from leakage_audit.feel.rows import Matrix
from leakage_audit.feel.signals import Signal

PLANTED_RISE_A_MINUTE = 2.0
"""In microsiemens: far steeper than skin conductance drifts."""


def measure_eda(signal: Signal, spans: Sequence[Span], planted: Sequence[int] | None = None) -> Matrix:
    """`planted` gives each row a class; those of class 1 get a steady rise added to their samples."""
    rate, found = round(signal.rate), []
    with warnings.catch_warnings(action="ignore"):
        for span, rises in zip(spans, planted or [0] * len(spans), strict=True):
            samples = _samples(signal, span)
            samples = samples + rises * PLANTED_RISE_A_MINUTE * np.arange(len(samples)) / rate / 60
            found.append(features.eda_features(features.clean_eda(samples, rate), rate))
    return _defined(found)


def measure_ppg(signal: Signal, spans: Sequence[Span]) -> Matrix:
    rate, found = round(signal.rate), []
    with warnings.catch_warnings(action="ignore"):
        for span in spans:
            samples = features.clean_ppg(_samples(signal, span), rate)
            found.append(features.ppg_features(features.find_pulses(samples, rate), len(samples), rate))
    return _defined(found)


def _samples(signal: Signal, span: Span) -> np.ndarray:
    if (samples := signal.cut(span.start_s, span.length_s)) is None:
        raise ValueError(f"{span} lies outside its recording")
    return samples


def _defined(found: list[np.ndarray]) -> Matrix:
    """As in FEEL, a feature that a row cannot give is zero."""
    return np.nan_to_num(np.array(found, dtype=np.float32), nan=0, posinf=0, neginf=0)
