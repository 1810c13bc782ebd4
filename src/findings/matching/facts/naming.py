"""How well some words name each fact, whatever its value."""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from findings.matching.facts.index import CELL, KINSHIPS, FactIndex
from findings.matching.facts.postings import Postings
from findings.matching.facts.sheets import Floats, Ints
from findings.matching.words import Words, words_of

_WORD_WORTH = 3.0
"""The log of the odds that a label of one word gains by being named."""
_LONG_LABEL_POWER = 0.35
"""Each word of a long label is worth less, so that `dense` names dense before dense_vit."""
_ABBREVIATED = 0.5
_MOST_WORTH = 14.0
_OF_RECORDS, _OF_MEASURES = (0.8, 0.7, 2.1), (0.4, 1.25, 0.85)
"""What multiplies the strength of a word that is far off, what is added as it comes near, and the same for digits."""


class Named(NamedTuple):
    """Log odds, for each record and each measure."""

    records: Floats
    measures: Floats


class _Labels:
    def __init__(self, labelled: list[tuple[str, ...]]) -> None:
        numbers: dict[tuple[str, ...], int] = {}
        self.numbers: Ints = np.array([numbers.setdefault(labels, len(numbers)) for labels in labelled])
        self.labelled: dict[str, list[int]] = defaultdict(list)
        for labels, number in numbers.items():
            for label in labels:
                self.labelled[label].append(number)
        self.having: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for label in self.labelled:
            words = (label,) if label.startswith("#") else words_of(label)
            for word in words:
                self.having[word].append((label, worth := len(words) ** -_LONG_LABEL_POWER))
                for start in _abbreviations(word):
                    self.having[start].append((label, worth * _ABBREVIATED))
        self._postings = Postings(len(numbers), self.having, self._worths)

    def _worths(self, word: str) -> dict[int, float]:
        worths: dict[int, float] = {}
        for label, worth in sorted(self.having[word], key=lambda pair: pair[1]):
            worths.update(dict.fromkeys(self.labelled[label], worth * _WORD_WORTH))
        return worths

    def scores(self, words: Words, most: float = _MOST_WORTH) -> Floats:
        return np.minimum(self._postings.scores(words), most)[self.numbers]


@lru_cache(maxsize=65_536)
def _abbreviations(word: str) -> list[str]:
    return [word[:length] for length in (3, 4) if len(word) > length and word.isalpha()]


def _with_abbreviations(words: Words) -> Words:
    spoken = dict(words)
    for word, strength in words.items():
        for start in _abbreviations(word):
            spoken[start] = max(spoken.get(start, 0), strength * _ABBREVIATED**2)
    return spoken


class Naming:
    def __init__(self, index: FactIndex) -> None:
        self.index = index
        paths = [tuple(origin.name.split("/")) for origin in index.origins]
        origins = index.record_origin.tolist()
        self._records = _Labels(
            [(*paths[at], *r.labels, *r.described) for r, at in zip(index.records, origins, strict=True)]
        )
        self._measures = _Labels([(*m.labels, *m.part.split(" ", m.part.startswith("#"))) for m in index.measures])

    def knows(self, word: str) -> bool:
        return word in self._records.having or word in self._measures.having

    def named(self, words: Words) -> Named:
        spoken = _with_abbreviations(words)
        return Named(self._records.scores(spoken), self._measures.scores(spoken))

    def named_sharply(self, words: Words) -> Named:
        """For use beside other evidence: a measure is named close by, and the number in a record's label tells most."""
        spoken = _with_abbreviations(words)
        records, measures = (
            labels.scores(
                {w: s * (far + near * s if w.isalpha() else digits) for w, s in spoken.items() if w in labels.having},
                2 * _MOST_WORTH,
            )
            for labels, (far, near, digits) in ((self._records, _OF_RECORDS), (self._measures, _OF_MEASURES))
        )
        return Named(records, measures)

    def worth(self, named: Named, facts: Ints) -> Floats:
        return named.records[self.index.record[facts]] + named.measures[self.index.measure[facts]]


class Likelihoods:
    """The probability of each fact, given some words."""

    def __init__(self, index: FactIndex, named: Named) -> None:
        self.index = index
        self.records = index.record_weight * np.exp(named.records)
        self.measures = index.measure_weight * np.exp(named.measures)
        # A sheet is a rectangle, so its total is a product, and no step here visits every fact.
        down, along = (
            np.add.reduceat(self.records, index.first_record),
            np.add.reduceat(self.measures, index.first_measure),
        )
        self.by_source: Floats = np.bincount(index.sheet_source, down * along, index.source_count).astype(float)
        self._down, self._along = down, along

    def of(self, facts: Ints) -> Floats:
        """In proportion only; their total is that of `by_source`."""
        return self.records[self.index.record[facts]] * self.measures[self.index.measure[facts]]

    def likeliest(self) -> int:
        """The most probable fact, or -1 if the likeliest record lacks the likeliest measure."""
        index = self.index
        tops = np.maximum.reduceat(self.records, index.first_record) * np.maximum.reduceat(
            self.measures, index.first_measure
        )
        sheet = int(tops.argmax())
        height, width = index.sheets[sheet].values.shape
        record = index.first_record[sheet] + self.records[index.first_record[sheet] :][:height].argmax()
        measure = index.first_measure[sheet] + self.measures[index.first_measure[sheet] :][:width].argmax()
        return index.find_one(index.record_identity[record] + index.measure_identity[measure])

    def foremost(self, count: int) -> list[tuple[int, float]]:
        """About the likeliest facts, each with its probability."""
        index, found = self.index, []
        for sheet in np.argsort(-self._down * self._along, kind="stable")[:count].tolist():
            records, measures = (
                first[sheet] + np.argsort(-odds[first[sheet] :][:length], kind="stable")[:count]
                for first, odds, length in zip(
                    (index.first_record, index.first_measure),
                    (self.records, self.measures),
                    index.sheets[sheet].values.shape,
                    strict=True,
                )
            )
            found.append(np.add.outer(index.record_identity[records], index.measure_identity[measures]).ravel())
        facts = np.unique(index.find(np.concatenate(found)))
        odds = self.of(facts := facts[facts >= 0]) / self.by_source.sum()
        order = np.argsort(-odds, kind="stable")[:count]
        return list(zip(facts[order].tolist(), odds[order].tolist(), strict=True))

    def among_kin(self, facts: Ints) -> Floats:
        """For each kinship, the probability of each fact given that the source is in its group."""
        index, own = self.index, self.of(facts)
        records, measures = index.record[facts], index.measure[facts]
        by_record, by_measure = (
            self.records * self._along[index.record_sheet],
            self.measures * self._down[index.measure_sheet],
        )
        totals: dict[int, Any] = {
            kin: np.bincount(groups, by_record)[groups[records]] for kin, groups in index.record_kin.items()
        }
        totals |= {kin: np.bincount(groups, by_measure)[groups[measures]] for kin, groups in index.measure_kin.items()}
        totals[CELL] = (
            self.records[records] * np.bincount(index.measure_name, self.measures)[index.measure_name[measures]]
        )
        shares = own / np.stack([totals[kinship] for kinship in KINSHIPS])
        # A group of one is the neighbour's own fact, and says nothing of the next number.
        return np.where(shares < 1 - 1e-9, shares, 0)
