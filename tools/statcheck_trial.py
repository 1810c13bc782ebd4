"""Hold the check of p values to R's statcheck on generated reports.

Needs Rscript with statcheck (Debian: r-cran-statcheck) and SciPy. Exits 1 if the two differ in a way that
docs/statistics.md does not explain.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from math import sqrt
from pathlib import Path

from scipy import stats

import findings

_STATCHECK = """
suppressMessages(library(statcheck))
texts <- readLines(commandArgs(TRUE)[1], encoding = "UTF-8")
texts <- texts[texts != ""]
names(texts) <- seq_along(texts)
invisible(capture.output(found <- statcheck(texts, messages = FALSE)))
cat(paste(found$source, found$error), sep = "\n")
"""
UNEXPLAINED = "unexplained"


def true_p(symbol: str, size: float, freedom: tuple[float, ...]) -> float:
    size = max(size, 0)
    if symbol == "r":
        return true_p("t", size * sqrt(freedom[0] / (1 - size**2)), freedom) if size < 1 else 0.0
    tail = {"t": stats.t, "F": stats.f, "z": stats.norm}.get(symbol, stats.chi2).sf(size, *freedom)
    return float(tail * (2 if symbol in "tz" else 1))


@dataclass
class Generated:
    symbol: str
    freedom: tuple[float, ...]
    relation: str
    statistic: str
    p: str
    is_honest: bool
    """Each of its numbers is the true one, rounded."""

    @property
    def text(self) -> str:
        freedom = f"({', '.join(f'{each:g}' for each in self.freedom)})" if self.freedom else ""
        return f"The groups were compared, {self.symbol}{freedom} {self.relation} {self.statistic}, {self.p}."

    def could_be(self, *, share: float = 1, freedom_slack: float = 0.05) -> bool:
        """Whether SciPy gives the reported p, times `share`, for some statistic that prints as this one does."""
        size = abs(float(self.statistic))
        ends = [size - 0.005, size + 0.005]
        ends = {"<": [0, ends[1]], ">": [ends[0], 1e9], "=": ends}[self.relation]
        shifted = [tuple(each + by * (each % 1 > 0) for each in self.freedom) for by in (-freedom_slack, freedom_slack)]
        found = [share * true_p(self.symbol, end, freedom) for end in ends for freedom in shifted]
        _, relation, digits = ("p > .05" if self.p == "ns" else self.p).split()
        p, slack = float(digits), 10 ** (1 - len(digits)) / 2
        low, high = {"<": (0, p), ">": (p, 1), "=": (p - slack, p + slack)}[relation]
        return low <= max(found) and min(found) <= high


def generate(count: int, seed: int) -> list[Generated]:
    chance = random.Random(seed)
    return [_one(chance) for _ in range(count)]


def _one(chance: random.Random) -> Generated:
    symbol, residual = chance.choice(["t", "t", "F", "F", "χ2", "r", "z", "Q"]), round(3 * 300 ** chance.random())
    welch = residual + chance.uniform(0.1, 0.9) * (chance.random() < 0.3)
    small = chance.randint(1, 12)
    freedom = {"t": (welch,), "F": (small, residual), "r": (residual,), "z": ()}.get(symbol, (small,))
    size = abs(chance.gauss(1.8, 1.2)) + 0.02
    size = {"F": size**2 / sqrt(small), "r": size / sqrt(size**2 + residual), "t": size, "z": size}.get(
        symbol, size**2 + small - 1
    )
    fault = chance.choice(["", "", "", "", "halved", "scaled", "other"])
    p = true_p(symbol, size, freedom)
    p = {"halved": p / 2, "scaled": min(p * chance.uniform(0.7, 1.4), 0.99), "other": chance.random() ** 3}.get(
        fault, p
    )
    if chance.random() < 0.3:
        said = next(
            (f"p < {bar}" for bar in (".001", ".01", ".05") if p < float(bar)), chance.choice(["ns", "p > .05"])
        )
    else:
        said = "p = " + f"{min(p, 0.99):.{chance.choice([2, 3, 3])}f}"[1:]
    relation = chance.choice("=" * 18 + "<>") if symbol != "r" else "="
    sign = "-" * (symbol in "trz" and relation == "=" and chance.random() < 0.3)
    bound = size * (1 + {"<": 0.2, ">": -0.2, "=": 0}[relation] * chance.random())
    rounded = tuple(round(each, 1) for each in freedom)
    return Generated(symbol, rounded, relation, f"{sign}{bound:.2f}", said, not fault and p < 0.99)


def write_paper(folder: Path, reports: list[Generated]) -> Path:
    (paper := folder / "paper.md").write_text("".join(f"{report.text}\n\n" for report in reports), "utf-8")
    return paper


def statcheck_command(paper: Path) -> list[str]:
    """It prints a line for each report that it reads: its number, and whether it is in error."""
    (script := paper.with_suffix(".R")).write_text(_STATCHECK, "utf-8")
    return ["env", "LC_ALL=C.UTF-8", "Rscript", str(script), str(paper)]


def ours(folder: Path, reports: list[Generated]) -> list[str]:
    """For each report: error, note or fine."""
    audit = findings.audit(write_paper(folder, reports))
    assert audit.statistics_read == len(reports)
    said = {note.line: "note" for note in audit.notes}
    said |= {number.line: "error" for number in audit.numbers if number.state == "disagrees"}
    return [said.get(2 * at + 1, "fine") for at in range(len(reports))]


def compare(folder: Path, reports: list[Generated]) -> Counter[str]:
    mine = ours(folder, reports)
    printed = subprocess.check_output(statcheck_command(folder / "paper.md"), text=True)
    theirs = {int(at) - 1: error for at, error in map(str.split, printed.splitlines())}
    return Counter(_class_of(report, mine[at], theirs.get(at)) for at, report in enumerate(reports))


def _class_of(report: Generated, mine: str, theirs: str | None) -> str:
    """Each difference must be borne out by SciPy."""
    is_possible = report.could_be()
    if is_possible != (mine == "fine") or (report.is_honest and mine != "fine"):
        return UNEXPLAINED
    if theirs not in ("TRUE", "FALSE"):
        return "statcheck does not read it"
    if (mine, theirs) in (("fine", "FALSE"), ("error", "TRUE")):
        return "both pass it" if mine == "fine" else "both refuse it"
    if (mine, theirs) == ("note", "TRUE") and report.could_be(share=0.5):
        return "it fits a one-sided test, and is a note"
    if (mine, theirs) == ("fine", "TRUE"):
        if report.p in ("p = .00", "p = .000"):
            return "p rounds to zero"
        if not float(report.statistic):
            return "the statistic rounds to zero"
        if report.relation != "=":
            return "a bound on the statistic leaves room for p"
        if not report.could_be(freedom_slack=0):
            return "fractional degrees of freedom were rounded"
    return UNEXPLAINED


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        classes = compare(Path(scratch), generate(10_000, seed=1))
        for name, count in classes.most_common():
            print(f"{count:6,}  {name}")
    sys.exit(UNEXPLAINED in classes)
