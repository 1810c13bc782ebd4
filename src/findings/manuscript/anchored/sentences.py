"""The stretches of a manuscript that an entry can quote: its sentences, and the captions of its tables."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, pairwise

from findings.manuscript.anchored.wording import SLOT, Wording, wording_of
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Passage
from findings.manuscript.sentence_breaks import SENTENCE_BREAK

_POINTERS = ("citation", "footnote", "note")


@dataclass(eq=False)
class Quotable:
    text: str
    """Of its whole passage."""
    start: int
    end: int
    mentions: list[Mention]
    find_context: "Callable[[Quotable], dict[str, str]]" = lambda _: {}

    @cached_property
    def context(self) -> dict[str, str]:
        """What can tell it from another with the same words, the surest first."""
        return self.find_context(self)

    def slots(self, answered: Collection[Mention] = ()) -> list[Mention]:
        """The digits of its names are among its words, unless the author has said something of one."""
        if any(mention.is_name and mention in answered for mention in self.mentions):
            return self.mentions
        return [mention for mention in self.mentions if not mention.is_name]

    def quoted(self, slots: list[Mention]) -> str:
        """With {1}, {2}, … in place of these numbers."""
        edges = [self.start, *(edge for mention in slots for edge in digits_of(mention)), self.end]
        between = [self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
        between = [SLOT.sub(r"{ \1}", words) if "{" in words else words for words in between]
        return " ".join("".join(f"{{{at}}}{words}" if at else words for at, words in enumerate(between)).split())

    def slots_in(self, quote: str) -> list[Mention] | None:
        """The numbers that a quotation of these very words leaves out, whichever of them are taken for names today."""
        rest, done, slots = "".join(quote.split()), self.start, []
        for mention in self.mentions:
            start, end = digits_of(mention)
            if not rest.startswith(words := "".join(self.text[done:start].split())):
                return None
            rest, done = rest[len(words) :], start
            if slot := SLOT.match(rest):
                rest, done = rest[slot.end() :], end
                slots.append(mention)
        return slots if rest == "".join(self.text[done : self.end].split()) else None

    @cached_property
    def wording(self) -> Wording:
        return wording_of(self.quoted(self.slots()))

    @cached_property
    def forms(self) -> dict[tuple[str, ...], list[Mention]]:
        """The ways in which it can be quoted, each with the numbers in its slots."""
        if len(self.slots()) == len(self.mentions):
            return {self.wording.tokens: self.mentions}
        return {self.wording.tokens: self.slots(), wording_of(self.quoted(self.mentions)).tokens: self.mentions}


def digits_of(mention: Mention) -> tuple[int, int]:
    return mention.start + len(mention.printed.before), mention.end - len(mention.printed.after)


def whole(passage: Passage, mentions: list[Mention]) -> Quotable:
    """Citations and the marks of notes, which every draft numbers afresh, are blanked unless there is nothing else."""
    text = passage.without([mark for mark, _ in passage.walk() if mark.kind in _POINTERS])
    return Quotable(text if text.strip() else passage.text.value, 0, len(text), mentions)


def sentences_of(passage: Passage, mentions: list[Mention]) -> list[Quotable]:
    text, starts = whole(passage, mentions).text, [mention.start for mention in mentions]
    edges = [0, *(found.end() for found in SENTENCE_BREAK.finditer(text) if found.end() < len(text)), len(text)]
    sentences = [
        Quotable(text, start, end, mentions[bisect_left(starts, start) : bisect_left(starts, end)])
        for start, end in pairwise(edges)
    ]
    neighbours = cache(lambda: dict(_with_neighbours(sentences)))
    for sentence in sentences:
        sentence.find_context = lambda own: {"beside": neighbours()[own], "section": passage.section}
    return sentences


def _with_neighbours(sentences: list[Quotable]) -> Iterator[tuple[Quotable, str]]:
    """A sentence's twin is not its neighbour, or deleting the one would put the other in its place."""
    runs = [list(run) for _, run in groupby(sentences, lambda sentence: sentence.wording.tokens)]
    for at, run in enumerate(runs):
        other = runs[at - 1 if at else 1][0] if len(runs) > 1 else None
        neighbour = other.quoted(other.slots()) if other else ""
        yield from ((sentence, neighbour) for sentence in run)
