"""R's .rds files. The library parses them and runs nothing; functions, formulas and environments are left out."""

import bz2
import gzip
import lzma
import warnings
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from io import BytesIO
from math import isnan, prod
from struct import pack
from typing import Any

from rdata.parser import CharFlags, RObject, RObjectType, parse_data

from findings.base.problems import MistakeError
from findings.evidence.readers import limits
from findings.evidence.readers.headings import numbered
from findings.evidence.readers.limits import MAX_DEPTH, check_size, refusing_damage, too_deep
from findings.evidence.readers.values import from_double

_PACKERS: dict[bytes, Any] = {b"\x1f\x8b": gzip, b"BZh": bz2, b"\xfd7zXZ": lzma}
_NUMBERS = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL)
_NOT_AVAILABLE = (1954).to_bytes(4)  # R's NA is the NaN that ends so
_LEFT_OUT = object()


def read_rds(data: bytes, shown: str) -> Any:
    with refusing_damage(shown, "R data"), warnings.catch_warnings(action="ignore"):
        while packer := next((packer for sign, packer in _PACKERS.items() if data.startswith(sign)), None):
            data = packer.open(BytesIO(data)).read(limits.MAX_RESULT_BYTES + 1)
            check_size(unpacked_bytes=len(data))
        if (value := _value(parse_data(data, extension=".rds").object, 0)) is _LEFT_OUT:
            raise MistakeError("the file holds no vector, list or data frame", "Save its numbers with saveRDS().")
        return value


def _value(thing: RObject, depth: int) -> Any:
    if thing.info.type in (RObjectType.NIL, RObjectType.NILVALUE):
        return None
    attributes = _attributes(thing)
    if "data.frame" in _words(attributes.get("class")):
        return _frame(thing, attributes, depth)
    if (items := _items(thing, depth)) is None:
        return _LEFT_OUT
    if "dim" in attributes:
        sizes = attributes["dim"].value.tolist()
        names = [_words(part) for part in attributes["dimnames"].value] if "dimnames" in attributes else []
        check_size(cells=prod(size or 1 for size in sizes))
        return _array(items, sizes, names or [[]] * len(sizes))
    if "names" in attributes:
        return _labelled(_words(attributes["names"]), items)
    # R has no scalars, so one number is a vector of one.
    return items[0] if len(items) == 1 and thing.info.type != RObjectType.VEC else _labelled([], items)


def _items(thing: RObject, depth: int) -> list[Any] | None:
    if depth > MAX_DEPTH:
        raise too_deep()
    if thing.info.type == RObjectType.VEC:
        return [_value(item, depth + 1) for item in thing.value]
    if thing.info.type == RObjectType.STR:
        return [_text(item) for item in thing.value]
    if thing.info.type not in _NUMBERS:
        return None
    check_size(cells=len(thing.value))
    items = [_double(item) if type(item) is float else item for item in thing.value.tolist()]
    attributes = _attributes(thing)
    classes, levels = _words(attributes.get("class")), _words(attributes.get("levels"))
    if "factor" in classes:
        return [None if item is None else levels[int(item) - 1] for item in items]
    if "Date" in classes:
        return [None if item is None else (date(1970, 1, 1) + timedelta(int(item))).isoformat() for item in items]
    if "POSIXct" in classes:
        return [None if item is None else datetime.fromtimestamp(float(item), UTC).isoformat() for item in items]
    return items


def _double(size: float) -> int | Decimal | None:
    return None if isnan(size) and pack(">d", size).endswith(_NOT_AVAILABLE) else from_double(size)


def _frame(thing: RObject, attributes: dict[str, RObject], depth: int) -> list[dict[str, Any]]:
    names, columns = _words(attributes.get("names")), [_column(column, depth + 1) for column in thing.value]
    if row_names := _words(attributes.get("row.names")):
        names, columns = ["column1", *names], [row_names, *columns]  # as when write.csv has saved it
    kept = {name: column for name, column in zip(numbered(names), columns, strict=True) if column is not None}
    return [_labelled(list(kept), list(cells)) for cells in zip(*kept.values(), strict=True)]


def _column(thing: RObject, depth: int) -> list[Any] | None:
    attributes = _attributes(thing)
    if "dim" in attributes or "data.frame" in _words(attributes.get("class")):
        rows = _value(thing, depth)
        return list(rows.values()) if isinstance(rows, dict) else rows
    return _items(thing, depth)


def _array(items: list[Any], sizes: list[int], names: list[list[str]]) -> Any:
    """R lays an array out with its first index changing fastest."""
    if len(sizes) > 1:
        items = [_array(items[row :: sizes[0]], sizes[1:], names[1:]) for row in range(sizes[0])]
    return _labelled(names[0], items)


def _labelled(names: list[str], items: list[Any]) -> Any:
    if not names:
        return [None if item is _LEFT_OUT else item for item in items]
    keys = numbered([name or str(place) for place, name in enumerate(names, 1)])
    if len(set(keys)) < len(keys):
        raise MistakeError("several items have one name", "Rename them.")
    return {key: item for key, item in zip(keys, items, strict=True) if item is not _LEFT_OUT}


def _attributes(thing: RObject) -> dict[str, RObject]:
    found, pair = {}, thing.attributes
    while pair is not None and pair.info.type == RObjectType.LIST and pair.tag:
        found[_text((pair.tag.referenced_object or pair.tag).value) or ""], pair = pair.value
    return found


def _words(thing: RObject | None) -> list[str]:
    return [_text(item) or "" for item in thing.value] if thing and thing.info.type == RObjectType.STR else []


def _text(thing: RObject) -> str | None:
    return None if thing.value is None else str(thing.value, "latin-1" if thing.info.gp & CharFlags.LATIN1 else "utf-8")
