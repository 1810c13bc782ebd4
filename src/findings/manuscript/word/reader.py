"""A Word document to a manuscript."""

import re
from collections.abc import Iterator

from findings.base.problems import Problem
from findings.base.snapshot import Snapshot
from findings.manuscript.model import Footnote, Manuscript, Passage, Piece, Prose, SectionTitle
from findings.manuscript.plain.grids import fits, grid_of
from findings.manuscript.plain.marking import mark_as_name
from findings.manuscript.plain.outline import arrange, authors_in, passages_of
from findings.manuscript.word.archive import SAVE_AGAIN, Element, M, W, WordArchive
from findings.manuscript.word.parts import WordPart
from findings.manuscript.word.styles import WordStyles
from findings.manuscript.word.visible import Seen, WordParagraph, WordTable, WordViewer

_NAMING_STYLE = re.compile(r"bibliography|reference(?:s|list|item)?$|^toc\d|tableoffigures|affiliation|^date$")
_TITLE_STYLE = re.compile(r"(?:paper|article|manuscript)?title")
_ABSTRACT_STYLES = ("abstract", "abstracttext")
_CAPTION_STYLES = ("caption", "tablecaption", "tabletitle")
_AUTHOR_STYLE = re.compile(r"authors?(?:names?|list)?")
_EQUATION_NUMBER = re.compile(r"\((?:[A-Z]\.?)?\d{1,2}(?:\.\d{1,2})?[a-z]?\)\Z")


def read(snapshot: Snapshot, path: str) -> Manuscript:
    archive = WordArchive(snapshot, path)
    name, body = archive.body()
    related = archive.related(name)
    styles = WordStyles(archive.tree(related["styles"]) if "styles" in related else None)
    seen = (viewer := WordViewer(styles)).blocks(body)
    part = WordPart(path, name, body.getroottree().getroot(), viewer.paragraphs)
    reader = _WordReader(part, styles)
    manuscript = Manuscript([part], reader.blocks(seen))
    reader.take_front(manuscript)
    arrange(manuscript, reader.captions())
    manuscript.problems += _embedded(part, body, viewer.paragraphs)
    for kind in ("footnote", "endnote"):
        if name := related.get(f"{kind}s", ""):
            _add_notes(manuscript, kind, name, archive.tree(name), styles)
    return manuscript


def _embedded(part: WordPart, body: Element, paragraphs: list[WordParagraph]) -> Iterator[Problem]:
    """Files inside the document that show as tables or text, whose numbers would otherwise be missed unawares."""
    hint = "Paste it as ordinary text or as a Word table."
    for paragraph in paragraphs if body.find(".//{*}OLEObject") is not None else ():
        objects = paragraph.element.iterfind(f"{W}r/{W}object/{{*}}OLEObject")
        if any(each.get("ProgID", "").startswith("Excel.Sheet") for each in objects):
            message = "the numbers in this embedded workbook are not read"
            yield part.place(paragraph).problem("unsupported-markup", message, hint, "note")
    if body.find(f".//{W}altChunk") is not None:
        yield Problem(part.shown, None, "an imported file is not read", SAVE_AGAIN, "note", "unsupported-markup")


def _add_notes(manuscript: Manuscript, kind: str, name: str, root: Element, styles: WordStyles) -> None:
    """Only those that the text refers to: a note is deleted or hidden with its mark."""
    sections = {
        mark.argument: passage.section
        for passage in manuscript.passages()
        for mark, _ in passage.walk()
        if mark.kind == "footnote"
    }
    viewer = WordViewer(styles)
    notes = {label: viewer.blocks(note) for note in root if (label := f"{kind} {note.get(W + 'id')}") in sections}
    if not viewer.paragraphs:
        return
    part = WordPart(manuscript.sources[0].shown, name, root, viewer.paragraphs)
    manuscript.sources.append(part)
    for label, seen in notes.items():
        blocks = _WordReader(part, styles).blocks(seen)
        for passage in (passages := list(passages_of(blocks))):
            passage.section = sections[label]
        if passages:
            manuscript.blocks.append(Footnote(label, blocks, passages[0].text.range()))


