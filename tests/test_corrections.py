"""What a correction says that it changed."""

import hashlib
import json
import random
import time

import pytest

import findings
from findings.ledger.entry import object_path

PAPER = "studies/F1/paper.md"


def rerun(lab, result):
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", result))
    lab.ok("check", "--fix=all")


def diff(lab, *options):
    return lab.ok("diff", "F1", *options).out.splitlines()


def test_the_substance_comes_first_and_each_number_once(lab):
    body = (
        "We began in spring.\n\n" + "The mean was [1.5]{= run.a} in the north. " * 2 + "\n\nIt is [1.5]{= run.a} still."
    )
    lab.study({"a": 1.5}, body, "outcome: held")
    lab.ok("file", "F1")
    rerun(lab, {"a": 0.2})
    lab.edit(PAPER, "spring", "autumn")
    lab.edit(PAPER, "outcome: held", "outcome: failed\nbound: A large mean.")
    said = diff(lab)
    assert said[:5] == [
        "Outcome: [-held-] {+failed+}",
        "Bound: {+A large mean.+}",
        "Number, Opening: The mean was [-1.5-] {+0.2+} in the north.",
        "Results: Replaced: run.",
        "Sentence, Opening: We began in [-spring.-] {+autumn.+}",
    ]
    assert "".join(said).count("1.5") == 1


def test_like_is_paired_with_like(lab):
    kept = "The beds were watered every morning."
    lab.study({"n": 15, "t": 20}, f"{kept} We had [15]{{= run.n}} plots.", "tier: B\nobjection: The beds were small.")
    lab.ok("file", "F1")
    body = (
        "Nothing like this was tried before. The beds were watered every evening. Heat reached [20]{= run.t} degrees."
    )
    lab.paper(body, "outcome: pending\nmeaning: Water late.")
    pairs = [(c.before, c.after) for c in findings.diff("F1", workspace=lab.root)[0] if c.kind == "sentence"]
    assert {pair for pair in pairs if all(pair)} - {("We had 15 plots.", "Heat reached 20 degrees.")} == {
        (kept, "The beds were watered every evening.")
    }
    said = diff(lab)
    assert {"Tier: [-B-]", "Outcome: {+pending+}", "Number, Opening: We had [-15-] plots."} <= set(said)


def test_maths_stays_whole(lab):
    lab.study({"t": 4.5}, r"It costs \$x, with $\left. a \right| + b$ and $t = [4.5]{= run.t}$ fixed.")
    lab.ok("file", "F1")
    lab.edit(PAPER, "+ b$", "+ c$")
    changed = r"[-$\left. a \right| + b$-] {+$\left. a \right| + c$+}"
    assert diff(lab) == [f"Sentence, Opening: It costs $x, with {changed} and $t = {{4.5}}$ fixed."]
    lab.ok("correct", "F1", "--type", "wording", "--reason", "A slip.")
    rerun(lab, {"t": 4.9})
    assert diff(lab)[:2] == ["Number, Opening: [-4.5-] {+4.9+} in $t = {4.9}$", "Results: Replaced: run."]
    assert not any(line.startswith("Sentence") for line in diff(lab))


def test_many_small_changes_are_counted_unless_all_are_asked_for(lab):
    lab.paper("A note.")
    lab.ok("file", "F1")
    parts = [f"Part {letter} is *new*. So is its second sentence, {letter}." for letter in "abcdefghijklmnopqrstuvwxyz"]
    lab.paper("\n\n".join(["A note.", *parts]), "tier: C")
    assert diff(lab) == ["Tier: {+C+}", "26 other changes; --all lists them."]
    assert len(diff(lab, "--all")) == 27


def test_a_figure_is_set_against_itself_when_another_is_put_before_it(lab):
    chart = "```chart\nform: bars\ntitle: {}\ndata: run.{}\n```\n\n".format
    lab.study({"a": {"x": 1.5, "y": 2.5}, "b": {"u": 3.5}}, chart("Yield", "a"))
    lab.ok("file", "F1")
    lab.paper(chart("Height", "b") + chart("Yield", "a"))
    rerun(lab, {"a": {"x": 1.5, "y": 2.75}, "b": {"u": 3.5}})
    said = diff(lab)
    assert said[:2] == ["Figure 2: 1 of 2 rows changed.", "Added: Figure 1."]
    assert "Renumbered: Figure 1 is now Figure 2." in said


