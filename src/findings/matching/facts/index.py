"""All facts as arrays: by size, by identity and by the groups that they belong to."""

import re
from collections import Counter
from functools import cache, lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np

from findings.evidence.values import is_p_value
from findings.matching.facts.arrays import Floats, Grouped, Ints, firsts_of, narrow, numbered, runs_of, sums
from findings.matching.facts.shapes import Shapes
from findings.matching.facts.sheets import ANCHOR, Measure, Origin, Record
from findings.matching.formulas import Formula
from findings.matching.words import words_in

# The ways in which two facts can be related: one measure's parts, one record, one column of a file, one file, one
# column of a folder's files, and records that differ only in their last label.
KINSHIPS = CELL, RECORD, COLUMN, FILE, FOLDER_COLUMN, PARENT = range(6)
SUPERSEDED = re.compile(
    r"(?i)(?<![a-z])(?:old|older|backups?|bak|archived?|prev|previous|deprecated|legacy|stale)(?![a-z])"
)
_SUPERSEDED_WEIGHT = 0.2
_MOST_SIBLINGS = 200
_FILE_SIZE_POWER = 0.75
"""A file of ten times as many facts is quoted somewhat more often, and each of its facts much less."""


@lru_cache(maxsize=262_144)
def _hash(label: str) -> int:
    return int.from_bytes(blake2b(label.lower().encode(errors="replace"), digest_size=6).digest())


