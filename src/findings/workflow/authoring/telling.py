"""Expressions that would tell readers a row's label or a key from a file that is not public."""

import ast
from functools import cache

from findings.base.problems import MistakeError
from findings.document.analysis import Analysis
from findings.evidence.syntax import free_names, parse
from findings.study.origins import ELSEWHERE
from findings.study.resting import files_asked
from findings.workflow.runs.ignored import ignored_keys
from findings.workspace.folder import Study
from findings.workspace.ignoring import is_ignored


class Telling:
    def __init__(self, study: Study, analysis: Analysis) -> None:
        self._folder, self._closed = study.folder, analysis.draft.closed
        self._evidence = analysis.roots.verdicts.evidence
        self._ignored = cache(self._find_ignored)

    def warning(self, expression: str) -> str:
        """Empty if it reads no such file, or only summarises the whole of one."""
        try:
            files = self.reads_private(expression) if _picks(parse(expression)) else []
        except MistakeError:
            return ""
        return f"it names a part of {files[0]}, which is not public, and would be published" if files else ""

    def reads_private(self, expression: str) -> list[str]:
        names = sorted(self._evidence.results.keys() & free_names(parse(expression)))
        return [file for name in names for file in self._private_files(name, expression)]

    def _private_files(self, name: str, expression: str) -> list[str]:
        if name in self._closed or self._evidence.results[name].ignored:
            return [name]
        ignored = self._ignored(name)
        if ignored and (output := self._evidence.results[name]).files is not None:
            asked = files_asked(expression, name, {})
            is_by_path = asked and asked <= self._evidence.folder_of(output).keys.keys()
            ignored = ignored & asked if asked and is_by_path else ignored
        return sorted(ignored)

    def _find_ignored(self, name: str) -> set[str]:
        """The result's name if git ignores it, or for a folder the paths of the files that git does."""
        if (output := self._evidence.results[name]).files is None:
            return {name} if not output.path.startswith(ELSEWHERE) and is_ignored(self._folder / output.path) else set()
        folder = self._evidence.folder_of(output)
        ignored = ignored_keys(self._folder, folder, list(folder.keys.values()))
        return {path for path, key in folder.keys.items() if key in ignored}


def _picks(tree: ast.expr) -> bool:
    parts = list(ast.walk(tree))
    return any(isinstance(part, ast.Compare) for part in parts) or not any(isinstance(part, ast.Call) for part in parts)
