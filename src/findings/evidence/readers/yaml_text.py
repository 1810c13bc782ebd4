"""YAML."""

from operator import is_
from typing import Any

from findings.base import yaml
from findings.base.files import decode
from findings.evidence.readers.identifiers import are_identifiers, may_be_identifiers
from findings.evidence.readers.limits import too_deep
from findings.evidence.readers.python_objects import rebuilt
from findings.evidence.readers.values import plain
from findings.record.reading import Layout

_MISSING_IN_R = (".na", ".na.real", ".na.integer", ".na.character")


def read_yaml(data: bytes, shown: str, edition: int) -> tuple[Any, Layout]:
    text = decode(data, shown)
    try:
        loaded = yaml.load(text, shown, places=False).data
        earlier = plain(yaml.typed(loaded))
        if edition < 3:
            return earlier, Layout(1)
        tagged = yaml.load(text, shown, places=False, tagged=rebuilt).data if "python/" in text else loaded
        if (meant := _as_meant(tagged, "")) is loaded:
            return earlier, Layout(1)
        value = plain(yaml.typed(meant))
        # As text, since NaN equals nothing.
        return value, Layout(1 if repr(value) == repr(earlier) else 3)
    except RecursionError:  # aliases can nest values deeper than the text does
        raise too_deep() from None


def _as_meant(data: Any, key: str) -> Any:
    """The same object, if nothing in it is meant otherwise."""
    if isinstance(data, dict):
        named = {name: _as_meant(value, name) for name, value in data.items()}
        return data if all(map(is_, named.values(), data.values())) else named
    if isinstance(data, list):
        items = [_as_meant(item, key) for item in data]
        return data if all(map(is_, items, data)) else items
    if not isinstance(data, yaml.Unquoted):
        return str(data) if isinstance(data, str) else data
    if data in _MISSING_IN_R:
        return None
    return str(data) if may_be_identifiers(key) and are_identifiers(key, [data]) else data
