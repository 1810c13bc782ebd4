"""Bold or underlined cells that are not the best of their line."""

import re
from collections import defaultdict
from collections.abc import Iterator

from findings.base.problems import Problem
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Grid, Manuscript, Passage, grids_in

_SAYS_BEST = re.compile(r"(?i)\b(?:best|highest|lowest|top)\b")
_SAYS_OTHERWISE = re.compile(r"(?i)signific|\bties?\b|\btied\b|within|excluding|second|runner|ours\b")
_Line = list[Mention]


def misplaced_emphasis(manuscript: Manuscript, mentions: list[Mention]) -> Iterator[Problem]:
    """Only where a caption says that a mark means the best, and most of the table's marks bear that out."""
    first = {mention.passage: mention for mention in reversed(mentions) if not mention.is_name}
    for grid in grids_in([*manuscript.abstract, *manuscript.blocks]):
        caption = grid.caption.text.value if grid.caption else ""
        if not _SAYS_BEST.search(caption) or _SAYS_OTHERWISE.search(caption):
            continue
        for kind in ("strong", "underlined"):
            ways = [
                [line for line in lines if len(line) > 2 and any(m.is_within(kind) for m in line)]
                for lines in _ways(grid, first)
            ]
            judged = [[(line, _misplaced(line, kind)) for line in lines] for lines in ways if lines]
            # The marks may go by column, by group of rows or by row. The reading that finds least fault is taken.
            best = min(judged, key=lambda lines: sum(bool(wrong) for _, wrong in lines) / len(lines), default=[])
            faults = [(line, wrong) for line, wrong in best if wrong]
            for line, wrong in faults if len(faults) <= len(best) / 2 else ():
                low, high = (extreme(line, key=lambda m: m.printed.value).printed.text for extreme in (min, max))
                message = f"{wrong.printed.text} is marked as the best, but its line runs from {low} to {high}"
                yield wrong.range.problem(
                    "not-the-best", message, "Move the mark, or say in the caption what it means.", "note"
                )


def _ways(grid: Grid, first: dict[Passage, Mention]) -> list[list[_Line]]:
    columns, grouped, rows = (defaultdict[object, _Line](list) for _ in range(3))
    group = ""
    for number, row in enumerate(grid.rows[grid.header_rows :]):
        is_section, has_two_labels = len(set(row)) == 1, len(row) > 2 and row[1] not in first
        group = row[0].text.value or group if is_section or has_two_labels else group
        for column, cell in enumerate(row):
            if column and cell is not row[column - 1] and (mention := first.get(cell)):
                columns[column].append(mention)
                grouped[column, group].append(mention)
                rows[number].append(mention)
    return [list(lines.values()) for lines in (columns, grouped, rows)]


def _misplaced(line: _Line, kind: str) -> Mention | None:
    values = [mention.printed.value for mention in line]
    heads = " ".join(line[0].passage.headings[-1:])
    extremes = [extreme(values) for extreme, arrow in ((min, "↑"), (max, "↓")) if arrow not in heads]
    return next((m for m in line if m.is_within(kind) and m.printed.value not in extremes), None)
