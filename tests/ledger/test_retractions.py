"""Retracting a claim or a verdict while its finding stands."""

import json

import pytest
from lab import Lab
from scenarios import details, forge, forge_object

from findings.archive.gathering import gather
from findings.record.nodes import Chart, find, plain
from findings.workspace.folder import Workspace

PAPER = "studies/F1/paper.md"
BODY = "[It is faster, at [1]{= run.t} s.]{claim c1} [It is cheaper.]{claim c2}"
RULES = "verdicts:\n  fast: {role: kill, rule: run.t < 5}\n  cheap: run.cost < 5\n  small: run.size < 5"
GOOD = {"t": 1, "cost": 1, "size": 9}
NOT_HELD = "outcome: inconclusive\nbound: Nothing."


def filed(root, result, front):
    (lab := Lab.make(root)).plan(RULES)
    lab.run(result)
    lab.paper(BODY if result["t"] == 1 else BODY.replace("[1]", "[9]"), front)
    lab.ok("file", "F1")
    return lab


@pytest.fixture(scope="module")
def _labs(tmp_path_factory, _isolated):
    root = tmp_path_factory.mktemp("retractions")
    return filed(root / "held", GOOD, "outcome: held"), filed(root / "killed", GOOD | {"t": 9}, NOT_HELD)


@pytest.fixture
def held(_labs, tmp_path):
    """Its kill and one test passed, and one test failed."""
    return _labs[0].copy(tmp_path / "held")


@pytest.fixture
def killed(_labs, tmp_path):
    return _labs[1].copy(tmp_path / "killed")


def retract(lab, *names):
    return lab("correct", "F1", *(word for name in names for word in ("--retract", name)), "--reason", "A slip.")


def record(lab):
    lab.ok("build")
    lab.ok("verify", "site")
    return json.loads(lab.read("site/F1/record.json"))


def charts_as_shown(lab):
    timeline = Workspace(lab.root).study("F1").timeline
    return find(gather(timeline, "F1", timeline.document(timeline.latest), 2).document.body, Chart)


def history(lab, retracts, kind="retraction"):
    said = f"source: elsewhere\ncorrections:\n- date: 2020-01-02\n  type: {kind}\n  reason: Wrong.\n  retracts: {retracts}\n"
    return lab("adopt", "F1", "--history", lab.write("history.yaml", said))


def test_a_part_is_retracted_for_good_and_the_whole_still_can_be(held):
    assert "the rest of F1 stands" in retract(held, "c2", "main.cheap")
    assert details(held, "version")["retracts"] == ["c2", "main.cheap"]
    assert "retraction of c2, main.cheap" in held.ok("log")
    assert "claim 2 is already retracted" in retract(held, "c2")
    held.edit(PAPER, "[It is cheaper.]{claim c2}", "")
    held.ok("correct", "F1", "--type", "wording", "--reason", "Dropped.")
    held.edit(PAPER, "{claim c1}", "{claim c1} [It is cheaper.]{claim c3}")
    assert "the retracted claim 2 as if it stood" in held.refused("correct", "F1", "--type", "scope", "--reason", "A.")
    said = record(held)
    assert (said["standing"], said["outcome"]) == ("retracted in part", "held")
    assert (said["retracted"], said["tally"]) == (["c2", "main.cheap"], "1 passed, 1 failed, 1 retracted")
    assert "claim 2 (“It is cheaper.”)" in held.read("site/F1/index.html")
    assert "F1, retracted in part" in held.read("site/feed.xml")
    held.ok("correct", "F1", "--type", "retraction", "--reason", "All of it.")
    assert record(held)["standing"] == "retracted"
    assert "already retracted as a whole" in retract(held, "c1")


@pytest.mark.parametrize("again", ["It is cheaper.", "[It is cheaper.]{claim c3} [It is red.]{claim c2}"])
def test_a_retraction_cannot_be_turned_aside_by_unmarking_or_renaming_its_claim(held, again):
    held.edit(PAPER, "[It is cheaper.]{claim c2}", again)
    assert "the retracted claim 2 as if it stood" in retract(held, "c2")


