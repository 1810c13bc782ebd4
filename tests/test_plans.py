"""Plans, runs, verdicts and what they allow an outcome to be."""

import json

import pytest

PLAN = "studies/F1/plans/main.md"
KILL = "verdicts:\n  effect: {role: kill, rule: run.d > 0}\n  other: run.x > 0\n"
PLANTED = "verdicts:\n  works: {role: planted, rule: run.planted > 0}\n  effect: {role: kill, rule: run.d > 0}\n  x: run.x > 0\n"


def held(lab, body="Words."):
    lab.paper(body, "outcome: held")
    return lab("check")


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        ("verdicts: {a: 'run.p <'}", "not an expression"),
        ("verdicts: {a: 1 < 2}", "names no output"),
        ("verdicts: {a: rnu.p < 1}", "Did you mean run?"),
        ("verdicts: {a: run.p + 1}", "not true or false"),
        ("verdicts: {a: run.p < main.alpah}\nparameters: {alpha: 0.05}", "Did you mean alpha?"),
        ("verdicts: {a: {rule: run.d >= 3, label: An effect of at least 1}}", "the label says 1"),
        (
            "verdicts: {a: {rule: run.p < 0.0083, range: [1 / (main.draws + 1), 1]}}\nparameters: {draws: 39}",
            "cannot pass",
        ),
        ("verdicts: {a: {rule: run.p < 0.025, range: [0.025, 1]}}", "cannot pass"),
        ("verdicts: {a: {rule: 0.95 <= run.auc, range: [0, 0.912]}}", "cannot pass"),
        ("verdicts: {a: {rule: run.auc >= 0, range: [0, 1]}}", "cannot fail"),
        ("verdicts: {a: {rule: run.d > 0 and run.e > 0, range: [-1, 0]}}", "cannot pass"),
        ("verdicts: {a: {rule: run.p < 1, role: kil}}", "cannot be 'kil'"),
        ("forecasts: {run.p: [2, 1]}", "[low, high]"),
        ("repairs: first", "no locked plan is called first"),
        ("verdict: {}", "Did you mean verdicts?"),
        ("code: [/etc]", "from the study's folder"),
    ],
)
def test_lock_refuses_a_plan_that_could_not_be_read_off(lab, yaml, message):
    lab.plan(yaml)
    said = lab.refused("lock", "F1", "main")
    assert f"{PLAN}:6: error: " in said
    assert message in said
    assert lab.read("ledger/log.txt") == ""


@pytest.mark.parametrize(
    ("rule", "warns"),
    [
        ("{rule: run.auc >= 0.9, range: [0, 0.912]}", True),
        ("{rule: run.p <= 0.05, range: [1 / 21, 1]}", True),
        ("{rule: run.auc >= 0.9, range: [0, 0.997]}", False),
        ("{rule: run.p < 0.01, range: [1 / 2001, 1]}", False),
    ],
)
def test_lock_warns_when_a_bar_leaves_almost_no_room(lab, rule, warns):
    lab.plan(f"verdicts: {{a: {rule}}}")
    assert ("almost no room to pass" in lab.ok("lock", "F1", "main")) == warns


def test_parameters_reach_the_command_as_they_are_spelled(lab):
    lab.plan("parameters: {rate: 1e-5, country: no, code: '010', n: 010, flags: [true, null]}")
    lab.write(
        "studies/F1/analysis/give.py", "import os, sys\nopen(sys.argv[2], 'w').write(os.environ['FINDINGS_PARAMETERS'])"
    )
    lab.run({})
    assert json.loads(lab.read("studies/F1/results/run.json")) == {
        "rate": 1e-5, "country": "no", "code": "010", "n": 10, "flags": [True, None],
    }  # fmt: skip


def test_verdict_states(lab):
    rules = "a: run.x > 0, b: run.x < 0, c: run.none > 0, d: run.nan > 0, e: {rule: run.gone > 0, requires: run.usable}"
    lab.plan(f"verdicts: {{{rules}}}")
    said = lab.run('{"x": 1, "none": null, "nan": NaN, "usable": false}')
    assert said.code == 0
    assert [line.split()[0] for line in said.out.splitlines()[1:6]] == ["passed", "failed", *["untestable"] * 3]


