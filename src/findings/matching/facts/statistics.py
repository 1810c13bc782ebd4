"""The statistics that papers print of several values."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from findings.matching.facts.sheets import FactSheet, Floats, Ints, Measure, Record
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
_FEWEST_FOR_QUARTILES = 10
# Student's t for a 95% interval, by the number of values.
_T = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776, 6: 2.571, 7: 2.447, 8: 2.365, 9: 2.306, 10: 2.262, 15: 2.145, 20: 2.093,
      25: 2.064, 30: 2.045, 50: 2.01}  # fmt: skip
_T_BY_COUNT = np.array([_T.get(count, np.nan) for count in range(max(_T) + 2)])


def summary_sheet(
    records: list[Record],
    measures: list[Measure],
    values: Floats,
    groups: Ints,
    members: Callable[[int, int], tuple[str, list[Any]]],
    *,
    are_repeats: bool,
) -> FactSheet:
    """Each statistic of each measure in each group. `groups` gives the record that each row of `values` belongs to.

    `members` spells what a group's measure is computed from, and gives those values.
    """
    has_quartiles = len(values) >= _FEWEST_FOR_QUARTILES * len(records)
    weights = [statistic.of_repeats if are_repeats else statistic.of_others for statistic in _STATISTICS]
    kept = [at for at, weight in enumerate(weights) if weight and (has_quartiles or "iqr" not in _STATISTICS[at].words)]
    results = _statistics(values, groups)[:, :, kept].reshape(len(records), -1)

    def formula(record: int, column: int) -> Formula:
        spelled, items = members(record, column // len(kept))
        template = _STATISTICS[kept[column % len(kept)]].template.replace("T", str(_T.get(len(items))))
        return computed(template, Formula(spelled, items))

    summarised = [
        Measure(measure.labels, f"{measure.part} {_STATISTICS[at].words}".strip(), measure.weight * weights[at])
        for measure in measures
        for at in kept
    ]
    return FactSheet(records, summarised, results, formula, is_summary=True)


def _statistics(values: Floats, groups: Ints) -> Floats:
    """By group, column and statistic. Missing values are left out."""
    by_size = np.argsort(values, axis=0, kind="stable")
    order = np.take_along_axis(by_size, np.argsort(groups[by_size], axis=0, kind="stable"), axis=0)
    ordered, sizes = np.take_along_axis(values, order, axis=0), np.bincount(groups)
    starts = np.cumsum(sizes) - sizes
    count = np.add.reduceat(~np.isnan(ordered), starts, dtype=np.int64)

    def quantile(share: float) -> Floats:
        position = np.maximum(count - 1, 0) * share
        below, above = (
            np.take_along_axis(ordered, starts[:, None] + whole(position).astype(int), axis=0)
            for whole in (np.floor, np.ceil)
        )
        return below + (above - below) * (position % 1)  # type: ignore[no-any-return]

    with np.errstate(all="ignore"):
        total = np.add.reduceat(np.nan_to_num(ordered), starts)
        mean, low, high = total / count, quantile(0), quantile(1)
        squares = np.add.reduceat(np.nan_to_num(ordered - np.repeat(mean, sizes, axis=0)) ** 2, starts) * (low < high)
        sd = np.sqrt(squares / (count - 1))
        se, t = sd / np.sqrt(count), _T_BY_COUNT[np.minimum(count, len(_T_BY_COUNT) - 1)]
        spreads = (np.sqrt(squares / count), se, 1.96 * se, t * se, quantile(0.25), quantile(0.75))
    found = np.stack((np.where(low < high, mean, low), sd, quantile(0.5), low, high, total, *spreads), axis=-1)
    found[count < 2] = np.nan
    return found
