"""Sources that the paper itself suggests: a value that it prints elsewhere, or arithmetic on two that it prints."""

from collections import Counter, defaultdict
from itertools import combinations, permutations

import numpy as np

from findings.matching.arithmetic import comparability, operations_for
from findings.matching.facts.arrays import Floats, Ints, greatest, numbered, runs_of, sums
from findings.matching.facts.index import FactIndex
from findings.matching.facts.postings import Postings, Spoken
from findings.matching.leads import DIFFERENCE, Lead, Operation, combined, lead_to, worked_out
from findings.matching.neighbours import Tie
from findings.matching.places import NEAR_SHARE, ROUNDING, Place
from findings.matching.shortlists import WINDOW

_WORD_WORTH = 2.4
_RESTATED, _OF_NEIGHBOURS, _OF_CELLS = 0.5, 0.3, 0.15
"""How often a number in prose is of each kind."""
_OF_UNPRINTED = 0.2
_LEAST_COMPARABLE = 0.3
_LONGEST_LINE = 25
_MOST_PAIRS = 20_000
_MOST_LEADS = 10
_LEAST_LEAD = 1 / 300
"""Of the chance of its digits."""


class PlaceWords(dict[Place, Spoken]):
    """The words of each place, numbered."""

    def __init__(self, places: list[Place]) -> None:
        numbers, distinct = numbered(word for place in places for word in place.words)
        self.count, end = len(distinct), 0
        for place in places:
            self[place] = Spoken(
                numbers[end : (end := end + len(place.words))], np.fromiter(place.words.values(), float)
            )


def _postings(speakers: list[Spoken], vocabulary: int) -> Postings:
    """A word is worth less to a place that has many."""
    speaker = runs_of(np.array([len(each.words) for each in speakers], np.int64))
    words = np.concatenate([speaker[:0], *(each.words for each in speakers)])
    strengths = np.concatenate([[], *(each.strengths for each in speakers)])
    lengths = np.maximum(1, np.sqrt(sums(speaker, strengths**2) / 6))
    return Postings(words, speaker, strengths / lengths[speaker], (vocabulary, len(speakers)))


class _Pairs:
    """Of traced numbers, by their places among `stored`, those on which arithmetic says something."""

    def __init__(self, pairs: list[tuple[int, int]], stored: Floats, powers: Ints) -> None:
        both = np.array(pairs, np.int64).reshape(-1, 2).T
        (a, b), (p, q) = stored[both], powers[both]
        is_kept = (a != b) & (a != 0) & (b != 0) & (p == q)
        self.firsts, self.seconds = both[0][is_kept], both[1][is_kept]
        self._operands, self._powers = (a[is_kept], b[is_kept]), p[is_kept]
        self._results: dict[tuple[Operation, int], tuple[Floats, Ints]] = {}

    def results(self, operation: Operation, extra: int) -> tuple[Floats, Ints]:
        """In printed units, with the power of ten that gives those."""
        if (operation, extra) not in self._results:
            powers = extra + self._powers * operation.keeps_unit
            self._results[operation, extra] = operation.apply(*self._operands) * 10.0**powers, powers
        return self._results[operation, extra]


