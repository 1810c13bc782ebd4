"""Sites of many filed findings."""

import os
import shutil
from pathlib import Path

import findings
from benchmarks.papers import corpus
from benchmarks.timing import FINDINGS, editing, removing, timed

SIZES = [int(size) for size in os.environ.get("SIZES", "10 100 1000").split()]


def run(root: Path) -> None:
    for size in SIZES:
        folder, build, runs = corpus(root, "findings_charts", size), [*FINDINGS, "build"], 3 if size < 100 else 1
        for number in range(1, size + 1):
            findings.file(f"F{number}", workspace=folder)
        timed(f"{size} filed findings, cold build", build, folder, removing(folder, ".findings", "site"), runs)

        def correct(folder: Path = folder) -> None:
            paper = folder / "studies/F3/paper.md"
            if "treats" not in paper.read_text():
                paper.write_text(paper.read_text().replace("---\n", "---\ntreats: [{finding: F2, as: narrowed}]\n", 1))
            editing(paper)()
            findings.correct("F3", "scope", "A sentence was missing.", workspace=folder)

        timed(f"{size} filed findings, build after one correction", build, folder, correct, 3)
        timed(f"{size} filed findings, status", [*FINDINGS, "status"], folder, runs=3)
        shutil.rmtree(folder)
