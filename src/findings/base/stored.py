"""Dataclasses to and from the JSON that the product stores."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeVar

from findings.base.problems import FindingsError, refusal

T = TypeVar("T")

DAMAGE_HINT = "Restore it from git or from a backup; only findings may write in the ledger."


_adapters: dict[type, Any] = {}


def damage(path: str, message: str, line: int | None = None) -> FindingsError:
    return refusal(path, message, DAMAGE_HINT, line, "damaged-ledger")


def _adapter(kind: type) -> Any:
    if kind not in _adapters:
        from pydantic import TypeAdapter

        _adapters[kind] = TypeAdapter(kind)
    return _adapters[kind]


def to_json(value: object, indent: int | None = None, *, defaults: bool = True) -> bytes:
    return bytes(_adapter(type(value)).dump_json(value, indent=indent, exclude_defaults=not defaults)) + b"\n"


def to_data(value: Any) -> dict[str, Any]:
    return asdict(value)


def from_json(kind: type[T], data: bytes, shown: str) -> T:
    return _validated(kind, _adapter(kind).validate_json, data, shown)


def from_data(kind: type[T], data: Any, shown: str) -> T:
    return _validated(kind, _adapter(kind).validate_python, data, shown)


def _validated(kind: type[T], validate: Callable[[Any], T], data: Any, shown: str) -> T:
    try:
        return validate(data)
    except ValueError:
        raise damage(shown, f"this is not a well-formed {kind.__name__.lower()}") from None


class Constrained:
    """Annotates text with a pattern, or a union with its tag, without importing pydantic until it is needed."""

    def __init__(self, *, pattern: str | None = None, tag: str | None = None) -> None:
        self.pattern = pattern
        self.tag = tag

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import Discriminator

        if self.tag:
            return Discriminator(self.tag).__get_pydantic_core_schema__(source, handler)
        return {"type": "str", "pattern": f"^(?:{self.pattern})$"}
