"""What a paper's look tells and its markup need not: its title, authors, abstract, headings and captions."""

import re
from collections.abc import Container, Iterator

from findings.manuscript.model import Grid, Manuscript, Passage, Piece, Prose, SectionTitle
from findings.manuscript.plain.citations import CAPTION, REFERENCES, mark_citations
from findings.manuscript.plain.marking import mark_as_name
from findings.record.words import ABSTRACT_TITLES

_NUMBER = re.compile(r"(?:[A-Z]\.?)?\d{1,2}(?:\.\d{1,2})*(?:[.)]\s+|\s+(?=[A-Z]))")
_ABSTRACT = re.compile("|".join(ABSTRACT_TITLES), re.IGNORECASE)
_OPENING = re.compile("abstract|introduction", re.IGNORECASE)
_RUN_IN_ABSTRACT = re.compile(r"abstract\s*[.:—–]\s*\S", re.IGNORECASE)
_AFTER_ABSTRACT = re.compile(r"key\s?words?\b|index terms\b|JEL\b|introduction$", re.IGNORECASE)
_USUAL_HEADING = re.compile(
    rf"{_ABSTRACT.pattern}|{REFERENCES.pattern}|introduction|background|(?:materials and )?methods?|results"
    r"|(?:results and |general )?discussion|conclusions?|acknowledge?ments?|appendix|tables|figures|figure legends",
    re.IGNORECASE,
)
_BYLINE = re.compile(r"\s*(?:authors?:|by\b)\s*", re.IGNORECASE)
_BETWEEN_AUTHORS = re.compile(r"[,;&·]|\band\b")
_DEGREE = re.compile(r"(?:[A-Z][a-z]{0,2}\.?){1,4}")
_PERSON = re.compile(r"(?:[^\W\d_a-z][^\W\d_]*[.'’-]*\s*|(?:van|von|de[rnl]?|d[aiu]|l[ae])\s+){2,6}")
_LONGEST_HEADING = 120
_LONGEST_TITLE = 300
_UNSTYLED_DEPTH = 9


def passages_of(blocks: list[Piece]) -> Iterator[Passage]:
    return Manuscript([], blocks).passages()


def arrange(manuscript: Manuscript, captions: Container[Passage] = ()) -> None:
    """Fill in what the reader did not find marked as such. `captions` are passages that are styled as a table's."""
    blocks = _with_captions(manuscript.blocks, captions)
    manuscript.blocks = [_heading_from(block) or block for block in blocks]
    _take_title(manuscript)
    section = ""
    for block in manuscript.blocks:
        if isinstance(block, SectionTitle):
            section = _unnumbered(block.passage)
            if number := _NUMBER.match(block.passage.text.value):
                mark_as_name(block.passage, 0, number.end())
        for passage in passages_of([block]):
            passage.section = section
    if not manuscript.abstract:
        _take_abstract(manuscript)
    for passage in passages_of(manuscript.abstract):
        passage.section = "Abstract"
    mark_citations(manuscript)


def _unnumbered(heading: Passage) -> str:
    number = _NUMBER.match(heading.text.value)
    return heading.text.value[number.end() if number else 0 :].rstrip(":. ")


def _heading_from(block: Piece) -> SectionTitle | None:
    """A short line in bold, or one that says only "Results", is a heading."""
    if not isinstance(block, Prose) or not 0 < len(words := block.passage.text.value) <= _LONGEST_HEADING:
        return None
    if _USUAL_HEADING.fullmatch(_unnumbered(block.passage)):
        return SectionTitle(block.passage, 1, "", block.passage.text.range())
    is_bold = sum(mark.end - mark.start for mark, _ in block.passage.walk() if mark.kind == "strong") == len(words)
    if is_bold and not words.endswith(".") and not CAPTION.match(words):
        return SectionTitle(block.passage, _UNSTYLED_DEPTH, "", block.passage.text.range())
    return None


def _words(block: Piece | None) -> str:
    return block.passage.text.value if isinstance(block, Prose | SectionTitle) else ""


