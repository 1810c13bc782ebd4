"""A line before and after, as one run of words with what went struck out and what came marked. Maths stays maths."""

import re
from difflib import SequenceMatcher

from findings.kernel.account import Line
from findings.record.nodes import Inlines, Maths, Number, Styled

Word = tuple[tuple[str, bool], ...]
"""What stands between two spaces: pieces of text, each with whether it is a formula."""

_CONTEXT_WORDS = 14
_AROUND_A_NUMBER = 7


def redline(was: Line | None, now: Line | None) -> Inlines:
    old, new = (_words(line, 0, len(line.text)) if line else [] for line in (was, now))
    runs: list[Inlines] = []
    for operation, i, j, k, m in SequenceMatcher(None, old, new, autojunk=len(new) > 1000).get_opcodes():
        if operation != "equal":
            runs += [[Styled("deleted", _spaced(old[i:j]))]] if j > i else []
            runs += [[Styled("inserted", _spaced(new[k:m]))]] if m > k else []
        elif j - i > 2 * _CONTEXT_WORDS + 4:
            runs += [_spaced(old[i : i + _CONTEXT_WORDS]), ["…"], _spaced(old[j - _CONTEXT_WORDS : j])]
        else:
            runs.append(_spaced(old[i:j]))
    return _tidy([node for run in runs for node in (" ", *run)][1:])


def swapped(before: str, after: str) -> Inlines:
    pieces: Inlines = [Styled("deleted", [before])] if before else []
    return [*pieces, *[" "] * bool(before and after), *([Styled("inserted", [after])] if after else [])]


def as_it_reads(line: Line) -> Inlines:
    return _spaced(_words(line, 0, len(line.text)))


def around(line: Line, number: Number, shown: Inlines) -> Inlines:
    """`shown` in the place of one of the line's numbers, with the nearest words. A formula follows it whole."""
    start, end, node = next(
        p for p in line.placed if p[2] is number or any(n is number for n in getattr(p[2], "checked", ()))
    )
    if node is not number:
        return [*shown, " in ", Maths(line.text[start:end])]
    before, after = _words(line, 0, start), _words(line, end, len(line.text))
    lead = ["… " * (len(before) > _AROUND_A_NUMBER), *_spaced(before[-_AROUND_A_NUMBER:])]
    tail = [*_spaced(after[:_AROUND_A_NUMBER]), " …" * (len(after) > _AROUND_A_NUMBER)]
    gaps = [" " * (line.text[at : at + 1] == " ") for at in (start - 1, end)]
    return _tidy([*lead, gaps[0], *shown, gaps[1], *tail])


def _words(line: Line, start: int, end: int) -> list[Word]:
    formulas = [(first, last) for first, last, node in line.placed if type(node) is Maths and start <= first < end]
    words: list[Word] = [()]
    for first, last in [*formulas, (end, end)]:
        joined, *others = re.split(" ", line.text[start:first])
        words[-1] += ((joined, False),) * bool(joined)
        words += [((word, False),) * bool(word) for word in others]
        words[-1] += ((line.text[first:last], True),) * (last > first)
        start = last
    return [word for word in words if word]


def _spaced(words: list[Word]) -> Inlines:
    pieces = [piece for word in words for piece in ((" ", False), *word)][1:]
    return _tidy([Maths(text) if is_maths else text for text, is_maths in pieces])


def _tidy(inlines: Inlines) -> Inlines:
    tidy: Inlines = []
    for node in filter(None, inlines):
        if isinstance(node, str) and tidy and isinstance(tidy[-1], str):
            tidy[-1] += node
        else:
            tidy.append(node)
    return tidy
