"""Gathers the words of one passage, each with its place and its look, and makes the marks from those looks."""

import re
from dataclasses import replace
from heapq import heapify, heappop, heappush
from itertools import count

from findings.evidence.printed import Printed, in_digits
from findings.manuscript.latex.formulas import RELATIONS, constants
from findings.manuscript.latex.tokens import TexToken
from findings.manuscript.model import NOT_PROSE, Mark, MarkKind, Passage
from findings.manuscript.text import Spliced, Text

Look = frozenset[str]
"""Kinds of mark, and how it is set: `formula` between dollars, `maths` where that is not text, `upright`, `script`,
`set` between \\{ and \\}, and `number` where siunitx reads it."""
Span = tuple[int, int]
_STYLES: tuple[MarkKind, ...] = ("strong", "underlined", "emphasis", "struck")
_STARTS_A_NUMBER = re.compile(r"\.?\d")
_THOUSANDS = re.compile(r"\d{3}(?!\d)")
_IS_CODE = re.compile(r"(?=.*[^\W\d])[^=]*")


class TexText(Spliced):
    def __init__(self, value: str, parents: list[Text], pieces: list[tuple[int, int, int]], maths: list[Span]) -> None:
        super().__init__(value, parents, pieces)
        self._maths = maths

    def takes_hyphen_for_minus(self, offset: int) -> bool:
        return any(start <= offset < end for start, end in self._maths)

    def is_from_a_macro(self, offset: int) -> bool:
        return self.taken_from(offset, offset + 1)[0].parent is not None


class TexWords:
    def __init__(self) -> None:
        self.length = 0
        self.tail = ""
        """The last few characters."""
        self.marks: list[Mark] = []
        self._parts: list[str] = []
        self._parents: list[Text] = []
        self._pieces: list[tuple[int, int, int]] = []
        self._spans: dict[str, list[Span]] = {}
        self._space: tuple[str, TexToken, Look] | None = None

    def space(self, token: TexToken, look: Look, kind: str = " ") -> None:
        """It is written only if words follow. An empty one is written only before a word, as \\xspace is."""
        if self.length and (not self._space or (kind == " " and "maths" not in look)):
            self._space = kind, token, look

    def drop_space(self, within: str = "") -> None:
        """With `within`, only one that has that look."""
        if self._space and (not within or within in self._space[2]):
            self._space = None

    def ends_in_operand(self, look: str) -> bool:
        """Whether the last word has this look, and is one that an operator could follow."""
        spans = self._spans.get(look)
        has_look = bool(spans and spans[-1][1] == self.length and (not self._space or look in self._space[2]))
        return has_look and self.tail[-1] not in RELATIONS + "([{,;±×·~/^"

    def put(self, value: str, token: TexToken, look: Look) -> None:
        if value.startswith(" "):
            self.space(token, look)
            value, token = value[1:], token.part(1)
        if not value:
            return
        if self._space:
            kind, place, spacing = self._space
            if kind or value[0].isalnum() or value[0] in "([":
                # Only between thousands does it matter that a space is thin or unbreakable.
                groups = self.tail[-1].isdigit() and _THOUSANDS.match(value)
                self._add(kind if kind and groups else " ", place, spacing)
        elif self.tail[-1:].isdigit() and _STARTS_A_NUMBER.match(value) and not self._continues(token):
            # Two numbers that only markup parts, as in 0.51{\tiny 0.02}.
            self._add(" ", token.part(0, 0), look)
        self._space = None
        self._add(value.rstrip(" "), token.part(0, -1) if value.endswith(" ") else token, look)
        if value.endswith(" "):
            self.space(token.part(len(value) - 1), look)

    def _continues(self, token: TexToken) -> bool:
        return self._parents[-1] is token.origin and self._pieces[-1][2] == token.start

    def _add(self, value: str, token: TexToken, look: Look) -> None:
        start, self.length = self.length, self.length + len(value)
        self.tail = (self.tail + value)[-8:]
        self._parts.append(value)
        self._parents.append(token.origin)
        self._pieces.append((start, token.start, token.end))
        for kind in look:
            spans = self._spans.setdefault(kind, [])
            spans.append((spans.pop()[0] if spans and spans[-1][1] == start else start, self.length))

    def passage(self, place: TexToken, section: str) -> Passage:
        """`place` is where it stands if it is empty."""
        value, spans = "".join(self._parts), self._spans
        maths = spans.get("maths", []) + spans.get("number", [])
        text = TexText(value, self._parents or [place.origin], self._pieces or [(0, place.start, place.start)], maths)
        found: list[tuple[MarkKind, Span]] = []
        if styled := [(kind, span) for kind in _STYLES for span in spans.get(kind, ())]:
            numbers = {at: n for n in in_digits(value) for at in range(n.start + 1, n.end)}
            for kind, (start, end) in styled:
                found.append((kind, (_cut(numbers.get(start), start), _cut(numbers.get(end), end))))
        found += [("name", span) for span in spans.get("code", ()) if _IS_CODE.fullmatch(value, *span)]
        found += [("name", span) for span in (*spans.get("name", ()), *constants(value, spans))]
        marks = [Mark(kind, start, end, text.range(start, end)) for kind, (start, end) in found if start < end]
        return Passage(text, _nested(marks + self.marks), section=section)


def _cut(number: Printed | None, at: int) -> int:
    """A style that starts or ends inside a number takes all of the number if it has the digits, or else none of it."""
    if not number:
        return at
    return number.start if at <= number.start + len(number.before + number.sign + number.currency) else number.end


def _nested(marks: list[Mark]) -> list[Mark]:
    """A mark that runs past the end of another is cut in two."""
    order = count()
    waiting = [(mark.start, -mark.end, next(order), mark) for mark in marks]
    heapify(waiting)
    top: list[Mark] = []
    around: list[Mark] = []
    while waiting:
        mark = heappop(waiting)[3]
        while around and around[-1].end <= mark.start:
            around.pop()
        if around and mark.end > (end := around[-1].end):
            heappush(waiting, (end, -mark.end, next(order), replace(mark, start=end, children=[])))
            mark.end = end
        if not around or around[-1].kind not in NOT_PROSE or mark.aside:
            (around[-1].children if around else top).append(mark)
            around.append(mark)
    return top
