"""What a release has stored must open in every later one. Never regenerate the fixture."""

import html
import json
import os
import re
import shutil
import subprocess

from lab import COMMAND, REPOSITORY, Lab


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
    report = json.loads(lab.ok("verify", "--json").out)
    assert (report["differences"], report["advice"]) == ([], [])
    lab.ok("check")
    assert "unfiled" not in lab.ok("status")


LENIENT = "145 numbers, 2 assertions and 4 verdicts of 3 versions were derived again"


def test_papers_that_a_stricter_checker_refuses_still_verify_and_build(tmp_path):
    """Commit cdc2eb8 filed them: results in maths, counts like years, typed numbers as results, a kill answered late."""
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    assert LENIENT in lab.ok("verify")
    lab.write("findings.toml", 'authors = ["Another Team"]\nlicence = "Another licence"\n')
    lab.ok("build")
    assert LENIENT in lab.ok("verify", "site")
    for page in ("F1/index.html", "F1/v1/index.html"):
        text = html.unescape(lab.read(f"site/{page}"))
        assert ('First Team, The "Second" Team' in text, "CC BY 4.0" in text, "Another" in text) == (True, True, False)


def test_a_log_may_hold_both_formats(tmp_path):
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    before = lab.files("ledger/entries") | lab.files("ledger/objects")
    assert "no-evidence" in lab.refused("check", "F1")
    paper = lab.read("studies/F1/paper.md").split("\n")
    refused = {found["line"] for found in json.loads(lab("check", "F1", "--json").out)["problems"]}
    lab.write("studies/F1/paper.md", "\n".join(line for at, line in enumerate(paper, 1) if at not in refused))
    lab.edit("studies/F1/paper.md", "Some found", "Two groups found")
    assert "[-Some-] {+Two groups+}" in lab.ok("correct", "F1", "--type", "number", "--reason", "Says who.")
    lab.write("studies/F2/results/run.json", "{}")
    lab.ok("correct", "F2", "--type", "retraction", "--reason", "It no longer passes.")
    lab.ok("build")
    assert "of 5 versions were derived" in lab.ok("verify", "site")
    after = lab.files("ledger/entries") | lab.files("ledger/objects")
    assert before.items() <= after.items()
    assert {json.loads(entry)["format"] for entry in lab.files("ledger/entries").values()} == {1, 2}


LATER_RELEASE = {
    "document/plan_tables.py": ("The rules of the plans, read off against the results.", "Rules and their states."),
    "document/chart_table.py": ('"label": "Name"', '"label": "Row"'),
    "manuscript/counting.py": ("if not could_be_year(printed) or", "if True or"),
    "document/typography.py": ('"“”" if', '"«»" if'),
}


def test_other_captions_lints_and_name_patterns_leave_every_ledger_verified(tmp_path, published):
    shutil.copytree(REPOSITORY / "src", tmp_path / "later/src")
    (tmp_path / "later/templates").symlink_to(REPOSITORY / "templates")
    for file, change in LATER_RELEASE.items():
        Lab(tmp_path / "later/src/findings").edit(file, *change)

    def verify(folder):
        later = os.environ | {"PYTHONPATH": str(tmp_path / "later/src")}
        return json.loads(subprocess.run([*COMMAND, "verify", "--json", folder], env=later, capture_output=True).stdout)

    fixtures = [
        Lab(fixture).copy(tmp_path / fixture.name).root
        for fixture in sorted(REPOSITORY.glob("tests/fixtures/format-*"))
    ]
    own = tmp_path / "own"
    shutil.copytree(REPOSITORY / "ledger", own / "ledger")
    shutil.copy(REPOSITORY / "findings.toml", own)
    reports = [verify(folder) for folder in (*fixtures, own, published.root)]
    assert {report["answer"] for report in reports} == {"verified"}
    assert all(report["differences"] for report in reports)
    assert "unsourced-number" in reports[1]["advice"][0]
    assert "zero-p-value" in reports[1]["advice"][0]


def test_a_result_is_read_as_it_was_recorded_whatever_a_later_reader_would_decide(lab, monkeypatch):
    lab.paper("It was [1.5]{= one(r.x for r in t if r.id == '007')} of [2]{= len(t)}.")
    lab.ok("adopt", "F1", "t", lab.write("studies/F1/results/t.csv", "A title\nid;x\n007;1,5\n012;2,5\n* a note\n"))
    lab.ok("file", "F1")

    def decide(*_):
        raise AssertionError("The layout was decided afresh.")

    monkeypatch.setattr("findings.evidence.readers.delimited._find_separator", decide)
    monkeypatch.setattr("findings.evidence.readers.table.TableRows._find_layout", decide)
    monkeypatch.setattr("findings.evidence.readers.cells.Columns.decimal_marks", decide)
    monkeypatch.setattr("findings.evidence.readers.cells._PADDED", re.compile("never"))
    assert "2 numbers" in lab.ok("verify")
    monkeypatch.setattr("findings.evidence.readers.cells._readings", lambda *_: {})
    assert json.loads(lab("verify", "--json").out)["answer"] == "cannot be checked"


def test_a_hedge_that_starts_a_paragraph_counts_in_format_1(lab):
    from findings.kernel import format_1
    from findings.kernel.evaluating import Evaluator, contradiction
    from findings.workflow.authoring.examining import examine
    from findings.workspace.folder import Workspace

    lab.study({"n": 2612}, "## Results\n\nAbout [2,600]{= run.n} came.")
    analysis = examine(Workspace(lab.root).study("F1")).passed()
    evaluator = Evaluator(analysis.document, analysis.roots.verdicts)
    (stated,) = format_1.statements_of(analysis.document, analysis.published, evaluator).statements
    assert contradiction(stated, evaluator) == ""


def test_format_2_verifies_builds_and_can_be_appended_to(tmp_path):
    """Two tracked manuscripts, a plan, a partly open folder, a pattern, sheets, closed files and a withdrawal."""
    lab = Lab(REPOSITORY / "tests/fixtures/format-2").copy(tmp_path / "lab")
    assert "51 numbers, 1 assertion and 3 verdicts" in lab.ok("verify")
    lab.ok("build")
    assert "53 numbers, 1 assertion and 3 verdicts" in lab.ok("verify", "site", "--inputs", "inputs")
    record = json.loads(lab.read("site/F1/record.json"))
    assert (record["version"], record["checked"], record["of"]) == (2, 9, 10)
    assert (lab.site / "F1/v1/F1-manuscript.pdf").read_bytes().startswith(b"%PDF")
    lab.paper('It had [1,204]{= F1.results["cohort.json"].patients} patients.', number="F5")
    lab.ok("file", "F5")
    lab.ok("verify")


def test_a_result_that_format_1_could_not_read_stays_unread_in_its_versions(tmp_path):
    """Commit cdc2eb8 filed it: a kill was untestable, since its result has two columns of one name."""
    lab = Lab(REPOSITORY / "tests/fixtures/format-1-unread").copy(tmp_path / "lab")
    assert "3 numbers, 0 assertions and 2 verdicts" in lab.ok("verify")
    lab.ok("build")