def test_renumbering_is_one_line_however_often_a_figure_is_referred_to(lab):
    chart = "```chart\nid: fig-{0}\nform: bars\ntitle: Of {0}\ndata: run.{0}\n```\n\n".format
    text = "See @fig-a and @fig-b. Then @fig-b again.\n\n"
    lab.study({"a": {"x": 1.5}, "b": {"u": 3.5}, "c": {"v": 4.5}}, text + chart("a") + chart("b"))
    lab.ok("file", "F1")
    lab.paper(text + chart("c") + chart("a") + chart("b"))
    assert diff(lab) == ["Added: Figure 1.", "Renumbered: Figure 1 is now Figure 2 and Figure 2 is now Figure 3."]
    lab.paper(text.replace("Then @fig-b", "Then @fig-a") + chart("c") + chart("a") + chart("b"))
    assert "Sentence, Opening: Then Figure [-3-] {+2+} again." in diff(lab)
    lab.ok("correct", "F1", "--type", "scope", "--reason", "A figure was missing.")
    lab.ok("verify")


def test_emphasis_that_stays_on_a_changed_number_is_no_change_but_emphasis_that_moves_is(lab):
    row = "| one | other |\n|---|---|\n| {0}[{2}]{{= run.a}}{0} | {1}[{3}]{{= run.b}}{1} |".format
    lab.study({"a": 25.4, "b": 3.5}, row("**", "", 25.4, 3.5))
    lab.ok("file", "F1")
    rerun(lab, {"a": 25.2, "b": 30.5})
    assert not any("bold" in line for line in diff(lab))
    lab.paper(row("", "**", 25.2, 30.5))
    assert any("bold" in line for line in diff(lab))


def test_a_closed_file_s_new_key_is_no_change_of_the_numbers_that_it_still_gives(lab):
    def adopted(b):
        lab.write("studies/F1/results/ages.json", {"a": 18.5, "b": b})
        lab.ok("adopt", "F1", "all", lab.root / "studies/F1/results", "--closed")

    lab.paper("To come.")
    adopted(1.5)
    lab.paper('The least was [18.5]{= all["ages.json"].a}, and then [1.5]{= all["ages.json"].b}.')
    lab.ok("file", "F1")
    adopted(2.5)
    assert '"#' not in lab("diff", "F1", "--all").out  # It has an error as yet.
    lab.ok("check", "--fix=all")
    said = lab.ok("correct", "F1", "--type", "number", "--reason", "A row was missing.").out
    assert "[-1.5-] {+2.5+}" in said
    assert "Replaced: all." in said
    assert '"#' not in said


def test_a_moved_figure_is_shown_beside_other_changes_and_one_that_stayed_is_not(lab):
    chart = "```chart\nform: bars\ndata: run\n```\n\n"
    lab.study({"x": 1.5}, f"Teh start.\n\n{chart}The middle.\n\nThe end.")
    lab.ok("file", "F1")
    lab.paper(f"The start.\n\nA new remark.\n\n{chart}The middle.\n\nThe end.")
    assert not any("Figure" in line for line in diff(lab))
    lab.paper(f"The start.\n\nThe middle.\n\n{chart}The end.")
    assert "Layout, Figure 1: It stands [-at the start-] {+after “The middle.”+}" in diff(lab)


def test_no_change_of_substance_hides_among_many(lab):
    def paper(result, summary, heads, style):
        numbers = " ".join(f"Bed {chr(97 + at)} gave [{n}]{{= run[{at}]}}." for at, n in enumerate(result[:14]))
        table = f"```table\nrows: run\ncolumns: [{{label: {heads}, value: row}}]\n```"
        typed = "| bed |\n|---|\n" + "".join(f"| {style}bed {chr(97 + at)}{style} |\n" for at in range(21))
        lab.study(result, f"{numbers}\n\n{table}\n\n{typed}", f"summary: {summary}")

    paper([at + 0.5 for at in range(21)], "It helps.", "Treated", "")
    lab.ok("file", "F1")
    paper([at + 0.25 for at in range(21)], "It harms.", "Untreated", "**")
    said = diff(lab)
    assert said[0] == "Summary: It [-helps.-] {+harms.+}"
    assert "Numbers: 2 more changed, among the other changes." in said
    assert any("Its column headings changed. 21 of 21 rows changed." in line for line in said)
    assert sum("is in bold" in line for line in diff(lab, "--all")) == 21


