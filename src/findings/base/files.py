"""Reading, hashing and safely replacing files."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from findings.base import lfs
from findings.base.problems import MistakeError, refusal

SETTINGS_FILE = "findings.toml"
MAX_TEXT_BYTES = 20_000_000


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def sha256_file(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_limited(path: Path, shown: str, limit: int = MAX_TEXT_BYTES) -> bytes:
    if not path.is_file():
        raise refusal(shown, "there is no such file", "Check the name and its letter case.", code="unreadable-file")
    if path.stat().st_size > limit:
        message = f"the file is larger than the limit of {limit // 10**6:,} MB"
        raise refusal(shown, message, "Split or summarise it.", code="unreadable-file")
    if lfs.pointed_at(data := path.read_bytes()):
        raise lfs.not_fetched(shown)
    return data


def decode(data: bytes, shown: str) -> str:
    """UTF-8 text with LF line ends, whatever system saved it."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        hint = "Save it again with the encoding UTF-8."
        raise refusal(shown, "the file is not UTF-8 text", hint, line, "unreadable-file") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, shown: str) -> str:
    return decode(read_limited(path, shown), shown)


def replace(path: Path, data: bytes, *, durable: bool = False, last_check: Callable[[], None] = lambda: None) -> None:
    """Write the whole file or none of it. A durable write also survives a power cut. `last_check` may raise."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("wb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(path, temporary)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        last_check()
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise
    if durable and os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def real(path: Path) -> Path:
    """With every link followed. Unlike `Path.resolve`, this does not raise on a loop of links."""
    return Path(os.path.realpath(path))


def inside(root: Path, folder: Path, relative: str) -> Path:
    """The file that `relative` names from `folder`, provided that neither `..` nor a link takes it out of `root`."""
    if "\0" in relative or not real(folder / relative).is_relative_to(real(root)):
        raise MistakeError(f"{relative} lies outside the workspace", "Copy the file into the study's folder.")
    return folder / relative


def files_under(folder: Path, listed: str) -> Iterator[str]:
    """The file that `listed` names, or those in that folder but for dotfiles and __pycache__."""
    if (folder / listed).is_file():
        yield listed
    visited = set()
    for parent, folders, files in os.walk(folder / listed, followlinks=True):
        if (followed := os.path.realpath(parent)) in visited:
            folders.clear()
            continue
        visited.add(followed)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__pycache__")
        for name in sorted(files):
            if not name.startswith(".") and (file := Path(parent, name)).is_file():
                yield (Path(listed) / file.relative_to(folder / listed)).as_posix()


def from_here(path: str | Path) -> str:
    """A path as short as it can be given. On Windows, one on another drive has no relative form."""
    try:
        return os.path.relpath(path)
    except ValueError:
        return str(path)


def as_text(typed: str, shown: str) -> str:
    """An argument or a file's name as UTF-8 text, which is all that can be stored."""
    try:
        return typed.encode(errors="surrogateescape").decode()
    except UnicodeError:
        hint = "Type it, or rename the file, in a terminal that uses UTF-8."
        raise refusal(shown, f"{typed!a} is not UTF-8 text", hint, code="unreadable-file") from None
