"""What a native paper takes from pandoc, HTML and LaTeX within a line. `foreign.py` refuses the rest."""

import re

from markdown_it.rules_inline import StateInline

from findings.base.patterns import lazy
from findings.manuscript.markdown.macros import group_end
from findings.manuscript.markdown.tokens import mark, put, read_between
from findings.manuscript.model import MarkKind

CLASSES: dict[str, MarkKind] = {"underline": "underlined", "ul": "underlined", "smallcaps": "smallcaps"}

_DEEPEST = 30
_TAGS: dict[str, MarkKind] = {
    **dict.fromkeys(("b", "strong"), "strong"),
    **dict.fromkeys(("i", "em"), "emphasis"),
    "u": "underlined", "del": "struck", "sup": "raised", "sub": "lowered",
}  # fmt: skip
_COMMANDS: dict[str, MarkKind] = {
    **dict.fromkeys(("emph", "textit"), "emphasis"),
    "textbf": "strong", "underline": "underlined", "textsc": "smallcaps",
    "textsuperscript": "raised", "textsubscript": "lowered",
}  # fmt: skip
_SIZE = r"\\(?:tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|LARGE|[hH]uge)(?![a-zA-Z])"
_LAYOUT = lazy(
    rf"(?:{_SIZE}|\\vspace\*?\{{[^{{}}]*\}}"
    r"|\\(?:(?:new|clear)page|pagebreak|noindent|centering|FloatBarrier|(?:big|med|small)skip)(?![a-zA-Z]))\s*"
)
_SIZED = lazy(rf"\{{{_SIZE}\s*|{_SIZE}\{{")
_COMMAND = lazy(rf"\\({'|'.join(_COMMANDS)})\{{")
_SPACES = {"\\ ": "\xa0", "\\,": "\u2009"}
_BREAK = lazy(r"(?:<br ?/?>|\\newline\b)\s*", re.IGNORECASE)
_TAGGED = lazy(rf"<({'|'.join(_TAGS)})>((?:(?!<\1>).){{0,2000}}?)</\1>", re.DOTALL | re.IGNORECASE)
_IN_SCRIPT = r"[+±]?(?:\\.|\[[^][]*\]\{[^{}]*\}|[A-Za-z0-9_.,*'()#-]|[^\x00-\x7f]|(?<=\d)/(?=\d)){0,40}\+?"
# In 10^3,10^4 and 5~10~15 the second sign opens a number of its own.
_SCRIPT = lazy(rf"(\^|(?<=[^\s~(])~)(?!\1)({_IN_SCRIPT})\1(?!~|[-−]?\d)")
_TIE = lazy(r"(?:(?<=\bFig\.)|(?<=\bEq\.)|(?<=\bal\.)|(?<=\bFigure)|(?<=\bTable)|(?<=\bSection))~|~(?=\[?@)")
_TASK = lazy(r"\[([ xX])\](?= )")
_LANGUAGE = lazy(r"(?<=`)\{\.[\w+-]+\}")
_SPACER = lazy(r"`<!-- -->`\{=html\}")
_CLOSES_CODE = lazy(r"[^`]{0,500}``(?!\w)")
_IN_QUOTES = lazy(r"``(?=\w)([^`]{1,500}?)''")


def borrowed(state: StateInline, silent: bool) -> bool:
    rule = None if silent or state.level > _DEEPEST else _RULES.get(state.src[state.pos])
    return bool(rule and rule(state))


def _match(state: StateInline, pattern: re.Pattern[str]) -> re.Match[str] | None:
    return pattern.match(state.src, state.pos, state.posMax)


def _closing(state: StateInline, opening: re.Match[str] | None) -> int:
    end = group_end(state.src, state.src.index("{", state.pos)) if opening else 0
    return end if end <= state.posMax else 0


def _of_tex(state: StateInline) -> bool:
    """Sizes and page layout are the style's business, and hold no words."""
    if (opening := _match(state, _COMMAND)) and (end := _closing(state, opening)):
        return mark(state, _COMMANDS[opening[1]], (opening.end(), end - 1), end)
    if (opening := _match(state, _SIZED)) and (end := _closing(state, opening)):
        put(state, "", opening.end())
        state.level += 1  # It counts towards the limit on nesting, though it leaves no mark.
        read_between(state, opening.end(), end - 1)
        state.level -= 1
        return put(state, "", end)
    if wordless := _match(state, _LAYOUT) or _match(state, _LANGUAGE):
        return put(state, "", wordless.end())
    if space := _SPACES.get(state.src[state.pos : state.pos + 2]):
        return put(state, space, state.pos + 2)
    return _line_break(state)


def _line_break(state: StateInline) -> bool:
    if found := _match(state, _BREAK):
        state.push("hardbreak", "br", 0)
        state.pos = found.end()
    return bool(found)


def _of_html(state: StateInline) -> bool:
    tagged = _match(state, _TAGGED)
    return mark(state, _TAGS[tagged[1].lower()], tagged.span(2), tagged.end()) if tagged else _line_break(state)


def _script(state: StateInline) -> bool:
    """Pandoc's R^2^ and CO~2~, and LaTeX's Fig.~2."""
    if _match(state, _TIE):
        return put(state, "\xa0", state.pos + 1)
    found = _match(state, _SCRIPT)
    return bool(found and mark(state, "raised" if found[1] == "^" else "lowered", found.span(2), found.end()))


def _of_backticks(state: StateInline) -> bool:
    """TeX's quotation marks, and the empty comment with which pandoc parts a formula from a digit."""
    if (quoted := _match(state, _IN_QUOTES)) and not _CLOSES_CODE.match(state.src, quoted.end(), state.posMax):
        put(state, "“", quoted.start(1))
        read_between(state, *quoted.span(1))
        return put(state, "”", quoted.end())
    spacer = _match(state, _SPACER)
    return bool(spacer and put(state, "", spacer.end()))


def _task(state: StateInline) -> bool:
    box = None if state.pos else _match(state, _TASK)
    return bool(box and put(state, "☐" if box[1] == " " else "☒", box.end()))


_RULES = {"\\": _of_tex, "{": _of_tex, "<": _of_html, "^": _script, "~": _script, "[": _task, "`": _of_backticks}
