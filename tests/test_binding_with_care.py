"""Binding near private files and wrong numbers, and what `check` says afterwards."""

import subprocess

import lxml.html
import pytest

import findings
from findings.base.snapshot import Snapshot
from findings.checks.printed_copy import lacking
from findings.manuscript.formats import read_manuscript
from findings.manuscript.mentions import mentions_in
from findings.workflow.authoring.review.paper import ReviewedPaper
from findings.workflow.authoring.review.searching import search
from findings.workspace.folder import Workspace

PEOPLE = "participant_id,sleepiness\nZQX1,7.713\nZQX2,3.248\nZQX3,5.519\n"
ONE_PERSON = 'one(r.sleepiness for r in results["people.csv"] if r.participant_id == "ZQX1")'
FORM = "studies/F1/bindings.yaml"


def git(lab, *words):
    return subprocess.run(["git", *words], cwd=lab.root, capture_output=True, text=True).stdout


def committed(lab):
    git(lab, "add", "-A")
    return git(lab, "grep", "--cached", "-l", "ZQX").split()


@pytest.fixture
def private(lab):
    git(lab, "init")
    lab.write(".gitignore", lab.read(".gitignore") + "results/people.csv\n")
    lab.write("results/people.csv", PEOPLE)
    lab.write("results/flow.json", {"analysed": 96})
    lab.write("draft.md", "The sleepiness was 7.713 at one point.\n")
    lab.ok("new", "--track", "draft.md", "--result", "results")
    return lab


def test_candidates_from_a_private_file_stay_out_of_git(private):
    private.ok("bind", "F1")
    assert "ZQX1" in private.read(FORM)
    assert 'file: "draft.md"' in private.read(FORM)
    paper = ReviewedPaper(Workspace(private.root).study("F1"))
    paper.perform(paper.rejecting(*paper.survey.numbers, [ONE_PERSON]))
    assert "ZQX1" in private.read("studies/F1/rejected.yaml")
    assert committed(private) == []
    (private.root / "studies/F1/rejected.yaml").unlink()
    git(private, "add", "--force", FORM)
    private.ok("bind", "F1")
    assert "left out" in private.read(FORM)
    assert committed(private) == []


def test_choosing_a_private_row_is_warned_of(private):
    [proposal] = search(private.root, "F1").proposals.values()
    assert "people.csv, which is not public" in next(o.reason for o in proposal.offers if "ZQX1" in o.expression)
    for said, notes in (('max(r.sleepiness for r in results["people.csv"])', 0), (ONE_PERSON, 1)):
        report = findings.bind("F1", choose=lambda *_, said=said: said, workspace=private.root)
        assert (len(report.bound), len(report.problems)) == (1, notes)
        (private.root / "studies/F1/numbers.yaml").unlink()
    assert "people.csv, which is not public" in report.problems[0].message


@pytest.mark.parametrize("is_tracked", [False, True])
def test_a_wrong_number_is_bound_when_its_source_is_given_twice_and_then_mended(lab, is_tracked):
    text = "It rose from 0.11 to 0.22 in the end. More words.\n\n| Model | Score |\n|---|---|\n| Forest | 0.33 |\n"
    lab.write("draft.md", text)
    lab.study({"a": 0.584, "b": 0.712, "c": 0.9}, text * (not is_tracked), "manuscript: draft.md" * is_tracked)
    answers, complaints = iter(f"run.{key}" for key in "baabbcc"), []

    def choose(_, complaint):
        complaints.append(complaint)
        return next(answers)

    assert len(findings.bind("F1", choose=choose, workspace=lab.root).bound) == 3
    assert "`run.a` is 0.584. If that is its source, enter it again" in complaints[2]
    assert [fixed.sentence for fixed in findings.check(fix="all", workspace=lab.root).fixed] == [
        *["It rose from 0.58 to 0.71 in the end."] * 2,
        "Forest, Score: 0.90",
    ]


def test_the_numbers_that_are_not_checked_are_told_apart(lab):
    body = "It was [0.4]{= run.d} in [5]{given folds} folds, against [0.3]{from a talk} and 0.2."
    lab.study({"d": 0.4}, body, "unsourced: show")
    report = findings.check(workspace=lab.root)
    assert (report.coverage, report.declared) == ({"F1": (1, 4)}, {"F1": 2})
    assert "F1: 1 of 4 checked, 2 declared, no errors." in lab.ok("check")
    lab.paper("It was [0.1]{= run.d} or [0.2]{= run.d}.")
    assert lab.ok("check", "--fix=all").out.count("It was 0.4 or 0.4.") == 1
    lab.paper("It was negative [0.4]{= run.d}.")
    assert "sign-outside-span" in lab.refused("check")


def test_a_stale_number_of_a_pdf_is_not_laid_on_its_twin(lab):
    words = "Those who slept recalled {} word pairs on the next day.\n\nThe mean was 25.4."
    lab.write("draft.md", words.format("25.4"))
    manuscript = read_manuscript(Snapshot(lab.root), "draft.md")
    numbers = [mention for passage in manuscript.passages() for mention in mentions_in(passage)]
    assert list(lacking(words.format("25.2"), manuscript, numbers)) == [(numbers[0], "25.2")]


def test_a_citation_that_is_a_sentences_subject_is_published_with_it(lab):
    lab.write("results/run.json", {"gain": 3.27})
    body = "Sleep helps. \\citet{one} found a gain of 3.27 words. Rest helps.\\cite{two} Ours was 3.27 words."
    lab.write("main.tex", f"\\documentclass{{article}}\\title{{Naps}}\\begin{{document}}\n{body}\n\\end{{document}}\n")
    lab.ok("new", "--track", "main.tex", "--result", "results")
    lab.ok("build", "--drafts")
    shown = " ".join(lxml.html.fromstring(lab.read(".findings/preview/F1/index.html")).text_content().split())
    assert "[cite] found a gain of 3.27 words. … Ours was 3.27" in shown
