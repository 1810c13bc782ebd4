"""A folder, a glob or a pattern as one result."""

import io
import json
import re
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from lab import Lab
from markers import MARKER, holders
from scenarios import clone, commit, details, forge_object, lines, relist, start_git

import findings
from findings.base.files import sha256
from findings.workflow.runs.adopting import name_for

PEOPLE = "name,hiv,score\nann,positive,3\nbob,negative,5\n"
SUMMARY = 'It scored [0.91]{= runs["a/x.json"].acc}.'
OF_PEOPLE = f'The mean was [4]{{= mean(r.score for r in runs["{MARKER}-people.csv"])}}.'
PUBLISHED = ("ledger", "site", "exports")


@pytest.fixture
def kept(tmp_path):
    """A folder of results outside the workspace."""
    folder = Lab(tmp_path / "project" / "out")
    folder.write("a/x.json", {"acc": 0.912})
    folder.write(f"a/{MARKER}-unread.json", {"acc": 0.5})
    folder.write(f"{MARKER}-people.csv", PEOPLE)
    folder.write(f"{MARKER}.pkl", f"{MARKER} weights")
    folder.write("train.log", f"{MARKER} log")
    return folder


def publish(lab, number="F1"):
    said = lab.ok("file", number)
    lab.ok("build")
    lab.ok("export", number)
    return said


def downloads(lab):
    return sorted(name.rpartition("/")[2][9:] for name in lab.files("site/F1/results"))


def is_marked_closed(lab, text, number="F1"):
    return "data-closed" in re.search(f'<span class="num [^>]*>{text}<', lab.read(f"site/{number}/index.html"))[0]


def seeds(lab, folder="results", scores=(0.8, 0.9)):
    for seed, acc in enumerate(scores):
        lab.write(f"{folder}/big_seed{seed}.json", {"acc": acc})


def test_only_the_summary_that_the_paper_reads_is_published_or_named(lab, kept):
    lab.paper(f"{SUMMARY} {OF_PEOPLE}")
    said = lab.ok("adopt", "F1", "runs", kept.root)
    assert ("Recorded runs: …/out/, 3 files" in said, "2 files of other kinds" in said) == (True, True)
    assert list(lab.files("studies/F1")) == ["paper.md"]
    said = publish(lab)
    assert re.search(r"Open: .* a/x.json: it is a summary", said.out)
    assert re.search(r"Closed: .*people.csv: the paper prints from 0 of its 2 rows", said.out)
    assert holders(lab, *PUBLISHED) == []
    assert holders(lab, *PUBLISHED, marker="positive") == []
    assert holders(lab, *PUBLISHED, marker=str(kept.root.parent)) == []
    assert holders(lab, ".findings-private", marker="weights") == []
    assert MARKER in lab.read("studies/F1/paper.md")
    assert [path for path in details(lab, "version")["watched"] if "private" in path or "origins" in path] == []
    assert downloads(lab) == ["a-x.json"]
    assert (is_marked_closed(lab, "0.91"), is_marked_closed(lab, "4")) == (False, True)
    assert "3 files, of which 1 open and 2 closed" in lab.read("site/F1/index.html")
    with zipfile.ZipFile(lab.root / "exports/F1/F1-crate.zip") as crate:
        assert [name for name in crate.namelist() if "/results/" in name] == ["studies/F1/results/runs/a/x.json"]
    assert "2 numbers" in lab.ok("verify")
    said = lab.ok("verify", "site")
    assert ("1 number, 0 assertions" in said, "4 rests on closed files (…/out/)" in said) == (True, True)
    assert "today's reader" not in said
    for inputs in (kept.root, kept.root.parent, lab.root / ".findings-private"):
        assert "2 numbers" in lab.ok("verify", "site", "--inputs", inputs)
    assert "nothing has changed" in lab.refused("correct", "F1", "--type", "wording", "--reason", "None.")


def test_a_false_number_on_a_closed_file_is_found_by_whoever_has_it(lab, kept):
    lab.paper(OF_PEOPLE)
    lab.ok("adopt", "F1", "runs", kept.root)
    lab.ok("file", "F1")
    for field in ("document", "statements"):
        forge_object(lab, field, '"4"', '"5"')
    lab.ok("build")
    lab.ok("verify", "site")
    assert "the paper says 5" in lab.refused("verify", "site", "--inputs", kept.root)


