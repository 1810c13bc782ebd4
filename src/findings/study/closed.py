"""Results whose bytes are not in the ledger: where they are kept, and finding them again."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from findings.base.files import read_limited, replace, sha256
from findings.base.problems import Problem
from findings.base.stored import from_json
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.ledger.entry import object_path
from findings.ledger.store import Ledger, UnavailableError, withdrawn_error
from findings.record.document import Document
from findings.record.events import Output, Version
from findings.record.reading import FolderContents
from findings.study.timeline import Timeline

PRIVATE = ".findings-private"
"""In the workspace. It has every recorded result that is not public, and what failed runs wrote. Git ignores it."""


class ClosedError(UnavailableError):
    """Only the result's hash is public, and no copy of it is to hand."""


def kept_path(digest: str) -> str:
    return f"{PRIVATE}/results/{digest}"


def names_path(digest: str) -> str:
    """Where the names of a folder's files are kept."""
    return f"{PRIVATE}/folders/{digest}"


def private_folder(root: Path) -> Path:
    folder = root / PRIVATE
    if not (folder / ".gitignore").exists():
        folder.mkdir(mode=0o700, exist_ok=True)
        replace(folder / ".gitignore", b"# Results that are not public. Back this folder up; never commit it.\n*\n")
    return folder


def keep(root: Path, data: bytes) -> None:
    private_folder(root)
    replace(root / kept_path(sha256(data)), data, durable=True)


def opened(ledger: Ledger, study: str) -> frozenset[str]:
    """The results that a version of this study has made public."""
    entries = ledger.of_study(study)
    return _opened_by(ledger, study, entries[-1], len(entries)) if entries else frozenset()


@lru_cache(maxsize=8)
def _opened_by(ledger: Ledger, study: str, *_end_of_its_entries: object) -> frozenset[str]:
    return frozenset(digest for version in Timeline(ledger, study).events(Version) for digest in version.data.opened)


def contents_of(ledger: Ledger, output: Output) -> FolderContents:
    return from_json(FolderContents, ledger.object(output.sha256), f"ledger/{object_path(output.sha256)}")


def is_public(ledger: Ledger, study: str | None, output: Output) -> bool:
    """A folder is public if all of its files that remain are."""
    if output.files is not None:
        if study is None or output.sha256 in ledger.withdrawn:
            return False
        members = {file.member for file in contents_of(ledger, output).files}
        return members - ledger.withdrawn <= opened(ledger, study)
    return output.stored or (study is not None and output.sha256 in opened(ledger, study))


def closed_sources(ledger: Ledger, study: str | None, document: Document) -> set[str]:
    """Its results and those that it quotes that are not public, by the names that its numbers give as sources."""
    named = document.named_results.items()
    return {name for name, output in named if not is_public(ledger, document.study_of(name) or study, output)}


def result_bytes(timeline: Timeline, folder: str, output: Output) -> bytes:
    """From the ledger, the private folder, the study's own folder, or the files that a reader has brought."""
    ledger = timeline.ledger
    if output.sha256 in ledger.withdrawn:
        raise withdrawn_error(output.sha256)
    if is_public(ledger, timeline.study, output):
        return ledger.object(output.sha256)
    for path in _places(ledger, folder, output):
        # The file as it was written differs from the recorded copy only in its absolute paths.
        if ledger.snapshot.hash(path) in (output.sha256, output.original):
            data = read_limited(ledger.snapshot.root / path, path, MAX_RESULT_BYTES)
            if sha256(data) in (output.sha256, output.original):
                return data
    message = f"the result {output.name} is closed and not here, so what rests on it is not checked"
    hint = f"If you have the file, put it here. Its SHA-256 starts {output.original[:16]}."
    raise ClosedError(Problem(f"{folder}/{output.path}", None, message, hint, "note", code="closed-evidence"))


def _places(ledger: Ledger, folder: str, output: Output) -> Iterator[str]:
    yield from (kept_path(output.sha256), f"{folder}/{output.path}")
    yield from (ledger.brought[digest] for digest in (output.sha256, output.original) if digest in ledger.brought)