def test_a_rule_whose_path_is_missing_is_an_error_until_a_new_plan_answers_it(lab):
    lab.plan("verdicts: {effect: {role: kill, rule: run.dd > 0}}")
    assert f"{PLAN}:6: error: run has no 'dd'" in lab.run({"d": 1})
    lab.refused("check")
    lab.plan("answers: main\nverdicts: {effect: {role: kill, rule: run.d > 0}}", "mended")
    lab.run({"d": 1}, "mended")
    assert held(lab).code == 0


@pytest.mark.parametrize(
    ("yaml", "result", "reason"),
    [
        (KILL, {"d": -1, "x": 1}, "the kill rule main.effect failed"),
        (KILL, {"d": None, "x": 1}, "the kill rule main.effect could not be tested"),
        ("verdicts: {a: run.x > 0, b: run.x > 1, c: run.x > 2}", {"x": 1}, "2 verdicts failed and 1 passed"),
        (PLANTED, {"planted": 0, "d": 1, "x": 1}, "the run of main is void"),
    ],
)
def test_the_outcome_cannot_be_held(lab, yaml, result, reason):
    lab.plan(yaml)
    assert lab.run(result).code == 0
    assert f"paper.md:3: error: the outcome cannot be held: {reason}" in held(lab)
    lab.refused("file", "F1")
    lab.paper("Words.", "outcome: mixed\nbound: Nothing large.")
    lab.ok("check")


def test_a_kill_survives_running_again_until_a_new_plan_answers_it(lab):
    lab.plan(KILL)
    lab.run({"d": -1, "x": 1})
    lab.run({"d": 1, "x": 1})
    assert "main.effect failed in an earlier run" in held(lab)
    lab.plan("answers: main\nverdicts: {effect: {role: kill, rule: again.d > 0}}", "larger", output="again")
    lab.ok("lock", "F1", "larger")
    assert held(lab).code == 1
    lab.run({"d": 1}, "larger")
    assert held(lab).code == 0
    lab.ok("file", "F1")
    lab.ok("build")
    assert "in an earlier run, answered by larger" in lab.read("site/F1/index.html")


def test_a_kill_in_a_void_run_does_not_count_unless_that_run_is_repaired(lab):
    lab.plan(PLANTED)
    lab.run({"planted": 0, "d": -1, "x": 1})
    lab.run({"planted": 1, "d": 1, "x": 1})
    assert held(lab).code == 0
    lab.plan("repairs: main\nverdicts: {works: {role: planted, rule: fix.planted > 0}}", "repair", output="fix")
    lab.run({"planted": 1}, "repair")
    assert "main.effect failed in an earlier run" in held(lab)


def test_a_repair_counts_only_if_its_own_planted_verdicts_pass(lab):
    lab.plan(PLANTED)
    lab.run({"planted": 0, "d": 1, "x": 1})
    lab.plan("repairs: main\nverdicts: {works: {role: planted, rule: fix.planted > 0}}", "repair", output="fix")
    lab.run({"planted": 0}, "repair")
    assert "the run of main is void" in held(lab, "[1]{= run.d}")
    lab.run({"planted": 1}, "repair")
    assert held(lab, "[1]{= run.d}").code == 0


def test_adopting_without_naming_the_plan_dodges_no_verdict(lab):
    lab.plan(KILL)
    lab.ok("lock", "F1", "main")
    assert "the kill rules of main have no finished run" in held(lab)
    assert "failed     effect" in lab.ok("adopt", "F1", "run", lab.write("elsewhere.json", {"d": -1, "x": 1}))
    assert lab.read("studies/F1/results/elsewhere.json") == lab.read("elsewhere.json")
    assert held(lab).code == 1


@pytest.mark.parametrize("order", [("adopt", "lock"), ("lock", "adopt")])
def test_an_adoption_shows_the_true_order(lab, order):
    lab.plan(KILL)
    result = lab.write("studies/F1/results/run.json", {"d": 1, "x": 1})
    for step in order:
        lab.ok(*{"lock": ["lock", "F1", "main"], "adopt": ["adopt", "F1", "run", result, "--date", "1 May 2020"]}[step])
    lab.ok("file", "F1")
    lab.ok("build")
    page = lab.read("site/F1/index.html")
    assert (
        f"Adopted {'before' if order[0] == 'adopt' else 'after'} the plan was locked. Reported as made on 2020-05-01."
        in page
    )
    assert "2 passed" in page


