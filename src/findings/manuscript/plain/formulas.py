"""TeX maths as plain words, in which a reported number is a quantity and a formula's own constants are names."""

import re
from collections import defaultdict

from findings.base.patterns import lazy
from findings.manuscript.latex.formulas import RELATIONS, Looks, constants
from findings.manuscript.latex.symbols import SPACES, SYMBOLS
from findings.manuscript.model import MarkKind
from findings.manuscript.plain.marking import Extent
from findings.manuscript.text import TextBuilder

_TOKEN = lazy(
    r"(?P<unseen>\\(?:label|tag|[hv]space|(?:text)?color|[hv]?phantom|end|eqref|ref)\*?\{[^{}]*\}|\(\\#[^()]*\)"
    r"|\\begin\{array\}\{[^{}]*\}|\\begin\{[^{}]*\}|(?<=\\\\)\[[^][]*\]|(?<=\\left)\.|(?<=\\right)\.)"
    r"|\{[,.=<>+-]\}|\\[a-zA-Z]+|\\.|\s+|.",
    re.DOTALL,
)
_KINDS: dict[str, MarkKind] = {"^": "raised", "_": "lowered", r"\underline": "underlined"}
_KINDS |= dict.fromkeys((r"\mathbf", r"\textbf", r"\boldsymbol", r"\bm"), "strong")
_UPRIGHT = lazy(r"\\(?:text(?:rm|it|bf|sf|tt|normal)?|mathrm|mbox|operatorname)")
# TeX sets a sign against its number, however they were typed.
_NO_SPACE_AFTER = lazy(rf"(?:\s|(?:^|[{RELATIONS}(\[,]\s?)[-−+])\Z")


def drawn(command: str) -> str:
    """What a command, named without its backslash, prints: nothing, if it is unknown."""
    return " " if command == "\\" else SPACES.get(command) or SYMBOLS.get(command, "")


def spell_formula(words: TextBuilder, start: int, end: int) -> list[Extent]:
    """Add the formula that `words.parent` holds from `start` to `end`."""
    return spelled(words, start, end).extents()


def spelled(words: TextBuilder, start: int, end: int) -> "FormulaSpeller":
    formula, command = FormulaSpeller(words), ""
    for token in _TOKEN.finditer(words.parent.value, start, end):
        written = token[0]
        if token["unseen"] or (command and written.isspace()):
            continue
        if written in _KINDS or written.endswith("frac") or _UPRIGHT.fullmatch(written):
            command = written
            continue
        if written != "}":
            formula.open(command)
        if written not in ("{", "}"):
            formula.put(_printed(written), token)
        if written != "{":
            formula.close(token)
        command = ""
    return formula


def _printed(token: str) -> str:
    if token.isspace() or token in ("~", "&"):
        return " "
    return drawn(token[1:]) if token.startswith("\\") else token.strip("{}")


class FormulaSpeller:
    def __init__(self, words: TextBuilder) -> None:
        self._words = words
        self._first = words.length
        self._spelled: list[str] = []
        self._open: list[tuple[str, int]] = []
        self._groups: list[tuple[str, int, int]] = []

    def put(self, text: str, token: re.Match[str]) -> None:
        if text and not (text.isspace() and _NO_SPACE_AFTER.search("".join(self._spelled[-3:]))):
            self._spelled.append(text)
            self._words.put(text, *token.span())

    def open(self, command: str) -> None:
        """Start the argument of a command, or with "" a bare group."""
        self._open.append((command, self._words.length))

    def close(self, token: re.Match[str]) -> None:
        command, start = self._open.pop() if self._open else ("", 0)
        if command.endswith("frac"):
            self.put("/", token)
        elif command:
            self._groups.append((command, start, self._words.length))

    def looks(self) -> Looks:
        first, whole = self._first, (0, self._words.length - self._first)
        looks = defaultdict(list, {"formula": [whole], "maths": [whole]})
        for command, start, end in self._groups:
            if command in ("^", "_") or _UPRIGHT.fullmatch(command):
                looks["script" if command in ("^", "_") else "upright"].append((start - first, end - first))
        return looks

    def extents(self) -> list[Extent]:
        text, first = "".join(self._spelled), self._first
        return [
            *(Extent(_KINDS[command], start, end) for command, start, end in self._groups if command in _KINDS),
            *(Extent("name", first + start, first + end) for start, end in constants(text, self.looks())),
        ]
