"""CommonMark with tables, footnotes, maths, citations and spans."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType
from mdit_py_plugins.footnote import footnote_plugin

MAX_NESTING = 40

_MATHS = r"\$\$(?P<display>[^$]+)\$\$|\$(?![\s$])(?P<tex>(?:\\.|[^$\\])+?)(?<!\s)\$(?!\d)"
_INLINE_MATHS = re.compile(_MATHS, re.DOTALL)
_BRACKETS = re.compile(r"\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|[\[\]]", re.DOTALL)
_IN_TAIL = re.compile(r"""(?<!\w)(?:"[^"\n]*"|'[^'\n]*')|[{}]""")
_TAIL_KIND = re.compile(r"\{\s*([=?]|\w+\b)")
_SCRIPT = re.compile(r"(?<=[^\s~(])([~^])([-−+]?[^\W_]{1,12}[-+]?)\1(?!~)")
_MAX_TAIL = 5_000
CITATION_KEY = r"[\w](?:\w|[:.#$%&+?<>~/-](?=\w))*"
_MENTION = re.compile(rf"@({CITATION_KEY})")
_CITATION = re.compile(rf"(?:^|[\s;])-?@{CITATION_KEY}")
_EQUATION_END = re.compile(r"\$\$\s*(\{[^{}]*\})?\s*$")


@dataclass(frozen=True)
class Bracket:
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
        name, outer_end = "note" if is_note else "span", state.posMax
        state.push(f"{name}_open", "", 1).meta |= {"close": bracket.close, "tail": tail}
        state.pos, state.posMax = start + 1, bracket.close
        state.md.inline.tokenize(state)
        state.posMax = outer_end
        state.push(f"{name}_close", "", -1)
    elif _CITATION.search(inner) and "[" not in inner and not state.src.startswith("(", bracket.end):
        state.push("citation", "", 0).content = inner
    else:
        return False
    state.pos = bracket.end
    return True


def _mention(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "@" or re.match(r"[\w/]", state.src[state.pos - 1 : state.pos]):
        return False
    if not (match := _MENTION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("mention", "", 0).content = match[1]
    state.pos = match.end()
    return True


def _script(state: StateInline, silent: bool) -> bool:
    """Pandoc's R^2^ and CO~2~."""
    if state.src[state.pos] not in "^~" or not (match := _SCRIPT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("script", "", 0)
        token.markup, token.content = match[1], match[2]
    state.pos = match.end()
    return True


def _maths(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "$" or not (match := _INLINE_MATHS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("maths", "", 0)
        token.content, token.markup = match["tex"] or match["display"], "$" if match["tex"] else "$$"
    state.pos = match.end()
    return True


def _equation(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if state.is_code_block(first) or not state.src.startswith("$$", state.bMarks[first] + state.tShift[first]):
        return False
    lines, starts = [], []
    for line in range(first, min(last, first + 200)):
        starts.append(state.bMarks[line] + state.tShift[line] + 2 * (line == first))
        lines.append(state.src[starts[-1] : state.eMarks[line]])
        if "$$" in lines[-1]:
            break
    if not (end := _EQUATION_END.search(lines[-1])) or lines[-1].count("$$") > 1:
        return False
    if not silent:
        token = state.push("equation", "", 0)
        token.content, token.info = "\n".join([*lines[:-1], lines[-1][: end.start()]]), end[1] or ""
        state.line = first + len(lines)
        token.map, token.meta["starts"] = [first, state.line], starts
    return True


def _table(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Each row is told where it starts, which is known only while the markers of lists and quotations are skipped."""
    known = len(state.tokens)
    is_table = table(state, first, last, silent)
    for token in state.tokens[known:]:
        if token.type == "tr_open" and token.map:
            token.meta["at"] = state.bMarks[token.map[0]] + state.tShift[token.map[0]]
    return is_table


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
    return new_parser()


def new_parser() -> MarkdownIt:
    """One to which a dialect may add its own rules."""
    markdown = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    markdown.enable(["table", "strikethrough"]).disable(["inline", "text_join", "fragments_join"])
    markdown.inline.parse = _parse_inline  # type: ignore[method-assign]
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    markdown.inline.ruler.before("link", "bracketed", _bracketed)
    markdown.inline.ruler.before("strikethrough", "script", _script)
    markdown.inline.ruler.before("link", "mention", _mention)
    markdown.inline.ruler.before("link", "maths", _maths)
    markdown.block.ruler.before("fence", "equation", _equation, {"alt": ["paragraph", "blockquote", "list"]})
    # Every link reaches the checker, which refuses an unsafe one by name instead of printing it as text.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    return markdown
