"""Coded problems: their reference, their ranges, and silencing them."""

import json
import re

import pytest
import rule_reference
from lab import REPOSITORY, Lab

from findings.checks.catalogue import CODES

PAPER = "studies/F1/paper.md"


@pytest.fixture(scope="module")
def _study(tmp_path_factory, _isolated):
    lab = Lab.make(tmp_path_factory.mktemp("rules") / "lab")
    lab.plan(rule_reference.VERDICTS)
    assert lab.run(rule_reference.RESULT).code == 0
    return lab


@pytest.fixture
def study(_study, tmp_path):
    return _study.copy(tmp_path / "lab")


def problems(lab, text):
    front, _, body = text.rpartition("\n---\n")
    lab.paper(body, front)
    return json.loads(lab("check", "--json").out)["problems"]


def test_the_reference_is_up_to_date():
    assert rule_reference.PAGE.read_text("utf-8") == rule_reference.reference(), "Run tools/rule_reference.py."


def test_every_code_in_the_source_is_in_the_reference_and_the_other_way_round():
    sources = [path.read_text("utf-8") for path in (REPOSITORY / "src").rglob("*.py") if path.name != "codes.py"]
    pattern = r'(?:code ?=+ ?|coded\(|problem\(\s*|rule\(\s*)"([a-z-]+)"|"((?:bad|unreadable|changed|closed|invalid|unsupported|damaged)-[a-z]+)"'
    assert {"".join(found) for source in sources for found in re.findall(pattern, source)} | {"refused"} == set(CODES)


@pytest.mark.parametrize("code", [code for code in CODES.values() if code.wrong], ids=lambda code: code.name)
def test_each_wrong_example_breaks_its_rule_and_each_right_one_none(study, code):
    found = problems(study, code.wrong)
    assert {(problem["code"], problem["severity"]) for problem in found} == {(code.name, code.severities[0])}
    assert all(problem["column"] and problem["end_column"] for problem in found)
    assert problems(study, code.right) == []


def test_a_problem_has_its_range_and_its_fix(study):
    (problem,) = problems(study, "> One line,\n> and “then” [0.50]{= run.auc}.")
    assert [problem[key] for key in ("line", "column", "end_line", "end_column")] == [5, 15, 5, 19]
    assert problem["fix"] == {"replacement": "0.97", "is_safe": False}
    assert "[wrong-number, column 15]" in study.refused("check")


NOTED = "It is [0.9]{= run.ceiling}."
SILENCE = "<!-- findings: silence rounds-to-bar -->"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (f"{NOTED} {SILENCE}\n{NOTED}", [5]),
        (f"{SILENCE}\n{NOTED}\n{NOTED}\n\n{NOTED}", [8]),
        (f"{NOTED} <!-- findings: silence prints-as-limit -->", [4]),
        (f"{NOTED} <!-- Findings: silence prints-as-limit, rounds-to-bar -->", []),
    ],
)
def test_a_note_is_silenced_at_its_place(study, body, lines):
    assert [problem["line"] for problem in problems(study, body)] == lines


def test_a_note_is_silenced_in_the_settings(study):
    assert problems(study, NOTED)
    study.write("findings.toml", 'silence = ["rounds-to-bar"]')
    assert study.ok("check", "--strict").err == study.ok("file", "F1").err == ""
    study.write("findings.toml", 'silence = ["round-to-bar"]')
    assert "Did you mean rounds-to-bar?" in study.refused("check")


def test_an_error_is_never_silenced(study):
    study.write("findings.toml", 'silence = ["sign-outside-span"]')
    found = problems(study, "r = -[0.97]{= run.auc} <!-- findings: silence sign-outside-span -->")
    assert [(problem["code"], problem["severity"]) for problem in found] == [("sign-outside-span", "error")]
