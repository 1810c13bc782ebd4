import os
import shutil

import pytest
from lab import Lab
from scenarios import BODY, RESULT, RULE, details, lines

NEXT = "studies/F1/next.json"


@pytest.fixture
def fed(lab):
    """Filed, with a result that is a copy of the unpublished input next.json."""
    lab.plan(RULE)
    lab.edit("studies/F1/plans/main.md", "[analysis/]", "[analysis/, next.json]")
    lab.run(RESULT | {"file": "/data/cases.csv"})  # Its path is cut, so the ledger does not hold the input itself.
    lab.paper("## On [12]{= run.n} cases\n\n" + BODY)
    lab.ok("file", "F1")
    return lab


def test_the_recorded_code_gives_the_same_and_touches_nothing(published):
    published.write("studies/F1/analysis/compare.py", "raise SystemExit(1)")
    before = published.files("studies"), lines(published)
    said = published.ok("reproduce", "F1")
    assert said.out.index("python3 analysis/compare.py") < said.out.index("3 of 3 verdicts")
    assert "Different" not in said
    assert (published.files("studies"), lines(published)) == before


def test_a_recorded_package_is_imported_and_not_its_installed_copy(lab, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(lab.root / "studies/shared"), prepend=os.pathsep)
    lab.write("studies/shared/scoring/__init__.py", "")
    lab.write("studies/shared/scoring/types/__init__.py", "SCORE = 0.75")
    lab.plan("code: [../shared/scoring/]")
    script = "from scoring.types import SCORE\nopen('results/run.json', 'w').write(str(SCORE))"
    lab.write("studies/F1/analysis/give.py", script)
    lab.run({})
    lab.paper("It scored [0.75]{= run}.")
    lab.ok("file", "F1")
    lab.write("studies/shared/scoring/types/__init__.py", "SCORE = 0.125")
    assert "1 of 1 number" in lab.ok("reproduce", "F1")


def test_a_study_whose_paper_is_gone_is_not_called_unknown(fed):
    (fed.root / "studies/F1/paper.md").unlink()
    assert "the ledger has F1, but its paper is missing" in fed.refused("run", "F1", "main")


def test_status_says_that_a_result_has_changed(fed):
    fed.write("studies/F1/results/run.json", RESULT | {"score": 0.25})
    assert "run has changed since it was recorded" in fed.ok("status")
    fed.write("outside/scores/a.json", {"a": 1})
    fed.paper("Words.", number="F2")
    fed.ok("adopt", "F2", "scores", fed.root / "outside/scores")
    assert "findings adopt" not in fed.ok("status")
    fed.write("outside/scores/a.json", {"a": 2})
    assert "findings adopt F2 scores" in fed.ok("status")


def test_different_numbers_assertions_verdicts_and_inputs_are_named(fed):
    fed.write(NEXT, RESULT | {"score": 0.25})
    said = fed("reproduce", "F1")
    assert said.code == 1
    for words in (
        "input: next.json",
        "0.75 is now 0.25",
        '"above chance" no longer',
        "high was passed, and is now failed",
    ):
        assert words in said


def test_a_number_that_changes_in_a_heading_leaves_its_section_alone(fed):
    fed.write(NEXT, RESULT | {"n": 13})
    said = fed("reproduce", "F1")
    assert said.out.count("Different:") == said.out.count("12 is now 13") == 2


def test_a_change_that_nothing_prints_gives_the_same(fed):
    fed.write(NEXT, RESULT | {"seconds": 3})
    assert "Different input: next.json" in fed.ok("reproduce", "F1")


def test_a_missing_input_is_named_and_nothing_is_recorded(fed):
    (fed.root / NEXT).unlink()
    said = fed("reproduce", "F1", "--record")
    assert (said.code, len(lines(fed))) == (1, 5)
    assert "Missing input: next.json" in said


def test_a_result_that_cannot_be_read_differs(fed):
    fed.write(NEXT, "not JSON")
    said = fed("reproduce", "F1")
    assert said.code == 1
    assert "the same 0 of" in said


def test_one_plan_that_fails_is_not_hidden_by_another_that_agrees(fed):
    fed.plan("", name="second", output="other")
    fed.run(RESULT, name="second")
    fed.ok("correct", "F1", "--type", "scope", "--reason", "A second plan.")
    said = fed("reproduce", "F1")
    assert said.code == 1
    assert "second: its command exited with 1" in said
    fed.ok("reproduce", "F1", "--plan", "main")
    assert "has no plan third" in fed.refused("reproduce", "F1", "--plan", "third")


def test_a_recorded_outcome_reaches_the_page(fed):
    assert "Recorded." in fed.ok("reproduce", "F1", "--record")
    fed.write(NEXT, RESULT | {"score": 0.25})
    assert fed("reproduce", "F1", "--record").code == 1
    event = details(fed, "reproduction")
    assert (event["verdicts_different"], event["inputs_different"]) == (1, 1)
    fed.ok("build")
    page = fed.read("site/F1/index.html")
    assert "1 of 1 verdicts" in page
    assert "did not give the same numbers" in page
    fed.ok("verify", "site")


def test_from_a_downloaded_site(fed, tmp_path):
    fed.ok("build")
    reader = Lab(shutil.copytree(fed.site, tmp_path / "download"))
    assert "Missing input: next.json" in reader("reproduce", "F1")
    assert "1 of 1 verdict" in reader.ok("reproduce", "F1", "--inputs", fed.root / "studies/F1")
    assert reader.files(".") == fed.files("site")


def test_a_dry_run_runs_nothing_and_a_real_one_never_sees_the_signing_key(lab, tmp_path, monkeypatch):
    seen = tmp_path / "seen"
    monkeypatch.setenv("SEEN", str(seen))
    monkeypatch.setenv("FINDINGS_SIGNING_KEY", "secret")
    lab.plan("")
    script = "import os\nopen(os.environ['SEEN'], 'w').write(os.environ.get('FINDINGS_SIGNING_KEY', 'none'))\n"
    lab.write("studies/F1/analysis/give.py", script + "open('results/run.json', 'w').write('{}')")
    lab.run({})
    lab.ok("file", "F1")
    seen.unlink()
    assert "analysis/give.py" in lab.ok("reproduce", "F1", "--dry-run")
    assert not seen.exists()
    lab.ok("reproduce", "F1")
    assert seen.read_text() == "none"


def test_an_adopted_or_unfiled_result_has_nothing_to_run(lab):
    lab.study(RESULT, BODY)
    assert "no filed version" in lab.refused("reproduce", "F1")
    lab.ok("file", "F1")
    assert "its result was adopted" in lab("reproduce", "F1")


def test_two_outputs_that_were_the_same_are_compared_each_with_its_own(lab):
    lab.paper("[1]{= a.x} and [1]{= b.x}.")
    script = "import os\nfor name, x in (('a', os.environ['A']), ('b', 1)):\n    open(f'results/{name}.json', 'w').write('{\"x\": %s}' % x)\n"
    lab.write("studies/F1/analysis/two.py", script)
    lab.write(
        "studies/F1/plans/main.md",
        "---\ncommand: python analysis/two.py\ninputs: [analysis/]\noutputs: {a: results/a.json, b: results/b.json}\n---\n",
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("A", "1")
        for words in ("lock F1 main", "run F1 main", "file F1", "reproduce F1"):
            lab.ok(*words.split())
        patch.setenv("A", "2")
        said = lab("reproduce", "F1")
    assert (said.code, "1 is now 2" in said, "the same 1 of 2 numbers" in said) == (1, True, True)
