"""A passage as one line of plain characters, whatever format and markup it was written in."""

import re
import unicodedata
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import pairwise

from findings.base.languages import with_decimal_comma
from findings.checks.statistics.reports import Reported
from findings.evidence.printed import Printed, in_digits
from findings.manuscript.model import Mark, Passage, pieces
from findings.manuscript.plain.formulas import drawn
from findings.manuscript.sentence_breaks import SENTENCE_BREAK
from findings.manuscript.text import Text, TextBuilder

_POWER = r"10(?:\^ ?[-−–+]?\d{1,3}|[⁻⁺]?[⁰¹²³⁴-⁹]{1,3})"
_EXPONENT = rf"(?:[eE][-−–+]?\d{{1,3}}| ?[×x·*] ?{_POWER})"
_ENDS = r"(?!\d|\.\d| ?[×x·*] ?10)"
_DIGITS = r"(?:(?:[1-9]\d{0,2}(?:,\d{3}){1,4}|\d{1,15})(?:\.\d{1,20})?|\.\d{1,20})"
UNSIGNED = rf"(?:{_POWER}|{_DIGITS}{_EXPONENT}?){_ENDS}"
NUMBER = rf"[-−–+]?{UNSIGNED}"
VALUE = rf"(?:[-−–+] ?)?(?:(?:0,\d{{1,9}}|\d{{1,3}},\d\d?){_EXPONENT}?{_ENDS}|{UNSIGNED})(?!,\d)"
"""A number that stands alone after its symbol, so that a comma in it can only be a decimal point or part thousands."""
COUNT = r"(?:[1-9]\d{0,2}(?:[, ]\d{3}){1,4}|\d{1,12})(?!\d|[.,]\d)"
PERCENT = r" ?(?:%|per ?cent\b)"
RELATION = r"(?:[<>]=|[=<>≤≥])"

_RELATIONS = {"<=": "≤", ">=": "≥", "": "="}
_ALIKE = str.maketrans("⩽≦⩾≧＝＜＞‐‑‒", "≤≤≥≥=<>--–")
_RESPELLED = re.compile(
    r"\s{2,}|[^\S ]|(?<=\d)·(?!10[\^⁻⁰¹²³⁴-⁹])(?=\d)|[₀-₉₍][₀-₉₍₎]*|[\u200b\u2060-\u2064\U0001d400-\U0001d7ff]"
)
_TEX = re.compile(r"\\[a-zA-Z]+ ?|\\.|(?<=\d)\}\{(?=\d)|[{}~&]")
_SCRIPTS = {"raised": "^", "lowered": "_"}
_UNREAD = ("code", "struck", "fault")
_DECIMAL_COMMA = re.compile(r"((?<![\d,])0),|,(?=\d\d?(?![\d,]))")
# Swapping their marks gives them a decimal point. The first is F(1,28), which has two numbers in any language.
_IN_OTHER_MARKS = r"(F ?[(\[_]\d+,\d+(?![\d;]|, ))|(?<![\d.,])(?:[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?|\d+,\d+)(?![.,]?\d)"
_LONGEST_SENTENCE = 600
_LARGEST_POWER = 15


class Seen:
    """Maths is spelled out, and ^ and _ stand before what is raised and lowered."""

    def __init__(self, passage: Passage, *, decimal_comma: bool = False) -> None:
        self.passage = passage
        typed = passage.text.value
        is_plain = all(mark.kind == "value" and not mark.children for mark in passage.marks)
        self.text = (typed if is_plain and not _RESPELLED.search(typed) else self._tidied.value).translate(_ALIKE)
        if decimal_comma:
            self.text = re.sub(_IN_OTHER_MARKS, lambda found: found[1] or with_decimal_comma(found[0]), self.text)

    @cached_property
    def _spelled(self) -> Text:
        _spell(spelled := TextBuilder(self.passage.text), self.passage.marks, 0, len(self.passage.text.value))
        return spelled.done()

    @cached_property
    def _tidied(self) -> Text:
        (tidied := TextBuilder(self._spelled)).substitute(0, len(self._spelled.value), _RESPELLED, _respelled)
        return tidied.done()

    def reported(self, match: re.Match[str], group: str, relation: str | None = None) -> Reported | None:
        """The number that a pattern found in this text."""
        if not (printed := printed_as(match[group])):
            return None
        start, end = self._spelled.in_parent(*self._tidied.in_parent(*match.span(group)))
        return Reported(self.passage, start, end, printed, _RELATIONS.get(relation or "", relation or ""))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(found.end() for found in SENTENCE_BREAK.finditer(self.text)), len(self.text) + 1]

    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(self._starts)]

    def before(self, at: int) -> str:
        """As far back as the start of the sentence."""
        return self.text[max(at - _LONGEST_SENTENCE, self._starts[bisect_right(self._starts, at) - 1]) : at]

    def after(self, at: int) -> str:
        return self.text[at : min(at + _LONGEST_SENTENCE, self._starts[bisect_right(self._starts, at)])]

    def sentence(self, at: int) -> str:
        return self.before(at) + self.after(at)


@lru_cache(maxsize=4096)
def printed_as(written: str) -> Printed | None:
    written = re.sub(r"(?<=\d) (?=\d)", ",", written).replace(" ", "").replace("–", "−").replace("*", "×")
    found = in_digits(_DECIMAL_COMMA.sub(r"\1.", written))
    return found[0] if len(found) == 1 and found[0].size.adjusted() <= _LARGEST_POWER else None


def _spell(words: TextBuilder, marks: list[Mark], start: int, end: int, in_maths: bool = False) -> None:
    for piece in pieces(marks, start, end):
        if not isinstance(piece, Mark):
            words.substitute(*piece, _TEX, _drawn) if in_maths else words.copy(*piece)
        elif piece.kind in _UNREAD:
            words.put("…", piece.start, piece.end)
        else:
            if piece.kind in _SCRIPTS and not in_maths:
                words.put(_SCRIPTS[piece.kind], piece.start, piece.start)
            _spell(words, piece.children, piece.start, piece.end, in_maths or piece.kind == "maths")


def _drawn(token: str) -> str:
    if token.startswith("\\"):
        return drawn(token[1:].strip() or ",")
    return {"}{": "/", "~": " "}.get(token, "")


def _respelled(written: str) -> str:
    if written.isspace():
        return " "
    if written == "·":
        return "."
    plain = unicodedata.normalize("NFKC", written)
    return "" if plain == written else f"_{plain}" if "₀" <= written[0] <= "₎" else plain