def test_adopting_never_overwrites_a_file_that_the_ledger_lacks(lab):
    lab.paper("Words.")
    lab.write("studies/F1/results/out.json", {"precious": 1})
    lab.ok("adopt", "F1", "run", lab.write("other/out.json", {"x": 2}))
    assert json.loads(lab.read("studies/F1/results/out.json")) == {"precious": 1}
    assert lab.ok("show", "F1", "run.x").out == "2\n"


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("import sys\nopen(sys.argv[2], 'w').write('{')\nsys.exit(3)", "exited with 3"),
        ("pass", "was not written after"),
    ],
)
def test_a_failed_run_is_listed_and_leaves_earlier_results(lab, script, message):
    lab.plan(KILL)
    lab.run({"d": 1, "x": 1})
    good, before = lab.read("studies/F1/analysis/give.py"), lab.files("studies/F1/results")
    lab.write("studies/F1/analysis/give.py", script)
    assert message in lab.refused("run", "F1", "main")
    assert lab.files("studies/F1/results") == before
    lab.write("studies/F1/analysis/give.py", good)
    lab.ok("file", "F1")
    lab.ok("build")
    assert [run["state"] for run in json.loads(lab.read("site/F1/record.json"))["runs"]] == ["finished", "failed"]


def test_a_run_that_cannot_start_records_nothing(lab):
    lab.plan("")
    assert "not locked" in lab.refused("run", "F1", "main")
    lab.edit(PLAN, "[analysis/]", "[analysis/, data.csv]")
    lab.edit(PLAN, "command: ", "command: no-such-")
    lab.ok("lock", "F1", "main")
    before = lab.files("ledger")
    said = lab.refused("run", "F1", "main")
    assert "the input data.csv is missing" in said
    assert "was not found" in said
    assert lab.files("ledger") == before


def test_staleness_is_an_error_until_filed_then_a_note_and_absence_is_neither(lab):
    lab.plan("")
    lab.edit(PLAN, "[analysis/]", "[analysis/, data.csv]")
    data = lab.write("studies/F1/data.csv", "SECRET")
    lab.run({"d": 1})
    lab.write("studies/F1/analysis/.hidden", "x")
    lab.write("studies/F1/analysis/__pycache__/give.pyc", "x")
    assert lab.ok("check").err == ""
    data.write_text("SECRET, changed")
    assert "error: this result is stale: data.csv changed" in lab.refused("file", "F1")
    data.unlink()
    (lab.root / "studies/F1/results/run.json").unlink()
    assert lab.ok("file", "F1").err == ""
    lab.write("studies/F1/analysis/more.py", "")
    assert "note: this result is stale: analysis/more.py changed" in lab.ok("check")
    stored = lab.files("ledger").values()
    assert lab.read("studies/F1/analysis/give.py").encode() in stored
    assert b"SECRET" not in stored


def test_start_and_finish_bracket_work_done_elsewhere(lab):
    lab.plan(KILL + "parameters: {seed: 7}")
    lab.ok("lock", "F1", "main")
    lab.write("studies/F1/results/run.json", {"d": 0, "x": 0})
    assert json.loads(lab.ok("run", "F1", "main", "--start").out) == {"seed": 7}
    assert "findings run F1 main --finish" in lab.ok("status")
    assert "was not written after" in lab.refused("run", "F1", "main", "--finish")
    assert "still open" in lab.refused("run", "F1", "main", "--start")
    lab.write("studies/F1/results/run.json", '{"d": 1, "x')
    assert "The run stays open" in lab.refused("run", "F1", "main", "--finish")
    lab.write("studies/F1/results/run.json", {"d": 1, "x": 1})
    assert "passed     effect" in lab.ok("run", "F1", "main", "--finish")
    lab.refused("run", "F1", "main", "--finish")


def test_a_paper_reads_the_plans_own_numbers(lab):
    lab.plan("parameters: {seed: 7}\nverdicts: {big: 3 <= run.d}\nforecasts: {run.d: [2, 5]}")
    lab.run({"d": 4.5})
    body = "[7]{= main.seed} [BAR]{= main.verdicts.big.bar} [4.5]{= main.verdicts.big.value} [2–5]{= main.forecasts['run.d']}"
    lab.paper(body.replace("BAR", "1") + " [passed]{= main.verdicts.big.state}")
    assert lab.refused("check").err.count("error") == 1
    lab.edit("studies/F1/paper.md", "[1]", "[3]")
    lab.ok("file", "F1")
    lab.ok("build")
    origins = [number["origin"] for number in json.loads(lab.read("site/F1/record.json"))["numbers"]]
    assert origins[:3] == ["plan", "plan", "result"]