def test_charts_draw_a_retracted_pass_as_retracted_and_a_failure_as_before(held):
    steps = ", ".join(f"{{kind: verdict, title: A step, verdict: main.{name}}}" for name in ("fast", "cheap", "small"))
    charts = f"```chart\nform: rules\nfrom: verdicts\n```\n\n```chart\nform: flow\nsteps: [{steps}]\n```"
    held.paper(f"{BODY}\n\n{charts}", "outcome: held")
    assert retract(held, "main.cheap", "main.small").code == 0
    rules, flow = charts_as_shown(held)
    for marks in (rules.plot.panels[0].series[0].points, flow.plot.steps):
        assert [mark.state for mark in marks] == ["passed", "retracted", "failed"]
    assert flow.alt.startswith("Retracted: verdict main.cheap and verdict main.small.")
    assert plain(flow.data.rows[1][0]).endswith("passed retracted")


def test_the_index_strikes_out_a_retracted_claim_and_sets_its_maths(held):
    held.paper(BODY, "outcome: held\nsummary: It takes $\\frac{a}{b}$. []{claim c2}")
    assert retract(held, "c2").code == 0
    held.ok("build")
    index = held.read("site/index.html")
    assert ("<s>It is cheaper.</s>" in index, "<mfrac>" in index, "\\frac{a}{b}. " in index) == (True, True, False)


def test_a_rules_chart_has_a_row_for_a_rule_that_compares_nothing(lab):
    lab.plan("verdicts:\n  sound: {role: kill, rule: run.ok}\n  fast: run.t < 5\n  quiet: not run.ok")
    lab.run({"ok": False, "t": 1})
    lab.paper("```chart\nform: rules\nfrom: verdicts\n```", NOT_HELD)
    lab.ok("file", "F1")
    assert retract(lab, "main.fast").code == 0
    (chart,) = charts_as_shown(lab)
    assert [point.state for point in chart.plot.panels[0].series[0].points] == ["failed", "retracted", "passed"]
    lab.ok("verify")


def test_a_wrong_name_or_type_is_refused(held):
    before = held.files("ledger")
    assert "main.cheap" in retract(held, "main.chaep")
    assert "no claim or verdict c9" in retract(held, "c9")
    assert "Use --type retraction" in held.refused(
        "correct", "F1", "--type", "scope", "--retract", "c1", "--reason", "A."
    )
    assert held("correct", "F1", "--reason", "No type.").code == 2
    assert held.files("ledger") == before


def test_a_claim_that_no_longer_passes_is_retracted_by_taking_it_out(held):
    held.run(GOOD | {"t": 2})
    assert "wrong-number" in retract(held, "c1")
    held.paper("[It is cheaper.]{claim c2}", "outcome: held")
    assert retract(held, "c1").code == 0
    assert record(held)["retracted"] == ["c1"]


def test_a_failed_kill_is_not_retracted_nor_lifted_by_retracting_its_claim(killed):
    assert "the kill rule main.fast failed, and that cannot be retracted" in retract(killed, "main.fast")
    assert "history.yaml:6: error: the kill rule main.fast failed" in history(killed, "main.fast")
    assert retract(killed, "c1").code == 0
    killed.edit(PAPER, NOT_HELD, "outcome: held")
    assert "the kill rule main.fast failed" in killed.refused("check")


def test_a_retraction_in_part_cannot_leave_out_a_run_whose_kill_failed(held):
    held.run(GOOD | {"t": 9})
    assert retract(held, "c2").code == 1


def test_a_retracted_pass_gives_no_support_and_a_retracted_failure_still_counts(held):
    assert "the kill rule main.fast was retracted" in retract(held, "main.fast")
    assert retract(held, "main.small").code == 0
    assert record(held)["tally"] == "2 passed, 1 failed"
    held.run(GOOD | {"cost": 9})
    assert "2 verdicts failed and 1 passed" in held.refused("check")


def test_a_retracted_kill_that_fails_later_is_shown_as_failed(held):
    held.edit(PAPER, "outcome: held", NOT_HELD)
    assert retract(held, "main.fast").code == 0
    held.ok("build")
    assert "<s>passed</s>" in held.read("site/F1/index.html")
    held.run(GOOD | {"t": 9})
    held.ok("check", "--fix=all")
    held.ok("correct", "F1", "--type", "status", "--reason", "A rerun.")
    assert record(held)["tally"] == "1 passed, 2 failed"
    assert "<s>failed</s>" not in held.read("site/F1/index.html")


