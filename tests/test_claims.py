"""A claim's own outcome, the day found, conditional kills and one-sided forecasts."""

import html
import json
import re

import pytest

CLAIMS = "[It is faster.]{claim c1} [It is cheaper.]{claim c2}"
KILLS = "verdicts:\n  fast: {role: kill, rule: run.t < 5}\n  cheap: {role: kill, rule: run.cost < 5}"
MIXED = "outcome: mixed\nbound: A saving.\nclaims:\n"
CHEAPER = "  c2: {outcome: failed, bound: A saving., verdicts: main.cheap}"


def record(lab):
    lab.ok("file", "F1")
    lab.ok("build")
    lab.ok("verify")
    return json.loads(lab.read("site/F1/record.json"))


@pytest.fixture
def one_kill_failed(lab):
    lab.plan(KILLS)
    lab.run({"t": 1, "cost": 9})
    return lab


def test_a_claim_may_hold_beside_one_that_its_own_kill_felled(one_kill_failed):
    one_kill_failed.paper(CLAIMS, f"{MIXED}  c1: {{outcome: held, verdicts: main.fast}}\n{CHEAPER}")
    claims = record(one_kill_failed)["claims"]
    assert [(claim["outcome"], claim["bound"]) for claim in claims] == [("held", ""), ("failed", "A saving.")]


@pytest.mark.parametrize(
    ("claims", "said"),
    [
        ("  c1: held", "paper.md:6: error: the claim c1 cannot be held: the kill rule main.cheap failed"),
        ("  c1: {outcome: held, verdicts: main.fast}", "the kill rule main.cheap failed"),
        ("  c1: held\n  c2: {outcome: pending, verdicts: main.cheap}", "the kill rule main.cheap failed"),
        (f"  c1: {{outcome: held, verdicts: main.cheap}}\n{CHEAPER}", "the kill rule main.cheap failed"),
        ("  c1: null", "needs a bound"),
        ("  c3: pending", "the paper makes no claim c3"),
        ("  c1: {verdicts: main.fats}", "main.fast"),
    ],
)
def test_what_is_said_of_a_claim_is_checked(one_kill_failed, claims, said):
    one_kill_failed.paper(CLAIMS, MIXED + claims)
    assert said in one_kill_failed.refused("check")


def test_a_claim_is_not_held_against_its_own_verdicts(lab):
    lab.plan("verdicts: {a: run.x > 0, b: run.x > 1, c: run.x > 9}")
    lab.run({"x": 2})
    lab.paper(CLAIMS, "outcome: held\nclaims: {c1: {outcome: held, verdicts: main.c}}")
    assert "of its own verdicts, 1 failed and 0 passed" in lab.refused("check")


HARM = "verdicts:\n  works: run.gain > 0\n  harm: {role: kill, when: run.left > 5, rule: run.gain > 1}"


@pytest.mark.parametrize(
    ("left", "state", "refusal"),
    [(1, "not triggered", ""), (9, "failed", "main.harm failed"), (None, "untestable", "could not be tested")],
)
def test_a_kill_that_was_not_triggered_is_neither_a_pass_nor_untestable(lab, left, state, refusal):
    lab.plan(HARM)
    assert state in lab.run({"gain": 0.5, "left": left})
    lab.paper("Words.", "outcome: held")
    if refusal:
        assert refusal in lab.refused("check")
    else:
        assert record(lab)["tally"] == "1 passed, 1 not triggered"
        assert "only when run.left > 5" in html.unescape(re.sub("<.*?>", "", lab.read("site/F1/index.html")))


def test_a_kill_that_is_not_triggered_erases_and_answers_nothing(lab):
    lab.plan(HARM)
    lab.run({"gain": 0.5, "left": 9})
    lab.run({"gain": 0.5, "left": 1})
    lab.plan("answers: main\n" + HARM.replace("run.", "again."), "second", output="again")
    lab.run({"gain": 0.5, "left": 1}, "second")
    lab.paper("Words.", "outcome: held")
    assert "main.harm failed in an earlier run" in lab.refused("check")


@pytest.mark.parametrize(
    ("yaml", "said"),
    [
        ("verdicts: {a: {rule: run.x > 0, when: run.y > 0}}", "only a kill can have `when`"),
        ("verdicts: {a: {role: kill, rule: run.x > 0, when: 1 > 2}}", "names no output"),
        ("forecasts: {run.x: at least many}", "many"),
    ],
)
def test_lock_refuses_what_no_run_could_decide(lab, yaml, said):
    lab.plan(yaml)
    assert said in lab.refused("lock", "F1", "main")


def test_a_forecast_may_have_one_side(lab):
    lab.plan('forecasts:\n  run.a: at least 2\n  run.b: above 2\n  run.c: "<= -1"\n  run.d: {value: below 3, label: D}')
    lab.run({"a": 2, "b": 2, "c": -1.5, "d": 4})
    lab.paper('We expected [2]{= main.forecasts["run.a"]} or more.')
    assert [(f["relation"], f["score"]) for f in record(lab)["forecasts"]] == [(">=", 1), (">", 0), ("<=", 1), ("<", 0)]
    assert "2 of 4 one-sided forecasts came true." in lab.read("site/F1/index.html")


def test_the_day_found_is_the_authors_or_the_results_and_never_that_of_an_adoption(lab):
    lab.study({"a": 1})
    lab.study({"a": 1}, front="found: 3 Feb 2020", number="F2")
    lab.paper("Words.", number="F3")
    lab.ok("adopt", "F3", "run", lab.write("studies/F3/results/run.json", {"a": 1}), "--date", "2021-04-05")
    lab.ok("file", "F2")
    lab.ok("file", "F3")
    assert record(lab)["found"] is None
    assert [json.loads(lab.read(f"site/F{n}/record.json"))["found"] for n in (2, 3)] == ["2020-02-03", "2021-04-05"]
    lab.paper("Words.", "found: 2999-01-01", "F4")
    assert "F4/paper.md:3: error" in lab.refused("check", "F4")
