"""Private data, kills and changes in less usual shapes."""

import json

import pytest
from markers import MARKER, holders

from findings.base.files import sha256
from findings.base.private import home_line
from findings.record import nodes
from findings.workflow.filing import versions

NAME = f"Ann{MARKER}"
MEAN = "It is [2]{= run.mean}."
PEOPLE = {
    "an optional field": {NAME: {"hiv": "y", "score": 1}, "Bo": {"hiv": "n", "score": 3, "note": "late"}},
    "names to text": {NAME: "positive", "Bo": "negative"},
    "a list of names": [f"{NAME} Smith", "Bo Jones"],
    "names to lists": {NAME: ["y", 1], "Bo": ["n", 3]},
    "by index": {name: {"weight": 61, "hiv": 1} for name in (NAME, "Bo", "Cy")},
    "split": {"columns": [MARKER, "hiv"], "data": [[7720001, 1], [7720002, 0]]},
    "columns with a gap": {"name": [NAME, None], "hiv": [True, False]},
    "a run's label by chance": [{"draw_id": at, "age": 30 + at, MARKER: 1} for at in range(3)],
}
KEPT_FROM_CODE = {
    "block_randomisation.json": json.dumps([{"name": MARKER, "hiv": True}, {"name": "B", "hiv": False}]),
    "environment_survey.txt": f"name\thiv\n{MARKER}\tyes\nB\tno\n",
    "people.csv.bak": f"name,hiv\n{MARKER},yes\n",
    "people.csv~": f"name,hiv\n{MARKER},yes\n",
    "key.json": json.dumps({"P01": MARKER, "P02": "Bo Jones"}),
    "dump.sql": f"INSERT INTO patients VALUES ('{MARKER}','yes');\n",
    "cohort.fam": f"{MARKER} 1 0 0 1 2\nB 2 0 0 2 1\n",
    "connect.py": f'connect("host=db password={MARKER}22 dbname=p")\n',
    "connect.R": f'dbConnect(odbc(), PWD="{MARKER}22")\n',
    "typed.py": f'API_TOKEN: str = "{MARKER}9F86D081884C"\n',
    "default.py": f'os.environ.get("DB_PASSWORD", "{MARKER}22")\n',
    "exported.sh": f"export PGPASSWORD={MARKER}22 # production\n",
    "tracker.py": f'wandb.login(key="{"0123456789" * 4}")  # {MARKER}\n',
}


def published(lab):
    lab.ok("build")
    lab.ok("verify")
    return holders(lab, "ledger", "site")


@pytest.mark.parametrize("people", PEOPLE.values(), ids=PEOPLE)
def test_people_beside_a_mean_keep_a_result_closed(lab, people):
    lab.study({"mean": 2, "people": people}, MEAN)
    assert "Closed: run" in lab.ok("file", "F1")
    assert holders(lab, "ledger") == []


def test_data_and_secrets_among_code_are_only_hashed_and_code_is_stored(lab):
    lab.plan("")
    code = {"model.sql": "select a, b\nfrom t\n", "requirements-dev.txt": "a\nb\nc\n", "fit.do": "use data\nreg y\n"}
    for name, text in (KEPT_FROM_CODE | code).items():
        lab.write(f"studies/F1/analysis/{name}", text)
    said = lab.run({"mean": 2})
    assert {name for name in KEPT_FROM_CODE | code if f"analysis/{name}:" in said} == KEPT_FROM_CODE.keys()
    assert holders(lab, "ledger") == []


@pytest.mark.parametrize(
    ("path", "is_home"),
    [
        *((path, True) for path in ("/home/jane/a", "/nfs/home/jane", "/mnt/c/Users/jane", "file:///home/jane")),
        *((path, False) for path in ("../data/home/prices.csv", "/api/Users/42", "/home/jovyan/work")),
    ],
)
def test_only_a_persons_home_folder_counts_as_one(path, is_home):
    assert bool(home_line(f'open("{path}")'.encode())) == is_home


def test_other_forms_of_comment_are_cut(lab):
    forms = ["[//]: # (first\n@)", "[//]: #(@)", "[comment]: // (@)", "> a\n>\n> [//]: # (@)", "$$\nx = y % @\n+ z\n$$"]
    lab.study({"mean": 2}, "\n\n".join([MEAN, *forms]).replace("@", MARKER))
    lab.ok("file", "F1")
    assert published(lab) == []
    assert "<mi>z</mi>" in lab.read("site/F1/index.html")
    assert "Differ" not in lab.ok("verify")


def test_a_bound_does_not_publish_a_closed_results_exact_value(lab):
    lab.study({"top": 913572.46}, "It was [> 100,000]{= run.top}, [about 910,000]{= run.top}.", "closed: [run]")
    lab.ok("file", "F1")
    assert published(lab) == []
    assert holders(lab, "ledger", "site", marker="913572") == []


def test_what_one_study_closed_another_does_not_open_unasked(lab):
    lab.study({"mean": 2, "score": {MARKER: 1}}, MEAN, "closed: [run]")
    lab.ok("file", "F1")
    lab.study({"mean": 2, "score": {MARKER: 1}}, MEAN, number="F2")
    assert "another study keeps it closed" in lab.ok("file", "F2")
    assert published(lab) == []


def test_a_scatter_of_a_closed_mapping_names_no_point(lab):
    chart = "```chart\nform: scatter\ndata: run\nx: row.a\nvalue: row.b\n```"
    lab.study({NAME: {"a": 1, "b": 2}, "Bo": {"a": 2, "b": 3}}, chart, "closed: [run]")
    lab.ok("file", "F1")
    assert published(lab) == []