@pytest.mark.parametrize(
    ("body", "front"),
    [
        ("It was [0.5]{= x}.", f"values:\n  x: runs['a/{MARKER}-unread.json'].acc"),
        ("It was [0.5]{= x}.", f'values:\n  x: "runs[\\"a/{MARKER}-unread.json\\"].acc"'),
        (f'It was [0.5]{{= r["a/{MARKER}-unread.json"].acc}}.', "values:\n  r: runs"),
        (f'It was [0.71]{{= mean(runs[f].acc for f in ["a/x.json", "a/{MARKER}-unread.json"])}}.', ""),
        (
            f'```table\ncaption: Scores.\nrows: runs["{MARKER}-people.csv"]\ncolumns: [{{label: S, value: row.score}}]\n```',
            "",
        ),
        (f'It [rose]{{? runs["a/x.json"].acc > runs["a/{MARKER}-unread.json"].acc}}.', ""),
    ],
)
def test_a_closed_files_name_is_hidden_wherever_an_expression_has_it(lab, kept, body, front):
    lab.paper(body, front)
    lab.ok("adopt", "F1", "runs", kept.root, "--closed")
    assert "spells out" not in publish(lab)
    assert holders(lab, *PUBLISHED) == []
    assert "since it rests on closed files" in lab.ok("verify", "site")
    assert "since it rests on closed files" not in lab.ok("verify", "site", "--inputs", kept.root)


def test_file_says_when_a_closed_name_is_in_the_authors_own_words(lab, kept):
    lab.paper(f"{SUMMARY} The rest is in `{MARKER}-people.csv`.")
    lab.ok("adopt", "F1", "runs", kept.root)
    assert f"spells out {MARKER}-people.csv" in lab.ok("file", "F1")


def test_a_tracked_manuscript_names_no_closed_file(lab, monkeypatch):
    words = "The accuracy was 0.9127 and the loss 0.3318. The mean recall over seeds was 0.6237."
    lab.write("paper.tex", f"\\title{{T}}\\begin{{document}}\n{words}\n\\end{{document}}")
    for seed, recall in enumerate((0.6011, 0.6182, 0.6518)):
        lab.write(f"results/{MARKER}_seed{seed}.json", {"recall": recall})
    lab.write(f"results/{MARKER}.json", {"accuracy": 0.91271, "loss": 0.33182})
    lab.write("results/other.json", {"speed": 77})
    findings.new(track=lab.root / "paper.tex", results=[lab.root / "results"], workspace=lab.root)
    lab.edit("studies/F1/paper.md", "manuscript:", "closed: [results]\nmanuscript:")
    lab.ok("bind", "F1", "--write")
    assert MARKER in lab.read("studies/F1/numbers.yaml")
    publish(lab)
    assert holders(lab, *PUBLISHED) == []
    assert "3 numbers" in lab.ok("verify", "site", "--inputs", lab.root / "results")


def test_a_pattern_is_a_table_and_its_runs_open(lab):
    seeds(lab)
    lab.write("results/notes.json", {MARKER: 1})
    lab.paper('The mean was [0.85]{= mean(r.acc for r in runs if r.model == "big")}.')
    findings.adopt("F1", "runs", lab.root / "results/{model}_seed{seed}.json", workspace=lab.root)
    assert "r.seed: 0, 1" in lab.ok("show", "F1")
    publish(lab)
    assert downloads(lab) == ["big_seed0.json", "big_seed1.json"]
    assert holders(lab, *PUBLISHED) == []
    assert "1 number, 0 assertions" in lab.ok("verify", "site")
    lab.write("site/F1/results/" + next(iter(lab.files("site/F1/results"))), {"acc": 1})
    relist(lab)
    assert "not the file that the ledger records" in lab.refused("verify", "site")


