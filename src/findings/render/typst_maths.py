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
_TEXT_STYLES = {"b": "strong", "i": "emph", "em": "emph", "code": 'text.with(font: "DejaVu Sans Mono", size: 0.8em)'}
_BETWEEN_PAIRS = "2em"


@lru_cache(maxsize=1024)
def to_typst(tex: str, *, display: bool) -> str:
    mathml = re.sub(r"&(\w+;)", lambda m: "".join(f"&#{ord(c)};" for c in html5[m[1]]), to_mathml(tex, display=display))
    parts = list(fromstring(mathml))
    while len(parts) == 1 and parts[0].tag == "mrow" and not parts[0].attrib and parts[0].find("mo") is None:
        parts = list(parts[0])
    body = _lines(parts[0]) if display and len(parts) == 1 and _is_aligned(parts[0]) else _row(parts)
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


def _is_aligned(table: Element) -> bool:
    first = table.find("mtr/mtd") if table.tag == "mtable" else None
    return first is not None and "right;justify-items: end;padding-right: 0" in first.get("style", "")


def _pairs(row: Element) -> list[list[str]]:
    """The two sides of each equation on one line of `aligned`."""
    sides = [_row(list(cell)) for cell in row]
    return [sides[at : at + 2] for at in range(0, len(sides), 2)]


def _lines(aligned: Element) -> str:
    return " \\ ".join(f" & #h({_BETWEEN_PAIRS}) ".join(map(" & ".join, _pairs(row))) for row in aligned)


def _table(table: Element) -> str:
    """Within a matrix, an & beside a cell pushes it to one side of its column."""
    wrap = "display({})" if table.get("displaystyle") == "true" else "{}"
    if is_aligned := _is_aligned(table):
        rows = [[" & ".join(map(wrap.format, [*pair, '""'][:2])) for pair in _pairs(row)] for row in table]
    else:
        rows = [[_to_its_side(cell, wrap.format(_row(list(cell)))) for cell in row] for row in table]
    cells = _NEXT_ROW.join(", ".join(row) for row in rows if row) or '""'
    gap = _BETWEEN_PAIRS if is_aligned else "0.9em"
    return f"mat(delim: #none, column-gap: #{gap}, {_rules(table)}{cells})"


def _to_its_side(cell: Element, body: str) -> str:
    side = re.search(r"text-align: (left|right)", cell.get("style", ""))
    return body if not side else f"& {body}" if side[1] == "left" else f"{body} &"


def _rules(table: Element) -> str:
    """The lines of an array, each by how many rows or columns come before it."""
    lines: dict[str, set[int]] = {"hline": set(), "vline": set()}
    for down, row in enumerate(table):
        for across, cell in enumerate(row):
            for side in re.findall(r"border-(top|bottom|left|right)", cell.get("style", "")):
                name, at = ("hline", down) if side in ("top", "bottom") else ("vline", across)
                lines[name].add(at + (side in ("bottom", "right")))
    drawn = "".join(f"{name}: ({''.join(f'{at}, ' for at in sorted(ats))}), " for name, ats in lines.items() if ats)
    return drawn and f"augment: #({drawn}), "


def _enclosed(notation: str, body: str) -> str:
    if "strike" not in notation:
        return f"#box(stroke: 0.5pt, inset: (x: 3pt), outset: (y: 3pt), ${body}$)"
    up, down = "updiagonal" in notation, "downdiagonal" in notation
    return f"cancel({body}, cross: #{str(up and down).lower()}, inverted: #{str(not up).lower()})"
