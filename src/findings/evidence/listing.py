"""The files that a folder, a glob or a pattern names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath

from findings.base.files import real
from findings.base.problems import MistakeError, coded, refusal
from findings.evidence.patterns import PathPattern, has_wildcards

MAX_FILES = 100_000

_CACHES = frozenset(("__pycache__", "__MACOSX", "node_modules", "Thumbs.db", "desktop.ini"))
_HIDDEN = (".", "~$")  # the second is the lock that Office keeps beside an open file


@dataclass(frozen=True)
class ResultFiles:
    folder: Path
    paths: list[str]
    """From the folder, in order."""
    pattern: str = ""
    """From the folder; empty unless it has fields."""


@coded("unreadable-file")
def files_of(base: Path, given: str) -> ResultFiles:
    """What `given` names from `base`. A name that exists is taken as it is, whatever characters it has."""
    try:
        found = _found(base, given)
    except MistakeError as mistake:
        raise refusal(given, mistake.message, mistake.hint) from None
    except OSError as error:
        message = f"{Path(error.filename or given).name} cannot be opened: {error.strerror}"
        raise refusal(given, message, "Check its name and its permissions.") from None
    if not found.paths:
        raise refusal(given, "there is no file here", "Check the name and its letter case. Dotfiles do not count.")
    return found


def _found(base: Path, given: str) -> ResultFiles:
    whole = base / given
    if whole.is_file():
        return ResultFiles(whole.parent, [whole.name])
    if whole.is_dir():
        return ResultFiles(whole, _limited(_walk(whole, None)))
    parts = PurePath(given).parts
    fixed = next((at for at, part in enumerate(parts) if has_wildcards(part)), len(parts))
    folder, pattern = base.joinpath(*parts[:fixed]), PathPattern("/".join(parts[fixed:]))
    if not folder.is_dir():
        return ResultFiles(folder, [])
    if pattern.fields:
        paths = _limited(filter(pattern.matches, _walk(folder, None if "**" in parts else len(parts) - fixed)))
        return ResultFiles(folder, paths, pattern.text)
    # As in a shell, a glob may name folders, and then means all that they hold.
    within = PathPattern(f"{pattern.text}/**")
    return ResultFiles(folder, _limited(p for p in _walk(folder, None) if pattern.matches(p) or within.matches(p)))


def _limited(paths: Iterator[str]) -> list[str]:
    kept = []
    for path in paths:
        kept.append(path)
        if len(kept) > MAX_FILES:
            raise MistakeError(f"there are more than the limit of {MAX_FILES:,} files", "Name fewer with a glob.")
    return sorted(kept)


def _walk(folder: Path, depth: int | None) -> Iterator[str]:
    """A link to a folder is never followed: it leads out, or to files that are listed under their own names."""
    top, pending = real(folder), [""]
    while pending:
        above = pending.pop()
        with os.scandir(folder / above) as entries:
            for entry in entries:
                if entry.name.startswith(_HIDDEN) or entry.name in _CACHES:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    if depth is None or above.count("/") + 1 < depth:
                        pending.append(f"{above}{entry.name}/")
                elif entry.is_file(follow_symlinks=False) or (entry.is_symlink() and _leads_within(entry.path, top)):
                    yield above + entry.name


def _leads_within(link: str, top: Path) -> bool:
    return (target := real(Path(link))).is_relative_to(top) and target.is_file()
