"""What changed between two versions of a document."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal

from findings.kernel.account import Line, account
from findings.record.correction import Change
from findings.record.document import Document
from findings.record.statements import EDITION


def compare(old: Document, new: Document) -> list[Change]:
    changes = []
    for before, after in zip(account(old, EDITION), account(new, EDITION), strict=True):
        for was, now in _paired(before, after):
            place = now or was
            assert place
            anchor = now.anchor if now else ""
            if was != now:
                changes.append(
                    Change(place.kind, place.where, anchor, was.text if was else "", now.text if now else "")
                )
            if was and now and was.setting != now.setting:
                said = [f"“{opening(line.text)}” is {line.setting}" for line in (was, now)]
                changes.append(Change("layout", place.where, anchor, *said))
    return changes


def _paired(old: list[Line], new: list[Line]) -> Iterator[tuple[Line | None, Line | None]]:
    """Each line with the one that took its place, which is of its own kind."""
    if old == new:
        yield from zip(old, new, strict=True)
        return
    for _, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
        for sort in dict.fromkeys(map(_sort, old[i:j] + new[k:m])):
            yield from zip_longest(*([line for line in lines if _sort(line) == sort] for lines in (old[i:j], new[k:m])))


def _sort(line: Line) -> tuple[str, str]:
    """A claim, or a part of the head such as the tier, is only ever set against itself."""
    return line.kind, line.where if line.kind == "claim" or line.anchor == "top" else ""


def opening(text: str) -> str:
    words = text.split()
    return " ".join(words[:6]) + "…" * (len(words) > 6)


def word_changes(before: str, after: str) -> list[tuple[Literal["same", "deleted", "inserted"], str]]:
    old, new = before.split(), after.split()
    pieces: list[tuple[Literal["same", "deleted", "inserted"], str]] = []
    for operation, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if operation == "equal":
            pieces.append(("same", " ".join(old[i:j])))
        else:
            pieces += [("deleted", " ".join(old[i:j])), ("inserted", " ".join(new[k:m]))]
    return [piece for piece in pieces if piece[1]]
