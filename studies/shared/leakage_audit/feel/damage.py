"""The rule by which segments and recordings are left out. It never sees a label."""

import numpy as np

from ..arrays import Floats

MOST_AT_ONE_VALUE = 0.9
MOST_EDA_AT_ZERO = 0.1
PLAUSIBLE_BEATS_A_MINUTE = (30, 220)
MOST_DAMAGED_SEGMENTS = 0.5


def signal_damage(eda: Floats, ppg: Floats) -> str | None:
    if not (np.isfinite(eda).all() and np.isfinite(ppg).all()):
        return "missing_samples"
    if np.mean(eda == 0) > MOST_EDA_AT_ZERO:
        return "no_skin_contact"
    if any(np.unique_counts(samples).counts.max() > MOST_AT_ONE_VALUE * len(samples) for samples in (eda, ppg)):
        return "flat_signal"
    return None


def pulse_damage(beats: int, length_s: float) -> str | None:
    fewest, most = PLAUSIBLE_BEATS_A_MINUTE
    return None if fewest <= 60 * beats / length_s <= most else "implausible_pulse"


def recording_damage(by_segment: list[str]) -> str | None:
    """`by_segment` holds each segment's damage, and is empty text for a sound one."""
    if not by_segment:
        return "no labelled interval is as long as a segment"
    found = [damage for damage in by_segment if damage]
    if len(found) > MOST_DAMAGED_SEGMENTS * len(by_segment):
        return f"{len(found)} of its {len(by_segment)} segments are damaged ({', '.join(sorted(set(found)))})"
    return None