@pytest.mark.parametrize(
    ("given", "rows"), [("{who}.json", "runs"), ("", "runs.values()"), ("*.json", "runs.values()")]
)
def test_a_file_for_each_person_stays_closed_and_no_reader_averages_some_of_them(lab, tmp_path, given, rows):
    people = Lab(tmp_path / "people")
    for name, score in (("ann", 3), ("bob", 5)):
        people.write(f"{MARKER}{name}.json", {"score": score})
    lab.paper(f"The mean was [4]{{= mean(r.score for r in {rows})}} of [2]{{= len(runs)}}.")
    lab.ok("adopt", "F1", "runs", people.root / given)
    assert "Open:" not in publish(lab)
    assert holders(lab, *PUBLISHED) == []
    assert "2 numbers, 0 assertions" in lab.ok("verify", "site", "--inputs", people.root)
    (people.root / f"{MARKER}ann.json").unlink()
    assert "0 numbers, 0 assertions" in lab.ok("verify", "site", "--inputs", people.root)


def test_the_author_speaks_for_the_whole_folder(lab, kept):
    lab.paper(SUMMARY, "closed: [runs]")
    lab.ok("adopt", "F1", "runs", kept.root)
    publish(lab)
    assert holders(lab, *PUBLISHED, marker="x.json") == []
    lab.paper(f"{SUMMARY} More.")
    assert "an earlier version kept it closed" in lab.ok("correct", "F1", "--type", "wording", "--reason", "More.")
    lab.paper(SUMMARY, "open: [runs]")
    lab.ok("correct", "F1", "--type", "wording", "--reason", "Opened.")
    lab.ok("build")
    assert downloads(lab) == sorted(["a-x.json", f"a-{MARKER}-unread.json", f"{MARKER}-people.csv"])
    assert holders(lab, *PUBLISHED, marker=f"{MARKER} weights") == []
    assert "3 numbers" in lab.ok("verify", "site")
    assert "cannot be closed" in lab.refused("adopt", "F1", "runs", "--closed")


def test_what_git_ignores_or_holds_a_secret_stays_closed(lab):
    lab.write(".gitignore", lab.read(".gitignore") + "results/b.json\n")
    for name, extra in (("a", {}), ("b", {"n": 2}), ("c", {"api_key": "sk-" + "A1b2" * 8})):
        lab.write(f"results/{name}.json", {"acc": 0.5, **extra})
    lab.paper(" ".join(f'It was [0.5]{{= runs["{name}.json"].acc}}.' for name in "abc"))
    start_git(lab).ok("adopt", "F1", "runs", lab.root / "results")
    said = publish(lab)
    assert ("b.json: git ignores it" in said, "c.json: it holds what looks like a key" in said) == (True, True)
    assert downloads(lab) == ["a.json"]


def test_what_closes_a_file_closes_its_copy_in_a_folder(lab, kept):
    lab.paper(SUMMARY)
    lab.ok("adopt", "F1", "runs", kept.root)
    unread = lab.copy(lab.root.parent / "unread")
    unread.ok("adopt", "F1", "one", kept.root / "a/x.json")
    assert "Open:   one" in unread.ok("file", "F1")
    lab.ok("adopt", "F1", "one", kept.root / "a/x.json", "--closed")
    assert "Open:" not in publish(lab)
    assert holders(lab, *PUBLISHED, marker='{"acc": 0.912}') == []


@pytest.mark.parametrize(("first", "second"), [("", ""), ("a/x.json", ""), ("", "a/x.json")])
def test_a_file_that_another_study_closed_stays_closed(lab, kept, first, second):
    lab.paper("Words.")
    lab.ok("adopt", "F1", "runs", kept.root / first, "--closed")
    lab.paper("It scored [0.91]{= runs.acc}." if second else SUMMARY, number="F2")
    lab.ok("adopt", "F2", "runs", kept.root / second)
    assert "another study keeps it closed" in lab.ok("file", "F2")
    assert holders(lab, "ledger", marker='{"acc": 0.912}') == []


def test_filing_many_files_prints_a_few_lines(lab):
    seeds(lab, scores=[at / 1000 for at in range(300)])
    for at in range(20):
        lab.write(f"results/t{at}.csv", "id,v\n" + "".join(f"p{row},1\n" for row in range(at + 2)))
    lab.paper(" ".join(f'It was [1]{{= mean(r.v for r in runs["t{at}.csv"])}}.' for at in range(20)))
    lab.ok("adopt", "F1", "runs", lab.root / "results")
    said = lab.ok("file", "F1")
    assert ("300 files, such as" in said, len(said.out.splitlines()) < 15) == (True, True)


