"""MathML to Typst maths.

Going through MathML gives the page and the PDF one reading of a formula, and lets every character be written as
data. A direct converter passed the inside of \\text{…} to Typst as code.
"""

import re
import unicodedata
from functools import lru_cache
from html.entities import html5
from itertools import pairwise
from xml.etree.ElementTree import Element, fromstring

from findings.base.maths import to_mathml
from findings.render.compiler import string

_INVISIBLE = "\u2061\u2062\u2063\u2064"
_ACCENTS = {
    "ˆ": "\u0302", "^": "\u0302", "˜": "\u0303", "~": "\u0303", "ˉ": "\u0304", "¯": "\u0304", "˙": "\u0307",
    "¨": "\u0308", "ˇ": "\u030c", "˘": "\u0306", "´": "\u0301", "ˊ": "\u0301", "`": "\u0300", "ˋ": "\u0300",
    "˚": "\u030a", "→": "\u20d7", "←": "\u20d6", "↔": "\u20e1",
}  # fmt: skip
_BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⎴": "overbracket",
    "⎵": "underbracket",
    "⏜": "overparen",
    "⏝": "underparen",
}
_FENCES = "()[]{}|‖∥⟨⟩⌊⌋⌈⌉"
_SPACED_BY_TYPST = ("|", "‖", "∥", ",", ".", ":", "+", "−", "=", "×", "∗", "⋅")
_PRIMES = {"′": 1, "″": 2, "‴": 3}
_LIMITS_IN_DISPLAY = ("∑", "∏", "⋃", "⋂")
# Straight after a call, a semicolon would only end that call.
_NEXT_ROW = " ; "
_TEXT_STYLES = {"b": "strong", "i": "emph", "em": "emph"}


@lru_cache(maxsize=1024)
def to_typst(tex: str, *, display: bool) -> str:
    mathml = re.sub(r"&(\w+;)", lambda m: "".join(f"&#{ord(c)};" for c in html5[m[1]]), to_mathml(tex, display=display))
    body = _row(list(fromstring(mathml)))
    return f"$ {body} $" if display else f"${body}$"


def _symbol(character: str) -> str:
    return character if character.isalnum() and character.isascii() else f"\\u{{{ord(character):x}}}"


def _row(elements: list[Element]) -> str:
    written = [(element.tag, code) for element in elements if (code := _element(element))]
    row = written[0][1] if written else '""'
    for (before, _), (tag, code) in pairwise(written):
        # Typst prints a space that stands beside text; an empty comment parts the two without one.
        row += ("/**/" if "mtext" in (before, tag) else " ") + code
    return row


def _element(element: Element) -> str:
    parts, text = list(element), re.sub("[\n\ufe00\ufe01]", "", "".join(element.itertext()))
    match element.tag:
        case "mtext":
            styles = [_TEXT_STYLES[inner.tag] for inner in element.iter() if inner.tag in _TEXT_STYLES]
            return f"#{'('.join([*styles, 'text'])}({string(text)}{')' * (len(styles) + 1)}"
        case "mo" if text and text in _INVISIBLE:
            return _space(element.get("lspace", ""))
        case "mi" | "mn" | "mo" | "ms":
            return _token(element, text) if text else ""
        case "mspace":
            return _space(element.get("width", ""))
        case "mfrac" if element.get("linethickness", "").strip("ptxem") == "0":
            return f"mat(delim: #none, {_row(parts[:1])}{_NEXT_ROW}{_row(parts[1:])})"
        case "mfrac":
            return _in_own_style(element, f"frac({_row(parts[:1])}, {_row(parts[1:])})")
        case "msqrt":
            return f"sqrt({_row(parts)})"
        case "mroot":
            return f"root({_row(parts[1:])}, {_row(parts[:1])})"
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _scripted(element, parts)
        case "mmultiscripts":
            marks = [part for part in parts[1:] if part.tag != "mprescripts"]
            sides = ["bl", "tl"] if parts[1].tag == "mprescripts" else ["br", "tr", "bl", "tl"]
            placed = (f"{side}: {_row([mark])}" for side, mark in zip(sides, marks, strict=False))
            return f"attach({_row(parts[:1])}, {', '.join(placed)})"
        case "mtable":
            return _table(element)
        case "mphantom":
            return f"#hide(${_row(parts)}$)"
        case "menclose":
            return _enclosed(element.get("notation", ""), _row(parts))
    return _group(element, parts)


