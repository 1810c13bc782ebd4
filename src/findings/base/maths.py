"""TeX to MathML. The checker, the page and the PDF all read a formula through this one parser."""

import re
from functools import cache, lru_cache
from typing import Any

from findings.base.problems import MistakeError

MAX_LENGTH = 10_000
MAX_DEPTH = 40


@cache
def _converter() -> Any:
    from math_core import LatexToMathML

    return LatexToMathML(fancy_error=False, allow_unreliable_rendering=True)


@lru_cache(maxsize=1024)
def to_mathml(tex: str, *, display: bool) -> str:
    from math_core import LatexError

    if len(tex) > MAX_LENGTH or _depth(tex) > MAX_DEPTH:
        raise MistakeError("this formula is too long or too deeply nested", "Split it.")
    # The paper numbers its own equations.
    tex = re.sub(
        r"(\\(?:begin|end)\{)(align|gather)\*?\}", r"\1\2ed}", re.sub(r"\\(begin|end)\{equation\*?\}", "", tex)
    )
    try:
        return str(_converter().convert_with_local_state(tex, displaystyle=display))
    except LatexError as error:
        reason = re.sub(r"^\d+: ", "", str(error)).rstrip(".")
        raise MistakeError(f"this formula cannot be read: {reason}", r"Write a dollar sign as \$.") from None


def _depth(tex: str) -> int:
    deepest = depth = 0
    for token in re.findall(r"[{}]|\\(?:left|right|begin|end)\b", tex):
        depth += 1 if token in ("{", r"\left", r"\begin") else -1
        deepest = max(deepest, depth)
    return deepest
