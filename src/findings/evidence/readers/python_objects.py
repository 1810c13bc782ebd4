"""The objects that yaml.dump spells out as Python would rebuild them, such as a NumPy number. Nothing is run."""

import base64
import struct
from decimal import Decimal
from itertools import product
from math import prod
from pathlib import PurePosixPath
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.evidence.readers.limits import check_size

_CALL = lazy(r"tag:yaml\.org,2002:python/object/(?:apply|new):(.*)")
_CODES = {"b1": "?", "i1": "b", "u1": "B", "i2": "h", "u2": "H", "i4": "i", "u4": "I", "i8": "q", "u8": "Q"}
_CODES |= {"f2": "e", "f4": "f", "f8": "d"}
_HINT = "Save plain values: float(x) for a number, and x.tolist() for an array or a tensor."


class Binary(str):
    """In base 64."""

    __slots__ = ()


def rebuilt(tag: str, value: Any) -> Any:
    """What a tagged value stands for, or that same value."""
    if tag == "tag:yaml.org,2002:binary" and isinstance(value, str):
        return Binary(value)
    if not (call := _CALL.fullmatch(tag)):
        return value
    try:
        return _object(call[1], value)
    except (ValueError, LookupError, TypeError, ArithmeticError, struct.error):
        raise MistakeError(f"this is Python's {call[1][:60]}, whose value cannot be read", _HINT) from None


def _object(maker: str, value: Any) -> Any:
    module, _, name = maker.rpartition(".")
    match module.partition(".")[0], name:
        case "numpy", "scalar":
            (item,) = _items(*value)
            return item
        case "numpy", "_reconstruct":
            _, shape, kind, by_columns, data = value["state"]
            return _array(_items(kind, data), list(map(int, shape)), by_columns=by_columns == "true")
        case "collections", "OrderedDict" | "defaultdict" | "Counter":
            return dict(value["dictitems"] if isinstance(value, dict) else value[0] if value else ())
        case "pathlib", _:
            return str(PurePosixPath(*value))
        case "decimal", "Decimal":
            return Decimal(value[0])
    if _holds_bytes(value):
        raise ValueError(maker)
    return value


def _holds_bytes(value: Any) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, Binary) or any(map(_holds_bytes, parts))


def _items(kind: Any, data: Any) -> list[Any]:
    if isinstance(data, list):
        return data  # An array of objects.
    name, order, packed = kind["args"][0], ">" if kind["state"][1] == ">" else "<", base64.b64decode(data)
    if name.startswith("U"):
        text, length = packed.decode("utf-32-be" if order == ">" else "utf-32-le"), int(name[1:])
        return [text[at : at + length].rstrip("\0") for at in range(0, len(text), length)]
    code = order + _CODES[name]
    return [_shortest(item, code) if name[0] == "f" else item for (item,) in struct.iter_unpack(code, packed)]


def _shortest(size: float, code: str) -> Decimal:
    """A 32-bit 0.1 is not 0.10000000149."""
    for figures in range(1, 10) if not code.endswith("d") else ():
        near = float(f"{size:.{figures}g}")
        if abs(near) <= abs(size) * 1.001 and struct.pack(code, near) == struct.pack(code, size):
            return Decimal(repr(near))
    return Decimal(repr(size))


def _array(items: list[Any], shape: list[int], *, by_columns: bool) -> Any:
    if prod(shape) != len(items) or min(shape, default=0) < 0:
        raise ValueError(shape)
    if not items:
        return []
    check_size(cells=len(items) * len(shape))
    if by_columns:
        steps = [prod(shape[:axis]) for axis in range(len(shape))]
        items = [items[sum(map(int.__mul__, place, steps))] for place in product(*map(range, shape))]
    for length in reversed(shape):
        items = [items[at : at + length] for at in range(0, len(items), length)]
    return items[0]
