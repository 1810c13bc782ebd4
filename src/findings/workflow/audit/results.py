"""The results named on a command line, each under a name that an expression can use."""

import os
import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from findings.base.files import read_limited
from findings.base.problems import Problem
from findings.evidence.folders import ResultFiles, files_of, read_folder
from findings.evidence.functions import FUNCTIONS
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.evidence.syntax import is_name
from findings.matching.facts.index import SUPERSEDED


@dataclass
class GivenResults:
    roots: dict[str, Any] = field(default_factory=dict)
    paths: dict[str, str] = field(default_factory=dict)
    """What each name stands for, from the current folder."""
    files_read: int = 0
    unreadable: list[Problem] = field(default_factory=list)
    other_kinds: list[str] = field(default_factory=list)

    def path(self, file: str) -> str:
        """Of a file that the matcher names."""
        name, _, member = file.partition("/")
        return os.path.normpath(f"{self.paths[name]}/{member}")


def read_results(given: list[str]) -> GivenResults:
    results = GivenResults()
    named_files = {Path(path).resolve() for path in given}
    for files in _gathered([files_of(Path(), path) for path in given]):
        folder = os.path.relpath(files.folder)
        reading = read_folder(files, partial(_fetch, folder), folder)
        results.files_read += len(reading.layouts)
        results.unreadable += reading.unreadable
        results.other_kinds += [os.path.normpath(Path(folder, path)) for path in reading.other_kinds]
        path, value = Path(folder), reading.value
        is_one_file = len(files.paths) == 1 and (path / files.paths[0]).resolve() in named_files
        if is_one_file and isinstance(value, dict) and list(value) == files.paths:
            path, value = path / files.paths[0], value[files.paths[0]]
        if reading.layouts or value:
            name = _name(path, results.roots)
            results.roots[name], results.paths[name] = value, str(path)
    return results


def _fetch(folder: str, path: str) -> bytes:
    return read_limited(Path(folder, path), os.path.normpath(Path(folder, path)), MAX_RESULT_BYTES)


def _gathered(listed: list[ResultFiles]) -> list[ResultFiles]:
    """Files of one folder are one result, as when a shell has expanded a glob; and their order does not matter."""
    folders: dict[tuple[Path, str], list[str]] = {}
    seen: set[Path] = set()
    for files in sorted(listed, key=lambda files: (files.folder.resolve(), files.pattern)):
        folder = files.folder.resolve()
        if new := [path for path in files.paths if files.pattern or folder / path not in seen]:
            folders.setdefault((folder, files.pattern), []).extend(new)
            seen.update(folder / path for path in new)
    return [
        ResultFiles(folder, sorted(set(paths)), pattern)
        for (folder, pattern), paths in sorted(folders.items(), key=lambda item: (len(item[0][0].parts), item[0]))
    ]


def _name(path: Path, taken: dict[str, Any]) -> str:
    """The last part of the path, and as many before it as tell it from the others or mark it as an old copy."""
    parts = [part for part in (path.with_suffix("") if path.is_file() else path).parts if part != ".."] or ["results"]
    marked = SUPERSEDED.findall("/".join(parts[:-1]))[-1:]
    spellings = ["_".join(dict.fromkeys([*marked, *parts[-count:]])) for count in range(1, len(parts) + 1)]
    names = [re.sub(r"\W+", "_", spelling, flags=re.ASCII).strip("_")[-56:] for spelling in spellings]
    names = [name if is_name(name) and name not in (*FUNCTIONS, "r", "s") else f"result_{name}" for name in names]
    return next(name for name in (*names, *(f"{names[0]}_{n}" for n in range(2, len(taken) + 3))) if name not in taken)
