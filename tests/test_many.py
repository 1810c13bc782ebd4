"""Studies with many of one thing."""

import random
import subprocess

import pytest
from lab import COMMAND

import findings
from findings.ledger.entry import Entry
from findings.study.timeline import Timeline, ancestors


def test_a_plan_may_have_more_outputs_than_a_process_may_open_files(lab):
    resource = pytest.importorskip("resource")
    lab.paper("Words.")
    lab.write(
        "studies/F1/plans/main.md", f"---\noutputs: {{{', '.join(f'r{n}: r{n}.json' for n in range(60))}}}\n---\n"
    )
    lab.ok("lock", "F1", "main")
    words = [*COMMAND, "run", "F1", "main", "--start"]
    subprocess.run(
        words, cwd=lab.root, check=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))
    )


def test_runs_overlap_only_if_they_share_no_file(lab):
    lab.paper("Words.")
    for plan, outputs in {
        "first": "a: a.json, b: b.json",
        "second": "c: c.json, b: b.json",
        "third": "d: d.json",
    }.items():
        lab.write(f"studies/F1/plans/{plan}.md", f"---\noutputs: {{{outputs}}}\n---\n")
        lab.ok("lock", "F1", plan)
    with findings.run("F1", "first", workspace=lab.root) as run:
        assert "another run is writing b.json" in lab.refused("run", "F1", "second", "--start")
        assert "first is running now" in lab.ok("status")
        lab.ok("run", "F1", "third", "--start")
        run.save("a", 1)
        run.save("b", 2)
    lab.ok("run", "F1", "second", "--start")
    assert "running now" not in lab.ok("status")


@pytest.mark.parametrize("left_out", [0, 2])
def test_what_follows_what_among_branches(left_out):
    class Entries(dict):
        entry = dict.__getitem__

    chance = random.Random(left_out)
    for _ in range(40):
        ledger = Entries()
        for name in "abcdefghijkl":
            recent = list(ledger)[-3:]
            previous = chance.sample(recent, min(len(recent), chance.randint(1, 2)))
            ledger[name] = Entry(2, "lock", str(chance.random()), "study", previous, "")
        timeline = Timeline(ledger, "study", sorted(chance.sample(list(ledger), len(ledger) - left_out)))
        for later in ledger:
            assert {earlier for earlier in ledger if timeline.follows(later, earlier)} == ancestors(ledger, [later])
