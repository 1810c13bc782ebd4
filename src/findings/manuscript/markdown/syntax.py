"""CommonMark with tables, footnotes, maths, citations and spans."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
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
        state.push("number", "", 0).meta = {"text": inner, "tail": tail}
    elif tail or is_note:
        name, outer_end = "note" if is_note else "span", state.posMax
        state.push(f"{name}_open", "", 1).meta = {"tail": tail}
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
        state.push("maths", "", 0).content = match["tex"] or match["display"]
    state.pos = match.end()
    return True


def _equation(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if state.is_code_block(first) or not state.src.startswith("$$", state.bMarks[first] + state.tShift[first]):
        return False
    lines = []
    for line in range(first, min(last, first + 200)):
        lines.append(state.src[state.bMarks[line] + state.tShift[line] + 2 * (line == first) : state.eMarks[line]])
        if "$$" in lines[-1]:
            break
    if not (end := _EQUATION_END.search(lines[-1])) or lines[-1].count("$$") > 1:
        return False
    if not silent:
        token = state.push("equation", "", 0)
        token.content, token.info = "\n".join([*lines[:-1], lines[-1][: end.start()]]), end[1] or ""
        state.line = first + len(lines)
        token.map = [first, state.line]
    return True


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    markdown.enable(["table", "strikethrough"]).disable("text_join")
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    markdown.inline.ruler.before("link", "bracketed", _bracketed)
    markdown.inline.ruler.before("strikethrough", "script", _script)
    markdown.inline.ruler.before("link", "mention", _mention)
    markdown.inline.ruler.before("link", "maths", _maths)
    markdown.block.ruler.before("fence", "equation", _equation, {"alt": ["paragraph", "blockquote", "list"]})
    # Every link reaches the checker, which refuses an unsafe one by name instead of printing it as text.
    markdown.validateLink = lambda url: True  # type: ignore[method-assign]
    return markdown
