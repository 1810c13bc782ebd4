"""What an SVG figure may hold. Opened by itself it is a page of the site, so it must run and load nothing."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from findings.base.problems import MistakeError

_ACTIVE_ELEMENTS = {"script", "iframe", "embed", "object", "meta"}
_LOADS_A_STYLE = re.compile(r"@import|url\(\s*+[\"']?+(?!#|data:)", re.IGNORECASE)
_HINT = "Export it as a plain SVG with its pictures and fonts inside it, or as PNG."
_LABELS_HINT = "Export it as PDF or PNG, or with plain labels (in Mermaid, htmlLabels: false)."


def require_sound(svg: bytes, name: str) -> None:
    try:
        root = fromstring(svg)
    except (ParseError, ValueError, LookupError) as error:
        raise MistakeError(f"{name} cannot be drawn: {error}", _HINT) from None
    tags = {element: _local(element.tag) for element in root.iter()}
    # A drawing says the same few things thousands of times.
    written = {(tag, *attribute) for element, tag in tags.items() for attribute in element.items()}
    attributes = [(tag, _local(key), "".join(value.split()).lower()) for tag, key, value in written]
    is_active = any(key.startswith("on") or "javascript:" in value for _, key, value in attributes)
    if is_active or not _ACTIVE_ELEMENTS.isdisjoint(tags.values()):
        raise MistakeError(f"{name} holds a script", _HINT)
    addresses = [value for tag, key, value in attributes if key in ("href", "src") and tag != "a"]
    styles = [value for _, _, value in attributes] + [part.text or "" for part, tag in tags.items() if tag == "style"]
    is_outside = any(not address.startswith(("#", "data:")) for address in addresses)
    if is_outside or b"<?xml-stylesheet" in svg or any(map(_LOADS_A_STYLE.search, styles)):
        raise MistakeError(f"{name} loads another file", _HINT)
    if not {"switch", "foreignobject", "flowroot"}.isdisjoint(tags.values()):
        _require_drawn_words(root, name)


def _require_drawn_words(root: Element, name: str) -> None:
    """A PDF draws only <text>. Mermaid and draw.io write labels as HTML, and old Inkscape as flowed text."""
    for parent in root.iter():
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