def _space(width: str) -> str:
    return f"#h({width})" if re.fullmatch(r"-?[\d.]+(em|pt|mm|cm|in)", width) else ""


def _token(element: Element, text: str) -> str:
    if element.tag == "mn" and re.fullmatch(r"[0-9]+(\.[0-9]+)?", text):
        return text
    if text in _PRIMES:
        return " ".join(["prime"] * _PRIMES[text])
    symbols = " ".join(map(_symbol, text))
    if size := re.fullmatch(r"[\d.]+em", element.get("minsize", "")):
        return f"stretch({symbols}, size: #{size[0]})"
    if element.tag == "mo":
        return _operator(element, text, symbols)
    if element.get("mathvariant") == "normal" or len(text) > 1:
        symbols = f"upright({symbols})"
    return f'class("normal", {symbols})' if not text.isalpha() else symbols


def _operator(element: Element, text: str, symbols: str) -> str:
    """Typst spaces a sign by its class, which for some differs from the one that TeX gave it."""
    if text in _FENCES and (side := {"prefix": "opening", "postfix": "closing"}.get(element.get("form", ""))):
        return f'class("{side}", {symbols})'
    is_tight = element.get("rspace") == "0" and (element.get("lspace") == "0" or text == ",")
    if is_tight and element.get("stretchy") == "true" and text in _FENCES:
        return f"mid({symbols})"
    return f'class("normal", {symbols})' if is_tight and text in _SPACED_BY_TYPST else symbols


def _group(element: Element, parts: list[Element]) -> str:
    ends = [part for part in (parts[:1] + parts[-1:]) if part.tag == "mo" and (part.text or " ") in _FENCES]
    body = _row(parts)
    if any(end.get("stretchy") != "false" and not end.get("minsize") for end in ends) and len(parts) > 1:
        body = f"lr({body})"
    if colour := re.search(r"(?<![-\w])color:\s*(#[0-9a-fA-F]{6})", element.get("style", "")):
        body = f'#text(fill: rgb("{colour[1]}"), ${body}$)'
    return _in_own_style(element, body)


def _in_own_style(element: Element, body: str) -> str:
    style = {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
    return f"{style}({body})" if style else body


def _scripted(element: Element, parts: list[Element]) -> str:
    tag = element.tag
    base, mark = _row(parts[:1]), (parts[1].text or "") if parts[1].tag == "mo" else ""
    if tag in ("mover", "munder") and mark:
        if mark in _BRACES:
            return f"{_BRACES[mark]}({base})"
        if mark in ("‾", "_") or (mark in "¯ˉ" and parts[1].get("stretchy") == "true"):
            return f"{tag[1:]}line({base})"
        if element.get("accent") == "true" and (mark in _ACCENTS or unicodedata.combining(mark[0])):
            return f"accent({base}, {string(_ACCENTS.get(mark, mark[0]))})"
    sides = {"msub": "b", "msup": "t", "munder": "b", "mover": "t"}.get(tag, "bt")
    placed = ", ".join(f"{side}: {_row([part])}" for side, part in zip(sides, parts[1:], strict=True))
    keeps_own_limits = parts[0].text in _LIMITS_IN_DISPLAY and parts[0].get("movablelimits") != "false"
    wrapper = "scripts" if tag.startswith("ms") else "" if keeps_own_limits else "limits"
    return f"attach({wrapper}({base}), {placed})" if wrapper else f"attach({base}, {placed})"


def _table(table: Element) -> str:
    styles = [cell.get("style", "") for row in table for cell in row]
    is_aligned = any("padding-right: 0" in style and "right;" in style for style in styles[:1])
    rows = [[_row(list(cell)) for cell in row] for row in table]
    if is_aligned:
        return " \\ ".join(" & ".join(row) for row in rows)
    wrap = "display({})" if table.get("displaystyle") == "true" else "{}"
    cells = _NEXT_ROW.join(", ".join(map(wrap.format, row)) for row in rows if row) or '""'
    align = "left" if styles and "left" in styles[0] else "center"
    return f"mat(delim: #none, align: #{align}, column-gap: #0.9em, {cells})"


def _enclosed(notation: str, body: str) -> str:
    if "strike" not in notation:
        return f"#box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 3pt), ${body}$)"
    up, down = "updiagonal" in notation, "downdiagonal" in notation
    return f"cancel({body}, cross: #{str(up and down).lower()}, inverted: #{str(not up).lower()})"
