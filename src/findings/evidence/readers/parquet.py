"""Parquet files: read as a table, or rewritten with their text changed."""

import re
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from findings.base.problems import MistakeError
from findings.evidence.readers.limits import check_size, refusing_damage
from findings.evidence.readers.long_values import Column, Converted, rows_of
from findings.evidence.readers.values import number, plain, quoted
from findings.record.reading import Layout

_BATCH_ROWS = 1_024  # small, because a repeated value is stored once and may unpack to any size


def read_parquet(data: bytes, shown: str, edition: int) -> tuple[list[dict[str, Any]], Layout]:
    with refusing_damage(shown, "Parquet"):
        table = _load(data)
        names = table.column_names
        for name, count in Counter(names).items():
            if count > 1:
                raise MistakeError(f"{count} columns are named {quoted(name)}", "Rename one.")
        columns, first_edition = list[Column](), 1
        for column in table.columns:
            if edition >= 3 and _needs_nanoseconds(column):
                columns.append(_with_nanoseconds(column))
                first_edition = 3
            elif pa.types.is_float32(column.type) or pa.types.is_float64(column.type):
                columns.append(Converted(column, _floats))
            else:
                columns.append(_values(column))
        return rows_of(dict(zip(names, columns, strict=True))), Layout(first_edition)


def _load(data: bytes) -> Any:
    file = pq.ParquetFile(pa.BufferReader(data))
    groups = [file.metadata.row_group(group) for group in range(file.num_row_groups)]
    check_size(
        cells=sum(group.column(column).num_values for group in groups for column in range(group.num_columns)),
        unpacked_bytes=sum(group.total_byte_size for group in groups),
    )
    batches, unpacked_bytes = [], 0
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        unpacked_bytes += batch.nbytes
        check_size(unpacked_bytes=unpacked_bytes)
        batches.append(batch)
    return pa.Table.from_batches(batches, file.schema_arrow)


def _floats(column: Any) -> list[Any]:
    # Arrow prints the shortest digits for the column's own width: a 32-bit 0.1 is not 0.10000000149.
    return [None if text is None else number(text) for text in column.cast(pa.string()).to_pylist()]


def _values(column: Any) -> list[Any]:
    if pa.types.is_timestamp(column.type):  # nanoseconds would read differently with and without pandas
        column = column.cast(pa.timestamp("us", column.type.tz), safe=False)
    return [plain(value) for value in column.to_pylist()]


def _as_integers(kind: Any) -> Any:
    """The type with whole nanoseconds in the place of its times, which Python's own times cannot hold."""
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(_as_integers(field.type)) for field in kind])
    if pa.types.is_map(kind):
        return pa.map_(_as_integers(kind.key_type), _as_integers(kind.item_type))
    if hasattr(kind, "value_field"):
        return pa.large_list(_as_integers(kind.value_type))
    return pa.int64() if getattr(kind, "unit", "") == "ns" else kind


def _needs_nanoseconds(column: Any) -> bool:
    if "[ns" not in str(column.type):
        return False
    if pa.types.is_nested(column.type):
        return True
    return any(count % 1000 for count in column.cast(pa.int64()).drop_null().to_pylist())


def _with_nanoseconds(column: Any) -> list[Any]:
    return [_timed(value, column.type) for value in column.cast(_as_integers(column.type)).to_pylist()]


def _timed(value: Any, kind: Any) -> Any:
    if value is None or "[ns" not in str(kind):
        return plain(value)
    if pa.types.is_struct(kind):
        return {field.name: _timed(value[field.name], field.type) for field in kind}
    if pa.types.is_map(kind):
        return [[_timed(key, kind.key_type), _timed(item, kind.item_type)] for key, item in value]
    if hasattr(kind, "value_field"):
        return [_timed(item, kind.value_type) for item in value]
    if pa.types.is_duration(kind):
        return Decimal(value).scaleb(-9)
    microseconds, rest = divmod(value, 1000)
    coarse = pa.timestamp("us", kind.tz) if pa.types.is_timestamp(kind) else pa.time64("us")
    text = pa.scalar(microseconds, coarse).as_py().isoformat(timespec="microseconds" if rest else "auto")
    return re.sub(r"(?<=\.[0-9]{6})", f"{rest:03}", text) if rest else text


def rewrite_parquet(data: bytes, shown: str, change: Callable[[str], str]) -> bytes:
    """The file with `change` applied to its strings, column names and metadata."""

    def changed(value: Any) -> Any:
        match value:
            case str():
                return change(value)
            case bytes():
                return change(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            case dict():
                return {key: changed(item) for key, item in value.items()}
            case list() | tuple():
                return type(value)(map(changed, value))
        return value

    with refusing_damage(shown, "Parquet"):
        table = _load(data)
        columns, cells_changed = table.columns, False
        for place, column in enumerate(columns):
            if "string" in str(column.type) and (after := changed(before := column.to_pylist())) != before:
                columns[place], cells_changed = pa.array(after, column.type), True
        fields = [pa.field(change(f.name), f.type, f.nullable, changed(f.metadata)) for f in table.schema]
        schema = pa.schema(fields, changed(table.schema.metadata))
        if not cells_changed and schema.equals(table.schema, check_metadata=True):
            return data
        output = pa.BufferOutputStream()
        pq.write_table(pa.Table.from_arrays(columns, schema=schema), output)
        return bytes(output.getvalue())
