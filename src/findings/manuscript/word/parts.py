"""A part of a document as a source with a line for each w:p, and its paragraphs as passages."""

from bisect import bisect_right
from itertools import groupby

from findings.manuscript.latex.formulas import constants
from findings.manuscript.model import Passage
from findings.manuscript.plain.marking import Extent, joined, marked
from findings.manuscript.text import Range, Source, TextBuilder
from findings.manuscript.word.archive import Element, W
from findings.manuscript.word.visible import Stretch, WordParagraph


class WordPart(Source):
    """It holds only what a reader sees: the line of a paragraph that is deleted or hidden is empty."""

    def __init__(self, shown: str, part: str, root: Element, paragraphs: list[WordParagraph]) -> None:
        self.part = part
        self.root = root
        seen = {paragraph.element: paragraph.stretches for paragraph in paragraphs}
        lines, at = [], 0
        self._starts: dict[Element, int] = {}
        self._stretches: list[tuple[int, Stretch]] = []
        for element in root.iter(W + "p"):
            self._starts[element] = at
            for stretch in seen.get(element, ()):
                self._stretches.append((at, stretch))
                at += len(stretch.text)
            lines.append("".join(stretch.text for stretch in seen.get(element, ())))
            at += 1
        super().__init__("\n".join(lines), shown)

    def spelled_at(self, offset: int) -> tuple[Element, int] | None:
        """The element that spells a character and where in it, if it may be changed there."""
        start, stretch = self._stretches[bisect_right(self._stretches, offset, key=lambda found: found[0]) - 1]
        if stretch.element is None or not 0 <= offset - start < len(stretch.text):
            return None
        return stretch.element, offset - start

    def place(self, paragraph: WordParagraph) -> Range:
        start = self._starts[paragraph.element]
        return self.range(start, start + sum(len(stretch.text) for stretch in paragraph.stretches))

    def passage(self, paragraphs: list[WordParagraph]) -> Passage:
        """These paragraphs, of which there is at least one, as one run of words."""
        built, extents = TextBuilder(self), list[Extent]()
        is_open = True
        for paragraph in paragraphs:
            at = self._starts[paragraph.element]
            if built.length and not is_open and paragraph.stretches:
                extents.append(Extent("break", built.length, built.length + 1))
                built.put(" ", at - 1, at)
            for (kinds, note), stretches in groupby(paragraph.stretches, lambda each: (each.kinds, each.note)):
                start, length = built.length, sum(len(stretch.text) for stretch in stretches)
                built.copy(at, at := at + length)
                extents += [Extent(kind, start, built.length) for kind in kinds if length]
                extents += [Extent("footnote", start, start, note)] if note else []
            is_open = paragraph.runs_on and (is_open or bool(paragraph.stretches))
        if not built.length:
            return marked(self.slice(at, at), extents)
        text = built.done()
        return marked(text, _with_equations_read(text.value, extents))


def _with_equations_read(words: str, extents: list[Extent]) -> list[Extent]:
    """An equation is plain text, in which a formula's own constants are names."""
    formulas = [(each.start, each.end) for each in joined([each for each in extents if each.kind == "maths"])]
    if not formulas:
        return extents
    scripts = [(each.start, each.end) for each in extents if each.kind in ("raised", "lowered")]
    names = constants(words, {"formula": formulas, "maths": formulas, "script": scripts})
    return [each for each in extents if each.kind != "maths"] + [Extent("name", *span) for span in names]
