"""What a table's own headings rule out."""

from collections import Counter

from findings.matching.facts.index import FactIndex
from findings.matching.places import Place
from findings.matching.words import words_of

_HEARD = 0.5


class RowHeadings:
    def __init__(self, index: FactIndex, places: list[Place]) -> None:
        self.index = index
        self.headings = [frozenset(words) for words in dict.fromkeys(place.row_words for place in places)]
        counts = Counter(word for heading in self.headings for word in heading)
        self.telling = {word for word, count in counts.items() if count <= len(self.headings) / 2}

    def is_anothers(self, place: Place, fact: int) -> bool:
        """Whether a fact has a label that heads another row, and lacks what heads this cell's."""
        if fact < 0 or not (own := self.telling.intersection(place.row_words)) or own <= self.index.words(fact):
            return False
        for label in self.index.records[self.index.record[fact]].labels:
            words = set(words_of(label))
            is_foreign = any(place.words.get(word, 0) < _HEARD for word in words & self.telling)
            if is_foreign and any(words <= heading for heading in self.headings):
                return True
        return False
