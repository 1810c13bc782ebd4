"""From an empty folder to a corrected, published finding."""

import hashlib
import json
import os
import shutil
import subprocess

import pytest
from lab import COMMAND, SHARED, needs_shared
from pypdf import PdfReader

from findings.workflow.authoring.scaffold import STARTER

PAPER = "studies/F1/paper.md"


def pdf_text(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


@needs_shared
def test_the_starter_example_is_the_designs_example():
    def files(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file() and p.suffix != ".pyc"}

    assert files(STARTER / "example") == files(SHARED / "example")


def test_the_example_goes_from_lock_to_verify(lab):
    shutil.copytree(STARTER / "example", lab.root / "studies/F1")
    assert "findings lock F1 main" in lab.ok("status")
    lab.ok("lock", "F1", "main")
    assert "findings run F1 main" in lab.ok("status")
    ran = lab.ok("run", "F1", "main")
    assert [line.split()[:2] for line in ran.out.splitlines()[1:4]] == [
        ["passed", "instrument"],
        ["passed", "faster"],
        ["failed", "halved"],
    ]
    assert lab.ok("check", "--strict").err == ""
    lab.ok("file", "F1")
    assert lab.ok("status").out.endswith("Next: findings build\n")
    lab.ok("build")
    first_pdf = (lab.site / "F1/v1/F1.pdf").read_bytes()
    assert (lab.site / "F1/F1.pdf").read_bytes() == first_pdf

    lab.edit(PAPER, "We timed", "We clocked")
    assert "F1 has unfiled edits" in lab.ok("build")
    assert "clocked" not in lab.read("site/F1/index.html")
    assert "[-timed-] {+clocked+}" in lab.ok("diff", "F1")
    lab.ok("correct", "F1", "--type", "wording", "--reason", "A plainer verb.", "--found-by", "a reader")
    assert "unfiled" not in lab.ok("build")

    page, pdf = lab.read("site/F1/index.html"), pdf_text(lab.site / "F1/F1.pdf")
    for shown in (page, pdf):
        assert "We clocked" in shown
        assert "A plainer verb." in shown
        assert "Found by a reader." in shown
    assert "<del>timed</del> <ins>clocked</ins>" in page
    assert "We timed" in lab.read("site/F1/v1/index.html")
    assert (lab.site / "F1/v1/F1.pdf").read_bytes() == first_pdf
    receipt = json.loads(lab.read("site/F1/receipt.json"))
    for part in ("pdf", "source"):
        assert (
            receipt[part]["sha256"]
            == hashlib.sha256((lab.site / "F1" / receipt[part]["file"]).read_bytes()).hexdigest()
        )
    assert "of 2 versions were derived again" in lab.ok("verify")
    lab.ok("verify", "site")
    assert [line["kind"] for line in json.loads(lab.ok("log", "F1", "--json").out)] == [
        *("number", "lock", "start", "finish", "version", "version")
    ]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="needs sha256sum")
def test_the_log_passes_sha256sum(published):
    assert subprocess.run(["sha256sum", "--strict", "-c", "log.txt"], cwd=published.root / "ledger").returncode == 0


def test_a_correction_records_numbers_and_claims_before_and_after(lab):
    lab.study({"auc": 0.91}, "[The AUC was [0.91]{= run.auc}.]{claim c1} Nothing else moved.")
    lab.ok("file", "F1")
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", {"auc": 0.87}))
    lab.ok("check", "--fix=all")
    said = lab.ok("correct", "F1", "--type", "number", "--reason", "A bug.").out
    assert "Claim 1: The AUC was [-0.91.-] {+0.87.+}" in said
    assert said.count("0.91") == 1
    assert "Nothing else" not in said


