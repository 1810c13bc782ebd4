"""Which checked numbers a typeset copy of a manuscript lacks. One that lacks any was made from an earlier draft."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache

from findings.base.patterns import lazy
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript

_NUMBER = lazy(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
_POINT_OF_THOUSANDS = lazy(r"(?<=\d)(?<!\b0)\.(?=\d{3}(?!\d))")
_DECIMAL_COMMA = lazy(r"(?<=\d) ?,(?=\d)")
_NOT_COMPARED = lazy(r"[^a-z0-9.]|\.(?!\d)")
_DIGITS = lazy(r"[\d.]+")
_GAP = r"[\s,]?"
_REACH = 14
_LEAST_CONTEXT = 10
_WINDOWS = ((2, 2), (1, 3), (3, 1))
_FEWEST_DIGITS = 6


def lacking(text: str, manuscript: Manuscript, checked: list[Mention]) -> Iterator[tuple[Mention, str]]:
    """Each with what the copy has in its place, where that can be told."""
    text = unicodedata.normalize("NFKC", text).replace("·", ".")
    if any(mention.printed.point == "," for mention in checked):
        text = _DECIMAL_COMMA.sub(".", _POINT_OF_THOUSANDS.sub("", text))
    checked = [mention for mention in checked if not mention.printed.in_words]
    in_order = list(map(_key, _NUMBER.findall(text)))
    printed, squeezed, neighbours = Counter(in_order), _squeezed(text), _Neighbours(manuscript, in_order)
    others = {mention: _in_its_place(mention, squeezed) or neighbours.in_place_of(mention) for mention in checked}
    # One that has other digits in its place explains a shortfall, which is then not laid on its twins.
    alike: dict[str, list[Mention]] = {}
    for mention in (mention for mention in checked if not others[mention]):
        alike.setdefault(_own_key(mention), []).append(mention)

    @cache
    def is_short_of(key: str) -> bool:
        needed = len(alike[key])
        return printed[key] < needed and len(_as_typeset(key).findall(text)) + _marked(alike[key]) < needed

    for mention in checked:
        if instead := others[mention]:
            yield mention, instead
        elif is_short_of(_own_key(mention)):
            yield mention, ""


class _Neighbours:
    """In a table the words around a number are few, but the numbers around it are as good."""

    def __init__(self, manuscript: Manuscript, printed: list[str]) -> None:
        found = [(passage, at) for passage in manuscript.passages() for at in _NUMBER.finditer(passage.text.value)]
        self.places = {(passage, at.start()): place for place, (passage, at) in enumerate(found)}
        self.written = [_key(at[0]) for _, at in found]
        self.between = [_between(self.written), _between(printed)]

    def in_place_of(self, mention: Mention) -> str:
        if (place := self.places.get((mention.passage, mention.digits_range.start))) is None:
            return ""
        own, (written, printed) = _own_key(mention), self.between
        if len(self.written[place]) != len(own):
            return ""  # Its thousands are parted by spaces.
        frames = [frame for frame in _frames(self.written, place) if len(written[frame]) == 1]
        seen = [number for frame in frames for number in printed.get(frame, [])]
        # A note's mark may have run into it.
        if any(number.startswith(own) for number in seen):
            return ""
        # One frame may be chance, where a table has floated away and left another number there.
        return next((number for number, times in Counter(seen).items() if times > 1 and _is_like(number, own)), "")


def _is_like(one: str, other: str) -> bool:
    return len(one.partition(".")[2]) == len(other.partition(".")[2]) and abs(len(one) - len(other)) <= 1


def _frames(numbers: list[str], at: int) -> Iterator[tuple[str, ...]]:
    """On both sides, so that a page's or a citation's number among them makes no match at all."""
    for before, after in _WINDOWS:
        frame = (*numbers[max(0, at - before) : at], "", *numbers[at + 1 : at + 1 + after])
        if len(frame) == before + after + 1 and len("".join(frame)) >= _FEWEST_DIGITS:
            yield frame


def _between(numbers: list[str]) -> dict[tuple[str, ...], list[str]]:
    found: dict[tuple[str, ...], list[str]] = {}
    for at, number in enumerate(numbers):
        for frame in _frames(numbers, at):
            found.setdefault(frame, []).append(number)
    return found


def _own_key(mention: Mention) -> str:
    printed = mention.printed
    return _key(printed.digits if printed.point == "." else printed.digits.replace(".", "").replace(printed.point, "."))


def _key(digits: str) -> str:
    return re.sub(r"^0(?=\.)|[^\d.]", "", digits)


def _as_typeset(key: str) -> re.Pattern[str]:
    """TeX may part long runs of digits, and a PDF's text may have a space beside the point."""
    whole, _, decimals = key.partition(".")
    whole, decimals = ((_GAP if len(run) > 3 else "").join(run) for run in (whole, decimals))
    return re.compile(rf"(?<!\d){whole or '0?'}" + (rf" ?[.,] ?{decimals}" if decimals else "") + r"(?!\d)")


def _marked(checked: list[Mention]) -> int:
    """How many stand against a note's mark or a raised digit, which a PDF's text runs into them."""
    return sum(
        any(
            mark.start == mention.end or mark.end == mention.start
            for mark, _ in mention.passage.walk()
            if mark.kind in ("note", "footnote", "raised", "lowered", "citation", "name")
        )
        for mention in checked
    )


def _squeezed(text: str) -> str:
    return _NOT_COMPARED.sub("", text.lower())


def _digits_between(before: str, after: str, text: str) -> Iterator[str]:
    """With no pattern of its own, which would take longer to compile than the text to search."""
    at = -1
    while (at := text.find(before, at + 1)) >= 0:
        if digits := _DIGITS.match(text, at + len(before)):
            end = text.rfind(after, digits.start() + 1, digits.end() + len(after))
            yield from [text[digits.start() : end]] if end >= 0 else []


def _in_its_place(mention: Mention, squeezed: str) -> str:
    """Other digits between the same words, provided that its own never stand there."""
    digits = mention.digits_range
    words = mention.passage.text.value
    before = _squeezed(words[max(0, digits.start - 3 * _REACH) : digits.start])[-_REACH:]
    after = _squeezed(words[digits.end : digits.end + 3 * _REACH])[:_REACH]
    if len(before) < _LEAST_CONTEXT or len(after) < _LEAST_CONTEXT:
        return ""
    found = list(_digits_between(before, after, squeezed))
    # A line's or a page's number may have run into it.
    return found[0] if found and not any(_own_key(mention) in other for other in found) else ""
