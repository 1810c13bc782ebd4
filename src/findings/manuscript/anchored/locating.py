"""Which stretch of the manuscript each entry quotes. Where there is doubt, none.

The file lists the look-alikes of its entries too, so a sentence that changed is given to an entry only if it is like
that entry in the very words that tell the entry from the rest.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import field
from functools import cached_property
from typing import Generic, TypeVar

from findings.base.deferred import dataclass
from findings.manuscript.anchored.sentences import Quotable
from findings.manuscript.anchored.wording import Wording, wording_of
from findings.manuscript.mentions import Mention

T = TypeVar("T")

_KEPT, _ALIKE = 0.6, 0.4
"""The share of its words that a reworded sentence keeps, and that makes another a look-alike."""
_ENOUGH_TO_REPLACE_A_WORD = 4
_NEGATIONS = frozenset(("no", "non", "not", "never", "without", "except", "excluding"))
_COMMON = 64
"""A word that more sentences have finds none of them, which keeps the search linear."""


@dataclass(eq=False)
class AnchorWords:
    text: str
    context: dict[str, str] = field(default_factory=dict)
    """Any of a stretch's context, and `nth`: which of several that even this leaves alike, as in "2 of 3"."""
    answers: str = ""
    """What is said of its numbers. A word that is in here names their source, and so cannot be replaced."""

    @cached_property
    def wording(self) -> Wording:
        return wording_of(self.text)


@dataclass
class Whereabouts:
    stretch: Quotable | None = None
    is_exact: bool = False
    candidates: list[Quotable] = field(default_factory=list)
    """Where it could be, if it is not placed."""


class ByWords(Generic[T]):
    def __init__(self, things: Iterable[tuple[T, Wording]]) -> None:
        self._having: dict[str, list[tuple[T, Wording]]] = defaultdict(list)
        for thing in things:
            for word in thing[1].content:
                self._having[word].append(thing)

    def like(self, wording: Wording) -> list[T]:
        lists = sorted((self._having[word] for word in sorted(wording.content) if word in self._having), key=len)
        near = dict(
            pair for at, having in enumerate(lists) if not at or len(having) <= _COMMON for pair in having[:_COMMON]
        )
        return [thing for thing, other in near.items() if _shares(wording, other, _ALIKE)]


def _shares(one: Wording, other: Wording, share: float) -> bool:
    return len(one.content & other.content) >= share * max(len(one.content), len(other.content))


class Quotables:
    def __init__(self, stretches: list[Quotable]) -> None:
        self.all = stretches
        self._by_tokens: dict[tuple[str, ...], list[Quotable]] = defaultdict(list)
        for stretch in stretches:
            for tokens in stretch.forms:
                self._by_tokens[tokens].append(stretch)
        self._by_context: dict[object, dict[object, list[Quotable]]] = {}
        self._ranks: dict[int, dict[Quotable, int]] = {}

    def _alike(self, quote: AnchorWords) -> list[Quotable]:
        """Those with its very words and context."""
        tokens, asked = quote.wording.tokens, tuple(sorted(quote.context.keys() - {"nth"}))

        def key(words: AnchorWords | Quotable) -> object:
            return tuple(wording_of(words.context[name]).tokens for name in asked)

        if (tokens, asked) not in self._by_context:
            self._by_context[tokens, asked] = defaultdict(list)
            for stretch in self._by_tokens.get(tokens, []):
                self._by_context[tokens, asked][key(stretch)].append(stretch)
        return self._by_context[tokens, asked].get(key(quote), [])

    def quote(self, stretch: Quotable, slots: list[Mention]) -> AnchorWords:
        """With no more context than it needs to be found."""
        quote = AnchorWords(stretch.quoted(slots))
        for name, words in stretch.context.items() if len(self._alike(quote)) > 1 else ():
            if len(self._alike(quote)) > 1 and words:
                quote.context[name] = words
        if len(alike := self._alike(quote)) > 1:
            if id(alike) not in self._ranks:
                self._ranks[id(alike)] = {twin: at for at, twin in enumerate(alike, 1)}
            quote.context["nth"] = f"{self._ranks[id(alike)][stretch]} of {len(alike)}"
        return quote

    def locate(self, quotes: list[AnchorWords]) -> dict[AnchorWords, Whereabouts]:
        self._learn_forms([quote for quote in quotes if quote.wording.tokens not in self._by_tokens])
        found = {quote: self._exactly(quote) for quote in quotes}
        missing = [quote for quote, where in found.items() if not (where.stretch or where.candidates or quote.context)]
        if missing:
            taken = {where.stretch for where in found.values()}
            free = ByWords((stretch, stretch.wording) for stretch in self.all if stretch not in taken)
            others = ByWords((quote, quote.wording) for quote in quotes)
            found |= {quote: _reworded(quote, free, others) for quote in missing}
        return found

    def _learn_forms(self, quotes: list[AnchorWords]) -> None:
        """An entry stays exact when a number of its sentence comes to be read as a name, or a name as a number."""
        stretches = ByWords((stretch, stretch.wording) for stretch in (self.all if quotes else ()))
        for quote in quotes:
            for stretch in stretches.like(quote.wording):
                if quote.wording.tokens not in stretch.forms and (slots := stretch.slots_in(quote.text)) is not None:
                    stretch.forms[quote.wording.tokens] = slots
                    self._by_tokens[quote.wording.tokens].append(stretch)

    def _exactly(self, quote: AnchorWords) -> Whereabouts:
        alike = self._alike(quote)
        at, _, count = quote.context.get("nth", "1 of 1").split()
        return Whereabouts(alike[int(at) - 1], True) if len(alike) == int(count) else Whereabouts(candidates=alike)


def _reworded(quote: AnchorWords, free: ByWords[Quotable], quotes: ByWords[AnchorWords]) -> Whereabouts:
    near = free.like(quote.wording)
    is_alone = all(other is quote for other in quotes.like(quote.wording))
    candidates = [stretch for stretch in near if _could_be(quote, stretch.wording, is_alone)]
    if len(candidates) != 1:
        return Whereabouts(candidates=candidates)
    wording = candidates[0].wording
    # One that was changed too much to be taken may still be the true one.
    kept = len(wording.content & quote.wording.content)
    if (as_near := [stretch for stretch in near if len(stretch.wording.content & quote.wording.content) >= kept])[1:]:
        return Whereabouts(candidates=as_near)
    rivals = (other for other in quotes.like(wording) if other is not quote)
    if all(_is_nearer(wording, quote.wording, rival.wording) for rival in rivals):
        return Whereabouts(candidates[0])
    return Whereabouts(candidates=candidates)


def _could_be(quote: AnchorWords, new: Wording, is_alone: bool) -> bool:
    """Words may come or go. One may take another's place only if that leaves no doubt of what is meant."""
    old = quote.wording
    kept, lost, gained = old.content & new.content, old.content - new.content, new.content - old.content
    if len(kept) < _KEPT * len(old.content) or (lost | gained) & _NEGATIONS:
        return False
    if not (lost and gained):
        return True
    sources = set(re.findall(r"[^\W\d_]+", quote.answers.casefold()))
    replaces_a_name = lost & (old.names | sources) or (gained & new.names and old.tokens[0] in lost)
    return is_alone and len(kept) >= _ENOUGH_TO_REPLACE_A_WORD and not replaces_a_name


def _is_nearer(new: Wording, own: Wording, rival: Wording) -> bool:
    only_own, only_rival = own.content - rival.content, rival.content - own.content
    return not new.content & only_rival and bool(new.content & only_own if only_own else only_rival)