class Echoes:
    def __init__(self, index: FactIndex, wording: PlaceWords, sourced: list[tuple[Place, Lead]]) -> None:
        self.index, self.wording, self.sourced = index, wording, sourced
        self.numbers = {place: at for at, (place, _) in enumerate(sourced)}
        self.stored = np.array([lead.stored for _, lead in sourced])
        self.powers = np.array([lead.power for _, lead in sourced], np.int64)
        self.sizes = abs(self.stored) * 10.0**self.powers
        repeats = Counter(self.stored.tolist())
        self.weights = np.array([repeats[value] ** -0.7 for value in self.stored.tolist()])
        self.sentences = np.array([place.sentence for place, _ in sourced])
        self.tables = np.array([place.at.table if place.at else -1 for place, _ in sourced])
        self.rows, _ = numbered(p.at[:2] if p.at else p.sentence for p, _ in sourced)
        self.spoken = _postings([wording[place] for place, _ in sourced], wording.count)
        self.in_line = self._pairs_in_line()

    def _pairs_in_line(self) -> _Pairs:
        lines: dict[object, list[int]] = defaultdict(list)
        for at, (place, _) in enumerate(self.sourced):
            if place.at and place.role not in ("spread", "low", "high"):
                lines[place.at.table, place.at.row, place.at.column[1], place.unit].append(at)
                lines[place.at.table, place.at.column].append(at)
        pairs = [pair for line in lines.values() if len(line) <= _LONGEST_LINE for pair in permutations(line, 2)]
        return _Pairs(pairs[:_MOST_PAIRS], self.stored, self.powers)

    def leads(self, place: Place, ties: list[Tie], named: list[tuple[int, float]]) -> list[Lead]:
        if not self.sourced or place.is_bound or place.is_label:
            return []
        likeness = self._likeness(place, ties)
        found = self._restated(place, likeness / (likeness.sum() + 1))
        near = {
            self.numbers[t.other]: t.strength
            for t in ties
            if t.other in self.numbers
            and t.other.role != "spread"
            and (place.at or t.other.mention.passage is place.mention.passage)
        }
        if operations := operations_for(place):
            pairs = _Pairs([*permutations(near, 2)], self.stored, self.powers)
            odds = np.array(
                [near[a] * near[b] for a, b in zip(pairs.firsts.tolist(), pairs.seconds.tolist(), strict=True)]
            )
            found += self._computed(place, operations, pairs, odds / (odds.sum() + 0.5) * _OF_NEIGHBOURS)
            if not place.at:
                odds = likeness[self.in_line.firsts] * likeness[self.in_line.seconds]
                found += self._computed(place, operations, self.in_line, odds * (_OF_CELLS / (odds.sum() + 1)))
            found += self._of_unprinted(place, operations, named)
        return found

    def _likeness(self, place: Place, ties: list[Tie]) -> Floats:
        likeness = np.exp(np.minimum(10, _WORD_WORTH * self.spoken.scores(self.wording[place]))) * self.weights
        is_elsewhere = self.tables != place.at.table if place.at else self.sentences != place.sentence
        for other, strength, _ in () if place.at else ties:
            # A sentence that quotes one cell of a row is likely to quote another.
            if other.sentence == place.sentence and other.figures > 2:
                is_quoted = (abs(self.sizes - other.size) <= other.unit * ROUNDING) & is_elsewhere
                if is_quoted.any():
                    is_in_row = np.bincount(self.rows[is_quoted], minlength=len(self.rows))[self.rows] > 0
                    likeness[is_in_row & ~is_quoted] *= 1 + 2 * strength
        return likeness * is_elsewhere  # type: ignore[no-any-return]

    def _restated(self, place: Place, probabilities: Floats) -> list[Lead]:
        found, is_whole = [], not (place.has_fraction or place.is_percent or place.is_vague)
        for extra in (0, 2) if place.is_percent else (0,):
            sizes, odds = self.sizes * 10.0**extra, probabilities * _RESTATED
            if is_whole:
                odds[sizes != np.rint(sizes)] *= 0.05
            if extra:
                odds *= (self.powers == 0) * 0.6
            for at, probability in _near(place, sizes, odds):
                other, lead = self.sourced[at]
                where = f"a table, at {' · '.join(other.headings)}" if other.at else "another sentence"
                why = f"it seems to repeat the {other.mention.printed.text} of {where}"
                found.append(lead.echoed(extra, why, probability))
        return found

    def _computed(
        self, place: Place, operations: list[tuple[Operation, int, float]], pairs: _Pairs, odds: Floats
    ) -> list[Lead]:
        found = []
        for operation, extra, share in operations if len(odds) else ():
            values, powers = pairs.results(operation, extra)
            for at, probability in _near(place, values, odds, share):
                first, second = self.sourced[pairs.firsts.item(at)], self.sourced[pairs.seconds.item(at)]
                found.append(lead := combined(operation, first, second, powers.item(at)))
                lead.probability = probability * comparability(self.index, first[1].fact, second[1].fact)
        return found

    def _of_unprinted(
        self, place: Place, operations: list[tuple[Operation, int, float]], named: list[tuple[int, float]]
    ) -> list[Lead]:
        """Arithmetic on the values that its words and neighbours make likeliest, which the paper need not print."""
        sized = [(fact, probability, size) for fact, probability in named if (size := self.index.value.item(fact))]
        pairs = [
            (*pair, (p * q) ** 0.5 * fitness)
            for (a, p, one), (b, q, other) in combinations(sized, 2)
            if one != other and (fitness := comparability(self.index, a, b)) > _LEAST_COMPARABLE
            for pair in ((a, b), (b, a))
        ]
        if not pairs:
            return []
        facts, odds = np.array([pair[:2] for pair in pairs]), np.array([pair[2] for pair in pairs])
        odds *= _OF_UNPRINTED / (odds.sum() + 1)
        found, stored = [], self.index.value[facts].T
        for operation, usual, share in operations:
            for power in {usual, 2} if operation is DIFFERENCE and place.powers.get(2) == 1 else {usual}:
                values: Floats = operation.apply(*stored) * 10.0**power
                for at, probability in _near(place, values, odds, share):
                    a, b = (lead_to(self.index, fact, 0, "") for fact in facts[at].tolist())
                    found.append(lead := worked_out(operation, a, b, power))
                    lead.probability = probability
        return found


def _near(place: Place, values: Floats, odds: Floats, share: float | None = None) -> list[tuple[int, float]]:
    """The likeliest of those that may be meant, with their probabilities. `share` is that of an operation."""
    sizes, reach = abs(values), max((WINDOW + 0.5) * place.unit, NEAR_SHARE * place.size)
    is_near = abs(sizes - place.size) <= reach
    if abs(place.swapped - place.size) + place.unit > reach:
        is_near |= abs(sizes - place.swapped) <= place.unit * ROUNDING
    if not len(near := is_near.nonzero()[0]):
        return []
    odds = odds[near]
    if share is not None:
        # Of a - b and b - a, the one with the printed sign is likelier.
        odds = odds * share * np.where((values[near] < 0) == (place.mention.printed.size < 0), 1.5, 0.5)
    best = greatest(odds, _MOST_LEADS)
    found = zip(near[best].tolist(), odds[best].tolist(), strict=True)
    return [(at, probability) for at, probability in found if probability > place.chance * _LEAST_LEAD]
