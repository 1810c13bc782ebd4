"""Studies with many of one thing, at two sizes: time should grow no faster than they do."""

from collections.abc import Callable
from pathlib import Path

import findings
from benchmarks.timing import FINDINGS, growth, removing, timed
from findings.base.files import replace

TIMES = 4


def _write(study: Path, name: str, body: str, front: str = "title: Many") -> None:
    replace(study / name, f"---\n{front}\n---\n{body}\n".encode())


def result_files(study: Path, count: int) -> None:
    outputs = "".join(f"\n  s{at}: results/s{at}.json" for at in range(count))
    _write(study, "plans/main.md", "", f"outputs:{outputs}")
    _write(study, "paper.md", "\n\n".join(f"It was [{at}]{{= s{at}.a}}." for at in range(count)))
    findings.lock("F1", "main", workspace=study)
    with findings.run("F1", "main", workspace=study) as active:
        for at in range(count):
            active.save(f"s{at}", {"a": at})


def rows_picked_by_one(study: Path, count: int) -> None:
    replace(study / "results/t.csv", ("step,loss\n" + "".join(f"{at},{at}.5\n" for at in range(count))).encode())
    cells = "".join(f"| x | [{at}.5]{{= one(r.loss for r in t if r.step == {at})}} |\n" for at in range(count))
    _write(study, "paper.md", f"| step | loss |\n|---|---|\n{cells}")
    findings.adopt("F1", "t", study / "results/t.csv", workspace=study)


def runs(study: Path, count: int) -> None:
    _write(study, "plans/main.md", "", "outputs: {run: run.json}\nverdicts: {sane: {rule: run.a >= 0, role: kill}}")
    _write(study, "paper.md", f"It was [{count - 1}]{{= run.a}}.")
    findings.lock("F1", "main", workspace=study)
    for at in range(count):
        with findings.run("F1", "main", workspace=study) as active:
            active.save("run", {"a": at})


def run(root: Path) -> None:
    cases: list[tuple[Callable[[Path, int], None], int, list[str]]] = [
        (result_files, 125, ["build"]),
        (rows_picked_by_one, 250, ["check", "verify"]),
        (runs, 50, ["check", "verify"]),
    ]
    for prepare, smaller, commands in cases:
        folders = {count: findings.init(root / f"{prepare.__name__}{count}") for count in (smaller, smaller * TIMES)}
        for count, folder in folders.items():
            prepare(folder / "studies/F1", count)
            findings.file("F1", workspace=folder)
        for command in commands:
            small, large = (
                timed(
                    f"{count} {prepare.__name__.replace('_', ' ')}, {command}",
                    [*FINDINGS, command],
                    folder,
                    removing(folder, ".findings", "site"),
                    3,
                )
                for count, folder in folders.items()
            )
            growth(small, large, TIMES)
