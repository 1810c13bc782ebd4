"""For each word, the things that have it, so that many words can be scored against many things in one step."""

from collections.abc import Callable, Container

import numpy as np

from findings.matching.facts.sheets import Floats, Ints
from findings.matching.words import Words


class Postings:
    def __init__(self, count: int, known: Container[str], find: Callable[[str], dict[int, float]]) -> None:
        """`find` gives the things that have a known word, each with what the word is worth to it."""
        self._count, self.known, self._find = count, known, find
        self._found: dict[str, tuple[Ints, Floats]] = {}

    def scores(self, words: Words) -> Floats:
        if not (spoken := [word for word in words if word in self.known]):
            return np.zeros(self._count)
        for word in spoken:
            if word not in self._found:
                worths = self._find(word)
                self._found[word] = np.array(list(worths)), np.array(list(worths.values()))
        things, worth = zip(*map(self._found.__getitem__, spoken), strict=True)
        strengths = np.repeat([words[word] for word in spoken], list(map(len, things)))
        return np.bincount(np.concatenate(things), np.concatenate(worth) * strengths, self._count)  # type: ignore[return-value]
