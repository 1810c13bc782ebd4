"""The remaining commands, each at its usual size."""

import shutil
import sys
from pathlib import Path

import findings
from benchmarks.papers import SPAN, corpus
from benchmarks.timing import FINDINGS, removing, timed


def run(root: Path) -> None:
    folder = corpus(root, "findings_charts")
    for number in range(1, 11):
        findings.file(f"F{number}", workspace=folder)
    findings.build(workspace=folder)
    timed("verify a site of ten findings", [*FINDINGS, "verify", "site"], folder)
    if shutil.which("pandoc"):
        timed("export one finding in all four forms", [*FINDINGS, "export", "F1"], folder, removing(folder, "exports"))
    paper = folder / "studies/F2/paper.md"
    paper.write_text(SPAN.sub(r"\1", paper.read_text()))
    timed("bind 150 numbers", [*FINDINGS, "bind", "F2"], folder)
    example = findings.init(root / "example", example=True)
    findings.file("F1", workspace=example)
    timed("reproduce the example", [*FINDINGS, "reproduce", "F1"], example)
    timed("import findings", [sys.executable, "-c", "import findings"], example)
