"""Which number of a reworded sentence is which number of the old one. One that is in doubt is left out."""

from collections import Counter

from findings.base.deferred import dataclass
from findings.manuscript.anchored.wording import JOINTS, NUMBER, Wording

_BETWEEN_CLAUSES = frozenset((",", ";", "and", "but", "while", "whereas"))
_DEPTHS = {"(": 1, "[": 1, ")": -1, "]": -1}


@dataclass
class _Version:
    tokens: tuple[str, ...]
    shared: frozenset[str]
    own: frozenset[str]
    """The words of substance that both versions have, and that only this one has."""

    def spine(self, places: list[int]) -> tuple[str, ...]:
        tokens = (self.tokens[at] for at in places)
        return tuple(token for token in tokens if token == NUMBER or token in self.shared or token in JOINTS)

    def numbers(self, places: list[int]) -> list[int]:
        return [at for at in places if self.tokens[at] == NUMBER]

    def token(self, at: int) -> str:
        return self.tokens[at] if 0 <= at < len(self.tokens) else ""

    def has_own_word_next(self, at: int, step: int) -> bool:
        at += step
        while self.token(at) not in ("", NUMBER) and self.token(at) not in self.shared:
            if self.token(at) in self.own:
                return True
            at += step
        return False

    def without_own_numbers(self, places: list[int]) -> list[int]:
        """Without those that came with words of their own, as in "over 5 seeds" or "(SD 0.1)"."""

        def is_own(at: int) -> bool:
            before = at - 2 if self.token(at - 1) == "=" else at - 1
            return self.token(before) in self.own or self.token(at + 1) in self.own

        return [at for at in places if self.tokens[at] != NUMBER or not is_own(at)]

    def clauses(self) -> dict[frozenset[str], list[int]]:
        """Each by the shared words that no other has. One with none, or with no number, joins its neighbour."""
        parts: list[list[int]] = [[]]
        depth, has_number = 0, False
        for at, token in enumerate(self.tokens):
            depth, has_number = depth + _DEPTHS.get(token, 0), has_number or token == NUMBER
            parts[-1].append(at)
            if token in _BETWEEN_CLAUSES and not depth and has_number:
                parts.append([])
                has_number = False
        words = [self.shared.intersection(self.spine(part)) for part in parts]
        counts = Counter(word for some in words for word in some)
        clauses: list[tuple[frozenset[str], list[int]]] = []
        for part, some in zip(parts, words, strict=True):
            telling = frozenset(word for word in some if counts[word] == 1)
            is_apart = telling or self.own.intersection(self.tokens[at] for at in part)
            if clauses and not (is_apart and self.numbers(part)):
                clauses[-1][1].extend(part)
            else:
                clauses.append((telling, part))
        return {telling: part for telling, part in clauses if telling}


def aligned(before: Wording, after: Wording) -> dict[int, int]:
    """From each number's place among the old numbers to its place among the new."""
    shared = (before.content | after.content) & set(before.tokens) & set(after.tokens)
    old, new = (_Version(words.tokens, shared, words.content - shared) for words in (before, after))
    all_old, all_new = list(range(len(old.tokens))), list(range(len(new.tokens)))
    pairs = _in_order(old, new, all_old, all_new) or _turned(old, new, all_old, all_new)
    # "A and B scored 1 and 2, respectively" pairs its numbers with words in other clauses.
    if not pairs and "respectively" not in before.content | after.content:
        clauses = new.clauses()
        for telling, clause in old.clauses().items():
            pairs += _in_order(old, new, clause, clauses[telling]) if telling in clauses else []
    ranks = [
        {at: rank for rank, at in enumerate(side.numbers(every))} for side, every in ((old, all_old), (new, all_new))
    ]
    return {
        ranks[0][was]: ranks[1][now]
        for was, now in pairs
        # "An accuracy of" that became "a recall of" is another number, however much else is the same.
        if not any(old.has_own_word_next(was, step) and new.has_own_word_next(now, step) for step in (-1, 1))
    }


def _in_order(old: _Version, new: _Version, was: list[int], now: list[int]) -> list[tuple[int, int]]:
    """The numbers pair off if they stand in the same order among the same words."""
    if old.spine(was) == new.spine(now):
        pairs = list(zip(old.numbers(was), new.numbers(now), strict=True))
        # A number that came with its own words may have taken the place of one that went.
        return [pair for pair in pairs if len(pairs) == 1 or _share_a_side(old, new, *pair)]
    was, now = old.without_own_numbers(was), new.without_own_numbers(now)
    if old.spine(was) != new.spine(now):
        return []
    pairs = list(zip(old.numbers(was), new.numbers(now), strict=True))
    return [(one, other) for one, other in pairs if _stands_as_before(old, new, one, other)]


def _stands_as_before(old: _Version, new: _Version, was: int, now: int) -> bool:
    """In "took 3 or 4 full hours", the 3 has the old number's left but not its right."""
    before, after = old.token(was + 1), new.token(now + 1)
    is_set_apart = before in old.own or after in new.own or not {before, after}.isdisjoint(("(", "[", ","))
    return old.token(was - 1) == new.token(now - 1) and (before == after or is_set_apart)


def _share_a_side(old: _Version, new: _Version, was: int, now: int) -> bool:
    return any(old.token(was + step) == new.token(now + step) for step in (-1, 1))


def _turned(old: _Version, new: _Version, was: list[int], now: list[int]) -> list[tuple[int, int]]:
    """A sentence's only number is kept when words move from one end to the other, as "On MNIST," may."""
    numbers, spines = (old.numbers(was), new.numbers(now)), (old.spine(was), new.spine(now))
    if len(numbers[0]) != 1 or len(numbers[1]) != 1 or old.token(numbers[0][0] - 1) != new.token(numbers[1][0] - 1):
        return []
    one, other = (spine[spine.index(NUMBER) :] + spine[: spine.index(NUMBER)] for spine in spines)
    return [(numbers[0][0], numbers[1][0])] if one == other else []
