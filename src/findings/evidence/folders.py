"""A folder of result files as one value: a mapping from their paths or, with a pattern, a table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import field
from functools import partial
from typing import Any, TypeVar

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError, Problem, refusal
from findings.evidence.listing import ResultFiles, files_of
from findings.evidence.patterns import PathPattern, typed_field
from findings.evidence.readers import is_readable, read_with_layout
from findings.evidence.readers.values import READER_EDITION
from findings.evidence.trackers import TrackedRun, tracked_runs
from findings.evidence.values import Lazy, Sheets
from findings.record.reading import Layout, ReadAs

__all__ = ["FolderReading", "ResultFiles", "files_of", "folder_value", "read_folder"]

T = TypeVar("T")
R = TypeVar("R")


@dataclass
class FolderReading:
    value: Any = None
    """Shaped as `folder_value` gives it, but plain, and without what cannot be read."""
    layouts: dict[str, Layout] = field(default_factory=dict)
    unreadable: list[Problem] = field(default_factory=list)
    """Why each file, or each sheet, cannot be read."""
    other_kinds: list[str] = field(default_factory=list)
    """The paths of figures, logs and whatever else is of no format that holds values."""


def folder_value(
    layouts: Mapping[str, Layout | None],
    pattern: str,
    fetch: Callable[[str], bytes],
    shown: str,
    read_as: ReadAs = ReadAs(),  # noqa: B008 (ReadAs is frozen)
    newest: int = READER_EDITION,
) -> Any:
    """Each file is fetched when it is first asked for, and read as it was recorded. A table asks for them all.

    One with no layout is read as the edition `newest` reads it.
    """
    folder = _Folder(layouts, fetch, shown, read_as=read_as, newest=newest)
    if pattern:
        return folder.table(pattern)
    parts = folder.parts()
    return parts["."]() if list(parts) == ["."] else Lazy(parts)


def read_folder(files: ResultFiles, fetch: Callable[[str], bytes], shown: str) -> FolderReading:
    """Read every file afresh, and go on past those that cannot be read. `fetch` is given each path."""
    reading = FolderReading()
    folder = _Folder(dict.fromkeys(files.paths), fetch, shown, reading)
    if files.pattern:
        reading.value = folder.table(files.pattern)
        return reading
    parts = folder.parts()
    values = dict(folder.each(lambda path: (path, parts[path]()), parts))
    reading.value = values["."] if list(parts) == ["."] else values
    return reading


@dataclass
class _Folder:
    layouts: Mapping[str, Layout | None]
    fetch: Callable[[str], bytes]
    name: str
    reading: FolderReading | None = None
    """Where faults are noted. Without one they are raised, since a mean must not lose a file unnoticed."""
    read_as: ReadAs = field(default_factory=ReadAs)
    newest: int = READER_EDITION
    _values: dict[str, Any] = field(default_factory=dict)

    def __contains__(self, path: str) -> bool:
        return path in self.layouts

    def shown(self, path: str) -> str:
        return path if self.name in ("", ".") else f"{self.name.rstrip('/')}/{path}"

    def data(self, path: str) -> bytes:
        try:
            return self.fetch(path)
        except OSError as error:
            message = f"the file cannot be opened: {error.strerror}"
            raise refusal(self.shown(path), message, "Check its permissions.", code="unreadable-file") from None

    def value(self, path: str) -> Any:
        if path not in self._values:
            value, layout = read_with_layout(
                self.data(path), self.shown(path), self.read_as, self.layouts[path], self.newest
            )
            self._values[path] = value
            if self.reading:
                self.reading.layouts[path] = layout
                for error in value.unread.values() if isinstance(value, Sheets) else ():
                    self.reading.unreadable += error.problems
        return self._values[path]

    def each(self, read: Callable[[T], R], items: Iterable[T]) -> list[R]:
        done = []
        for item in items:
            try:
                done.append(read(item))
            except FindingsError as error:
                if not self.reading:
                    raise
                self.reading.unreadable += error.problems
        return done

    def parts(self) -> dict[str, Callable[[], Any]]:
        """How to read each file and each tracker's folder, by its path."""
        stores, paths = tracked_runs(list(self.layouts))
        files = {path: partial(self.value, path) for path in self._holding_values(paths)}
        return {**files, **{store: partial(self._runs, runs) for store, runs in stores.items()}}

    def _holding_values(self, paths: Iterable[str]) -> list[str]:
        readable = []
        for path in paths:
            if is_readable(path):
                readable.append(path)
            elif self.reading:
                self.reading.other_kinds.append(path)
        return readable

    def _runs(self, runs: list[TrackedRun]) -> list[dict[str, Any]]:
        rows = [row for row in self.each(lambda run: run.read(run, self), runs) if row]
        for group in ("params", "metrics", "tags", "config", "summary"):
            _fill([row[group] for row in rows if group in row])
        return rows

    def table(self, text: str) -> list[dict[str, Any]]:
        pattern = PathPattern(text)
        files = self.each(partial(self._labelled, pattern), self._holding_values(self.layouts))
        columns = {name: typed_field([labels[name] for labels, _ in files]) for name in pattern.fields}
        rows = [
            ({name: column[at] for name, column in columns.items()}, row)
            for at, (_, value) in enumerate(files)
            for row in _rows(value)
        ]
        differing = {name for name in columns if any(name in row and row[name] != own[name] for own, row in rows)}
        table = [
            labels | {f"{key}_in_file" if key in differing else key: cell for key, cell in row.items()}
            for labels, row in rows
        ]
        _fill(table)
        return table

    def _labelled(self, pattern: PathPattern, path: str) -> tuple[dict[str, str], Any]:
        try:
            labels = pattern.split(path)
        except MistakeError as mistake:
            raise refusal(self.shown(path), mistake.message, mistake.hint, code="unreadable-result") from None
        return labels, self.value(path)


def _rows(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return value
    return [value if isinstance(value, dict) else {"value": value}]


def _fill(rows: list[dict[str, Any]]) -> None:
    """Give every row every column, so that a filter can pass over the rows that lack one."""
    columns = dict.fromkeys(column for row in rows for column in row)
    for row in rows:
        if len(row) < len(columns):
            row.update({column: None for column in columns if column not in row})
