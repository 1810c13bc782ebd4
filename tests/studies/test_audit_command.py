"""The command, from a small constructed download or table to a result file."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from audit_samples import QUICK_FLAGS, STUDY, small_table, write_person
from leakage_audit.cli import main
from leakage_audit.errors import InputError
from leakage_audit.parameters import Parameters
from leakage_audit.wesad.download import find_people
from leakage_audit.wesad.questionnaire import read_questionnaire
from leakage_audit.wesad.study import chest_windows

Capture = pytest.CaptureFixture[str]


@pytest.fixture(scope="module")
def download(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("data") / "WESAD"
    for number in (2, 3, 4):
        write_person(folder, number)
    return folder


@pytest.fixture(scope="module")
def result(download: Path) -> dict[str, Any]:
    out = download.parent / "result.json"
    assert main(["wesad", str(download), "--out", str(out), *QUICK_FLAGS, "--shifts", "0", "2", "3", "4"]) == 0
    return dict(json.loads(out.read_text()))


@pytest.fixture
def table_command(tmp_path: Path) -> list[str]:
    small_table().to_csv(tmp_path / "table.csv")
    return ["table", str(tmp_path / "table.csv"), "--out", str(tmp_path / "out.json"), *QUICK_FLAGS]


def key_paths(value: Any, prefix: str = "") -> set[str]:
    if not isinstance(value, dict):
        return {prefix}
    return {path for key, item in value.items() for path in key_paths(item, f"{prefix}/{key}")}


@pytest.mark.parametrize("name", ["first", "second"])
def test_a_result_has_every_published_key(result: dict[str, Any], name: str) -> None:
    published = json.loads((STUDY / f"results/{name}.json").read_text())
    del published["credit"]
    if "by_person" in published:
        published["by_person"] = {person: published["by_person"][person] for person in ("S2", "S3", "S4")}
    assert key_paths(published) <= key_paths(result)


def test_a_result_finds_what_was_built_in(result: dict[str, Any]) -> None:
    assert result["sample"] == {"windows": 63, "people": 3, "stress_share": 1 / 3, "dropped": 0}
    assert result["auc"]["logistic"]["held_out"]["pooled"] == result["sensors"]["ecg"]["logistic"] == 1
    assert result["combined"]["physiology"] == 1 > result["combined"]["motion"]
    assert result["felt"]["stai_rise"] == 9
    assert [result["felt"][name]["rho"] for name in ("eda", "heart_rate", "breathing")] == [1, 1, -1]
    assert "/" not in json.dumps(result)


def test_windows_are_cut_at_the_questionnaire_times(download: Path) -> None:
    files = find_people(download)[0]
    windows = chest_windows({files: read_questionnaire(files.questionnaire)}, Parameters())
    assert windows.layout.start_s[::7].tolist() == [10, 170, 330]
    assert windows.features["ecg_hr"].tolist() == pytest.approx([60] * 7 + [92] * 7 + [60] * 7, abs=0.2)
    assert windows.features["eda_mean"].tolist() == pytest.approx([2] * 7 + [4] * 7 + [2] * 7, abs=0.001)


def test_a_plan_on_the_zip_with_two_workers_gives_the_same_result(
    download: Path, result: dict[str, Any], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    shutil.make_archive(str(tmp_path / "WESAD"), "zip", download.parent, "WESAD")
    out = tmp_path / "earlier.json"
    out.write_text("{}")
    monkeypatch.setenv("FINDINGS_PARAMETERS", json.dumps(result["parameters"]))
    command = [sys.executable, "analysis/audit.py", "wesad", str(tmp_path / "WESAD"), "--out", str(out), "--jobs=2"]
    subprocess.run(command, cwd=STUDY, check=True, capture_output=True)
    assert {**json.loads(out.read_text()), "seconds": None} == {**result, "seconds": None}


def test_a_missing_download_says_where_to_get_it_and_on_what_terms(tmp_path: Path, capsys: Capture) -> None:
    assert main(["wesad", str(tmp_path / "WESAD"), "--out", str(tmp_path / "out.json")]) == 1
    message = capsys.readouterr().err
    assert "uni-siegen.de" in message
    assert "non-commercial" in message
    assert not list(tmp_path.iterdir())


def test_an_incomplete_download_is_refused(download: Path, tmp_path: Path, capsys: Capture) -> None:
    shutil.copytree(download / "S2", tmp_path / "S2")
    chest = tmp_path / "S2/S2_respiban.txt"
    chest.write_text("".join(chest.read_text().splitlines(keepends=True)[:1003]))
    assert main(["wesad", str(tmp_path), "--out", str(tmp_path / "out.json"), "--jobs=1"]) == 1
    assert "ends at 10 s, but baseline runs to 160 s" in capsys.readouterr().err
    chest.unlink()
    with pytest.raises(InputError, match=r"lacks S2_respiban\.txt"):
        find_people(tmp_path)
    (tmp_path / "WESAD.zip").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(InputError, match="cut short"):
        find_people(tmp_path / "WESAD.zip")


def test_a_table_is_audited_with_its_groups(table_command: list[str], tmp_path: Path, capsys: Capture) -> None:
    groups = ["--group=real=signal", "--group=noise=noise_*", "--combine=all=real,noise"]
    assert main([*table_command, *groups, "--shifts"]) == 0
    found = json.loads((tmp_path / "out.json").read_text())
    assert found["features"] == ["signal", "noise_a", "noise_b"]
    assert found["sensors"]["real"]["forest"] == 1 >= found["combined"]["all"] > found["sensors"]["noise"]["forest"]
    assert "120 windows, 4 people, 3 features" in capsys.readouterr().out


def test_an_existing_result_is_kept_unless_asked(table_command: list[str], tmp_path: Path, capsys: Capture) -> None:
    out = tmp_path / "out.json"
    out.write_text("published")
    assert main(table_command) == 1
    assert out.read_text() == "published"
    assert "--overwrite" in capsys.readouterr().err
    assert main([*table_command, "--overwrite", "--window-s=600", "--shifts"]) == 0
    assert json.loads(out.read_text())["auc"]["forest"]["time_blocks"] == {"pooled": None, "within": None}
    assert "No score for time blocks" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("planned", "message"),
    [
        ("{seed: 1}", "is not JSON"),
        ("[1]", "is not a JSON object"),
        ('{"tress": 5}', "tress is not a parameter"),
        ('{"leaf": 0}', "leaf is 0"),
        ('{"trees": 50}', "trees is 3 here but 50 in FINDINGS_PARAMETERS"),
    ],
)
def test_bad_parameters_are_named(
    table_command: list[str], planned: str, message: str, monkeypatch: pytest.MonkeyPatch, capsys: Capture
) -> None:
    monkeypatch.setenv("FINDINGS_PARAMETERS", planned)
    assert main(table_command) == 1
    assert message in capsys.readouterr().err
