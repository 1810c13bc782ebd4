r"""Where maths starts and ends: between dollars, and in a native paper also as LaTeX has it, \(…\) or \begin{align}."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from findings.base.comments import DISPLAYED
from findings.base.patterns import lazy
from findings.manuscript.markdown.tokens import line_of

_MAX_LINES = 200
_LABEL = r"\s*(\{[^{}]*\})?\s*$"
_IN_DOLLARS = lazy(
    r"(\$\$)([^$]+)\$\$|(\$)(?![\s$])((?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)",
    re.DOTALL,
)
# Pandoc escapes plain brackets in the same way, as in \[1\] and \(a\) at the start of a paragraph.
_IN_LATEX = lazy(
    r"(\\\()(?=(?<!\A..) ?[a-zA-Z] ?\\\)|(?:\\[^()]|[^\\]){0,5000}?(?:\\[a-zA-Z]|[=<>^_+({]))"
    r"((?:\\[^()]|[^\\]){1,5000})\\\)"
    r"|(\\\[)(?=(?:\\[^\]]|[^\\]){0,5000}?(?:\\[a-zA-Z]{2}|[_^]\{|\w[_^]\w))((?:\\[^\]]|[^\\]){1,5000})\\\]"
    rf"|()(\\begin\{{(?P<name>{DISPLAYED})\}}.{{1,10000}}?\\end\{{(?P=name)\}})",
    re.DOTALL,
)
_CLOSING = {"\\(": "\\)", "\\[": "\\]", "\\b": "\\end"}
_ENVIRONMENT = lazy(rf"\\begin(\{{(?:{DISPLAYED})\}})")
_IN_BRACKETS = lazy(r"\\\[(?:\s*$|\s.*=)")


def _inline(state: StateInline, silent: bool, pattern: re.Pattern[str]) -> bool:
    if not (match := pattern.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.markup, token.content, *_ = (part for part in match.groups() if part is not None)
        token.meta |= {"end": match.end(), "is_displayed": token.markup not in ("$", "\\(")}
    state.pos = match.end()
    return True


def in_dollars(state: StateInline, silent: bool) -> bool:
    return state.src[state.pos] == "$" and _inline(state, silent, _IN_DOLLARS)


def in_latex(state: StateInline, silent: bool) -> bool:
    closing = _CLOSING.get(state.src[state.pos : state.pos + 2])
    return bool(
        closing and state.src.find(closing, state.pos, state.pos + 10_000) > 0 and _inline(state, silent, _IN_LATEX)
    )


def equation(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if not line_of(state, first).startswith("$$"):
        return False
    # These dollars may close a formula that opened within the paragraph above.
    is_closing = silent and state.parentType == "paragraph"
    is_closing = is_closing and state.src.count("$$", state.bMarks[state.line], state.bMarks[first]) % 2 == 1
    return not is_closing and _displayed(state, range(first, last), silent, "$$", "$$")


def latex_equation(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    line, lines = line_of(state, first), range(first, last)
    if environment := _ENVIRONMENT.match(line):
        is_within = silent and state.src.count("$$", state.bMarks[state.line], state.bMarks[first]) % 2 == 1
        return not is_within and _displayed(state, lines, silent, "", rf"\end{environment[1]}")
    return bool(_IN_BRACKETS.match(line)) and _displayed(state, lines, silent, "\\[", "\\]")


def _displayed(state: StateBlock, ahead: range, silent: bool, opening: str, closing: str) -> bool:
    """With no `opening`, what closes it is part of the formula too."""
    lines, starts, first = [], [], ahead.start
    if state.is_code_block(first):
        return False
    for line in ahead[:_MAX_LINES]:
        starts.append(state.bMarks[line] + state.tShift[line] + len(opening) * (line == first))
        lines.append(state.src[starts[-1] : state.eMarks[line]])
        if closing in lines[-1]:
            break
    if not (end := re.search(re.escape(closing) + _LABEL, lines[-1])) or lines[-1].count(closing) > 1:
        return False
    if not silent:
        token, lines[-1] = state.push("equation", "", 0), lines[-1][: end.start()] + closing * (not opening)
        token.content, token.info, state.line = "\n".join(lines), end[1] or "", first + len(lines)
        token.map, token.meta["starts"] = [first, state.line], starts
    return True
