"""Git LFS leaves a small pointer in place of each file that it has not fetched."""

import re
from pathlib import Path

from findings.base.problems import FindingsError, refusal

_MOST_BYTES = 1024
_POINTER = re.compile(rb"version https://git-lfs\.\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\nsize [0-9]+\r?\n")


def pointed_at(data: bytes) -> str | None:
    """The SHA-256 of the file that these bytes stand for, if they are a pointer."""
    return match[1].decode() if (match := _POINTER.fullmatch(data)) else None


def file_points_at(path: Path) -> str | None:
    return pointed_at(path.read_bytes()) if path.is_file() and path.stat().st_size < _MOST_BYTES else None


def not_fetched(shown: str) -> FindingsError:
    message = "this is a Git LFS pointer, not the file itself"
    return refusal(shown, message, "Fetch it with `git lfs pull`.", code="cannot-check")