def test_what_cannot_be_read_is_named_and_fails_whatever_needs_it(lab):
    seeds(lab)
    lab.write("results/big_seed2.json", '{"acc": ')
    lab.paper('It was [0.8]{= runs["big_seed0.json"].acc}, and 0.9 next.')
    assert "1 file cannot be read: big_seed2.json" in lab.ok("adopt", "F1", "runs", lab.root / "results")
    assert 'runs["big_seed1.json"].acc = 0.9' in lab.ok("show", "F1")
    assert 'runs["big_seed1.json"].acc' in lab.ok("bind", "F1").out + lab.read("studies/F1/bindings.yaml")
    assert "big_seed2.json" in lab.refused("show", "F1", "mean(r.acc for r in runs.values())")
    assert "big_seed2.json" in lab.refused("adopt", "F1", "table", lab.root / "results/{model}_seed{seed}.json")


@pytest.mark.parametrize("given", ["out/model.pkl", "out/x.npy", "out/notes.txt", "out", "out/*.json", "none/", "."])
def test_adopt_refuses_what_holds_no_values(lab, given):
    lab.study({"auc": 1})
    for name in ("model.pkl", "x.npy", "notes.txt"):
        lab.write(f"out/{name}", "0.5")
    before = lines(lab)
    lab.refused("adopt", "F1", "x", lab.root / given)
    assert lines(lab) == before


@pytest.mark.parametrize("where", ["../elsewhere", "results", "studies/F1/results"])
def test_check_fails_until_a_changed_folder_is_adopted_again(lab, where):
    lab.paper('It was [0.8]{= runs["big_seed0.json"].acc}.')
    seeds(lab, where)
    lab.ok("adopt", "F1", "runs", lab.root / where)
    before = lines(lab)
    lab.write(f"{where}/plot.png", "new")
    lab.ok("adopt", "F1", "runs", lab.root / where)
    assert lines(lab) == before
    changes = {
        "big_seed1.json: error: this file has changed": lambda: seeds(lab, where, (0.8, 0.7)),
        "new.json: error: this file was added": lambda: lab.write(f"{where}/new.json", {"n": 1}),
        "big_seed1.json: error: this file was removed": (lab.root / where / "big_seed1.json").unlink,
    }
    for message, change in changes.items():
        lab.ok("check")
        change()
        said = lab.refused("check")
        assert (message in said, "`findings adopt F1 runs`" in said) == (True, True)
        lab.refused("file", "F1")
        lab.ok("adopt", "F1", "runs")
    assert holders(lab, "studies", "ledger", marker=str(lab.root.parent)) == []
    shutil.rmtree(lab.root / where)
    lab.ok("check")
    lab.ok("file", "F1")


def test_one_adopted_file_remembers_its_origin_and_its_settings(lab, tmp_path):
    lab.paper("It was [1.5]{= t[0].v}.")
    file = Lab(tmp_path).write("t.csv", "k;v\na;1,500\n")
    lab.ok("adopt", "F1", "t", file, "--decimal", "comma")
    lab.ok("file", "F1")
    file.write_text("k;v\na;2,500\n")
    assert "has changed since it was adopted as t" in lab.refused("check")
    lab.ok("verify")
    lab.ok("adopt", "F1", "t")
    assert "It rounds to 2.5" in lab.refused("check")
    assert "no result is called u" in lab.refused("adopt", "F1", "u")


def test_a_coauthor_gets_the_check_and_may_lack_closed_files(lab, tmp_path):
    lab.write(".gitignore", lab.read(".gitignore") + "*.csv\n")
    lab.write("results/a/x.json", {"acc": 0.912})
    lab.write(f"results/{MARKER}-people.csv", PEOPLE)
    lab.paper(f"{SUMMARY} {OF_PEOPLE}")
    start_git(lab).ok("adopt", "F1", "runs", lab.root / "results")
    commit(lab)
    other = clone(lab, tmp_path / "other")
    assert "1 file of the result runs is closed and not here" in other.ok("check")
    other.refused("file", "F1")
    other.write("results/a/x.json", {"acc": 0.2})
    assert "results/a/x.json: error: this file is new or has changed" in other.refused("check")
    other.write("results/a/x.json", {"acc": 0.912})
    other.write(f"results/{MARKER}-people.csv", PEOPLE)
    publish(other)
    assert (downloads(other), holders(other, *PUBLISHED)) == (["a-x.json"], [])


