import atexit
import gc
import os
import sys
from contextlib import suppress


def run() -> None:
    # A command makes many objects and few cycles, so collecting less often saves a tenth of its time.
    gc.set_threshold(200_000, 50, 100)
    statuses: list[int] = []
    # Registered first, so that it runs after every library's own.
    atexit.register(_leave, statuses)
    from findings.cli import main

    try:
        main()
    except SystemExit as ending:
        statuses += [ending.code] if isinstance(ending.code, int) else []
        raise


def _leave(statuses: list[int]) -> None:
    """Without freeing every object and module one by one, which takes a twentieth of a command's time."""
    with suppress(OSError, ValueError, AttributeError):  # Python reports output that is lost, as it ends.
        sys.stdout.flush()
        sys.stderr.flush()
        for status in statuses:
            os._exit(status)


if __name__ == "__main__":
    run()
