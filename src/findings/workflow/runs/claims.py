"""Keeping two runs from writing one file at once, since each could be recorded with the other's output.

A run holds one lock, beside a list of its files. A lock for each file would pass the system's limit on open files.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from findings.base.files import real, replace, sha256
from findings.base.problems import refusal
from findings.ledger.writer import exclusive


def _keys(files: Iterable[Path]) -> dict[str, str]:
    return {sha256(bytes(file)): file.name for file in sorted(map(real, files))}


def _listing(keys: Iterable[str]) -> bytes:
    return "\n".join(sorted(keys)).encode()


def _is_held(lock: Path) -> bool:
    from filelock import FileLock, Timeout

    try:
        with FileLock(lock, timeout=0):
            return False
    except Timeout:
        return True


@contextmanager
def claiming(folder: Path, files: Iterable[Path], shown: str) -> Iterator[None]:
    listing = _listing(own := _keys(files))
    with ExitStack() as held:
        with exclusive(folder / "claims.lock"):
            replace(claim := folder / f"{sha256(listing)}.files", listing)
            for other in folder.glob("*.files"):
                shared = own.keys() & other.read_text("ascii", "replace").split()
                if shared and _is_held(other.with_suffix(".lock")):
                    name = min(own[key] for key in shared)
                    raise refusal(shown, f"another run is writing {name}", "Wait until it has ended.")
            if own:
                held.enter_context(exclusive(claim.with_suffix(".lock")))
        yield


def is_claimed(folder: Path, files: Iterable[Path]) -> bool:
    """Whether a run that writes just these files is going on now."""
    if not (lock := folder / f"{sha256(_listing(_keys(files)))}.lock").exists():
        return False
    with exclusive(folder / "claims.lock"):
        return _is_held(lock)
