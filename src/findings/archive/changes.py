"""What changed between two versions of a document."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from findings.kernel.account import Line, account
from findings.record.correction import Change
from findings.record.document import Document
from findings.record.statements import EDITION

Pair = tuple[Line | None, Line | None]

_REACH = 40
"""How many lines ahead a line's successor is looked for."""
_ALIKE = 0.45


def compare(old: Document, new: Document) -> list[Change]:
    changes = []
    for before, after in zip(account(old, EDITION), account(new, EDITION), strict=True):
        for was, now in differing(before, after):
            place = now or was
            assert place
            changes.append(
                Change(
                    place.kind, place.where, now.anchor if now else "", was.text if was else "", now.text if now else ""
                )
            )
    return changes


def differing(old: list[Line], new: list[Line]) -> Iterator[Pair]:
    """Each line that went or came, with the one in its place if that is like it; and each that is set otherwise."""
    for was, now in _paired(old, new):
        if was != now:
            yield was, now
        if was and now and was.setting != now.setting:
            first, second = (
                Line("layout", f"“{opening(line.text)}” is {line.setting}", now.where, now.anchor)
                for line in (was, now)
            )
            yield first, second


def _paired(old: list[Line], new: list[Line]) -> Iterator[Pair]:
    if old == new:
        yield from zip(old, new, strict=True)
        return
    for operation, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        if operation == "equal":
            yield from zip(old[i:j], new[k:m], strict=True)
            continue
        sorts: dict[tuple[str, str], tuple[list[Line], list[Line]]] = {}
        for side, lines in enumerate((old[i:j], new[k:m])):
            for line in lines:
                sorts.setdefault(_sort(line), ([], []))[side].append(line)
        for gone, come in sorts.values():
            yield from _by_likeness(gone, come)


def _sort(line: Line) -> tuple[str, str]:
    """A claim, or a part of the head such as the tier, is only ever set against itself, and a row against a row."""
    if line.kind == "claim" or line.anchor == "top":
        return line.kind, line.where
    return line.kind, "row" if line.passage and line.passage.is_row else ""


def _by_likeness(gone: list[Line], come: list[Line]) -> Iterator[Pair]:
    words, done, waiting = [_words(line) for line in come], 0, list[Line]()
    for was in gone:
        own = _words(was)
        scores = [2 * len(own & other) / (len(own) + len(other) or 1) for other in words[done : done + _REACH]]
        if max(scores, default=0) < _ALIKE:
            waiting.append(was)
            continue
        at = done + scores.index(max(scores))
        yield from _unlike(waiting, come[done:at])
        yield was, come[at]
        done, waiting = at + 1, []
    yield from _unlike(waiting, come[done:])


def _words(line: Line) -> set[str]:
    return set(re.findall(r"\w+(?:\.\w+)*", line.text.casefold()))


def _unlike(gone: list[Line], come: list[Line]) -> Iterator[Pair]:
    """Lines with few words in common are a pair only where one for one they stand in the same place."""
    places = [[(line.where, line.anchor, line.setting) for line in lines] for lines in (gone, come)]
    if gone and places[0] == places[1] and gone[0].kind in ("sentence", "claim", "number"):
        yield from zip(gone, come, strict=True)
    else:
        yield from [*zip_longest(gone, ()), *zip_longest((), come)]


def opening(text: str) -> str:
    words = text.split()
    return " ".join(words[:6]) + "…" * (len(words) > 6)
