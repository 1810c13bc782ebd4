"""The files of a folder, a glob or a pattern that hold values, as they lie on disk now."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath

from findings.base.deferred import dataclass
from findings.base.files import sha256
from findings.base.patterns import lazy
from findings.base.problems import FindingsError, MistakeError
from findings.base.snapshot import Snapshot, observed
from findings.evidence.listing import ResultFiles, files_of
from findings.evidence.patterns import PathPattern, has_wildcards
from findings.evidence.readers import is_readable
from findings.evidence.trackers import tracked_runs

# MLflow's own tags hold the user's name and the paths of their code, and no table reads them.
_READ_OF_A_RUN = lazy(
    r"meta\.yaml|(?:params|metrics)/.+|tags/(?:mlflow\.runName|(?!mlflow\.).+)|files/(?:config\.yaml|wandb-summary\.json)"
)


def file_key(path: str, digest: str) -> str:
    """Stands for a file and its name. Only someone who has the file can test a guess at that name."""
    return sha256(f"{digest} {path}".encode(errors="surrogateescape"))


def folder_key(keys: list[str], pattern: str) -> str:
    """The same for the same files under the same names, however they are read or cleaned."""
    return sha256("\n".join([*sorted(keys), pattern]).encode())


def names_many(base: Path, given: str) -> bool:
    """Whether this is a folder, a glob or a pattern, and not one file."""
    whole = base / given
    return not whole.is_file() and (whole.is_dir() or has_wildcards(given) or given.endswith("/"))


def top_of(given: str) -> str:
    """The folder from which its files' paths start."""
    parts = PurePosixPath(given).parts
    return str(PurePosixPath(*parts[: next((at for at, part in enumerate(parts) if has_wildcards(part)), len(parts))]))


def make_room(base: Path, given: str) -> None:
    """Make the folder into which an output is written."""
    (base / top_of(given) if names_many(base, given) else (base / given).parent).mkdir(parents=True, exist_ok=True)


def covers(given: str, path: str) -> bool:
    """Whether a file, a folder, a glob or a pattern takes in this path."""
    return _parts(path)[: len(top := _parts(given))] == top or any(each.matches(path) for each in _patterns(given))


@lru_cache(maxsize=8192)
def _parts(path: str) -> tuple[str, ...]:
    return PurePosixPath(path).parts


@lru_cache(maxsize=8192)
def _patterns(given: str) -> list[PathPattern]:
    patterns = []
    with suppress(MistakeError):
        for end in ("", "/**") if has_wildcards(given) else ():
            patterns.append(PathPattern(given.rstrip("/") + end))
    return patterns


def holding_values(files: ResultFiles) -> list[str]:
    """Figures, logs, checkpoints and a tracker's artifacts are no part of a result."""
    stores, others = ({}, files.paths) if files.pattern else tracked_runs(files.paths)
    runs = [run for own in stores.values() for run in own]
    read = {run.folder + path for run in runs for path in run.paths if _READ_OF_A_RUN.fullmatch(path)}
    experiments = {str(PurePosixPath(run.folder).parent / "meta.yaml") for run in runs}
    return sorted({*filter(is_readable, others), *read, *experiments.intersection(files.paths)})


def files_now(base: Path, given: str) -> ResultFiles:
    """Those that hold values; none if there is no such folder."""
    try:
        files = files_of(base, given)
    except FindingsError:
        return ResultFiles(base / top_of(given), [])
    return ResultFiles(files.folder, holding_values(files), files.pattern)


@dataclass
class Scan:
    folder: str
    hashes: dict[str, str]
    """By path from the folder."""
    pattern: str

    @property
    def paths(self) -> dict[str, str]:
        """By key."""
        return {file_key(path, digest): path for path, digest in self.hashes.items()}


@observed
def scan(snapshot: Snapshot, base: str, given: str) -> Scan:
    files = files_now(snapshot.root / base, given)
    return Scan(str(files.folder), snapshot.cache.folder_hashes(files.folder, files.paths, given), files.pattern)


def hash_now(snapshot: Snapshot, base: str, given: str) -> str | None:
    """What a result's `original` would be if this file or folder were recorded; None if there is nothing."""
    if digest := snapshot.hash(f"{base}/{given}"):
        return digest
    found = scan(snapshot, base, given)
    return folder_key(list(found.paths), found.pattern) if found.hashes else None
