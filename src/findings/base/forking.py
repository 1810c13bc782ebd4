"""Independent pieces of work on several cores, in copies of this process that need import nothing again."""

import os
import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from findings.base.progress import Progress

T = TypeVar("T")
R = TypeVar("R")

_FEWEST_ITEMS = 3
_MOST_PROCESSES = 4
"""Each may hold large results in memory."""

_work: Callable[[int], Any]


def spread(work: Callable[[T], R], items: Sequence[T], progress: Progress = lambda done, total: None) -> list[R]:
    """As `map` does. The work may change files, but what it changes in memory may be lost, and it may be done twice."""
    if len(items) >= _FEWEST_ITEMS and (count := min(len(items), _cores(), _MOST_PROCESSES)) > 1:
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import current_process, get_context

        # A worker of another pool may start none, some systems allow none, and a copy can be killed.
        with suppress(OSError, NotImplementedError, BrokenProcessPool):
            if not current_process().daemon:
                with ProcessPoolExecutor(count, get_context("fork"), _start, (lambda at: work(items[at]),)) as pool:
                    return _gathered(pool.map(_do, range(len(items))), len(items), progress)
    return _gathered(map(work, items), len(items), progress)


def _gathered(results: Iterable[R], total: int, progress: Progress) -> list[R]:
    done: list[R] = []
    for result in results:
        done.append(result)
        progress(len(done), total)
    return done


def _cores() -> int:
    """One, unless the process is known to have a single thread: a copy would wait for ever on another's locks."""
    with suppress(OSError, AttributeError):
        if len(os.listdir("/proc/self/task")) == 1:  # noqa: PTH208
            return len(os.sched_getaffinity(0))
    return 1


def _start(work: Callable[[int], Any]) -> None:
    """The work and its items are inherited, so they need not be pickled. Ctrl-C ends a copy without a traceback."""
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _do(at: int) -> Any:
    return _work(at)
