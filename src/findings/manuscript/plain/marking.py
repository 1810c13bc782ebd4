"""Formatting as authors apply it, overlapping and ending anywhere, to marks that nest and leave each number whole."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from itertools import pairwise

from findings.base.patterns import lazy
from findings.evidence.printed import in_digits
from findings.manuscript.model import NOT_PROSE, Mark, MarkKind, Passage, pieces
from findings.manuscript.text import Text, TextBuilder

_STYLES: tuple[MarkKind, ...] = ("link", "struck", "underlined", "strong", "emphasis")
# Outermost first. What is not prose lies innermost, since a style inside it would make prose of it again.
_NESTING: tuple[MarkKind, ...] = (*_STYLES, "citation", "raised", "lowered", "code", "narrative", "name", "break")
_TEN = lazy(r"(?<![\d.,])(?<![^\W\dx])10\Z")
_EXPONENT = lazy(r"[-−–+]?[0-9]{1,4}(?=\s*\Z)")
_RAISED = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")
_CITED = lazy(r"[\s,(\[]*\d{1,3}(?:[\s,;–−-]+\d{1,3})*[\s,)\]]*")
_SMALL_PRINT = lazy(r"\s*(?:±|[(\[]?[-−+↑↓]?\d*\.\d)")


@dataclass(frozen=True)
class Extent:
    kind: MarkKind
    start: int
    end: int
    argument: str = ""
    aside: Passage | None = None


def marked(text: Text, extents: list[Extent]) -> Passage:
    """The passage of these words, without the space around them."""
    if not extents:
        return Passage(text.stripped() if text.value != text.value.strip() else text)
    text, extents = _with_scripts_read(text, joined(extents))
    skipped, text = len(text.value) - len(text.value.lstrip()), text.stripped()

    def trimmed(offset: int) -> int:
        return min(max(0, offset - skipped), len(text.value))

    extents = [replace(each, start=trimmed(each.start), end=trimmed(each.end)) for each in extents]
    return Passage(text, _nested(text, joined(_around_numbers(text.value, extents))))


def joined(extents: list[Extent]) -> list[Extent]:
    """With those of a kind that touch as one."""
    found: list[Extent] = []
    for extent in sorted(extents, key=lambda each: (each.kind, each.argument, each.start)):
        last = found[-1] if found and extent.kind not in ("note", "footnote") else None
        if last and (last.kind, last.argument) == (extent.kind, extent.argument) and extent.start <= last.end:
            found[-1] = replace(last, end=max(last.end, extent.end))
        else:
            found.append(extent)
    return found


def _with_scripts_read(text: Text, extents: list[Extent]) -> tuple[Text, list[Extent]]:
    """A power of ten joins its number, a spread in small print is a number, and other raised numbers are names."""
    words, built, done = text.value, TextBuilder(text), 0
    kept = [extent for extent in extents if extent.kind not in ("raised", "lowered")]
    named = {extent.start for extent in extents if extent.kind == "name"}
    for script in sorted((each for each in extents if each.kind in ("raised", "lowered")), key=lambda each: each.start):
        start, end = script.start, script.end
        is_raised, is_free = script.kind == "raised", start not in named and start >= done
        power = _EXPONENT.match(words, start, end) if is_raised and is_free else None
        if power and _TEN.search(words, max(0, start - 2), start):
            built.copy(done, start)
            built.put(power[0].translate(_RAISED), start, done := power.end())
        elif is_free and words[start - 1 : start].isdigit() and _SMALL_PRINT.match(words, start, end):
            # An empty mark keeps the two numbers apart.
            kept.append(replace(script, end=start))
        else:
            kept += [script, replace(script, kind="name")][
                : 1 + bool(is_raised and _CITED.fullmatch(words, start, end))
            ]
    built.copy(done, len(words))
    return built.done() if done else text, kept


def _around_numbers(words: str, extents: list[Extent]) -> list[Extent]:
    """A style that starts or ends inside a number takes all of it if it has its first digit, and else none."""
    if not any(extent.kind in _STYLES and extent.end - extent.start < len(words) for extent in extents):
        return extents
    cuts = {at for extent in extents if extent.kind not in _STYLES for at in (extent.start, extent.end)}
    numbers = [
        (start + number.start, start + number.start + len(number.before + number.sign), start + number.end)
        for start, end in pairwise(sorted({0, *cuts, len(words)}))
        if re.search(r"\d", words[start:end])
        for number in in_digits(words[start:end])
    ]

    def moved(offset: int) -> int:
        at = bisect_right(numbers, offset, key=lambda number: number[0]) - 1
        start, digit, end = numbers[at] if at >= 0 else (0, 0, 0)
        return offset if offset >= end else start if offset <= digit else end

    return [replace(e, start=moved(e.start), end=moved(e.end)) if e.kind in _STYLES else e for e in extents]


def _nested(text: Text, extents: list[Extent]) -> list[Mark]:
    """An extent that crosses the end of an outer one is cut there."""
    marks: list[Mark] = []
    wide = [extent for extent in extents if extent.start < extent.end]
    for extent in sorted(wide, key=lambda each: (_NESTING.index(each.kind), each.start)):
        _insert(text, marks, extent, extent.start, extent.end)
    for extent in extents:
        if extent.start == extent.end and extent.kind not in (*_STYLES, "name", "break"):
            _insert_point(text, marks, extent)
    return marks


def _insert(text: Text, marks: list[Mark], extent: Extent, start: int, end: int) -> None:
    first = bisect_right(marks, start, key=lambda mark: mark.end)
    last = bisect_left(marks, end, key=lambda mark: mark.start)
    found = []
    for piece in pieces(marks[first:last], start, end):
        if not isinstance(piece, Mark):
            found.append(Mark(extent.kind, *piece, text.range(*piece), extent.argument))
            continue
        found.append(piece)
        is_inside = piece.kind not in NOT_PROSE or extent.kind in NOT_PROSE
        if is_inside and piece.kind != extent.kind and piece.start < piece.end:
            _insert(text, piece.children, extent, max(start, piece.start), min(end, piece.end))
    marks[first:last] = found


def _insert_point(text: Text, marks: list[Mark], extent: Extent) -> None:
    at = bisect_right(marks, extent.start, key=lambda mark: mark.end)
    if at < len(marks) and marks[at].start < extent.start:
        _insert_point(text, marks[at].children, extent)
    else:
        place = text.range(extent.start, extent.start)
        marks.insert(at, Mark(extent.kind, extent.start, extent.start, place, extent.argument, aside=extent.aside))


def mark_as_name(passage: Passage, start: int = 0, end: int | None = None) -> None:
    end = len(passage.text.value) if end is None else end
    _insert(passage.text, passage.marks, Extent("name", start, end), start, end)
