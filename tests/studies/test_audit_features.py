"""The twenty features, on signals whose values are known by construction."""

from dataclasses import replace

import numpy as np
import pytest
from audit_samples import pulses
from leakage_audit.detectors import find_beats, find_breaths, find_responses
from leakage_audit.features import SENSORS, ChestSignals, heart_features, window_features

RATE = 700
TIME_S = np.arange(90 * RATE) / RATE
BEATS_S = 0.4 + np.cumsum(np.tile([0.7, 0.8], 59))


@pytest.fixture(scope="module")
def chest() -> ChestSignals:
    return ChestSignals(
        rate=RATE,
        ecg_mv=pulses(TIME_S, BEATS_S, 0.012) + 0.4 * pulses(TIME_S, BEATS_S + 0.25, 0.06) + 0.3 * np.sin(TIME_S),
        eda_us=5 + 0.01 * TIME_S,
        emg_mv=0.5 + 0.1 * np.sin(2 * np.pi * 101 * TIME_S),
        temperature_c=34 - 0.002 * TIME_S,
        acceleration_g=np.tile([0.6, 0, -0.8], (len(TIME_S), 1)),
        respiration_percent=4 * np.cos(2 * np.pi * 0.25 * (TIME_S - 2)),
    )


def test_every_feature_has_its_constructed_value(chest: ChestSignals) -> None:
    expected = {
        "ecg_hr": 80,
        "ecg_sdnn": 50.3,
        "ecg_rmssd": 100,
        "ecg_sdnn_rmssd": 0.503,
        "eda_mean": 5.45,
        "eda_sd": 0.6 / 12**0.5,
        "eda_slope": 0.01,
        "eda_responses": 0,
        "resp_breaths": 15,
        "resp_amplitude": 8 * np.sin(0.45 * np.pi),
        "resp_sd": 4 / 2**0.5,
        "acc_magnitude": 1,
        "acc_magnitude_sd": 0,
        "acc_x": 0.6,
        "acc_y": 0,
        "acc_z": -0.8,
        "temp_mean": 33.91,
        "temp_slope": -0.002,
        "emg_rms": 0.1 / 2**0.5,
        "emg_p90": 0.1 * np.sin(0.45 * np.pi),
    }
    assert window_features(chest, [15], 60).iloc[0].to_dict() == pytest.approx(expected, rel=0.003, abs=1e-9)


def test_an_undefined_temperature_spoils_only_its_own_windows(chest: ChestSignals) -> None:
    spoilt = replace(chest, temperature_c=np.where(TIME_S == 5, np.nan, chest.temperature_c))
    missing = window_features(spoilt, [0, 15], 60).isna()
    assert tuple(missing.columns[missing.iloc[0]]) == SENSORS["temperature"]
    assert not missing.iloc[1].any()


@pytest.mark.parametrize("level", [0.0, 1.4])
def test_a_flat_line_holds_no_events(level: float) -> None:
    flat = np.full(len(TIME_S), level)
    assert [len(find(flat, RATE)) for find in (find_beats, find_breaths, find_responses)] == [0, 0, 0]


def test_one_artefact_does_not_hide_the_beats_around_it(chest: ChestSignals) -> None:
    jolted = chest.ecg_mv + 20 * pulses(TIME_S, BEATS_S[[50]], 0.012)
    assert find_beats(jolted, RATE) / RATE == pytest.approx(BEATS_S, abs=0.003)


def test_the_pause_between_slow_breaths_is_no_breath() -> None:
    breaths_s = np.arange(5.0, 90, 10)
    found = find_breaths(pulses(TIME_S, breaths_s, 1) - 0.2 * pulses(TIME_S, breaths_s + 2, 1), RATE)
    assert found / RATE == pytest.approx(breaths_s, abs=0.2)


def test_responses_are_counted_and_ripples_and_drift_are_not() -> None:
    eda = 5 + 0.3 * pulses(TIME_S, np.array([10.0, 25.0]), 1.5) + 0.02 * pulses(TIME_S, np.array([40.0]), 1.5)
    eda += np.interp(TIME_S, [45, 80, 90], [0, 1, 0.9]) + np.random.default_rng(0).normal(0, 0.02, len(TIME_S))
    assert find_responses(eda, RATE) / RATE == pytest.approx([10, 25], abs=0.2)


def test_a_gap_in_the_beats_is_no_interval() -> None:
    beats_s = np.cumsum([0.0, *[0.7, 0.8] * 15, 5, *[0.7, 0.8] * 15])
    assert heart_features(beats_s, 60) == pytest.approx((80, 50.42, 100, 0.5042), rel=1e-3)
    assert np.isnan(heart_features(beats_s[:20], 60)).all()
