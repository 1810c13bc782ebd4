"""The probability of each fact, given some words. A sheet is a rectangle, so its total is a product."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np

from findings.matching.facts.arrays import Floats, Ints, greatest, ranges, sums
from findings.matching.facts.index import CELL, COLUMN, FILE, FOLDER_COLUMN, KINSHIPS, FactIndex
from findings.matching.facts.naming import Named


def source_odds(index: FactIndex, named: Floats) -> Floats:
    return index.source_weight * np.exp(named)


class Likelihoods:
    def __init__(self, index: FactIndex, named: Named, favoured: Mapping[int, float] = MappingProxyType({})) -> None:
        """`favoured` multiplies the odds of a few single records."""
        self.index, self.shapes = index, (shapes := index.shapes)
        self._sources = source_odds(index, named.sources)
        self._rows = index.row_weight * np.exp(named.rows)
        self._measures = index.measure_weight * np.exp(named.measures)
        self._slots = self._measures[shapes.headers.slot_measure]
        self._down = np.add.reduceat(self._rows, shapes.panel_first)
        self._along = np.add.reduceat(self._slots, shapes.headers.firsts)
        self.by_part = sums(shapes.panel_part, self._down * self._along[shapes.panel_header], 2 * len(shapes.overlaps))
        """The odds of each part of a shape, which those of a source multiply."""
        self.total = float((self._sources * self.by_part[shapes.source_part]).sum())
        self._favour: Floats | None = None
        self._favoured = np.fromiter(favoured, np.int64)
        if favoured:
            gains, headers = np.array([*favoured.values()]), shapes.row_header[shapes.record_row[self._favoured]]
            self.total += (self._of_records(self._favoured) * (gains - 1) * self._along[headers]).sum()
            self._favour = np.ones(len(index.records))
            self._favour[self._favoured] = gains

    def of(self, facts: Ints) -> Floats:
        """In proportion only; they add up to `total`."""
        index = self.index
        odds = self._sources.take(index.source.take(facts)) * self._rows.take(index.row.take(facts))
        if self._favour is not None:
            odds *= self._favour.take(index.record.take(facts))
        return odds * self._measures.take(index.measure.take(facts))

    def _of_records(self, records: Ints) -> Floats:
        odds = self._sources[self.shapes.record_source[records]] * self._rows[self.shapes.record_row[records]]
        return odds if self._favour is None else odds * self._favour[records]

    def foremost(self, count: int) -> list[tuple[int, float]]:
        """The likeliest facts, each with its probability. There are fewer where a likely record lacks a measure."""
        index, shapes, headers = self.index, self.shapes, self.shapes.headers
        tops, peaks = np.maximum.reduceat(self._slots, headers.firsts), np.zeros(len(self.by_part))
        panels = np.maximum.reduceat(self._rows, shapes.panel_first) * tops[shapes.panel_header]
        np.maximum.at(peaks, shapes.panel_part, panels)
        sources, of_source = greatest(self._sources * peaks[shapes.source_part], count), index.source_records
        records = of_source.members[ranges(of_source.firsts[sources], of_source.counts[sources])]
        records = (
            np.array(sorted({*records.tolist(), *self._favoured.tolist()})) if len(self._favoured) else np.sort(records)
        )
        odds, header = self._of_records(records), shapes.row_header[shapes.record_row[records]]
        best = greatest(odds * tops[header], count)
        slots = ranges(headers.firsts[header[best]], widths := headers.widths[header[best]])
        odds = odds[best].repeat(widths) * self._slots[slots]
        chosen = greatest(odds, 2 * count - 1)
        identities = index.record_identity[records[best].repeat(widths)[chosen]]
        facts = index.find(identities + index.measure_identity[headers.slot_measure[slots[chosen]]])
        facts = facts[facts >= 0]
        return list(dict(zip(facts.tolist(), (self.of(facts) / self.total).tolist(), strict=True)).items())[:count]

    def among_kin(self, facts: Ints) -> Floats:
        """For each kinship, the probability of each fact given that the source is in its group.

        It holds for the odds that words give, which are the same for both sources of a file.
        """
        index, shapes, headers = self.index, self.shapes, self.shapes.headers
        if not len(facts):
            return np.zeros((len(KINSHIPS), 0))
        kin, slots = index.kin.T.take(facts, 0).T.astype(np.int64, order="C"), index.slot[facts].astype(np.int64)
        rows, origins, files = index.row[facts].astype(np.int64), kin[FILE], self._sources[::2]
        by_row, bands = self._rows * self._along[shapes.row_header], sums(shapes.panel_band, self._down)
        totals = np.empty(kin.shape)
        totals[CELL] = self._rows[rows] * sums(headers.slot_name, self._slots)[headers.slot_name[slots]]
        for kinship, groups in index.row_kin.items():
            totals[kinship] = sums(groups, by_row)[groups[rows]]
        totals[FILE] = (self.by_part[::2] + self.by_part[1::2])[shapes.origin_shape[origins]]
        totals[COLUMN] = shapes.columns.totals(kin[COLUMN] - index.column_shift[origins], bands, self._measures)
        columns, bands = kin[FOLDER_COLUMN] - index.folder_column_shift, shapes.folder_bands(files, bands)
        totals[FOLDER_COLUMN] = shapes.folder_columns.totals(columns, bands, self._measures) / files[origins]
        shares: Floats = self._rows[rows] * self._slots[slots] / totals
        # A group of one is the neighbour's own fact, and says nothing of the next number.
        shares *= shares < 1 - 1e-9
        return shares
