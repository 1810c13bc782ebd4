"""The tables within a result, in whatever shape it holds them, and whether their rows could be people."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from findings.base.deferred import dataclass
from findings.base.patterns import lazy

Place = tuple[int, Any]
"""The id of a list or mapping, and a key in it."""

_RUN_LABEL = lazy(
    r"(?i)(?:\w*[_ .-])?(?:seed|fold|split|run|rep|repeat|repetition|epoch|step|iter|iteration|draw|checkpoint"
    r"|model|method|algorithm|dataset|task|benchmark|config|metric)s?(?:[_ .-]?(?:id|name|index|idx|no|number))?"
)
_OF_A_PERSON = lazy(
    r"(?i)age|sex|gender|dob|e-?mail|mrn|p?id"
    r"|(?:patient|participant|subject|person|respondent|student|user)(?:[_ .-]?(?:id|no|name))?"
)
_OF_A_RUN = lazy(r"(?i)(?:seed|fold|split|run|rep|epoch|step|iter|checkpoint|k|n)[_=. -]?\d+|-?\d*\.\d+(?:e-?\d+)?")
_FIELD_NAME = lazy(r"[a-z][a-z_.-]*\d?")
_PERSONAL = lazy(r"[^\W\d_a-z][^\W\d_]+,? [^\W\d_a-z][^\W\d_A-Z]+|.*\w@\w+\.\w")
_FEWEST_IN_A_MAPPING = 2


class RecordField(NamedTuple):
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

    @property
    def could_name_people(self) -> bool:
        """Whether its keys are many, and are neither the names of fields nor the labels of runs."""
        others = [key for key in self.keys if not _FIELD_NAME.fullmatch(key) and not _OF_A_RUN.fullmatch(key)]
        return len(others) > max(_FEWEST_IN_A_MAPPING, len(self.keys) // 2) or any(
            map(_OF_A_PERSON.fullmatch, self.columns)
        )

    @cached_property
    def columns(self) -> dict[str, list[RecordField]]:
        columns: dict[str, list[RecordField]] = {}
        for row in self.rows:
            for field in row:
                columns.setdefault(field.name, []).append(field)
        return columns

    def run_labels(self) -> set[str]:
        """The columns such as seed and fold, if those alone tell the rows apart."""
        labels = {name for name in self.columns if _RUN_LABEL.fullmatch(name)}
        keys = {tuple(repr(field.value) for field in row if field.name in labels) for row in self.rows}
        is_of_people = any(_OF_A_PERSON.fullmatch(name) for name in self.columns if name.lower() != "id")
        return labels if len(keys) == len(self.rows) and not is_of_people else set()


def tables_in(data: Any) -> Iterator[RecordSet]:
    pending = [data]
    while pending:
        part = pending.pop()
        items = list(part.values()) if isinstance(part, dict) else part if isinstance(part, list) else []
        nested = [item for item in items if isinstance(item, dict | list)]
        pending += nested
        if isinstance(part, list) and any(isinstance(item, dict) or any(map(is_wording, item)) for item in nested):
            yield RecordSet([_fields(item) for item in nested])
        elif isinstance(part, list):
            if 2 * sum(isinstance(item, str) and bool(_PERSONAL.match(item)) for item in part) > len(part):
                yield RecordSet([[field] for field in _fields(part)])
        elif isinstance(part, dict):
            yield from _of_columns(part)
            yield from _of_headed_rows(part)
            yield from _by_key(part)


def is_wording(value: Any) -> bool:
    """Text or a truth value, as against a measure."""
    return isinstance(value, str | bool)


def _fields(record: dict[str, Any] | list[Any]) -> list[RecordField]:
    pairs = record.items() if isinstance(record, dict) else enumerate(record)
    return [RecordField(str(key), value, (id(record), key)) for key, value in pairs]


def _by_key(mapping: dict[str, Any]) -> Iterator[RecordSet]:
    """Records with much the same fields, lists that hold text, or texts under keys that are no fields' names."""
    records = {key: item for key, item in mapping.items() if isinstance(item, dict)}
    shapes = Counter(frozenset(record) for record in records.values())
    usual = max(shapes, key=shapes.__getitem__, default=frozenset())
    alike = {key: item for key, item in records.items() if 2 * len(usual & item.keys()) > len(usual | item.keys())}
    if 2 * len(alike) > len(records) and len(alike) >= _FEWEST_IN_A_MAPPING:
        yield RecordSet(list(map(_fields, alike.values())), tuple(alike))
    if (
        2 * sum(not _FIELD_NAME.fullmatch(key) for key in mapping) <= len(mapping)
        or len(mapping) < _FEWEST_IN_A_MAPPING
    ):
        return
    if all(isinstance(item, list) and any(map(is_wording, item)) for item in mapping.values()):
        yield RecordSet(list(map(_fields, mapping.values())), tuple(mapping))
    elif all(item is None or is_wording(item) for item in mapping.values()):
        yield RecordSet([[RecordField("text", each.value, each.place)] for each in _fields(mapping)], tuple(mapping))


def _of_headed_rows(mapping: dict[str, Any]) -> Iterator[RecordSet]:
    """Rows of numbers beside a list of their columns, as pandas writes with orient=split."""
    names, rows = mapping.get("columns"), mapping.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        named = (zip(names, _fields(row), strict=False) for row in rows)
        yield RecordSet([[RecordField(str(name), cell.value, cell.place) for name, cell in row] for row in named])


def _is_text(column: list[RecordField]) -> bool:
    return {type(cell.value) for cell in column} - {type(None)} == {str}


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
        if len(columns) > 1 and (any(map(_is_text, columns.values())) or any(map(_OF_A_PERSON.fullmatch, columns))):
            yield RecordSet([list(row) for row in zip(*columns.values(), strict=True)])
