"""Text as TeX that only prints it. What pdfLaTeX has no letters for is drawn in the PDF's fonts instead."""

import re
import unicodedata
from functools import cache
from itertools import groupby

from findings.render.compiler import string
from findings.render.sections.pieces import plainly_spaced
from findings.render.writers.latex.commands import STANDARD

_SPELLED = {
    **{character: f"\\{character}" for character in "{}$&#%_"},
    "\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "`": r"\textasciigrave{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}",
    "\xa0": "~", "\u2009": r"\,", "\u202f": r"\,", "\xad": r"\-", "−": r"\ensuremath{-}", "‐": "-", "‑": r"\mbox{-}",
    "′": r"\ensuremath{'}", "″": r"\ensuremath{''}", "✓": r"\ensuremath{\checkmark}", "∗": r"\ensuremath{\ast}",
    "⋅": r"\ensuremath{\cdot}", "⟨": r"\ensuremath{\langle}", "⟩": r"\ensuremath{\rangle}", "∆": r"\ensuremath{\Delta}",
    "→": r"\ensuremath{\rightarrow}", "←": r"\ensuremath{\leftarrow}",
    "↑": r"\ensuremath{\uparrow}", "↓": r"\ensuremath{\downarrow}",
    "\u200b": "", "\u2060": "", "\ufeff": "",
    **{letter: rf"\ensuremath{{\mathbb{{{unicodedata.normalize('NFKC', letter)}}}}}" for letter in "ℂℕℙℚℝℤ"},
}  # fmt: skip
_NATIVE = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -~\xa1-\u017f–—‘’‚“”„†‡•…‰€™]")
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u0309": "hookabove", "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u031b": "horn",
    "\u0323": "d", "\u0326": "c", "\u0327": "c", "\u0328": "k", "\u0331": "b",
}  # fmt: skip
_BELOW = "\u0323\u0326\u0327\u0328\u0331"
_SCRIPTS = {"textsuperscript": "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿ", "textsubscript": "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"}
_PIECE = re.compile(
    "|".join([*(f"[{run}]+" for run in _SCRIPTS.values()), "[Ͱ-Ͽ]{3,}", "[^\u0300-\u036f][\u0300-\u036f]*", "."])
)
_LIGATURE = re.compile(r"(?<!\\)([-,'])(?=\1)")

DEFINITIONS = {
    "hookabove": r"\leavevmode\vbox{\offinterlineskip\halign{\hfil##\hfil\cr\scriptsize,\cr\noalign{\kern.1ex}#1\cr}}",
    "horn": r"#1\kern-.14em\raisebox{1.05ex}{\scriptsize,}",
    "drawntext": r"\raisebox{-.3em}{\includegraphics[height=1.3em]{figures/drawn-#1.pdf}}",
    "drawnmaths": r"\vcenter{\hbox{\includegraphics{figures/drawn-#1.pdf}}}",
}
"""Of one argument each."""


class Speller:
    def __init__(self) -> None:
        self.drawn: dict[str, int] = {}
        """The Typst source of each picture, with its number."""

    def text(self, text: str, *, only_ascii: bool = False) -> str:
        """BibTeX cuts a name to its first byte, so it is given only ASCII."""
        text = plainly_spaced(unicodedata.normalize("NFC", text))
        pieces = [(piece, _spelled(piece, only_ascii)) for piece in _PIECE.findall(text)]
        written = []
        for is_drawn, run in groupby(pieces, lambda piece: piece[1] is None):
            together = "".join(piece if tex is None else tex for piece, tex in run)
            written.append(self._drawn_words(together) if is_drawn else together)
        return _LIGATURE.sub(r"\1{}", "".join(written))

    def _drawn_words(self, words: str) -> str:
        """A word is drawn whole, to keep its letters joined; but a line may break between ideographs."""
        pieces = list(words) if all(unicodedata.east_asian_width(letter) == "W" for letter in words) else [words]
        sources = (f"#text(top-edge: 1em, bottom-edge: -0.3em, {string(piece)})" for piece in pieces)
        return r"\allowbreak".join(f"{{\\drawntext{{{self.draw(source)}}}}}" for source in sources)

    def draw(self, source: str) -> int:
        return self.drawn.setdefault(source, len(self.drawn) + 1)


@cache
def _spelled(piece: str, only_ascii: bool) -> str | None:
    from pylatexenc.latexencode import unicode_to_latex

    if piece in _SPELLED:
        return _SPELLED[piece]
    for command, characters in _SCRIPTS.items():
        if piece[0] in characters:
            return f"\\{command}{{{unicodedata.normalize('NFKC', piece).replace('−', '-')}}}"
    is_native = _NATIVE.fullmatch(piece)
    if is_native and (piece.isascii() or not only_ascii):
        return piece
    letter, *marks = list(unicodedata.normalize("NFD", piece))
    if letter.isascii() and letter.isalpha() and marks and set(marks) <= _ACCENTS.keys():
        for mark in sorted(marks, key=lambda mark: (mark == "\u031b", mark in _BELOW)):
            letter = f"\\{_ACCENTS[mark]}{{{letter}}}"
        return f"{{{letter}}}"
    tex: str = unicode_to_latex(piece, unknown_char_warning=False)
    if is_native:
        return tex if tex.startswith("{") or "\\" not in tex else f"{{{tex}}}"
    symbol = re.fullmatch(r"\{?(\\ensuremath\{\\([A-Za-z]+)\})\}?", tex)
    return symbol[1] if symbol and symbol[2] in STANDARD else None
