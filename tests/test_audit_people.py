"""Results that hold one row for each person."""

import json
import subprocess
from pathlib import Path
from random import Random

import pytest

import findings

PAPER = """\
# Naps

We enrolled 104 adults and excluded 8 (7.7%), leaving 96, aged 18 to 34 years. The long nap group recalled 23.47 pairs
and the rest group 20.31, with a reaction time of 712.38 ms and of 768.93 ms. One reaction time was 654.321 ms.
"""


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.md").write_text(PAPER)
    (folder := Path("results")).mkdir()
    (folder / "flow.json").write_text('{"enrolled": 104, "excluded": 8, "analysed": 96}')
    (folder / "outcomes.csv").write_text(
        "group,recalled,reaction_time\nlong_nap,23.4688,712.3812\nrest,20.3125,768.9344\n"
    )
    return folder


def people(key):
    chance = Random(1)
    rows = [
        {
            key: f"ZQX{7000 + at}",
            "age": 18 + at % 17,
            "sleepiness": round(chance.uniform(1, 7), 1),
            "reaction_time": 400.5 + at,
        }
        for at in range(96)
    ]
    rows[15] |= {"sleepiness": 7.7, "reaction_time": 654.32149}
    return rows


def states(report):
    return {number.text: number for number in report.numbers}


@pytest.mark.parametrize("layout", ["people", "ignored", "by key"])
def test_the_page_has_no_key_or_value_of_one_row_of_a_private_file(results, layout):
    rows = people("participant_id" if layout == "people" else "code")
    if layout == "ignored":
        rows = [{name: cell for name, cell in row.items() if name != "age"} for row in rows]
        subprocess.run(["git", "init", "-q"], check=True)
        Path(".gitignore").write_text("results/\n")
    (results / "rows.json").write_text(
        json.dumps({row.pop("code"): row for row in rows} if layout == "by key" else rows)
    )
    report = findings.audit("paper.md", ["results"], html="page.html")
    assert any("ZQX7015" in source.expression for source in states(report)["654.321"].candidates)
    page = Path("page.html").read_text()
    assert "ZQX" not in page
    assert "654.3214" not in page
    assert "<b>a row</b>" in page
    assert "23.4688" in page


def test_one_persons_value_is_offered_last_and_is_sure_only_if_the_words_name_them(results):
    (results / "rows.json").write_text(json.dumps(people("participant_id")))
    numbers = states(findings.audit("paper.md", ["results"]))
    assert numbers["7.7%"].expression == 'results["flow.json"].excluded / results["flow.json"].enrolled'
    assert numbers["654.321"].state == "possible"
    Path("paper.md").write_text(PAPER.replace("One reaction time", "The reaction time of ZQX7015"))
    assert states(findings.audit("paper.md", ["results"]))["654.321"].state == "matches"


def test_both_ends_of_a_range_are_offered_if_one_is(results):
    (results / "rows.json").write_text(json.dumps(people("participant_id")))
    numbers = states(findings.audit("paper.md", ["results"]))
    assert [numbers[end].expression for end in ("18", "34")] == [
        f'{extreme}(r.age for r in results["rows.json"])' for extreme in ("min", "max")
    ]
