"""Nothing that was filed changes unsaid, no kill is dodged, and no work is lost."""

import os
import random
import shutil
import signal
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest
from lab import COMMAND
from scenarios import RULE, clone, commit, forge, git, start_git

import findings

STUDY = "studies/F1"
PAPER = f"{STUDY}/paper.md"
RESULT = {"m": {"x": 1, "y": 2}, "other": {"x": 1, "y": 2.001}, "bar": 1.5, "low": 0.5}
FULL = """---
title: A title
summary: A summary.
authors: [A Team]
fields: [testing]
tier: B
rung: lead
outcome: pending
meaning: It means little.
lowers: [It is short.]
given: {60 s: window length}
data: [{name: Some data, url: "https://example.org/data", licence: CC0}]
reading: {a: read}
---
Teh end. It did not work, not at all. See [the protocol](https://example.org/abc) and [@a, p. 4] or @b.
Others found [12%]{from Smith}, in 60 s.[^n] [It is [1.5]{= run.bar}, [small]{? run.low < 1}.]{claim c1}

## One {#sec-one}

A [word]{term}, `code`, $x^2$ and R^2^; see [there](#sec-one).

- first
- second

> Quoted.

| a | b |
|---|---|
| c | [0.5]{= run.low} |

```chart
form: bars
title: A chart
data: run.m
axis: {label: size, max: 3}
lines: {at: run.bar, label: the bar}
```

![A picture](a.svg){alt="A square"}

```
if a:
    b
```

## Two {#sec-two}

[^n]: A note.
"""
EDITS = [
    ("A title", "A *title*"), ("A summary.", "A précis."), ("[A Team]", "[B Team]"), ("[testing]", "[tests]"), ("tier: B", "tier: C"),
    ("rung: lead", "rung: conjecture"), ("meaning:", "objection:"), ("lowers:", "supports:"), ("window length", "step"),
    ("org/data", "org/other"), ("CC0", "MIT"), ("a: read", "a: recall"), ("did not", "did ~~not~~"), ("not at", "**not** at"),
    ("org/abc", "org/xyz"), ("[the protocol]", "the [protocol]"), ("p. 4", "p. 5"), ("from Smith", "from Jones"), ("from Smith", "from @b"),
    ("and [@a, p. 4] or @b", "and [@b; @a, p. 4] or @b"), ("in 60 s.[^n]", "in[^n] 60 s."), ("claim c1", "claim c1 basis=inferred"),
    ("run.low < 1", "run.low < 2"), ("{= run.bar}", "{= run.low * 3}"), ("[small]{? run.low < 1}", "sm[all]{? run.low < 1}"), ("## Two", "### Two"),
    ("[word]{term}", "[word]{term other}"), ("`code`", "code"), ("$x^2$", "$x_2$"), ("R^2^", "R~2~"), ("(#sec-one)", "(#sec-two)"),
    ("- first\n- second", "1. first\n2. second"), ("- first\n- second", "- second\n- first"), ("- second", "  - second"), ("> Quoted.", "Quoted."),
    ("> Quoted.", "> Quoted.\n\n***"), ("|---|---|", "|---|--:|"), ("| c |", "| *c* |"), ("form: bars", "form: interval"), ("data: run.m", "data: run.other\nlike: '0'"),
    ("max: 3", "max: 4"), ("max: 3", "max: 3, log: true"), ("label: size", "label: mass"), ("at: run.bar", "at: run.low"), ("lines: {at: run.bar,", "regions: {from: 0, to: run.bar,"),
    ("title: A chart", "takeaway: A chart"), ("title: A chart", "title: A chart\nclaims: c1"), ("title: A chart", "title: A chart\nalt: Two bars."),
    ("(a.svg)", "(b.svg)"), ("A square", "A box"), ("    b", "b"), ("A note.", "A remark."), ("at all. See", "at all.\n\nSee"), ("at all. See", "at all.\\\nSee"),
]  # fmt: skip


