"""Which checked numbers a typeset copy of a manuscript lacks. One that lacks any was made from an earlier draft."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from findings.manuscript.mentions import Mention

_NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|\.\d+")
_NOT_COMPARED = re.compile(r"[^a-z0-9.]|\.(?!\d)")
_GAP = r"[\s,]?"
_REACH = 14
_LEAST_CONTEXT = 10


def lacking(text: str, checked: list[Mention]) -> Iterator[tuple[Mention, str]]:
    """Each with what the copy has in its place, where that can be told."""
    text = unicodedata.normalize("NFKC", text).replace("·", ".")
    printed, squeezed = Counter(map(_key, _NUMBER.findall(text))), _squeezed(text)
    needed = Counter(_key(mention.printed.digits) for mention in checked)
    for mention in checked:
        key = _key(mention.printed.digits)
        if instead := _in_its_place(mention, squeezed):
            yield mention, instead
        elif printed[key] < needed[key] and len(_as_typeset(key).findall(text)) + _marked(key, checked) < needed[key]:
            yield mention, ""


def _key(digits: str) -> str:
    return re.sub(r"^0(?=\.)|[^\d.]", "", digits)


def _as_typeset(key: str) -> re.Pattern[str]:
    """TeX may part long runs of digits, and a PDF's text may have a space beside the point."""
    whole, _, decimals = key.partition(".")
    whole, decimals = ((_GAP if len(run) > 3 else "").join(run) for run in (whole, decimals))
    return re.compile(rf"(?<!\d){whole or '0?'}" + (rf" ?[.,] ?{decimals}" if decimals else "") + r"(?!\d)")


def _marked(key: str, checked: list[Mention]) -> int:
    """How many stand against a note's mark or a raised digit, which a PDF's text runs into them."""
    return sum(
        any(
            mark.start == mention.end or mark.end == mention.start
            for mark, _ in mention.passage.walk()
            if mark.kind in ("note", "footnote", "raised", "lowered", "citation", "name")
        )
        for mention in checked
        if _key(mention.printed.digits) == key
    )


def _squeezed(text: str) -> str:
    return _NOT_COMPARED.sub("", text.lower())


def _in_its_place(mention: Mention, squeezed: str) -> str:
    """Other digits between the same words, provided that its own never stand there."""
    digits = mention.digits_range
    words = mention.passage.text.value
    before = _squeezed(words[max(0, digits.start - 3 * _REACH) : digits.start])[-_REACH:]
    after = _squeezed(words[digits.end : digits.end + 3 * _REACH])[:_REACH]
    if len(before) < _LEAST_CONTEXT or len(after) < _LEAST_CONTEXT:
        return ""
    found = re.findall(rf"{re.escape(before)}([\d.]+){re.escape(after)}", squeezed)
    # A line's or a page's number may have run into it.
    return found[0] if found and not any(_key(mention.printed.digits) in other for other in found) else ""
