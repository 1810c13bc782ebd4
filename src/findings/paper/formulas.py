"""Maths, and the spans written inside it."""

import re
from typing import TYPE_CHECKING

from findings.base.maths import to_mathml
from findings.base.problems import FindingsError, MistakeError
from findings.evidence.printed import in_digits
from findings.manuscript.markdown.syntax import brackets, split_tail
from findings.record import nodes

if TYPE_CHECKING:
    from findings.paper.inlines import Passage

_SYMBOLS = {r"\%": "%", "{,}": ",", r"\times": "×", r"\pm": "±", r"\leq": "≤", r"\geq": "≥", r"\approx": "≈"}
_ALSO_READ = {r"\le": "≤", r"\ge": "≥", r"\cdot": "·", r"\,": "\u2009"}
_REPORTS_A_RESULT = re.compile(r"[^=<>]{1,30}(?:[=<>]|\\approx|\\[lg]eq?)\s*-?\d*\.\d+\s*|\s*[nN]\s*=\s*\d+\s*")


def from_tex(tex: str) -> str:
    for command, symbol in (_SYMBOLS | _ALSO_READ).items():
        tex = tex.replace(command, symbol)
    return tex


def to_tex(text: str) -> str:
    text = re.sub(r"(?<=\d),(?=\d{3})", "{,}", text).replace("−", "-")
    for command, symbol in _SYMBOLS.items():
        text = text if symbol == "," else text.replace(symbol, command)
    return re.sub(r"\^(-?\d+)", r"^{\1}", text)


def formula(passage: "Passage", written: str, *, display: bool = False) -> nodes.Maths | nodes.Fault:
    place = passage.region.read("$")
    maths, done = nodes.Maths(""), 0
    for start, bracket in sorted(brackets(written).items()):
        text, tail = written[start + 1 : bracket.close], written[bracket.close + 1 : bracket.end]
        kind, argument = split_tail(tail) if tail else ("", "")
        if start < done or kind not in ("=", "from") or not argument:
            continue
        passage.region.read(written[done:start])
        passage.said += written[done:start]
        if kind == "=":
            checked = passage.number(text, tail, in_maths=True)
        else:
            checked = [passage.quoted(argument, [from_tex(text)])]
        maths.checked += [node for node in checked if not isinstance(node, str)]
        maths.tex += written[done:start] + "{" + to_tex(nodes.plain(checked)) + "}"
        done = bracket.end
    passage.region.read(written[done:])
    passage.said += written[done:]
    maths.tex = (maths.tex + written[done:]).strip()
    try:
        if re.search(r"\]\s*\{\s*(\?|= )", maths.tex):
            raise MistakeError("this span cannot stand inside maths", "Put the whole formula inside the span instead.")
        to_mathml(maths.tex, display=display)
    except (MistakeError, FindingsError) as error:
        return passage.scope.fault(place, error, [nodes.Code(written)])
    typed = in_digits(written)[-1:] if _REPORTS_A_RESULT.fullmatch(written) else []
    if typed and "from" not in passage.enclosing and not passage.scope.is_given(typed[0].value):
        hint = "If it is a result, write [ ]{= path} around it; if it is a constant, list it under `given`."
        passage.scope.note(place, f"{typed[0].text} in this formula is not checked", hint)
    return maths
