"""Where each study's entries stand in the log, so that a command need not read them all."""

from dataclasses import field
from typing import Any

from findings.base.deferred import dataclass
from findings.base.files import sha256
from findings.ledger.entry import Entry
from findings.ledger.log import WIDTH, Log
from findings.ledger.merkle import Tree

WHOLE_LEDGER = ""
_COMMON_KINDS = {"lock", "start", "finish", "adopt"}


@dataclass
class Index:
    tree: Tree = field(default_factory=Tree)
    studies: dict[str, list[int]] = field(default_factory=dict)
    kinds: dict[str, list[int]] = field(default_factory=dict)
    """Positions of the kinds of entry that are looked up across studies."""
    numbers: dict[str, str] = field(default_factory=dict)
    """Each study's number today, in the order in which they were given."""
    retired: list[str] = field(default_factory=list)
    """Numbers that a study has moved away from."""

    def add(self, entry: Entry, leaf: bytes) -> None:
        self.studies.setdefault(entry.study or WHOLE_LEDGER, []).append(self.tree.size)
        if entry.kind not in _COMMON_KINDS:
            self.kinds.setdefault(entry.kind, []).append(self.tree.size)
        if entry.study and entry.number:
            if entry.study in self.numbers:
                self.retired.append(self.numbers.pop(entry.study))
            self.numbers[entry.study] = entry.number
        self.tree.extend([leaf])

    def save(self, log: Log) -> dict[str, Any]:
        tree = [self.tree.size, [peak.hex() for peak in self.tree.peaks]]
        return vars(self) | {"tree": tree, "log": sha256(log.data)}

    @classmethod
    def resume(cls, saved: dict[str, Any] | None, log: Log) -> "Index":
        """The saved index if it describes a prefix of this log, else an empty one."""
        if saved is None or saved.pop("log") != sha256(log.data[: saved["tree"][0] * WIDTH]):
            return cls()
        size, peaks = saved.pop("tree")
        return cls(Tree(size, [bytes.fromhex(peak) for peak in peaks]), **saved)
