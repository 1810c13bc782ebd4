"""The facts of a list of records: its cells, and summaries of its groups of rows."""

from collections.abc import Iterator
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from findings.evidence.rows import continues
from findings.evidence.values import is_p_value
from findings.matching.facts.arrays import Ints
from findings.matching.facts.columns import (
    Quantity,
    ResultColumn,
    columns_of,
    filtered,
    is_position,
    joint_codes,
    keys_among,
    quantities_in,
)
from findings.matching.facts.sheets import HOLDER, FactSheet, Measure, Record, sheet_of
from findings.matching.facts.statistics import summary_sheet
from findings.matching.formulas import Formula, computed

_RAW_ROWS = 40
"""A table this long is taken for observations, which a paper summarises, and not for results, which it quotes."""
_ENOUGH_TO_AVERAGE = 10
_MOST_GROUPS = 60
_MOST_SUMMARISED = 60
_SUMMARIES_PER_RECORD = 12
"""Facts that a table's summaries may add for each record that it is allowed."""
_STATISTICS_EACH = 10


class Frame:
    def __init__(self, rows: list[dict[str, Any]], spelled: str, whole: Record) -> None:
        self.rows, self.spelled, self.whole = rows, spelled, whole
        self.count = len(rows)
        self.row_holders: list[str] = []
        """Where the rows come from several tables, the table of each."""
        self.columns = columns_of(rows)
        self.continuing = self._continuing()
        labelled = [row for at, row in enumerate(rows) if at not in self.continuing]
        keys = keys_among(columns_of(labelled) if self.continuing else self.columns, len(labelled))
        self.keys = [column for key in keys for column in self.columns if column.path == key.path and column.is_flat]
        self.codes = joint_codes(self.keys, self.count)

    def _continuing(self) -> dict[int, int]:
        """Rows with no label, such as the standard errors under estimates, and the row that each one continues."""
        found, labelled, first = dict[int, int](), 0, self.columns[0] if self.columns else None
        for row, label in enumerate(first.cells if first and first.types == {str} else ()):
            if label:
                labelled = row
            elif row and continues(self.rows[labelled], self.rows[row]):
                found[row] = labelled
        return found

    @cached_property
    def keyed_rows(self) -> list[int]:
        """Those that their keys pick out. Any other could be named only by its position."""
        is_alone = (np.bincount(self.codes)[self.codes] == 1).tolist()
        return [row for row in range(self.count) if is_alone[self.continuing.get(row, row)]]

    @cached_property
    def _describing(self) -> list[ResultColumn]:
        worded = (column for column in self.columns if column.types == {str} and not column.quotes_numbers)
        return [column for column in worded if column.can_be_key and column not in self.keys][:4]

    def record(self, row: int) -> Record:
        if (above := self.continuing.get(row)) is not None:
            return self.record(above).under(f"#{row - above}")
        described = (cell[:60] for column in self._describing if (cell := column.cells[row]))
        labels = (key.label(row) for key in self.keys)
        return Record((*self.whole.labels, *labels), (*self.whole.described, *described), self.whole.weight)

    def cell(self, row: int, column: ResultColumn) -> str:
        above = self.continuing.get(row, row)
        rows = filtered(self.spelled, [test for key in self.keys for test in key.tests(above)])
        if above == row:
            return f"one({column.spelled} for r in {rows})"
        return f"below(one(r for r in {rows}){f', {row - above}' if row - above > 1 else ''}){column.spelled[1:]}"

    def cells(self, rows: list[int]) -> Iterator[FactSheet]:
        measured = [
            column
            for column in self.columns
            if (column not in self.keys or column.quotes_numbers or (column.is_numeric and not column.is_repeat))
            and column.types != {bool}
            and not is_position(column.path[-1], column.cells)
        ]
        found = [quantity for column in measured for quantity in quantities_in(column)]
        # A key is seldom a result, though it may be quoted.
        measures = tuple(q.measure._replace(weight=0.2) if q.column in self.keys else q.measure for q in found)

        def formula(record: int, at: int) -> Formula:
            return found[at].formula(rows[record], self.cell(rows[record], found[at].column))

        if found and rows:
            values = np.array([quantity.sizes for quantity in found]).T[rows]
            yield FactSheet([self.record(row) for row in rows], measures, values, formula)

    def last_step(self) -> list[int]:
        """The row at which a curve ends."""
        is_curve = len(self.keys) == 1 and self.keys[0].is_numeric and len(self.keyed_rows) == self.count
        return [int(np.nan_to_num(self.keys[0].sizes).argmax())] if is_curve else []

    @cached_property
    def _summarised(self) -> list[Quantity]:
        is_keyed = len(self.keyed_rows) == self.count
        columns = (
            column
            for column in self.columns
            if column.is_numeric and not column.is_repeat and not is_position(column.path[-1], column.cells)
            if column not in self.keys or not is_keyed or (column.place > 2 and len(column.distinct) > 12)
        )
        return [Quantity(column, Measure(column.path), column.sizes) for column in columns][:_MOST_SUMMARISED]

    def summaries(self, allowance: int) -> Iterator[FactSheet]:
        if self.count < 2:
            return
        yield sheet_of(self.whole, self.spelled, list(self._totals()), is_summary=True)
        budget, seen = allowance * _SUMMARIES_PER_RECORD, set[bytes]()
        for by, weight, are_repeats in self._groupings():
            codes = joint_codes(by, self.count)
            firsts = np.unique(codes, return_index=True)[1]
            cost = len(firsts) * (len(self._summarised) * _STATISTICS_EACH + 2)
            if len(firsts) > self.count / 1.9 or (cost > budget and seen) or (shape := firsts[codes].tobytes()) in seen:
                continue
            seen.add(shape)
            budget -= cost
            # A few different things are seldom averaged.
            weight *= 1 if are_repeats else min(1, self.count / len(firsts) / _ENOUGH_TO_AVERAGE)
            yield from _Groups(self, by, codes, firsts.tolist(), weight).sheets(self._summarised, are_repeats)

    def _totals(self) -> Iterator[tuple[Measure, Formula]]:
        table = HOLDER
        yield Measure(("n",), "rows"), Formula(f"len({table})", self.count)
        for column in self.columns:
            rows = f"for r in {filtered(table, list(column.guards))}"
            if column.types == {str} or column.can_be_key:
                if 1 < len(column.distinct) < self.count and None not in column.distinct:
                    spelled = f"len(distinct({column.spelled} {rows}))"
                    yield Measure(column.path, "n distinct unique", 0.3), Formula(spelled, len(column.distinct))
            elif column.is_numeric and is_p_value(column.path[-1]) and not np.isnan(column.sizes).any():
                below = Formula(f"sum({column.spelled} < 0.05 {rows})", int((column.sizes < 0.05).sum()))
                yield Measure(column.path, "n significant", 0.3), below
        counts = [q.column for q in self._summarised if q.column.types == {int} and None not in q.column.cells]
        if 1 < len(counts) == len(self._summarised) <= 6:
            spelled = f"sum({' + '.join(column.spelled for column in counts)} for r in {table})"
            yield Measure(("n",), "sum", 0.5), Formula(spelled, sum(sum(column.cells) for column in counts))

    def _groupings(self) -> Iterator[tuple[list[ResultColumn], float, bool]]:
        """Columns to group by, how readily a paper does, and whether a group's rows repeat one experiment."""
        has_repeats, is_raw = any(key.is_repeat for key in self.keys), self.count >= _RAW_ROWS
        factors = [
            column
            for column in self.columns
            if (is_raw or column in self.keys or not column.is_numeric) and not column.is_repeat and column.can_be_key
            if 1 < len(column.distinct) <= min(_MOST_GROUPS, self.count / 2)
        ]
        factors = sorted(factors, key=lambda c: (c.is_numeric and c not in self.keys, c not in self.keys))[:8]
        if has_repeats:
            yield [key for key in self.keys if not key.is_repeat], 1, True
        yield [], 0.4, False
        for factor in factors:
            yield [factor], 0.5 if is_raw else 0.2, has_repeats
        if len(self.keys) > 2 and not has_repeats:
            for left_out in self.keys:
                yield [key for key in self.keys if key is not left_out], 0.15, True
        if is_raw:
            yield from ((list(pair), 0.2, has_repeats) for pair in combinations(factors[:6], 2))
            yield from ((list(three), 0.1, True) for three in combinations(factors[:5], 3) if has_repeats)


