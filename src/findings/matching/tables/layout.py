"""Which cells of a table are values, and which words head each."""

import re
from collections.abc import Mapping

from findings.manuscript.model import Grid, Passage
from findings.matching.places import GridAt, Place
from findings.matching.words import initials, words_of

_CAPTION, _SECTION, _WITHIN_CELL, _HEADING, _INITIALS = 0.36, 0.6, 0.6, 0.95, 0.5
"""How strongly the words of each speak for a value."""
_MOST_LABEL_COLUMNS = 3
_LONGEST_VALUE = 90


def _is_value(cell: Passage, places: list[Place]) -> bool:
    text = cell.text.value.strip()
    is_bare = sum(map(str.isalpha, text)) <= 3 * len(places) + 1
    return bool(places) and (
        is_bare or bool(re.match(r"[-−+≈<$]?\.?\d|.{0,30}[=:<]", text) and len(text) < _LONGEST_VALUE * len(places))
    )


def lay_out(table: int, grid: Grid, within: Mapping[Passage, list[Place]]) -> None:
    header_rows = _header_rows(grid, within)
    headers = _headers(grid.rows[:header_rows])
    labelling = _label_columns(grid.rows[header_rows:], within)
    caption = grid.caption.text.value[:600] if grid.caption else ""
    for place in (place for row in grid.rows for cell in row for place in within.get(cell, ())):
        place.is_label = True
    carried, section = dict[int, str](), ""
    for number, row in enumerate(grid.rows[header_rows:], header_rows):
        filled = list(dict.fromkeys(cell for cell in row if cell.text.value.strip()))
        if len(filled) == 1 and len(row) > 1 and (filled[0] is row[0] or row.count(filled[0]) > 1):
            section = filled[0].text.value
            continue
        labels = []
        for column, cell in enumerate(row):
            text = cell.text.value.strip()
            if column < labelling:
                # A long label is often broken by hand over the rows of its group.
                goes_on = text.startswith(("(", "-")) and _is_sparse(grid.rows[header_rows:], column)
                carried[column] = f"{carried.get(column, '')} {text}" if goes_on else text or carried.get(column, "")
                is_bare = not any(map(str.isalpha, carried[column]))
                labels.append(f"{headers.get(column, '')} {carried[column]}" if is_bare else carried[column])
            elif len(text) < 25 and not _is_value(cell, within.get(cell, [])):
                labels.append(text)
        label = " ; ".join(labels)
        for column, cell in enumerate(row):
            places = within.get(cell, [])
            for order, place in enumerate(places):
                if place.at:
                    continue
                header = headers.get(column, "")
                place.hear(words_of(caption), _CAPTION)
                place.hear(words_of(section), _SECTION)
                place.hear([word for word, _ in initials(f"{label} ; {header}")], _INITIALS)
                place.row_words, place.column_words = words_of(label), words_of(header)
                place.hear(place.row_words + place.column_words, _HEADING)
                place.headings = tuple(dict.fromkeys(filter(None, [*labels, *header.split(" ; ")])))
                if column >= labelling and _is_value(cell, places):
                    place.at, place.is_label = GridAt(table, number, (column, order)), False
                    place.hear([word for word in words_of(cell.text.value) if word.isalpha()], _WITHIN_CELL)
                    place.hear([f"#{order}"] * (len(places) > 1), _WITHIN_CELL)


def _header_rows(grid: Grid, within: Mapping[Passage, list[Place]]) -> int:
    count = grid.header_rows
    while count < min(3, len(grid.rows) - 1):
        row = grid.rows[count]
        is_section = count and len({cell for cell in row if cell.text.value.strip()}) < 2
        if (
            is_section
            or any(_is_value(cell, within.get(cell, [])) for cell in row[1:])
            or (count and row[0].text.value.strip() and row[0] is not grid.rows[count - 1][0])
        ):
            break
        count += 1
    return count


def _headers(rows: list[list[Passage]]) -> dict[int, str]:
    headers: dict[int, list[str]] = {}
    for number, row in enumerate(rows):
        spanning = ""
        for column, cell in enumerate(row):
            # Where a format cannot merge cells, a heading over several columns is followed by empty ones.
            text = cell.text.value.strip() or (spanning if number < len(rows) - 1 or len(rows) == 1 else "")
            spanning = text if column else ""
            headers.setdefault(column, []).append(text)
    return {column: " ; ".join(dict.fromkeys(texts)) for column, texts in headers.items()}


def _is_sparse(rows: list[list[Passage]], column: int) -> bool:
    return sum(column < len(row) and not row[column].text.value.strip() for row in rows) >= len(rows) / 5


def _label_columns(rows: list[list[Passage]], within: Mapping[Passage, list[Place]]) -> int:
    """The first column says what a row is about, and so do the next if they hold words or a few repeated settings."""
    width = max(map(len, rows), default=0)
    for column in range(1, min(width, _MOST_LABEL_COLUMNS + 1)):
        cells = [
            row[column]
            for row in rows
            if column < len(row) and row[column] is not row[0] and row[column].text.value.strip()
        ]
        values = [cell.text.value.strip() for cell in cells if _is_value(cell, within.get(cell, []))]
        firsts = {row[0].text.value for row in rows if row}
        are_settings = (
            all(map(str.isdigit, values)) and len(set(values)) <= len(values) / 2.5 and len(firsts) < len(rows) * 0.7
        )
        # Or one that is written once for each group of rows, before the column that names them.
        after = [row[column + 1] for row in rows if column + 1 < len(row) and row[column + 1].text.value.strip()]
        is_before_words = sum(_is_value(cell, within.get(cell, [])) for cell in after) < len(after) / 3
        are_settings |= all(map(str.isdigit, values)) and is_before_words and _is_sparse(rows, column)
        if len(values) > len(cells) / 3 and not (are_settings and column < width - 1):
            return column
    return min(width - 1, _MOST_LABEL_COLUMNS + 1)
