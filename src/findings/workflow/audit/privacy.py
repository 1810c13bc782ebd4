"""Which sources a page that may be sent on must not spell out: single rows of private files."""

from functools import cache
from pathlib import Path
from typing import Any

from findings.base.patterns import lazy
from findings.evidence.records import tables_in
from findings.evidence.values import step
from findings.manuscript.model import Manuscript
from findings.matching.people import keys_in, people_in
from findings.matching.words import located_words, words_of
from findings.workflow.audit.report import AuditedSource
from findings.workflow.audit.results import GivenResults
from findings.workspace.git import Repository, top_of

_ONE_ROW = lazy(r"\bone\(|[\w\]]\[-?\d+\]")
_EXTREME = lazy(r"\b(?:min|max)\(")


class PrivateRows:
    """A file is private if git ignores it, or if its rows could be people."""

    def __init__(self, paper: Manuscript, given: GivenResults) -> None:
        self._printed = {word for passage in paper.passages() for word, _ in located_words(passage.text.value)}
        self._data: dict[str, Any] = {}
        self._ignored: set[Path] = set()
        for name, data in given.roots.items():
            path = Path(given.paths[name])
            self._data[given.path(name)] = data
            if path.is_dir() and isinstance(data, dict):
                self._data |= {given.path(f"{name}/{member}"): data[member] for member in data}
            folder = (path if path.is_dir() else path.parent).resolve()
            if top_of(folder) and (repository := Repository.around(folder)):
                ignored = (folder / file for file in repository.ignored("."))
                # A pattern or a tracker's store is a folder that is read as one table.
                self._ignored.update(each for file in ignored for each in (file, *file.parents))
        self._people, self._is_ignored = cache(self._people_of), cache(self._ignores)

    def are_in(self, source: AuditedSource) -> bool:
        """Whether it picks a row of a private file by what the paper does not print, or one person by anything."""
        expression, people = source.expression, [self._people(file) for file in source.files]
        has_people = any(is_table for is_table, _ in people)
        keys = [key for _, own in people for key in own if step(key) in expression]
        if has_people or any(map(self._is_ignored, source.files)):
            keys += [key for _, key in keys_in(expression)]
        is_one_row = _ONE_ROW.search(expression) and not _is_of_named_groups(expression)
        if people_in(expression) or (has_people and (is_one_row or _EXTREME.search(expression))):
            return True
        return any(not set(words_of(key)) <= self._printed for key in keys)

    def _ignores(self, file: str) -> bool:
        path = Path(file)
        return (path.resolve() if path.is_dir() else path.parent.resolve() / path.name) in self._ignored

    def _people_of(self, file: str) -> tuple[bool, list[str]]:
        """Whether it has a table of people, and the keys of its mappings that could be their names."""
        tables = [table for table in tables_in(self._data.get(file)) if table.could_name_people]
        return any(not table.keys for table in tables), [key for table in tables for key in table.keys]


def _is_of_named_groups(expression: str) -> bool:
    """A number is no name: the paper may print it for any reason."""
    keys = keys_in(expression)
    return bool(keys) and all(any(map(str.isalpha, words_of(key))) for _, key in keys)
