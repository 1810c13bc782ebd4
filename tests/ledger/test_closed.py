"""Open and closed results."""

import io
import json
import shutil

import openpyxl
import pytest
from lab import REPOSITORY, Lab
from markers import MARKER, holders
from scenarios import RULE, clone, commit, details, forge, git, start_git

import findings

ROWS = f"name,hiv,score\n{MARKER}a,positive,3\n{MARKER}b,negative,5\n"
MEAN = "The mean was [4]{= mean(r.score for r in p)}."


def adopt(lab, content, *options, name="p", suffix="csv"):
    (file := lab.root.parent / f"{name}.{suffix}").write_bytes(
        content.encode() if isinstance(content, str) else content
    )
    return lab.ok("adopt", "F1", name, file, *options)


def test_only_what_the_paper_prints_of_a_table_of_people_is_published(lab, tmp_path):
    lab.paper(MEAN)
    start_git(lab)
    adopt(lab, ROWS)
    said = lab.ok("file", "F1")
    assert "Closed: p (results/p.csv" in said
    assert "prints from 0 of its 2 rows" in said
    assert "open: [p]" in said
    lab.ok("build")
    lab.ok("export", "F1")
    commit(lab)
    assert holders(lab, "site", "ledger", "exports") == []
    assert git(lab, "grep", MARKER, check=False).stdout == ""
    page = lab.read("site/F1/index.html")
    assert "1 number rests on p, of which only the hash is published: 4." in page
    assert "results/p.csv: closed" in page
    assert "checked against your copies" in lab.ok("verify")
    said = lab.ok("verify", "site")
    assert ("0 numbers" in said, "4 rests on closed files (results/p.csv)" in said) == (True, True)
    Lab(tmp_path).write("mine/deep/any name", ROWS)
    assert "1 number, 0 assertions" in lab.ok("verify", "site", "--inputs", tmp_path / "mine")


def test_a_false_number_on_a_closed_file_is_found_by_whoever_has_it(lab, tmp_path):
    from scenarios import forge_object

    lab.paper(MEAN)
    adopt(lab, ROWS)
    lab.ok("file", "F1")
    for field in ("document", "statements"):
        forge_object(lab, field, '"4"', '"5"')
    lab.ok("build")
    lab.ok("verify", "site")
    assert "the paper says 5" in lab.refused("verify", "site", "--inputs", tmp_path)


def workbook(change):
    book = openpyxl.Workbook()
    book.active.append(["score"])
    book.active.append([4])
    change(book)
    book.save(data := io.BytesIO())
    return data.getvalue()


def hidden_sheet(book):
    (sheet := book.create_sheet("raw")).append([MARKER])
    sheet.sheet_state = "hidden"


def comment(book):
    book.active["A2"].comment = openpyxl.comments.Comment(MARKER, "")


