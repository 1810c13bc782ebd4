"""Timing whole commands, and printing each figure beside its target."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

SHARED = Path(os.environ.get("SHARED", Path(__file__).parents[3] / "shared"))
FINDINGS = [str(Path(sys.executable).with_name("findings"))]
DRAFTS = [*FINDINGS, "build", "--drafts"]

# A child starts with its parent's peak memory, so each command is started from a small process.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""

Step = Callable[[], object]


def report(
    label: str, figure: float, unit: str = "s", *, at_most: float = 0, at_least: float = 0, more: str = ""
) -> None:
    line = f"{label:<62}{figure:9.3f} {unit}{more}"
    if at_most or at_least:
        met = figure <= at_most if at_most else figure >= at_least
        line += f"   target {at_most or at_least:g}: {'met' if met else 'MISSED'}"
    print(line, flush=True)


def measure(
    command: list[str], folder: Path, before: Step = lambda: None, runs: int = 5, codes: tuple[int, ...] = (0,)
) -> tuple[float, float]:
    """The median seconds and the peak megabytes of a command, which must end with one of `codes`."""
    seconds, peak = [], 0
    for _ in range(runs):
        before()
        time.sleep(0.05)
        done = subprocess.run([sys.executable, "-c", STOPWATCH, *command], cwd=folder, capture_output=True, text=True)
        if done.returncode not in codes or not done.stdout:
            raise SystemExit(f"{' '.join(command)} failed:\n{done.stderr[-1500:]}")
        seconds.append(float(done.stdout.split()[0]))
        peak = max(peak, int(done.stdout.split()[1]))
    return statistics.median(seconds), peak / 1024


def timed(
    label: str,
    command: list[str],
    folder: Path,
    before: Step = lambda: None,
    runs: int = 5,
    *,
    codes: tuple[int, ...] = (0,),
    at_most: float = 0,
    megabytes: float = 0,
) -> float:
    """Print and return a command's seconds. `at_most` and `megabytes` are its targets."""
    seconds, peak = measure(command, folder, before, runs, codes)
    report(label, seconds, at_most=at_most, more=f"{peak:7.0f} MB")
    if megabytes:
        report("  memory", peak, "MB", at_most=megabytes)
    return seconds


def compare(
    ours: float,
    label: str,
    command: list[str],
    folder: Path,
    before: Step = lambda: None,
    runs: int = 5,
    *,
    codes: tuple[int, ...] = (0,),
    at_least: float = 0,
) -> None:
    """Time a peer, which should take `at_least` so many times as long as we did."""
    if installed(command[0]):
        report("", timed(label, command, folder, before, runs, codes=codes) / ours, "times ours", at_least=at_least)


def installed(program: str) -> bool:
    if not (found := bool(shutil.which(program))):
        print(f"  {program} is not on PATH and is left out")
    return found


def growth(small: float, large: float, times: float) -> None:
    """Two timings, the second of an input so many `times` as large: time should grow no faster."""
    report(f"  growth for {times:g} times the input", large / small, "times", at_most=times)


@contextmanager
def serving(folder: Path) -> Iterator[str]:
    """The address of `findings serve`, for as long as the block lasts."""
    command = [*FINDINGS, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield next(line for line in server.stdout or () if line.startswith("Open")).split()[1]
        finally:
            server.terminate()


def removing(folder: Path, *patterns: str) -> Step:
    def remove() -> None:
        for path in [path for pattern in patterns for path in folder.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    return remove


def editing(file: Path) -> Step:
    return lambda: file.write_text(file.read_text() + "\nOne more sentence.\n")