class _Groups:
    def __init__(self, frame: Frame, by: list[ResultColumn], codes: Ints, firsts: list[int], weight: float) -> None:
        self.frame, self.by, self.codes, self.firsts = frame, by, codes, firsts
        whole, names = frame.whole, [column.path[-1] for column in by if not column.is_numeric]
        self.records = [
            Record(
                (*whole.labels, *([column.label(row) for column in by] or ["all"])),
                (*whole.described, *names),
                whole.weight * weight,
            )
            for row in firsts
        ]

    def rows(self, group: int) -> list[int]:
        return np.flatnonzero(self.codes == group).tolist()

    def tests(self, group: int, by: list[ResultColumn] | None = None) -> list[str]:
        return [test for column in (self.by if by is None else by) for test in column.tests(self.firsts[group])]

    def sheets(self, quantities: list[Quantity], are_repeats: bool) -> Iterator[FactSheet]:
        kept = [quantity for quantity in quantities if quantity.column not in self.by]

        def members(group: int, at: int) -> tuple[str, list[Any]]:
            rows, holders = self.rows(group), self.frame.row_holders
            table = " + ".join(dict.fromkeys(holders[row] for row in rows)) if holders else self.frame.spelled
            return kept[at].over(rows, table, self.tests(group))

        if kept:
            values, measures = np.array([q.sizes for q in kept]).T, tuple(q.measure for q in kept)
            yield summary_sheet(self.records, measures, values, self.codes, members, are_repeats=are_repeats)
        if self.by:
            yield self._counts(are_repeats)

    def _counts(self, are_repeats: bool) -> FactSheet:
        """Each group's size, its share of all rows and of each of its factors, and how many things are in it."""
        frame, sizes = self.frame, np.bincount(self.codes)
        is_raw = frame.count >= _RAW_ROWS and not are_repeats
        wholes: list[list[ResultColumn]] = (
            [[], *([column] for column in self.by if len(self.by) == 2)] if is_raw else []
        )
        named = [
            column
            for column in frame.columns
            if is_raw and len(self.by) == 1 and column.types == {str} and None not in column.distinct
            if 12 < len(column.distinct) < frame.count and column not in self.by
        ]
        totals = [np.bincount(codes := joint_codes(by, frame.count))[codes[self.firsts]] for by in wholes]
        kinds = [np.bincount(np.unique(self.codes * frame.count + column.codes) // frame.count) for column in named]
        measures = [
            Measure(("n",)),
            *(Measure(("n",), " ".join(["pct", *(column.path[-1] for column in by)]), 0.4) for by in wholes),
            *(Measure(column.path, "n distinct unique", 0.2) for column in named),
        ]

        def counted(group: int, by: list[ResultColumn], count: int) -> Formula:
            rows = f"[r for r in {filtered(frame.spelled, self.tests(group, by))}]" if by else frame.spelled
            return Formula(f"len({rows})", int(count))

        def formula(group: int, at: int) -> Formula:
            size = counted(group, self.by, sizes[group])
            if 0 < at <= len(wholes):
                return computed("{0} / {1}", size, counted(group, wholes[at - 1], totals[at - 1][group]))
            if at:
                at -= len(wholes) + 1
                spelled = f"{named[at].spelled} for r in {filtered(frame.spelled, self.tests(group))}"
                return Formula(f"len(distinct({spelled}))", int(kinds[at][group]))
            return size

        values = np.stack([sizes, *(sizes / total for total in totals), *kinds], axis=1).astype(float)
        return FactSheet(self.records, tuple(measures), values, formula, is_summary=True)
