"""Branches and clones."""

import os
import shutil

import pytest
from scenarios import BODY, RESULT, add_study, clone, commit, details, git, ledger_of, lines, reword, start_git

WAYS = ["merge", "merge into side", "squash", "rebase"]


def diverge(lab, ours, theirs):
    """Work on main and on a branch called side. Returns the lines and the stored files of each."""
    git(start_git(lab), "branch", "side")
    sides = []
    for branch, work in (("main", ours), ("side", theirs)):
        git(lab, "checkout", branch)
        work(lab)
        commit(lab)
        sides.append((lines(lab), {name: data for name, data in lab.files("ledger").items() if "/" in name}))
    return sides


def collide(lab, way):
    if way in ("merge", "squash"):
        git(lab, "checkout", "main")
    words = {
        "merge": ["merge", "side"],
        "merge into side": ["merge", "main"],
        "squash": ["merge", "--squash", "side"],
        "rebase": ["rebase", "main"],
    }
    assert git(lab, *words[way], check=False).returncode


def conclude(lab, way):
    git(lab, "add", "-A")
    git(lab, *(["rebase", "--continue"] if way == "rebase" else ["commit", "-m", "Merge"]))
    if way in ("merge into side", "rebase"):
        git(lab, "checkout", "main")
        git(lab, "merge", "--ff-only", "side")


def assert_all_kept(lab, ours, theirs):
    merged = ours[0] + [line for line in theirs[0] if line not in ours[0]]
    assert lines(lab)[: len(merged)] == merged
    assert (ours[1] | theirs[1]).items() <= lab.files("ledger").items()
    assert "git commits" in lab.ok("verify")


def filing(number, title):
    def work(lab):
        add_study(lab, number, title)
        lab.write(f"studies/{number}/{title}.txt", title)
        lab.ok("file", number)

    return work


def starting(title):
    return lambda lab: lab.ok("new", title)


@pytest.mark.parametrize("way", WAYS)
def test_different_studies(filed, way):
    sides = diverge(filed, filing("F2", "Ours"), filing("F3", "Theirs"))
    collide(filed, way)
    assert "15 entries" in filed.ok("merge")
    filed.ok("verify")
    conclude(filed, way)
    assert_all_kept(filed, *sides)


@pytest.mark.parametrize("way", WAYS)
def test_the_same_study(filed, way):
    sides = diverge(filed, lambda lab: reword(lab, "Ours reached"), lambda lab: reword(lab, "Theirs reached"))
    collide(filed, way)
    assert "each branch filed its own version of F1" in filed.ok("merge")
    filed.ok("verify")
    assert "version 4" in reword(filed, "Both reached")
    conclude(filed, way)
    assert_all_kept(filed, *sides)
    assert "its own version" not in filed.ok("merge")
    filed.ok("build")
    assert "Ours reached" in filed.read("site/F1/v2/index.html")
    assert "Theirs reached" in filed.read("site/F1/v3/index.html")
    assert "of 4 versions" in filed.ok("verify", "site")


@pytest.mark.parametrize("way", WAYS)
def test_the_same_number(filed, way):
    sides = diverge(filed, filing("F2", "Ours"), filing("F2", "Theirs"))
    collide(filed, way)
    assert "findings renumber F2" in filed.ok("merge")
    assert "findings renumber F2" in filed.refused("build")
    assert "It is now F3" in filed.ok("renumber", "F2")
    conclude(filed, way)
    assert_all_kept(filed, *sides)
    ours, theirs = filed.files("studies/F2"), filed.files("studies/F3")
    assert (ours.keys() - theirs.keys(), theirs.keys() - ours.keys()) == ({"Ours.txt"}, {"Theirs.txt"})
    assert b"Theirs" not in ours["paper.md"]
    assert b"Ours" not in theirs["paper.md"]
    filed.ok("check")
    assert "unfiled" not in filed.ok("build")
    assert "Theirs" in filed.read("site/F3/index.html")
    filed.ok("verify", "site")


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_a_renumbered_study_keeps_its_scripts_executable(filed):
    def scripting(title):
        def work(lab):
            lab.ok("new", title, "--id", "F2") if title == "Ours" else add_study(lab, "F2")
            lab.write("studies/F2/go.sh", title).chmod(0o755)

        return work

    diverge(filed, scripting("Ours"), scripting("Theirs"))
    collide(filed, "merge")
    filed.ok("merge")
    filed.ok("renumber", "F2")
    assert all(os.access(filed.root / f"studies/{number}/go.sh", os.X_OK) for number in ("F2", "F3"))


def test_a_kill_that_failed_on_either_branch_survives_the_merge(filed):
    diverge(filed, lambda lab: lab.run(RESULT | {"score": 0.25}), lambda lab: lab.run(RESULT))
    collide(filed, "merge")
    filed.ok("merge")
    filed.run(RESULT)
    filed.paper(BODY, "outcome: held")
    assert "the outcome cannot be held" in filed.refused("check")


def test_a_withdrawal_reaches_the_copies_that_another_branch_made(filed):
    result = details(filed, "finish")["outputs"][0]["sha256"]

    def copying(lab):
        reword(lab)
        filing("F2", "Theirs")(lab)

    diverge(filed, lambda lab: lab.ok("withdraw", result, "--reason", "Consent."), copying)
    collide(filed, "merge")
    said = filed.ok("merge").out
    assert filed.ok("merge").out == said
    filed.ok("build")
    assert [name for name in filed.files("site") if name.endswith(".pdf")] == ["F1/F1.pdf", "F2/F2.pdf"]
    filed.ok("verify", "site")


