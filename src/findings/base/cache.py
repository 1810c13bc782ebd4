"""Remembered work. Every slot is checksummed, so a damaged or missing cache only costs time."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from findings.base.files import replace, sha256, sha256_file

T = TypeVar("T")

_ALWAYS_HASH_BELOW = 1_000_000
# A file changed this recently could change again within the resolution of its time stamps.
_SETTLED_NS = 2_000_000_000


def fingerprint(*parts: object) -> str:
    return sha256(repr(parts).encode())


@cache
def installation() -> str:
    """Changes whenever this package's code, or the version of any installed package, does."""
    folders = [folder for folder in sys.path if folder.endswith("-packages") and Path(folder).is_dir()]
    installed = [name for folder in folders for name in os.listdir(folder) if name.endswith(".dist-info")]  # noqa: PTH208
    return fingerprint(sorted(_modules(Path(__file__).parents[1])), sorted(installed))


def _modules(folder: Path | os.DirEntry[str]) -> Iterator[tuple[str, int, int]]:
    for entry in list(os.scandir(folder)):
        if entry.name.endswith(".py"):
            yield entry.name, (stat := entry.stat()).st_size, stat.st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _modules(entry)


class Cache:
    """One value a slot, valid for one key. With no folder, nothing is remembered."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def get(self, slot: str, key: str) -> Any:
        if self.folder:
            with suppress(OSError):
                stored = (self.folder / sha256(ascii(slot).encode())).read_bytes()
                if stored[:64] == sha256(key.encode() + stored[64:]).encode():
                    return json.loads(stored[64:])
        return None

    def put(self, slot: str, key: str, value: object) -> None:
        if self.folder:
            data = json.dumps(value).encode()
            with suppress(OSError):
                replace(self.folder / sha256(ascii(slot).encode()), sha256(key.encode() + data).encode() + data)

    def remember(self, slot: str, key: str, compute: Callable[[], T]) -> T:
        value: T | None = self.get(slot, key)
        if value is None:
            value = compute()
            self.put(slot, key, value)
        return value

    def file_hash(self, path: Path) -> str:
        """A file's SHA-256; a large file is read again only once it has changed."""
        stat = path.stat()
        if stat.st_size < _ALWAYS_HASH_BELOW or time.time_ns() - max(stat.st_mtime_ns, stat.st_ctime_ns) < _SETTLED_NS:
            return sha256_file(path)
        key = fingerprint(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino)
        return self.remember(f"hash {path}", key, lambda: sha256_file(path))

    def folder_hashes(self, folder: Path, paths: list[str], name: str) -> dict[str, str]:
        """Of many files, each read again only once it has changed. One that cannot be opened is left out."""
        slot, settled = f"hashes {folder} {name}", time.time_ns() - _SETTLED_NS
        known, kept, hashes = (paths and self.get(slot, "")) or {}, {}, {}
        for path in paths:
            with suppress(OSError):
                stat = os.stat(f"{folder}/{path}")  # noqa: PTH116 - called for every file
                state = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
                hashes[path] = known[path][0] if known.get(path, [])[1:] == state else sha256_file(folder / path)
                if max(stat.st_mtime_ns, stat.st_ctime_ns) < settled:
                    kept[path] = [hashes[path], *state]
        if kept != known:
            self.put(slot, "", kept)
        return hashes