@pytest.mark.parametrize(
    ("old", "new"),
    [("We timed", "We timed"), ("We timed", "We\ntimed"), ("## Results", "<!-- to do -->\n\n## Results")],
)
def test_correct_refuses_when_nothing_that_is_published_changed(published, old, new):
    published.edit(PAPER, old, new)
    before = published.files("ledger")
    assert "nothing has changed" in published.refused("correct", "F1", "--type", "wording", "--reason", "None.")
    assert published.files("ledger") == before
    assert "unfiled" not in published.ok("status")


def test_a_changed_definition_is_a_change_and_an_unused_one_is_not(published):
    published.write("studies/glossary.yaml", "unused: Nothing.\n")
    assert "unfiled" not in published.ok("build")
    published.edit("studies/F1/glossary.yaml", "many times", "often")
    assert "F1 has unfiled edits" in published.ok("build")
    assert "{+often+}" in published.ok("diff", "F1")


def test_a_finding_can_be_retracted_even_when_it_no_longer_passes(lab):
    lab.study({"auc": 0.91}, "The AUC was [0.91]{= run.auc}.")
    lab.ok("file", "F1")
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", {"auc": 0.5}))
    lab.refused("check")
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "The labels had leaked.")
    lab.ok("build")
    assert "The labels had leaked." in lab.read("site/F1/index.html")
    assert "not yet filed: 1 result adopted" in lab.read("site/F1/index.html")
    assert b'{"auc": 0.5}' not in lab.files("site").values()
    lab.ok("verify", "site")
    lab.refused("correct", "F1", "--type", "retraction", "--reason", "Again.")


def test_filing_twice_points_at_correct(published):
    assert "findings correct F1" in published.refused("file", "F1")


def test_an_edited_plan_or_result_is_named(published):
    published.edit("studies/F1/plans/main.md", "0.05", "0.50")
    published.edit("studies/F1/results/result.json", "11.8", "11.9")
    for command in (["check"], ["verify"], ["correct", "F1", "--type", "number", "--reason", "x"]):
        said = published.refused(*command)
        assert "studies/F1/plans/main.md:16: error: this plan was edited" in said
        assert "studies/F1/results/result.json: error: this file differs" in said
    assert "this plan was edited" in published.refused("run", "F1", "main")
    assert "this plan was edited" in published.refused("lock", "F1", "main")


@pytest.mark.parametrize("folder", ["entries", "objects"])
def test_an_edited_entry_or_object_is_named_and_nothing_is_built(published, folder):
    site, file = published.files("site"), sorted((published.root / "ledger" / folder).glob("*/*"))[0]
    file.write_bytes(file.read_bytes() + b" ")
    for command in ("verify", "build"):
        assert f"{file.relative_to(published.root)}: error: the file was changed" in published.refused(command)
    assert published.files("site") == site


def test_builds_in_other_folders_and_time_zones_give_the_same_bytes(published, tmp_path):
    published.edit(PAPER, "We timed", "We clocked")
    published.ok("correct", "F1", "--type", "wording", "--reason", "Plainer.")
    published.ok("build")
    for seed, zone in enumerate(["Pacific/Kiritimati", "America/Los_Angeles"]):
        other = published.copy(tmp_path / f"else where {seed}")
        for derived in ("site", ".findings"):
            shutil.rmtree(other.root / derived)
        environment = os.environ | {"TZ": zone, "PYTHONHASHSEED": str(seed), "LC_ALL": "C"}
        subprocess.run([*COMMAND, "build"], cwd=other.root, env=environment, check=True)
        assert other.files("site") == published.files("site")


