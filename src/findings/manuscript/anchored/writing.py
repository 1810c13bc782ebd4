"""Changes to `numbers.yaml` that leave the rest of it, and every comment, as the author has it."""

import json
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import field
from typing import Any

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.yaml import KeyPath, Loaded

HEADING = """\
# What each number of the manuscript is: `= EXPRESSION`, `given MEANING`, `from SOURCE` or `name`.
# An entry that says nothing of its numbers is a look-alike. It keeps the others from being taken for it.
"""

_PLAIN = lazy(r"(?![-?:,\[\]{}#&*!|>'\"%@`\s]|<<\Z)(?:(?!: | #).)+(?<![:\s])")
_PLAIN_IN_LIST = lazy(r"\w(?:[\w .-]*\w)?")
_LONGEST_PLAIN_KEY = 200  # YAML allows 1,024 bytes


def _scalar(text: str, plain: re.Pattern[str] = _PLAIN) -> str:
    if not text.isprintable():
        return '"' + "".join(json.dumps(c)[1:-1] if c.isascii() else f"\\U{ord(c):08x}" for c in text) + '"'
    if plain.fullmatch(text):
        return text
    return "'" + text.replace("'", "''") + "'" if '"' in text or "\\" in text else f'"{text}"'


@dataclass
class Remarks:
    """The comments in one entry, by the key that each stands above or after."""

    above: dict[KeyPath, list[str]] = field(default_factory=lambda: defaultdict(list))
    after: dict[KeyPath, str] = field(default_factory=dict)


def entry_text(entry: Mapping[str, Any], remarks: Remarks) -> list[str]:
    """Its lines. The remarks that find their keys are used up."""
    lines = list(_lines(entry, (), remarks))
    first = next(at for at, line in enumerate(lines) if not line.startswith("#"))
    return [*lines[:first], f"- {lines[first]}", *(f"  {line}" for line in lines[first + 1 :])]


def _lines(mapping: Mapping[str, Any], path: KeyPath, remarks: Remarks) -> Iterator[str]:
    for name, value in mapping.items():
        here, key = (*path, name), _scalar(name)
        yield from remarks.above.pop(here, [])
        remark = f"  {remarks.after.pop(here)}" if here in remarks.after else ""
        if len(key) > _LONGEST_PLAIN_KEY:
            yield f"? {key}"
            key = ""
        if isinstance(value, str):
            yield f"{key}: {_scalar(value)}{remark}"
        elif isinstance(value, dict):
            yield f"{key}:{remark}"
            yield from (f"  {line}" for line in _lines(value, here, remarks))
        elif all(isinstance(item, str) for item in value):
            yield f"{key}: [{', '.join(_scalar(item, _PLAIN_IN_LIST) for item in value)}]{remark}"
        else:
            yield f"{key}:{remark}"
            for at, item in enumerate(value):
                first, *rest = _lines(item, (*here, at), remarks)
                yield from (f"  - {first}", *(f"    {line}" for line in rest))


def is_plain_list(text: str, loaded: Loaded) -> bool:
    """Whether one entry can be written without changing another, and a new one can follow the last."""
    if any(text.startswith(("*", "&"), start) for _, start, _ in loaded.places.values()) or re.search(
        r"(?m)^\.\.\.", text
    ):
        return False
    _, start, end = loaded.place(())
    return (start == end and not loaded.data) or text.startswith("-", start)


class EntryEditor:
    def __init__(self, text: str, loaded: Loaded) -> None:
        """`text` is a plain list, and ends with a line end."""
        self.text = text
        self._marks: dict[int, list[tuple[int, int, KeyPath, bool]]] = defaultdict(list)
        for is_key, places in ((True, loaded.keys), (False, loaded.places)):
            for path, (*_, start, end) in places.items():
                if path:
                    self._marks[int(path[0])].append((start, end, path[1:], is_key))
        self._dashes = [found.start() for found in re.finditer(r"(?m)^ *-(?=\s)", text)]
        self._starts = [loaded.places[index,][1] for index in range(len(loaded.data or []))]
        self._changes: dict[int, tuple[int, int, str]] = {}
        self._indent = text[self._dash(0) :].partition("-")[0] if self._starts else ""

    def _dash(self, index: int) -> int:
        return self._dashes[bisect_right(self._dashes, self._starts[index]) - 1]

    def _extent(self, index: int) -> tuple[int, int]:
        """From its dash to the end of the line of its last value. A comment below that is the next entry's."""
        last = max(end for _, end, _, _ in self._marks[index])
        limit = self._dash(index + 1) if index + 1 < len(self._starts) else len(self.text)
        end = self.text.index("\n", last - 1) + 1
        # A list or a mapping in brackets may close on a later line.
        closing = re.compile(r"(?:(?:\s|#.*)*+[\]},].*\n)*").match(self.text, end, limit)
        return self._dash(index), closing.end() if closing else end

    def remarks(self, index: int) -> Remarks:
        remarks, (done, stop), key = Remarks(), self._extent(index), None
        for start, end, path, is_key in [
            *sorted(self._marks[index], key=lambda mark: mark[:2]),
            (stop, stop, (), False),
        ]:
            for found in re.compile("#.*").finditer(self.text, done, max(done, start)):
                is_alone = not self.text[self.text.rfind("\n", 0, found.start()) + 1 : found.start()].strip()
                if is_alone or key is None or key in remarks.after:
                    remarks.above[path].append(found[0])
                else:
                    remarks.after[key] = found[0]
            done, key = max(done, end), path if is_key else key
        return remarks

    def replace(self, index: int, lines: list[str], *unplaced: Remarks) -> None:
        """A remark whose key has gone is kept above the entry."""
        orphans = [
            remark for left in unplaced for some in (*left.above.values(), left.after.values()) for remark in some
        ]
        self._changes[index] = (*self._extent(index), self._joined([*orphans, *lines]))

    def _joined(self, lines: list[str]) -> str:
        return "".join(f"{self._indent}{line}\n" for line in lines)

    def done(self, added: list[str]) -> str:
        pieces, copied = [], 0
        for start, end, new in sorted(self._changes.values()):
            pieces += [self.text[copied:start], new]
            copied = end
        return "".join([*pieces, self.text[copied:], self._joined(added)])