def test_branches_that_each_began_the_ledger(lab):
    shutil.rmtree(lab.root / "ledger")
    sides = diverge(lab, starting("Ours"), starting("Theirs"))
    collide(lab, "merge")
    lab.ok("merge")
    conclude(lab, "merge")
    assert_all_kept(lab, *sides)


def test_every_command_points_a_conflict_at_merge(filed):
    diverge(filed, starting("Ours"), starting("Theirs"))
    collide(filed, "merge")
    for words in ("status", "log", "check", "build", "verify", "sign", "new More", "run F1 main", "renumber F1"):
        assert "Run `findings merge`" in filed.refused(*words.split())


@pytest.mark.parametrize("side", ["--ours", "--theirs"])
@pytest.mark.parametrize("way", ["merge", "squash", "rebase"])
def test_merge_brings_back_lines_lost_by_taking_one_side(filed, way, side):
    sides = diverge(filed, starting("Ours"), starting("Theirs"))
    collide(filed, way)
    git(filed, "checkout", side, "ledger/log.txt", "ledger/checkpoint")
    filed.ok("merge")
    conclude(filed, way)
    assert_all_kept(filed, *sides)


def test_merge_brings_back_lines_that_a_committed_merge_dropped(filed):
    sides = diverge(filed, starting("Ours"), starting("Theirs"))
    git(filed, "checkout", "main")
    git(filed, "merge", "-X", "ours", "side")
    assert "run `findings merge`" in filed.refused("verify")
    filed.ok("merge")
    commit(filed)
    assert_all_kept(filed, *sides)


def test_a_rebase_of_several_commits(filed):
    def twice(lab):
        lab.ok("new", "First")
        commit(lab)
        lab.ok("new", "Second")

    sides = diverge(filed, starting("Ours"), twice)
    collide(filed, "rebase")
    filed.ok("merge")
    git(filed, "add", "-A")
    assert git(filed, "rebase", "--continue", check=False).returncode
    filed.ok("merge")
    conclude(filed, "rebase")
    assert_all_kept(filed, *sides)


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
def test_a_pull_keeps_what_was_pushed_first(filed, tmp_path, how):
    other = clone(start_git(filed), tmp_path / "other")
    filed.ok("new", "Pushed")
    commit(filed)
    other.ok("new", "Local", "--id", "F7")
    commit(other)
    git(other, "fetch")
    assert "main has 1 entry that this log lacks" in other.ok("verify")
    assert "Pull main first" in other.refused("sign")
    assert git(other, "pull", how, check=False).returncode
    other.ok("merge")
    other.ok("verify")
    git(other, "add", "-A")
    git(other, *(["rebase", "--continue"] if how == "--rebase" else ["commit", "-m", "Merge"]))
    assert lines(other)[:-1] == lines(filed)
    other.ok("verify")
    other.ok("sign")


def test_new_avoids_the_numbers_of_other_branches_and_remotes(filed, tmp_path):
    diverge(filed, starting("Ours"), starting("Theirs"))
    assert sorted(ledger_of(filed).holders) == ["F1", "F3"]
    git(filed, "checkout", "main")
    other = clone(filed, tmp_path / "other")
    assert "taken" in other.refused("new", "Another", "--id", "F3")
    assert "F4" in other.ok("new", "Another")


def test_a_clone_that_converts_line_ends_verifies_and_builds_the_same_site(published, tmp_path):
    published.study(b'{"a":\r\n1}', number="F2")
    published.ok("sign")
    other = clone(start_git(published), tmp_path / "other", "-c", "core.autocrlf=true")
    assert b"\r\n" in (other.root / "findings.toml").read_bytes()
    other.ok("verify")
    other.ok("check")
    other.ok("build")
    assert other.read("site/findings-manifest.txt") == published.read("site/findings-manifest.txt")


def test_a_shallow_clone_says_what_it_cannot_tell(filed, tmp_path):
    start_git(filed).ok("new", "Another")
    commit(filed)
    said = clone(filed, tmp_path / "other", "--depth", "1").ok("verify")
    assert "this clone is shallow" in said
    assert "That the whole history was never rewritten" in said


def test_a_workspace_in_a_folder_of_a_repository(filed, tmp_path):
    git(filed, "-C", str(tmp_path), "init")
    commit(filed)
    assert "1 git commit" in filed.ok("verify")


def test_a_filed_number_moves_until_it_is_signed(filed):
    assert "It is now F5" in filed.ok("renumber", "F1", "F5")
    assert "taken" in filed.refused("renumber", "F5", "F1")
    filed.ok("sign")
    assert "filed and signed" in filed.refused("renumber", "F5")
    filed.ok("build")
    filed.ok("verify", "site")


def test_a_folder_that_was_already_moved_is_not_given_a_third_number(filed):
    (filed.root / "studies/F1").rename(filed.root / "studies/F2")
    assert "give its new number" in filed.refused("renumber", "F1")
    filed.ok("renumber", "F1", "F2")
    assert list(ledger_of(filed).holders) == ["F2"]
