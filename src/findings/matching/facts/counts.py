"""Which measures count something: those of which a folder's files hold only whole numbers."""

from functools import lru_cache
from itertools import compress

import numpy as np

from findings.matching.facts.sheets import FactSheet, Measure, Origin


def mark_counts(origins: list[Origin]) -> None:
    folders: dict[str, dict[tuple[Measure, ...], list[FactSheet]]] = {}
    for origin in origins:
        alike = folders.setdefault(origin.folder, {})
        for sheet in origin.sheets:
            alike.setdefault(sheet.measures, []).append(sheet)
    for alike in folders.values():
        fractional, whole = set[tuple[object, ...]](), []
        for measures, sheets in alike.items():
            values = np.concatenate([sheet.values for sheet in sheets])
            has_fraction = (abs(values - np.rint(values)) > 0).any(axis=0)
            fractional.update(compress(_names(measures), has_fraction.tolist()))
            whole.append((np.isfinite(values).any(axis=0) & ~has_fraction).nonzero()[0].tolist())
        for (measures, sheets), columns in zip(alike.items(), whole, strict=True):
            if counts := frozenset(at for at in columns if measures[at][:2] not in fractional):
                marked = _marked(measures, counts)
                for sheet in sheets:
                    sheet.measures = marked


@lru_cache(maxsize=1_024)
def _names(measures: tuple[Measure, ...]) -> list[tuple[object, ...]]:
    return [measure[:2] for measure in measures]


@lru_cache(maxsize=1_024)
def _marked(measures: tuple[Measure, ...], counts: frozenset[int]) -> tuple[Measure, ...]:
    return tuple(m._replace(is_count=True) if at in counts and not m.is_quoted else m for at, m in enumerate(measures))
