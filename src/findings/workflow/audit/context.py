"""Where a number stands, in words by which a reader can find it."""

from collections.abc import Iterable

from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript, Passage, grids_in

_CAPTION_LENGTH = 70
_BEFORE, _AFTER = 70, 40


def table_names(paper: Manuscript) -> dict[Passage, str]:
    names: dict[Passage, str] = {}
    taken: set[str] = set()
    for number, grid in enumerate(grids_in([*paper.abstract, *paper.blocks]), 1):
        caption = " ".join(grid.caption.text.value.split()) if grid.caption else ""
        name = caption[:_CAPTION_LENGTH] + "…" * (len(caption) > _CAPTION_LENGTH)
        name = name or f"Table {number}"
        name += f" ({number})" * (name in taken)
        taken.add(name)
        names |= {cell: name for row in grid.rows for cell in row}
    return names


def context_of(mention: Mention, headed: Iterable[str]) -> str:
    if headings := [" ".join(heading.split()) for heading in dict.fromkeys(headed) if heading.strip()]:
        return " · ".join(heading[:_CAPTION_LENGTH] for heading in headings)
    return mention.among_words(_BEFORE, _AFTER)
