"""The names by which a table's rows and columns are known.

Each has several, from its first label alone to all of them with its place among its twins. A rule is written with
the shortest that is its own, and is read by whichever it gives.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property

from findings.base.patterns import lazy
from findings.manuscript.anchored.sentences import Quotable, sentences_of, whole
from findings.manuscript.anchored.wording import NUMBER, SLOT, label_key
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Grid, Passage

_MOST_LABELS = 4
_COUNT_BEFORE = lazy(r"\b[nN]\s*=\s*\Z")


class NamedLines:
    def __init__(self, namings: list[list[str]]) -> None:
        """Each naming has a name for every row, or for every column."""
        self._places: dict[str, set[int]] = defaultdict(set)
        for names in namings:
            for at, both in enumerate(zip(names, _numbered(names), strict=True)):
                for name in both:
                    self._places[label_key(name)].add(at)

    def places(self, name: str) -> set[int]:
        return self._places.get(label_key(name), set())


def _best(namings: list[list[str]]) -> list[str]:
    """The first that tells the most apart."""
    return _numbered(max(namings, key=lambda names: len(set(map(label_key, names)))))


def _numbered(names: list[str]) -> list[str]:
    keys = list(map(label_key, names))
    counts, seen = Counter(keys), Counter[str]()
    numbered = []
    for name, key in zip(names, keys, strict=True):
        seen[key] += 1
        numbered.append(f"{name} ({seen[key]} of {counts[key]})" if counts[key] > 1 else name)
    return numbered


class NamedGrid:
    def __init__(self, grid: Grid, mentions: Mapping[Passage, list[Mention]]) -> None:
        self.grid = grid
        self.cells = {cell: whole(cell, mentions.get(cell, [])) for row in grid.rows for cell in row}
        self._label = cache(self._spell_label)
        self.width = max(map(len, grid.rows))
        # Word does not say which rows are headings unless the author has.
        self.depth = grid.header_rows or int(len(grid.rows) > 1 and all(map(self._is_worded, grid.rows[0])))
        if grid.caption and grid.caption.text.value.strip():
            sentences = sentences_of(grid.caption, mentions.get(grid.caption, []))
            self.title, *rest = [sentence for sentence in sentences if sentence.wording.tokens] or sentences
        else:
            headings = " | ".join(dict.fromkeys(self._headings(blank=True)))
            self.title, rest = Quotable(headings, 0, len(headings), []), []
        beside = rest[0].quoted(rest[0].slots()) if rest else ""
        self.title.context = {"beside": beside, "section": grid.rows[0][0].section}

    def cell(self, row: int, column: int) -> Quotable | None:
        cells = self.grid.rows[row]
        return self.cells[cells[column]] if column < len(cells) else None

    @cached_property
    def rows(self) -> NamedLines:
        return NamedLines(
            [self._labels(count, blank) for count in range(1, _MOST_LABELS + 1) for blank in (False, True)]
        )

    @cached_property
    def columns(self) -> NamedLines:
        return NamedLines([names for blank in (False, True) for names in self._column_namings(blank)])

    def names(self, results: Collection[Mention]) -> tuple[list[str], list[str]]:
        """For writing a rule. The digits of these results are left out wherever the words alone will do."""
        count = 1
        while count < min(_MOST_LABELS, self.width - 1) and self._holds_labels(count):
            count += 1

        def blanks(cells: Iterator[Passage]) -> tuple[bool, ...]:
            has_results = any(mention in results for cell in cells for mention in self.cells[cell].mentions)
            return (True, False) if has_results else (False,)

        body, head = self.grid.rows[self.depth :], self.grid.rows[: self.depth]
        rows = [
            self._labels(some, blank)
            for some in range(1, count + 1)
            for blank in blanks(cell for row in body for cell in row[:some])
        ]
        columns = [names for blank in blanks(c for row in head for c in row) for names in self._column_namings(blank)]
        return _best(rows), _best(columns)

    def _is_worded(self, cell: Passage) -> bool:
        stretch = self.cells[cell]
        return not stretch.slots() or stretch.text.lstrip()[:1].isalpha()

    def _holds_labels(self, column: int) -> bool:
        """Words do, and so do a few numbers that come round again, as sizes and doses do."""
        cells = [row[column] for row in self.grid.rows[self.depth :] if column < len(row)]
        texts = [cell.text.value for cell in cells if cell.text.value]
        return all(map(self._is_worded, cells)) or 2 * len(set(texts)) <= len(texts)

    def _spell_label(self, cell: Passage, blank: bool) -> str:
        stretch = self.cells[cell]
        counts = [mention for mention in stretch.mentions if _COUNT_BEFORE.search(mention.before(8))]
        return SLOT.sub(
            NUMBER,
            stretch.quoted([each for each in stretch.mentions if each in counts or (blank and not each.is_name)]),
        )

    def _labels(self, count: int, blank: bool) -> list[str]:
        """Each row's first cells, under the heading of its group. An empty cell stands for the one above."""
        names = [f"(heading {at + 1})" if at else "(heading)" for at in range(self.depth)]
        group, above = "", [""] * count
        for row in self.grid.rows[self.depth :]:
            labels = [self._label(row[at], blank) if at < len(row) else "" for at in range(count)]
            if self.width > 1 and labels[0] and all(cell is row[0] or not cell.text.value for cell in row):
                group, above = f"{labels[0]} > ", [""] * count
                names.append(f"{group}(heading)")
                continue
            first = next((at for at, label in enumerate(labels) if label), count)
            above = above[:first] + labels[first:]
            names.append(group + " / ".join(label or "(empty)" for label in above))
        return names

    def _headings(self, blank: bool) -> list[str]:
        head = self.grid.rows[: self.depth]
        columns = (dict.fromkeys(row[at] for row in head if at < len(row)) for at in range(self.width))
        words = (filter(None, (self._label(cell, blank) for cell in column)) for column in columns)
        return [" / ".join(some) or "(empty)" for some in words]

    def _column_namings(self, blank: bool) -> list[list[str]]:
        """By headings; or with those that are repeated, as SE is, named after the column that they follow."""
        headings, last, following = self._headings(blank), "(start)", []
        counts = Counter(headings)
        for heading in headings:
            last = heading if counts[heading] == 1 else last
            following.append(f"{heading} after {last}" if last != heading else heading)
        return [headings, following]
