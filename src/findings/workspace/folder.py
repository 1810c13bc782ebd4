"""A folder with findings.toml, its studies and its ledger."""

import os
import re
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from findings.base.cache import Cache, fingerprint, installation
from findings.base.files import SETTINGS_FILE, read_text
from findings.base.problems import refusal, suggest
from findings.ledger.entry import NUMBER_PATTERN
from findings.ledger.store import Ledger
from findings.ledger.writer import Writer, open_for_writing
from findings.render.theme import Theme
from findings.study.timeline import Timeline

if TYPE_CHECKING:
    from findings.base.settings import Settings

Where = str | os.PathLike[str] | None
"""A folder in the workspace; the current folder if None."""


class Workspace:
    """Made afresh for each command, so that nothing it remembers can be stale."""

    def __init__(self, where: Where = None) -> None:
        start = Path(where or ".").resolve()
        if not (
            root := next((folder for folder in (start, *start.parents) if (folder / SETTINGS_FILE).is_file()), None)
        ):
            hint = "Make one with `findings init`, or name one with `findings -C DIR`."
            raise refusal(str(where or "."), f"this is not in a workspace: no {SETTINGS_FILE} here or above", hint)
        self.root = root
        self.scratch = root / ".findings"
        self.cache = Cache(self.scratch / "cache")
        self.theme = Theme(root)

    @cached_property
    def settings_text(self) -> str:
        return read_text(self.root / SETTINGS_FILE, SETTINGS_FILE)

    @cached_property
    def settings(self) -> "Settings":
        from findings.base.settings import parse_settings

        return parse_settings(self.settings_text)

    @cached_property
    def fingerprint(self) -> str:
        """Of what every result of the program depends on: its own code, the settings and the templates."""
        return fingerprint(installation(), self.theme.fingerprint, self.settings_text)

    @cached_property
    def ledger(self) -> Ledger:
        return Ledger(self.root / "ledger", self.cache)

    def writing(self) -> AbstractContextManager[Writer]:
        return open_for_writing(self.root / "ledger", self.scratch / "ledger.lock", self.cache)

    def numbers(self) -> list[str]:
        """Of the studies that have a folder."""
        papers = (self.root / "studies").glob("F*/paper.md")
        return by_number([paper.parent.name for paper in papers if re.fullmatch(NUMBER_PATTERN, paper.parent.name)])

    def study(self, number: str, ledger: Ledger | None = None) -> "Study":
        number = as_number(number)
        if not (self.root / "studies" / number / "paper.md").is_file():
            hint = suggest(number, self.numbers()) or 'Make one with `findings new "Its title"`.'
            raise refusal(f"studies/{number}/paper.md", f"there is no study {number}", hint)
        return Study(self, number, ledger or self.ledger)


def by_number(numbers: list[str]) -> list[str]:
    return sorted(numbers, key=lambda number: int(number[1:]))


def as_number(typed: str) -> str:
    """F1, from F1, f1, 1 or studies/F1/."""
    match = re.fullmatch(r"(?:.*[/\\])?[Ff]?([0-9]+)(?:[/\\](?:paper\.md)?)?", typed)
    if not match or not re.fullmatch(NUMBER_PATTERN, f"F{match[1]}"):
        raise refusal(typed, "this is not the number of a study", "Write it as F1; `findings status` lists them.")
    return f"F{match[1]}"


class Study:
    def __init__(self, workspace: Workspace, number: str, ledger: Ledger) -> None:
        self.workspace = workspace
        self.number = number
        self.ledger = ledger
        self.shown = f"studies/{number}"
        self.folder = workspace.root / self.shown
        self.paper = f"{self.shown}/paper.md"
        self.timeline = Timeline(ledger, ledger.study_numbered(number))

    def record(self, data: object, objects: list[bytes | str]) -> str:
        """Append one event, after giving the study its permanent id if this is its first."""
        assert isinstance(self.ledger, Writer)
        return self.ledger.append(vars(type(data))["kind"], self.register(), data, objects)

    def register(self) -> str:
        assert isinstance(self.ledger, Writer)
        if not (study := self.ledger.study_numbered(self.number)):
            self.ledger.append("number", study := os.urandom(16).hex(), number=self.number)
        return study
