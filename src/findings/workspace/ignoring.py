"""Which files git ignores, and having it ignore the copy of a result until that is opened."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from findings.base.files import real, replace
from findings.workspace.git import Repository

_OUR_LINE = b"# Not public. `findings file` takes the next line out if it opens this result.\n"
_BATCH = 200


def ignored_among(folder: Path, paths: Iterable[str]) -> set[str]:
    """Of these paths from a folder, those that the author has git ignore. A file that git tracks is not ignored."""
    if not (repository := Repository.around(folder)):
        return set()
    found, pending = set(), list(paths)
    for start in range(0, len(pending), _BATCH):
        batch = {str(real(folder / path)): path for path in pending[start : start + _BATCH]}
        listed = repository.run(
            "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *map(_literal, batch)
        )
        if listed is None and len(batch) > 1:  # One path outside the repository fails them all.
            found |= {path for path in batch.values() if ignored_among(folder, [path])}
        names = {str(real(folder / os.fsdecode(name))) for name in (listed or b"").split(b"\0") if name}
        found |= {path for place, path in batch.items() if place in names}
    return found


def _literal(path: str) -> str:
    return f":(literal){path}"


def is_ignored(file: Path) -> bool:
    """By the author's own rules, in whichever repository it lies."""
    file = real(file)
    return file.parent.is_dir() and _entry(file) not in _lines(file) and bool(ignored_among(file.parent, [file.name]))


def hide_from_git(file: Path) -> None:
    if _entry(file) not in (lines := _lines(file)):
        replace(file.with_name(".gitignore"), lines + b"\n" * (lines[-1:] not in b"\n") + _entry(file))


def show_to_git(file: Path) -> None:
    if _entry(file) in (lines := _lines(file)):
        if rest := lines.replace(_entry(file), b""):
            replace(file.with_name(".gitignore"), rest)
        else:
            file.with_name(".gitignore").unlink()


def _lines(file: Path) -> bytes:
    return rules.read_bytes() if (rules := file.with_name(".gitignore")).is_file() else b""


def _entry(file: Path) -> bytes:
    return _OUR_LINE + b"/" + re.sub(rb"([\\*?\[ ])", rb"\\\1", os.fsencode(file.name)) + b"\n"
