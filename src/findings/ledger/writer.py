"""Appending to a ledger.

Under one lock: the objects, then the entry, then the synced log line, which commits, then the checkpoint.
A crash before the line leaves files that nothing names; a crash after it leaves work for `_recover`.
"""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from findings.base.files import replace, sha256
from findings.base.problems import Problems, refusal
from findings.base.snapshot import Snapshot
from findings.base.stored import to_data, to_json
from findings.ledger.audit import check_sequence
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import FORMAT, Details, Entry, entry_path, object_path
from findings.ledger.index import WHOLE_LEDGER
from findings.ledger.log import Log, log_line
from findings.ledger.merkle import leaf_hash, root
from findings.ledger.store import Ledger


class Writer(Ledger):
    def __init__(self, folder: Path, snapshot: Snapshot) -> None:
        super().__init__(folder, snapshot)
        self.now = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())

    def append(
        self,
        kind: str,
        study: str | None,
        data: object = None,
        objects: Iterable[bytes | str] = (),
        number: str | None = None,
    ) -> str:
        """Record one entry and return its hash. Objects are new bytes, or hashes of bytes already stored."""
        blobs = {item if isinstance(item, str) else sha256(item): item for item in objects}
        fresh = {digest: blob for digest, blob in blobs.items() if isinstance(blob, bytes)}
        for digest in fresh.keys() & self.withdrawn:
            message = "these bytes were withdrawn, so they cannot be stored again"
            raise refusal(f"ledger/{object_path(digest)}", message, "Remove what had to go from the file first.")
        details = to_json(Details(os.urandom(16).hex(), sorted(blobs), to_data(data) if data else {}), 1)
        entry = Entry(FORMAT, kind, self.now, study, self._tips(study), sha256(details), number)
        if later := self.dated_after(entry):
            message = f"the clock says {self.now}, which is before this study's last entry, of {later}"
            raise refusal(
                "ledger/log.txt", message, "Set the clock right. If that entry's clock was wrong, wait until then."
            )
        encoded = to_json(entry, 1)
        for digest, blob in (fresh | {entry.details: details}).items():
            if self.read_file(object_path(digest)) != blob:
                self.write_file(object_path(digest), blob)
        digest = sha256(encoded)
        self.write_file(entry_path(digest), encoded)
        self._commit(entry, log_line(digest))
        return digest

    def write_file(self, name: str, data: bytes) -> None:
        replace(self.folder / name, data, durable=True)
        self._hashes.pop(name, None)

    def delete_withdrawn(self) -> None:
        for digest in self.withdrawn:
            (self.folder / object_path(digest)).unlink(missing_ok=True)

    def _tips(self, study: str | None) -> list[str]:
        entries = self.of_study(study or WHOLE_LEDGER)
        followed = {earlier for digest in entries for earlier in self.entry(digest).previous}
        return [digest for digest in entries if digest not in followed]

    def _commit(self, entry: Entry, line: bytes) -> None:
        with (self.folder / "log.txt").open("ab") as file:
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self.index.add(entry, leaf_hash(line))
        self.log.data += line
        self.answers.clear()
        # The entry is committed, so the command has not failed. The next writer brings the checkpoint up to date.
        with suppress(OSError):
            self.write_file("checkpoint", bytes(self.checkpoint))

    def _recover(self) -> None:
        if not any(map(self.read_file, ("checkpoint", "log.txt"))) and not (self.folder / "entries").exists():
            self._create()
        checkpoint = bytes(self.checkpoint)
        if self.log.torn:
            os.truncate(self.folder / "log.txt", len(self.log.data))
            self._head = (checkpoint, Log(self.log.data))
        if self.read_file("checkpoint") != checkpoint:
            check_sequence(self, problems := Problems())
            problems.stop_on_errors()
            self.write_file("checkpoint", checkpoint)
        self.delete_withdrawn()

    def _create(self) -> None:
        if self.read_file("origin") is None:
            self.write_file("origin", f"findings/{os.urandom(12).hex()}\n".encode())
        self.write_file("log.txt", b"")
        self.write_file("checkpoint", bytes(Checkpoint(self.origin, 0, root([]))))


@contextmanager
def exclusive(lock: Path) -> Iterator[None]:
    from filelock import FileLock

    lock.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        yield


@contextmanager
def open_for_writing(folder: Path, lock: Path, snapshot: Snapshot) -> Iterator[Writer]:
    """A damaged ledger is refused, so that a new checkpoint never covers for it."""
    with exclusive(lock):
        snapshot.forget()
        writer = Writer(folder, snapshot)
        writer._recover()
        yield writer
