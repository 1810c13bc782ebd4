"""Type annotations as schemas for pydantic's core, which does all the validating and writing.

pydantic itself would make these, but importing and running it takes longer than checking a paper does.
"""

import dataclasses
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Schema = dict[str, Any]
C = TypeVar("C", bound=Callable[..., Any])

_PLAIN = {Any: "any", NoneType: "none", str: "str", bool: "bool", int: "int", float: "float"}


def once(function: C) -> C:
    """`functools.cache`, for functions of classes: mypy doubts that a class can be hashed if its instances cannot."""
    return cast(C, cache(function))


class Constrained:
    """Annotates a type with limits as pydantic names them, text with a whole pattern, or a union with its tag."""

    def __init__(self, *, pattern: str = "", tag: str = "", **limits: object) -> None:
        self.tag = tag
        self.limits = limits | ({"pattern": f"^(?:{pattern})$"} if pattern else {})


class Through:
    """Annotates a type with a function that gives the value to keep, or raises ValueError with advice."""

    def __init__(self, function: Callable[..., Any], when: Literal["before", "after", "wrap"] = "after") -> None:
        self.function, self.when = function, when

    def around(self, schema: Schema) -> Schema:
        function = {"type": "no-info", "function": self.function}
        return {"type": f"function-{self.when}", "function": function, "schema": schema}


def schema_of(kind: Any) -> Any:
    maker = SchemaMaker()
    schema = maker.of(kind)
    return {"type": "definitions", "schema": schema, "definitions": list(maker.classes.values())}


@once
def validator(kind: Any) -> Any:
    from pydantic_core import SchemaValidator

    return SchemaValidator(schema_of(kind))


@once
def serializer(kind: Any) -> Any:
    from pydantic_core import SchemaSerializer

    return SchemaSerializer(schema_of(kind))


@once
def annotations(kind: type) -> dict[str, Any]:
    return get_type_hints(kind, include_extras=True)


class SchemaMaker:
    def __init__(self) -> None:
        self.classes: dict[str, Schema] = {}
        """Each is defined once and referred to, since it may hold itself."""

    def of(self, kind: Any) -> Schema:
        origin, arguments = get_origin(kind), get_args(kind)
        if origin is Annotated:
            return self._annotated(*arguments)
        if origin is Literal:
            return {"type": "literal", "expected": list(arguments)}
        if origin in (Union, UnionType):
            choices = [self.of(choice) for choice in arguments if choice is not NoneType]
            schema = {"type": "union", "choices": choices} if choices[1:] else choices[0]
            return {"type": "nullable", "schema": schema} if NoneType in arguments else schema
        if origin is list:
            return {"type": "list", "items_schema": self.of(arguments[0])}
        if origin is tuple:
            return {"type": "tuple", "items_schema": list(map(self.of, arguments))}
        if origin is dict:
            return {"type": "dict", "keys_schema": self.of(arguments[0]), "values_schema": self.of(arguments[1])}
        return {"type": _PLAIN[kind]} if kind in _PLAIN else self._reference(kind)

    def _annotated(self, kind: Any, *notes: object) -> Schema:
        schema = self.of(kind)
        for note in notes:
            if isinstance(note, Through):
                schema = note.around(schema)
            elif isinstance(note, Constrained) and note.tag:
                tags = (getattr(choice, note.tag) for choice in get_args(kind))
                choices = dict(zip(tags, schema["choices"], strict=True))
                schema = {"type": "tagged-union", "discriminator": note.tag, "choices": choices}
            elif isinstance(note, Constrained):
                # A function has no limits of its own: they are those of the type that it is around.
                (schema["schema"] if "function" in schema else schema).update(note.limits)
        return schema

    def _reference(self, kind: Any) -> Schema:
        if (name := f"{kind.__module__}.{kind.__qualname__}") not in self.classes:
            self.classes[name] = {}
            schema = self._dataclass(kind) if dataclasses.is_dataclass(kind) else kind.schema_by(self)
            self.classes[name] = schema | {"ref": name}
        return {"type": "definition-ref", "schema_ref": name}

    def _dataclass(self, kind: Any) -> Schema:
        fields = []
        for field in dataclasses.fields(kind):
            schema = self.of(annotations(kind)[field.name])
            for key in ("default", "default_factory"):
                if (default := getattr(field, key)) is not dataclasses.MISSING:
                    schema = {"type": "default", "schema": schema, key: default}
            fields.append({"type": "dataclass-field", "name": field.name, "schema": schema})
        return {
            "type": "dataclass",
            "cls": kind,
            "fields": [field["name"] for field in fields],
            "schema": {"type": "dataclass-args", "dataclass_name": kind.__name__, "fields": fields},
            "post_init": hasattr(kind, "__post_init__"),
        }