def _with_captions(blocks: list[Piece], styled: Container[Passage]) -> list[Piece]:
    """A table takes the caption on the side where most of the paper's tables have theirs, or else on the other."""
    rest = dict(enumerate(blocks))
    grids = {at: block for at, block in rest.items() if isinstance(block, Grid) and not block.caption}

    def caption_at(at: int, side: int) -> int | None:
        near = at + side
        if found := CAPTION.match(_words(block := rest.get(near))):
            return near if found["table"] else None
        if isinstance(block, Prose) and block.passage in styled:
            return near
        # As the APA has it: "Table 1" on one line, and the title on the next.
        label = CAPTION.fullmatch(_words(rest.get(near - 1)))
        return near if side < 0 and label and label["table"] and _words(rest.get(near)) else None

    for side in sorted((-1, 1), key=lambda side: -sum(caption_at(at, side) is not None for at in grids)):
        for at, grid in grids.items():
            if not grid.caption and (near := caption_at(at, side)) is not None:
                grid.caption = next(passages_of([rest.pop(near)]))
    return list(rest.values())


def _opens_with_title(blocks: list[Piece]) -> bool:
    """A heading above all others is the title, and so is a line that comes before the abstract."""
    first = blocks[0] if blocks else None
    if not isinstance(first, Prose | SectionTitle) or _USUAL_HEADING.fullmatch(_unnumbered(first.passage)):
        return False
    headings = [block for block in blocks[1:] if isinstance(block, SectionTitle)]
    depth = first.depth if isinstance(first, SectionTitle) else _UNSTYLED_DEPTH
    if depth < min((heading.depth for heading in headings), default=_UNSTYLED_DEPTH):
        return not _NUMBER.match(_words(first))
    usual = next(filter(_USUAL_HEADING.fullmatch, (_unnumbered(heading.passage) for heading in headings)), "")
    is_line = 0 < len(_words(first)) <= _LONGEST_TITLE and not _words(first).endswith(".")
    return is_line and bool(_OPENING.fullmatch(usual))


def _take_title(manuscript: Manuscript) -> None:
    blocks = manuscript.blocks
    if not manuscript.title and _opens_with_title(blocks):
        manuscript.title = next(passages_of([blocks.pop(0)]))
    if manuscript.title and not manuscript.authors and blocks and isinstance(blocks[0], Prose):
        names = authors_in(blocks[0].passage)
        is_byline = len(names) > 1 or _BYLINE.match(_words(blocks[0]))
        manuscript.authors = names if is_byline and all(map(_PERSON.fullmatch, names)) else []


def authors_in(byline: Passage) -> list[str]:
    """The names on its first line, without degrees and the marks of affiliations."""
    letters = list(byline.text.value[:2_000])
    for mark, _ in byline.walk():
        if mark.kind in ("raised", "break"):
            letters[mark.start : mark.end] = ("\n" if mark.kind == "break" else ",") * (mark.end - mark.start)
    line = "".join(letters).partition("\n")[0]
    line = line[label.end() :] if (label := _BYLINE.match(line)) else line
    names = [" ".join(re.sub(r"[\d*†‡§¹²³⁰-⁹]", "", name).split()) for name in _BETWEEN_AUTHORS.split(line)]
    return [name for name in names if name and not _DEGREE.fullmatch(name)]


def _take_abstract(manuscript: Manuscript) -> None:
    blocks = manuscript.blocks
    for at, block in enumerate(blocks):
        if isinstance(block, Prose) and _RUN_IN_ABSTRACT.match(_words(block)):
            manuscript.abstract = [blocks.pop(at)]
            return
        if not isinstance(block, SectionTitle):
            continue
        if _ABSTRACT.fullmatch(title := _unnumbered(block.passage)):
            end = next((end for end in range(at + 1, len(blocks)) if _ends_abstract(blocks, at, end)), len(blocks))
            manuscript.abstract = blocks[at + 1 : end]
            del blocks[at:end]
            return
        if _USUAL_HEADING.fullmatch(title):
            # A later "Summary" is no abstract.
            return


def _ends_abstract(blocks: list[Piece], start: int, at: int) -> bool:
    heading, block = blocks[start], blocks[at]
    assert isinstance(heading, SectionTitle)
    if _AFTER_ABSTRACT.match(_words(block)):
        return True
    # It has subheadings only if it opens with one.
    is_structured = isinstance(blocks[start + 1], SectionTitle)
    return isinstance(block, SectionTitle) and (block.depth <= heading.depth or not is_structured)
