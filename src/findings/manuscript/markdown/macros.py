r"""A paper's own \newcommand. Each use is spelled out before anything is checked, so a macro hides no number."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from findings.base.deferred import dataclass
from findings.base.patterns import lazy
from findings.base.problems import Problem
from findings.manuscript.text import Revision, Text, TextBuilder

MAX_GROWTH = 200_000
_MAX_DEPTH = 30
_MAX_GROUP = 5_000

_CODE = r"(?<!`)(?P<ticks>`+)(?!`)(?:(?!\n\s*\n).){1,5000}?(?<!`)(?P=ticks)(?!`)"
_DEFINING = r"\\(?P<verb>(?:new|renew|provide)command|DeclareMathOperator|def)"
_DEFINITION = lazy(
    rf"^[ >]*(?P<fence>`{{3,}}|~{{3,}})[^`\n]*\n.*?(?:^[ >]*(?P=fence)|\Z)|{_CODE}|\\[\\`]"
    rf"|{_DEFINING}"
    r"(?P<star>\*?)\s*\{?\\(?P<name>[a-zA-Z]+)\}?\s*"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^][]*)\]\s*)?|(?P<marks>(?:#\d)+))?(?=\{)",
    re.DOTALL | re.MULTILINE,
)
_REMARK = lazy(r"[ \t]*%.*")
_EMPTIED = lazy(r"(\$\$?)\s*\0[\s\0]*\1|\\[(\[]\s*\0[\s\0]*\\[)\]]")
_OF_NUMBERING = lazy(r"the(?:figure|table|equation|section|page)|(?:figure|table)name")
_USE = lazy(rf"{_CODE}|\\(?P<name>[a-zA-Z]+)|\\.", re.DOTALL)
_BRACE = lazy(r"\\.|[{}]", re.DOTALL)
_ARGUMENT = lazy(r"\s*(\\[a-zA-Z]+|\\.|[^\s$}])")
_OPTIONAL = lazy(r"\[([^][]*)\]")


@dataclass(frozen=True)
class OwnMacro:
    body: str
    arguments: int = 0
    default: str | None = None
    """Of the first argument, which makes it optional."""


class _Defining(Text):
    """A paper without its definitions, which every text that is taken from it can look up."""

    macros: dict[str, OwnMacro]


def without_definitions(paper: Text, body: int) -> tuple[Text, list[Problem]]:
    """With as many lines as before. Definitions are looked for from `body` on."""
    macros: dict[str, OwnMacro] = {}
    problems, blanked = [], list(paper.value) if re.search(_DEFINING, paper.value) else []
    for match, end in _definitions(paper.value, body) if blanked else ():
        name, macro = match["name"], _macro(match, paper.value[match.end() + 1 : end - 1])
        place = paper.range(match.start(), match.end("name"))
        if _OF_NUMBERING.fullmatch(name):
            problems.append(place.problem("unsupported-markup", f"\\{name} changes nothing here", "Delete it."))
        elif macros.setdefault(name, macro) != macro and match["verb"] != "providecommand":
            hint = "A macro means one thing in the whole paper. Give this one another name."
            problems.append(place.problem("unsupported-markup", f"\\{name} is defined twice", hint))
        end = remark.end() if (remark := _REMARK.match(paper.value, end)) else end
        blanked[match.start() : end] = re.sub(".", "\0", paper.value[match.start() : end])
    if not macros:
        return paper, problems
    built = TextBuilder(paper)
    for kept in re.finditer("[^\0]+", _EMPTIED.sub(lambda maths: re.sub(".", "\0", maths[0]), "".join(blanked))):
        built.copy(*kept.span())
    text = built.done()
    defining = _Defining(text.value, paper, text.pieces)
    defining.macros = {"xspace": OwnMacro("")} | macros
    return defining, problems


def definitions_in(preamble: str) -> list[str]:
    bare = re.sub(r"(?m)^\s*(?:```|%).*", "", preamble)
    return [bare[match.start() : end] for match, end in _definitions(bare, 0)]


def _definitions(paper: str, at: int) -> Iterator[tuple[re.Match[str], int]]:
    """Each up to its opening brace, and where it ends."""
    while match := _DEFINITION.search(paper, at):
        at = match.end()
        if match["name"] and (end := group_end(paper, at)):
            yield match, (at := end)


def _macro(match: re.Match[str], body: str) -> OwnMacro:
    body = " ".join(re.sub(r"(?m)(?<![\\\d])%.*", "", body).split())
    if match["verb"] == "DeclareMathOperator":
        return OwnMacro(rf"\operatorname{match['star']}{{{body}}}")
    return OwnMacro(body, int(match["count"] or len(match["marks"] or "") // 2), match["default"])


def group_end(text: str, start: int) -> int:
    """After the brace that closes the one at `start`; 0 if none does."""
    depth = 0
    for brace in _BRACE.finditer(text, start, text.rfind("}", start, start + _MAX_GROUP) + 1):
        if not (depth := depth + (brace[0] == "{") - (brace[0] == "}")):
            return brace.end()
    return 0


class _Letter(NamedTuple):
    character: str
    start: int
    end: int
    is_supplied: bool
    """By a macro, whose use is then its place."""


class _Expanded(Text):
    supplied: list[bool]

    def in_parent(self, start: int, end: int) -> tuple[int, int]:
        first, last = super().in_parent(start, end)
        return first, max(first, last)

    def lift(self, revisions: list[Revision]) -> list[Revision] | None:
        """What a macro supplies is changed in its definition, by the author."""
        return None if any(any(self.supplied[each.start : each.end]) for each in revisions) else super().lift(revisions)


class _TooLongError(Exception):
    pass


def expanded(markdown: Text) -> Text:
    """A use that cannot be spelled out is left as it is, and is then refused as an unknown command."""
    macros = _macros_of(markdown) if "\\" in markdown.value else {}
    if not macros or not any(use["name"] in macros for use in _USE.finditer(markdown.value)):
        return markdown
    typed = [_Letter(character, at, at + 1, False) for at, character in enumerate(markdown.value)]
    try:
        letters = _Expander(macros, 3 * len(typed) + MAX_GROWTH).spell(typed, ())
    except _TooLongError:
        return markdown
    built = TextBuilder(markdown)
    for _, run in groupby(enumerate(letters), lambda at: at[1][1:] if at[1].is_supplied else at[1].start - at[0]):
        piece = [letter for _, letter in run]
        built.put(_text(piece), piece[0].start, piece[-1].end)
    text = _Expanded(_text(letters), markdown, built.done().pieces)
    text.supplied = [letter.is_supplied for letter in letters]
    return text


def _macros_of(text: Text) -> dict[str, OwnMacro]:
    return text.macros if isinstance(text, _Defining) else _macros_of(text.parent) if text.parent else {}


def _text(letters: list[_Letter]) -> str:
    return "".join(letter.character for letter in letters)


@dataclass
class _Expander:
    macros: dict[str, OwnMacro]
    room: int

    def spell(self, letters: list[_Letter], within: tuple[str, ...]) -> list[_Letter]:
        self.room -= len(letters) + 1
        if self.room < 0 or len(within) > _MAX_DEPTH:
            raise _TooLongError
        text, spelled, done, at = _text(letters), list[_Letter](), 0, 0
        while use := _USE.search(text, at):
            at, macro = use.end(), None if use["name"] in within else self.macros.get(use["name"])
            if not macro or not (found := _arguments(macro, text, at)):
                continue
            places, at = found
            place = (letters[use.start()].start, letters[at - 1].end)
            given = [self.spell(letters[start:end], (*within, "")) for start, end in places]
            given[:0] = [_supplied(macro.default or "", place)] * (macro.arguments - len(given))
            body: list[_Letter] = []
            for part in re.split(r"((?<!\\)#[1-9])", macro.body):
                is_argument = re.fullmatch(r"#\d", part) and int(part[1]) <= len(given)
                _join(body, given[int(part[1]) - 1] if is_argument else _supplied(part, place), place)
            _join(spelled, letters[done : use.start()], place)
            _join(spelled, self.spell(body, (*within, use["name"])), place)
            done = at
        _join(spelled, letters[done:], letters[done - 1][1:3] if done else (0, 0))
        return spelled


def _supplied(text: str, place: tuple[int, int]) -> list[_Letter]:
    return [_Letter(character, *place, True) for character in text]


def _join(letters: list[_Letter], more: list[_Letter], place: tuple[int, int]) -> None:
    r"""\alpha and then x are not \alphax."""
    if more and more[0].character.isalpha() and re.search(r"\\[a-zA-Z]+\Z", _text(letters[-40:])):
        letters += _supplied(" ", place)
    letters += more


def _arguments(macro: OwnMacro, text: str, at: int) -> tuple[list[tuple[int, int]], int] | None:
    """Where each that is given stands, and where the use ends."""
    places = []
    if macro.default is not None and (optional := _OPTIONAL.match(text, at)):
        places, at = [optional.span(1)], optional.end()
    for _ in range(macro.arguments - (macro.default is not None)):
        if not (token := _ARGUMENT.match(text, at)):
            return None
        if not (at := group_end(text, token.start(1)) if token[1] == "{" else token.end()):
            return None
        places.append((token.end(), at - 1) if token[1] == "{" else token.span(1))
    return places, at + 2 * (not macro.arguments and text.startswith("{}", at))
