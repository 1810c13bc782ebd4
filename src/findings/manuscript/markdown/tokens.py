"""What the parser's rules add to its stream of tokens. Each function moves the parser on to `end`."""

from collections.abc import Iterator
from contextlib import contextmanager

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from findings.manuscript.model import MarkKind

Extent = tuple[int, int]


def line_of(state: StateBlock, line: int) -> str:
    """Without the markers of the lists and quotations that it is in."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def read_between(state: StateInline, start: int, end: int) -> None:
    outer_end, state.pos, state.posMax = state.posMax, start, end
    state.md.inline.tokenize(state)
    state.pos, state.posMax = end, outer_end


@contextmanager
def marking(state: StateInline, kind: MarkKind, start: int, end: int, argument: str = "") -> Iterator[None]:
    state.pos = start
    state.push("mark_open", "", 1).meta |= {"mark": kind, "end": end, "argument": argument}
    yield
    state.push("mark_close", "", -1).info = kind
    state.pos = end


def mark(state: StateInline, kind: MarkKind, words: Extent, end: int) -> bool:
    with marking(state, kind, state.pos, end):
        read_between(state, *words)
    return True


def put(state: StateInline, words: str, end: int) -> bool:
    """Words that are not read as markup."""
    token = state.push("text_special", "", 0)
    token.content, token.markup, token.info, state.pos = words, state.src[state.pos : end], "put", end
    return True


def refuse(state: StateInline, end: int, message: str, hint: str, code: str = "unsupported-markup") -> bool:
    token = state.push("refused", "", 0)
    token.content = token.markup = state.src[state.pos : end]
    token.meta["problem"], token.info, state.pos = (code, message, hint), code, end
    return True


def skip_to_close(tokens: Iterator[Token]) -> None:
    """Up to the token that closes what is open."""
    depth = 1
    for token in tokens:
        if not (depth := depth + token.nesting):
            return
