"""Figures, tables and equations that a correction only gave other numbers."""

import re
from copy import deepcopy

from findings.archive.revision import Reworded
from findings.record.document import Document
from findings.record.nodes import CrossReference, find, plain
from findings.record.words import listed

_NUMBERED = re.compile(r"(Figure|Table|Equation|Section)\xa0[\d.]+")


def with_later_numbers(old: Document, new: Document) -> tuple[Document, dict[str, str]]:
    """`old` with its references numbered as `new` has them, so that they alone change no sentence; and which moved."""
    before, after = _names(old), _names(new)
    if not (moved := {key: after[key] for key, name in before.items() if after.get(key, name) != name}):
        return old, {}
    old = deepcopy(old)
    for reference in find(old.prose, CrossReference):
        if (named := _NUMBERED.fullmatch(plain(reference.children))) and (reference.target, named[1]) in moved:
            reference.children = [moved[reference.target, named[1]]]
    return old, {before[key].replace("\xa0", " "): name.replace("\xa0", " ") for key, name in moved.items()}


def renumbering(moved: dict[str, str]) -> list[Reworded]:
    said = listed([f"{before} is now {after}" for before, after in moved.items()])
    return [Reworded("Renumbered", [f"{said}."])] if moved else []


def _names(document: Document) -> dict[tuple[str, str], str]:
    """By target and noun."""
    named = ((each.target, _NUMBERED.fullmatch(plain(each.children))) for each in find(document.prose, CrossReference))
    return {(target, name[1]): name[0] for target, name in named if name}