def test_a_rule_decided_by_its_first_part_needs_no_second(lab):
    lab.plan("verdicts: {effect: {role: kill, rule: run.converged and run.fit.p < 0.05}}")
    assert "failed     effect" in lab.run({"converged": False})
    lab.run({"converged": True, "fit": {"p": 0.01}})
    assert "failed in an earlier run" in held(lab)


def test_a_second_plan_for_the_same_output_does_not_hide_the_firsts_kill(lab):
    for name, yaml in (("main", KILL), ("softer", "verdicts: {some: run.x > 0}")):
        lab.plan(yaml, name)
        lab.ok("lock", "F1", name)
    lab.ok("adopt", "F1", "run", lab.write("r.json", {"d": -1, "x": 1}))
    assert "the kill rules of main have no finished run" in held(lab)


def test_the_passes_of_a_void_run_outvote_nothing(lab):
    lab.plan(PLANTED)
    lab.run({"planted": 0, "d": 1, "x": 1})
    lab.plan("verdicts: {only: other.x > 0}", "second", output="other")
    lab.run({"x": 0}, "second")
    assert "1 verdicts failed and 0 passed" in held(lab)


def test_an_answer_does_not_cover_a_kill_that_fails_after_it(lab):
    lab.plan(KILL)
    lab.run({"d": -1, "x": 1})
    lab.plan("answers: main\nverdicts: {effect: {role: kill, rule: again.d > 0}}", "larger", output="again")
    lab.run({"d": 1}, "larger")
    assert held(lab).code == 0
    lab.run({"d": -2, "x": 1})
    assert "main.effect failed" in held(lab)


def test_outputs_adopted_one_at_a_time_are_read_as_a_set(lab):
    lab.plan("  b: results/b.json\nverdicts: {effect: {role: kill, rule: run.x > b.x}}")
    lab.ok("lock", "F1", "main")
    for name, x in (("run", 2), ("b", 1), ("b", 10), ("run", 20)):
        lab.ok("adopt", "F1", name, lab.write(f"{name}.json", {"x": x}))
    assert held(lab).code == 0
    for x in (5, 30):
        lab.ok("adopt", "F1", "run", lab.write("run.json", {"x": x}))
    assert "failed in an earlier run" in held(lab)


def test_an_adoption_is_read_as_its_plan_says_without_being_told_the_plan(lab):
    lab.plan("  rows: {path: results/rows.csv, header: 0}\nverdicts: {three: len(rows) == 3}")
    lab.ok("lock", "F1", "main")
    assert "passed     three" in lab.ok("adopt", "F1", "rows", lab.write("rows.csv", "a,b\nc,d\ne,f\n"))


def test_data_behind_a_linked_folder_are_hashed(lab):
    lab.plan("")
    lab.edit(PLAN, "[analysis/]", "[analysis/, data/]")
    raw = lab.write("elsewhere/raw.csv", "1")
    (data := lab.root / "studies/F1/data").mkdir()
    (data / "raw").symlink_to(raw.parent)
    (data / "loop").symlink_to(data)
    lab.run({"d": 1})
    raw.write_text("2")
    assert "stale: data/raw/raw.csv changed" in lab.refused("check")


def test_ending_bracketed_work_as_failed_puts_the_earlier_result_back(lab):
    lab.plan(KILL)
    lab.run({"d": 1, "x": 1})
    before = lab.files("studies/F1/results")
    lab.ok("run", "F1", "main", "--start")
    lab.write("studies/F1/results/run.json", "{")
    lab.ok("run", "F1", "main", "--failed")
    assert (lab.files("studies/F1/results"), next(iter(lab.files(".findings-private/failed").values())).decode()) == (
        before,
        "{",
    )


def test_cutting_paths_does_not_make_two_of_them_equal(lab):
    lab.plan("verdicts: {apart: run.train != run.test}")
    assert "passed     apart" in lab.run({"train": "/data/a/x.csv", "test": "/data/b/x.csv"})
