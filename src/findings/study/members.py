"""What the ledger alone says of a recorded folder: how many files it has, and which of them are public."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import field
from functools import cached_property

from findings.base.deferred import dataclass
from findings.base.problems import MistakeError
from findings.base.stored import from_json
from findings.ledger.entry import object_path
from findings.ledger.store import Ledger
from findings.record.events import Output
from findings.record.reading import FolderContents, Member
from findings.study.closed import contents_of, opened

KEY_DIGITS = 12
_FEWEST_KEY_DIGITS = 8


def short_key(key: str) -> str:
    """What an expression can say in place of a file's name."""
    return f"#{key[:KEY_DIGITS]}"


def _starting(start: str, keys: list[str]) -> list[str]:
    """The keys are sorted, and in hexadecimal."""
    return keys[bisect_left(keys, start) : bisect_left(keys, f"{start}g")]


def key_meant(asked: str, keys: list[str]) -> str | None:
    """`keys` are sorted."""
    if not asked.startswith("#") or len(asked) <= _FEWEST_KEY_DIGITS:
        return None
    found = _starting(asked[1:], keys)
    if found[1:]:
        raise MistakeError(f"{len(found)} files have a hash that starts {asked[1:]}", "Give more of its digits.")
    return found[0] if found else None


def read_member(data: bytes, digest: str) -> Member:
    return from_json(Member, data, f"ledger/{object_path(digest)}")


def hashes_within(ledger: Ledger, output: Output) -> list[str]:
    """A result's own hash and, for a folder, that of each file's record."""
    if output.files is None or output.sha256 in ledger.withdrawn:
        return [output.sha256]
    return [output.sha256, *(file.member for file in contents_of(ledger, output).files)]


@dataclass
class PublicFolder:
    """Its files by their keys."""

    open: dict[str, Member] = field(default_factory=dict)
    closed: set[str] = field(default_factory=set)
    withdrawn: set[str] = field(default_factory=set)
    records: dict[str, str] = field(default_factory=dict)
    """The hash of each open file's record."""

    @cached_property
    def _keys(self) -> list[str]:
        return sorted([*self.records, *self.closed, *self.withdrawn])

    @cached_property
    def _open_paths(self) -> set[str]:
        return {member.path for member in self.open.values()}

    def needs(self, asked: set[str] | None, keys: set[str]) -> bool:
        """Whether reading these files, or with None the whole folder, may need one of these keys."""
        if asked is None or not keys:
            return bool(keys)
        unknown = asked - self._open_paths
        return any(not name.startswith("#") or not keys.isdisjoint(_starting(name[1:], self._keys)) for name in unknown)


def public_folder(
    ledger: Ledger, study: str | None, output: Output, opening: Mapping[str, bytes] | None = None
) -> PublicFolder:
    """`opening` has the objects that a version is about to make public."""
    folder, opening = PublicFolder(), opening or {}
    public, withdrawn = opened(ledger, study) if study else frozenset(), ledger.withdrawn
    for file in (FolderContents([]) if output.sha256 in withdrawn else contents_of(ledger, output)).files:
        if file.member in withdrawn:
            folder.withdrawn.add(file.key)
        elif file.member in public or file.member in opening:
            folder.open[file.key] = read_member(opening.get(file.member) or ledger.object(file.member), file.member)
            folder.records[file.key] = file.member
        else:
            folder.closed.add(file.key)
    folder.open = dict(sorted(folder.open.items(), key=lambda item: item[1].path))
    return folder