SWEEP = """import json, pathlib, sys
scores = json.load(open("next.json"))
for seed, acc in enumerate(scores):
    if acc is None:
        sys.exit(3)
    pathlib.Path(f"results/big_seed{seed}.json").write_text(json.dumps({"acc": acc}))
pathlib.Path("results/model.pt").write_text("weights")
"""


def sweep(lab, path, rule, body, scores=(0.8, 0.9)):
    lab.paper(body)
    lab.write("studies/F1/analysis/sweep.py", SWEEP)
    lab.write("studies/F1/next.json", list(scores))
    head = f"command: {Path(sys.executable).name} analysis/sweep.py\ninputs: [analysis/, next.json]\n"
    verdicts = f"verdicts:\n  good: {{rule: '{rule}', role: kill}}\n"
    lab.write("studies/F1/plans/main.md", f"---\n{head}outputs:\n  runs: {path}\n{verdicts}---\nThe plan.\n")
    lab.ok("lock", "F1", "main")


@pytest.mark.parametrize(
    ("path", "mean"),
    [
        ("results/", "mean(r.acc for r in runs.values())"),
        ("results/*.json", "mean(r.acc for r in runs.values())"),
        ("results/{model}_seed{seed}.json", "mean(r.acc for r in runs)"),
    ],
)
def test_a_plan_gives_a_folder_that_is_filed_verified_and_reproduced(lab, path, mean):
    sweep(lab, path, f"{mean} > 0.6", f"The mean was [0.85]{{= {mean}}}.")
    assert "good (kill): 0.85 > 0.6" in lab.ok("run", "F1", "main")
    publish(lab)
    assert downloads(lab) == ["big_seed0.json", "big_seed1.json"]
    assert "1 verdict" in lab.ok("verify", "site")
    assert findings.reproduce("F1", workspace=lab.root).ok
    lab.write("studies/F1/next.json", [0.8, 0.2])
    report = findings.reproduce("F1", workspace=lab.root)
    assert any("0.85 is now 0.50" in line for line in report.numbers_different)
    assert report.verdicts_different == ["main.good was passed, and is now failed"]


def test_a_closed_file_picked_by_its_key_is_reproduced(lab):
    sweep(lab, "{path: results/, closed: true}", "len(runs) > 1", 'It was [0.9]{= runs["big_seed1.json"].acc}.')
    lab.ok("run", "F1", "main")
    publish(lab)
    assert holders(lab, *PUBLISHED, marker="seed1") == []
    assert findings.reproduce("F1", inputs=lab.root / "studies/F1", workspace=lab.site).ok
    lab.write("studies/F1/next.json", [0.8, 0.2])
    assert findings.reproduce("F1", workspace=lab.root).numbers_different[0].endswith("0.9 is now 0.2")


def test_a_later_plan_reads_a_folder_that_is_made_again(lab):
    sweep(lab, "results/", "len(runs) > 1", "They sum to [1.7]{= total.sum}.")
    lab.ok("run", "F1", "main")
    add = "sum(json.load(open(f))['acc'] for f in glob.glob('results/*.json'))"
    lab.write("studies/F1/add.py", f"import glob, json\njson.dump({{'sum': {add}}}, open('total.json', 'w'))\n")
    head = f"command: {Path(sys.executable).name} add.py\ncode: [add.py]\ninputs: [results/]\n"
    lab.write("studies/F1/plans/add.md", f"---\n{head}outputs:\n  total: total.json\n---\nThe plan.\n")
    lab.ok("lock", "F1", "add")
    lab.ok("run", "F1", "add")
    lab.ok("file", "F1")
    assert findings.reproduce("F1", workspace=lab.root).ok
    lab.write("studies/F1/next.json", [0.8, 0.2])
    assert findings.reproduce("F1", workspace=lab.root).numbers_different[0].endswith("1.7 is now 1.0")


def test_a_notebook_writes_a_folder_itself(lab):
    sweep(lab, "results/", "len(runs) > 1", "Words.")
    with findings.run("F1", "main", workspace=lab.root) as run:
        with pytest.raises(findings.FindingsError, match="is a folder"):
            run.save("runs", {})
        seeds(Lab(run.folder))
    assert [verdict.state for verdict in run.verdicts] == ["passed"]


