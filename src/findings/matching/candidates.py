"""Every number in a study's results, with the expression that names it. Table cells go by key, never by position."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from typing import Any

from findings.evidence.printed import Printed
from findings.evidence.values import is_number, is_p_value, spell, step

_MOST_KEY_COLUMNS = 3
_MOST_CANDIDATES = 2_000


@dataclass(slots=True)
class Candidate:
    value: int | Decimal
    keys: tuple[str, ...]
    """The words of its path, from the result's name down."""
    template: str
    """The expression of what holds it, with a NUL where its own step goes."""
    step: str = ""
    is_summary: bool = False

    @property
    def expression(self) -> str:
        return self.template.replace("\0", self.step)

    def unsigned(self) -> "Candidate":
        return replace(self, value=-self.value, template=f"abs({self.template})", is_summary=True)


class Candidates:
    def __init__(self, roots: dict[str, Any], others: Iterable[Candidate] = ()) -> None:
        found = (candidate for name, data in roots.items() for candidate in _walk(data, (name,), f"{name}\0"))
        self.all = sorted([*found, *others], key=lambda candidate: candidate.value)
        self.values = [candidate.value for candidate in self.all]

    def near(self, printed: Printed, units: int) -> list[Candidate]:
        """Those within so many units of the printed number's last digit."""
        last = (
            printed.size.adjusted() - printed.figures + 1 if printed.hedged else int(printed.size.as_tuple().exponent)
        )
        reach = Decimal(units).scaleb(last + printed.shift)
        return self.all[
            bisect_left(self.values, printed.value - reach) : bisect_right(self.values, printed.value + reach)
        ]

    def matching(self, printed: Printed) -> list[Candidate]:
        if printed.relation:
            # Any small number is below a bound, so only p values are offered for one.
            pool = [candidate for candidate in self.all if is_p_value(candidate.keys[-1])]
        else:
            pool = self.near(printed, 1)
        if printed.size > 0 and not printed.relation and not printed.sign:
            # Authors drop the sign of a t statistic, or of a fall.
            pool = pool + [candidate.unsigned() for candidate in self.near(replace(printed, size=-printed.size), 1)]
        return [candidate for candidate in pool if printed.matches(candidate.value)][:_MOST_CANDIDATES]


def _is_finite(data: Any) -> bool:
    return is_number(data) and Decimal(data).is_finite()


def _walk(data: Any, keys: tuple[str, ...], template: str) -> Iterator[Candidate]:
    whole = template.replace("\0", "")
    items: list[tuple[Any, Any]] = []
    if isinstance(data, dict):
        items = list(data.items())
        if len(data) > 2 and all(isinstance(item, dict) for item in data.values()):
            yield Candidate(len(data), (*keys, "count"), f"len({whole})", is_summary=True)
    elif isinstance(data, list) and data:
        yield Candidate(len(data), (*keys, "count"), f"len({whole})", is_summary=True)
        if all(isinstance(item, dict) for item in data):
            yield from _cells(data, keys, whole)
        else:
            items = list(enumerate(data))
            if len(data) > 2 and all(map(_is_finite, data)):
                for name, size in (("min", min(data)), ("max", max(data)), ("mean", Decimal(sum(data)) / len(data))):
                    yield Candidate(size, (*keys, name), f"{name}({whole})", is_summary=True)
    for key, item in items:
        named = (*keys, key) if isinstance(key, str) else keys
        if _is_finite(item):
            yield Candidate(item, named, template, step(key))
        elif isinstance(item, dict | list):
            yield from _walk(item, named, template.replace("\0", f"{step(key)}\0"))


def _cells(rows: list[dict[str, Any]], keys: tuple[str, ...], table: str) -> Iterator[Candidate]:
    shapes: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row in rows:
        shapes.setdefault(tuple(row), []).append(row)
    for names, alike in shapes.items():
        if (columns := key_columns(alike)) is None:
            continue
        # Rows of other shapes are told apart by the keys that they have or lack.
        others = [other for other in shapes if other != names]
        guards = {f"{json.dumps(name)} in r" for other in others for name in columns if name not in other}
        for other in others:
            own, foreign = [name for name in names if name not in other], [name for name in other if name not in names]
            guards |= (
                {f"{json.dumps(own[0])} in r"} if own else {f"{json.dumps(name)} not in r" for name in foreign[:1]}
            )
        hidden = {*columns, *(name for name in names if is_position(name, [row[name] for row in alike]))}
        for row in alike:
            tests = [*sorted(guards), *(f"r{step(name)} == {_literal(row[name])}" for name in columns)]
            template = f"one(r\0 for r in {table}{' if ' if tests else ''}{' and '.join(tests)})"
            words = (*keys, *(spell(row[name]) for name in columns))
            yield from _walk({name: cell for name, cell in row.items() if name not in hidden}, words, template)


def _literal(cell: Any) -> str:
    return json.dumps(cell, ensure_ascii=False) if isinstance(cell, str) else spell(cell)


def key_columns(rows: list[dict[str, Any]]) -> tuple[str, ...] | None:
    """The fewest columns that tell every row apart, words before numbers; None if there are none."""
    if len(rows) == 1:
        return ()
    cells = {name: [row[name] for row in rows] for name in rows[0]}
    cells = {name: column for name, column in cells.items() if not is_position(name, column)}
    texts = [name for name, column in cells.items() if all(isinstance(cell, str) for cell in column)]
    wholes = [name for name, column in cells.items() if all(type(cell) in (int, bool) for cell in column)]
    short = [
        name for name, column in cells.items() if all(_is_finite(cell) and len(spell(cell)) < 6 for cell in column)
    ]
    for pool in (texts[:8], texts[:8] + wholes[:8], texts[:8] + short[:2]):
        for count in range(1, _MOST_KEY_COLUMNS + 1):
            for columns in combinations(pool, count):
                if len(set(zip(*(cells[name] for name in columns), strict=True))) == len(rows):
                    return columns
    return None


def is_position(name: str, column: list[Any]) -> bool:
    """An unnamed column that numbers the rows, as R and pandas write one, is their position under another name."""
    return (name.startswith(("column", "Unnamed")) or name in ("X", "index")) and all(str(c).isdigit() for c in column)
