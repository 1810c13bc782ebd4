"""The papers that several parts time, from the corpus generator."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import findings
from benchmarks.timing import SHARED
from findings.evidence.printed import BOUND

CORPUS = SHARED / "peers/corpus.py"
SPAN = re.compile(r"\[([\d.]+)\]\{= R\.(\w+)\}")
_BOUNDING = re.compile(rf"{BOUND}(?=\[\d)", re.VERBOSE)


def corpus(root: Path, flavour: str, papers: int = 10) -> Path:
    folder = Path(tempfile.mkdtemp(dir=root)) / flavour
    subprocess.run([sys.executable, CORPUS, flavour, str(papers), folder], check=True)
    if flavour.startswith("findings"):
        findings.init(folder)
        for number in range(1, papers + 1):
            # Its words are drawn at random, and a few make a false bound of the number after them.
            paper = folder / f"studies/F{number}/paper.md"
            paper.write_text(_BOUNDING.sub("near ", paper.read_text("utf-8")), "utf-8")
            findings.adopt(f"F{number}", "R", "results/results.json", workspace=folder)
    return folder
