"""The tables within a result, in whatever shape it holds them, and whether their rows could be people."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Place = tuple[int, Any]
"""The id of a list or mapping, and a key in it."""

_RUN_LABEL = re.compile(
    r"(?i)(?:\w*[_ .-])?(?:seed|fold|split|run|rep|repeat|repetition|epoch|step|iter|iteration|draw|checkpoint"
    r"|model|method|algorithm|dataset|task|benchmark|config|metric)s?(?:[_ .-]?(?:id|name|index|idx|no|number))?"
)
_FEWEST_IN_A_MAPPING = 2


@dataclass
class RecordField:
    name: str
    value: Any
    place: Place


@dataclass
class RecordSet:
    rows: list[list[RecordField]]
    keys: tuple[str, ...] = ()
    """For a mapping of records, which may be people or only a summary's groups."""

    @property
    def has_wording(self) -> bool:
        return any(is_wording(field.value) for row in self.rows for field in row)

    def columns(self) -> dict[str, list[RecordField]]:
        columns: dict[str, list[RecordField]] = {}
        for row in self.rows:
            for field in row:
                columns.setdefault(field.name, []).append(field)
        return columns

    def run_labels(self) -> set[str]:
        """The columns such as seed and fold, if those alone tell the rows apart."""
        labels = {name for name in self.columns() if _RUN_LABEL.fullmatch(name)}
        keys = {tuple(repr(field.value) for field in row if field.name in labels) for row in self.rows}
        return labels if len(keys) == len(self.rows) else set()


def tables_in(data: Any) -> Iterator[RecordSet]:
    pending = [data]
    while pending:
        part = pending.pop()
        items = list(part.values()) if isinstance(part, dict) else part if isinstance(part, list) else []
        nested = [item for item in items if isinstance(item, dict | list)]
        pending += nested
        if isinstance(part, list) and any(isinstance(item, dict) or any(map(is_wording, item)) for item in nested):
            yield RecordSet([_fields(item) for item in nested])
        elif isinstance(part, dict):
            yield from _of_columns(part)
            if len(records := [item for item in nested if isinstance(item, dict)]) >= _FEWEST_IN_A_MAPPING and all(
                record.keys() == records[0].keys() for record in records
            ):
                yield RecordSet(
                    list(map(_fields, records)), tuple(key for key, item in part.items() if isinstance(item, dict))
                )


def is_wording(value: Any) -> bool:
    """Text or a truth value, as against a measure."""
    return isinstance(value, str | bool)


def _fields(record: dict[str, Any] | list[Any]) -> list[RecordField]:
    pairs = record.items() if isinstance(record, dict) else enumerate(record)
    return [RecordField(str(key), value, (id(record), key)) for key, value in pairs]


def _of_columns(mapping: dict[str, Any]) -> Iterator[RecordSet]:
    """Lists of one length, or mappings with the same keys, of which one is all text: R and pandas write tables so."""
    alike: dict[tuple[Any, ...], dict[str, list[RecordField]]] = {}
    for name, column in mapping.items():
        if isinstance(column, dict | list) and len(column) > 1:
            cells = _fields(column)
            if not any(isinstance(cell.value, dict | list) for cell in cells):
                shape = (len(column),) if isinstance(column, list) else tuple(column)
                alike.setdefault(shape, {})[name] = [RecordField(name, cell.value, cell.place) for cell in cells]
    for columns in alike.values():
        if len(columns) > 1 and any(all(isinstance(cell.value, str) for cell in column) for column in columns.values()):
            yield RecordSet([list(row) for row in zip(*columns.values(), strict=True)])
