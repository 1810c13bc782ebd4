"""Summaries across things of one shape: the files of several seeds, or the entries of a mapping."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from findings.matching.facts.arrays import Floats, Ints
from findings.matching.facts.columns import is_repeat
from findings.matching.facts.sheets import FactSheet, Measure, Record
from findings.matching.facts.statistics import summary_sheet, work_out
from findings.matching.formulas import Formula

_MOST_FACTS_EACH = 600
_Labels = tuple[str, ...]


class _Layout(NamedTuple):
    sheets: tuple[tuple[tuple[_Labels, ...], tuple[Measure, ...], bool], ...]
    """The records and measures of each, and whether it is a summary."""
    gaps: bytes
    """A flag for each of their cells that has no value."""


class _Shared(NamedTuple):
    """Records that all siblings have, with the same measures."""

    labels: list[_Labels]
    measures: tuple[Measure, ...]
    records: list[list[int]]
    """For each, its place among the records of each sibling."""
    cells: Ints
    """By record, sibling and measure: the place among that sibling's cells."""


class Sibling:
    def __init__(self, spelled: str, depth: int, sheets: list[FactSheet]) -> None:
        """`depth` is how many of its records' labels only say which sibling it is."""
        self.spelled, self._depth, self._all = spelled, depth, sheets

    @cached_property
    def sheets(self) -> list[FactSheet]:
        plain = [sheet for sheet in self._all if not sheet.is_summary]
        if sum(sheet.values.size for sheet in plain) > _MOST_FACTS_EACH:
            plain = []
        # A file of observations is first averaged itself.
        return plain + [s for s in self._all if s.is_summary and s.records[0].labels[self._depth :] == ("all",)]

    def contents(self) -> tuple[Floats, list[Record], _Layout]:
        values, depth = np.concatenate([sheet.values for sheet in self.sheets], axis=None), self._depth
        sheets = tuple((tuple([r.labels[depth:] for r in s.records]), s.measures, s.is_summary) for s in self.sheets)
        return values, [r for sheet in self.sheets for r in sheet.records], _Layout(sheets, np.isnan(values).tobytes())

    def formula(self, cell: int) -> Formula:
        sheets = iter(self.sheets)
        while cell >= (sheet := next(sheets)).values.size:
            cell -= sheet.values.size
        return sheet.formula(*divmod(cell, len(sheet.measures)))


def across(siblings: list[Sibling], whole: Record, every: str, *, are_repeats: bool) -> Iterator[FactSheet]:
    """Statistics of each fact that all of them have. `every` spells them all at once, if anything does."""
    if not all(sibling.sheets for sibling in siblings):
        return
    work_out(sheet for sibling in siblings for sheet in sibling.sheets)
    values, records, layouts = zip(*(sibling.contents() for sibling in siblings), strict=True)
    for shared in _shared(layouts):
        summarised = []
        for labels, places in zip(shared.labels, shared.records, strict=True):
            first, *others = [own[at].described for own, at in zip(records, places, strict=True)]
            described = first and tuple(words for words in first if all(words in other for other in others))
            summarised.append(Record((*whole.labels, *labels), described, whole.weight))
        stacked = np.concatenate([own[shared.cells[:, at]] for at, own in enumerate(values)], axis=1)
        stacked, groups = stacked.reshape(-1, len(shared.measures)), np.arange(len(summarised)).repeat(len(siblings))
        members = partial(_members, siblings, every, shared.cells)
        yield summary_sheet(summarised, shared.measures, stacked, groups, members, are_repeats=are_repeats)


@lru_cache(maxsize=256)
def _shared(layouts: tuple[_Layout, ...]) -> list[_Shared]:
    found = [*map(_cells, layouts)]
    shared: dict[_Labels, list[Measure]] = {}
    for labels, measure in found[0]:
        if all((labels, measure) in cells for cells in found):
            shared.setdefault(labels, []).append(measure)
    alike: dict[tuple[Measure, ...], list[_Labels]] = {}
    for labels, measures in shared.items():
        alike.setdefault(tuple(measures), []).append(labels)
    return [
        _Shared(
            labelled,
            shape,
            [[cells[labels, shape[0]][0] for cells in found] for labels in labelled],
            np.array([[[cells[labels, measure][1] for measure in shape] for cells in found] for labels in labelled]),
        )
        for shape, labelled in alike.items()
    ]


@lru_cache(maxsize=256)
def _cells(layout: _Layout) -> dict[tuple[_Labels, Measure], tuple[int, int]]:
    """For each fact that can be averaged, the place of its record and of its cell."""
    cells, first, gaps = {}, 0, enumerate(layout.gaps)
    for records, measures, is_summary in layout.sheets:
        for ((record, labels), measure), (cell, is_gap) in zip(
            product(enumerate(records, first), measures), gaps, strict=False
        ):
            if not is_gap and (not is_summary or measure.part == "mean") and not is_repeat(measure.labels[-1]):
                cells[labels, measure] = record, cell
        first += len(records)
    return cells


def _members(siblings: list[Sibling], every: str, cells: Ints, record: int, measure: int) -> tuple[str, list[Any]]:
    formulas = [*map(Sibling.formula, siblings, cells[record, :, measure].tolist())]
    pairs = zip(formulas, siblings, strict=True)
    relative = {formula.expression.replace(sibling.spelled, "s") for formula, sibling in pairs}
    if len(relative) == 1:
        listed = every or f"[{', '.join(sibling.spelled for sibling in siblings)}]"
        spelled = f"{relative.pop()} for s in {listed}"
    else:
        spelled = f"[{', '.join(formula.expression for formula in formulas)}]"
    return spelled, [formula.value for formula in formulas]
