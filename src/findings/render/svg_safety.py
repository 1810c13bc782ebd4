"""Opened by itself, an SVG file is a page of the site, so it must not run anything or load from elsewhere."""

import re
from xml.etree.ElementTree import ParseError, fromstring

from findings.base.problems import MistakeError

_ACTIVE_ELEMENTS = {"script", "iframe", "embed", "object", "meta"}
_LOADS_A_STYLE = re.compile(r"@import|url\(\s*+[\"']?+(?!#|data:)", re.IGNORECASE)
_HINT = "Export it as a plain SVG with its pictures and fonts inside it, or as PNG."


def require_inert(svg: bytes, name: str) -> None:
    try:
        root = fromstring(svg)
    except (ParseError, ValueError, LookupError) as error:
        raise MistakeError(f"{name} cannot be drawn: {error}", _HINT) from None
    loads = b"<?xml-stylesheet" in svg
    for element in root.iter():
        tag = _local(element.tag)
        attributes = [(_local(key), re.sub(r"\s", "", value).lower()) for key, value in element.items()]
        if tag in _ACTIVE_ELEMENTS or any(key.startswith("on") or "javascript:" in value for key, value in attributes):
            raise MistakeError(f"{name} holds a script", _HINT)
        addresses = [value for key, value in attributes if key in ("href", "src") and tag != "a"]
        styles = [value for _, value in attributes] + [element.text or ""] * (tag == "style")
        loads |= any(not address.startswith(("#", "data:")) for address in addresses)
        loads |= any(map(_LOADS_A_STYLE.search, styles))
    if loads:
        raise MistakeError(f"{name} loads another file", _HINT)


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
