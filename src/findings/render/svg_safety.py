"""What an SVG figure may hold. Opened by itself it is a page of the site, so it must run and load nothing."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from findings.base.problems import MistakeError

_ACTIVE_ELEMENTS = {"script", "iframe", "embed", "object", "meta"}
_LOADS_A_STYLE = re.compile(r"@import|url\(\s*+[\"']?+(?!#|data:)", re.IGNORECASE)
_HINT = "Export it as a plain SVG with its pictures and fonts inside it, or as PNG."
_LABELS_HINT = "Export it as PDF or PNG, or with plain labels (in Mermaid, htmlLabels: false)."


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


def require_drawn_words(svg: bytes, name: str) -> None:
    """A PDF draws only <text>. Mermaid and draw.io write labels as HTML, and old Inkscape as flowed text."""
    for parent in fromstring(svg).iter():
        if _local(parent.tag) == "switch" and parent.find("{*}g[@requiredFeatures]") is not None and _letters(parent):
            raise MistakeError(
                f"the PDF would print the notice of {name} that its labels are not SVG text", _LABELS_HINT
            )
        spare = "".join(_letters(child) for child in parent if _local(child.tag) == "text")
        for child in (child for child in parent if _local(child.tag) in ("foreignobject", "flowroot")):
            if (letters := _letters(child)) and not (_local(parent.tag) == "switch" and letters == spare):
                label = " ".join(" ".join(child.itertext()).split())[:40]
                raise MistakeError(
                    f"the PDF would lose the label “{label}” of {name}, which is not SVG text", _LABELS_HINT
                )


def _letters(element: Element) -> str:
    return "".join("".join(element.itertext()).split())


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
