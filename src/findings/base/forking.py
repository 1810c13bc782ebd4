"""Independent pieces of work on several cores, in copies of this process that need import nothing again."""

import os
import pickle
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4
"""Each may hold large results in memory."""


def spread(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """As `map` does. The work may change files, but what it changes in memory may be lost.

    The share of a copy that fails is done again here, so that its error is raised as it would have been.
    """
    count = max(1, min(len(items), _cores(), _MOST_PROCESSES))
    shares = [items[first::count] for first in range(count)]
    with ExitStack() as ending:
        pipes = [None, *(_start(work, share, ending) for share in shares[1:])]
        done = [_received(pipe) or list(map(work, share)) for pipe, share in zip(pipes, shares, strict=True)]
    return [done[at % count][at // count] for at in range(len(items))]


def _cores() -> int:
    """One, unless the process is known to have a single thread: a copy would wait for ever on another's locks."""
    with suppress(OSError, AttributeError):
        if len(os.listdir("/proc/self/task")) == 1:  # noqa: PTH208
            return len(os.sched_getaffinity(0))
    return 1


def _start(work: Callable[[T], R], share: Sequence[T], ending: ExitStack) -> BinaryIO:
    (reading, writing), parent = os.pipe(), os.getpid()
    pipe = ending.enter_context(os.fdopen(reading, "rb"))
    try:
        with suppress(OSError), os.fdopen(writing, "wb") as results:
            if child := os.fork():
                ending.callback(_end, child)
            else:
                pipe.close()
                results.write(pickle.dumps(list(map(work, share))))
    finally:
        # Whatever happens, a copy never goes on into its caller's code.
        if os.getpid() != parent:
            os._exit(0)
    return pipe


def _received(pipe: BinaryIO | None) -> list[R] | None:
    with suppress(EOFError, pickle.UnpicklingError):
        return pickle.load(pipe) if pipe else None
    return None


def _end(child: int) -> None:
    with suppress(ChildProcessError, ProcessLookupError):
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
