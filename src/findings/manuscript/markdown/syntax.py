"""CommonMark with spans, and the parser that has it and the rules of the modules beside this one."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.footnote import footnote_plugin

from findings.base.patterns import lazy
from findings.manuscript.markdown import borrowed, cited, foreign, formulas, pipe_tables, ruled_tables, stars
from findings.manuscript.markdown.tokens import line_of, mark, put, read_between, refuse

MAX_NESTING = 40
INTERRUPTING = ["paragraph", "reference", "blockquote", "list"]

_BRACKETS = lazy(r"\\.|`(?<!``)(`*)(?!`).+?(?<!`)`\1(?!`)|\[|\]", re.DOTALL)
_IN_TAIL = lazy(r"""(?<!\w)(?:"[^"\n]*"|'[^'\n]*')|[{}]""")
_TAIL_KIND = lazy(r"\{\s*([=?]|\w+\b)")
_MAX_TAIL = 5_000
_CLASS = lazy(r"\{\s*([.#][^{}]{1,500}?)\s*\}")
_GREATER_THAN = lazy(r">=?\s?[-−]?\.?\d")


class Bracket(NamedTuple):
    close: int
    end: int
    """After the {…} that makes it a span, or after the bracket where there is none."""


@lru_cache(maxsize=8)
def brackets(text: str) -> dict[int, Bracket]:
    """Each matched [ by its position, found in one pass."""
    found, opened, position = {}, [], 0
    while match := _BRACKETS.search(text, position):
        position = match.end()
        if match[0] == "[":
            opened.append(match.start())
        elif match[0] == "]" and opened:
            position = _tail_end(text, position)
            found[opened.pop()] = Bracket(match.start(), position)
    return found


def _tail_end(text: str, start: int) -> int:
    depth = 0
    if _TAIL_KIND.match(text, start):
        for match in _IN_TAIL.finditer(text, start, start + _MAX_TAIL):
            depth += (match[0] == "{") - (match[0] == "}")
            if not depth:
                return match.end()
    return start


def split_tail(tail: str) -> tuple[str, str]:
    """The kind and the argument of `{= run.auc}`."""
    match = _TAIL_KIND.match(tail)
    assert match
    return match[1].lower(), tail[match.end() : -1].strip()


def _bracketed(state: StateInline, silent: bool) -> bool:
    # Silent calls only measure a link's text, in which brackets balance anyway.
    is_note = state.src.startswith("^[", state.pos)
    start = state.pos + is_note
    if silent or state.src[start] != "[" or not (bracket := brackets(state.src).get(start)):
        return False
    inner, tail = state.src[start + 1 : bracket.close], state.src[bracket.close + 1 : bracket.end]
    if bracket.end > state.posMax or (is_note and tail):
        return False
    if tail and split_tail(tail)[0] == "=":
        token = state.push("number", "", 0)
        token.content, token.meta = inner, {"close": bracket.close, "tail": tail}
    elif tail or is_note:
        name = "note" if is_note else "span"
        state.push(f"{name}_open", "", 1).meta |= {"close": bracket.close, "tail": tail}
        read_between(state, start + 1, bracket.close)
        state.push(f"{name}_close", "", -1)
    elif styled := _CLASS.match(state.src, bracket.end, state.posMax):
        if not inner and styled[1].startswith("#"):
            return put(state, "", styled.end())  # Word's bookmarks. A link to one is refused.
        if kind := borrowed.CLASSES.get(styled[1][1:]):
            return mark(state, kind, (start + 1, bracket.close), styled.end())
        hint = "Keep the words alone. Of pandoc's classes, {.underline} and {.smallcaps} work."
        return refuse(state, styled.end(), f"there is no span {styled[0]}", hint)
    else:
        return cited.citation(state, bracket.close)
    state.pos = bracket.end
    return True


def _text(state: StateInline, silent: bool) -> bool:
    """The parser's own rule runs past the end of what is being read, unless that is a sign."""
    sign = state.md.inline.terminator_re.search(state.src, state.pos, state.posMax)
    if (end := sign.start() if sign else state.posMax) == state.pos:
        return False
    if not silent:
        state.append_pending(state.src[state.pos : end])
    state.pos = end
    return True


