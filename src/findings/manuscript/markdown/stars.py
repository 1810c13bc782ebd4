"""Stars that are signs, of significance or of a product, and must not be taken for emphasis or for a bullet."""

import re
from itertools import groupby

from markdown_it.rules_block import StateBlock, list_block
from markdown_it.rules_inline import StateInline

from findings.base.patterns import lazy
from findings.manuscript.markdown.tokens import line_of, put, refuse

_STARS = lazy(r"\*+")
_AFTER_A_NUMBER = lazy(r"\d[%)\]]{0,2}\Z")
_LEGEND = r"\s?\$?[pP]\s?[<≤]"
_LEGEND_LINE = lazy(r"\* +[$*_]?[pP][*_]?\s?[<≤]\s?0?\.\d+\$?\s*(?:[,;.]?\s*(?:\\?\*|$))")
_OPERAND = lazy(r"[A-Za-z0-9%)\]}$]")
_AROUND_A_SPAN = lazy(r"(\*+)\[[^][]*\]\{[^{}]*\}\1(?![*\[\w])")
_IN_A_WORD = lazy(r"(\*+)[A-Za-z0-9]+(?:[^\s*]*[^\s*]\1|\1)(?P<more>[A-Za-z0-9]*)")


def _closes(state: StateInline) -> bool:
    depth = 0
    stars = enumerate(each for each in state.delimiters[-100:] if each.marker == ord("*"))
    # Between two signs, as in (**[, a run could open or close. Its second star does not close its first.
    for _, together in groupby(stars, lambda placed: placed[1].token - placed[0]):
        run = [each for _, each in together]
        closing = min(depth, len(run)) * run[0].close
        depth += (len(run) - closing) * run[0].open - closing
    return depth > 0


def _is_legend(state: StateInline, stars: re.Match[str]) -> bool:
    ahead = state.src[stars.end() : min(stars.end() + 200, state.posMax)]
    closing = re.match(rf"[^*]*[^\s*](\*+)(?!\*|{_LEGEND})", ahead)
    return bool(re.match(_LEGEND, ahead)) and not (closing and len(closing[1]) >= len(stars[0]))


def significance(state: StateInline, silent: bool) -> bool:
    """Stars after a number that close nothing, and stars before "p <" that nothing closes, are only stars."""
    if silent or not (stars := _STARS.match(state.src, state.pos, state.posMax)):
        return False
    is_after_number = _AFTER_A_NUMBER.search(state.src, max(0, state.pos - 3), state.pos)
    return (not _closes(state) if is_after_number else _is_legend(state, stars)) and put(state, stars[0], stars.end())


def signs(state: StateInline, silent: bool) -> bool:
    """In a native paper, so are those after a span or a word, as in age*sex. 1000*g* is still emphasis."""
    if silent or not (stars := _STARS.match(state.src, state.pos, state.posMax)):
        return False
    around = _AROUND_A_SPAN.match(state.src, state.pos, min(state.pos + 500, state.posMax))
    if around and not state.scanDelims(state.pos, True).can_open and not _closes(state):
        hint = r"Put a space before them, or write <b>…</b> or <i>…</i>. For a star, write \*."
        return refuse(state, stars.end(), "these stars cannot open emphasis here, and would be printed", hint)
    if not _OPERAND.match(state.src[state.pos - 1 : state.pos]):
        return _is_legend(state, stars) and put(state, stars[0], stars.end())
    if not state.scanDelims(state.pos, True).can_open or _closes(state):
        return False
    word = _IN_A_WORD.match(state.src, state.pos, min(state.pos + 100, state.posMax))
    if word and word["more"] and stars[0] == "*":
        hint = r"Write \* for a star, or <i>…</i> for italics inside a word."
        return refuse(state, word.end(), "these stars could be signs or emphasis", hint)
    return not word and put(state, stars[0], stars.end())


def refuse_unclosed(state: StateInline) -> None:
    """Once emphasis is paired, two stars that are left before a word were meant as bold."""
    texts = ["", *(token.content if token.type == "text" else "" for token in state.tokens), "", ""]
    for at, token in enumerate(state.tokens):
        if texts[at + 1 : at + 3] == ["*", "*"] and texts[at + 3][:1].isalpha() and not texts[at][-1:].strip():
            hint = r"Close it straight after a word, with no space between. For a star, write \*."
            token.type, token.markup = "refused", "*"
            token.meta["problem"] = ("unsupported-markup", "this ** is never closed", hint)


def list_unless_legend(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    return not _LEGEND_LINE.match(line_of(state, first)) and list_block(state, first, last, silent)