PEOPLE = [{"name": f"{MARKER}{at}", "score": 4} for at in range(3)]
BY_NAME = {f"{first} {MARKER}": {"x": at} for at, first in enumerate(("Ana", "Ben", "Cai"), 1)}
FIRST = "[4]{= p[0].score}"
CASES = {
    "a summary": ("json", '{"score": 4, "note": "fine"}', "[4]{= p.score}", None),
    "a table that is printed": ("csv", "term,b\nage,4\ndose,5\n", "```table\nrows: p\n```", None),
    "a table read by its keys": ("csv", "term,b\nage,4\n", "[4]{= one(r.b for r in p if r.term == 'age')}", None),
    "rows of seeds and folds": ("csv", "seed,fold,score\n1,1,3\n1,2,5\n2,1,4\n", MEAN, None),
    "rows of models": ("csv", "model,score\nforest,3\nlinear,5\n", MEAN, None),
    "a workbook": ("xlsx", workbook(lambda book: None), FIRST, None),
    "rows of numbered people": ("csv", "id,score\n1,3\n2,5\n", MEAN, "prints from 0 of its 2 rows"),
    "people within seeds": ("csv", "seed,id,score\n1,1,3\n1,2,5\n", MEAN, "prints from 0 of its 2 rows"),
    "seeds with a name": ("csv", f"seed,who,score\n1,{MARKER},3\n2,b,5\n", MEAN, "never reads its field who"),
    "a column that is left out": ("csv", ROWS, "```table\nrows: p\ncolumns: [row.score]\n```", "never reads its fields name and hiv"),
    "a truth value": ("json", '[{"ill": true, "score": 4}]', FIRST, "never reads its field ill"),
    "records within a summary": ("json", json.dumps({"score": 4, "all": PEOPLE}), "[4]{= p.score}", "prints from 0 of its 3"),
    "records by id": ("json", json.dumps({"score": 4, "all": dict(zip("abc", PEOPLE, strict=True))}), "[4]{= p.score}", "never reads its field name"),
    "parallel lists": ("json", json.dumps({"who": [MARKER, "b"], "score": [3, 5]}), "[4]{= mean(p.score)}", "prints from 0 of its 2"),
    "columns as pandas writes them": ("json", json.dumps({"who": {"0": MARKER, "1": "b"}, "score": {"0": 3, "1": 5}}), "[4]{= mean(p.score.values())}", "2 rows"),
    "rows as lists": ("json", json.dumps({"score": 4, "data": [[MARKER, 3], ["b", 5]]}), "[4]{= p.score}", "prints from 0 of its 2"),
    "a comment": ("yaml", f"score: 4  # {MARKER}\n", "[4]{= p.score}", "it has comments"),
    "a line above a table": ("csv", f"# from {MARKER}\nscore,n\n4,1\n", FIRST, "not part of its table"),
    "a hidden sheet": ("xlsx", workbook(hidden_sheet), FIRST, "more than one sheet"),
    "a cell's comment": ("xlsx", workbook(comment), FIRST, "it has comments"),
    "records printed without their names": ("json", json.dumps(BY_NAME), "```table\nrows: p\ncolumns: [row.x]\n```", "never shows the names"),
    "a key": ("json", json.dumps({"score": 4, "api_key": f"{MARKER}123456"}), "[4]{= p.score}", "a key or a password"),
    "a file that nothing reads": ("json", json.dumps({"who": MARKER}), "Words.", "does not read it"),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_a_file_is_closed_unless_it_is_a_summary_that_the_paper_reads(lab, case):
    suffix, content, body, reason = CASES[case]
    lab.paper(body)
    adopt(lab, content, suffix=suffix)
    (result,) = findings.file("F1", workspace=lab.root).results
    assert result.is_opened == (reason is None), result.reason
    assert (reason or "summary") in result.reason
    assert (f"{result.sha256[:2]}/{result.sha256}" in lab.files("ledger/objects")) == result.is_opened
    assert holders(lab, "ledger") == []


def test_what_git_ignores_is_closed_here_or_where_it_came_from(lab):
    lab.study({"a": 4}, "[4]{= run.a} and [5]{= far.a} and [6]{= near.a}.")
    lab.write(".gitignore", lab.read(".gitignore") + "run.json\n/data/\n")
    start_git(lab)
    lab.ok("adopt", "F1", "far", lab.write("data/far.json", {"a": 5}))
    lab.ok("adopt", "F1", "near", lab.write("other/near.json", {"a": 6}))
    results = findings.file("F1", workspace=lab.root).results
    assert [(result.name, result.is_opened, "git" in result.reason) for result in results] == [
        ("run", False, True),
        ("far", False, True),
        ("near", True, False),
    ]
    commit(lab)
    assert git(lab, "ls-files", "studies/F1/results").stdout.split() == [
        f"studies/F1/results/{name}" for name in (".gitignore", "near.json")
    ]


@pytest.mark.parametrize("where", ["adopt", "plan", "paper"])
@pytest.mark.parametrize("access", ["open", "closed"])
def test_the_author_decides_in_any_of_three_places(lab, where, access):
    lab.paper(MEAN if access == "open" else FIRST, f"{access}: [p]" * (where == "paper"))
    if where == "plan":
        lab.write("studies/F1/plans/main.md", f"---\noutputs:\n  p: {{path: results/p.csv, {access}: true}}\n---\n")
        lab.ok("lock", "F1", "main")
    adopt(lab, ROWS if access == "open" else "score,n\n4,1\n", *[f"--{access}"] * (where == "adopt"))
    lab.ok("file", "F1")
    lab.ok("build")
    assert (lab.site / "F1/results/p.csv").exists() == (access == "open")
    lab.ok("verify", "site")


def test_a_closed_result_is_opened_by_a_correction_and_never_by_chance(lab):
    lab.paper("Words.")
    adopt(lab, '{"score": 4}', suffix="json")
    lab.ok("file", "F1")
    lab.paper("It was [4]{= p.score}.")
    assert "an earlier version kept it closed" in lab.ok("correct", "F1", "--type", "scope", "--reason", "More.")
    lab.paper("It was [4]{= p.score}.", "open: p")
    assert "[-closed-] {+open+}" in lab.ok("correct", "F1", "--type", "status", "--reason", "It may be shared.")
    lab.ok("build")
    assert "closed" not in lab.ok("verify", "site")
    lab.paper("It was [4]{= p.score}!", "closed: p")
    assert "findings withdraw" in lab.refused("correct", "F1", "--type", "wording", "--reason", "Closing.")


def test_declining_files_nothing(lab):
    lab.study({"a": 4}, "[4]{= run.a}")
    before = lab.files("ledger")
    with pytest.raises(findings.FindingsError, match="nothing was filed"):
        findings.file("F1", confirm=lambda results: not results[0].is_opened, workspace=lab.root)
    assert lab.files("ledger") == before


def test_keys_that_the_paper_does_not_show_are_in_no_path_and_no_chart(lab):
    people = {f"{MARKER}{at}": {"x": at, "y": 2 * at, "label": MARKER} for at in range(90)}
    blocks = [
        "table\nrows: p\ncolumns: [row.x, {text: '[0]{= row.y}'}]",
        "chart\nform: scatter\ndata: p\nx: row.x\nvalue: row.y",
    ]
    spans = "[0–89]{= min(r.x for r in p.values()), max(r.x for r in p.values())}"
    lab.paper("\n\n".join([spans, *(f"```{block}\n```" for block in blocks)]), "values: {all: p}")
    adopt(lab, json.dumps(people), suffix="json")
    for words in ("file F1", "build", "export F1", "build --drafts"):
        lab.ok(*words.split())
    assert holders(lab, "site", "ledger", "exports", ".findings/preview") == []
    assert "362 numbers" in lab.ok("verify")


def test_points_are_not_named_unasked_from_a_result_that_filing_closes_or_that_is_quoted_closed(lab):
    people = {f"{MARKER}{at}": {"x": at, "y": 2 * at, "dx": "ill"} for at in range(4)}
    chart = "```chart\nform: {}\ndata: {}\nx: row.x\nvalue: row.y\n```\n\n".format
    lab.paper(chart("scatter", "p") + chart("line", "q") + chart("scatter", "means"))
    adopt(lab, json.dumps(people), suffix="json")
    adopt(lab, f"label,x,y,dx\n{MARKER},1,2,ill\n", name="q")
    adopt(lab, json.dumps({"Tarpaulin": {"x": 1, "y": 2}}), name="means", suffix="json")
    lab.paper(chart("scatter", "F1.p"), number="F2")
    for words in ("file F1", "file F2", "build", "export F1"):
        lab.ok(*words.split())
    assert holders(lab, "site", "ledger", "exports") == []
    assert "Tarpaulin" in lab.read("site/F1/figures/figure-3.csv")
    assert findings.diff("F1", workspace=lab.root) == ([], [])
    lab.edit("studies/F1/paper.md", "title:", "open: [q]\ntitle:")
    lab.ok("correct", "F1", "--type", "scope", "--reason", "Opened.")
    assert json.loads(lab.ok("verify", "--json").out)["differences"] == []


@pytest.fixture
def killed(lab):
    """The kill failed once and then passed, and git has neither result."""
    lab.plan(RULE)
    lab.write(".gitignore", lab.read(".gitignore") + "results/\nnext.json\n")
    start_git(lab)
    lab.run({"score": 0.25})
    lab.run({"score": 0.75})
    lab.paper("It scored [0.75]{= run.score}.", "outcome: mixed\nbound: Little.")
    return lab


def test_a_kill_on_a_closed_result_counts_in_a_clone_without_it(killed, tmp_path):
    commit(killed)
    other = clone(killed, tmp_path / "other")
    assert "closed and not here" in other.ok("check")
    assert "F1: 0 of" in other.ok("check")
    assert "closed and not here" in other.refused("file", "F1")
    other.write("studies/F1/results/run.json", {"score": 0.75})
    other.paper("It scored [0.75]{= run.score}.", "outcome: held")
    assert "the kill rule main.high failed in an earlier run" in other.refused("check")
    other.paper("It scored [0.75]{= run.score}.", "outcome: mixed\nbound: Little.")
    other.ok("file", "F1")
    assert "0 assertions and 1 verdict" in other.ok("verify")
    assert "0 assertions and 2 verdicts" in other.ok("verify", "--inputs", killed.root / ".findings-private")


def test_a_filed_finding_verifies_builds_and_can_be_retracted_in_a_clone_without_its_results(killed, tmp_path):
    killed.ok("file", "F1")
    commit(killed)
    other = clone(killed, tmp_path / "other")
    assert "2 verdicts, since it rests on closed files" in other.ok("verify")
    assert other.ok("build").err == ""
    other.ok("correct", "F1", "--type", "retraction", "--reason", "The data are lost.")
    other.ok("verify")
    other.ok("verify", "--inputs", killed.root / ".findings-private")


def test_a_kill_recorded_falsely_is_found_by_whoever_has_the_result(lab):
    lab.plan(RULE)
    lab.run({"score": 0.25})
    lab.paper("Words.")
    lab.ok("file", "F1")
    assert details(lab, "finish")["decisions"][0]["state"] == "failed"
    forge(lab, "finish", lambda entry, held: held["data"]["decisions"][0].update(state="passed"))
    assert "recorded with a false state" in lab.refused("verify")


def test_what_an_earlier_release_stored_is_not_published_by_filing_unasked(tmp_path):
    from scenarios import ledger_of, write_log

    lab = Lab(REPOSITORY / "tests/fixtures/format-1-lenient").copy(tmp_path / "lab")
    write_log(lab, list(ledger_of(lab).log)[:4])
    shutil.rmtree(lab.root / "studies/F2")
    lab.paper("[0.91]{= run.auc} of [3]{= len(people)}, [3.1]{= setup.version}.")
    assert "filing would publish results/people.csv" in lab.refused("file", "F1")
    lab.edit("studies/F1/paper.md", "title:", "open: people\ntitle:")
    lab.ok("file", "F1")


# F424's summary lists excluded recordings by person, so a fresh filing would wait for its author to open it.
@pytest.mark.parametrize(("number", "is_opened"), [("F320", True), ("F423", True), ("F424", False)])
def test_this_repositorys_summaries_stay_public_and_are_judged_afresh(tmp_path, number, is_opened):
    from findings.workflow.authoring.examining import examine
    from findings.workflow.filing import access, summaries
    from findings.workspace.folder import Workspace

    for folder in ("ledger", "studies"):
        shutil.copytree(REPOSITORY / folder, tmp_path / folder)
    shutil.copy(REPOSITORY / "findings.toml", tmp_path)
    examined = examine(study := Workspace(tmp_path).study(number))
    use = summaries.Use(examined.passed())
    results = examined.evidence.results.values()
    assert all(map(examined.evidence.is_public, results))
    assert all(not access._why_closed(study, examined.evidence, output, use) for output in results) == is_opened