def test_a_rules_chart_needs_no_closed_file_to_pass_in_a_clone(lab):
    lab.plan("verdicts:\n  k: {role: kill, rule: run.a > 1}")
    lab.run({"a": 4.5})
    lab.paper("```chart\nform: rules\nfrom: verdicts\n```", "closed: [run]")
    lab.ok("file", "F1")
    for file in (*lab.root.glob(".findings-private/results/*"), lab.root / "studies/F1/results/run.json"):
        file.unlink()
    assert "is closed and not here" in lab.ok("check")


def test_a_kill_counts_though_its_result_was_replaced_before_the_other_came(lab):
    lab.paper("It was [9]{= a.x}.", "outcome: held")
    rules = "verdicts:\n  k: {role: kill, rule: a.x > 5}\n  t: b.y > 0"
    lab.write("studies/F1/plans/main.md", f"---\noutputs: {{a: a.json, b: b.json}}\n{rules}\n---\nThe plan.\n")
    lab.ok("lock", "F1", "main")
    for name, result in (("a", {"x": 1}), ("a", {"x": 9}), ("b", {"y": 1})):
        lab.ok("adopt", "F1", name, lab.write(f"studies/F1/{name}.json", result))
    assert "main.k failed in an earlier run" in lab.refused("file", "F1")
    lab.paper("It was [9]{= a.x}.", "outcome: mixed\nbound: A sure effect.")
    lab.ok("file", "F1")
    assert published(lab) == []


def test_an_answer_on_the_same_bytes_is_late_whatever_else_its_run_wrote(lab):
    lab.paper("It was [1]{= run.a}.", "outcome: held")
    script = "import sys\nopen('r.json', 'w').write('{\"a\": 1}')\nopen('t.json', 'w').write(sys.argv[1])\n"
    lab.write("studies/F1/analysis/a.py", script)
    for name, bar, answers in (("main", 5, ""), ("lower", 0, "answers: main\n")):
        head = f"command: python analysis/a.py [{bar}]\ninputs: [analysis/]\noutputs: {{run: r.json, timing: t.json}}\n"
        rules = f"verdicts:\n  k: {{role: kill, rule: run.a > {bar}}}\n"
        lab.write(f"studies/F1/plans/{name}.md", f"---\n{answers}{head}{rules}---\nThe plan.\n")
        lab.ok("lock", "F1", name)
        lab.ok("run", "F1", name)
    assert "lower does not count" in lab.refused("file", "F1")


def test_honest_formulas_and_shared_units_verify(lab):
    body = r"$F([1]{given df},[15]{= run.df})=[4.2]{= run.F}$, $n=[2{,}612]{= run.n}$, [10–20%]{= run.ci}"
    body += ", $[10–20%]{= run.ci}$."
    lab.study({"df": 15, "F": 4.2, "n": 2612, "ci": [0.1, 0.2]}, body)
    lab.ok("file", "F1")
    assert "7 numbers" in lab.ok("verify")


def filed_after(lab, monkeypatch, change):
    """By a program that alters the version before it is recorded."""
    record = versions._record
    monkeypatch.setattr(versions, "_record", lambda study, text, *rest: (change(text), record(study, text, *rest))[1])
    lab.ok("file", "F1")


def test_a_forged_unit_is_contradicted(lab, monkeypatch):
    def change(text):
        next(nodes.find(text.document.body, nodes.Number)).text = text.statements.statements[0].text = "450"
        text.statements.statements[0].shift = -2

    lab.study({"a": 4.5}, "It saved [4.5]{= run.a} lives.")
    filed_after(lab, monkeypatch, change)
    assert "its units are not those that it states" in lab.refused("verify")


def test_an_outcome_forged_as_held_over_a_failed_kill_is_contradicted(lab, monkeypatch):
    lab.plan("verdicts:\n  k: {role: kill, rule: run.a > 5}")
    lab.run({"a": 1})
    lab.paper("It was [1]{= run.a}.", "outcome: failed\nbound: A large effect.")
    filed_after(lab, monkeypatch, lambda text: setattr(text.document, "outcome", "held"))
    assert "the kill rule main.k failed" in lab.refused("verify")


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [("is better", "is worse", "wording"), ("at: run.a", "at: run.b", "number"), ("0.05", "0.10", "number")],
)
def test_a_changed_description_line_or_constant_is_a_change_of_its_kind(lab, old, new, kind):
    chart = '```chart\nform: bars\nalt: "Bar chart: it is better."\ndata: run\nlines: {at: run.a, label: bar}\n```'
    lab.study({"a": 1, "b": 2}, f"We used $y = x + 0.05$.\n\n{chart}")
    lab.ok("file", "F1")
    lab.edit("studies/F1/paper.md", old, new)
    assert lab("correct", "F1", "--type", "wording", "--reason", "It was wrong.").code == (kind != "wording")


def test_a_withdrawal_leaves_other_changes_in_a_correction(lab):
    lab.study({"mean": 2}, f"{MEAN}\n\nThe drug is safe.")
    lab.ok("file", "F1")
    lab.edit("studies/F1/paper.md", "The drug", "> The drug")
    lab.ok("correct", "F1", "--type", "wording", "--reason", "It is a quotation.")
    lab.ok("withdraw", sha256(b'{"mean": 2}'), "--reason", "Private.")
    lab.ok("build")
    assert "in a quotation" in lab.read("site/F1/index.html")
