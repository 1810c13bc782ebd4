"""Files that authors write, held to a schema with located errors."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails

from findings.base.problems import FindingsError, Problem, suggest
from findings.base.yaml import KeyPath, Loaded

_EXPECTED = {
    "string_type": ("text", 'Put it in "double quotes" if it starts with [ or { or holds ": ".'),
    "list_type": ("a list", "Write it as [first, second]."),
    "dict_type": ("keys with values", "Write `key: value` on indented lines below it."),
    "model_type": ("keys with values", "Write `key: value` on indented lines below it."),
}


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _as_people_type_it(cls, data: Any) -> Any:
        """Keys and fixed words match in any letter case, and a key with no value is absent."""
        data = cls.expand(data)
        if not isinstance(data, dict):
            return data
        fields = {field.alias or name: field for name, field in cls.model_fields.items()}
        tidy: dict[str, Any] = {}
        for key, value in data.items():
            if (name := re.sub("[ -]", "_", key.lower())) not in fields or (name != key and name in data):
                tidy[key] = value
            elif value != "":
                words = {word.lower(): word for word in _words(fields[name].annotation)}
                tidy[name] = words.get(value.lower(), value) if isinstance(value, str) else value
        return tidy

    @classmethod
    def expand(cls, data: Any) -> Any:
        """The long form of a value that has a short one."""
        return data


def _words(annotation: Any) -> Iterator[str]:
    if get_origin(annotation) is Literal:
        yield from get_args(annotation)
    elif type(None) in get_args(annotation):
        yield from _words(get_args(annotation)[0])


def web_address(url: str) -> str:
    if not re.fullmatch(r"https?://[^\s/<>\"]+[^\s<>\"]*", url):
        raise ValueError("a web address starts with https:// and has no spaces")
    return url


T = TypeVar("T")
F = TypeVar("F", bound=Form)
Several = Annotated[list[T], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
WebAddress = Annotated[str, AfterValidator(web_address)]


def validate(form: type[F], loaded: Loaded) -> F:
    try:
        return form.model_validate({} if loaded.data is None else loaded.data)
    except ValidationError as error:
        raise FindingsError(*(_problem(form, loaded, details) for details in error.errors())) from None


def _problem(form: type[Form], loaded: Loaded, details: ErrorDetails) -> Problem:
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
        if field := form.model_fields.get(str(part)):
            form = next(_forms_in(field.annotation), form)
    return [field.alias or name for name, field in form.model_fields.items()]


def _forms_in(annotation: Any) -> Iterator[type[Form]]:
    if isinstance(annotation, type) and issubclass(annotation, Form):
        yield annotation
    for argument in get_args(annotation):
        yield from _forms_in(argument)