@pytest.mark.slow
def test_retracting_the_kill_that_answered_a_failed_one_takes_held_away_until_another_does(killed):
    def answer(name, earlier):
        rule = f"answers: [{earlier}]\nverdicts:\n  fast: {{role: kill, rule: {name}_run.t < 5}}"
        killed.plan(rule, name, output=f"{name}_run")
        killed.run({"t": len(name) / 10}, name)
        killed.edit(PAPER, NOT_HELD, "outcome: held")

    answer("second", "main")
    killed.ok("correct", "F1", "--type", "status", "--reason", "Answered.")
    assert "the kill rule second.fast was retracted" in retract(killed, "second.fast")
    killed.edit(PAPER, "outcome: held", NOT_HELD)
    assert retract(killed, "second.fast").code == 0
    answer("third", "main, second")
    killed.ok("correct", "F1", "--type", "status", "--reason", "Answered again.")
    killed.ok("verify")


def test_adopted_history_retracts_a_part(held):
    assert "history.yaml:6: error: F1 has no claim or verdict c7" in history(held, "c7")
    assert "only a retraction" in history(held, "c2", "scope")
    assert history(held, "[c2, main.fast]").code == 0
    assert "the kill rule main.fast was retracted" in held.refused("check")
    held.edit(PAPER, "outcome: held", NOT_HELD)
    held.ok("correct", "F1", "--type", "status", "--reason", "As reported.")
    said = record(held)
    assert (said["standing"], said["retracted"]) == ("retracted in part", ["c2", "main.fast"])
    assert "Retracted in part on 2020-01-02" in held.read("site/F1/index.html")


@pytest.mark.parametrize(
    ("which", "change", "said"),
    [
        ("killed", {"retracts": ["main.fast"]}, "main.fast failed, and that cannot be retracted"),
        ("held", {"retracts": ["main.fast"]}, "held, though the kill rule main.fast was retracted"),
        ("held", {"retracts": ["c9"]}, "it retracts c9, which the version before it does not have"),
        ("held", {"correction_type": "wording"}, "otherwise than by a correction"),
    ],
)
def test_verify_holds_a_rewritten_version_to_the_same(request, which, change, said):
    lab = request.getfixturevalue(which)
    assert retract(lab, "c2").code == 0
    forge(lab, "version", lambda entry, stored: stored["data"].update(change))
    assert said in lab.refused("verify")


def test_verify_refuses_a_claim_held_against_a_failed_kill(killed):
    said = '"assessments":{"c1":{"outcome":"held","bound":[],"verdicts":[]}}'
    forge_object(killed, "document", '"assessments":{}', said)
    assert "its claim c1 is held, though the kill rule main.fast failed" in killed.refused("verify")


@pytest.mark.parametrize("at_once", [True, False])
def test_verify_finds_a_retracted_claim_that_was_revived(held, monkeypatch, at_once):
    monkeypatch.setattr("findings.workflow.filing.versions.require_none_revived", lambda *_: None)
    if not at_once:
        assert retract(held, "c2").code == 0
        held.edit(PAPER, "[It is cheaper.]{claim c2}", "")
        held.ok("correct", "F1", "--type", "wording", "--reason", "Dropped.")
        held.ok("verify")
    held.paper(BODY.replace("c2", "c3"), "outcome: held")
    held.ok("correct", "F1", *(["--retract", "c2"] if at_once else ["--type", "scope"]), "--reason", "Back.")
    assert f"version {2 if at_once else 4}: it states the retracted claim 2 as if it stood" in held.refused("verify")


def test_a_claim_that_a_history_retracts_is_not_revived_once_it_is_dropped(held):
    assert history(held, "c2").code == 0
    held.edit(PAPER, "[It is cheaper.]{claim c2}", "")
    held.ok("correct", "F1", "--type", "wording", "--reason", "Dropped.")
    held.edit(PAPER, "{claim c1}", "{claim c1} It is cheaper.")
    assert "the retracted claim 2 as if it stood" in held.refused("correct", "F1", "--type", "scope", "--reason", "A.")
