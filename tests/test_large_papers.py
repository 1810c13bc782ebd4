"""What is looked up in an index, or done in another process, is what a plain search in one process would give."""

import json
import random
import subprocess
import sys
from decimal import Decimal

from findings.checks.sizes import Sizes
from findings.evidence.expressions import evaluate
from findings.evidence.printed import numbers_in
from findings.evidence.values import Value


def test_the_other_key_that_has_a_number_is_the_first_that_rounds_to_it():
    chance, found = random.Random(1), 0
    data = {f"k{at}": Decimal(chance.randint(-2_000, 2_000)).scaleb(chance.randint(-4, 2)) for at in range(400)}
    holder, sizes = evaluate("run", {"run": Value(data, frozenset(["run"]), key="run")}), Sizes()
    for size in list(data.values())[:60]:
        texts = (f"{size:.2f}", f"{size:.1%}", f"{size:.1e}", f"about {round(size, -2):f}", f"{size / 1000:.1f}k")
        for printed in (printed for text in texts for printed in numbers_in(text) if printed.figures > 1):
            first = next((f"run.{key}" for key, value in data.items() if printed.matches(value)), "")
            assert sizes.path_to(printed, holder) == first, printed.text
            found += bool(first)
    assert found > 100


def test_a_manuscript_may_have_a_thousand_silences(lab):
    silenced = "It took 35 minutes. <!-- findings: silence unchecked-number -->\n\n"
    lab.write("draft.md", silenced * 1_100 + "It took 36 minutes.\n")
    lab.study({"minutes": 35}, "", "manuscript: draft.md")
    assert [problem["line"] for problem in json.loads(lab.ok("check", "--json").out)["problems"]] == [2_201]


def test_papers_checked_on_several_cores_are_reported_in_order_and_remembered(lab):
    for number, typed in enumerate(("0.97", "0.96", "0.95"), 1):
        lab.study({"auc": 0.96627}, f"It scored [{typed}]{{= run.auc}}.", number=f"F{number}")
    command = [sys.executable, "-m", "findings", "check", "--json"]
    said = subprocess.run(command, cwd=lab.root, capture_output=True, text=True).stdout
    assert [problem["path"] for problem in json.loads(said)["problems"]] == [f"studies/F{n}/paper.md" for n in (2, 3)]
    assert list(json.loads(said)["numbers"]) == ["F1", "F2", "F3"]
    kept = lab.files(".findings")
    assert (lab("check", "--json").out, lab.files(".findings")) == (said, kept)
    lab.edit("studies/F2/paper.md", "0.96", "0.97")
    assert "F2/paper.md" not in lab.refused("check")
