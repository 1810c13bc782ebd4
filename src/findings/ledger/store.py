"""Reading a ledger. Whatever is read is first checked against its hash."""

import json
import os
import re
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

from findings.base import lfs
from findings.base.files import sha256
from findings.base.problems import FindingsError, Problem, Problems, refusal
from findings.base.snapshot import Snapshot, Subject, observed
from findings.base.stored import damage, from_json
from findings.base.version import __version__
from findings.ledger import log as logs
from findings.ledger import merkle
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import FORMAT, HASH_PATTERN, Details, Entry, entry_path, object_path
from findings.ledger.index import Index
from findings.ledger.log import Log

_CLOCK_SKEW = timedelta(minutes=10)
_TO_READ = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_SMALL_BYTES = 8192


class UnavailableError(FindingsError):
    """Evidence that cannot be read here, through no fault of the ledger."""


class WithdrawnError(UnavailableError):
    """The object was deleted on purpose, and a tombstone says so."""


def withdrawn_error(digest: str) -> WithdrawnError:
    return WithdrawnError(
        Problem(f"ledger/{object_path(digest)}", None, "evidence withdrawn", code="withdrawn-evidence")
    )


class Ledger(Subject):
    """A ledger as it stood when it was first read. `open_for_writing` gives one that can be appended to."""

    role = "ledger"

    def __init__(self, folder: Path, snapshot: Snapshot | None = None) -> None:
        super().__init__(snapshot or Snapshot(folder.parent))
        self.folder = folder
        self._inside = f"{folder}/"
        self.brought: dict[str, str] = {}
        """The paths of the files that a reader has, by their hashes."""
        self.brought_files: dict[str, str] = {}
        """Their hashes by their paths, since in a folder each name counts."""
        self._entries: dict[str, Entry] = {}
        self._details: dict[str, Details] = {}
        self._hashes: dict[str, str | None] = {}

    @classmethod
    def proposed(cls, folder: Path, origin: str, log: Log) -> "Ledger":
        """The ledger as it would be with this log."""
        ledger = cls(folder)
        ledger.origin, ledger._head = origin, (bytes(Checkpoint(origin, 0, merkle.root([]))), log)
        return ledger

    def read_file(self, name: str) -> bytes | None:
        # Called for every entry, most of which are read in one call.
        try:
            file = os.open(f"{self._inside}{name}", _TO_READ)
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None
        try:
            data = os.read(file, _SMALL_BYTES)
            if len(data) < _SMALL_BYTES and not os.read(file, 1):
                return data
            with open(file, "rb", buffering=0, closefd=False) as stream:
                stream.seek(0)
                return stream.read()
        except IsADirectoryError:
            return None
        finally:
            os.close(file)

    def read_unhashed(self, name: str) -> bytes | None:
        """One of the few files that no hash names."""
        if (data := self.read_file(name)) and lfs.pointed_at(data):
            raise lfs.not_fetched(f"ledger/{name}")
        return data

    @cached_property
    def _head(self) -> tuple[bytes | None, Log]:
        # Checkpoint first: a writer replaces it after the log, so it never seems to run ahead.
        return self.read_unhashed("checkpoint"), Log(self.read_unhashed("log.txt") or b"")

    @property
    def log(self) -> Log:
        """Whatever reads this or the index depends on every entry. The narrower questions below depend on less."""
        if self.snapshot.reads is not None:
            self._lines()
        return self._head[1]

    @observed
    def _lines(self) -> bytes:
        return self._head[1].data

    @cached_property
    def origin(self) -> str:
        data = self.read_unhashed("origin") or b""
        if logs.has_conflict(data):
            raise logs.conflict("ledger/origin")
        return data.decode("ascii", "replace").removesuffix("\n")

    @property
    def index(self) -> Index:
        if self.snapshot.reads is not None:
            self._lines()
        return self._index

    @cached_property
    def _index(self) -> Index:
        index = Index.resume(self.snapshot.cache.get("ledger index", __version__), self.log)
        known = index.tree.size
        self.log.check_lines(known)
        problems = Problems()
        for digest, leaf in zip(self.log.hashes(known), self.log.leaves(known), strict=True):
            try:
                index.add(self.entry(digest), leaf)
            except FindingsError as error:
                problems.extend(error.problems)
        problems.stop_on_errors()
        self._check_checkpoint(index.tree)
        if len(self.log) > known and self.snapshot.cache.folder:
            self.snapshot.cache.put("ledger index", __version__, index.save(self.log))
        return index

    def hashes(self) -> list[str]:
        """Every entry in order, once the lines, the entries and the checkpoint are known to be sound."""
        return list(self.log.hashes(0, self.index.tree.size))

    @property
    def checkpoint(self) -> Checkpoint:
        """The checkpoint of the whole log, which the file lags behind after a crash."""
        return Checkpoint(self.origin, len(self.log), self.index.tree.root())

    def _check_checkpoint(self, tree: merkle.Tree) -> None:
        shown, stored = "ledger/checkpoint", self._head[0]
        if not stored:
            if self.log.data or self.log.torn or (self.folder / "entries").exists():
                raise damage(shown, "the checkpoint is missing")
            return
        if logs.has_conflict(stored):
            raise logs.conflict(shown)
        checkpoint = Checkpoint.parse(stored, shown)
        if checkpoint.origin != self.origin:
            raise damage(shown, "the checkpoint's origin differs from ledger/origin", 1)
        if checkpoint.size > tree.size:
            message = f"the log has {tree.size} whole lines but ledger/checkpoint counts {checkpoint.size}"
            raise damage(logs.SHOWN, message, tree.size + 1)
        if checkpoint.root != (tree.root() if checkpoint.size == tree.size else self._root_at(checkpoint.size)):
            raise damage(logs.SHOWN, "the lines do not give the root hash in ledger/checkpoint")

    def _root_at(self, size: int) -> bytes:
        return merkle.root(self.log.leaves(end=size))

    def holds(self, old: Checkpoint) -> bool:
        """Whether this log extends the one that the checkpoint describes."""
        if old.origin != self.origin or old.size > len(self.log):
            return False
        if old.size == 0:
            return old.root == merkle.root([])
        proof = merkle.prove_consistency(leaves := list(self.log.leaves()), old.size)
        return merkle.check_consistency(old.size, len(leaves), proof, old.root, merkle.root(leaves))

    def verified(self, name: str, digest: str) -> bytes:
        data = self.read_file(name)
        found = None if data is None else sha256(data)
        if self.snapshot.cache.folder:
            self._hashes[name] = found
        if self.snapshot.reads is not None:
            self._hash_of(name)
        if data is None:
            raise damage(f"ledger/{name}", "the file is missing")
        if found != digest:
            if lfs.pointed_at(data) == digest:
                raise lfs.not_fetched(f"ledger/{name}")
            raise damage(f"ledger/{name}", "the file was changed: its bytes no longer give its hash")
        return data

    @observed
    def _hash_of(self, name: str) -> str | None:
        return self._hashes[name] if name in self._hashes else self.snapshot.hash(f"{self.folder.name}/{name}")

    def entry(self, digest: str) -> Entry:
        if digest not in self._entries:
            name = entry_path(digest)
            data = self.verified(name, digest)
            try:
                entry = from_json(Entry, data, f"ledger/{name}")
            except FindingsError:
                _refuse_newer_format(data, name)
                raise
            if not 1 <= entry.format <= FORMAT:
                _refuse_newer_format(data, name)
                raise damage(f"ledger/{name}", f"there is no ledger format {entry.format}")
            self._entries[digest] = entry
        elif self.snapshot.reads is not None:
            self._hash_of(entry_path(digest))
        return self._entries[digest]

    def dated_after(self, entry: Entry) -> str:
        """The time of an entry that this one follows and is dated before, by more than clocks ordinarily differ."""
        latest = max([self.entry(digest).time for digest in entry.previous], default="")
        if latest <= entry.time:
            return ""
        try:
            return latest if datetime.fromisoformat(latest) - datetime.fromisoformat(entry.time) > _CLOCK_SKEW else ""
        except ValueError:
            return latest

    def details(self, entry: Entry) -> Details:
        if entry.details not in self._details:
            name = object_path(entry.details)
            self._details[entry.details] = from_json(Details, self.verified(name, entry.details), f"ledger/{name}")
        elif self.snapshot.reads is not None:
            self._hash_of(object_path(entry.details))
        return self._details[entry.details]

    def forget_details(self) -> None:
        """For whoever goes through every study, and need not hold them all."""
        self._details.clear()

    @observed
    def has(self, digest: str) -> bool:
        return (self.folder / object_path(digest)).is_file()

    def object(self, digest: str) -> bytes:
        if digest in self.withdrawn:
            raise withdrawn_error(digest)
        return self.verified(object_path(digest), digest)

    @property
    @observed
    def withdrawn(self) -> frozenset[str]:
        return frozenset(self._tombstones())

    @observed
    def standing_for(self, digest: str) -> str:
        """The object itself or, if it was withdrawn and replaced, what is now read in its place."""
        seen = {digest}
        while (replacement := self._tombstones().get(digest)) and replacement not in seen:
            seen.add(digest := replacement)
        return digest

    @observed
    def _tombstones(self) -> dict[str, str]:
        """Each withdrawn object, with its replacement if it has one."""
        found: dict[str, str] = {}
        for entry in map(self.entry, self.of_kind("withdraw")):
            # A site lacks the details of an unfiled study's tombstones, as it lacks their objects.
            details = self.details(entry) if self.has(entry.details) else Details("", [], {})
            gone, replacement = str(details.data.get("object")), details.data.get("replacement")
            if re.fullmatch(HASH_PATTERN, gone):
                found[gone] = found.get(gone) or (str(replacement) if replacement in details.objects else "")
        return found

    @observed
    def of_kind(self, kind: str) -> list[str]:
        return [self.log[position] for position in self.index.kinds.get(kind, [])]

    @observed
    def of_study(self, study: str) -> list[str]:
        return list(map(self.log.__getitem__, self.index.studies.get(study, [])))

    @property
    @observed
    def holders(self) -> dict[str, list[str]]:
        """The studies that hold each number: more than one only until a merge's clash is renumbered."""
        holders: dict[str, list[str]] = {}
        for study, number in self.index.numbers.items():
            holders.setdefault(number, []).append(study)
        return holders

    @observed
    def number_of(self, study: str) -> str:
        return self.index.numbers[study]

    @observed
    def study_numbered(self, number: str) -> str | None:
        holders = self.holders.get(number, [])
        if len(holders) > 1:
            hint = f"Run `findings renumber {number}` to move the later one to a free number."
            raise refusal(f"studies/{number}", f"two studies took the number {number} on different branches", hint)
        return holders[0] if holders else None


def _refuse_newer_format(data: bytes, name: str) -> None:
    try:
        newer = json.loads(data)["format"] > FORMAT
    except (ValueError, LookupError, TypeError, RecursionError):
        return
    if newer:
        raise refusal(
            f"ledger/{name}", "a newer release wrote this entry", "Upgrade findings-ledger.", code="cannot-check"
        )
