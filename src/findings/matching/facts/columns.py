"""A table's columns: which hold numbers, and which tell its rows apart."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from findings.evidence.values import is_missing, is_number, spell, step
from findings.matching.facts.arrays import Floats, Ints
from findings.matching.facts.sheets import Measure, as_float, as_floats
from findings.matching.facts.texts import looks_numeric, quoted_numbers
from findings.matching.formulas import Formula, computed, literal

_REPEAT = re.compile(
    r"(?i)(?:.*[_ .])?(?:seed|run|fold|rep|repeat|replicate|repetition|trial|iter|iteration)(?:[_ ]?(?:id|idx|index))?"
)
_COEFFICIENT = re.compile(r"(?i)estimate|coef\w*|beta|log_?(?:or|hr|odds)|(?:conf|ci)[._](?:low|high|lower|upper)")
"""Such a column may be on the log scale, and printed as a ratio."""
_MOST_COLUMNS = 300
_MOST_NESTING = 2
_LONGEST_LABEL = 120
_LONGEST_KEY_NUMBER = 7
_LEADING = 4
"""Keys are expected among so many first columns."""


@lru_cache(maxsize=4_096)
def is_repeat(name: str) -> bool:
    """Whether it names what tells the repeats of one experiment apart, as `seed` does."""
    return bool(_REPEAT.fullmatch(name))


@dataclass(eq=False)
class ResultColumn:
    path: tuple[str, ...]
    cells: list[Any]
    place: int
    guards: tuple[str, ...] = ()
    """Tests that a row must pass before it can be asked for this."""

    def __post_init__(self) -> None:
        self.types = types = set(map(type, self.cells)) - {type(None)}
        self.is_flat = types <= {str, int, Decimal, bool}
        self.is_numeric = bool(types) and (types <= {int, Decimal} or types == {bool})
        self.is_repeat = is_repeat(self.path[-1])

    @property
    def spelled(self) -> str:
        return "r" + "".join(map(step, self.path))

    @cached_property
    def distinct(self) -> list[Any]:
        return list(dict.fromkeys(self.cells)) if self.is_flat else []

    @cached_property
    def codes(self) -> Ints:
        numbered = {cell: at for at, cell in enumerate(self.distinct)}
        return np.fromiter(map(numbered.__getitem__, self.cells), np.int64, len(self.cells))

    @cached_property
    def sizes(self) -> Floats:
        return as_floats(self.cells)

    @cached_property
    def quotes_numbers(self) -> bool:
        """Its cells are formatted results, such as `0.31 (0.12, 0.50)`."""
        if str not in self.types or (self.place == 0 and len(self.cells) > 1):
            return False
        filled = [cell for cell in self.distinct[:200] if cell is not None]
        numeric = sum(not isinstance(cell, str) or looks_numeric(cell) for cell in filled)
        return numeric > 0.4 * len(filled)

    @cached_property
    def can_be_key(self) -> bool:
        if self.types == {str}:
            is_short = all(len(cell or "") <= _LONGEST_LABEL for cell in self.distinct[:200])
            return is_short and (not self.quotes_numbers or self._has_few_values or self.place == 1)
        # The first cell settles most, before all are compared.
        if not self.is_numeric or not _is_short(self.cells[0]) or is_position(self.path[-1], self.cells):
            return False
        return (self.place < 2 or self.is_repeat or self._has_few_values) and all(map(_is_short, self.distinct))

    @property
    def _has_few_values(self) -> bool:
        return len(self.distinct) <= len(self.cells) / 2

    def label(self, row: int) -> str:
        cell = self.cells[row]
        if isinstance(cell, str) and len(cell) > 1 and not cell.isdigit():
            return cell
        return f"{self.path[-1]} {f'{as_float(cell):g}' if is_number(cell) else 'no' if cell is False else spell(cell)}"

    def tests(self, row: int) -> list[str]:
        """What picks out the rows that agree with this one here. One that lacks the column is known by that lack."""
        if (cell := self.cells[row]) is not None:
            return [*self.guards, f"{self.spelled} == {literal(cell)}"]
        if self.guards:
            return [f"not ({' and '.join(self.guards)} and {self.spelled} is not None)"]
        return [f"{self.spelled} is None"]


def _is_short(cell: Any) -> bool:
    return type(cell) is not Decimal or (cell.is_finite() and len(spell(cell)) <= _LONGEST_KEY_NUMBER)


def is_position(name: str, column: list[Any]) -> bool:
    """An unnamed column that numbers the rows, as R and pandas write one, is their position under another name."""
    return (name.startswith(("column", "Unnamed")) or name in ("X", "index")) and all(str(c).isdigit() for c in column)


def columns_of(rows: list[dict[str, Any]]) -> list[ResultColumn]:
    """The fields of a record within a row are columns too."""
    columns = list(_columns(rows, (), ()))[:_MOST_COLUMNS]
    for place, column in enumerate(columns):
        column.place = place
    return columns


def _columns(rows: list[dict[str, Any]], path: tuple[str, ...], guards: tuple[str, ...]) -> Iterator[ResultColumn]:
    shapes = dict.fromkeys(map(tuple, rows))
    for name in list(dict.fromkeys(name for shape in shapes for name in shape))[:_MOST_COLUMNS]:
        cells = [row.get(name) for row in rows]
        is_everywhere = all(name in shape for shape in shapes)
        own = guards if is_everywhere else (*guards, f"{literal(name)} in r{''.join(map(step, path))}")
        column = ResultColumn((*path, name), cells, 0, own)
        if column.types and all(issubclass(kind, dict) for kind in column.types) and len(path) < _MOST_NESTING:
            yield from _columns([cell or {} for cell in cells], column.path, own)
        else:
            yield column


def joint_codes(columns: list[ResultColumn], count: int) -> Ints:
    """A number for each row, from 0, that is the same for rows that agree in these columns."""
    codes = columns[0].codes if columns else np.zeros(count, np.int64)
    for column in columns[1:]:
        codes = np.unique(codes * len(column.distinct) + column.codes, return_inverse=True)[1]
    return codes


def keys_among(columns: list[ResultColumn], count: int) -> list[ResultColumn]:
    """Few columns that tell the rows apart as far as any do: words before numbers, and from the left."""

    def lateness(column: ResultColumn) -> int:
        if column.is_repeat:
            return 0
        if column.quotes_numbers or (column.is_numeric and column.place >= _LEADING):
            return 3
        is_unique = len(column.distinct) == count
        return 2 if is_unique and (column.is_numeric or column.place >= _LEADING - 1) else int(column.is_numeric)

    keys, told = list[ResultColumn](), 1
    for column in sorted((column for column in columns if column.can_be_key), key=lateness):
        if told < count and (more := int(joint_codes([*keys, column], count).max()) + 1) > told:
            keys, told = [*keys, column], more
    for column in keys[::-1]:
        others = [key for key in keys if key is not column]
        if lateness(column) and joint_codes(others, count).max() + 1 == told:
            keys = others
    return keys


@dataclass
class Quantity:
    """A number that each row may have: a cell, or a part of one."""

    column: ResultColumn
    measure: Measure
    sizes: Floats
    template: str = "{0}"
    """From the cell to the number."""

    def formula(self, row: int, cell: str) -> Formula:
        found = Formula(cell, self.column.cells[row])
        is_plain = is_number(found.value) and (self.measure.is_quoted or self.template == "{0}")
        return found if is_plain else computed(self.template, found)

    def over(self, rows: list[int], table: str, tests: list[str]) -> tuple[str, list[Any]]:
        """The values that these rows have, and how to spell them."""
        cells = [self.column.cells[row] for row in rows]
        has_gaps = [f"{self.column.spelled} is not None"] * any(map(is_missing, cells))
        spelled = f"{self.column.spelled} for r in {filtered(table, [*tests, *self.column.guards, *has_gaps])}"
        return spelled, [cell for cell in cells if not is_missing(cell)]


def filtered(table: str, tests: list[str]) -> str:
    return f"{table} if {' and '.join(dict.fromkeys(tests))}" if tests else table


def quantities_in(column: ResultColumn) -> Iterator[Quantity]:
    if column.is_numeric:
        yield Quantity(column, Measure(column.path), column.sizes)
        if _COEFFICIENT.fullmatch(column.path[-1]) and (abs(np.nan_to_num(column.sizes)) < 10).all():
            yield Quantity(column, Measure(column.path, "odds hazard ratio", 0.03), np.exp(column.sizes), "exp({0})")
    elif column.quotes_numbers:
        found = [quoted_numbers(c) if isinstance(c, str) else [c] * is_number(c) for c in column.cells]
        for at in range(max(map(len, found))):
            sizes = np.array([as_float(numbers[at]) if at < len(numbers) else np.nan for numbers in found])
            measure = Measure(column.path, f"#{at}" if at else "", 0.5, is_quoted=True)
            yield Quantity(column, measure, sizes, f"numbers({{0}})[{at}]")
