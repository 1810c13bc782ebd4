"""What a release has stored must open in every later one. Never regenerate the fixture."""

import json
import shutil

from lab import REPOSITORY, Lab


def test_format_1_verifies_builds_and_can_be_appended_to(tmp_path):
    lab = Lab(REPOSITORY / "tests/fixtures/format-1").copy(tmp_path / "lab")
    kinds = {line["kind"] for line in json.loads(lab.ok("log", "--json").out)}
    assert kinds == {
        "number",
        "lock",
        "start",
        "finish",
        "adopt",
        "history",
        "version",
        "reproduction",
        "stamp",
        "withdraw",
    }
    said = lab.ok("verify", "--tsa-root", "authority.pem")
    assert "trusted time-stamp" in said
    assert "example.org/fixture" in said
    lab.ok("build")
    first, second = (json.loads(lab.read(f"site/{number}/record.json")) for number in ("F1", "F2"))
    assert (first["version"], first["standing"], first["tally"]) == (3, "extended", "2 passed, 1 failed")
    assert [number["text"] for number in second["numbers"]] == ["8.2", "7.5"]
    lab.paper("It had [12.1]{= F1.run.mean.plain} s.", number="F5")
    lab.ok("file", "F5")
    lab.ok("build")
    lab.ok("verify", "site")


def test_this_repositorys_findings_verify_and_match_their_working_papers(tmp_path):
    for folder in ("ledger", "studies"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    shutil.copy(REPOSITORY / "findings.toml", tmp_path)
    lab = Lab(tmp_path)
    lab.ok("verify")
    lab.ok("check")
    assert "unfiled" not in lab.ok("status")
