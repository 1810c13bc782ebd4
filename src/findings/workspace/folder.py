"""A folder with findings.toml, its studies and its ledger."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from findings.base.cache import Cache
from findings.base.files import MAX_TEXT_BYTES, SETTINGS_FILE, decode, real
from findings.base.problems import MistakeError, Problem, refusal, suggest
from findings.base.snapshot import Snapshot, Subject, observed, remembered
from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.store import Ledger
from findings.render.theme import Theme

if TYPE_CHECKING:
    from findings.base.settings import Settings
    from findings.ledger.writer import Writer
    from findings.study.timeline import Timeline

_KEEP_IN_GIT = b"""# No rule such as *.txt or *.json may keep part of the ledger out of git.
!/.gitignore
!/origin
!/log.txt
!/checkpoint
!*/
!/entries/*/*.json
!/objects/*/[0-9a-f]*[0-9a-f]
!/signed/*.note
!/signed/*.vkey
"""

Where = str | os.PathLike[str] | None
"""A folder in the workspace; the current folder if None."""


class Workspace(Subject):
    """Made afresh for each command, so that nothing it remembers can be stale."""

    role = "workspace"

    def __init__(self, where: Where = None) -> None:
        start = real(Path(where or "."))
        if not (
            root := next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
        ):
            hint = "Make one with `findings init`, or name one with `findings -C DIR`."
            raise refusal(str(where or "."), f"this is not in a workspace: no {SETTINGS_FILE} here or above", hint)
        self.root = root
        self.scratch = root / ".findings"
        super().__init__(Snapshot(root, Cache(self.scratch / "cache")))
        self.ledger = Ledger(root / "ledger", self.snapshot)
        """As it stood when it was first read, or as this command last wrote it."""
        self._theme = Theme(self.snapshot)

    @property
    def settings(self) -> "Settings":
        from findings.base.settings import parse_settings

        return parse_settings(decode(self.snapshot.content(SETTINGS_FILE, MAX_TEXT_BYTES), SETTINGS_FILE))

    @property
    def theme(self) -> Theme:
        self._look()
        return self._theme

    @observed
    def _look(self) -> dict[str, str]:
        return self._theme.hashes

    def unsilenced(self, problems: Iterable[Problem]) -> list[Problem]:
        """Without the notes that the settings silence. Raises if the settings cannot be read."""
        codes = self._silenced()
        return [problem for problem in problems if problem.severity == "error" or problem.code not in codes]

    @remembered
    def _silenced(self) -> list[str]:
        codes = self.settings.silence
        try:
            if codes:
                from findings.checks.silencing import require_notes

                require_notes(codes)
        except MistakeError as mistake:
            raise refusal(SETTINGS_FILE, mistake.message, mistake.hint, code=mistake.code) from None
        return codes

    @contextmanager
    def writing(self) -> Iterator["Writer"]:
        from findings.ledger.writer import open_for_writing

        with open_for_writing(self.root / "ledger", self.scratch / "ledger.lock", self.snapshot) as writer:
            self.ledger = writer
            if writer.read_file(".gitignore") is None:
                writer.write_file(".gitignore", _KEEP_IN_GIT)
            yield writer

    def numbers(self) -> list[str]:
        """Of the studies that have a folder."""
        papers = (self.root / "studies").glob("F*/paper.md")
        return by_number([paper.parent.name for paper in papers if re.fullmatch(NUMBER_PATTERN, paper.parent.name)])

    def study(self, number: str) -> "Study":
        number = as_number(number)
        if not self.snapshot.exists(f"studies/{number}/paper.md"):
            if self.ledger.study_numbered(number):
                hint = "Restore it from git or a backup, or write it anew: three lines, ---, title: … and ---, will do."
                raise refusal(f"studies/{number}/paper.md", f"the ledger has {number}, but its paper is missing", hint)
            hint = suggest(number, self.numbers()) or 'Make one with `findings new "Its title"`.'
            raise refusal(f"studies/{number}/paper.md", f"there is no study {number}", hint)
        return Study(self, number)


def by_number(numbers: list[str]) -> list[str]:
    return sorted(numbers, key=lambda number: int(number[1:]))


def as_number(typed: str) -> str:
    """F1, from F1, f1, 1 or studies/F1/."""
    match = re.fullmatch(r"(?:.*[/\\])?[Ff]?([0-9]+)(?:[/\\](?:paper\.md)?)?", typed)
    if not match or not re.fullmatch(NUMBER_PATTERN, f"F{match[1]}"):
        raise refusal(typed, "this is not the number of a study", "Write it as F1; `findings status` lists them.")
    return f"F{match[1]}"


class Study:
    def __init__(self, workspace: Workspace, number: str) -> None:
        self.workspace = workspace
        self.number = number
        self.ledger = ledger = workspace.ledger
        self.snapshot = workspace.snapshot
        self.shown = f"studies/{number}"
        self.folder = workspace.root / self.shown
        self.paper = f"{self.shown}/paper.md"
        self._id = ledger.study_numbered(number)
        self._entries = ledger.of_study(self._id) if self._id else []

    @cached_property
    def timeline(self) -> "Timeline":
        """Imported late, since a check that finds nothing changed needs none of the schemas."""
        from findings.study.timeline import Timeline

        return Timeline(self.ledger, self._id, self._entries)

    @property
    def _writer(self) -> "Writer":
        from findings.ledger.writer import Writer

        assert isinstance(self.ledger, Writer)
        return self.ledger

    def record(self, data: object, objects: list[bytes | str]) -> str:
        """Append one event, after giving the study its permanent id if this is its first."""
        return self._writer.append(vars(type(data))["kind"], self.register(), data, objects)

    def register(self) -> str:
        if not (study := self.ledger.study_numbered(self.number)):
            self._writer.append("number", study := os.urandom(16).hex(), number=self.number)
        return study
