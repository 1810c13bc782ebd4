"""Run independent tasks on several cores, with a progress bar."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from joblib import Parallel, delayed, parallel_config
from threadpoolctl import threadpool_limits
from tqdm import tqdm

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    progress: bool = False

    def run(self, title: str, tasks: Mapping[Key, Callable[[], Result]]) -> dict[Key, Result]:
        """Each task's result under its key."""
        if not tasks:
            return {}
        # Threaded BLAS sums in another order, which would let the number of jobs move the last digits.
        with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
            results = Parallel(self.jobs, return_as="generator")(delayed(task)() for task in tasks.values())
            with tqdm(results, title, total=len(tasks), disable=not self.progress, mininterval=1) as bar:
                return dict(zip(tasks, bar, strict=True))


SERIAL = Workers()
