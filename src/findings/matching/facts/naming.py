"""How well some words name each fact, whatever its value."""

from collections.abc import Iterable, Sized
from typing import NamedTuple

import numpy as np

from findings.matching.facts.arrays import Floats, Ints, firsts_of, numbered, ranges, runs_of
from findings.matching.facts.index import FactIndex
from findings.matching.facts.postings import Postings, Spoken
from findings.matching.facts.shapes import Overlap
from findings.matching.places import Place
from findings.matching.words import Words, label_worths, with_abbreviations

_WORD_WORTH = 3.0
"""The log of the odds that a label of one word gains by being named."""
_MOST_WORTH = 14.0
_OF_RECORDS, _OF_MEASURES = (0.8, 0.7, 2.1), (0.4, 1.25, 0.85)
"""What multiplies the strength of a word that is far off, what is added as it comes near, and the same for digits."""


class Named(NamedTuple):
    """Log odds. A fact's are the sum of those of its source, its row and its measure."""

    sources: Floats
    rows: Floats
    measures: Floats


class Naming:
    def __init__(self, index: FactIndex, places: list[Place]) -> None:
        self.index, shapes = index, index.shapes
        self._row_kind, rows = numbered(
            ((*row.labels, *row.described), shapes.overlaps[shape])
            for row, shape in zip(shapes.rows, shapes.row_shape.tolist(), strict=True)
        )
        self._measure_kind, measures = numbered(
            (*m.labels, *m.part.split(" ", m.part.startswith("#"))) for m in index.measures
        )
        self._numbers: dict[str, int] = {}
        words, things, worths = self._entries([*shapes.origin_labels, *(labels for labels, _ in rows), *measures])
        self._first_row, self._first_measure = len(index.origins), len(index.origins) + len(rows)
        self._row_kind += self._first_row
        self._measure_kind += self._first_measure
        worths = self._beyond_files([overlap for _, overlap in rows], words, things, worths * _WORD_WORTH)
        # A word has a second number, under which it names measures.
        words += len(self._numbers) * (things >= self._first_measure)
        size, is_kept = (2 * len(self._numbers), self._first_measure + len(measures)), worths > 0
        self._postings = Postings(words[is_kept], things[is_kept], worths[is_kept], size)
        is_kept = things < self._first_row
        self._of_files = Postings(words[is_kept], things[is_kept], worths[is_kept], (size[0], self._first_row))
        self._is_alpha = np.array([word.isalpha() for word in self._numbers], bool)
        self._spoken = {place: self.spoken(place.words) for place in places}

    def _entries(self, labelled: list[tuple[str, ...]]) -> tuple[Ints, Ints, Floats]:
        """Each word of each thing, with the most that it is worth to any of that thing's labels."""
        label, labels = numbered(label for own in labelled for label in own)
        each = [*map(label_worths, labels)]
        words, known = numbered(word for own in each for word in own)
        self._numbers = {word: number for number, word in enumerate(known)}
        counts, worths = _lengths(each), np.array([worth for own in each for worth in own.values()])
        entries = ranges(firsts_of(counts)[label], counts[label])
        things = runs_of(_lengths(labelled)).repeat(counts[label])
        pairs, pair = np.unique(things * len(known) + words[entries], return_inverse=True)
        np.maximum.at(most := np.zeros(len(pairs)), pair, worths[entries])
        return pairs % max(1, len(known)), pairs // max(1, len(known)), most

    def _beyond_files(self, overlaps: list[Overlap], words: Ints, things: Ints, worths: Floats) -> Floats:
        """A word that names both a file and its record counts once, so the record keeps only what is more."""
        overlap, distinct = numbered(overlaps)
        counted = {
            at * len(self._numbers) + self._numbers[w]: worth for at, own in enumerate(distinct) for w, worth in own
        }
        if counted:
            keys, shared = (np.array(each) for each in zip(*sorted(counted.items()), strict=True))
            entries = ((things >= self._first_row) & (things < self._first_measure)).nonzero()[0]
            own = overlap[things[entries] - self._first_row] * len(self._numbers) + words[entries]
            at = np.minimum(keys.searchsorted(own), len(keys) - 1)
            worths[entries] -= (keys[at] == own) * shared[at] * _WORD_WORTH
        return worths

    def spoken(self, words: Words) -> Spoken:
        """Those that some label has, whole or cut short."""
        numbers = self._numbers
        known = {numbers[word]: strength for word, strength in with_abbreviations(words).items() if word in numbers}
        return Spoken(np.fromiter(known, np.int64), np.fromiter(known.values(), float))

    def named(self, speaker: Place | Spoken) -> Named:
        words, strengths = self._spoken[speaker] if isinstance(speaker, Place) else speaker
        return self._named(words, strengths, strengths, _MOST_WORTH)

    def named_sharply(self, place: Place) -> Named:
        """For use beside other evidence: a measure is named close by, and the number in a record's label tells most."""
        words, strengths = self._spoken[place]
        of_records, of_measures = (
            strengths * np.where(self._is_alpha[words], far + near * strengths, digits)
            for far, near, digits in (_OF_RECORDS, _OF_MEASURES)
        )
        return self._named(words, of_records, of_measures, 2 * _MOST_WORTH)

    def sources_named(self, place: Place) -> Floats:
        """That part of `named` alone."""
        return self._behind(self._of_files.scores(self._spoken[place]))[0]

    def _named(self, words: Ints, of_records: Floats, of_measures: Floats, most: float) -> Named:
        both = Spoken(np.concatenate((words, words + len(self._numbers))), np.concatenate((of_records, of_measures)))
        sources, best = self._behind((scores := self._postings.scores(both))[: self._first_row])
        rows = scores[self._row_kind] + best[self.index.shapes.row_shape]
        return Named(sources, np.minimum(rows, most, out=rows), np.minimum(scores[self._measure_kind], most))

    def _behind(self, files: Floats) -> tuple[Floats, Floats]:
        """How far each source falls behind the best named file of its shape, and that file's score."""
        shapes = self.index.shapes
        best = np.maximum.reduceat(files.take(shapes.of_shape.members), shapes.of_shape.firsts)
        return (files - best[shapes.origin_shape]).repeat(2), best

    def worth(self, named: Named, facts: Ints) -> Floats:
        index = self.index
        return named.sources[index.source[facts]] + named.rows[index.row[facts]] + named.measures[index.measure[facts]]


def _lengths(collections: Iterable[Sized]) -> Ints:
    return np.fromiter(map(len, collections), np.int64)
