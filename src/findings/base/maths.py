"""TeX to MathML. The checker, the page and the PDF all read a formula through this one parser."""

import re
from functools import cache, lru_cache
from typing import Any

from findings.base.problems import MistakeError, coded

MAX_LENGTH = 10_000
MAX_DEPTH = 40

_MACROS = {"substack": r"\begin{subarray}{c}#1\end{subarray}", "mbox": r"\text{#1}"}
# The paper numbers its own equations, so each numbered environment is read as its plain kin.
_ENVIRONMENTS = {
    "align": "aligned",
    "split": "aligned",
    "gather": "gathered",
    "multline": "gathered",
    "equation": "",
    "smallmatrix": "matrix",
}
_ENVIRONMENT = re.compile(rf"\\(begin|end)\{{({'|'.join(_ENVIRONMENTS)})\*?\}}")
# Browsers neither stretch nor centre a combining mark, and they raise a prime that is already high.
_FOR_BROWSERS = {
    "\u0332</mo></mover>": "‾</mo></mover>",
    "\u0332</mo></munder>": "_</mo></munder>",
    '<mo stretchy="false">\u20d7<': '<mo stretchy="false" mathsize="65%">→<',
    **{f"<mo>{prime}</mo></ms": f'<mo class="prime">{prime}</mo></ms' for prime in "′″‴"},
}
_OWN_NUMBERING = re.compile(r"\\(label|tag|eqref|ref)\b")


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
    tex = _ENVIRONMENT.sub(lambda match: (kin := _ENVIRONMENTS[match[2]]) and rf"\{match[1]}{{{kin}}}", tex)
    if display and "\\\\" in tex and not re.search(r"\\(begin|substack)", tex):
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    try:
        mathml = str(_converter().convert_with_local_state(tex, displaystyle=display))
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise MistakeError(
            f"this formula cannot be read: {reason}", r"Mend the TeX; write a dollar sign as \$."
        ) from None
    for written, drawable in _FOR_BROWSERS.items():
        mathml = mathml.replace(written, drawable)
    return mathml


def _depth(tex: str) -> int:
    deepest = depth = 0
    for token in re.findall(r"[{}]|\\(?:left|right|begin|end)\b", tex):
        depth += 1 if token in ("{", r"\left", r"\begin") else -1
        deepest = max(deepest, depth)
    return deepest
