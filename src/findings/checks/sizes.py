"""The numbers in a part of a result, by size. A paper may ask of one part once for each of its own numbers."""

from bisect import bisect_left
from collections.abc import Mapping
from decimal import Decimal

from findings.checks.coordinates import SIZE, Coordinate
from findings.evidence.printed import Printed
from findings.evidence.values import Value, is_number, leaves

_MOST_SEARCHED = 20_000


class Sizes:
    def __init__(self) -> None:
        self._under: dict[str, list[tuple[Decimal, int, str]]] = {}
        self._axes: dict[tuple[str, str | None], set[Decimal | int]] = {}

    def path_to(self, printed: Printed, holder: Value) -> str:
        """Of the shallowest value under the holder that rounds to this number, which is not zero."""
        if not holder.path or holder.path not in self._under:
            found = enumerate(leaves(holder, _MOST_SEARCHED))
            self._under[holder.path] = sorted(
                (leaf.data, at, leaf.path) for at, leaf in found if is_number(leaf.data) and leaf.path
            )
        sizes, unit = self._under[holder.path], Decimal(1).scaleb(printed.value.adjusted() - printed.figures + 1)
        near = sizes[bisect_left(sizes, (printed.value - unit,)) : bisect_left(sizes, (printed.value + unit,))]
        return min(((at, path) for size, at, path in near if printed.matches(size)), default=(0, ""))[1]

    def on_axis(self, point: Coordinate) -> set[Decimal | int]:
        """Every key of its sweep."""
        if not point.sweep.path or point.axis not in self._axes:
            data, column = point.sweep.data, point.column
            if column is None:
                self._axes[point.axis] = {Decimal(key) for key in data if SIZE.fullmatch(key)}
            else:
                cells = (row.get(column) for row in data if isinstance(row, Mapping))
                self._axes[point.axis] = {cell for cell in cells if isinstance(cell, int | Decimal)}
        return self._axes[point.axis]
