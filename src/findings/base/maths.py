"""TeX to MathML. The checker, the page and the PDF all read a formula through this one parser."""

import re
from functools import cache, lru_cache
from typing import Any

from findings.base.patterns import lazy
from findings.base.problems import MistakeError, coded

MAX_LENGTH = 10_000
MAX_DEPTH = 40

_MACROS = {"substack": r"\begin{subarray}{c}#1\end{subarray}"}
# The paper numbers its own equations, so each numbered environment is read as its plain kin.
_ENVIRONMENTS = {
    **dict.fromkeys(("align", "alignat", "alignedat", "flalign", "eqnarray", "split"), "aligned"),
    **dict.fromkeys(("gather", "multline"), "gathered"),
    **dict.fromkeys(("equation", "displaymath", "subequations"), ""),
    "smallmatrix": "matrix",
}
_ENVIRONMENT = lazy(rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}(?:(?:(?<=at\}})|(?<=at\*\}}))\{{\d\}})?")
# Commands of packages, as amsmath has them. Sizes and hints for layout go, since a formula is fitted to its page.
_KIN = {
    **dict.fromkeys(("mbox", "hbox", "textnormal", "textup"), r"\text"),
    **dict.fromkeys(("mathbbm", "mathds"), r"\mathbb"),
    **dict.fromkeys(("bm", "pmb"), r"\boldsymbol"),
    **dict.fromkeys(("nicefrac", "sfrac"), r"\tfrac"),
    **dict.fromkeys(("dotsc", "dotso", "dotsm", "dotsi"), r"\dots"),
    **{f"arg{end}": rf"\operatorname*{{arg\,{end}}}" for end in ("max", "min")},
    **dict.fromkeys(("tiny", "scriptsize", "footnotesize", "small", "normalsize", "large", "Large", "LARGE"), ""),
    **dict.fromkeys(("huge", "Huge", "nonumber", "notag", "allowbreak", "ensuremath", "mathclap", "smash"), ""),
    "mathnormal": r"\mathit", "degree": r"{}^\circ", "cr": r"\\",
}  # fmt: skip
_COMMAND = lazy(r"\\([a-zA-Z]+)( ?)|\\.", re.DOTALL)
_TEXT_WITH_MATHS = lazy(r"\\text\{(?:[^{}$]*\$[^$]+\$)+[^{}$]*\}")
# Browsers run aligned equations together, neither stretch nor centre a combining mark, and raise a high prime.
_PAIR = '</mtd><mtd style="text-align: right;justify-items: end;padding-right: 0;'
_FOR_BROWSERS = {
    _PAIR: f"{_PAIR}padding-left: 2em;",
    "\u0332</mo></mover>": "‾</mo></mover>",
    "\u0332</mo></munder>": "_</mo></munder>",
    '<mo stretchy="false">\u20d7<': '<mo stretchy="false" mathsize="65%">→<',
    **{f"<mo>{prime}</mo></ms": f'<mo class="prime">{prime}</mo></ms' for prime in "′″‴"},
}
_OWN_NUMBERING = lazy(r"\\(label|tag|eqref|ref)\b")


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML(macros=_MACROS, fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=1024)
@coded("bad-formula")
def to_mathml(tex: str, *, display: bool) -> str:
    from math_core import LatexError

    if len(tex) > MAX_LENGTH or _depth(tex) > MAX_DEPTH:
        raise MistakeError("this formula is too long or too deeply nested", "Split it.")
    if command := _OWN_NUMBERING.search(tex):
        hint = "Number an equation with {#eq-name} after its closing $$, and refer to it as @eq-name."
        raise MistakeError(f"this formula cannot use {command[0]}", hint)
    try:
        mathml = str(_converter().convert_with_local_state(portable(tex, display=display), displaystyle=display))
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise MistakeError(
            f"this formula cannot be read: {reason}", r"Mend the TeX; write a dollar sign as \$."
        ) from None
    for written, drawable in _FOR_BROWSERS.items():
        mathml = mathml.replace(written, drawable)
    return mathml


def portable(tex: str, *, display: bool) -> str:
    """As it can stand between dollars with amsmath alone."""
    tex = re.sub(r"&([^&]{1,20}?)&", r"&\1", tex) if r"\begin{eqnarray" in tex else tex
    tex = _ENVIRONMENT.sub(lambda match: (kin := _ENVIRONMENTS[match[2]]) and rf"\{match[1]}{{{kin}}}", tex)
    tex = _COMMAND.sub(lambda match: (_KIN[match[1]] + match[2] or " ") if match[1] in _KIN else match[0], tex)
    tex = _TEXT_WITH_MATHS.sub(lambda text: re.sub(r"\$([^$]+)\$", r"}{\1}\\text{", text[0]), tex)
    if display and "\\\\" in tex and not re.search(r"\\(begin|substack)", tex):
        kin = "aligned" if re.search(r"(?<!\\)&", tex) else "gathered"
        return rf"\begin{{{kin}}}{tex}\end{{{kin}}}"
    return tex.strip()


def _depth(tex: str) -> int:
    deepest = depth = 0
    for token in re.findall(r"[{}]|\\(?:left|right|begin|end)\b", tex):
        depth += 1 if token in ("{", r"\left", r"\begin") else -1
        deepest = max(deepest, depth)
    return deepest
