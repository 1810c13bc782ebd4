"""The few lines that every plan's script needs."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from joblib import cpu_count

from .errors import InputError
from .output import write_result
from .parameters import PLAN_VARIABLE
from .workers import Workers

DATA = Path("../../data")
"""The recordings, from a study's folder."""
# A worker that reads a chest recording takes about 0.5 GB, so more would pass 2 GB in all.
MOST_DEFAULT_JOBS = 3

Analysis = Callable[[dict[str, Any], Workers], Mapping[str, Any]]


def default_jobs() -> int:
    return min(int(cpu_count()), MOST_DEFAULT_JOBS)


def run_planned(analysis: Analysis, out: Path) -> None:
    """Give `analysis` the running plan's parameters, and write what it returns."""
    if not (planned := os.environ.get(PLAN_VARIABLE)):
        raise SystemExit(f"{PLAN_VARIABLE} is not set. Start this with `findings run` or `findings reproduce`.")
    try:
        write_result(analysis(json.loads(planned), Workers(default_jobs(), progress=True)), out)
    except InputError as error:
        raise SystemExit(str(error)) from None
