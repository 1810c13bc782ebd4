"""What the author says that a passage's numbers and words rest on. Nothing is evaluated here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from findings.base.patterns import lazy
from findings.evidence.printed import in_digits
from findings.manuscript.counting import LINKING_WORDS, UNIT, counted_in
from findings.manuscript.latex.symbols import SYMBOLS
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Mark, Passage
from findings.manuscript.text import Range

_REACH = 80
_BETWEEN_WORDS = r"(?:[\s~-]|\\[,; ]|\\(?:mathrm|text)\{){0,3}"
_WORDS = lazy(r"[^\W\d_]+")
_NO_DIGIT = lazy(r"\D")
_NEXT_WORD = lazy(r"(?: were| had)?[ -]([^\W\d_]+)")
_SINGULAR_BEFORE = lazy(r"[^\W\d_]+(?<!s) (?:= )?\Z")
_CHANGED_BY = lazy(r"\b(?:rose|fell|grew|dropped|improved|differed) by \Z")
_OF_WHAT = lazy(r" (?:of|for|per)(?: [\w-]+){1,3}")
_CLAUSE_END = lazy(r"(?<![\d%]), |[;.] ")
_SAY_NOTHING = LINKING_WORDS | {"number", "value", "each", "per", "s"}
_SYNONYMS = dict.fromkeys(("alph", "leve", "sign", "crit", "cuto", "cut"), "thre") | {"gues": "chan"}
_GREEK = {letter: name for name, letter in SYMBOLS.items() if "α" <= letter <= "ω" and not name.startswith("var")}


@dataclass(eq=False)
class Binding:
    kind: Literal["value", "assertion", "from", "given"]
    argument: str
    """An expression, where the numbers are from, or what a constant is."""
    words: str
    range: Range
    mentions: list[Mention] = field(default_factory=list)
    mark: Mark | None = None
    entry: str = ""
    """With no mark: the file and line that say it."""


class Given:
    """The design constants that a paper declares, each as its text has it."""

    def __init__(self, declared: dict[str, str]) -> None:
        self.declared = declared

    @cached_property
    def _patterns(self) -> list[tuple[str, re.Pattern[str], str]]:
        def pattern(key: str) -> re.Pattern[str]:
            words = (re.escape(word).replace("−", "[-−]") for word in re.split(r"(?<=\w)-|\s+", key.strip()))
            return lazy(rf"(?<![\w.−]){_BETWEEN_WORDS.join(words)}(?![\w%]|\.\d| %| per ?cent)")

        return [(_NO_DIGIT.sub("", key), pattern(key), key) for key in sorted(self.declared, key=len, reverse=True)]

    def keys_at(self, mention: Mention) -> Iterator[str]:
        """The constants that are spelled where this number stands."""
        start, end = mention.start + len(mention.printed.before), mention.end - len(mention.printed.after)
        text = mention.passage.text.value
        own = _NO_DIGIT.sub("", text[start:end])
        for pattern, key in [(pattern, key) for digits, pattern, key in self._patterns if own in digits]:
            near = pattern.finditer(text, max(0, start - _REACH), mention.end + _REACH)
            if any(match.start() <= start and match.end() >= end for match in near):
                yield key

    def meaning(self, mention: Mention) -> str | None:
        """What the author declared this number to be. Digits alone hold only among words of their meaning."""
        for key in self.keys_at(mention):
            if _WORDS.search(key.replace(mention.printed.text, "")) or _fits(self.declared[key], mention):
                return self.declared[key]
        return None

    def has(self, size: object) -> bool:
        return any(printed.value == size for key in self.declared for printed in in_digits(key))


def _stems(words: str) -> set[str]:
    spelled = "".join(f" {_GREEK[letter]} " if letter in _GREEK else letter for letter in words.casefold())
    stems = (word.removesuffix("s")[:4] for word in _WORDS.findall(spelled) if word not in _SAY_NOTHING)
    return {_SYNONYMS.get(stem, stem) for stem in stems}


def _fits(meaning: str, mention: Mention) -> bool:
    """Of a number that counts something, only that thing says what it is; of any other, its clause."""
    before, after = mention.before(120), mention.after(120)
    if (counted := counted_in(after)) and not UNIT.fullmatch(counted[1]):
        leading, further = _SINGULAR_BEFORE.search(before), _OF_WHAT.match(after, counted.end())
        near = f"{leading[0] if leading else ''} {after[: (further or counted).end()]}"
    elif (verb := _NEXT_WORD.match(after)) and verb[1].endswith("ed") and not _SINGULAR_BEFORE.search(before):
        near = verb[1]
    elif _CHANGED_BY.search(before):
        near = ""
    else:
        # A comma beside the number does not part it from the clause that explains it.
        near = " ".join([_CLAUSE_END.split(before.rstrip(", "))[-1], _CLAUSE_END.split(after.lstrip(","))[0]])
    return not _stems(meaning).isdisjoint(_stems(" ".join([near, *mention.passage.headings])))


def bindings_in(passage: Passage, mentions: list[Mention], given: Given) -> list[Binding]:
    """Those of its spans, and of the declared constants. A number has at most one: the innermost."""
    text, spans = passage.text.value, dict[Mark | None, Binding]()
    for mark, _ in passage.walk():
        if mark.kind in ("value", "assertion", "from"):
            spans[mark] = Binding(mark.kind, mark.argument, text[mark.start : mark.end], mark.range, mark=mark)
    declared = []
    for mention in mentions:
        span = next((mark for mark in reversed(mention.within) if mark.kind in ("value", "from", "given")), None)
        if span in spans:
            spans[span].mentions.append(mention)
        elif not mention.is_name and (meaning := span.argument if span else given.meaning(mention)) is not None:
            declared.append(Binding("given", meaning, mention.printed.text, mention.range, [mention]))
    return [*spans.values(), *declared]
