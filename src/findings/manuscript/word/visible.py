"""What a reader of a part sees once its tracked changes are accepted: paragraphs of stretches, and tables of those."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from findings.manuscript.model import MarkKind
from findings.manuscript.word import fields
from findings.manuscript.word.archive import MC, Element, M, W, is_on, setting
from findings.manuscript.word.equations import spelled_out
from findings.manuscript.word.styles import WordStyles, is_hidden, kinds_of

_UNSEEN = {W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "tcPr", "sectPr", "rt")}
_CHARACTERS = {W + "tab": " ", W + "ptab": " ", W + "br": " ", W + "cr": " ", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnote", W + "endnoteReference": "endnote"}
# The Symbol font draws these in the places of other characters, which Word moves up by 0xF000.
_SYMBOL_FONT = dict(
    zip(
        "-£³±´×¹»°¥¸®abcdefghklmnpqrstwDSW",
        "−≤≥±×·≠≈°∞÷→αβχδεφγηκλμνπθρστωΔΣΩ",
        strict=True,
    )
) | {character: character for character in "0123456789 .,<=>+%()[]/*"}
# One character for one, so that an offset in a stretch is an offset in its element.
_PLAINLY = str.maketrans(
    {chr(0xF000 + ord(place)): drawn for place, drawn in _SYMBOL_FONT.items()}
    | dict.fromkeys("\n\r\t\u2028\u2029", " ")
    | dict.fromkeys("\u2010\u2011", "-")
)
_TO_A_REFERENCE = re.compile(r"ref-|_ENREF|_Toc")


@dataclass(slots=True)
class Stretch:
    """Words that look alike."""

    text: str
    kinds: frozenset[MarkKind]
    element: Element | None = None
    """The child of a run that spells them, if they may be changed there."""
    note: str = ""
    """The label of the note that is referred to here."""


@dataclass(eq=False)
class WordParagraph:
    element: Element
    style: str
    stretches: list[Stretch] = field(default_factory=list)
    boxes: "list[Seen]" = field(default_factory=list)
    """What its text boxes hold."""
    runs_on: bool = False
    """Its end is deleted, so it is one with the next."""


@dataclass
class WordCell:
    content: "list[Seen]"
    columns: int
    joins_above: bool = False
    joins_left: bool = False


@dataclass
class WordTable:
    rows: list[list[WordCell]]
    repeated_rows: int
    """Those that the author has marked as its header."""


Seen = WordParagraph | WordTable


@dataclass(frozen=True)
class _Surroundings:
    kinds: frozenset[MarkKind] = frozenset()
    is_computed: bool = False

    def inside(self, element: Element) -> "_Surroundings":
        if element.tag == W + "fldSimple":
            instruction = element.get(W + "instr", "")
            is_name, is_computed = fields.is_naming(instruction), fields.is_computed(instruction)
        elif element.tag == W + "sdt":
            is_name = fields.is_naming_control(element)
            is_computed = element.find(f"{W}sdtPr/{W}dataBinding") is not None
        elif element.tag == W + "hyperlink":
            is_name, is_computed = bool(_TO_A_REFERENCE.match(element.get(W + "anchor", ""))), False
        else:
            return self
        return _Surroundings(self.kinds | {"name"} if is_name else self.kinds, self.is_computed or is_computed)


def _shown(parent: Element) -> Iterable[Element]:
    """Its children but those that nobody sees. Of alternatives, which all say the same, the first."""
    return parent[:1] if parent.tag == MC + "AlternateContent" else (c for c in parent if c.tag not in _UNSEEN)


def _nearest(parent: Element, tag: str) -> Iterator[Element]:
    for child in _shown(parent):
        yield from [child] if child.tag == tag else _nearest(child, tag)


def _count(value: str | None, otherwise: int) -> int:
    return int(value) if value and re.fullmatch("[0-9]{1,3}", value) else otherwise


class WordViewer:
    def __init__(self, styles: WordStyles) -> None:
        self.styles = styles
        self.fields = fields.OpenFields()
        self.paragraphs: list[WordParagraph] = []

    def blocks(self, parent: Element, around: _Surroundings | None = None) -> list[Seen]:
        around, blocks = around or _Surroundings(), list[Seen]()
        for child in _shown(parent):
            if child.tag == W + "p":
                blocks.append(self._paragraph(child, around))
            elif child.tag == W + "tbl":
                blocks.append(self._table(child, around))
            else:
                blocks += self.blocks(child, around.inside(child))
        return blocks

    def _table(self, element: Element, around: _Surroundings) -> WordTable:
        table = WordTable([], 0)
        for row in _nearest(element, W + "tr"):
            properties = row.find(W + "trPr")
            if setting(properties, W + "del") is not None or is_on(setting(properties, W + "hidden")):
                continue
            if is_on(setting(properties, W + "tblHeader")) and table.repeated_rows == len(table.rows):
                table.repeated_rows += 1
            skipped = _count(setting(properties, W + "gridBefore"), 0)
            cells = [self._cell(cell, around) for cell in _nearest(row, W + "tc")]
            table.rows.append([WordCell([], skipped), *cells] if skipped else cells)
        return table

    def _cell(self, element: Element, around: _Surroundings) -> WordCell:
        properties = element.find(W + "tcPr")
        above, left = (setting(properties, W + merge) in ("", "continue") for merge in ("vMerge", "hMerge"))
        is_seen = not (above or left) and setting(properties, W + "cellDel") is None
        columns = max(1, _count(setting(properties, W + "gridSpan"), 1))
        return WordCell(self.blocks(element, around) if is_seen else [], columns, above, left)

    def _paragraph(self, element: Element, around: _Surroundings) -> WordParagraph:
        properties = element.find(W + "pPr")
        paragraph = WordParagraph(element, setting(properties, W + "pStyle") or "")
        if properties is not None and (end := properties.find(W + "rPr")) is not None:
            paragraph.runs_on = any(child.tag in (W + "del", W + "moveFrom") for child in end)
        self.paragraphs.append(paragraph)
        self._inline(element, paragraph, around)
        self.fields.end_paragraph()
        return paragraph

    def _inline(self, parent: Element, paragraph: WordParagraph, around: _Surroundings) -> None:
        for child in _shown(parent):
            if child.tag == W + "r":
                self._run(child, paragraph, around)
            elif child.tag == M + "oMath":
                for text, script in spelled_out(child, lambda run: is_hidden(self.styles.of_run(run, paragraph.style))):
                    paragraph.stretches.append(Stretch(text.translate(_PLAINLY), around.kinds | script | {"maths"}))
            else:
                self._inline(child, paragraph, around.inside(child))

    def _run(self, run: Element, paragraph: WordParagraph, around: _Surroundings) -> None:
        properties = self.styles.of_run(run, paragraph.style)
        for child in _shown(run):
            if child.tag in (W + "fldChar", W + "instrText"):
                self.fields.meet(child)
            elif is_hidden(properties) or self.fields.in_instruction:
                continue
            elif text := spelling(child):
                kinds = around.kinds | kinds_of(properties)
                is_computed = around.is_computed or self.fields.are_computed
                kinds |= {"name"} if self.fields.are_naming else set()
                kinds |= {"break"} if child.tag in (W + "br", W + "cr") else set()
                paragraph.stretches.append(Stretch(text.translate(_PLAINLY), kinds, None if is_computed else child))
            elif kind := _NOTES.get(str(child.tag)):
                paragraph.stretches.append(Stretch("", frozenset(), note=f"{kind} {child.get(W + 'id')}"))
            elif child.tag == W + "ruby":
                self._inline(child, paragraph, replace(around, is_computed=True))
            else:
                self._boxes(child, paragraph, around)

    def _boxes(self, drawing: Element, paragraph: WordParagraph, around: _Surroundings) -> None:
        outer, self.fields = self.fields, fields.OpenFields()
        for box in _nearest(drawing, W + "txbxContent"):
            if not any(map(_is_hidden_shape, box.iterancestors())):
                paragraph.boxes += self.blocks(box, around)
        self.fields = outer


def spelling(element: Element) -> str:
    """The characters that a child of a run stands for."""
    if element.tag == W + "t":
        return element.text or ""
    if element.tag == W + "sym":
        code = element.get(W + "char", "")
        is_known = element.get(W + "font") == "Symbol" and re.fullmatch("[0-9A-Fa-f]{2,4}", code)
        return _SYMBOL_FONT.get(chr(int(code, 16) & 0xFF), "□") if is_known else "□"
    return _CHARACTERS.get(str(element.tag), "")


def _is_hidden_shape(element: Element) -> bool:
    described = next(element.iterchildren("{*}docPr", "{*}cNvPr"), None)
    return "visibility:hidden" in element.get("style", "") or (described is not None and is_on(described.get("hidden")))
