"""The names of columns, where they take several rows or one is used twice."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from findings.evidence.readers.cells import is_number, is_word

_MAX_SUBHEADERS = 3
Cells = Sequence[Any]


def numeric_columns(body: list[Cells]) -> set[int]:
    columns = enumerate(zip_longest(*body, fillvalue=""))
    return {place for place, column in columns if any(map(is_number, column))}


def count_subheaders(header: Cells, body: list[Cells]) -> int:
    """How many of the first rows go on naming the columns.

    A row does only while the names above it leave columns of numbers alike or unnamed, and it has words for those.
    """
    numeric = numeric_columns(body) - {0}
    rows = [header]
    for cells in body[:_MAX_SUBHEADERS]:
        names = dict(enumerate(joined(rows)))
        counts = Counter(names.values())
        unclear = [place for place in numeric if not names.get(place) or counts[names[place]] > 1]
        if not unclear:
            break
        if any(map(is_number, cells)) or not all(place < len(cells) and is_word(cells[place]) for place in unclear):
            return 0
        rows.append(cells)
    taken, names_given = len(rows) - 1, [name for name in joined(rows) if name]
    if not taken or len(set(names_given)) < len(names_given):
        return 0
    return taken + (taken < len(body) - 1 and _names_the_index(body[taken], joined(rows)))


def _names_the_index(cells: Cells, names: list[str]) -> bool:
    """pandas gives the names of the first columns a line of their own."""
    filled = [place for place, cell in enumerate(cells) if cell != ""]
    is_empty = [name == "" for name in names]
    return cells[-1] == "" and all(place < len(names) and is_empty[place] and is_word(cells[place]) for place in filled)


def joined(rows: Sequence[Cells]) -> list[str]:
    """Each column's words, from the top. A heading with words below it spans the empty cells to its right."""
    names, above = [], [""] * len(rows)
    for column in zip_longest(*rows, fillvalue=""):
        words = list(map(str, column))
        first = next((level for level, word in enumerate(words) if word), 0)
        above = above[:first] + words[first:]
        names.append(" ".join(filter(None, above)))
        above = [*above[:-1], ""] if sum(map(bool, above)) > 1 else [""] * len(rows)
    return names


def numbered(names: list[str]) -> list[str]:
    """No column keeps a name that is used twice, so that none is picked by accident."""
    counts, seen = Counter(names), Counter[str]()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(f"{name}_{seen[name]}" if counts[name] > 1 else name)
    return distinct


def mixes_words_and_numbers(column: Cells) -> bool:
    """Whether words come after a number, as in the `value` of a list of facts. Words above it are then no heading."""
    first = next((place for place, cell in enumerate(column) if is_number(cell)), len(column))
    return any(is_word(cell) and cell[0].isalpha() for cell in column[first:])
