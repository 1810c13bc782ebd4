"""Pages that show a terminal are typed in again, and must print what they show."""

import re
import shlex
import shutil
import subprocess

import pytest
from lab import REPOSITORY, Lab

from findings.record.meanings import SCALES

# A fenced block, with the file that the sentence before it says to save it as.
BLOCK = re.compile(r"(?:as `(?P<file>[^`\n]+)`:\n\n)?^```(?P<language>\w+)\n(?P<text>.*?)^```$", re.S | re.M)


def type_in(page, folder):
    """Each command with the lines that the page shows of it, and what it really printed."""
    lab = Lab(folder)
    for block in BLOCK.finditer((REPOSITORY / page).read_text("utf-8")):
        if block["file"]:
            lab.write(block["file"], block["text"])
        for step in re.split(r"^\$ ", block["text"], flags=re.M)[1:] if block["language"] == "console" else ():
            command, *shown = step.splitlines()
            program, *words = shlex.split(command, comments=True)
            if program == "cd":
                lab = Lab(lab.root / words[0])
            elif program == "findings":
                said = lab(*words)
                assert said.code == any(": error: " in line or ": disagrees: " in line for line in shown), said
                yield command, shown, (said.err + said.out).splitlines()
            else:
                subprocess.run(command, shell=True, cwd=lab.root, check=True)


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("page", ["docs/concepts.md", "docs/existing-paper.md", "docs/statistics.md"])
def test_a_page_shows_lines_that_are_printed(page, tmp_path):
    steps = list(type_in(page, tmp_path))
    assert any(shown for _, shown, _ in steps)
    for command, shown, printed in steps:
        for line in shown:
            pattern = ".*".join(map(re.escape, line.split("…")))
            assert any(re.fullmatch(pattern, real) for real in printed), "\n".join([command, line, "", *printed])


@pytest.mark.parametrize("page", ["README.md", "docs/audit.md"])
def test_the_audit_of_the_example_is_shown_whole(page, tmp_path):
    [(shown, printed)] = [step[1:] for step in type_in(page, tmp_path) if step[0].startswith("findings audit")]
    assert shown == printed


def test_the_example_never_joins_other_files(tmp_path):
    lab = Lab(tmp_path)
    lab.write("mine/results/scores.csv", "a\n1\n")
    for taken in ("mine", "mine/results/scores.csv"):
        assert "not an empty folder" in lab.refused("example", taken)
    assert lab.files("mine") == {"results/scores.csv": b"a\n1\n"}
    (tmp_path / "empty").mkdir()
    assert "Next: findings audit" in Lab(tmp_path / "empty").ok("example", ".")


@pytest.mark.parametrize(
    ("scale", "page"), [("Tier", "concepts.md"), ("Rung", "concepts.md"), ("Standing", "corrections.md")]
)
def test_every_word_of_a_scale_is_explained(scale, page):
    text = (REPOSITORY / "docs" / page).read_text("utf-8")
    assert [word for word in SCALES[scale].words if f"\n| {word} |" not in text] == []
