"""Sources that the paper itself suggests: a value that it prints elsewhere, or arithmetic on two that it prints."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import combinations, permutations

import numpy as np

from findings.matching.arithmetic import comparability, operations_for
from findings.matching.facts.index import FactIndex
from findings.matching.facts.postings import Postings
from findings.matching.facts.sheets import Floats, Ints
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


class Echoes:
    def __init__(self, index: FactIndex, sourced: list[tuple[Place, Lead]]) -> None:
        self.index, self.sourced = index, sourced
        self.numbers = {place: at for at, (place, _) in enumerate(sourced)}
        self.stored = np.array([lead.stored for _, lead in sourced])
        self.powers = np.array([lead.power for _, lead in sourced], np.int64)
        self.sizes = abs(self.stored) * 10.0**self.powers
        repeats = Counter(self.stored.tolist())
        self.weights = np.array([repeats[value] ** -0.7 for value in self.stored.tolist()])
        self.sentences = np.array([place.sentence for place, _ in sourced])
        self.tables = np.array([place.at.table if place.at else -1 for place, _ in sourced])
        rows: dict[object, int] = {}
        self.rows = np.array(
            [rows.setdefault(p.at[:2] if p.at else p.sentence, len(rows)) for p, _ in sourced], np.int64
        )
        spoken: dict[str, dict[int, float]] = defaultdict(dict)
        for at, (place, _) in enumerate(sourced):
            length = max(1, (sum(strength**2 for strength in place.words.values()) / 6) ** 0.5)
            for word, strength in place.words.items():
                spoken[word][at] = strength / length
        self.spoken = Postings(len(sourced), spoken, spoken.__getitem__)
        self.pairs = self._pairs_in_line()

    def _pairs_in_line(self) -> Ints:
        lines: dict[object, list[int]] = defaultdict(list)
        for at, (place, _) in enumerate(self.sourced):
            if place.at and place.role not in ("spread", "low", "high"):
                lines[place.at.table, place.at.row, place.at.column[1], place.unit].append(at)
                lines[place.at.table, place.at.column].append(at)
        pairs = [pair for line in lines.values() if len(line) <= _LONGEST_LINE for pair in permutations(line, 2)]
        return self._comparable(np.array(pairs[:_MOST_PAIRS], np.int64).reshape(-1, 2))

    def _comparable(self, pairs: Ints) -> Ints:
        a, b = self.stored[pairs].T
        return pairs[(a != b) & (a != 0) & (b != 0) & (self.powers[pairs[:, 0]] == self.powers[pairs[:, 1]])]  # type: ignore[no-any-return]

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
            pairs = self._comparable(np.array(list(permutations(near, 2)), np.int64).reshape(-1, 2))
            odds = np.array([near[a] * near[b] for a, b in pairs.tolist()])
            found += self._computed(place, operations, pairs, odds / (odds.sum() + 0.5) * _OF_NEIGHBOURS)
            if not place.at:
                odds = likeness[self.pairs].prod(axis=1)
                found += self._computed(place, operations, self.pairs, odds / (odds.sum() + 1) * _OF_CELLS)
            found += self._of_unprinted(place, operations, named)
        return found

    def _likeness(self, place: Place, ties: list[Tie]) -> Floats:
        likeness = np.exp(np.minimum(10, _WORD_WORTH * self.spoken.scores(place.words))) * self.weights
        is_elsewhere = self.tables != place.at.table if place.at else self.sentences != place.sentence
        for other, strength, _ in () if place.at else ties:
            # A sentence that quotes one cell of a row is likely to quote another.
            if other.sentence == place.sentence and other.figures > 2:
                is_quoted = (abs(self.sizes - other.size) <= other.unit * ROUNDING) & is_elsewhere
                if is_quoted.any():
                    likeness[np.isin(self.rows, self.rows[is_quoted]) & ~is_quoted] *= 1 + 2 * strength
        return likeness * is_elsewhere  # type: ignore[no-any-return]

    def _restated(self, place: Place, probabilities: Floats) -> list[Lead]:
        found = []
        for extra in (0, 2) if place.is_percent else (0,):
            sizes = self.sizes * 10.0**extra
            is_rounded_whole = (sizes != sizes.round()) & (
                not (place.has_fraction or place.is_percent or place.is_vague)
            )
            odds = (
                probabilities
                * _RESTATED
                * np.where(is_rounded_whole, 0.05, 1)
                * ((self.powers == 0) * 0.6 if extra else 1)
            )
            for at in _near(place, sizes, odds):
                other, lead = self.sourced[at]
                where = f"a table, at {' · '.join(other.headings)}" if other.at else "another sentence"
                why = f"it seems to repeat the {other.mention.printed.text} of {where}"
                found.append(replace(lead, power=lead.power + extra, why=why, is_echo=True, probability=odds[at]))
        return found

    def _computed(
        self, place: Place, operations: list[tuple[Operation, int, float]], pairs: Ints, odds: Floats
    ) -> list[Lead]:
        found = []
        for operation, extra, share in operations if len(pairs) else ():
            powers = extra + self.powers[pairs[:, 0]] * operation.keeps_unit
            values = operation.apply(*self.stored[pairs].T) * 10.0**powers
            shares = odds * share * _odds_by_sign(place, values)
            for at in _near(place, abs(values), shares):
                first, second = (self.sourced[number] for number in pairs[at])
                fitness = comparability(self.index, first[1].fact, second[1].fact)
                lead = combined(operation, first, second, int(powers[at]))
                found.append(replace(lead, probability=shares[at] * fitness))
        return found

    def _of_unprinted(
        self, place: Place, operations: list[tuple[Operation, int, float]], named: list[tuple[int, float]]
    ) -> list[Lead]:
        """Arithmetic on the values that its words and neighbours make likeliest, which the paper need not print."""
        pairs = [
            (*pair, (p * q) ** 0.5 * fitness)
            for (a, p), (b, q) in combinations(named, 2)
            if self.index.value[a] * self.index.value[b] * (self.index.value[a] - self.index.value[b])
            if (fitness := comparability(self.index, a, b)) > _LEAST_COMPARABLE
            for pair in ((a, b), (b, a))
        ]
        if not pairs:
            return []
        facts, odds = np.array([pair[:2] for pair in pairs]), np.array([pair[2] for pair in pairs])
        odds *= _OF_UNPRINTED / (odds.sum() + 1)
        found, stored = [], self.index.value[facts].T
        for operation, usual, share in operations:
            for power in {usual, 2} if operation is DIFFERENCE and place.powers.get(2) == 1 else {usual}:
                values: Floats = operation.apply(*stored) * 10.0**power  # type: ignore[assignment]
                shares = odds * share * _odds_by_sign(place, values)
                for at in _near(place, abs(values), shares):
                    a, b = (lead_to(self.index, int(fact), 0, "") for fact in facts[at])
                    found.append(replace(worked_out(operation, a, b, power), probability=shares[at]))
        return found


def _odds_by_sign(place: Place, values: Floats) -> Floats:
    """Of a - b and b - a, the one with the printed sign is likelier."""
    return np.where((values < 0) == (place.mention.printed.size < 0), 1.5, 0.5)


def _near(place: Place, sizes: Floats, odds: Floats) -> list[int]:
    reach = max((WINDOW + 0.5) * place.unit, NEAR_SHARE * place.size)
    near = np.flatnonzero(
        ((abs(sizes - place.size) <= reach) | (abs(sizes - place.swapped) <= place.unit * ROUNDING))
        & (odds > place.chance / 300)
    )
    return list(near[np.argsort(-odds[near], kind="stable")[:_MOST_LEADS]].tolist())
