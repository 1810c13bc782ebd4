"""Manifests, recordings, intervals, labels and the rule for damage."""

import gzip
import zipfile
from pathlib import Path

import numpy as np
import pytest
from feel_fixtures import START, STUDY, edit, made_up_signals, pulse, write_dataset, write_e4
from leakage_audit.errors import InputError
from leakage_audit.feel import cache, features
from leakage_audit.feel.datasets import Dataset, load_datasets
from leakage_audit.feel.e4 import read_e4
from leakage_audit.feel.intervals import Interval, IntervalReader
from leakage_audit.feel.labels import label_interval
from leakage_audit.feel.manifest import Manifest, SignalFile
from leakage_audit.feel.manifest_file import read_manifest
from leakage_audit.feel.parameters import Parameters
from leakage_audit.feel.segments import Sampling, measure_segments, segment_starts
from leakage_audit.feel.signals import Recording, Signal, read_signal
from leakage_audit.feel.sources import find_sources

E4_TABLE = "{from: table, file: intervals.csv, person: person}"


def load(manifest: Path) -> Dataset:
    data = manifest.parents[1] / "data"
    return load_datasets({manifest: read_manifest(manifest)}, Parameters(), data, data / ".cache")[manifest.stem]


def first_intervals(path: Path, data: Path) -> tuple[Manifest, list[Interval], float]:
    """The first person's intervals, and when their recording began."""
    manifest = read_manifest(path)
    source = find_sources(manifest, path, data)[0][0]
    recording = source.read()
    return manifest, IntervalReader().read(source, recording), recording.start_s


def spans(path: Path, data: Path) -> list[tuple[str, float, float]]:
    _, intervals, zero_s = first_intervals(path, data)
    return [(one.condition, round(one.start_s - zero_s, 3), round(one.end_s - zero_s, 3)) for one in intervals]


@pytest.fixture
def manifest(tmp_path: Path) -> Path:
    return write_dataset(tmp_path, people=2)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("credit:", "credits:", "lab.yaml:2: error: credits is not a known key"),
        ('"{person}.zip"', "{person}.zip", "lab.yaml:6: error: this is not valid YAML"),
        ("  valence:", "  arousal:", "lab.yaml:10: error: this is not valid YAML: arousal is given twice"),
        ("P1, P2", "P1, p1", "lab.yaml:5: error: recordings.0: `people` lists p1 twice"),
        ("low: [bored, calm]", "low: [bored, afraid]", "lab.yaml:9: error: labels.arousal: afraid is listed twice"),
        ("from: table", "from: tabel", "lab.yaml:7: error: recordings.0.intervals"),
        ("P1, P2", "P1, P3", "P3.zip: error: there is no such recording"),
        ("labels:", "damaged: {P9: wet}\nlabels:", "`damaged` lists P9"),
        ("folder: lab", "folder: elsewhere", "elsewhere: error: there is no such folder"),
        (", person: person", "", "intervals.csv:6: error: bored starts before bored ends"),
    ],
)
def test_a_faulty_manifest_is_located(manifest: Path, old: str, new: str, message: str) -> None:
    edit(manifest, old, new)
    with pytest.raises(InputError) as caught:
        load(manifest)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("P1,60,120,calm", "P1,60,120,clam", ":3: error: the condition 'clam' has no arousal"),
        ("P1,60,120", "P1,1:00,120", ":3: error: start is '1:00', which is not a number"),
        ("P1,60,120", "P1,60,", ":3: error: end is missing"),
        ("P1,60,120", "P1,60,50", ":3: error: calm does not end after it starts"),
        ("P1,60,120", ",60,120", ":3: error: person is empty"),
        ("P1,60,120,calm", "P1,60,120", ":3: error: this row has 3 cells"),
        ("start", "begin", ":1: error: there is no column 'start'"),
    ],
)
def test_a_faulty_table_is_located(manifest: Path, tmp_path: Path, old: str, new: str, message: str) -> None:
    edit(tmp_path / "data/lab/intervals.csv", old, new)
    with pytest.raises(InputError) as caught:
        load(manifest)
    assert "intervals.csv" + message in str(caught.value)


def test_a_spreadsheets_table_with_offsets_and_ratings(manifest: Path, tmp_path: Path) -> None:
    folder = tmp_path / "data/lab"
    text = "\ufeffMy study\r\n\r\nCondition;Person;Start;End\r\nCalm;p1;70;130\r\n;;;\r\nbored;P1;0,5;60\r\n"
    (folder / "intervals.csv").write_bytes(text.encode())
    (folder / "offsets.csv").write_text("person;seconds\nP1;100,25\n")
    (folder / "felt.csv").write_text(";bored;calm\nP1;5;NA\n")
    edit(manifest, "labels:", 'decimal: ","\nlabels:\n  felt: {rating: felt, high_above: 4}')
    edit(manifest, "    e4:", "    offsets: {file: offsets.csv}\n    ratings: {felt: felt.csv}\n    trim_s: 2\n    e4:")
    assert spans(manifest, tmp_path / "data") == [("bored", 102.75, 158.25), ("Calm", 172.25, 228.25)]
    parsed, intervals, _ = first_intervals(manifest, tmp_path / "data")
    assert [label_interval(interval, parsed) for interval in intervals] == [
        {"felt": 1, "arousal": 0, "valence": 0, "quadrants": 0},
        {"felt": -1, "arousal": 0, "valence": 1, "quadrants": 1},
    ]


