"""The whole command on a small slice. Real recordings are scored only with shuffled labels."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from feel_fixtures import STUDY, write_dataset
from leakage_audit.feel.cli import main

SLICE = {
    "segment_s": 30,
    "bootstrap_draws": 100,
    "shuffle_draws": 20,
    "raw_training_windows": 200,
    "estimators": {
        "forest": {
            "estimator": "sklearn.ensemble:RandomForestClassifier",
            "options": {"n_estimators": 5, "max_features": None},
        },
        "nearest": {"estimator": "sklearn.neighbors.KNeighborsClassifier", "options": {"n_neighbors": 1}},
    },
    "loso": [{"datasets": ["lab"], "tasks": ["arousal"]}, {"datasets": ["lab"], "models": ["forest"]}],
    "low_data": [{"datasets": ["lab"], "tasks": ["arousal"], "models": ["forest"]}],
    "lodo": [{"tasks": ["arousal"], "models": ["forest"]}],
    "compare_scaling": [{"datasets": ["lab"], "tasks": ["arousal"], "models": ["forest", "majority"]}],
    "planted": [{"datasets": ["lab"], "tasks": ["arousal"], "signals": ["eda"], "models": ["forest"]}],
    "shuffled": [{"datasets": ["lab"], "tasks": ["quadrants"], "signals": ["eda"], "models": ["forest"]}],
}


def flags(root: Path, out: str) -> list[str]:
    return [f"--manifests={root / 'datasets'}", f"--data={root / 'data'}", f"--out={root / out}"]


@pytest.fixture(scope="module")
def root(tmp_path_factory: pytest.TempPathFactory) -> Path:
    root = tmp_path_factory.mktemp("feel")
    write_dataset(root, "lab", people=4)
    write_dataset(root, "field", people=2, seed=100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FINDINGS_PARAMETERS", json.dumps(SLICE))
        assert main([*flags(root, "one.json"), "--jobs=1", "--quiet"]) == 0
    return root


@pytest.fixture(scope="module")
def result(root: Path) -> Any:
    return json.loads((root / "one.json").read_text())


def test_the_slice_finds_what_was_built_in(result: Any) -> None:
    arousal = result["loso"]["lab"]["arousal"]
    assert set(arousal["both"]) == {"majority", "forest", "lda", "mlp", "raw_mlp", "nearest"}
    assert arousal["both"]["forest"]["f1_by_person"] == {"P1": 1, "P2": 1, "P3": 1, "P4": 1}
    assert min(arousal["ppg"][model]["f1"] for model in ("forest", "lda", "mlp", "nearest")) > 0.9
    assert arousal["eda"]["raw_mlp"]["f1"] > 0.9
    majority = arousal["eda"]["majority"]
    assert (majority["f1"], majority["accuracy"], majority["feel_f1"], majority["kappa"]) == (0.333333, 0.5, 0, 0)
    assert majority["metric_gap"] == {"mean": -0.333333, "interval": [-0.333333, -0.333333]}
    # The skin's level tells all four quadrants apart; the pulse knows nothing of valence.
    assert result["loso"]["lab"]["quadrants"]["eda"]["forest"]["f1"] > 0.9
    assert result["loso"]["lab"]["valence"]["ppg"]["forest"]["f1"] < 0.75
    assert set(result["datasets"]["lab"]["tasks"]["quadrants"]["classes"].values()) == {8}


def test_the_slice_runs_every_analysis(result: Any) -> None:
    low_data = result["low_data"]["lab"]["arousal"]["both"]["forest"]
    assert list(low_data) == ["percent_5", "percent_25", "percent_50"]
    assert low_data["percent_50"]["f1"] > 0.8
    lodo = {name: found["arousal"]["ppg"]["forest"] for name, found in result["lodo"].items()}
    assert (lodo["field"]["f1"], lodo["lab"]["f1"], lodo["all"]["f1"], lodo["all"]["folds"]) == (1, 1, 1, 2)
    compared = result["scaling"]["lab"]["arousal"]["both"]["forest"]
    assert compared["scaling_gap"]["mean"] == pytest.approx(
        compared["own"]["f1"] - compared["training"]["f1"], abs=1e-5
    )
    assert abs(result["gaps"]["lab"]["all"]["metric_gap"]["mean"]) < 0.02
    assert result["planted"]["lab"]["arousal"]["eda"]["forest"]["present"]["f1"] > 0.9
    control = result["shuffled"]["lab"]["quadrants"]["eda"]["forest"]
    assert (control["usable"], control["p"]) == (True, 0.047619)
    assert abs(control["kappa"]) < 0.15


def test_the_script_gives_the_same_bytes_with_two_workers_and_a_cold_cache(root: Path) -> None:
    command = [sys.executable, "analysis/evaluate.py", *flags(root, "two.json"), "--jobs=2", f"--cache={root / 'cold'}"]
    environment = os.environ | {"FINDINGS_PARAMETERS": json.dumps(SLICE)}
    done = subprocess.run(command, cwd=STUDY, env=environment, capture_output=True, text=True, check=True)
    assert "lab: 4 people, 32 segments" in done.stderr
    assert "leave one subject out: 100%" in done.stderr
    assert (root / "two.json").read_bytes() == (root / "one.json").read_bytes()
    assert str(root) not in (root / "two.json").read_text()


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ("{", "Invalid JSON"),
        ('{"sead": 1}', "sead is not a known key"),
        ('{"datasets": ["lob"]}', "datasets names lob, which does not exist"),
        ('{"planted": [{"models": ["tree"]}]}', "models names tree, which does not exist"),
        ('{"raw_samples": 500}', "longer than a segment"),
        ('{"estimators": {"net": {"estimator": "nowhere:Net"}}}', "nowhere:Net cannot be built"),
    ],
)
def test_bad_parameters_exit_1(
    root: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str], parameters: str, message: str
) -> None:
    monkeypatch.setenv("FINDINGS_PARAMETERS", parameters)
    assert main(flags(root, "never.json")) == 1
    assert message in capsys.readouterr().err
    assert not (root / "never.json").exists()


def test_a_slice_of_the_real_recordings(shared_data: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    parameters = {"labels": "shuffled", "people": 2, "tasks": ["arousal"], "signals": ["both"], "models": ["lda"]}
    parameters["datasets"], parameters["shuffled"] = ["wesad", "physionet_stress"], []
    monkeypatch.setenv("FINDINGS_PARAMETERS", json.dumps(parameters))
    monkeypatch.chdir(STUDY)
    out = tmp_path / "real.json"
    assert main([f"--data={shared_data}", f"--cache={tmp_path}", f"--out={out}", "--jobs=1", "--quiet"]) == 0
    result = json.loads(out.read_text())
    physionet = result["datasets"]["physionet_stress"]
    # By their tags, S01 has 4 + 7 + 5 resting minutes and S03 has 3 + 4 + 4; each has 1 + 2 minutes of tasks.
    assert physionet["tasks"]["arousal"]["classes"] == {"low": 27, "high": 6}
    assert [entry["person"] for entry in physionet["left_out"]["recordings"]] == ["S02", "f07", "f14", "f14"]
    assert list(result["loso"]["wesad"]["arousal"]["both"]["lda"]["f1_by_person"]) == ["S2", "S3"]
    assert result["lodo"]["all"]["arousal"]["both"]["lda"]["folds"] == 2