def test_a_correction_lists_a_change_to_any_part_of_a_paper_whatever_else_changes(lab):
    lab.study(RESULT)
    lab.write(PAPER, FULL)
    lab.write("studies/glossary.yaml", "word: One.\nother: Two.")
    lab.write("studies/references.bib", "@misc{a, title={A}}\n@misc{b, title={B}}")
    for name, width in (("a", 9), ("b", 8)):
        lab.write(f"{STUDY}/{name}.svg", f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="9"/>')
    lab.ok("file", "F1")

    def changes(*edits):
        text = FULL
        for old, new in edits:
            assert old in FULL
            text = text.replace(old, new, 1)
        lab.write(PAPER, text)
        found, errors = findings.diff("F1", workspace=lab.root)
        assert errors == []
        return {(change.before, change.after) for change in found}

    assert changes() == changes(("Teh end. It", "Teh   end.\nIt"), ("- first\n- second", "* first\n* second")) == set()
    chance, beside = (
        random.Random(1),
        [("Teh", "The"), ("Others found", "Some found"), ("Quoted", "Cited"), ("A picture", "A drawing")],
    )
    for edit in EDITS:
        other = chance.choice([each for each in beside if each[0] not in edit[0]])
        assert changes(edit, other) - changes(other), edit
    changes(*EDITS[12:17])
    lab.ok("correct", "F1", "--type", "wording", "--reason", "Several.")
    lab.ok("verify")


@pytest.mark.parametrize(
    ("body", "front", "kind", "fitting"),
    [
        ("A is [0.50]{= run.low} and B [1.5]{= run.bar}, not [3%]{from a talk}.", "", "wording", "number"),
        ("A is [1.5]{= run.bar} and B [0.5]{= run.low}, not [3%]{from a talk}.", "", "wording", "number"),
        ("A is [0.5]{= run.low} and B [1.5]{= run.bar}, not [4%]{from a talk}.", "", "tier", "number"),
        (None, "outcome: held", "wording", "status"),
        (None, "tier: A", "wording", "tier"),
    ],
)
def test_a_corrections_type_must_fit(lab, body, front, kind, fitting):
    filed = "A is [0.5]{= run.low} and B [1.5]{= run.bar}, not [3%]{from a talk}."
    lab.study(RESULT, filed)
    lab.ok("file", "F1")
    lab.paper(body or filed, front)
    assert f"Use --type {fitting}" in lab.refused("correct", "F1", "--type", kind, "--reason", "A typo.")
    lab.ok("correct", "F1", "--type", fitting, "--reason", "It was wrong.")


def test_authors_and_licence_change_only_by_a_correction(lab):
    lab.write("findings.toml", 'authors = ["First Team"]\nlicence = "CC0"')
    lab.paper("Words.")
    lab.ok("file", "F1")
    lab.write("findings.toml", 'authors = ["Second Team"]\nlicence = "MIT"')
    assert "unfiled edits" in lab.ok("build")
    assert [
        name
        for name, data in lab.files("site/F1").items()
        if name.endswith(("html", "typ")) and (b"Second Team" in data or b"MIT" in data)
    ] == []
    assert "[-First-] {+Second+}" in lab.ok("correct", "F1", "--type", "status", "--reason", "Other authors.")
    lab.ok("build")
    assert (
        "First Team</p>" in lab.read("site/F1/v1/index.html"),
        "Second Team</p>" in lab.read("site/F1/index.html"),
    ) == (True, True)


@pytest.mark.parametrize("is_lost", [False, True])
def test_a_site_is_never_built_from_a_ledger_that_lacks_its_entries(filed, tmp_path, is_lost):
    shutil.copytree(filed.root / "ledger", tmp_path / "old")
    filed.ok("correct", "F1", "--type", "retraction", "--reason", "Wrong.")
    filed.ok("build")
    site = filed.files("site")
    shutil.rmtree(filed.root / "ledger")
    if not is_lost:
        shutil.copytree(tmp_path / "old", filed.root / "ledger")
    assert "copy site/ledger/ over it" in filed.refused("build")
    assert filed.files("site") == site
    filed.ok("build", "--out", tmp_path / "elsewhere")
    shutil.copytree(filed.site / "ledger", filed.root / "ledger", dirs_exist_ok=True)
    filed.ok("build")
    assert filed.files("site") == site


@pytest.mark.parametrize(("minutes", "is_refused"), [(2, False), (60, True)])
def test_an_entry_is_not_dated_before_one_that_it_follows(filed, minutes, is_refused):
    ahead = f"{datetime.now(UTC) + timedelta(minutes=minutes):%FT%TZ}"
    forge(filed, "version", lambda entry, held: entry.update(time=ahead))
    said = filed("correct", "F1", "--type", "retraction", "--reason", "Wrong.")
    assert (said.code, "the clock says" in said) == (is_refused, is_refused)
    forge(filed, "version", lambda entry, held: entry.update(time="2001-01-01T00:00:00Z"))
    assert "is dated 2001-01-01T00:00:00Z, before" in filed.refused("verify")


def held(lab):
    lab.paper("Words.", "outcome: held")
    return lab("check")


def test_a_plans_output_cannot_be_adopted_under_another_name(lab):
    lab.plan(RULE)
    lab.ok("lock", "F1", "main")
    for path in (f"{STUDY}/results/run.json", "copy.json"):
        assert "the output run of the plan main" in lab.refused("adopt", "F1", "r", lab.write(path, {"score": 0.1}))


@pytest.mark.parametrize("is_adopted", [False, True])
def test_a_kill_whose_output_exists_must_be_read_off(lab, is_adopted):
    lab.plan("verdicts: {fine: other.score > 0}", "second", output="other")
    lab.run({"score": 1}, "second")
    file = lab.write(f"{STUDY}/results/run.json", {"score": 0.1})
    if is_adopted:
        lab.ok("adopt", "F1", "r", file)
        file.unlink()
    lab.plan(RULE)
    lab.ok("lock", "F1", "main")
    assert "the kill rules of main have no finished run" in held(lab)


@pytest.mark.parametrize(("key", "role"), [("answers", "kill"), ("repairs", "planted")])
@pytest.mark.parametrize("way", ["after", "adopted first", "on disk", "elsewhere", "dated", "seen before"])
def test_a_later_plan_settles_nothing_with_a_result_that_was_in_hand(lab, key, role, way):
    lab.plan(RULE.replace("kill", role))
    lab.run({"score": 0.25})
    lab.plan(f"{key}: main\nverdicts: {{again: {{role: {role}, rule: late.score > 0.1}}}}", "second", output="late")
    result = {"score": 0.25 if way == "seen before" else 0.75}
    if way in ("adopted first", "on disk"):
        file = lab.write(f"{STUDY}/results/late.json", result)
    if way == "adopted first":
        lab.ok("adopt", "F1", "late", file, "--plan", "second")
    lab.ok("lock", "F1", "second")
    file = lab.write("late.json", result)
    if way == "elsewhere":
        os.utime(file, (time.time() - 3600,) * 2)
    lab.ok("adopt", "F1", "late", file, *["--date", "2026-01-01"] * (way == "dated"))
    lab.paper("It was [0.25]{= run.score}.", "outcome: held")
    said = lab("check")
    assert (said.code, "in hand when it was locked" in said) == (way != "after", way != "after")


def test_a_misspelt_kill_can_be_mended_late_but_not_moved(lab):
    lab.plan("verdicts: {effect: {role: kill, rule: run.dd > 5}}")
    lab.run({"d": 1})
    lab.plan("answers: main\nverdicts: {effect: {role: kill, rule: run.d > 0}}", "mended")
    lab.run({"d": 1}, "mended")
    assert "could not be tested" in held(lab)


WAITING = "import os, time\nopen('results/run.json', 'w').write('{\"score\": 0.1}')\nopen('pid', 'w').write(str(os.getpid()))\ntime.sleep(20)\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_runs_do_not_overlap_and_a_killed_one_takes_its_analysis_with_it(lab):
    lab.plan(RULE)
    lab.plan(RULE, "second")
    lab.write(f"{STUDY}/analysis/give.py", WAITING)
    for plan in ("main", "second"):
        lab.ok("lock", "F1", plan)
    first, pid = subprocess.Popen([*COMMAND, "run", "F1", "main"], cwd=lab.root), lab.root / STUDY / "pid"
    while not (pid.exists() and pid.read_text()):
        assert first.poll() is None
        time.sleep(0.02)
    for words in ("main", "second", "main --start"):
        assert "another run is writing run.json" in lab.refused("run", "F1", *words.split())
    first.send_signal(signal.SIGKILL)
    first.wait()
    for _ in range(200):
        if subprocess.run(["ps", "-o", "stat=", "-p", pid.read_text()], capture_output=True).stdout[:1] in (b"", b"Z"):
            break
        time.sleep(0.02)
    else:
        pytest.fail("The analysis is still running.")
    lab.ok("run", "F1", "main", "--start")
    for plan in ("main", "second"):
        assert "is still open" in lab.refused("run", "F1", plan)


def test_what_each_failed_run_wrote_is_kept_and_named(lab):
    lab.plan(RULE)
    lab.edit(f"{STUDY}/analysis/give.py", "sys.argv[2])", "sys.argv[2]); sys.exit(1)")
    kept = [lab.run({"hours": hours}).err.split("is kept as ")[1].strip().removesuffix(".") for hours in (10, 0)]
    lab.study({"z": 1}, number="F2")
    lab.ok(
        "withdraw",
        findings.adopt("F2", "run", "results/run.json", workspace=lab.root).run.outputs[0].sha256,
        "--reason",
        "Gone.",
    )
    shutil.rmtree(lab.root / ".findings")
    assert [lab.read(path) for path in kept] == ['{"hours": 10}', '{"hours": 0}']


def test_renumber_does_not_overwrite_what_was_written_in_a_conflicted_paper(filed, tmp_path):
    other = clone(start_git(filed), tmp_path / "other")
    for lab, title in ((filed, "Mine"), (other, "Theirs")):
        lab.ok("new", title)
        commit(lab)
    git(filed, "pull", "--no-rebase", other.root, "main", check=False)
    filed.ok("merge")
    conflicted = filed.read("studies/F2/paper.md")
    filed.write("studies/F2/paper.md", conflicted + "An hour of writing.\n")
    before = filed.files("studies")
    assert "written after the merge" in filed.refused("renumber", "F2")
    assert filed.files("studies") == before
    filed.write("studies/F2/paper.md", conflicted)
    filed.ok("renumber", "F2")


@pytest.mark.skipif(os.name != "posix", reason="needs file modes, links and names that are not text")
def test_modes_are_kept_and_odd_names_give_no_traceback(lab, tmp_path):
    lab.study({"a": 0.5}, "[0.0]{= run.a}")
    (lab.root / PAPER).chmod(0o600)
    lab.ok("check", "--fix")
    assert (lab.root / PAPER).stat().st_mode & 0o777 == 0o600
    latin = os.fsdecode(b"caf\xe9")
    assert "not UTF-8" in lab.refused("new", latin)
    assert "results/caf_.json" in lab.ok("adopt", "F1", "b", lab.write(f"{latin}.json", {"a": 1}))
    assert "not UTF-8" in lab.refused("adopt", "F1", "c", lab.write(f"{STUDY}/{latin}.json", {"a": 1}))
    lab.ok("file", "F1")
    assert "not UTF-8" in lab.refused("correct", "F1", "--type", "retraction", "--reason", latin)
    (lab.root / STUDY / "loop").symlink_to("loop")
    lab.refused("adopt", "F1", "d", "loop/a.json")
    lab.refused("build", "--out", f"{STUDY}/loop/x")
    accented = lab.copy(tmp_path / "Zoë")
    lab.paper("![A](loop/a.png)")
    assert "there is no file" in lab.refused("check")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    for words in (["check"], ["new", "Zoë"], ["build"], ["verify", "site"]):
        assert (
            subprocess.run([*COMMAND, "-C", accented.root, *words], env=ascii_only, capture_output=True).stderr == b""
        )
    assert "Zoë" in accented.read("studies/F2/paper.md")