def test_labels_by_the_second_break_at_changes_and_gaps(manifest: Path, tmp_path: Path) -> None:
    labels = {0: "calm", 1: "calm", 2: "afraid", 3: "afraid", 4: "", 5: "afraid", 20: "afraid", 21: "afraid"}
    text = "t,condition\n" + "".join(f"{START + second},{label}\n" for second, label in labels.items())
    (tmp_path / "data/lab/P1.csv.gz").write_bytes(gzip.compress(text.encode()))
    edit(manifest, E4_TABLE, '{from: samples, file: "{person}.csv.gz", time: t, clock: absolute}')
    assert spans(manifest, tmp_path / "data") == [
        ("calm", 0, 2),
        ("afraid", 2, 4),
        ("afraid", 5, 6),
        ("afraid", 20, 22),
    ]


def test_tags_written_as_dates(manifest: Path, tmp_path: Path) -> None:
    tags = "2013-02-20 18:00:10\r\n2013-02-20 18:01:00\r\n2013-02-20 18:03:00\r\n"
    write_e4(tmp_path / "data/lab/P1.zip", *made_up_signals(0), start="2013-02-20 18:00:00", tags=tags)
    edit(manifest, E4_TABLE, "{from: tags, count: 3, between: {calm: [1, 2], afraid: [2, 3]}}")
    assert spans(manifest, tmp_path / "data") == [("calm", 10, 60), ("afraid", 60, 180)]
    edit(manifest, "count: 3", "count: 4")
    with pytest.raises(InputError, match="has 3 tags, not 4"):
        spans(manifest, tmp_path / "data")


