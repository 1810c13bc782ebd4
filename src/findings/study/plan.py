"""A preregistration as its author writes it."""

import re
import shlex
from pathlib import PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal

from findings.base.comments import without_comments
from findings.base.files import decode
from findings.base.forms import Form, Several, validate
from findings.base.patterns import lazy
from findings.base.schemas import Constrained, Through
from findings.base.yaml import Loaded, front_matter, typed
from findings.evidence.syntax import free_names, is_name, parse
from findings.record.events import Access
from findings.record.reading import ReadAs
from findings.record.words import Role

_RELATIONS = {"at least": ">=", "at most": "<=", "above": ">", "below": "<", "≥": ">=", "≤": "<="}
_LIMIT = lazy(r"([<>]=?|[≥≤]|(?:at least|at most|above|below)\b)\s*(.+)", re.IGNORECASE)


def _name(text: str) -> str:
    if not is_name(text):
        raise ValueError("a name is a word of letters, digits and _ that an expression can use, such as run2")
    return text


def relative_path(text: str) -> str:
    if PureWindowsPath(text).anchor or text.startswith("~") or not text.isprintable() or not text:
        raise ValueError("give a path from the study's folder; reach data elsewhere through a link in the workspace")
    return PurePosixPath(text.replace("\\", "/")).as_posix()


def _output_path(text: str) -> str:
    """A last slash says that it is a folder, before there is one to see."""
    return relative_path(text) + "/" * text.endswith(("/", "\\"))


def _command(text: str) -> str:
    if "\0" in text or not (words := shlex.split(text)):
        raise ValueError("the command is empty")
    if shell := {"|", "&&", "||", ">", ">>", "<", ";"}.intersection(words) - set(re.findall("['\"](.+?)['\"]", text)):
        raise ValueError(f"no shell runs the command, so {min(shell)} does nothing; put the steps in a script")
    return text


Name = Annotated[str, Through(_name)]
RelativePath = Annotated[str, Through(relative_path)]


class OutputFile(Form):
    path: Annotated[str, Through(_output_path)]
    separator: str | None = None
    decimal: Literal["point", "comma"] | None = None
    header: Annotated[int, Constrained(ge=0)] | None = None
    sheet: str | None = None
    open: bool = False
    closed: bool = False

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"path": data} if isinstance(data, str) else data

    @property
    def access(self) -> Access | None:
        return "closed" if self.closed else "open" if self.open else None

    @property
    def read_as(self) -> ReadAs:
        return ReadAs(self.separator, self.decimal, self.header, self.sheet)


class Rule(Form):
    rule: str
    role: Role = "test"
    label: str = ""
    requires: str = ""
    when: str = ""
    """A kill applies only if this holds."""
    range: Annotated[list[str], Constrained(min_length=2, max_length=2)] | None = None
    """The least and the most that the rule's value can be."""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return {"rule": data} if isinstance(data, str) else data

    @property
    def conditions(self) -> list[str]:
        return [text for text in (self.when, self.requires) if text]

    @property
    def names(self) -> set[str]:
        """Of the results and plans that it reads."""
        return {name for text in (self.rule, *self.conditions) for name in free_names(parse(text))}


class Expectation(Form):
    value: Annotated[Several[str], Constrained(min_length=1, max_length=2)]
    label: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        return data if isinstance(data, dict) else {"value": data}

    @property
    def limit(self) -> tuple[str, str] | None:
        """The relation and the number of a forecast that has one side, such as "at least 0.9"."""
        found = _LIMIT.fullmatch(self.value[0].strip()) if len(self.value) == 1 else None
        return (_RELATIONS.get(found[1].lower(), found[1]), found[2]) if found else None


class Plan(Form):
    command: Annotated[str, Through(_command)] = ""
    inputs: Several[RelativePath] = []
    code: Several[RelativePath] = []
    outputs: dict[Name, OutputFile] = {}
    parameters: Annotated[dict[str, Any], Through(typed, "before")] = {}
    repairs: Several[str] = []
    answers: Several[str] = []
    """Earlier plans whose failed kills this plan answers, if its own kills pass."""
    note: str = ""
    verdicts: dict[str, Rule] = {}
    forecasts: dict[str, Expectation] = {}


def parse_plan(data: bytes, shown: str) -> tuple[Plan, Loaded]:
    loaded, _, _ = front_matter(decode(data, shown), shown, "command: …")
    return validate(Plan, loaded), loaded


def as_locked(data: bytes, shown: str) -> bytes:
    """What is stored of a plan's file: all but its comments."""
    text = decode(data, shown)
    return data if (bare := without_comments(text)) == text else bare.encode()