class FactIndex:
    """A fact is a number here. Its identity is the sum of its labels' hashes, so that the identities of a table's
    cells differ from row to row by the same amount in every column, whatever the files' layout.

    There may be millions, so what is kept for each is kept small.
    """

    def __init__(self, origins: list[Origin]) -> None:
        self.origins, self.shapes = origins, (shapes := Shapes(origins))
        self.sheets = [sheet for origin in origins for sheet in origin.sheets]
        self.records = [record for sheet in self.sheets for record in sheet.records]
        self.measures = shapes.headers.measures
        self.source_records = Grouped(shapes.record_source, 2 * len(origins))
        self._first_record = firsts_of(shapes.heights)
        self._list_facts()
        self.size: Floats = abs(self.value)
        """In rising order."""
        self.is_summary = (shapes.record_source % 2 == 1)[self.record]
        self.is_quoted = np.array([measure.is_quoted for measure in self.measures])[self.measure]
        self.is_p_measure = np.array([any(map(is_p_value, measure.labels)) for measure in self.measures])
        self.is_count_measure = np.array([measure.is_count for measure in self.measures])
        self.is_whole = self.size == np.round(self.size)
        self._weigh()
        self._group_records()
        self._identify()
        self._relate()
        self.origin: Ints = self.kin[FILE]
        self.words, self.marks, self.formula = cache(self._words), cache(self._marks), lru_cache(4_096)(self._formula)
        self._grouped: dict[int, Grouped] = {}
        self._members: dict[int, Ints] = {}

    def _list_facts(self) -> None:
        shapes, headers = self.shapes, self.shapes.headers
        values = np.concatenate([sheet.values for sheet in self.sheets], axis=None)
        kept = abs(values).argsort(kind="stable")[: np.isfinite(values).sum()]
        self.value: Floats = values[kept]
        header = headers.of_sheet[shapes.record_sheet]
        widths = headers.widths[header]
        self.record: Ints = runs_of(widths).astype(np.int32)[kept]
        kept += (headers.firsts[header] - firsts_of(widths))[self.record]
        self.slot, self.measure = narrow(kept), narrow(headers.slot_measure)[kept]
        self.source, self.row = (narrow(each)[self.record] for each in (shapes.record_source, shapes.record_row))

    def _weigh(self) -> None:
        shapes = self.shapes
        self.measure_weight: Floats = np.array([measure.weight for measure in self.measures], float)
        self.row_weight: Floats = np.array([row.weight for row in shapes.rows], float)
        own = self.row_weight[shapes.record_row]
        self.is_overall = self.is_summary & (own < 1)[self.record]
        """It summarises different things, and not the repeats of one."""
        weights = self.row_weight[self.row]
        weights *= self.measure_weight[self.measure]
        totals = sums(self.source >> 1, weights, len(self.origins))
        patterns = [re.sub(r"\d+", "", origin.name) for origin in self.origins]
        alike = Counter(patterns)
        files = (totals + 10) ** -_FILE_SIZE_POWER / np.sqrt([alike[pattern] for pattern in patterns])
        self.is_superseded = np.array([bool(SUPERSEDED.search(origin.name)) for origin in self.origins])
        self.source_weight: Floats = (files * np.where(self.is_superseded, _SUPERSEDED_WEIGHT, 1)).repeat(2)

        weights = (own * self.source_weight[shapes.record_source])[self.record]
        weights *= self.measure_weight[self.measure]
        self.record_mass = sums(self.record, weights, len(self.records)) / weights.sum()
        """The probability of each before anything is known."""
        self.measure_mass = sums(self.measure, weights, len(self.measures)) / weights.sum()
        self.source_mass = sums(shapes.record_source, self.record_mass, len(self.source_weight))
        floors = np.sort(weights)[np.ceil((1 - 0.4 ** np.arange(1, 6)) * (len(weights) - 1)).astype(int)]
        self._tiers: list[Ints] = [np.flatnonzero(weights >= floor).astype(np.int32) for floor in floors]

    def _group_records(self) -> None:
        shapes = self.shapes
        rows = list(zip(shapes.row_shape.tolist(), (row.labels for row in shapes.rows), strict=True))
        self.row_kin = {
            RECORD: numbered(rows)[0],
            PARENT: numbered((shape, labels[:-1] or labels) for shape, labels in rows)[0],
        }
        self.record_group = self._by_record(RECORD)

    def _by_record(self, kinship: int) -> Ints:
        """From groups of rows to groups of records, which each file has of its own."""
        keys = self.shapes.record_origin * len(self.shapes.rows) + self.row_kin[kinship][self.shapes.record_row]
        return np.unique(keys, return_inverse=True)[1]

    def _identify(self) -> None:
        shapes, groups = self.shapes, self.record_group
        self.origin_identity = [sum(map(_hash, origin.name_parts)) for origin in self.origins]
        rows = np.array([sum(map(_hash, row.labels)) for row in shapes.rows])
        self.record_identity: Ints = np.array(self.origin_identity)[shapes.record_origin] + rows[shapes.record_row]
        _, firsts, alike = np.unique(self.record_identity, return_index=True, return_inverse=True)
        # From a to b is not from b to a.
        for record in np.flatnonzero(groups != groups[firsts[alike]]).tolist():
            file = self.origins[shapes.record_origin[record]].files[0]
            self.record_identity[record] += _hash(f"{file} {self.records[record].labels}")
        self.measure_identity: Ints = np.array(
            [sum(_hash(f".{label}") for label in m.labels) + _hash(f"~{m.part}") for m in self.measures]
        )
        identities = self.identity(slice(None))
        self._by_identity = identities.argsort(kind="stable").astype(np.int32)
        self._identities = identities[self._by_identity]

    def _relate(self) -> None:
        shapes, headers, record, slot = self.shapes, self.shapes.headers, self.record, self.slot
        self.kin: Ints = np.empty((len(record), len(KINSHIPS)), np.int32).T
        """Each fact's group in each kinship. No two groups share a number, and a file's is its own."""
        self.group_count = 0

        def add(kinship: int, groups: Ints) -> int:
            first, self.group_count = self.group_count, self.group_count + int(groups.max()) + 1
            groups += first
            self.kin[kinship] = groups
            return first

        add(FILE, shapes.record_origin[record])
        add(RECORD, self.record_group[record])
        add(PARENT, self._by_record(PARENT)[record])
        first_name, header = headers.slot_name[headers.firsts], shapes.row_header[shapes.record_row]
        names = np.diff(first_name, append=headers.slot_name.max() + 1)[header]
        add(CELL, (firsts_of(names) - first_name[header])[record] + headers.slot_name[slot])
        sheet, counts = shapes.record_sheet.astype(np.int32)[record], shapes.columns.counts
        shift = firsts_of(counts[shapes.origin_shape]) - firsts_of(counts)[shapes.origin_shape]
        self.column_shift = shift + add(COLUMN, shapes.columns.at(sheet, slot) + shift[self.kin[FILE]])
        """From a column of a shape to that of each file."""
        self.folder_column_shift = add(FOLDER_COLUMN, shapes.folder_columns.at(sheet, slot))
        self.has_kin = np.zeros(self.group_count, bool)
        for groups in self.kin:
            self.has_kin[np.flatnonzero(np.bincount(groups) > 1)] = True

    def identity(self, facts: Any) -> Ints:
        return self.record_identity[self.record[facts]] + self.measure_identity[self.measure[facts]]  # type: ignore[no-any-return]

    def between(self, low: float, high: float, most: int = 30_000) -> Ints:
        """The facts of these sizes; where there are too many, those that a paper would most readily quote."""
        return self.foremost_of(self.size.searchsorted(low), self.size.searchsorted(high, "right"), most)

    def foremost_of(self, first: Any, end: Any, most: int) -> Ints:
        """The same, of the facts from one up to another."""
        if end - first <= most:
            return np.arange(first, end)
        ends = np.array((first, end), np.int32)
        for tier in self._tiers:
            if len(found := tier[slice(*tier.searchsorted(ends))]) <= most:
                break
        return found.astype(np.int64)

    def find(self, identities: Ints) -> Ints:
        """The fact with each identity, or -1."""
        at = np.minimum(self._identities.searchsorted(identities), len(self._identities) - 1)
        return np.where(self._identities[at] == identities, self._by_identity[at], -1)

    def members(self, kinship: int, fact: int) -> Ints:
        """The facts of this one's group."""
        if (group := self.kin.item(kinship, fact)) not in self._members:
            # Every other kind of group lies within one file.
            within, first = (kinship, self.folder_column_shift) if kinship == FOLDER_COLUMN else (FILE, 0)
            if within not in self._grouped:
                self._grouped[within] = Grouped(self.kin[within] - first)
            facts = self._grouped[within][self.kin[within, fact] - first]
            self._members[group] = facts[self.kin[kinship, facts] == group]
        return self._members[group]

    def siblings(self, fact: int) -> list[int]:
        """The facts of its column, if they are few enough to be told apart by their names."""
        members = self.members(COLUMN, fact)
        return list(members.tolist()) if len(members) <= _MOST_SIBLINGS else []

    def _formula(self, fact: int) -> Formula:
        headers, sheet = self.shapes.headers, self.shapes.record_sheet[record := self.record[fact]]
        row, column = record - self._first_record[sheet], self.slot[fact] - headers.firsts[headers.of_sheet[sheet]]
        found = self.sheets[sheet].formula(int(row), int(column))
        return Formula(found.expression.replace(ANCHOR, ""), found.value)

    def record_of(self, fact: int) -> Record:
        return self.records[self.record.item(fact)]

    def measure_of(self, fact: int) -> Measure:
        return self.measures[self.measure.item(fact)]

    def origin_of(self, fact: int) -> Origin:
        return self.origins[self.origin.item(fact)]

    def labels(self, fact: int) -> tuple[str, ...]:
        measure = self.measure_of(fact)
        return (*self.record_of(fact).labels, *measure.labels, measure.part)

    def _marks(self, fact: int) -> frozenset[str]:
        """What tells its record from others: the labels, and the parts of the file's name."""
        return frozenset((*self.record_of(fact).labels, *self.origin_of(fact).name_parts))

    def _words(self, fact: int) -> frozenset[str]:
        return words_in((*self.labels(fact), self.origin_of(fact).name))
