"""Speed never buys a stale page: each incremental build is held to the bytes of a cold one."""

import os
import random
import shutil

import pytest
from lab import Lab

import findings

BODY = "It was [0.91]{= run.auc} by [word]{term}. Edit 1st.\n\n![A picture](picture.svg)"
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="9"/>'


def edit_paper(lab, step):
    lab.write("studies/F1/paper.md", lab.read("studies/F1/paper.md") + f"\nThe {step}th addition.\n")


def same_size_and_time(lab, step):
    file = lab.root / "studies/F1/paper.md"
    before = file.stat()
    lab.edit("studies/F1/paper.md", *(("Edit", "Tide") if "Edit" in file.read_text() else ("Tide", "Edit")))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def edit_result(lab, step):
    lab.ok("adopt", "F1", "run", lab.write("studies/F1/results/run.json", {"auc": 0.5 + step / 100}))
    lab.ok("check", "F1", "--fix=all")


def edit_glossary(lab, step):
    lab.write("studies/glossary.yaml", f"word: The {step}th meaning.\n")


def edit_figure(lab, step):
    lab.write("studies/F1/picture.svg", PICTURE.format(10 + step))


def edit_template(lab, step):
    lab.ok("templates", "base.html", "style.typ")
    lab.edit("templates/base.html", "</footer>", f"{step}</footer>")
    lab.edit("templates/style.typ", "#let quiet", f"// {step}\n#let quiet")


def edit_settings(lab, step):
    lab.write("findings.toml", f'title = "Site {step}"\n')


def treat(lab, step):
    standing = ["narrowed", "refuted", "held"][step % 3]
    lab.paper(f"See @F1, the {step}th time.", f"treats: [{{finding: F1, as: {standing}}}]", "F2")


def damage_cache(lab, step):
    for at, file in enumerate(sorted((lab.root / ".findings/cache").iterdir())):
        data = file.read_bytes()
        file.write_bytes([data[:-3], data.replace(b"F1", b"F2"), b"", data][(at + step) % 4])


def damage_output(lab, step):
    for folder in ("site", ".findings/preview"):
        lab.write(f"{folder}/F1/index.html", "x" * (lab.root / folder / "F1/index.html").stat().st_size)
        (lab.root / folder / "F2/F2.pdf").unlink()


EDITS = [edit_paper, same_size_and_time, edit_result, edit_glossary, edit_figure, edit_template, edit_settings, treat, damage_cache, damage_output]  # fmt: skip


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_incremental_builds_equal_cold_ones(lab, tmp_path, seed):
    lab.study({"auc": 0.91}, BODY)
    for first in (edit_glossary, edit_figure):
        first(lab, 0)
    lab.ok("file", "F1")
    lab.paper("See @F1.", number="F2")
    lab.ok("file", "F2")

    def outputs(lab):
        lab.ok("build")
        lab.ok("build", "--drafts")
        return lab.files("site"), lab.files(".findings/preview"), repr(lab("check"))

    before = outputs(lab)
    for step, edit in enumerate(random.Random(seed).sample(EDITS, len(EDITS)), 4):
        edit(lab, step)
        outputs(lab)
        for number in ("F1", "F2"):
            lab("correct", number, "--type", "wording", "--reason", "An edit.")
        after, cold = outputs(lab), Lab(tmp_path / f"cold{step}")
        shutil.copytree(lab.root, cold.root, ignore=shutil.ignore_patterns("site", ".findings"))
        assert after == outputs(cold), edit.__name__
        assert (after == before) == edit.__name__.startswith("damage")
        before = after


def test_nothing_is_made_again_while_nothing_changes(published):
    made = []
    for drafts in (False, True):
        findings.build(drafts=drafts, workspace=published.root)
        assert findings.build(drafts=drafts, on_files=made.append, workspace=published.root).files_changed == 0
    assert made == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("paper.md", "[8.2]", "[8.3]"),
        ("plans/main.md", "0.05", "0.06"),
        ("results/result.json", "11.8", "11.9"),
        ("references.bib", "phipson2010", "phipson2011"),
        ("glossary.yaml", "permutation test", "permutation text"),
    ],
)
def test_a_remembered_check_sees_each_edit(published, path, old, new):
    published.ok("check")
    published.edit(f"studies/F1/{path}", old, new)
    published.refused("check")


def test_a_file_that_could_not_be_read_is_read_again_once_mended(lab):
    lab.paper("As in [@a].")
    lab.write("studies/references.bib", "@misc{a, title={Café}}".encode("latin-1"))
    for command in (["check"], ["build", "--drafts"]):
        assert "not UTF-8" in lab.refused(*command)
    lab.write("studies/references.bib", "@misc{a, title={Café}}")
    for command in (["check"], ["build", "--drafts"]):
        lab.ok(*command)


def test_a_file_that_was_absent_is_seen_when_it_comes(lab):
    lab.paper("A [word]{term}.")
    lab.write("studies/glossary.yaml", "word: Shared.")
    lab.ok("build", "--drafts")
    lab.write("studies/F1/glossary.yaml", "word: Its own.")
    lab.ok("build", "--drafts")
    assert "Its own." in lab.read(".findings/preview/F1/index.html")


def test_a_warm_check_misses_each_stored_object_that_a_cold_one_does(published, tmp_path):
    published.ok("check")
    refusals = 0
    for file in sorted((published.root / "ledger/objects").glob("*/*")):
        data = file.read_bytes()
        file.unlink()
        warm = published("check")
        (published.root / ".findings").rename(tmp_path / "kept")
        assert repr(warm) == repr(published("check")), file.name
        shutil.rmtree(published.root / ".findings")
        (tmp_path / "kept").rename(published.root / ".findings")
        refusals += warm.code
        file.write_bytes(data)
        published.ok("check")
    assert refusals >= 4


def test_a_correction_remakes_only_the_findings_that_it_bears_on(lab):
    for number, body in (("F1", "Words."), ("F2", "See @F1."), ("F3", "Other words.")):
        lab.paper(body, number=number)
        lab.ok("file", number)
    lab.ok("build")
    lab.ok("correct", "F1", "--type", "retraction", "--reason", "Wrong.")
    made = []
    findings.build(on_files=made.extend, workspace=lab.root)
    assert {name[:2] for name in made if name.startswith("F")} == {"F1", "F2"}
