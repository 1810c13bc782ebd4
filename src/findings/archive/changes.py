"""What changed between two versions of a document."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import get_args

from findings.kernel.account import Line, account
from findings.record.correction import Change
from findings.record.document import Document, Enumeration, Topic
from findings.record.statements import EDITION

Pair = tuple[Line | None, Line | None]

_REACH = 40
"""How many lines ahead a line's successor is looked for."""
_ALIKE = 0.45
OUTSIDE_THE_TEXT = {"top", "reproduce", "checked", "terms", "references", *get_args(Topic), *get_args(Enumeration)}


def line_of(pair: Pair) -> Line:
    """The later, if there is one."""
    line = pair[1] or pair[0]
    assert line
    return line


def texts_of(pair: Pair) -> tuple[str, str]:
    return (pair[0].text if pair[0] else "", pair[1].text if pair[1] else "")


def compare(old: Document, new: Document) -> list[Change]:
    parts = zip(account(old, EDITION), account(new, EDITION), strict=True)
    return [
        Change(line_of(pair).kind, line_of(pair).where, pair[1].anchor if pair[1] else "", *texts_of(pair))
        for before, after in parts
        for pair in differing(before, after)
    ]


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
    """A claim, or a part such as the tier or the objection, is set only against itself, and a row against a row."""
    if line.kind == "claim" or line.anchor in OUTSIDE_THE_TEXT:
        return line.kind, line.where
    return line.kind, "row" * line.is_row


def _by_likeness(gone: list[Line], come: list[Line]) -> Iterator[Pair]:
    """Two lines are a pair if each is the most like the other, of those that are near."""
    old, new, done, waiting = [_words(line) for line in gone], [_words(line) for line in come], 0, list[Line]()
    for place, was in enumerate(gone):
        scores = [_likeness(old[place], words) for words in new[done : done + _REACH]]
        best = max(scores, default=0)
        at = done + scores.index(best) if scores else done
        if best < _ALIKE or any(_likeness(words, new[at]) > best for words in old[place + 1 : place + _REACH]):
            waiting.append(was)
            continue
        yield from _unlike(waiting, come[done:at])
        yield was, come[at]
        done, waiting = at + 1, []
    yield from _unlike(waiting, come[done:])


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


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
