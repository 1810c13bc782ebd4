"""Tables written in HTML."""

import re
from itertools import count, product

from findings.base.patterns import lazy
from findings.manuscript.markdown.ruled_tables import Lines, TableCells
from findings.manuscript.plain.grids import MAX_CELLS, MAX_COLUMNS
from findings.manuscript.text import Text

_OPENING = lazy(r"(?:<(?:div|center|figure)\b[^<>]*>\s*)*<table\b", re.IGNORECASE)
_PART = lazy(r"<(/?)(table|caption|thead|tbody|tfoot|tr|td|th)\b([^<>]*)>", re.IGNORECASE)


def html_lines(line: Lines, most: int) -> int:
    if not _OPENING.match(line(0)):
        return 0
    for at in range(most):
        if at and _OPENING.match(line(at)):
            return at
        if "</table" in line(at).lower():
            return at + 1
    # One that is never closed ends with its paragraph.
    return next(at for at in range(most + 1) if not line(at))


def _span(attributes: str, name: str, most: int) -> int:
    match = re.search(rf"""\b{name}\s*=\s*["']?([0-9]{{1,4}})""", attributes, re.IGNORECASE)
    return max(1, min(int(match[1]), most)) if match else 1


def html_cells(html: Text) -> tuple[TableCells, Text | None, Text]:
    """Its cells, its caption, and what follows it on its last line. End tags may be left out."""
    tags = list(_PART.finditer(html.value))
    height = max(1, [tag[1] + tag[2].lower() for tag in tags].count("tr"))
    rows: list[dict[int, Text]] = [{} for _ in range(height)]
    caption, row, column, in_head, first_of_body, room = None, -1, 0, False, height, MAX_CELLS
    for tag, end in zip(tags, [*(tag.start() for tag in tags[1:]), len(html.value)], strict=False):
        name, content = tag[1] + tag[2].lower(), html.slice(tag.end(), end).stripped()
        if name in ("thead", "/thead", "tbody"):
            in_head = name == "thead"
        elif name == "caption":
            caption = content
        elif name == "tr":
            row, column = row + 1, 0
        elif name in ("td", "th"):
            at = max(row, 0)
            first_of_body = min(first_of_body, at) if name == "td" and not in_head and content.value else first_of_body
            column = next(free for free in count(column) if free not in rows[at])
            down = _span(tag[3], "rowspan", height - at if room > 0 else 1)
            across = _span(tag[3], "colspan", MAX_COLUMNS if room > 0 else 1)
            room -= down * across
            for below, beside in product(range(at, at + down), range(column, column + across)):
                rows[below].setdefault(beside, content)
    cells = [[row.get(column) or html.slice(0, 0) for column in range(max(row) + 1)] for row in rows if row]
    rest = html.slice(tags[-1].end(), len(html.value)) if tags and tags[-1][1] else html.slice(0, 0)
    return TableCells(cells, first_of_body if first_of_body < len(cells) else 0), caption, rest
