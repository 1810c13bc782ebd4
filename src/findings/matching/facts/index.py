"""All facts as arrays: by size, by identity and by the groups that they belong to."""

import re
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from hashlib import blake2b
from typing import Any

import numpy as np

from findings.matching.facts.sheets import ANCHOR, Floats, Ints, Measure, Origin, Record
from findings.matching.formulas import Formula
from findings.matching.words import words_of

# The ways in which two facts can be related: one measure's parts, one record, one column of a file, one file, one
# column of a folder's files, and records that differ only in their last label.
KINSHIPS = CELL, RECORD, COLUMN, FILE, FOLDER_COLUMN, PARENT = range(6)
SUPERSEDED = re.compile(
    r"(?i)(?<![a-z])(?:old|older|backups?|bak|archived?|prev|previous|deprecated|legacy|stale)(?![a-z])"
)
_SUPERSEDED_WEIGHT = 0.2
_FILE_SIZE_POWER = 0.75
"""A file of ten times as many facts is quoted somewhat more often, and each of its facts much less."""


@lru_cache(maxsize=262_144)
def _hash(label: str) -> int:
    return int.from_bytes(blake2b(label.lower().encode(errors="replace"), digest_size=6).digest())


def _numbered(keys: list[Any]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _spread(counts: Ints) -> Ints:
    return np.repeat(np.arange(len(counts)), counts)


class FactIndex:
    """A fact is a number here. Its identity is the sum of its labels' hashes, so that the identities of a table's
    cells differ from row to row by the same amount in every column, whatever the files' layout.
    """

    def __init__(self, origins: list[Origin]) -> None:
        self.origins = origins
        self.sheets = [sheet for origin in origins for sheet in origin.sheets]
        self.records: list[Record] = [record for sheet in self.sheets for record in sheet.records]
        self.measures: list[Measure] = [measure for sheet in self.sheets for measure in sheet.measures]
        self.sheet_origin = _spread(np.array([len(origin.sheets) for origin in origins]))
        heights, widths = np.array([sheet.values.shape for sheet in self.sheets]).T
        self.record_sheet, self.measure_sheet = _spread(heights), _spread(widths)
        self.first_record, self.first_measure = np.cumsum(heights) - heights, np.cumsum(widths) - widths
        self.record_origin = self.sheet_origin[self.record_sheet]

        values = np.concatenate([sheet.values.ravel() for sheet in self.sheets])
        kept, areas = np.flatnonzero(np.isfinite(values)), heights * widths
        kept = kept[np.argsort(abs(values[kept]), kind="stable")]
        sheet = _spread(areas)[kept]
        row, column = np.divmod(kept - (np.cumsum(areas) - areas)[sheet], widths[sheet])
        self.value: Floats = values[kept]
        self.size: Floats = abs(self.value)
        """In rising order."""
        self.record: Ints = self.first_record[sheet] + row
        self.measure: Ints = self.first_measure[sheet] + column
        self.origin: Ints = self.sheet_origin[sheet]
        self.sheet_source = 2 * self.sheet_origin + np.array([sheet.is_summary for sheet in self.sheets])
        self.source: Ints = self.sheet_source[sheet]
        """A file's own values are one source, and their summaries another."""
        self.source_count = 2 * len(origins)
        self.is_summary = self.source % 2 == 1
        self.is_quoted = np.array([measure.is_quoted for measure in self.measures])[self.measure]
        self.is_whole = self.size == np.round(self.size)
        self._weigh()
        self._identify()
        self._relate()
        fractional = np.bincount(self.kin[FOLDER_COLUMN], ~self.is_whole)
        self.is_count = (fractional[self.kin[FOLDER_COLUMN]] == 0) & ~self.is_quoted

    def _weigh(self) -> None:
        self.measure_weight: Floats = np.array([measure.weight for measure in self.measures], float)
        own = np.array([record.weight for record in self.records], float)
        self.is_overall = self.is_summary & (own[self.record] < 1)
        """It summarises different things, and not the repeats of one."""
        totals = np.bincount(self.origin, own[self.record] * self.measure_weight[self.measure], len(self.origins))
        patterns = [re.sub(r"\d+", "", origin.name) for origin in self.origins]
        alike = Counter(patterns)
        weights = (totals + 10) ** -_FILE_SIZE_POWER / np.sqrt([alike[pattern] for pattern in patterns])
        self.is_superseded = np.array([bool(SUPERSEDED.search(origin.name)) for origin in self.origins])
        self.record_weight: Floats = (
            own * (weights * np.where(self.is_superseded, _SUPERSEDED_WEIGHT, 1))[self.record_origin]
        )

        self.weight: Floats = self.record_weight[self.record] * self.measure_weight[self.measure]
        floors = np.quantile(self.weight, 1 - 0.4 ** np.arange(6))
        self._tiers: list[Ints] = [np.flatnonzero(self.weight >= floor) for floor in floors]

    def _identify(self) -> None:
        self.origin_identity = [sum(map(_hash, origin.name_parts)) for origin in self.origins]
        owners: dict[int, Hashable] = {}
        records = []
        for record, origin in zip(self.records, self.record_origin.tolist(), strict=True):
            identity = self.origin_identity[origin] + sum(map(_hash, record.labels))
            # From a to b is not from b to a.
            if owners.setdefault(identity, (origin, record.labels)) != (origin, record.labels):
                identity += _hash(f"{self.origins[origin].files[0]} {record.labels}")
            records.append(identity)
        measures = [sum(_hash(f".{label}") for label in m.labels) + _hash(f"~{m.part}") for m in self.measures]
        self.record_identity, self.measure_identity = np.array(records), np.array(measures)
        self.identity: Ints = self.record_identity[self.record] + self.measure_identity[self.measure]
        self._by_identity = np.argsort(self.identity, kind="stable")
        self._identities = self.identity[self._by_identity]

    def _relate(self) -> None:
        records = list(zip(self.record_origin.tolist(), (record.labels for record in self.records), strict=True))
        measures = list(zip(self.sheet_origin[self.measure_sheet].tolist(), self.measures, strict=True))
        folders = [origin.name.rpartition("/")[0] for origin in self.origins]
        self.record_kin = {
            RECORD: _numbered(records),
            FILE: self.record_origin,
            PARENT: _numbered([(origin, labels[:-1] or labels) for origin, labels in records]),
        }
        self.measure_kin = {
            COLUMN: _numbered([(origin, m.labels, m.part) for origin, m in measures]),
            FOLDER_COLUMN: _numbered([(folders[origin], m.labels, m.part) for origin, m in measures]),
        }
        self.measure_name = _numbered(
            [(sheet, m.labels) for sheet, m in zip(self.measure_sheet.tolist(), self.measures, strict=True)]
        )
        groups = {kinship: numbers[self.record] for kinship, numbers in self.record_kin.items()}
        groups |= {kinship: numbers[self.measure] for kinship, numbers in self.measure_kin.items()}
        groups[CELL] = np.unique(
            self.record * len(self.measures) + self.measure_name[self.measure], return_inverse=True
        )[1]
        self.kin: Ints = np.stack([groups[kinship] for kinship in KINSHIPS])
        """Each fact's group in each kinship. No two groups share a number."""
        counts = self.kin.max(axis=1, initial=0) + 1
        self.kin += (np.cumsum(counts) - counts)[:, None]
        self.group_count = int(counts.sum())
        self.has_kin = np.bincount(self.kin.ravel()) > 1
        self._members: dict[int, Ints] = {}

    def between(self, low: float, high: float, most: int = 30_000) -> Ints:
        """The facts of these sizes; where there are too many, those that a paper would most readily quote."""
        first, end = self.size.searchsorted(low), self.size.searchsorted(high, "right")
        for tier in self._tiers:
            if len(found := tier[tier.searchsorted(first) : tier.searchsorted(end)]) <= most:
                break
        return found

    def find(self, identities: Ints) -> Ints:
        """The fact with each identity, or -1."""
        at = np.minimum(np.searchsorted(self._identities, identities), len(self._identities) - 1)
        return np.where(self._identities[at] == identities, self._by_identity[at], -1)

    def find_one(self, identity: int | None) -> int:
        return -1 if identity is None else int(self.find(np.array(identity)))

    def members(self, kinship: int, group: int) -> Ints:
        if group not in self._members:
            self._members[group] = np.flatnonzero(self.kin[kinship] == group)
        return self._members[group]

    def formula(self, fact: int) -> Formula:
        record, measure = self.record[fact], self.measure[fact]
        sheet = self.record_sheet[record]
        found = self.sheets[sheet].formula(
            int(record - self.first_record[sheet]), int(measure - self.first_measure[sheet])
        )
        return Formula(found.expression.replace(ANCHOR, ""), found.value)

    def labels(self, fact: int) -> tuple[str, ...]:
        measure = self.measures[self.measure[fact]]
        return (*self.records[self.record[fact]].labels, *measure.labels, measure.part)

    def marks(self, fact: int) -> set[str]:
        """What tells its record from others: the labels, and the parts of the file's name."""
        return {*self.records[self.record[fact]].labels, *self.origins[self.origin[fact]].name_parts}

    def words(self, fact: int) -> set[str]:
        return {
            word for label in (*self.labels(fact), self.origins[self.origin[fact]].name) for word in words_of(label)
        }

    def files(self, fact: int) -> list[str]:
        return self.origins[int(self.origin[fact])].files
