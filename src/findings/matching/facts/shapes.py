"""How the facts are laid out. Files that differ only in their names and values have one shape, which is kept once.

So the time that a number takes goes with how many shapes there are, and hardly with how many files.
"""

from collections.abc import Hashable

import numpy as np

from findings.matching.facts.arrays import Floats, Grouped, Ints, firsts_of, numbered, ranges, runs_of, sums
from findings.matching.facts.sheets import Origin, Record
from findings.matching.words import label_worths, worths_of

Overlap = tuple[tuple[str, float], ...]
"""The words that a file's own labels share with its records, and what each is worth to the file."""


class Headers:
    """The lists of measures that sheets have. A slot is one place in one of them."""

    def __init__(self, origins: list[Origin]) -> None:
        self.of_sheet, headers = numbered(sheet.measures for origin in origins for sheet in origin.sheets)
        self.widths: Ints = np.array([len(header) for header in headers])
        self.firsts = firsts_of(self.widths)
        self.slot_measure, self.measures = numbered(measure for header in headers for measure in header)
        self.measure_column, _ = numbered((measure.labels, measure.part) for measure in self.measures)
        names, _ = numbered(measure.labels for measure in self.measures)
        self.slot_name, _ = numbered((runs_of(self.widths) * len(names) + names[self.slot_measure]).tolist())
        """The same for the parts of one measure in one header."""


class NamedColumns:
    """The columns of one name among the sheets of one owner. A band is all of an owner's sheets with one header."""

    def __init__(self, headers: Headers, sheet_owner: Ints) -> None:
        bands, self.sheet_band = np.unique(sheet_owner * len(headers.widths) + headers.of_sheet, return_inverse=True)
        owner, header = np.divmod(bands, len(headers.widths))
        band = runs_of(headers.widths[header])
        measure = headers.slot_measure[ranges(headers.firsts[header], headers.widths[header])]
        columns, self._column = np.unique(
            owner[band] * len(headers.measures) + headers.measure_column[measure], return_inverse=True
        )
        self.counts: Ints = np.bincount(columns // len(headers.measures))
        """For each owner. Its columns are numbered together."""
        self._sheet_shift = (firsts_of(headers.widths[header]) - headers.firsts[header])[self.sheet_band]
        self._parts = Grouped(self._column)
        self._band, self._measure = band[self._parts.members], measure[self._parts.members]

    def at(self, sheets: Ints, slots: Ints) -> Ints:
        return self._column[self._sheet_shift[sheets] + slots]

    def totals(self, columns: Ints, bands: Floats, measures: Floats) -> Floats:
        """The odds of these columns, from those of each band's records together and of each measure."""
        counts = self._parts.counts[columns]
        parts = ranges(self._parts.firsts[columns], counts)
        return np.add.reduceat(bands[self._band[parts]] * measures[self._measure[parts]], firsts_of(counts))


class Shapes:
    """The first file of each shape stands for all. Its sheets are the panels, and its records the rows."""

    def __init__(self, origins: list[Origin]) -> None:
        self.headers = Headers(origins)
        self.origin_labels: list[tuple[str, ...]] = []
        """The parts of its path, and what describes all of its records."""
        self.rows: list[Record] = []
        self.overlaps: list[Overlap] = []
        self.origin_shape = self._gather(origins)

        sheets = [sheet for origin in origins for sheet in origin.sheets]
        lengths = np.array([len(origin.sheets) for origin in origins])
        self.sheet_origin, self.heights = runs_of(lengths), np.array([len(sheet.records) for sheet in sheets])
        self.sheet_source = 2 * self.sheet_origin + np.array([sheet.is_summary for sheet in sheets])
        """A file's own values are one source, and their summaries another."""
        self.source_part: Ints = (2 * self.origin_shape[:, None] + (0, 1)).ravel()
        """The sources of a shape are its parts."""
        self.record_sheet = runs_of(self.heights)
        self.record_origin, self.record_source = (
            each[self.record_sheet] for each in (self.sheet_origin, self.sheet_source)
        )

        self.of_shape = Grouped(self.origin_shape)
        models = self.of_shape.members[self.of_shape.firsts]
        panels, counts = ranges(firsts_of(lengths)[models], lengths[models]), np.bincount(self.record_origin)
        self.panel_header, self.panel_part = self.headers.of_sheet[panels], self.source_part[self.sheet_source[panels]]
        self.panel_first, self.row_panel = firsts_of(self.heights[panels]), runs_of(self.heights[panels])
        self.row_header, self.row_part = self.panel_header[self.row_panel], self.panel_part[self.row_panel]
        self.row_shape = runs_of(counts[models])
        self.record_row = ranges(firsts_of(counts[models])[self.origin_shape], counts)

        folders, _ = numbered(origin.folder for origin in origins)
        self.columns = NamedColumns(self.headers, self.origin_shape[self.sheet_origin])
        self.folder_columns = NamedColumns(self.headers, folders[self.sheet_origin])
        self.panel_band = self.columns.sheet_band[panels]
        # A flock is the files of one shape in one folder.
        self._flock, _ = numbered((folders * len(models) + self.origin_shape).tolist())
        flocks, bands = self._flock[self.sheet_origin], self.columns.sheet_band
        links = np.unique(flocks * len(sheets) + bands, return_index=True)[1]
        self._links = flocks[links], bands[links], self.folder_columns.sheet_band[links]

    def folder_bands(self, origins: Floats, bands: Floats) -> Floats:
        """The odds of each folder's bands, from those of each file and of each shape's bands."""
        flock, band, folder_band = self._links
        return sums(folder_band, sums(self._flock, origins)[flock] * bands[band])

    def _gather(self, origins: list[Origin]) -> Ints:
        headers, found = iter(self.headers.of_sheet.tolist()), []
        layouts: dict[Hashable, tuple[set[str], dict[Overlap, int]]] = {}
        for origin in origins:
            shared, records = _apart([record for sheet in origin.sheets for record in sheet.records])
            self.origin_labels.append(own := (*origin.name.split("/"), *shared))
            layout = *((next(headers), len(sheet.records), sheet.is_summary) for sheet in origin.sheets), *records
            words, shapes = layouts.setdefault(layout, (set(), {}))
            if not shapes:
                labels = {label for record in records for label in (*record.labels, *record.described)}
                words.update(*map(label_worths, labels))
            overlap = tuple(sorted(pair for pair in worths_of(own).items() if pair[0] in words))
            if overlap not in shapes:
                shapes[overlap] = len(self.overlaps)
                self.overlaps.append(overlap)
                self.rows += records
            found.append(shapes[overlap])
        return np.array(found)


def _apart(records: list[Record]) -> tuple[list[str], list[Record]]:
    """What describes them all, and each without that."""
    if shared := [words for words in records[0].described if all(words in record.described for record in records)]:
        own = {each: tuple(words for words in each if words not in shared) for each in {r.described for r in records}}
        return shared, [Record(record.labels, own[record.described], record.weight) for record in records]
    return shared, records
