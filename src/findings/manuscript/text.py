"""Text that knows where each of its characters stands in a file.

A reader derives text from text: a file without its comments, a paragraph without its markers, a YAML value without
its quotes. Each step maps its characters to its parent's, so a range leads back to the file.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from findings.base.problems import Fix, Problem, Severity


@dataclass(frozen=True)
class Revision:
    """Characters of a text to be replaced or, with no replacement, to be kept between two new strings."""

    start: int
    end: int
    replacement: str | None = None
    opening: str = ""
    closing: str = ""


class Text:
    is_editable = True

    def __init__(
        self,
        value: str,
        parent: "Text | None",
        pieces: list[tuple[int, int, int]],
        escapes: Mapping[str, str] | None = None,
    ) -> None:
        """Each piece is where it starts here, and where it starts and ends in the parent.

        `escapes` say how the parent spells characters that are written into this text.
        """
        self.value = value
        self.parent = parent
        self.pieces = pieces or [(0, 0, 0)]
        self.escapes = str.maketrans(dict(escapes)) if escapes else {}

    def range(self, start: int = 0, end: int | None = None) -> "Range":
        return Range(self, start, len(self.value) if end is None else end)

    def slice(self, start: int, end: int) -> "Text":
        return Text(self.value[start:end], self, [(0, start, end)])

    def stripped(self) -> "Text":
        start = len(self.value) - len(self.value.lstrip())
        return self.slice(start, max(start, len(self.value.rstrip())))

    def _piece_at(self, offset: int) -> int:
        return max(0, bisect_left(self.pieces, (offset + 1,)) - 1)

    def _offset_in_parent(self, index: int, offset: int, *, is_end: bool) -> int:
        at, start, end = self.pieces[index]
        length = (self.pieces[index + 1][0] if index + 1 < len(self.pieces) else len(self.value)) - at
        if length == end - start:
            return start + offset - at
        return end if is_end or offset - at >= length > 0 else start

    def in_parent(self, start: int, end: int) -> tuple[int, int]:
        first = self._offset_in_parent(self._piece_at(start), start, is_end=False)
        return first, self._offset_in_parent(self._piece_at(end - 1), end, is_end=True) if end > start else first

    def taken_from(self, start: int, end: int) -> "tuple[Text, int, int]":
        """The text that these characters were taken from, and their place in it."""
        assert self.parent
        return self.parent, *self.in_parent(start, end)

    def written_with(self, offset: int, start: int, end: int) -> tuple[int, int]:
        """As much of this stretch as was written in one place with the character at `offset`."""
        return start, end

    def lift(self, revisions: list[Revision]) -> list[Revision] | None:
        """The same revisions of the parent; None if one would take with it something that this text leaves out."""
        lifted = []
        for revision in revisions:
            pieces = self.pieces[self._piece_at(revision.start) : self._piece_at(revision.end - 1) + 1]
            has_gap = any(before[2] != after[1] for before, after in pairwise(pieces))
            if not self.is_editable or (has_gap and revision.replacement is not None):
                return None
            replacement = revision.replacement and revision.replacement.translate(self.escapes)
            ends = (revision.opening.translate(self.escapes), revision.closing.translate(self.escapes))
            lifted.append(Revision(*self.in_parent(revision.start, revision.end), replacement, *ends))
        return lifted


class Spliced(Text):
    """Text whose pieces have parents of their own, as a sentence has when a macro supplies its number."""

    is_editable = False

    def __init__(self, value: str, parents: list[Text], pieces: list[tuple[int, int, int]]) -> None:
        super().__init__(value, parents[0], pieces)
        self.parents = parents

    def taken_from(self, start: int, end: int) -> tuple[Text, int, int]:
        """A stretch from several places is found where it starts."""
        first, last = self.in_parent(*self.written_with(start, start, end))
        return self.parents[self._piece_at(start)], first, max(first, last)

    def written_with(self, offset: int, start: int, end: int) -> tuple[int, int]:
        held = self._piece_at(offset)
        around = range(self._piece_at(start), self._piece_at(end - 1) + 1)
        kin = [at for at in around if self.parents[at] is self.parents[held]] or [held]
        following = self.pieces[kin[-1] + 1][0] if kin[-1] + 1 < len(self.pieces) else end
        return max(start, self.pieces[kin[0]][0]), min(end, following)


class Source(Text):
    """A file, with LF line ends."""

    def __init__(self, value: str, shown: str) -> None:
        super().__init__(value, None, [])
        self.shown = shown

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.value))]

    def position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def offsets(self, problem: Problem) -> tuple[int, int]:
        """Where a problem that was found in this file starts and ends."""
        ends = (problem.line, problem.column), (problem.end_line, problem.end_column)
        start, end = (self.line_starts[(line or 1) - 1] + (column or 1) - 1 for line, column in ends)
        return start, end

    def line(self, number: int) -> "Range":
        """What a line holds, without the space around it."""
        start = self.line_starts[min(number, len(self.line_starts)) - 1]
        end = self.line_starts[number] if number < len(self.line_starts) else len(self.value)
        return self.slice(start, end).stripped().range()

    def revised(self, revisions: Iterable[tuple[Text, Revision]]) -> str:
        """The file with these revisions of the texts that were read from it. Each must be possible."""
        pending: dict[Text, list[Revision]] = {self: []}
        for text, revision in revisions:
            pending.setdefault(text, []).append(revision)
        # Deepest first, so that each text sees all of its own revisions at once.
        for depth in range(max(map(_depth, pending)), 0, -1):
            for text in [text for text in pending if _depth(text) == depth]:
                lifted = text.lift(pending.pop(text))
                assert text.parent
                assert lifted is not None
                pending.setdefault(text.parent, []).extend(lifted)
        return _apply(self.value, pending[self])


def _depth(text: Text) -> int:
    return 1 + _depth(text.parent) if text.parent else 0


def _apply(value: str, revisions: list[Revision]) -> str:
    # At one offset: what closes, innermost first; what opens, outermost first; then a replacement.
    steps: list[tuple[int, int, int, int, int, str]] = []
    for at, revision in enumerate(dict.fromkeys(revisions)):
        start, end = revision.start, revision.end
        if revision.replacement is None:
            steps += [(end, 0, -start, at, end, revision.closing), (start, 1, -end, -at, start, revision.opening)]
        else:
            steps.append((start, 2, 0, at, end, revision.replacement))
    pieces, done = [], 0
    for start, _, _, _, end, new in sorted(steps):
        if start >= done:
            pieces += [value[done:start], new]
            done = end
    return "".join([*pieces, value[done:]])


class Range(NamedTuple):
    text: Text
    start: int
    end: int

    def in_source(self) -> tuple[Source, int, int]:
        text, start, end = self.text, self.start, self.end
        while text.parent:
            text, start, end = text.taken_from(start, end)
        assert isinstance(text, Source)
        return text, start, end

    @property
    def line(self) -> int:
        source, start, _ = self.in_source()
        return source.position(start)[0]

    @property
    def is_editable(self) -> bool:
        """Whether the file spells these characters out, so that something can be put around them."""
        return self._lifted(Revision(self.start, self.end)) is not None

    def _lifted(self, revision: Revision) -> list[Revision] | None:
        text, revisions = self.text, [revision]
        while text.parent:
            if (lifted := text.lift(revisions)) is None:
                return None
            text, revisions = text.parent, lifted
        return revisions

    def fix(self, replacement: str, *, is_safe: bool) -> Fix | None:
        """The replacement as the file must spell it, if it can be made without touching anything else."""
        lifted = self._lifted(Revision(self.start, self.end, replacement))
        return Fix(lifted[0].replacement or "", is_safe) if lifted else None

    def problem(
        self, code: str, message: str, hint: str = "", severity: Severity = "error", fix: Fix | None = None
    ) -> Problem:
        source, start, end = self.in_source()
        (line, column), last = source.position(start), source.position(end)
        return Problem(source.shown, line, message, hint, severity, code, column, *last, fix)


class TextBuilder:
    def __init__(self, parent: Text) -> None:
        self.parent = parent
        self.length = 0
        self._parts: list[str] = []
        self._pieces: list[tuple[int, int, int]] = []

    def put(self, value: str, start: int, end: int) -> None:
        """Add characters that the parent spells from `start` to `end`."""
        if value:
            self._parts.append(value)
            self._pieces.append((self.length, start, end))
            self.length += len(value)

    def copy(self, start: int, end: int) -> None:
        self.put(self.parent.value[start:end], start, end)

    def substitute(self, start: int, end: int, pattern: re.Pattern[str], meaning: Callable[[str], str]) -> None:
        """Copy, with each match as what it means."""
        for match in pattern.finditer(self.parent.value, start, end):
            self.copy(start, match.start())
            self.put(meaning(match[0]), *match.span())
            start = match.end()
        self.copy(start, end)

    def done(self, escapes: Mapping[str, str] | None = None) -> Text:
        return Text("".join(self._parts), self.parent, self._pieces, escapes)
