"""How a run looks and what a paragraph is for, whether it says so itself or through its style."""

import re

from findings.manuscript.model import MarkKind
from findings.manuscript.word.archive import Element, W, is_on, setting

_SWITCHES: dict[str, MarkKind] = {W + "b": "strong", W + "i": "emphasis", W + "u": "underlined", W + "strike": "struck"}
_SCRIPTS: dict[str, MarkKind] = {"superscript": "raised", "subscript": "lowered"}
_MAX_ANCESTORS = 20

Properties = dict[str, str]


def _properties(holder: Element | None) -> Properties:
    return {} if holder is None else {str(child.tag): child.get(W + "val", "") for child in holder}


def is_hidden(properties: Properties) -> bool:
    return is_on(properties.get(W + "vanish"))


def kinds_of(properties: Properties) -> frozenset[MarkKind]:
    kinds = [kind for tag, kind in _SWITCHES.items() if is_on(properties.get(tag))]
    script = _SCRIPTS.get(properties.get(W + "vertAlign", ""))
    return frozenset([*kinds, script] if script else kinds)


class WordStyles:
    def __init__(self, root: Element | None) -> None:
        styles = () if root is None else root.iterchildren(W + "style")
        self._styles = {style.get(W + "styleId", ""): style for style in styles}
        self._inherited: dict[str, Properties] = {}

    def _lineage(self, style: str | None) -> list[Element]:
        """A style, and then those that it is based on."""
        lineage: list[Element] = []
        while style in self._styles and len(lineage) < _MAX_ANCESTORS:
            lineage.append(self._styles[style])
            style = setting(lineage[-1], W + "basedOn")
        return lineage

    def of_style(self, style: str) -> Properties:
        if style not in self._inherited:
            each = [_properties(ancestor.find(W + "rPr")) for ancestor in reversed(self._lineage(style))]
            self._inherited[style] = {tag: value for properties in each for tag, value in properties.items()}
        return self._inherited[style]

    def of_run(self, run: Element, paragraph_style: str) -> Properties:
        own = _properties(next(run.iterchildren(W + "rPr"), None))
        return self.of_style(paragraph_style) | self.of_style(own.get(W + "rStyle", "")) | own

    def name(self, style: str) -> str:
        """Word translates the ids of its own styles, and keeps their names in English."""
        return re.sub(r"[\W_]", "", (setting(self._styles.get(style), W + "name") or style).lower())

    def depth(self, paragraph: Element, style: str) -> int:
        """Of a heading, from 1; of any other paragraph, 0."""
        if heading := re.fullmatch(r"heading([1-9])", self.name(style)):
            return int(heading[1])
        for holder in (paragraph, *self._lineage(style)):
            if level := setting(holder, f"{W}pPr/{W}outlineLvl"):
                return int(level) + 1 if re.fullmatch("[0-8]", level) else 0
        return 0
