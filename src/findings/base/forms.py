"""Files that authors write, held to a schema with located errors."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar, dataclass_transform, get_args, get_origin

from findings.base.problems import FindingsError, Problem, suggest
from findings.base.schemas import Schema, SchemaMaker, Through, annotations, once, validator
from findings.base.yaml import KeyPath, Loaded

_EXPECTED = {
    "string_type": ("text", 'Put it in "double quotes" if it starts with [ or { or holds ": ".'),
    "list_type": ("a list", "Write it as [first, second]."),
    "dict_type": ("keys with values", "Write `key: value` on indented lines below it."),
}


class Key(NamedTuple):
    """Annotates a field with the key that authors write, where Python cannot have that as a name."""

    written: str


@dataclass_transform(kw_only_default=True)
class Form:
    """Its fields are declared as a dataclass's are. Any default is copied for each form."""

    __slots__ = ("__dict__", "_keys_given")

    def __init__(self, **values: Any) -> None:
        kind, self._keys_given = type(self), set[str]()
        vars(self).update({name: deepcopy(getattr(kind, name)) for name in annotations(kind) if hasattr(kind, name)})
        vars(self).update(values)

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"

    def gives(self, key: str) -> bool:
        """Whether the author wrote this key, even if with its default."""
        return key in self._keys_given

    @classmethod
    def schema_by(cls, maker: SchemaMaker) -> Schema:
        fields = {}
        for key, name in keys_of(cls).items():
            schema = maker.of(annotations(cls)[name])
            if isinstance(default := getattr(cls, name, ...), Form):
                schema = {"type": "default", "schema": schema, "default_factory": partial(deepcopy, default)}
            elif default is not ...:
                schema = {"type": "default", "schema": schema, "default": default}
            fields[name] = {
                "type": "typed-dict-field",
                "schema": schema,
                "validation_alias": key,
                "required": default is ...,
            }
        schema = {"type": "typed-dict", "cls": cls, "fields": fields, "extra_behavior": "forbid"}
        return Through(cls._read, "wrap").around(schema)

    @classmethod
    def _read(cls, data: Any, validated: Callable[[Any], dict[str, Any]]) -> Self:
        data, form = cls._as_people_type_it(data), object.__new__(cls)
        vars(form).update(validated(data))
        form._keys_given = set(data)
        return form

    @classmethod
    def _as_people_type_it(cls, data: Any) -> Any:
        """Keys and fixed words match in any letter case, and a key with no value is absent."""
        data = cls.expand(data)
        if not isinstance(data, dict):
            return data
        names, tidy = keys_of(cls), dict[str, Any]()
        for key, value in data.items():
            if (known := re.sub("[ -]", "_", key.lower())) not in names or (known != key and known in data):
                tidy[key] = value
            elif value != "":
                words = _fixed_words(cls, names[known])
                tidy[known] = words.get(value.lower(), value) if isinstance(value, str) else value
        return tidy

    @classmethod
    def expand(cls, data: Any) -> Any:
        """The long form of a value that has a short one."""
        return data


@once
def keys_of(form: type[Form]) -> dict[str, str]:
    """The name of each field, by the key that authors write."""
    return {
        next((note.written for note in get_args(kind) if isinstance(note, Key)), name): name
        for name, kind in annotations(form).items()
    }


@once
def _fixed_words(form: type[Form], name: str) -> dict[str, str]:
    kind = annotations(form)[name]
    while get_origin(kind) is Annotated or type(None) in get_args(kind):
        kind = get_args(kind)[0]
    return {word.lower(): word for word in get_args(kind)} if get_origin(kind) is Literal else {}


def web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/<>\"]+[^\s<>\"]*", url):
        raise ValueError("a web address starts with https:// and has no spaces")
    return url


T = TypeVar("T")
F = TypeVar("F", bound=Form)
Several = Annotated[list[T], Through(lambda value: value if isinstance(value, list) else [value], "before")]
WebAddress = Annotated[str, Through(web_address)]


def validate(form: type[F], loaded: Loaded) -> F:
    from pydantic_core import ValidationError

    try:
        read: F = validator(form).validate_python({} if loaded.data is None else loaded.data)
    except ValidationError as error:
        raise FindingsError(*(_problem(form, loaded, details) for details in error.errors())) from None
    return read


def _problem(form: type[Form], loaded: Loaded, details: Any) -> Problem:
    path, kind = details["loc"], details["type"]
    name = ".".join(str(part) for part in path if isinstance(part, str) and part != "[key]") or "this"
    if kind == "extra_forbidden":
        message, hint = f"{name} is not a known key", suggest(str(path[-1]), _keys(form, path[:-1]))
    elif kind == "missing":
        message, hint = f"{name} is missing", f"Add `{path[-1]}: …`."
    elif kind == "literal_error":
        message, hint = f"{name} cannot be {details['input']!r}", f"Use {details['ctx']['expected']}."
    elif kind in _EXPECTED:
        message, hint = f"{name} must be {_EXPECTED[kind][0]}", _EXPECTED[kind][1]
    else:
        reason = details["msg"].removeprefix("Value error, ")
        message, hint = f"{name} is not valid", f"{reason[0].upper()}{reason[1:]}."
    return Problem(loaded.shown, loaded.line(*path), message, hint, code="invalid-key")


def _keys(form: type[Form], path: KeyPath) -> list[str]:
    """The keys of the form that `path` leads to."""
    for part in path:
        if part in annotations(form):
            form = next(_forms_in(annotations(form)[str(part)]), form)
    return list(keys_of(form))


def _forms_in(annotation: Any) -> Iterator[type[Form]]:
    if isinstance(annotation, type) and issubclass(annotation, Form):
        yield annotation
    for argument in get_args(annotation):
        yield from _forms_in(argument)
