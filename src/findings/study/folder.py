"""A recorded folder, as far as its files are to hand.

Whatever could depend on a file that is not here is refused, so that a mean never loses one unnoticed.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from findings.base.files import read_limited, sha256
from findings.base.problems import FindingsError, Problem
from findings.base.stored import damage, from_json, to_json
from findings.evidence.readers import MAX_RESULT_BYTES, is_readable, read_with_layout
from findings.evidence.values import Lazy
from findings.ledger.entry import object_path
from findings.ledger.store import UnavailableError, withdrawn_error
from findings.record.events import Output
from findings.record.reading import FolderContents, FolderNames, Member
from findings.record.words import counted
from findings.study.closed import ClosedError, contents_of, kept_path, names_path, opened
from findings.study.listings import file_key, scan, top_of
from findings.study.members import key_meant, read_member
from findings.study.on_disk import private_content
from findings.study.origins import ELSEWHERE, origin_of
from findings.study.timeline import Timeline


def member_hash(member: Member) -> str:
    return sha256(to_json(member))


class Folder:
    def __init__(self, timeline: Timeline, study_folder: str, output: Output, unrecorded: bytes | None = None) -> None:
        """`unrecorded` is its object, if that is not in the ledger yet."""
        self.timeline = timeline
        self.ledger = ledger = timeline.ledger
        self.study_folder = study_folder
        self.output = output
        self.shown = output.path if output.path.startswith(ELSEWHERE) else f"{study_folder}/{output.path}"
        contents = from_json(FolderContents, unrecorded, self.shown) if unrecorded else contents_of(ledger, output)
        self.pattern = contents.pattern
        self.listed = {file.key: file for file in contents.files}
        self.edition = max([2, *(file.layout.edition for file in contents.files if file.layout)])
        """As `Output.edition` is for one file."""
        self.fetched: set[str] = set()
        """The keys of the files that were read."""
        self._opened = opened(ledger, timeline.study) if timeline.study else frozenset()
        self._values: dict[str, Any] = {}

    def is_public(self, key: str) -> bool:
        return self.listed[key].member in self._opened

    def is_withdrawn(self, key: str) -> bool:
        return self.listed[key].member in self.ledger.withdrawn

    def is_unreadable(self, key: str) -> bool:
        return self.listed[key].layout is None and is_readable(self.members[key].path)

    def shown_file(self, path: str) -> str:
        return f"{top_of(self.shown)}/{path}"

    @cached_property
    def kept(self) -> dict[str, Member]:
        """The files that were recorded on this machine, or whose private folder a reader has brought."""
        snapshot = self.ledger.snapshot
        brought = (path for path in self.ledger.brought_files if Path(path).name == self.output.sha256)
        for file in (names_path(self.output.sha256), *brought):
            with suppress(FindingsError):  # If the list is absent or damaged, the files themselves may still be found.
                members = from_json(FolderNames, private_content(snapshot, file, MAX_RESULT_BYTES), file).members
                keyed = ((file_key(member.path, member.original), member) for member in members)
                return {k: m for k, m in keyed if k in self.listed and self.listed[k].member == member_hash(m)}
        return {}

    @cached_property
    def recorded(self) -> dict[str, Member]:
        """The files whose records are here."""
        found = {key: member for key, member in self.kept.items() if not self.is_withdrawn(key)}
        for key, file in self.listed.items():
            if key not in found and self.is_public(key) and not self.is_withdrawn(key):
                found[key] = member = read_member(self.ledger.object(file.member), file.member)
                if file_key(member.path, member.original) != key:
                    raise damage(f"ledger/{object_path(file.member)}", "this is not the file that its folder lists")
        return found

    @cached_property
    def _on_disk(self) -> dict[str, tuple[Member, str]]:
        """The files as they were written, with their places: in the study, at their origin, or brought by a reader."""
        snapshot, origin = self.ledger.snapshot, origin_of(self.timeline, self.study_folder, self.output)
        lying = scan(snapshot, "", origin) if origin else scan(snapshot, self.study_folder, self.output.path)
        candidates = [(path, digest, f"{lying.folder}/{path}") for path, digest in lying.hashes.items()]
        for place, digest in self.ledger.brought_files.items():
            parts = Path(place).parts
            candidates += [("/".join(parts[start:]), digest, place) for start in range(1, len(parts))]
        return {
            key: (Member(path, digest, digest, 0), place)
            for path, digest, place in candidates
            if (key := file_key(path, digest)) in self.listed and not self.is_withdrawn(key)
        }

    @cached_property
    def members(self) -> dict[str, Member]:
        """Those whose names are known here, by their keys, in the order of their paths."""
        found = self.recorded
        if len(found) < len(self.listed):
            found = {key: member for key, (member, _) in self._on_disk.items()} | found
        return dict(sorted(found.items(), key=lambda item: item[1].path))

    @cached_property
    def keys(self) -> dict[str, str]:
        """By path."""
        return {member.path: key for key, member in self.members.items()}

    @property
    def is_whole(self) -> bool:
        return len(self.members) == len(self.listed)

    @cached_property
    def _sorted_keys(self) -> list[str]:
        return sorted(self.listed)

    def key_meant(self, asked: str) -> str | None:
        return key_meant(asked, self._sorted_keys)

    @cached_property
    def _missing(self) -> list[str]:
        return [key for key in self._sorted_keys if key not in self.members]

    @cached_property
    def _closed_files(self) -> int:
        return sum(not self.is_withdrawn(key) for key in self._missing)

    def lacking(self, asked: str = "") -> UnavailableError:
        """Why a file of this name or key, or else the whole folder, cannot be had."""
        guesses = (file_key(asked, digest) for digest in self.ledger.withdrawn)
        missing = (key for key in guesses if key in self.listed and key not in self.members)
        meant = key_meant(asked, self._missing) or next(missing, None)
        if closed := int(not self.is_withdrawn(meant)) if meant else self._closed_files:
            return self._closed(closed)
        return withdrawn_error(self.listed[meant or self._missing[0]].member)

    def _closed(self, count: int) -> ClosedError:
        message = f"{counted(count, 'file')} of the result {self.output.name} {'is' if count == 1 else 'are'} closed"
        hint = "Ask whoever recorded the folder for its files, under their own names."
        problem = f"{message} and not here, so what rests on that is not checked"
        return ClosedError(Problem(self.shown, None, problem, hint, "note", code="closed-evidence"))

    def bytes_of(self, key: str) -> bytes:
        member, snapshot = self.members[key], self.ledger.snapshot
        self.fetched.add(key)
        if member.sha256 in self.ledger.withdrawn or self.is_public(key):
            return self.ledger.object(member.sha256)
        for place in self._places(key):
            if snapshot.hash(place) in (member.sha256, member.original):
                data = read_limited(snapshot.root / place, self.shown_file(member.path), MAX_RESULT_BYTES)
                if sha256(data) in (member.sha256, member.original):
                    return data
        raise self._closed(1)

    def _places(self, key: str) -> Iterator[str]:
        yield kept_path(digest := self.members[key].sha256)
        yield from [self.ledger.brought[digest]] if digest in self.ledger.brought else []
        yield from [self._on_disk[key][1]] if key in self._on_disk else []

    def file_value(self, key: str) -> Any:
        if key not in self._values:
            shown, layout = self.shown_file(self.members[key].path), self.listed[key].layout
            self._values[key] = read_with_layout(self.bytes_of(key), shown, self.output.read_as, layout, self.edition)[
                0
            ]
        return self._values[key]

    @cached_property
    def value(self) -> Any:
        """A table for a pattern or a tracker, and else a mapping that reads each file when it is asked for."""
        from findings.evidence.folders import folder_value

        files = {path: partial(self.file_value, key) for path, key in self.keys.items()}
        if not self.is_whole:
            if self.pattern:
                raise self.lacking()
            return _Files(files, self)
        layouts = {path: self.listed[key].layout for path, key in self.keys.items()}
        whole = folder_value(
            layouts, self.pattern, lambda path: self.bytes_of(self.keys[path]), top_of(self.shown), newest=self.edition
        )
        if not isinstance(whole, Lazy):
            return whole
        return _Files({name: files.get(name, make) for name, make in whole.makers.items()}, self)

    def remade(self, files: Mapping[str, bytes]) -> Any:
        """Its value with these files in place of its own. They are other files, so each is read afresh."""
        from findings.evidence.folders import folder_value

        whole = folder_value(
            dict.fromkeys(files), self.pattern, files.__getitem__, self.shown, self.output.read_as, self.edition
        )
        same = {file_key(path, sha256(data)): path for path, data in files.items()}
        return _Remade(whole.makers, self, same) if isinstance(whole, Lazy) else whole


class _Files(Lazy):
    """By path or by key. Only the paths are its items."""

    def __init__(self, makers: dict[str, Any], folder: Folder) -> None:
        super().__init__(makers)
        self.folder = folder

    def _path(self, asked: str) -> str:
        if asked in self.makers:
            return asked
        key = self.folder.key_meant(asked)
        if key in self.folder.members:
            return self.folder.members[key].path
        if not self.folder.is_whole:
            raise self.folder.lacking(asked)
        return asked

    def _require_whole(self) -> None:
        if not self.folder.is_whole:
            raise self.folder.lacking()

    def __getitem__(self, key: str) -> Any:
        return super().__getitem__(self._path(key))

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and self._path(key) in self.makers

    def __iter__(self) -> Iterator[str]:
        self._require_whole()
        return super().__iter__()

    def __len__(self) -> int:
        self._require_whole()
        return super().__len__()


class _Remade(_Files):
    """A key still means the file of that name, if this reader knows the name or the file came out the same."""

    def __init__(self, makers: dict[str, Any], folder: Folder, paths: dict[str, str]) -> None:
        super().__init__(makers, folder)
        self.paths = paths

    def _path(self, asked: str) -> str:
        if not (key := self.folder.key_meant(asked)):
            return asked
        return self.paths.get(key) or super()._path(asked)

    def _require_whole(self) -> None:
        return