def test_build_keeps_to_its_own_files(published, tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/thesis.tex").write_text("mine")
    assert "did not write" in published.refused("build", "--out", tmp_path / "theirs")
    assert [path.name for path in (tmp_path / "theirs").iterdir()] == ["thesis.tex"]
    published.write("site/CNAME", "example.org")
    published.write("site/notes.txt", "mine")
    published.write("site/F1/index.html", "spoilt")
    published.ok("build")
    assert (published.read("site/CNAME"), published.read("site/notes.txt")) == ("example.org", "mine")
    assert "We timed" in published.read("site/F1/index.html")


def test_drafts_show_their_errors_and_leave_the_site_alone(published):
    site, ledger = published.files("site"), published.files("ledger")
    published.edit(PAPER, "[8.2]", "[8.3]")
    for _ in range(2):
        assert f"{PAPER}:3: error" in published.refused("build", "--drafts")
    page = published.read(".findings/preview/F1/index.html")
    assert '<mark class="fault">8.3' in page
    assert "Draft." in page
    assert (published.files("site"), published.files("ledger")) == (site, ledger)


def test_history_continues_its_numbering_and_keeps_its_dates_as_reported(lab):
    lab.paper("Words.")
    history = """
source: an older site
versions: [{version: 2, date: 3 March 2020}]
corrections: [{date: 2020/03/04, type: Number, reason: A typo.}]
treatments: [{date: 2021-01-01, finding: F9, as: questioned}]
"""
    lab.ok("adopt", "F1", "--history", lab.write("history.yaml", history))
    assert "version 3" in lab.ok("file", "F1")
    lab.ok("build")
    record = json.loads(lab.read("site/F1/record.json"))
    assert (record["version"], record["standing"]) == (3, "questioned")
    assert "2020-03-03" in lab.read("site/F1/index.html")
    assert "studies/F10" in lab.ok("new", "The next")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "F7"], "there is no study F7"),
        (["file", "banana"], "not the number of a study"),
        (["lock", "F1", "mian"], "Did you mean main?"),
        (["diff", "F2"], "there is no study"),
        (["adopt", "F1", "x", "nowhere.csv"], "no such file"),
        (["adopt", "F1", "main", "results/result.json"], "cannot be called main"),
        (["adopt", "F1", "x", "results/result.json", "--date", "01/02/2024"], "year first"),
        (["adopt", "F1", "x", "results/result.json", "--date", "2999-01-01"], "has not come yet"),
        (["adopt", "F1", "x", "results/result.json", "--plan", "main"], "no output called x"),
        (["adopt", "F1", "--history", "paper.md"], "paper.md:"),
        (["run", "F1", "main", "--finish"], "no run of this plan is waiting"),
        (["new", "Twice", "--id", "F1"], "is taken"),
        (["new", "No file", "--result", "nowhere.csv"], "no such file"),
        (["correct", "F1", "--type", "number", "--reason", " "], "needs a type and a reason"),
        (["build", "--out", "ledger/x"], "among the workspace's own files"),
        (["build", "--drafts", "--out", "site/preview"], "would be published"),
        (["show", "F1", "run.men"], "Did you mean mean?"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(published, words, message):
    before = [published.files(folder) for folder in ("ledger", "site", "studies")]
    assert message in published.refused(*words)
    assert [published.files(folder) for folder in ("ledger", "site", "studies")] == before


def test_wrong_usage_exits_2_and_a_missing_workspace_1(lab, tmp_path):
    assert [lab(*words).code for words in (["lock"], ["nonsense"], ["adopt", "F1"], ["new"])] == [2, 2, 2, 2]
    assert "findings init" in type(lab)(tmp_path).refused("status")


def test_bad_settings_are_located(published):
    published.write("findings.toml", 'title = "x"\nlicense = "MIT"\n')
    assert "findings.toml:2: error: license is not a known key\n  Did you mean licence?" in published.refused("build")
    published.write("findings.toml", "title = x\n")
    assert "findings.toml:1: error: this is not valid TOML" in published.refused("check")


def test_new_makes_a_study_that_passes_and_whose_plan_locks(lab):
    lab.ok("new", 'A title: with "quotes" and # signs')
    assert lab.ok("check", "--strict").err == ""
    lab.ok("lock", "F1", "main")
    assert 'A title: with "quotes" and # signs' in lab.ok("status")


def test_commands_find_the_workspace_from_below(published):
    below = type(published)(published.root / "studies/F1/plans")
    assert "F1:" in below.ok("check", "f1")