def test_an_export_reads_alike_zipped_and_unpacked(tmp_path: Path) -> None:
    write_e4(tmp_path / "a.zip", np.array([0.5, 0.75]), np.array([-1.0, 2.0]))
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "a")
    for found in (read_e4(tmp_path / "a.zip"), read_e4(tmp_path / "a")):
        assert (found.eda.samples.tolist(), found.eda.rate, found.ppg.rate, found.start_s) == (
            [0.5, 0.75],
            4,
            64,
            START,
        )
    edit(tmp_path / "a/EDA.csv", "0.75000", "oops")
    with pytest.raises(InputError, match=r"EDA.csv:4: error: the sample is 'oops'"):
        read_e4(tmp_path / "a")
    (tmp_path / "a.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match="the zip is damaged"):
        read_e4(tmp_path / "a.zip")


def test_a_gap_in_time_stamps_is_missing_data(tmp_path: Path) -> None:
    path = tmp_path / "signal.csv"
    path.write_text("ms,gsr\n1000,1\n1100,\n1250,2\n1500,3\n1750,4\n3000,9\n3250,10\n")
    signal = read_signal(path, SignalFile(file="any", column="gsr", time="ms", time_unit="ms"))
    assert (signal.rate, signal.start_s) == (4, 1)
    np.testing.assert_array_equal(signal.samples, [1, 2, 3, 4, *[np.nan] * 4, 9, 10])


def test_plain_files_at_other_rates_with_one_recording_a_condition(tmp_path: Path) -> None:
    rng, folder = np.random.default_rng(0), tmp_path / "data/plain"
    for person in ("a", "b"):
        (folder / person).mkdir(parents=True)
        for condition, beats in (("rest", 60), ("task", 90)):
            np.savetxt(folder / person / f"{condition}.eda", 2 + 0.01 * rng.normal(size=600))
            np.savetxt(folder / person / f"{condition}.csv", pulse(beats, 60, rng, rate=100), header="bvp", comments="")
    manifest = tmp_path / "datasets/plain.yaml"
    manifest.parent.mkdir()
    manifest.write_text("""
        title: Plain
        credit: Nobody
        folder: plain
        recordings:
          - people: [a, b]
            eda: {file: "{person}/*.eda", rate: 10}
            ppg: {file: "{person}/{recording}.csv", column: bvp, rate: 100}
            intervals: {from: whole, condition: "{recording}"}
        labels:
          arousal: {high: [task], low: [rest]}
    """)
    rows = load(manifest).rows
    assert rows.labels["arousal"].tolist() == [0, 1, 0, 1]
    assert rows.features["ppg"][:, 0] == pytest.approx([60, 90, 60, 90], abs=1.5)
    assert rows.raw["eda"] == pytest.approx(np.full((4, 240), 2), abs=0.05)


def test_features_of_known_signals() -> None:
    time_s = np.arange(240) / 4
    bumps = sum(0.5 * np.exp(-(((time_s - peak) / 1.5) ** 2)) for peak in (10, 30, 50))
    recording = Recording(Signal(2 + 0.01 * time_s + bumps, 4), Signal(pulse(75, 60, np.random.default_rng(0)), 64))
    found = measure_segments(recording, [0, 30], Sampling(60, 4, 64))
    eda = dict(zip(features.EDA_FEATURES, found["eda_features"][0], strict=True))
    ppg = dict(zip(features.PPG_FEATURES, found["ppg_features"][0], strict=True))
    assert (len(eda), len(ppg), found["damage"].tolist()) == (15, 36, ["", "outside_recording"])
    assert eda["tonic_slope"] == pytest.approx(0.01, abs=0.002)
    assert eda["phasic_max"] == pytest.approx(0.38, abs=0.08)
    assert eda["entropy"] == pytest.approx(np.log2(240), abs=0.02)
    assert ppg["mean_rate"] == pytest.approx(75, abs=1)
    assert ppg["MedianNN"] == pytest.approx(800, abs=20)
    assert np.isfinite(found["ppg_features"]).sum() >= 34
    assert segment_starts(10, 189.9, 60) == [10, 70]


def test_whatever_is_left_out_is_listed(tmp_path: Path) -> None:
    manifest, folder = write_dataset(tmp_path, people=4), tmp_path / "data/lab"
    eda, ppg = made_up_signals(10)
    eda[:100], eda[300] = 0, np.nan
    write_e4(folder / "P2.zip", eda, ppg)
    write_e4(folder / "P3.zip", made_up_signals(11)[0], np.where(np.arange(len(ppg)) < 64 * 180, 5.0, ppg))
    (folder / "P4.zip").write_bytes(b"never opened")
    edit(manifest, "labels:", "damaged: {P4: it fell off}\nlabels:")
    edit(folder / "intervals.csv", "P1,180,240", "P1,180,239")
    account = load(manifest).account
    assert (account["people"], account["segments"]) == (2, 5)
    assert account["left_out"] == {
        "recordings": [
            {"person": "P4", "recording": "P4.zip", "reason": "it fell off"},
            {"person": "P3", "recording": "P3.zip", "reason": "3 of its 4 segments are damaged (flat_signal)"},
        ],
        "segments": 2,
        "segments_by_recording": {"P2.zip": {"no_skin_contact": 1, "missing_samples": 1}},
        "short_intervals": {"excited": 1},
    }


def test_one_recording_under_two_names_is_refused(manifest: Path, tmp_path: Path) -> None:
    write_e4(tmp_path / "data/lab/P2.zip", *made_up_signals(0))
    with pytest.raises(InputError, match="lab/P2 has the same samples as lab/P1"):
        load(manifest)


def test_the_cache_follows_samples_and_code(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def measure(seed: int) -> list[float]:
        eda, ppg = made_up_signals(seed)
        found = cache.cached_segments(Recording(Signal(eda, 4), Signal(ppg, 64)), [0], Sampling(60, 4, 64), tmp_path)
        return list(found["eda_features"][0].tolist())

    first = measure(0)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:100])
    assert measure(0) == first
    with monkeypatch.context() as patch:
        patch.delattr(cache, "measure_segments")
        assert measure(0) == first
    assert measure(1) != first
    monkeypatch.setattr(cache, "code_hash", lambda: "edited")
    measure(0)
    assert len(list(tmp_path.iterdir())) == 3


def test_the_shipped_manifests_and_their_tasks() -> None:
    assert {path.stem: read_manifest(path).tasks for path in (STUDY / "datasets").glob("*.yaml")} == {
        "wesad": ["arousal", "valence", "arousal_eevr", "quadrants"],
        "physionet_stress": ["arousal", "valence", "quadrants"],
        "stress_predict": ["arousal"],
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        # S2's baseline runs from 7:08 to 26:32 by the chest device's clock.
        ("wesad", ("baseline", 428 + 1413.766 + 10, 1592 + 1413.766 - 10)),
        ("physionet_stress", ("Baseline", 371, 618)),
        ("stress_predict", ("0", 9, 622)),
    ],
)
def test_real_intervals_lie_on_the_wristbands_clock(
    shared_data: Path, name: str, expected: tuple[str, float, float]
) -> None:
    assert spans(STUDY / "datasets" / f"{name}.yaml", shared_data)[0] == pytest.approx(expected, abs=1e-3)
