"""Open a file on disk or inside a zip, and turn failures into messages."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from .errors import InputError


@dataclass(frozen=True)
class ZipMember:
    """A file in a zip. Unlike zipfile.Path it holds no open handle, so it can be sent to a worker."""

    archive: Path
    name: str

    def __str__(self) -> str:
        return f"{self.archive}/{self.name}"


File = Path | ZipMember


@contextmanager
def open_bytes(file: File) -> Iterator[IO[bytes]]:
    try:
        if isinstance(file, ZipMember):
            with zipfile.ZipFile(file.archive) as archive, _open_member(archive, file) as member:
                yield member
        else:
            with file.open("rb") as stream:
                yield stream
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(file, f"the zip is damaged ({error})", "Download it again.") from error
    except OSError as error:
        raise InputError(file, f"cannot be read ({error.strerror})", "Check the path and its permissions.") from error


def _open_member(archive: zipfile.ZipFile, file: ZipMember) -> IO[bytes]:
    try:
        return archive.open(file.name)
    except RuntimeError as error:  # a password, or the Deflate64 that Windows uses for large zips
        raise InputError(file, f"cannot be unpacked ({error})", "Unpack the zip and give the folder.") from error


def read_text(file: File) -> str:
    with open_bytes(file) as stream:
        content = stream.read()
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(file, "is not UTF-8 text", 'Save it as "CSV UTF-8".', line) from error
