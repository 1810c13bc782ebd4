"""For each word, the things that have it, so that many words can be scored against many things in one step."""

from typing import NamedTuple

from findings.matching.facts.arrays import Floats, Grouped, Ints, ranges, sums


class Spoken(NamedTuple):
    """Words by their numbers, and how strongly each speaks."""

    words: Ints
    strengths: Floats


class Postings:
    def __init__(self, words: Ints, things: Ints, worths: Floats, size: tuple[int, int]) -> None:
        """Each entry is a word, a thing that has it, and what it is worth there. `size` counts words and things."""
        self._of_word, self._count = Grouped(words, size[0]), size[1]
        self._things, self._worths = things[self._of_word.members], worths[self._of_word.members]

    def scores(self, spoken: Spoken) -> Floats:
        counts = self._of_word.counts[spoken.words]
        entries = ranges(self._of_word.firsts[spoken.words], counts)
        terms = self._worths[entries]
        terms *= spoken.strengths.repeat(counts)
        return sums(self._things[entries], terms, self._count)