def _quotation(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Where "p > .05" is wrapped after the p, the paragraph goes on."""
    interrupts = silent and state.parentType == "paragraph"
    return not (interrupts and _GREATER_THAN.match(line_of(state, first))) and blockquote(state, first, last, silent)


def table_rule(lines_of: Callable[[ruled_tables.Lines, int], int], kind: str) -> Callable[..., bool]:
    """`lines_of` says how many of the lines ahead, if any, are a table of this kind."""

    def rule(state: StateBlock, first: int, last: int, silent: bool) -> bool:
        def line(at: int) -> str:
            is_inside = first + at < last and (not at or state.sCount[first + at] >= state.blkIndent)
            return line_of(state, first + at) if is_inside else ""

        # A ruled table may be indented as far as code is, to set a heading on the right.
        length = 0 if kind == "pipe" and state.is_code_block(first) else lines_of(line, last - first)
        if length and not silent:
            token, state.line = state.push("table_open", "table", 0), first + length
            token.info, token.map = kind, [first, state.line]
            token.meta["starts"] = state.bMarks[first : state.line]
            token.meta["indents"] = state.tShift[first : state.line]
        return bool(length)

    return rule


class _Locating(StateInline):
    """Notes where each token starts, as `starts[id(token)]` in the environment."""

    _pending_start = 0
    _has_pending = False

    def append_pending(self, text: str) -> None:
        if not self._has_pending:
            self._pending_start, self._has_pending = self.pos, True
        super().append_pending(text)

    def pushPending(self) -> Token:  # noqa: N802
        token, self._has_pending = super().pushPending(), False
        self.env["starts"][id(token)] = self._pending_start
        return token

    def push(self, ttype: str, tag: str, nesting: Literal[-1, 0, 1]) -> Token:
        token, self._has_pending = super().push(ttype, tag, nesting), False
        self.env["starts"][id(token)] = self.pos
        return token


def _parse_inline(src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
    env.setdefault("starts", {})
    md.inline.tokenize(state := _Locating(src, md, env, tokens))
    for rule in md.inline.ruler2.getRules(""):
        rule(state)
    return tokens


def inline_tokens(
    markdown: str, links: EnvType | None = None, dialect: MarkdownIt | None = None
) -> tuple[list[Token], dict[int, int]]:
    """The tokens, and where each starts by its id. `links` holds the paper's link definitions."""
    starts: dict[int, int] = {}
    tokens = _parse_inline(markdown, dialect or parser(), {**(links or {}), "starts": starts}, [])
    # Every delimiter of a run of * or _ is given the start of the run.
    for before, token in pairwise(tokens):
        if token.type == "text" and starts[id(token)] <= starts[id(before)] and not before.info:
            starts[id(token)] = starts[id(before)] + (before.type == "text" or before.tag in ("em", "strong", "s"))
    return tokens, starts


@cache
def parser() -> MarkdownIt:
    markdown = new_parser()
    inline, blocks = markdown.inline.ruler, markdown.block.ruler
    inline.before("escape", "latex_maths", formulas.in_latex)
    inline.before("escape", "borrowed", borrowed.borrowed)
    inline.before("escape", "misread", foreign.before_markdown)
    inline.before("emphasis", "signs", stars.signs)
    inline.before("link", "bracketed", _bracketed)
    inline.before("link", "mention", cited.mention)
    inline.push("passed_over", foreign.after_markdown)
    blocks.before("fence", "latex_equation", formulas.latex_equation, {"alt": ["paragraph", "blockquote", "list"]})
    markdown.inline.ruler2.push("unclosed", stars.refuse_unclosed)
    blocks.before("grid_table", "div", foreign.div, {"alt": INTERRUPTING})
    blocks.at("list", stars.list_unless_legend, {"alt": ["paragraph", "reference", "blockquote"]})
    return markdown


def new_parser() -> MarkdownIt:
    """What every dialect has, to which each adds its own rules."""
    markdown = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    markdown.enable(["table", "strikethrough"]).disable(["inline", "text_join", "fragments_join"])
    markdown.inline.parse = _parse_inline  # type: ignore[method-assign]
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    markdown.inline.ruler.at("text", _text)
    markdown.inline.ruler.before("link", "maths", formulas.in_dollars)
    blocks = markdown.block.ruler
    blocks.at("table", table_rule(pipe_tables.pipe_lines, "pipe"), {"alt": ["paragraph", "reference"]})
    blocks.before("table", "grid_table", table_rule(ruled_tables.grid_lines, "grid"), {"alt": ["paragraph"]})
    blocks.before("table", "dashed_table", table_rule(ruled_tables.dashed_lines, "dashed"))
    blocks.at("blockquote", _quotation, {"alt": INTERRUPTING})
    blocks.before("fence", "equation", formulas.equation, {"alt": ["paragraph", "blockquote", "list"]})
    # Every link reaches the checker, which refuses an unsafe one by name instead of printing it as text.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    return markdown
