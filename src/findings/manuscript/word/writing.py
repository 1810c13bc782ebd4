"""New values for numbers in a Word document, as tracked changes."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime

from findings.base.snapshot import Snapshot
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.manuscript.plain.differences import as_spelled, differences
from findings.manuscript.word.archive import MC, Element, W, WordArchive
from findings.manuscript.word.parts import WordPart
from findings.manuscript.word.tracking import Struck, Tracker
from findings.manuscript.word.visible import spelling

Character = tuple[Element, int, str]
"""One to delete: its element, its place there, and what is inserted after it."""


def can_rewrite(mention: Mention, new: str) -> bool:
    """Not in an equation, whose changes LibreOffice does not show, nor in a field that Word would compute again."""
    return _characters(mention, new) is not None


def rewritten(snapshot: Snapshot, manuscript: Manuscript, changes: list[tuple[Mention, str]]) -> dict[str, bytes]:
    """The document's new bytes by its path; nothing if no number changes. Each change must be possible."""
    struck: dict[WordPart, Struck] = defaultdict(lambda: defaultdict(dict))
    for mention, new in changes:
        part, characters = mention.range.in_source()[0], _characters(mention, new)
        assert isinstance(part, WordPart)
        assert characters is not None
        for element, offset, inserted in characters:
            for copy, at in ((element, offset), *_fallbacks(element, offset)):
                struck[part][copy][at] = inserted
    if not struck:
        return {}
    path = manuscript.sources[0].shown
    archive = WordArchive(snapshot, path)
    tracker = Tracker(_unused_id(manuscript), datetime.now(UTC))
    parts = {part.part: tracker.tracked(archive.content(part.part), part.root, struck[part]) for part in struck}
    return {path: archive.replaced(parts)}


def _characters(mention: Mention, new: str) -> list[Character] | None:
    characters = []
    for revision in differences(mention, new):
        for at in range(revision.start, revision.end):
            part, offset, _ = mention.passage.text.range(at, at + 1).in_source()
            if not isinstance(part, WordPart) or not _is_utf8(part) or not (origin := part.spelled_at(offset)):
                return None
            characters.append((*origin, as_spelled(revision, mention) if at == revision.end - 1 else ""))
    return characters


def _is_utf8(part: WordPart) -> bool:
    return (part.root.getroottree().docinfo.encoding or "").upper() == "UTF-8"


def _fallbacks(element: Element, offset: int) -> Iterator[tuple[Element, int]]:
    """A text box is stored twice, and some programs show the second copy."""
    for choice in element.iterancestors(MC + "Choice"):
        words, places = _spelled_in(choice)
        for their_words, their_places in map(_spelled_in, choice.itersiblings()):
            if their_words == words:
                yield their_places[places.index((element, offset))]


def _spelled_in(parent: Element) -> tuple[str, list[tuple[Element, int]]]:
    """Its characters, and the place of each."""
    spelled = [(child, spelling(child)) for run in parent.iter(W + "r") for child in run]
    return "".join(text for _, text in spelled), [(child, at) for child, text in spelled for at in range(len(text))]


def _unused_id(manuscript: Manuscript) -> int:
    """Changes, bookmarks and comments share one series across the parts."""
    roots = [source.root for source in manuscript.sources if isinstance(source, WordPart)]
    ids = (element.get(W + "id", "") for root in roots for element in root.iter())
    return 1 + max((int(each) for each in ids if each.isdecimal() and len(each) < 10), default=0)
