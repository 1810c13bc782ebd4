"""YAML read as it is spelled: every scalar is text until a schema, or `typed`, says otherwise."""

import re
from collections.abc import Callable
from dataclasses import field
from decimal import Decimal
from typing import Any

import yaml

from findings.base.comments import FRONT_MATTER
from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError, Problems, coded, refusal

MAX_DEPTH = 100
MAX_ALIASED_VALUES = 1_000_000

KeyPath = tuple[str | int, ...]
Tagged = Callable[[str, Any], Any]
"""Gives what a value with a tag stands for. Without one, tags are passed over."""

_QUOTE_HINT = 'Put the value in "double quotes" if it starts with [ { @ * & ! % or `, or holds ": " or " #".'
_CAUSES = {r"^ *\t": "Indent with spaces, not tabs.", r"(^ *|:)\xa0": "Replace the no-break space with a plain one."}
_INTEGER = re.compile(r"[-+]?[0-9]{1,400}")
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]{1,4})?")
_WORDS: dict[str, Any] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], Decimal("NaN")),
    **{sign + word: Decimal(f"{sign}Infinity") for sign in ("", "+", "-") for word in (".inf", ".Inf", ".INF")},
}


class Unquoted(str):
    """A scalar written without quotes, which may therefore stand for a number, a truth value or null."""

    __slots__ = ()


@dataclass
class Loaded:
    shown: str
    data: Any = None
    places: dict[KeyPath, tuple[int, int, int]] = field(default_factory=dict)
    """For each value: the line of its key, and where it starts and ends in the text."""

    keys: dict[KeyPath, tuple[int, int]] = field(default_factory=dict)
    """Where each key starts and ends."""

    def place(self, path: KeyPath) -> tuple[int, int, int]:
        """The place of the value at `path`, or of the nearest value that holds it."""
        while path and path not in self.places:
            path = path[:-1]
        return self.places.get(path, (1, 0, 0))

    def line(self, *path: str | int) -> int:
        return self.place(path)[0]


def typed(data: Any) -> Any:
    """Give unquoted scalars the types of YAML 1.2's core schema, with decimals in place of floats."""
    if isinstance(data, dict):
        return {str(key): typed(value) for key, value in data.items()}
    if isinstance(data, list):
        return [typed(item) for item in data]
    if not isinstance(data, Unquoted):
        return data
    if data in _WORDS:
        return _WORDS[data]
    if _INTEGER.fullmatch(data):
        return int(data)
    return Decimal(data) if _DECIMAL.fullmatch(data) else str(data)


@coded("invalid-yaml")
def load(text: str, shown: str, first_line: int = 1, *, places: bool = True, tagged: Tagged | None = None) -> Loaded:
    """Read one YAML document whose text starts at `first_line` of its file."""
    builder = _Loader(text, Loaded(shown), first_line, places, tagged)
    try:
        builder.read_document()
    except yaml.MarkedYAMLError as error:
        # An unclosed quote or bracket is noticed far from where it opened.
        unclosed = error.context_mark if re.search("quoted|flow|simple key", error.context or "") else None
        mark = unclosed or error.problem_mark
        line = first_line + (mark.line if mark else 0)
        hint = next((hint for sign, hint in _CAUSES.items() if re.search(sign, text, re.MULTILINE)), _QUOTE_HINT)
        raise refusal(shown, f"this is not valid YAML: {error.problem}", hint, line) from None
    except yaml.reader.ReaderError as error:
        line = first_line + text.encode().count(b"\n", 0, error.position)
        raise refusal(shown, "the text holds a control character", "Delete it.", line) from None
    builder.problems.stop_on_errors()
    return builder.loaded


@coded("invalid-yaml")
def front_matter(text: str, shown: str, example: str) -> tuple[Loaded, int, int]:
    """The YAML at the top of a Markdown file, where it starts, and where the body starts."""
    if not (match := FRONT_MATTER.match(text)):
        raise refusal(shown, "the file has no front matter", f"Start it with three lines: ---, {example} and ---.", 1)
    return load(match[2], shown, match[1].count("\n") + 1), match.start(2), match.end()


class _Loader:
    def __init__(self, text: str, loaded: Loaded, first_line: int, places: bool, tagged: Tagged | None) -> None:
        self.tagged = tagged
        self.text = text
        self.loaded = loaded
        self.first_line = first_line
        self.keeps_places = places
        self.problems = Problems()
        self.parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)(text)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.values = 0
        self.aliased = 0

    def read_document(self) -> None:
        self.parser.get_event()
        if isinstance(self.parser.get_event(), yaml.StreamEndEvent):
            return
        first = self.parser.get_event()
        self.loaded.data = self.value(first, (), self.line(first))
        self.parser.get_event()
        if not isinstance(event := self.parser.get_event(), yaml.StreamEndEvent):
            raise self.refuse(event, "a second YAML document starts here", "Keep one document to a file.")

    def line(self, event: Any) -> int:
        return self.first_line + int(event.start_mark.line)

    def refuse(self, event: Any, message: str, hint: str) -> FindingsError:
        return refusal(self.loaded.shown, message, hint, self.line(event))

    def value(self, event: Any, path: KeyPath, line: int) -> Any:
        if len(path) > MAX_DEPTH:
            raise self.refuse(event, f"values are nested deeper than the limit of {MAX_DEPTH}", "Flatten them.")
        if self.keeps_places:
            self.loaded.places[path] = (line, event.start_mark.index, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        before = self.values
        self.values += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self.mapping(path)
        else:
            value = []
            while not isinstance(item := self.parser.get_event(), yaml.SequenceEndEvent):
                value.append(self.value(item, (*path, len(value)), self.line(item)))
        if event.tag and self.tagged:
            try:
                value = self.tagged(event.tag, value)
            except MistakeError as mistake:
                raise self.refuse(event, mistake.message, mistake.hint) from None
            self.values += len(repr(value)) // 8  # An array is more than the few values that spell it.
        if event.anchor:
            self.anchors[event.anchor] = (value, self.values - before)
        return value

    def scalar(self, event: Any) -> str:
        if event.style or event.tag == "tag:yaml.org,2002:str":
            return str(event.value)
        end = event.end_mark.index
        if self.text[end : end + 2] == " #" and self.text[end + 2 : end + 3].isdigit():
            raise self.refuse(event, "YAML takes the rest of this line, from #, for a comment", _QUOTE_HINT)
        return Unquoted(event.value)

    def alias(self, event: Any) -> Any:
        if event.anchor not in self.anchors:
            raise self.refuse(event, f"*{event.anchor} repeats a value that was never named", _QUOTE_HINT)
        value, size = self.anchors[event.anchor]
        self.values += size
        self.aliased += size
        if self.aliased > MAX_ALIASED_VALUES:
            raise self.refuse(event, f"aliases repeat more than {MAX_ALIASED_VALUES:,} values", "Write them out.")
        return value

    def mapping(self, path: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(event := self.parser.get_event(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self.refuse(event, "a key must be plain text", _QUOTE_HINT)
            key = event.value
            if self.keeps_places and event.start_mark and event.end_mark:
                self.loaded.keys[*path, key] = (event.start_mark.index, event.end_mark.index)
            value = self.value(self.parser.get_event(), (*path, key), self.line(event))
            parents = value if isinstance(value, list) else [value]
            if key == "<<" and all(isinstance(parent, dict) for parent in parents):
                for parent in parents:
                    merged = parent | merged
            elif key in own:
                self.problems.error(self.loaded.shown, f"{key} is given twice", "Keep one.", self.line(event))
            else:
                own[key] = value
        return merged | own
