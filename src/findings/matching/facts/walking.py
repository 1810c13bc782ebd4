"""The facts of one file, however its values are nested."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from findings.evidence.values import Sheets, is_number, step
from findings.matching.facts.columns import is_repeat
from findings.matching.facts.frames import Frame
from findings.matching.facts.sheets import HOLDER, FactSheet, Measure, Record, as_float, as_floats, sheet_of
from findings.matching.facts.siblings import Sibling, across
from findings.matching.facts.statistics import summary_sheet
from findings.matching.facts.texts import looks_numeric, quoted_numbers
from findings.matching.formulas import Formula, computed

_LONGEST_QUOTED_LIST = 60
_MOST_NESTED_ROWS = 300
_MOST_KEYS = 2_000


class Selected(dict[str, Any]):
    """Some of a mapping's keys, so nothing that is said of all of them would hold."""


def is_table(data: Any) -> bool:
    return isinstance(data, list) and bool(data) and all(isinstance(row, dict) for row in data)


class _Key(NamedTuple):
    """Many files have the same keys, so each is made once."""

    measure: Measure
    spelled: str
    is_repeat: bool


@lru_cache(maxsize=16_384)
def _key(name: str, step_by: str | int | None = None) -> _Key:
    spelled = HOLDER if step_by is None else HOLDER + step(step_by)
    return _Key(Measure(tuple(name.split("|"))), spelled, is_repeat(name.rstrip("0123456789").rstrip("_- ") or "run"))


class Walk:
    def __init__(self, allowance: int) -> None:
        """A table of more rows than the allowance is only summarised, and a file stops at a few times as many."""
        self.allowance = allowance
        self.left = 4 * allowance

    def sheets(self, data: Any, spelled: str, record: Record) -> list[FactSheet]:
        if self.left <= 0:
            return []
        if is_table(data):
            return list(self._table(Frame(data, spelled, record)))
        if isinstance(data, Mapping):
            return list(self._mapping(data, spelled, record))
        return list(self._fields([(_key(""), data)], spelled, record))

    def _table(self, frame: Frame) -> Iterator[FactSheet]:
        rows = frame.keyed_rows if frame.count <= self.allowance else frame.last_step()
        self.left -= len(rows)
        yield from frame.cells(rows)
        yield from frame.summaries(min(self.allowance, 10 * frame.count))
        nested = [column for column in frame.columns if not column.is_flat]
        for row in rows if nested and len(rows) <= _MOST_NESTED_ROWS else ():
            for column in nested:
                field = _key(" ".join(column.path)), column.cells[row]
                yield from self._fields([field], frame.cell(row, column), frame.record(row))

    def _mapping(self, data: Mapping[str, Any], spelled: str, record: Record) -> Iterator[FactSheet]:
        words = [item for item in data.values() if isinstance(item, str) and len(item) < 40 and not looks_numeric(item)]
        record = Record(record.labels, (*record.described, *words[:4])[-5:], record.weight)
        fields = [(_key(key, key), item) for key, item in islice(data.items(), _MOST_KEYS)]
        is_all = len(fields) == len(data) and not (isinstance(data, Sheets) and data.unread)
        yield from self._fields(fields, spelled, record, is_all=is_all and not isinstance(data, Selected))
        if isinstance(data, Selected):
            return
        if len(data) > 2 and record.labels and all(map(is_number, data.values())):
            parent, name = Record(record.labels[:-1], *record[1:]), record.labels[-1]
            yield _of_numbers(list(data.values()), f"{spelled}.values()", parent, Measure((name,), "all", 0.2))
        if len(data) > 2 and all(isinstance(item, dict) for item in data.values()):
            count = Measure(("n",), weight=0.2), Formula(f"len({HOLDER})", len(data))
            yield sheet_of(record, spelled, [count], is_summary=True)

    def _fields(
        self, fields: list[tuple[_Key, Any]], spelled: str, record: Record, *, is_all: bool = False
    ) -> Iterator[FactSheet]:
        """Each field is a key and what it holds. `is_all` says that they are a whole mapping."""
        own, children = list[tuple[Measure, Formula]](), list[Sibling]()
        for key, item in fields:
            if is_number(item):
                own.append((key.measure, Formula(key.spelled, item)))
                continue
            labels, field, expression = key.measure.labels, Formula(key.spelled, item), spelled + key.spelled[1:]
            if isinstance(item, str):
                own += _in_text(field, labels)
            elif isinstance(item, Mapping) or is_table(item):
                sheets = self.sheets(item, expression, record.under(*labels))
                children.append(Sibling(expression, len(record.labels) + len(labels), sheets))
                yield from sheets
            elif isinstance(item, list) and item and all(map(is_number, item)):
                own += _in_list(field, labels)
                if len(item) > 2:
                    yield _of_numbers(item, expression, record, Measure(labels, weight=0.5))
            elif isinstance(item, list):
                own.append((Measure(labels, "n", 0.1), Formula(f"len({field.expression})", len(item))))
                items = [(_key(f"#{at}", at), part) for at, part in enumerate(item[:_LONGEST_QUOTED_LIST])]
                yield from self._fields(items, expression, record.under(*labels))
        if own:
            self.left -= 1
            yield sheet_of(record, spelled, own)
        are_repeats = all(key.is_repeat for key, _ in fields)
        if len(children) > 2 or (len(children) == 2 and are_repeats):
            every = f"{spelled}.values()" if is_all and len(children) == len(fields) else ""
            whole = record.under("all")._replace(weight=record.weight * (1 if are_repeats else 0.2))
            yield from across(children, whole, every, are_repeats=are_repeats)


def _in_text(field: Formula, labels: tuple[str, ...]) -> Iterator[tuple[Measure, Formula]]:
    for at, number in enumerate(quoted_numbers(field.value)):
        measure = Measure(labels, f"#{at}" if at else "", 0.5 if looks_numeric(field.value) else 0.15, is_quoted=True)
        yield measure, Formula(f"numbers({field.expression})[{at}]", number)


def _in_list(field: Formula, labels: tuple[str, ...]) -> Iterator[tuple[Measure, Formula]]:
    spelled, numbers = field
    if len(numbers) <= _LONGEST_QUOTED_LIST:
        measures, steps = _items(spelled, labels, len(numbers))
        yield from zip(measures, items := [*map(Formula, steps, numbers)], strict=True)
        if len(items) == 2 and as_float(numbers[0]) <= as_float(numbers[1]):
            yield Measure(labels, "half", 0.3), computed("({1} - {0}) / 2", *items)
    else:
        yield Measure(labels, "final", 0.3), Formula(f"{spelled}[-1]", numbers[-1])
    if len(numbers) > 2:
        yield Measure(labels, "n", 0.1), Formula(f"len({spelled})", len(numbers))


@lru_cache(maxsize=1_024)
def _items(spelled: str, labels: tuple[str, ...], count: int) -> tuple[list[Measure], list[str]]:
    places = range(count)
    return [Measure(labels, f"#{at}", min(1, 4 / count)) for at in places], [f"{spelled}[{at}]" for at in places]


def _of_numbers(numbers: list[Any], spelled: str, record: Record, measure: Measure) -> FactSheet:
    values, groups = as_floats(numbers)[:, None], np.zeros(len(numbers), np.int64)
    return summary_sheet([record], (measure,), values, groups, lambda *_: (spelled, numbers), are_repeats=True)
