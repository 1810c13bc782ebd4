"""Summaries across things of one shape: the files of several seeds, or the entries of a mapping."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from findings.matching.facts.columns import REPEAT
from findings.matching.facts.sheets import FactSheet, Measure, Record
from findings.matching.facts.statistics import summary_sheet

_MOST_FACTS_EACH = 600
_Cell = tuple[FactSheet, int, int]


class Sibling(NamedTuple):
    spelled: str
    depth: int
    """How many of its records' labels only say which sibling it is."""
    sheets: list[FactSheet]


def across(siblings: list[Sibling], whole: Record, every: str, *, are_repeats: bool) -> Iterator[FactSheet]:
    """Statistics of each fact that all of them have. `every` spells them all at once, if anything does."""
    found = []
    for sibling in siblings:
        found.append(cells := _cells(sibling))
        if not cells:
            return
    shared: dict[tuple[str, ...], list[Measure]] = {}
    for labels, measure in found[0]:
        if all((labels, measure) in cells for cells in found):
            shared.setdefault(labels, []).append(measure)
    alike: dict[tuple[Measure, ...], list[tuple[str, ...]]] = {}
    for labels, measures in shared.items():
        alike.setdefault(tuple(measures), []).append(labels)
    for shape, labelled in alike.items():
        stacked = [[[cells[labels, measure] for measure in shape] for cells in found] for labels in labelled]
        described = [_described(row[0] for row in rows) for rows in stacked]
        records = [whole.under(*own)._replace(described=words) for own, words in zip(labelled, described, strict=True)]
        yield _summary(siblings, every, records, list(shape), stacked, are_repeats)


def _cells(sibling: Sibling) -> dict[tuple[tuple[str, ...], Measure], _Cell]:
    plain = [sheet for sheet in sibling.sheets if not sheet.is_summary]
    if not 0 < sum(sheet.values.size for sheet in plain) <= _MOST_FACTS_EACH:
        plain = []
    # A file of observations is first averaged itself.
    overall = [
        sheet for sheet in sibling.sheets if sheet.is_summary and sheet.records[0].labels[sibling.depth :] == ("all",)
    ]
    return {
        (record.labels[sibling.depth :], measure): (sheet, row, column)
        for sheet in (*plain, *overall)
        for row, (record, sizes) in enumerate(zip(sheet.records, sheet.values.tolist(), strict=True))
        for column, measure in enumerate(sheet.measures)
        if not REPEAT.fullmatch(measure.labels[-1])
        if not math.isnan(sizes[column]) and (not sheet.is_summary or measure.part == "mean")
    }


def _described(cells: Iterator[_Cell]) -> tuple[str, ...]:
    first, *others = (sheet.records[row].described for sheet, row, _ in cells)
    return tuple(words for words in first if all(words in other for other in others))


def _summary(
    siblings: list[Sibling],
    every: str,
    records: list[Record],
    measures: list[Measure],
    stacked: list[list[list[_Cell]]],
    are_repeats: bool,
) -> FactSheet:
    def members(record: int, measure: int) -> tuple[str, list[Any]]:
        formulas = [sheet.formula(row, column) for sheet, row, column in (cells[measure] for cells in stacked[record])]
        pairs = zip(formulas, siblings, strict=True)
        relative = {formula.expression.replace(sibling.spelled, "s") for formula, sibling in pairs}
        if len(relative) == 1:
            listed = every or f"[{', '.join(sibling.spelled for sibling in siblings)}]"
            spelled = f"{relative.pop()} for s in {listed}"
        else:
            spelled = f"[{', '.join(formula.expression for formula in formulas)}]"
        return spelled, [formula.value for formula in formulas]

    values = np.array([[sheet.values[row, at] for sheet, row, at in cells] for rows in stacked for cells in rows])
    groups = np.repeat(np.arange(len(records)), len(siblings))
    return summary_sheet(records, measures, values, groups, members, are_repeats=are_repeats)