def _whole_paragraphs(seen: list[Seen]) -> Iterator[list[WordParagraph] | WordTable]:
    """Tables, and paragraphs with those that run on into them."""
    pending: list[WordParagraph] = []
    for block, following in zip(seen, [*seen[1:], None], strict=False):
        if isinstance(block, WordTable):
            yield block
            continue
        pending.append(block)
        if not block.runs_on or not isinstance(following, WordParagraph):
            yield pending
            pending = []


class _WordReader:
    def __init__(self, part: WordPart, styles: WordStyles) -> None:
        self.part = part
        self.styles = styles
        self._style_names: dict[Passage, str] = {}

    def blocks(self, seen: list[Seen]) -> list[Piece]:
        blocks: list[Piece] = []
        for block in _whole_paragraphs(seen):
            if isinstance(block, WordTable):
                blocks += self._table(block)
            else:
                blocks += self._paragraph(block)
                blocks += self.blocks([box for paragraph in block for box in paragraph.boxes])
        return blocks

    def captions(self) -> set[Passage]:
        return {passage for passage, style in self._style_names.items() if style in _CAPTION_STYLES}

    def take_front(self, manuscript: Manuscript) -> None:
        """Move the title and the abstract out of the blocks, where their styles say which they are."""
        blocks, manuscript.blocks = manuscript.blocks, []
        for block in blocks:
            passage = block.passage if isinstance(block, Prose | SectionTitle) else None
            style = self._style_names[passage] if passage else ""
            if passage and _AUTHOR_STYLE.fullmatch(style):
                manuscript.authors += authors_in(passage)
            if _TITLE_STYLE.fullmatch(style) and not manuscript.title:
                manuscript.title = passage
            elif style in _ABSTRACT_STYLES and not _is_abstract_label(block):
                if manuscript.blocks and _is_abstract_label(manuscript.blocks[-1]):
                    manuscript.blocks.pop()
                manuscript.abstract.append(block)
            else:
                manuscript.blocks.append(block)

    def _paragraph(self, paragraphs: list[WordParagraph]) -> list[Piece]:
        passage, last = self.part.passage(paragraphs), paragraphs[-1]
        if not passage.text.value and not passage.marks:
            return []
        style = self._style_names[passage] = self.styles.name(last.style)
        if depth := self.styles.depth(last.element, last.style):
            return [SectionTitle(passage, depth, "", passage.text.range())]
        if _NAMING_STYLE.search(style):
            mark_as_name(passage)
        elif (number := _EQUATION_NUMBER.search(passage.text.value)) and _is_display(last, number[0]):
            mark_as_name(passage, *number.span())
        return [Prose(passage)]

    def _table(self, table: WordTable) -> list[Piece]:
        content = [block for row in table.rows for cell in row for block in cell.content]
        paragraphs = [block for block in content if isinstance(block, WordParagraph)]
        width = max((sum(cell.columns for cell in row) for row in table.rows), default=0)
        # One that frames other tables, or has a single cell, only lays out the page.
        is_layout = len(paragraphs) < len(content) or sum(map(len, table.rows)) == 1
        if is_layout or not paragraphs or not fits(len(table.rows), width):
            return self.blocks(content)
        place, rows = self.part.place(paragraphs[0]), list[list[Passage]]()
        for cells in table.rows:
            row: list[Passage] = []
            for cell in cells:
                if cell.joins_above and rows and len(row) < len(rows[-1]):
                    passage = rows[-1][len(row)]
                elif cell.joins_left and row:
                    passage = row[-1]
                elif own := [block for block in cell.content if isinstance(block, WordParagraph)]:
                    passage = self.part.passage(own)
                else:
                    passage = Passage(self.part.slice(place.start, place.start))
                row += [passage] * cell.columns
            rows.append(row)
        # Some programs mark every row as one to repeat.
        grid = grid_of(rows, table.repeated_rows if 0 < table.repeated_rows < len(rows) else None, place)
        return [grid, *self.blocks([box for paragraph in paragraphs for box in paragraph.boxes])]


def _is_abstract_label(block: Piece) -> bool:
    return isinstance(block, Prose | SectionTitle) and block.passage.text.value.lower().rstrip(":.") == "abstract"


def _is_display(paragraph: WordParagraph, number: str) -> bool:
    """Whether it holds an equation, and no other words but its number."""
    typed = "".join(stretch.text for stretch in paragraph.stretches if stretch.element is not None)
    return typed.strip(" ,.") in (number, "") and paragraph.element.find(f".//{M}oMath") is not None
