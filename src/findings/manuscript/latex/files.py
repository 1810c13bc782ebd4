"""Finding and reading the files of a LaTeX project."""

import posixpath
from collections.abc import Iterable

from findings.base.files import decode
from findings.base.problems import MistakeError, Problem
from findings.base.snapshot import Snapshot
from findings.manuscript.latex.tokens import TexToken, tokenize
from findings.manuscript.text import Source

MAX_FILE_BYTES = 5_000_000


def encoding_of(data: bytes) -> str:
    """Older papers are in Latin-1. A file with any character in UTF-8 is held to that."""
    readable = data.decode("utf-8", "ignore")
    return "latin-1" if readable.isascii() and len(readable) < len(data) and b"\0" not in data else "utf-8"


def text_of(data: bytes, path: str) -> str:
    return decode(data if encoding_of(data) == "utf-8" else data.decode("latin-1").encode(), path)


class TexFiles:
    def __init__(self, snapshot: Snapshot, main: str, problems: list[Problem]) -> None:
        self.snapshot = snapshot
        self.folder = posixpath.dirname(main)
        self.problems = problems
        self.sources: list[Source] = []
        self._tokens: dict[str, list[TexToken]] = {}

    def tokens(self, path: str) -> list[TexToken]:
        if path not in self._tokens:
            data = self.snapshot.read(path, MAX_FILE_BYTES)
            self.sources.append(Source(text_of(data, path), path))
            self._tokens[path] = tokenize(self.sources[-1], self.problems)
        return self._tokens[path]

    def find(self, name: str, nearby: Iterable[str] = ()) -> str | None:
        """As TeX would from the main file's folder; failing that, from beside a nearby file or from the root."""
        folders = dict.fromkeys((self.folder, *map(posixpath.dirname, nearby), ""))
        paths = [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]
        within = [path for path in paths if not path.startswith(("/", "../")) and path != ".."]
        for path in within:
            if found := next(filter(self.snapshot.exists, (f"{path}.tex", path)), None):
                self._require_inside(name, found)
                return found
        if paths[0] not in within:
            raise _outside(name)
        return None

    def _require_inside(self, name: str, path: str) -> None:
        try:
            self.snapshot.require_inside("", path)
        except MistakeError:
            raise _outside(name) from None


def _outside(name: str) -> MistakeError:
    hint = "Copy it into the project's folder, or work from a folder that holds both."
    return MistakeError(f"{name} lies outside the project, so it was not read", hint, "unreadable-file")
