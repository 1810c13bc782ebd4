"""Find heartbeats, breaths and skin conductance responses. Each detector returns sample numbers."""

import numpy as np
from scipy import ndimage, signal

from .arrays import Floats, Indices

QRS_BAND_HZ = (8, 20)
QRS_WIDTH_S = 0.1
SHORTEST_BEAT_S = 0.25
FAINTEST_QRS_MV = 0.005
# A lower edge near the breathing rate turns the pause between slow breaths into a peak.
BREATH_BAND_HZ = (0.05, 0.7)
SHORTEST_BREATH_S = 1.0
SMALLEST_RESPONSE_US = 0.05
SLOWEST_RESPONSE_S = 10.0


def zero_phase_filter(samples: Floats, rate: float, band_hz: float | tuple[float, float]) -> Floats:
    """A second-order Butterworth run both ways: band-pass for two frequencies, low-pass for one."""
    kind, lowest_hz = ("bandpass", band_hz[0]) if isinstance(band_hz, tuple) else ("lowpass", band_hz)
    sections = signal.butter(2, band_hz, kind, fs=rate, output="sos")
    # scipy's default padding is a few samples, far shorter than these filters take to settle.
    padding = min(len(samples) - 1, round(2 * rate / lowest_hz))
    return np.asarray(signal.sosfiltfilt(sections, samples, padtype="even", padlen=padding))


def find_beats(ecg_mv: Floats, rate: float) -> Indices:
    """R peaks: bursts in the QRS band that reach 40% of the height of the beats around them."""
    qrs = zero_phase_filter(ecg_mv, rate, QRS_BAND_HZ)
    width = round(QRS_WIDTH_S * rate)
    envelope = np.sqrt(ndimage.uniform_filter1d(qrs**2, width).clip(min=0))
    threshold = np.maximum(0.4 * _typical_peak(envelope, rate, period_s=2), FAINTEST_QRS_MV)
    bursts = signal.find_peaks(envelope, height=threshold, distance=round(SHORTEST_BEAT_S * rate))[0]
    if not len(bursts):
        return np.empty(0, dtype=np.intp)
    around = (bursts[:, None] + np.arange(-width // 2, width // 2 + 1)).clip(0, len(qrs) - 1)
    shapes = qrs[around]
    # One polarity for the whole recording, or the mark would hop between R and S and inflate the variability.
    polarity = 1 if np.median(shapes.max(axis=1) + shapes.min(axis=1)) >= 0 else -1
    return np.asarray(around[np.arange(len(bursts)), (polarity * shapes).argmax(axis=1)])


def find_breaths(respiration: Floats, rate: float) -> Indices:
    """Peaks of the breathing band that stand out by 30% of the depth of the breaths around them."""
    wave = zero_phase_filter(respiration, rate, BREATH_BAND_HZ)
    depth = _typical_peak(wave, rate, period_s=8) + _typical_peak(-wave, rate, period_s=8)
    # The floor keeps the filter's rounding error on a flat line from counting as breaths.
    prominence = np.maximum(0.3 * depth, 1e-6 * np.abs(respiration).max())
    peaks = signal.find_peaks(wave, prominence=prominence, distance=round(SHORTEST_BREATH_S * rate))[0]
    return np.asarray(peaks)


def find_responses(eda_us: Floats, rate: float) -> Indices:
    """Peaks that rise far enough, and quickly enough to be no drift, from the trough before them."""
    smooth = zero_phase_filter(eda_us, rate, 1.0)
    peaks = signal.find_peaks(smooth)[0]
    # A rise begins at the last sample that is not above the one before it.
    not_rising = np.flatnonzero(np.diff(smooth, prepend=np.inf) <= 0)
    troughs = not_rising[np.searchsorted(not_rising, peaks) - 1]
    large = smooth[peaks] - smooth[troughs] >= SMALLEST_RESPONSE_US
    return np.asarray(peaks[large & (peaks - troughs <= SLOWEST_RESPONSE_S * rate)])


def _typical_peak(samples: Floats, rate: float, period_s: float) -> Floats:
    """For each sample, the median of the maxima of seven periods around it, which one artefact cannot move."""
    period = round(period_s * rate)
    maxima = np.maximum.reduceat(samples, np.arange(0, len(samples), period))
    return np.repeat(ndimage.median_filter(maxima, 7, mode="mirror"), period)[: len(samples)]
