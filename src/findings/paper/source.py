"""Places in a paper's source, found only when a problem or a fix needs one."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cached_property

# Code is matched too, so that a comment shown inside it is left alone.
_CODE_OR_COMMENT = re.compile(
    r"^ {0,3}(`{3,}|~{3,}).*?^ {0,3}\1|(?<!`)(`{1,2})(?!`)[^\n]+?\2|(?P<comment><!--.*?(?:-->|\Z))",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Edit:
    start: int
    end: int
    text: str


class Source:
    """A paper without its HTML comments, which are the author's own and are never stored or published."""

    def __init__(self, written: str, shown: str) -> None:
        self.written = written
        self.shown = shown
        found = list(_CODE_OR_COMMENT.finditer(written)) if "<!--" in written else []
        comments = [match for match in found if (match["comment"] or "").endswith("-->")]
        self.unclosed = [match.start() for match in found if match["comment"] and not match[0].endswith("-->")]
        self._cuts = [Edit(*match.span(), "\n" * match[0].count("\n")) for match in comments]
        self.text = apply_edits(written, self._cuts)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text) + 1]

    def line_at(self, offset: int) -> int:
        return bisect_left(self.line_starts, offset + 1)

    def edited(self, edits: list[Edit]) -> str:
        """The paper as written, comments included, with edits made at their places in `text`."""
        return apply_edits(
            self.written, [Edit(at := self._written_offset(e.start), at + e.end - e.start, e.text) for e in edits]
        )

    def _written_offset(self, offset: int) -> int:
        for cut in self._cuts:
            if cut.start <= offset:
                offset += cut.end - cut.start - len(cut.text)
        return offset


def apply_edits(text: str, edits: list[Edit]) -> str:
    pieces, done = [], 0
    for edit in sorted(set(edits), key=lambda edit: edit.start):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
            done = edit.end
    return "".join([*pieces, text[done:]])


@dataclass
class Region:
    """A paragraph, a cell or a YAML value. The parsers drop offsets, so it replays the words it was read as."""

    source: Source
    start: int
    end: int
    in_yaml: bool = False
    _read: list[str] = field(default_factory=list)
    _found: list[tuple[int, int]] = field(default_factory=list)

    def read(self, text: str) -> "Place":
        self._read.append(text)
        return Place(self, len(self._read) - 1)

    def _locate(self, index: int) -> tuple[int, int]:
        while len(self._found) <= index:
            start, end = None, self._found[-1][1] if self._found else self.start
            for word in self._read[len(self._found)].split():
                if (at := self.source.text.find(word, end, self.end)) >= 0:
                    start, end = at if start is None else start, at + len(word)
            self._found.append((end if start is None else start, end))
        return self._found[index]


@dataclass(frozen=True)
class Place:
    region: Region
    index: int

    @property
    def span(self) -> tuple[int, int]:
        return self.region._locate(self.index)

    @property
    def line(self) -> int:
        return self.region.source.line_at(self.span[0])

    def replaced(self, text: str) -> Edit | None:
        """None where the source spells these words otherwise, with escapes say, so that no edit is safe."""
        start, end = self.span
        found = self.region.source.text[start:end].split() == self.region._read[self.index].split()
        return Edit(start, end, text) if found else None