def test_a_paper_filed_with_keys_can_be_retracted_once_it_fails(lab, kept):
    lab.paper(OF_PEOPLE)
    lab.ok("adopt", "F1", "runs", kept.root)
    lab.ok("file", "F1")
    kept.write(f"{MARKER}-people.csv", PEOPLE + "cy,negative,9\n")
    lab.ok("adopt", "F1", "runs")
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "One was left out.")
    assert holders(lab, "ledger") == []
    assert "2 numbers" in lab.ok("verify")


def test_a_failed_run_loses_nothing_and_old_files_do_not_pass_for_new(lab):
    sweep(lab, "results/", "len(runs) > 1", "Words.")
    lab.ok("run", "F1", "main")
    before = lab.files("studies/F1/results")
    lab.write("studies/F1/next.json", [0.1, 0.2, 0.3, None])
    assert "What it wrote is kept as .findings-private/failed/F1/" in lab.refused("run", "F1", "main")
    assert lab.files("studies/F1/results") == before
    assert sorted(json.loads(data)["acc"] for data in lab.files(".findings-private/failed").values()) == [0.1, 0.2, 0.3]
    lab.write("studies/F1/next.json", [0.4])
    assert "this run did not write: big_seed1.json" in lab.refused("run", "F1", "main")
    assert lab.files("studies/F1/results") == before


def test_work_done_elsewhere_gives_a_folder(lab):
    sweep(lab, "results/", "len(runs) > 1", "Words.")
    lab.ok("run", "F1", "main", "--start")
    assert "was not written" in lab.refused("run", "F1", "main", "--finish")
    seeds(lab, "studies/F1/results")
    assert "2 files" in lab.ok("run", "F1", "main", "--finish")
    before = lab.files("studies/F1/results")
    lab.ok("run", "F1", "main", "--start")
    seeds(lab, "studies/F1/results", (0.1, 0.2, 0.3))
    lab.ok("verify")
    lab.ok("run", "F1", "main", "--failed")
    assert lab.files("studies/F1/results") == before
    assert len(lab.files(".findings-private/failed")) == 3
    lab.ok("check")


def test_a_folder_that_was_there_at_the_lock_is_in_hand_and_keeps_its_name(lab):
    seeds(lab, "studies/F1/results")
    sweep(lab, "results/", "len(runs) > 5", "Words.")
    assert "whose rules must read it" in lab.refused("adopt", "F1", "other", "results")
    assert "failed" in lab.ok("adopt", "F1", "runs", "results")
    assert details(lab, "lock")["in_hand"] == [details(lab, "adopt")["output"]["original"]]


def test_another_finding_quotes_a_folder(lab, kept):
    lab.paper(SUMMARY)
    lab.ok("adopt", "F1", "runs", kept.root)
    lab.ok("file", "F1")
    lab.paper(f"{SUMMARY} {OF_PEOPLE}".replace("runs[", "F1.runs["), number="F2")
    publish(lab, "F2")
    assert holders(lab, *PUBLISHED) == []
    assert (is_marked_closed(lab, "0.91", "F2"), is_marked_closed(lab, "4", "F2")) == (False, True)
    assert "2 numbers" in lab.ok("verify", "site")
    assert "3 numbers" in lab.ok("verify", "site", "--inputs", kept.root)


@pytest.mark.parametrize("access", ["--open", "--closed"])
def test_withdrawing_one_file_takes_its_name_and_leaves_the_others(lab, kept, access):
    lab.paper(f'{SUMMARY} It was [0.5]{{= runs["b.json"].acc}}.')
    kept.write("b.json", {"acc": 0.50123})
    lab.ok("adopt", "F1", "runs", kept.root, access)
    publish(lab)
    for content in (PEOPLE, kept.read("b.json")):
        lab.ok("withdraw", sha256(content.encode())[:12], "--reason", "Consent was withdrawn.")
    lab.ok("build")
    for marker in ("positive", "people.csv", "0.50123"):
        assert holders(lab, *PUBLISHED, ".findings-private", ".findings", marker=marker) == []
    page = lab.read("site/F1/index.html")
    assert ('data-value="0.912"' in page, "2 withdrawn" in page) == (True, True)
    assert "1 number rests on withdrawn evidence" in page
    for said in (lab.ok("verify"), lab.ok("verify", "site", "--inputs", kept.root)):
        assert ("1 number, 0 assertions" in said, "rests on withdrawn evidence" in said) == (True, True)
    assert "was withdrawn" in lab.refused("adopt", "F1", "runs")
    for name in ("b.json", f"{MARKER}-people.csv"):
        (kept.root / name).unlink()
    lab.ok("adopt", "F1", "runs")
    lab.paper(SUMMARY)
    lab.ok("correct", "F1", "--type", "number", "--reason", "Without it.")
    lab.ok("build")
    lab.ok("verify", "site")


