"""Reading a ledger. Whatever is read is first checked against its hash."""

import json
import re
from functools import cached_property
from pathlib import Path

from findings.base.cache import Cache
from findings.base.files import sha256
from findings.base.problems import FindingsError, Problem, Problems, refusal
from findings.base.stored import DAMAGE_HINT, from_json
from findings.base.version import __version__
from findings.ledger import log as logs
from findings.ledger import merkle
from findings.ledger.checkpoint import Checkpoint
from findings.ledger.entry import FORMAT, HASH_PATTERN, Details, Entry, entry_path, object_path
from findings.ledger.index import Index
from findings.ledger.log import Log


class WithdrawnError(FindingsError):
    """The object was deleted on purpose, and a tombstone says so."""


class Ledger:
    """A ledger as it stood when it was first read. `open_for_writing` gives one that can be appended to."""

    def __init__(self, folder: Path, cache: Cache | None = None) -> None:
        self.folder = folder
        self.cache = cache or Cache()
        self._entries: dict[str, Entry] = {}
        self._details: dict[str, Details] = {}

    @classmethod
    def proposed(cls, folder: Path, origin: str, log: Log) -> "Ledger":
        """The ledger as it would be with this log."""
        ledger = cls(folder)
        ledger.origin, ledger._head = origin, (bytes(Checkpoint(origin, 0, merkle.root([]))), log)
        return ledger

    def read_file(self, name: str) -> bytes | None:
        try:
            with open(f"{self.folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - called for every entry
                return file.read()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            return None

    @cached_property
    def _head(self) -> tuple[bytes | None, Log]:
        # Checkpoint first: a writer replaces it after the log, so it never seems to run ahead.
        return self.read_file("checkpoint"), Log(self.read_file("log.txt") or b"")

    @property
    def log(self) -> Log:
        return self._head[1]

    @cached_property
    def origin(self) -> str:
        data = self.read_file("origin") or b""
        if logs.has_conflict(data):
            raise logs.conflict("ledger/origin")
        return data.decode("ascii", "replace").removesuffix("\n")

    @cached_property
    def index(self) -> Index:
        index = Index.resume(self.cache.get("ledger index", __version__), self.log)
        known = index.tree.size
        self.log.check_lines(known)
        problems = Problems()
        for position, leaf in enumerate(self.log.leaves(known), known):
            try:
                index.add(self.entry(self.log[position]), leaf)
            except FindingsError as error:
                problems.extend(error.problems)
        problems.stop_on_errors()
        self._check_checkpoint(index.tree)
        if len(self.log) > known:
            self.cache.put("ledger index", __version__, index.save(self.log))
        return index

    def hashes(self) -> list[str]:
        """Every entry in order, once the lines, the entries and the checkpoint are known to be sound."""
        return [self.log[position] for position in range(self.index.tree.size)]

    @property
    def checkpoint(self) -> Checkpoint:
        """The checkpoint of the whole log, which the file lags behind after a crash."""
        return Checkpoint(self.origin, len(self.log), self.index.tree.root())

    def _check_checkpoint(self, tree: merkle.Tree) -> None:
        shown, stored = "ledger/checkpoint", self._head[0]
        if not stored:
            if self.log.data or self.log.torn or (self.folder / "entries").exists():
                raise refusal(shown, "the checkpoint is missing", DAMAGE_HINT)
            return
        if logs.has_conflict(stored):
            raise logs.conflict(shown)
        checkpoint = Checkpoint.parse(stored, shown)
        if checkpoint.origin != self.origin:
            raise refusal(shown, "the checkpoint's origin differs from ledger/origin", DAMAGE_HINT, 1)
        if checkpoint.size > tree.size:
            message = f"the log has {tree.size} whole lines but ledger/checkpoint counts {checkpoint.size}"
            raise refusal(logs.SHOWN, message, DAMAGE_HINT, tree.size + 1)
        if checkpoint.root != (tree.root() if checkpoint.size == tree.size else self._root_at(checkpoint.size)):
            raise refusal(logs.SHOWN, "the lines do not give the root hash in ledger/checkpoint", DAMAGE_HINT)

    def _root_at(self, size: int) -> bytes:
        return merkle.root(self.log.leaves(end=size))

    def holds(self, old: Checkpoint) -> bool:
        """Whether this log extends the one that the checkpoint describes."""
        if old.origin != self.origin or old.size > len(self.log):
            return False
        if old.size == 0:
            return old.root == merkle.root([])
        proof = merkle.prove_consistency(list(self.log.leaves()), old.size)
        return merkle.check_consistency(old.size, len(self.log), proof, old.root, self.checkpoint.root)

    def verified(self, name: str, digest: str) -> bytes:
        data = self.read_file(name)
        if data is None:
            raise refusal(f"ledger/{name}", "the file is missing", DAMAGE_HINT)
        if sha256(data) != digest:
            raise refusal(f"ledger/{name}", "the file was changed: its bytes no longer give its hash", DAMAGE_HINT)
        return data

    def entry(self, digest: str) -> Entry:
        if digest not in self._entries:
            name = entry_path(digest)
            data = self.verified(name, digest)
            try:
                entry = from_json(Entry, data, f"ledger/{name}")
            except FindingsError:
                _refuse_newer_format(data, name)
                raise
            if entry.format != FORMAT:
                _refuse_newer_format(data, name)
                raise refusal(f"ledger/{name}", f"there is no ledger format {entry.format}", DAMAGE_HINT)
            self._entries[digest] = entry
        return self._entries[digest]

    def details(self, entry: Entry) -> Details:
        if entry.details not in self._details:
            name = object_path(entry.details)
            self._details[entry.details] = from_json(Details, self.verified(name, entry.details), f"ledger/{name}")
        return self._details[entry.details]

    def has(self, digest: str) -> bool:
        return (self.folder / object_path(digest)).is_file()

    def object(self, digest: str) -> bytes:
        if digest in self.withdrawn:
            raise WithdrawnError(Problem(f"ledger/{object_path(digest)}", None, "evidence withdrawn"))
        return self.verified(object_path(digest), digest)

    @cached_property
    def withdrawn(self) -> set[str]:
        tombstones = [self.entry(digest) for digest in self.of_kind("withdraw")]
        # A site lacks the details of an unfiled study's tombstones, as it lacks their objects.
        named = (str(self.details(entry).data.get("object")) for entry in tombstones if self.has(entry.details))
        return {digest for digest in named if re.fullmatch(HASH_PATTERN, digest)}

    def of_kind(self, kind: str) -> list[str]:
        return [self.log[position] for position in self.index.kinds.get(kind, [])]

    def of_study(self, study: str) -> list[str]:
        return [self.log[position] for position in self.index.studies.get(study, [])]

    @cached_property
    def holders(self) -> dict[str, list[str]]:
        """The studies that hold each number: more than one only until a merge's clash is renumbered."""
        holders: dict[str, list[str]] = {}
        for study, number in self.index.numbers.items():
            holders.setdefault(number, []).append(study)
        return holders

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
        raise refusal(f"ledger/{name}", "a newer release wrote this entry", "Upgrade findings-ledger.")
