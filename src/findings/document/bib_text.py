"""The TeX and HTML in a bibliography's field, as plain text. A command that is not known is refused, not dropped."""

import re
from functools import cache
from html import unescape
from typing import Any
from unicodedata import normalize

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.document.journals import JOURNALS

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_IN_MATHS = lazy(r"(?<!\\)\$(?:\\.|[^$\\])+\$|\\ensuremath" + _GROUP)
_SCRIPT_IN_MATHS = lazy(rf"(?<!\\)([_^])({_GROUP}|\\[a-zA-Z]+(?:{_GROUP})?|[^\s$])")
_SCRIPT_IN_HTML = lazy(r"<(su[bp]|inf)>(.*?)</\1>")
_TAG = lazy(r"</?(?:i|b|em|strong|scp|sc|span|italic|bold|mml:\w+)(?: [^<>]*)?/?>")
_ESCAPED_TAG = lazy(r"(?:\{?\\textless\b\}? ?|\$<\$)(/?[a-z]{1,6})(?:\{?\\textgreater\b(?:\{\})?\}?|\$>\$)")
_FIGURES = "0123456789+-−=()"
_SCRIPTS = {"_": str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎"), "^": str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")}
_WORDS = {
    "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "textless": "<", "textgreater": ">", "textbar": "|",
    "textunderscore": "_", "textquotesingle": "'", "textquotedbl": '"', "slash": "/", "hyphen": "-",
    "sun": "☉", "degr": "°", "arcsec": "″", "arcmin": "′", "micron": "µm", "lt": "<", "gt": ">",
}  # fmt: skip
_WORDLESS = """
    relax protect xspace unskip ignorespaces nobreak allowbreak newblock today / @ - em it bf rm sc sf tt sl cal
    itshape bfseries scshape upshape normalfont rmfamily ttfamily sffamily small footnotesize left right
    texttt textsf textup textnormal textmd mbox hbox mathrm operatorname boldsymbol bm NoCaseChange MakeUppercase
    mkbibemph mkbibitalic mkbibbold
"""


def plain_text(latex: str) -> str:
    if re.search(r"[&<]|\\textless", latex):  # reference managers pass on the publisher's HTML
        latex = _TAG.sub("", _ESCAPED_TAG.sub(r"<\1>", latex))
        latex = re.sub(r"\\?(&#?\w+;)", lambda entity: unescape(entity[1]), latex)
        latex = _SCRIPT_IN_HTML.sub(lambda tag: _script("^" if tag[1] == "sup" else "_", tag[2]), latex)
    if "\\" in latex or latex.count("$") > 1:
        text = _decoded(_IN_MATHS.sub(lambda maths: _SCRIPT_IN_MATHS.sub(_as_command, maths[0]), latex))
    else:
        text = latex
        for typed, meant in (("---", "—"), ("--", "–"), ("``", "“"), ("''", "”"), ("~", " "), ("{", ""), ("}", "")):
            text = text.replace(typed, meant)
    return " ".join(normalize("NFC", text).split())


def _as_command(script: re.Match[str]) -> str:
    return rf"\text{'sub' if script[1] == '_' else 'super'}script{{{script[2]}}}"


def _script(sign: str, text: str) -> str:
    """Unicode has small figures but few small letters, so those stay on the line; a power keeps its caret."""
    text = text.strip()
    if text and not text.strip(_FIGURES + ".,"):
        return text.translate(_SCRIPTS[sign])
    is_power = sign == "^" and re.search(r"[^\W\d]", text) and text not in ("st", "nd", "rd", "th", "TM")
    return "^" * bool(is_power) + text.replace("∘", "°")


def _decoded(latex: str) -> str:
    try:
        # Authors mean a bare % or & as itself, where TeX would drop it or the rest of the line.
        return str(_decoder()(re.sub(r"(?<!\\)([%&#])", r"\\\1", latex)))
    except MistakeError:
        raise
    except Exception as error:  # pylatexenc fails in many ways on a command that lacks its arguments
        raise MistakeError(f"has LaTeX that cannot be read: {latex[:60]!r}", "Write it as plain text.") from error


def _unknown(node: Any) -> str:
    raise MistakeError(f"has the unknown command \\{node.macroname}", "Write what it stands for as plain text.")


@cache
def _decoder() -> Any:
    from pylatexenc import latex2text, latexwalker
    from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec
    from pylatexenc.macrospec import MacroSpec

    def script(sign: str) -> Any:
        return lambda node, l2tobj: _script(sign, l2tobj.nodelist_to_text(node.nodeargd.argnlist))

    with_one: dict[str, Any] = {"textsubscript": script("_"), "textsuperscript": script("^"), "url": "%s"}
    with_one |= dict.fromkeys(("enquote", "mkbibquote"), "“%s”") | dict.fromkeys(("noopsort", "noop", "sortkey"), "")
    words = JOURNALS | _WORDS | dict.fromkeys(_WORDLESS.split(), "") | with_one
    parsing, spelling = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    specs = [MacroSpec(name, "{" * (name in with_one)) for name in words]
    parsing.add_context_category("bibliography", macros=specs, prepend=True)
    spelling.add_context_category("bibliography", macros=[MacroTextSpec(*word) for word in words.items()], prepend=True)
    spelling.set_unknown_macro_spec(MacroTextSpec("", _unknown))
    speller = LatexNodes2Text(spelling)
    return lambda latex: speller.latex_to_text(latex, latex_context=parsing)
