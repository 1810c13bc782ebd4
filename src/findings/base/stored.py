"""Dataclasses to and from the JSON that the product stores."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from findings.base.problems import FindingsError, refusal
from findings.base.schemas import serializer, validator

T = TypeVar("T")

DAMAGE_HINT = "Restore it from git or from a backup; only findings may write in the ledger."


def damage(path: str, message: str, line: int | None = None) -> FindingsError:
    return refusal(path, message, DAMAGE_HINT, line, "damaged-ledger")


def to_json(value: object, indent: int | None = None, *, defaults: bool = True) -> bytes:
    return bytes(serializer(type(value)).to_json(value, indent=indent, exclude_defaults=not defaults)) + b"\n"


def to_data(value: Any) -> dict[str, Any]:
    return asdict(value)


def from_json(kind: type[T], data: bytes, shown: str) -> T:
    return _validated(kind, validator(kind).validate_json, data, shown)


def from_data(kind: type[T], data: Any, shown: str) -> T:
    return _validated(kind, validator(kind).validate_python, data, shown)


def _validated(kind: type[T], validate: Callable[[Any], T], data: Any, shown: str) -> T:
    try:
        return validate(data)
    except ValueError:
        raise damage(shown, f"this is not a well-formed {kind.__name__.lower()}") from None
