"""What a table's own headings and its caption rule out."""

from collections import Counter

from findings.matching.facts.index import FactIndex
from findings.matching.places import Place
from findings.matching.words import words_of

_HEARD, _CAPTIONED = 0.5, 0.3


def _first_word(label: str) -> str:
    return next((word for word in words_of(label) if word.isalpha() and len(word) > 2), "")


class RowHeadings:
    def __init__(self, index: FactIndex, places: list[Place]) -> None:
        self.index = index
        self.headings = [frozenset(words) for words in dict.fromkeys(place.row_words for place in places)]
        self._rows_headed = Counter({place.at.row: place.row_words for place in places if place.at}.values())
        self.headed = {word for place in places for word in (*place.row_words, *place.column_words)}
        counts = Counter(word for heading in self.headings for word in heading)
        self.telling = {word for word, count in counts.items() if count <= len(self.headings) / 2}

    def heads_alone(self, place: Place, fact: int) -> bool:
        """Whether its row has a heading of its own, which names the fact."""
        is_named = not self.index.words(fact).isdisjoint(self.telling.intersection(place.row_words))
        return is_named and self._rows_headed[place.row_words] == 1

    def is_anothers(self, place: Place, fact: int) -> bool:
        return fact >= 0 and (self.is_of_another_row(place, fact) or self._is_of_another_table(place, fact))

    def _is_of_another_table(self, place: Place, fact: int) -> bool:
        """Whether the caption names a sibling of the fact, such as another model, and nothing names the fact's own."""
        index = self.index
        own = set(index.record_of(fact).labels)
        for sibling in index.siblings(fact):
            its = set(index.record_of(sibling).labels)
            if len(its - own) == len(own - its) == 1:
                named, unnamed = (_first_word(*labels) for labels in (its - own, own - its))
                is_captioned = place.words.get(named, 0) >= _CAPTIONED and named not in self.headed
                if is_captioned and unnamed and unnamed != named and unnamed not in place.words:
                    return True
        return False

    def is_of_another_row(self, place: Place, fact: int) -> bool:
        """Whether a fact has a label that heads another row, and lacks what heads this cell's."""
        if not (own := self.telling.intersection(place.row_words)) or own <= self.index.words(fact):
            return False
        for label in self.index.record_of(fact).labels:
            words = set(words_of(label))
            is_foreign = any(place.words.get(word, 0) < _HEARD for word in words & self.telling)
            if is_foreign and any(words <= heading for heading in self.headings):
                return True
        return False
