"""Known answers on real recordings. Run with -s to print the figures that docs/leakage-audit.md quotes."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from audit_samples import STUDY
from leakage_audit.arrays import Floats
from leakage_audit.detectors import find_beats, find_breaths
from leakage_audit.splits import time_block_folds
from leakage_audit.wesad.protocol import condition_blocks
from leakage_audit.wesad.questionnaire import Questionnaire, read_questionnaire
from leakage_audit.wesad.respiban import read_respiban
from leakage_audit.windows import Layout
from scipy.signal import resample_poly


@pytest.fixture(scope="module")
def questionnaires(shared_data: Path) -> list[Questionnaire]:
    return [read_questionnaire(path) for path in sorted(shared_data.glob("wesad/S*/S*_quest.csv"))]


@pytest.fixture(scope="module")
def layout(questionnaires: list[Questionnaire]) -> Layout:
    return Layout.from_blocks(block for answers in questionnaires for block in condition_blocks(answers))


def test_the_questionnaires_give_the_published_windows(layout: Layout) -> None:
    assert pd.Series(layout.block).value_counts().to_dict() == {"baseline": 1146, "stress": 634, "amusement": 342}
    assert layout.label.mean() == json.loads((STUDY / "results/first.json").read_text())["sample"]["stress_share"]


def test_the_questionnaires_give_the_published_rise_in_anxiety(questionnaires: list[Questionnaire]) -> None:
    rises = {answers.person: answers.stai_rise for answers in questionnaires}
    assert (len(rises), rises["S2"], rises["S3"], rises["S14"]) == (15, 10, 11, 5)
    assert np.mean(list(rises.values())) == pytest.approx(7.733, abs=5e-4)


def test_time_blocks_test_as_many_pairs_as_the_published_auc_implies(layout: Layout) -> None:
    """An AUC is a count of pairs over positives times negatives, so its denominator checks the split."""
    ((_, test),) = time_block_folds(layout, 37.5)
    assert (layout.label[test].sum(), (~layout.label[test]).sum()) == (277, 665)
    for model in json.loads((STUDY / "results/first.json").read_text())["auc"].values():
        assert Fraction(model["time_blocks"]["pooled"]).limit_denominator(10**6).denominator == 277 * 665


def test_the_real_chest_header_is_read(shared_data: Path, tmp_path: Path) -> None:
    header = (shared_data / "wesad/S2_respiban_header_only.txt").read_bytes()
    (tmp_path / "chest.txt").write_bytes(header.rstrip() + b"\n0\t0\t1\t2\t3\t4\t5\t6\t7\t8\t\n")
    recording = read_respiban(tmp_path / "chest.txt")
    assert (recording.rate, recording.counts.tolist()) == (700, [[1, 2, 3, 4, 5, 6, 7, 8]])


def first_lead_mv(path: Path) -> Floats:
    """Format 212 packs two 12-bit samples into three bytes."""
    packed = np.fromfile(path, np.uint8).reshape(-1, 3).astype(np.float64)
    return (packed[:, 0] + 256 * (packed[:, 1] % 16) - 1024) / 200


@pytest.mark.parametrize(("rate", "polarity"), [(360, 1), (700, 1), (700, -1)])
def test_beats_of_mit_bih_record_100(shared_data: Path, rate: int, polarity: int) -> None:
    ecg = polarity * resample_poly(first_lead_mv(shared_data / "mitbih/100.dat"), rate, 360, padtype="line")
    marked_s = pd.read_csv(shared_data / "mitbih/100_beats.csv")["sample"].to_numpy() / 360
    found_s = find_beats(ecg, rate) / rate
    errors_s = np.abs(marked_s[:, None] - found_s)
    nearest_s = errors_s.min(axis=1)
    matched = len(set(errors_s.argmin(axis=1)[nearest_s <= 0.15]))
    print(
        f"\n{rate} Hz: {matched} of {len(marked_s)} marked, {len(found_s)} found, {1000 * nearest_s.mean():.1f} ms off"
    )
    assert matched / len(marked_s) >= 0.995
    assert matched / len(found_s) >= 0.995
    assert nearest_s.mean() < 0.005


def test_breath_counts_on_bidmc(shared_data: Path) -> None:
    rate, counts = 125, []
    for record in range(1, 6):
        signals = pd.read_csv(shared_data / f"bidmc/bidmc_0{record}_Signals.csv.gz", skipinitialspace=True)
        marks = pd.read_csv(shared_data / f"bidmc/bidmc_0{record}_Breaths.csv", skipinitialspace=True)
        sources = [find_breaths(signals["RESP"].to_numpy(), rate), *marks.to_numpy(dtype=float).T]
        for start in range(0, len(signals) - 60 * rate + 1, 15 * rate):
            counts.append([((at >= start) & (at < start + 60 * rate)).sum() for at in sources])
    found, first, second = np.transpose(counts)
    for name, error in {"first": found - first, "second": found - second, "between them": first - second}.items():
        size = np.abs(error)
        print(f"\n{name}: {size.mean():.2f}, bias {error.mean():+.2f}, worst {size.max()}, {(size <= 1).mean():.1%}")
    assert len(counts) == 145
    assert max(np.abs(found - first).mean(), np.abs(found - second).mean()) < 0.15
    assert max(np.abs(found - first).max(), np.abs(found - second).max()) <= 1