def test_withdrawing_a_folder_takes_all_of_its_files(lab, kept):
    lab.paper(SUMMARY)
    lab.ok("adopt", "F1", "runs", kept.root)
    publish(lab)
    lab.ok("withdraw", details(lab, "adopt")["output"]["sha256"][:12], "--reason", "Not ours.")
    lab.ok("build")
    assert lab.files(".findings-private/results") == lab.files(".findings-private/folders") == {}
    assert holders(lab, *PUBLISHED, marker="0.912") == []
    assert "…/out/: evidence withdrawn" in lab.read("site/F1/index.html")
    assert "rests on withdrawn evidence" in lab.ok("verify", "site")
    assert "withdrawn" in lab.refused("check")
    lab.ok("verify")


def test_a_trackers_folder_is_a_closed_table_without_its_artifacts(lab):
    run = "mlruns/1/" + "ab" * 16
    lab.write("mlruns/1/meta.yaml", "name: sweep\n")
    lab.write(f"{run}/meta.yaml", f"status: 3\nuser_id: {MARKER}\n")
    lab.write(f"{run}/metrics/acc", "1 0.5 0\n2 0.75 1\n")
    lab.write(f"{run}/artifacts/big.json", {"weights": 1})
    lab.paper('It was [0.75]{= one(r.metrics.acc for r in runs if r.experiment == "sweep")}.')
    assert "3 files" in lab.ok("adopt", "F1", "runs", lab.root / "mlruns")
    assert "experiment tracker" in publish(lab)
    assert holders(lab, *PUBLISHED) == []
    assert "1 number, 0" in lab.ok("verify", "site", "--inputs", lab.root / "mlruns")


@pytest.mark.parametrize("cell", ['runs["coef.csv"][0].p', 'numbers(runs["coef.csv"][0].p)[0]'])
def test_an_inequality_in_a_cell_is_checked_filed_and_verified(lab, cell):
    lab.write("results/coef.csv", "term,p\nage,<0.001\n")
    lab.paper(f"Age mattered, *p* [< .001]{{= {cell}}}.")
    lab.ok("adopt", "F1", "runs", lab.root / "results", "--open")
    publish(lab)
    assert "1 number, 0" in lab.ok("verify", "site")
    for wrong in ("< .0001", ".001", "> .001"):
        lab.paper(f"Age mattered, *p* [{wrong}]{{= {cell}}}.")
        assert "wrong-number" in lab.refused("check")


def test_a_workbook_with_a_sheet_that_the_paper_does_not_read_stays_closed(lab):
    import openpyxl

    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, [["score"], [4]]), (book.create_sheet("Raw"), [["who", "v"], [MARKER, 1]])):
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    lab.write("results/book.xlsx", data.getvalue())
    lab.paper('It was [4]{= runs["book.xlsx"].Sheet[0].score}, or [4]{= book.Sheet[0].score}.')
    lab.ok("adopt", "F1", "runs", lab.root / "results")
    lab.ok("adopt", "F1", "book", lab.root / "results/book.xlsx")
    assert publish(lab).out.count("it has more than one sheet") == 2
    assert holders(lab, *PUBLISHED) == []
    assert "2 numbers" in lab.ok("verify", "site", "--inputs", lab.root / "results")


@pytest.mark.parametrize("given", ["my runs", "my runs/", "my runs/**/*.json", "my runs/{model}/seed{seed}.json"])
def test_a_folder_a_glob_and_a_pattern_are_named_for_the_folder(tmp_path, given):
    (tmp_path / "my runs").mkdir()
    assert name_for(tmp_path / given) == "my_runs"