def test_a_kill_that_failed_between_two_versions_is_of_substance(lab):
    lab.plan("verdicts:\n  high: {role: kill, rule: run.score > 0.5}")
    lab.run({"score": 0.75})
    lab.ok("file", "F1")
    lab.run({"score": 0.25})
    lab.run({"score": 0.75})
    assert diff(lab)[0].startswith("Verdicts: In a run since replaced, main.high {+failed+}.")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("run.a", "run.b"),
        ("did not", "did ~~not~~"),
        ("from Smith", "from Jones"),
        ("tier: C", "tier: C\nfound: 2020-02-03"),
        ("tier: C", "tier: C\nclaims: {c1: pending}"),
        ("claim c1", "claim c1 basis=inferred"),
        ("[It did not work.]{claim c1}", "It did not work."),
    ],
)
def test_a_change_is_not_lost_beside_another(lab, old, new):
    body = "Teh end. [It did not work.]{claim c1} It was [1.5]{= run.a}, and [12%]{from Smith} elsewhere."
    lab.study({"a": 1.5, "b": 1.5}, body, "tier: C")
    lab.ok("file", "F1")
    lab.edit(PAPER, "Teh", "The")
    alone = diff(lab)
    lab.edit(PAPER, old, new)
    assert set(alone) < set(diff(lab))


def test_withdrawing_a_result_takes_its_rows_out_of_the_correction(lab):
    lab.study({"Quillfeather": 1.5, "b": 2.5}, "```table\nrows: run\n```")
    lab.ok("file", "F1")
    old = hashlib.sha256(lab.read("studies/F1/results/run.json").encode()).hexdigest()
    rerun(lab, {"a": 1.5, "b": 2.5})
    lab.ok("correct", "F1", "--type", "number", "--reason", "A name was in it.")
    lab.ok("build")
    assert "Quillfeather" in lab.read("site/F1/index.html")
    assert "v1/tables" in lab.read("site/F1/index.html")
    lab.ok("withdraw", old, "--reason", "Consent was withdrawn.")
    lab.ok("build")
    assert [name for name, data in lab.files(".").items() if b"Quillfeather" in data] == []
    assert "v1/tables" not in lab.read("site/F1/index.html")
    lab.ok("verify", "site")


def rerun_of(lab, block, rows):
    def points(seed):
        draw = random.Random(seed).random
        return [{"x": draw(), "value": draw()} for _ in range(rows)]

    lab.study(points(1), block)
    lab.ok("file", "F1")
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", points(2)))
    return findings.correct("F1", "number", "A rerun.", workspace=lab.root)


@pytest.mark.parametrize("block", ["```chart\nform: scatter\ndata: run\n```", "```table\nrows: run\n```"])
def test_long_data_take_one_line_in_the_ledger_too(lab, block):
    report = rerun_of(lab, block, 201)
    assert [change.kind for change in report.changes] == ["number", "evidence"]
    assert report.revision.substance[0].words == ["201 of 201 rows changed."]
    lab.ok("verify")


@pytest.mark.slow
def test_a_rerun_of_twenty_thousand_points_is_quick_and_small(lab):
    began = time.process_time()
    report = rerun_of(lab, "```chart\nform: scatter\ndata: run\n```", 20_000)
    assert time.process_time() - began < 55
    details = json.loads(lab.read(f"ledger/entries/{report.entry[:2]}/{report.entry}.json"))["details"]
    stored = json.loads(lab.read(f"ledger/{object_path(details)}"))["data"]["correction"]
    assert len(lab.read(f"ledger/{object_path(stored)}")) < 2000
