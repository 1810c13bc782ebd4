"""New values for numbers in a Word document, as tracked changes."""

from collections import defaultdict
from datetime import UTC, datetime

from findings.base.snapshot import Snapshot
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.manuscript.word.archive import MC, Element, W, WordArchive
from findings.manuscript.word.differences import as_spelled, differences
from findings.manuscript.word.parts import WordPart
from findings.manuscript.word.tracking import Struck, Tracker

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
            for copy in (element, *_fallbacks(element)):
                struck[part][copy][offset] = inserted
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
            if not isinstance(part, WordPart) or not _is_utf8(part) or not (origin := part.origin(offset)):
                return None
            characters.append((*origin, as_spelled(revision, mention) if at == revision.end - 1 else ""))
    return characters


def _is_utf8(part: WordPart) -> bool:
    return (part.root.getroottree().docinfo.encoding or "").upper() == "UTF-8"


def _fallbacks(element: Element) -> list[Element]:
    """A text box is stored twice, and some programs show the second copy."""
    copies = []
    for choice in element.iterancestors(MC + "Choice"):
        own = list(choice.iter(str(element.tag)))
        for other in choice.itersiblings():
            theirs = list(other.iter(str(element.tag)))
            if [each.text for each in own] == [each.text for each in theirs]:
                copies.append(theirs[own.index(element)])
    return copies


def _unused_id(manuscript: Manuscript) -> int:
    """Changes, bookmarks and comments share one series across the parts."""
    roots = [source.root for source in manuscript.sources if isinstance(source, WordPart)]
    ids = (element.get(W + "id", "") for root in roots for element in root.iter())
    return 1 + max((int(each) for each in ids if each.isdecimal() and len(each) < 10), default=0)
