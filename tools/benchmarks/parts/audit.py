"""`audit`: on real papers beside manuscript-guard, on reported statistics beside statcheck, and at scale."""

import json
import shutil
from pathlib import Path

from benchmarks.experiments import write_experiment
from benchmarks.timing import FINDINGS, SHARED, compare, growth, installed, measure, report, timed

AUDIT = [*FINDINGS, "audit"]
_FOUND_OR_NOT = (0, 1)
_DATASETS = 50


def run(root: Path) -> None:
    _real_papers(root)
    _statistics(root)
    _at_scale(root)


def _real_papers(root: Path) -> None:
    ours, theirs, has_peer = [], [], installed("manuscript-guard")
    for file in sorted(SHARED.glob("manuscripts/*/case.json")):
        case, folder = json.loads(file.read_text()), file.parent / "repo"
        ours.append(measure([*AUDIT, case["manuscript"], *case["results"]], folder, runs=3, codes=_FOUND_OR_NOT)[0])
        if has_peer:
            papers = _as_text(folder / case["manuscript"], folder, root / "text" / file.parent.name)
            command = ["manuscript-guard", "audit", *papers, "--against", *case["results"]]
            # It exits with 2 where the results are workbooks, which it does not read.
            theirs.append(measure(command, folder, runs=3, codes=(0, 2))[0])
    if ours:
        report(f"audit of {len(ours)} real papers", sum(ours))
        report("  the slowest", max(ours), at_most=5)
    if theirs:
        report("manuscript-guard audit", sum(theirs))
        report("", sum(theirs) / sum(ours), "times ours", at_least=1)


def _as_text(paper: Path, repository: Path, copies: Path) -> list[str]:
    """manuscript-guard reads LaTeX only as plain text, and follows no `\\input`."""
    if paper.suffix != ".tex":
        return [str(paper)]
    copies.mkdir(parents=True)
    return [str(shutil.copyfile(file, copies / f"{at}.txt")) for at, file in enumerate(repository.rglob("*.tex"))]


def _statistics(root: Path) -> None:
    import statcheck_trial

    paper = statcheck_trial.write_paper(root, statcheck_trial.generate(1000, seed=2))
    seconds = timed("audit of 1,000 statistical reports", [*AUDIT, str(paper)], root, codes=_FOUND_OR_NOT)
    if installed("Rscript"):
        compare(seconds, "R's statcheck", statcheck_trial.statcheck_command(paper), root, at_least=5)


def _at_scale(root: Path) -> None:
    for shape, suffix in (("JSON files", ".tex"), ("small tables", ".docx"), ("long tables", ".md")):
        taken = []
        for datasets, seconds, megabytes in ((_DATASETS // 10, 0, 0), (_DATASETS, 30, 1024)):
            folder = root / f"{suffix[1:]}-{datasets}"
            command = [*AUDIT, write_experiment(folder, shape, suffix, datasets).name, "results", "--html", "a.html"]
            label = f"audit of {100 * datasets:,} numbers in {suffix}, {20_000 * datasets:,} values in {shape}"
            taken.append(
                timed(label, command, folder, runs=1, codes=_FOUND_OR_NOT, at_most=seconds, megabytes=megabytes)
            )
        growth(*taken, 10)
