"""The statistics that papers print of several values."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from findings.matching.facts.arrays import Floats, Grouped, Ints
from findings.matching.facts.sheets import FactSheet, Measure, Record
from findings.matching.formulas import Formula, computed


class Statistic(NamedTuple):
    words: str
    template: str
    of_repeats: float
    """How readily it is printed of seeds or folds, against their mean."""
    of_others: float


_STATISTICS = (
    Statistic("mean", "mean({0})", 1, 1),
    Statistic("sd", "stdev({0})", 0.5, 0.4),
    Statistic("median", "median({0})", 0.3, 0.3),
    Statistic("min", "min({0})", 0.15, 0.2),
    Statistic("max", "max({0})", 0.15, 0.2),
    Statistic("sum", "sum({0})", 0.03, 0.2),
    Statistic("sd population", "pstdev({0})", 0.3, 0.04),
    Statistic("se", "sem({0})", 0.1, 0.03),
    Statistic("ci half", "1.96 * sem({0})", 0.05, 0),
    Statistic("ci half t", "T * sem({0})", 0.04, 0),
    Statistic("iqr lo", "quartiles({0})[0]", 0.02, 0.04),
    Statistic("iqr hi", "quartiles({0})[2]", 0.02, 0.04),
)
_Members = Callable[[int, int], tuple[str, list[Any]]]
_MOST_WAITING, _MOST_AT_ONCE = 4_000, 200
"""Values in a summary that waits for others like it, and summaries in one step."""
_FEWEST_FOR_QUARTILES = 10
# Student's t for a 95% interval, by the number of values.
_T = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262, 15: 2.145, 20: 2.093,
      25: 2.064, 30: 2.045, 50: 2.01}  # fmt: skip
_T_BY_COUNT = np.array([_T.get(count, np.nan) for count in range(max(_T) + 2)])


@dataclass(slots=True)
class _Summary(FactSheet):
    """Until it is worked out, its values are those that it summarises."""

    groups: Ints | None = None
    statistics: tuple[int, ...] = ()


def summary_sheet(
    records: list[Record],
    measures: tuple[Measure, ...],
    values: Floats,
    groups: Ints,
    members: _Members,
    *,
    are_repeats: bool,
) -> FactSheet:
    """Each statistic of each measure in each group. `groups` gives the record that each row of `values` belongs to.

    `members` spells what a group's measure is computed from, and gives those values. Call `work_out` before
    reading the sheet's own.
    """
    kept, summarised = _summarised(measures, are_repeats, len(values) >= _FEWEST_FOR_QUARTILES * len(records))
    sheet = _Summary(records, summarised, values, partial(_formula, members, kept), True, groups, kept)
    work_out([sheet] if values.size > _MOST_WAITING else [])
    return sheet


@lru_cache(maxsize=4_096)
def _summarised(
    measures: tuple[Measure, ...], are_repeats: bool, has_quartiles: bool
) -> tuple[tuple[int, ...], tuple[Measure, ...]]:
    weights = [statistic.of_repeats if are_repeats else statistic.of_others for statistic in _STATISTICS]
    kept = [at for at, weight in enumerate(weights) if weight and (has_quartiles or "iqr" not in _STATISTICS[at].words)]
    return tuple(kept), tuple(
        Measure(measure.labels, f"{measure.part} {_STATISTICS[at].words}".strip(), measure.weight * weights[at])
        for measure in measures
        for at in kept
    )


def _formula(members: _Members, kept: tuple[int, ...], record: int, column: int) -> Formula:
    spelled, items = members(record, column // len(kept))
    template = _STATISTICS[kept[column % len(kept)]].template.replace("T", str(_T.get(len(items))))
    return computed(template, Formula(spelled, items))


def work_out(sheets: Iterable[FactSheet]) -> None:
    """Give the summaries among these their values. Those with the same groups are done side by side, in one step."""
    alike: dict[Hashable, list[tuple[_Summary, Ints]]] = {}
    for sheet in sheets:
        if isinstance(sheet, _Summary) and (groups := sheet.groups) is not None:
            alike.setdefault((groups.tobytes(), sheet.statistics), []).append((sheet, groups))
            sheet.groups = None
    for waiting in alike.values():
        for start in range(0, len(waiting), _MOST_AT_ONCE):
            batch, end = [sheet for sheet, _ in waiting[start : start + _MOST_AT_ONCE]], 0
            found = _statistics(np.concatenate([sheet.values for sheet in batch], axis=1), waiting[0][1])
            found = found[:, :, batch[0].statistics].reshape(len(found), -1)
            for sheet in batch:
                sheet.values = found[:, end : (end := end + len(sheet.measures))]


def _statistics(values: Floats, groups: Ints) -> Floats:
    """By group, column and statistic. Missing values are left out."""
    grouped = Grouped(groups)
    ordered, sizes, starts = values[grouped.members], grouped.counts, grouped.firsts
    for size in set(sizes.tolist()):
        rows = starts[sizes == size, None] + np.arange(size)
        ordered[rows] = np.sort(ordered[rows], axis=1)
    columns, is_there = np.arange(values.shape[1]), ~np.isnan(ordered)
    count = np.add.reduceat(is_there, starts, dtype=np.int64)

    def quantile(share: float) -> Floats:
        position = np.maximum(count - 1, 0) * share
        below, above = (
            ordered[starts[:, None] + whole(position).astype(int), columns] for whole in (np.floor, np.ceil)
        )
        return below + (above - below) * (position % 1)  # type: ignore[no-any-return]

    with np.errstate(all="ignore"):
        total = np.add.reduceat(np.where(is_there, ordered, 0), starts)
        mean, low, high = total / count, quantile(0), quantile(1)
        squares = np.add.reduceat(np.where(is_there, ordered - mean.repeat(sizes, axis=0), 0) ** 2, starts) * (
            low < high
        )
        sd = np.sqrt(squares / (count - 1))
        se, t = sd / np.sqrt(count), _T_BY_COUNT[np.minimum(count, len(_T_BY_COUNT) - 1)]
        spreads = (np.sqrt(squares / count), se, 1.96 * se, t * se, quantile(0.25), quantile(0.75))
    found = np.stack((np.where(low < high, mean, low), sd, quantile(0.5), low, high, total, *spreads), axis=-1)
    found[count < 2] = np.nan
    return found
