"""Keeping two runs from writing one file at once, since each could be recorded with the other's output.

A run holds one lock, beside a list of its files. A lock for each file would pass the system's limit on open files.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from findings.base.files import real, replace, sha256
from findings.base.problems import refusal
from findings.ledger.writer import exclusive


@contextmanager
def claiming(folder: Path, files: Iterable[Path], shown: str) -> Iterator[None]:
    from filelock import FileLock, Timeout

    own = {sha256(bytes(file := real(given))): file.name for given in files}
    listing = "\n".join(sorted(own)).encode()
    with ExitStack() as held:
        with exclusive(folder / "claims.lock"):
            replace(claim := folder / f"{sha256(listing)}.files", listing)
            for other in folder.glob("*.files"):
                if shared := own.keys() & other.read_text("ascii", "replace").split():
                    try:
                        with FileLock(other.with_suffix(".lock"), timeout=0):
                            continue
                    except Timeout:
                        name = min(own[file] for file in shared)
                        raise refusal(shown, f"another run is writing {name}", "Wait until it has ended.") from None
            if own:
                held.enter_context(FileLock(claim.with_suffix(".lock")))
        yield
