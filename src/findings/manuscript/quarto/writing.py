"""New values for numbers in Markdown files, whose other bytes stay as they are."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from findings.base.snapshot import Snapshot
from findings.manuscript.markdown.ruled_tables import RuledCell
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.manuscript.plain.differences import as_spelled, differences
from findings.manuscript.quarto.reader import MAX_FILE_BYTES
from findings.manuscript.quarto.words import Worded
from findings.manuscript.tex import to_tex
from findings.manuscript.text import Range, Revision, Source

Slot = tuple[int, int]
"""A cell's part of a line in the file, whose width holds a ruled table's columns in place."""


def can_rewrite(mention: Mention, new: str) -> bool:
    """Not if markup stands between its digits, or it would outgrow its column in a table that is ruled by hand."""
    if (revisions := _revisions(mention, new)) is None:
        return False
    if (growth := _growth(revisions)) <= 0 or not (slot := _slot(mention)):
        return True
    written = mention.range.in_source()[0].value[slot[0] : slot[1]]
    # The other numbers there may grow too.
    return growth * len(re.findall(r"\d[\d.,]*", written)) < len(written) - len(written.strip())


def rewritten(snapshot: Snapshot, manuscript: Manuscript, changes: list[tuple[Mention, str]]) -> dict[str, bytes]:
    """The new bytes of each file that changes, by its path. Each change must be possible."""
    revised: dict[Source, list[Revision]] = defaultdict(list)
    grown: Counter[tuple[Source, Slot]] = Counter()
    for mention, new in dict(changes).items():
        source, revisions = mention.range.in_source()[0], _revisions(mention, new)
        assert revisions is not None
        revised[source] += revisions
        if slot := _slot(mention):
            grown[source, slot] += _growth(revisions)
    for (source, slot), growth in grown.items():
        revised[source] += _padding(source, slot, growth)
    return {
        source.shown: _applied(snapshot.read(source.shown, MAX_FILE_BYTES), revised[source])
        for source in manuscript.sources
        if revised[source]
    }


def _layers(place: Range) -> Iterator[Range]:
    """The same characters in each text on the way to the file."""
    while place.text.parent:
        yield place
        place = place.text.parent.range(*place.text.in_parent(place.start, place.end))


def _revisions(mention: Mention, new: str) -> list[Revision] | None:
    """Of the file."""
    revisions = []
    for revision in differences(mention, new):
        place, spelled = mention.passage.text.range(revision.start, revision.end), as_spelled(revision, mention)
        source, start, end = place.in_source()
        if any(isinstance(x.text, Worded) and any(x.start in tex for tex in x.text.formulas) for x in _layers(place)):
            spelled = to_tex(spelled).replace("\u2009", r"\,")
            spelled = spelled.replace("{,}", ",") if re.search(r"\d,\d", source.value[start:end]) else spelled
            spelled = f"{{{spelled}}}" if source.value[start - 1] == "^" and len(spelled) > 1 else spelled
        if not (fix := place.fix(spelled, is_safe=False)):
            return None
        revisions.append(Revision(start, end, fix.replacement))
    return revisions


def _growth(revisions: list[Revision]) -> int:
    return sum(len(revision.replacement or "") - (revision.end - revision.start) for revision in revisions)


def _slot(mention: Mention) -> Slot | None:
    """None also where nothing follows on the line."""
    for place in _layers(mention.range):
        if isinstance(cell := place.text, RuledCell) and cell.parent:
            at = cell.in_parent(place.start, place.end)[0]
            source, start, end = cell.parent.range(*max(slot for slot in cell.slots if slot[0] <= at)).in_source()
            return None if source.value[end : end + 1] in ("", "\n") else (start, end)
    return None


def _padding(source: Source, slot: Slot, growth: int) -> list[Revision]:
    """Give or take spaces after the cell's words; take those before them only when one is left after."""
    (start, end), written = slot, source.value[slot[0] : slot[1]]
    if growth <= 0:
        return [Revision(end, end, " " * -growth)] if growth else []
    after = min(growth, max(0, len(written) - len(written.rstrip()) - 1))
    before = min(growth - after, len(written) - len(written.lstrip()))
    after = growth - before
    return [Revision(at, at + count, "") for at, count in ((start, before), (end - after, after)) if count]


def _applied(data: bytes, revisions: list[Revision]) -> bytes:
    """Offsets count neither a byte order mark nor the CR of a CRLF, and the file keeps both."""
    text, pieces, done = data.decode(), [], 0
    uncounted = iter([match.start() for match in re.finditer("\\A\ufeff|(?<=\r)\n", text)])
    following, shift = next(uncounted, None), 0
    for revision in sorted(revisions, key=lambda revision: (revision.start, revision.end)):
        while following is not None and following <= revision.start + shift:
            following, shift = next(uncounted, None), shift + 1
        pieces += [text[done : revision.start + shift], revision.replacement or ""]
        done = revision.end + shift
    return "".join([*pieces, text[done:]]).encode()
