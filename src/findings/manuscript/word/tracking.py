"""Tracked changes spliced into a part's bytes. An XML library would respell the rest of the part as it saved it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from html import escape
from itertools import count, groupby

from findings.manuscript.word.archive import Element, W

AUTHOR = "findings"
Struck = dict[Element, dict[int, str]]
"""For children of runs: the characters to delete, each with what is inserted after it."""

_MARKUP = re.compile(r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|(?P<tag><(?:[^>"']|"[^"]*"|'[^']*')*>)""", re.DOTALL)
_ID = re.compile(r"""(\s[\w.-]+:id\s*=\s*)(["']).*?\2""")
_INSERTIONS = (W + "ins", W + "moveTo")


@dataclass
class _Written:
    """Where an element stands in its part."""

    start: int
    inner_start: int
    inner_end: int
    end: int


def _places(xml: str, root: Element) -> dict[Element, _Written]:
    """The part is known to be well formed, so its start tags pair off with its elements."""
    places, opened = [], list[_Written]()
    for markup in _MARKUP.finditer(xml):
        if not (tag := markup["tag"]):
            continue
        if tag.startswith("</"):
            closed = opened.pop()
            closed.inner_end, closed.end = markup.span()
        else:
            places.append(_Written(*markup.span(), markup.end(), markup.end()))
            opened += [] if tag.endswith("/>") else places[-1:]
    return dict(zip(root.iter(), places, strict=True))


class Tracker:
    def __init__(self, first_id: int, now: datetime) -> None:
        self._ids = count(first_id)
        self._date = f"{now:%Y-%m-%dT%H:%M:%SZ}"
        self._xml = ""
        self._places: dict[Element, _Written] = {}
        self._struck: Struck = {}
        self._changed: set[Element] = set()

    def tracked(self, data: bytes, root: Element, struck: Struck) -> bytes:
        self._xml = data.decode()
        self._places = _places(self._xml, root)
        self._struck = struck
        self._changed = {ancestor for child in struck for ancestor in child.iterancestors()}
        place = self._places[root]
        return (self._xml[: place.start] + self._revised(root) + self._xml[place.end :]).encode()

    def _revised(self, element: Element) -> str:
        return "".join(xml for _, xml in self._pieces(element))

    def _pieces(self, element: Element) -> list[tuple[bool, str]]:
        """What takes an element's place, each piece with whether it is a new insertion."""
        place = self._places[element]
        if element not in self._changed:
            return [(False, self._xml[place.start : place.end])]
        if element.tag == W + "r" and any(child in self._struck for child in element):
            return self._run(element)
        inner, done = [], place.inner_start
        for child in element:
            inner += [(False, self._xml[done : self._places[child].start]), *self._pieces(child)]
            done = self._places[child].end
        inner.append((False, self._xml[done : place.inner_end]))
        opening, closing = self._tags(element)
        if element.tag not in _INSERTIONS:
            return [(False, opening + "".join(xml for _, xml in inner) + closing)]
        # Insertions do not nest, so another author's is closed before a new one and opened again after it.
        pieces: list[tuple[bool, str]] = []
        for is_new, group in groupby(inner, key=lambda piece: piece[0]):
            xml = "".join(xml for _, xml in group)
            if is_new or not xml.strip():
                pieces.append((False, xml))
            else:
                pieces.append((False, (self._renumbered(opening) if pieces else opening) + xml + closing))
        return pieces

    def _tags(self, element: Element) -> tuple[str, str]:
        place = self._places[element]
        return self._xml[place.start : place.inner_start], self._xml[place.inner_end : place.end]

    def _renumbered(self, xml: str) -> str:
        return _ID.sub(lambda match: f'{match[1]}"{next(self._ids)}"', xml)

    def _run(self, run: Element) -> list[tuple[bool, str]]:
        """The run as several that look alike: kept, deleted and inserted."""
        prefix = f"{run.prefix}:" if run.prefix else ""
        look = "".join(map(self._revised, run.iterchildren(W + "rPr")))
        content = [piece for child in run if child.tag != W + "rPr" for piece in self._content(child, prefix)]
        opening, closing = self._tags(run)
        pieces: list[tuple[bool, str]] = []
        for change, group in groupby(content, key=lambda piece: piece[0]):
            # A tracked change of format has an id, which its copies must not repeat.
            xml = opening + (self._renumbered(look) if pieces else look) + "".join(xml for _, xml in group) + closing
            pieces.append((change == "ins", self._change(prefix, change, xml) if change else xml))
        return pieces

    def _content(self, child: Element, prefix: str) -> Iterator[tuple[str, str]]:
        """A run's child in pieces, each with "del", "ins" or no change."""
        if child not in self._struck:
            yield "", self._revised(child)
            return
        struck, text = self._struck[child], child.text or ""
        if child.tag != W + "t":
            yield "del", self._revised(child)
            yield from [("ins", _text(f"{prefix}t", struck[0]))] if struck[0] else []
            return
        for is_struck, group in groupby(range(len(text)), key=struck.__contains__):
            offsets = list(group)
            words = text[offsets[0] : offsets[-1] + 1]
            yield ("del", _text(f"{prefix}delText", words)) if is_struck else ("", _text(f"{prefix}t", words))
            if inserted := "".join(struck.get(offset, "") for offset in offsets):
                yield "ins", _text(f"{prefix}t", inserted)

    def _change(self, prefix: str, kind: str, xml: str) -> str:
        # An attribute needs a prefix even where elements have none.
        declared, own = ("", prefix) if prefix else (f' xmlns:w="{W[1:-1]}"', "w:")
        said = f'{own}id="{next(self._ids)}" {own}author="{AUTHOR}" {own}date="{self._date}"'
        return f"<{prefix}{kind}{declared} {said}>{xml}</{prefix}{kind}>"


def _text(tag: str, words: str) -> str:
    return f'<{tag} xml:space="preserve">{escape(words, quote=False)}</{tag}>'
