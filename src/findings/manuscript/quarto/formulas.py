"""TeX maths as plain words, in which a reported number is a quantity and a formula's own constants are names."""

import re
import unicodedata

from findings.manuscript.model import MarkKind
from findings.manuscript.tex import SYMBOLS
from findings.manuscript.text import TextBuilder
from findings.manuscript.word.marking import Extent

_TOKEN = re.compile(
    r"(?P<unseen>\\(?:label|tag|[hv]space|(?:text)?color|[hv]?phantom|end|eqref|ref)\*?\{[^{}]*\}|\(\\#[^()]*\)"
    r"|\\begin\{array\}\{[^{}]*\}|\\begin\{[^{}]*\}|\\\\\[[^][]*\]|(?<=\\left)\.|(?<=\\right)\.)"
    r"|\{[,.=<>+-]\}|\\[a-zA-Z]+|\\.|\s+|.",
    re.DOTALL,
)
_DRAWN = (
    SYMBOLS
    | {r"\lt": "<", r"\gt": ">", r"\ne": "≠", r"\neq": "≠", r"\sim": "~", r"\simeq": "≈", r"\in": "∈", r"\to": "→"}
    | {r"\leqslant": "≤", r"\geqslant": "≥", r"\ll": "≪", r"\gg": "≫", r"\infty": "∞", r"\circ": "°", r"\ast": "*"}
    | {r"\sum": "∑", r"\prod": "∏", r"\int": "∫", r"\sqrt": "√", r"\dagger": "†", r"\dots": "…", r"\ldots": "…"}
    | {r"\rightarrow": "→", r"\uparrow": "↑", r"\downarrow": "↓", r"\mid": "|", r"\!": "", r"\lambda": "λ"}
    | dict.fromkeys((r"\;", r"\:", "\\ ", "\\\\", r"\quad", r"\qquad", "~", "&"), " ")
    | {rf"\{name}": f"{name} " for name in ("log", "ln", "exp", "min", "max", "sin", "cos", "tan", "lim", "Pr")}
)
_GROUPS: dict[str, MarkKind] = {"^": "raised", "_": "lowered", r"\underline": "emphasis"}
_GROUPS |= dict.fromkeys((r"\mathbf", r"\textbf", r"\boldsymbol", r"\bm"), "strong")
_WORDED = re.compile(r"\\(?:text\w*|mathrm|mbox|operatorname)")
_SIDE = re.compile(r"(?:[^=<>≤≥≈~∈,;(]|\((?![\d, .]+\)))+")
_WHOLE_NUMBER = re.compile(r"(?<![\d.])\d+(?![\d.%]|[kKMB]\b)")


def drawn(command: str) -> str:
    """What a command stands for: nothing, if it is unknown."""
    if command in _DRAWN:
        return _DRAWN[command]
    name = command[1:].removeprefix("var")
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name}")
    except KeyError:
        return "" if name.isalpha() else name


def spell_formula(words: TextBuilder, start: int, end: int) -> list[Extent]:
    """Add the formula that `words.parent` holds from `start` to `end`."""
    extents, first = list[Extent](), words.length
    # The formula as it is spelled, but with spaces for what is no algebra: words, units, and small print.
    algebra: list[str] = []
    groups: list[tuple[str, int]] = []
    command = ""

    def put(text: str, token: re.Match[str]) -> None:
        is_plain = not any(opener in "^_" or _WORDED.match(opener) for opener, _ in groups[-20:] if opener)
        algebra.append(text if is_plain else " " * len(text))
        words.put(text, *token.span())

    def close(token: re.Match[str]) -> None:
        opener, at = groups.pop()
        extents.extend([Extent(_GROUPS[opener], at, words.length)] if opener in _GROUPS else [])
        put("/" if opener.endswith("frac") else "", token)

    for token in _TOKEN.finditer(words.parent.value, start, end):
        written = token[0]
        if token["unseen"] or (command and written.isspace()):
            continue
        if written in _GROUPS or written.endswith("frac") or _WORDED.fullmatch(written):
            command = written
            continue
        if written == "{":
            groups.append((command, words.length))
        elif written == "}" and groups:
            close(token)
        elif written != "}":
            groups.append((command, words.length))
            put(" " if written.isspace() else drawn(written) if written[0] in "\\~&" else written.strip("{}"), token)
            close(token)
        command = ""
    scripts = [each for each in extents if each.kind == "lowered"]
    return extents + [Extent("name", each.start, each.end) for each in scripts] + _constants("".join(algebra), first)


def _constants(algebra: str, first: int) -> list[Extent]:
    """Whole numbers on a side that has variables: those of 1 − 2x, and not those of n = 12 or t(23)."""
    return [
        Extent("name", first + number.start(), first + number.end())
        for side in _SIDE.finditer(algebra)
        if re.search(r"(?<!\d)[^\W\d]|\d(?![kKMB]\b)[^\W\d]|[∑∏∫√]", side[0])
        for number in _WHOLE_NUMBER.finditer(algebra, *side.span())
        if not re.match(r"10\Z", number[0]) or "×" not in side[0]
    ]
