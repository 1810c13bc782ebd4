"""The rules that pandoc, Quarto and knitr add to native Markdown, and a parser with them."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from findings.base.patterns import lazy
from findings.manuscript.markdown.cited import CITATION_KEY
from findings.manuscript.markdown.stars import significance
from findings.manuscript.markdown.syntax import INTERRUPTING, brackets, new_parser, table_rule
from findings.manuscript.markdown.tokens import line_of, read_between
from findings.manuscript.quarto import html_tables
from findings.manuscript.tex import ARGUMENTS

_DIV = lazy(r":{3,}\s*(.*)")
_FENCE = lazy(r"`{3,}(?=[^`]*$)|~{3,}")
_INCLUDE = lazy(r"""\{\{<\s*include\s+["']?([^"'>]*[^"'>\s])["']?\s*>\}\}""")
_ATTRIBUTES = r"\{\s*(?:[#.=][\w-]|-\}|[\w-]+=)[^{}]{0,1000}\}?"
_SPAN_TAIL = lazy(_ATTRIBUTES)
# Each is a kind of token, the characters that it may start with, and its pattern, in which group 1 is its content.
_LEAVES = [
    ("maths", "\\", r"\\\((.{1,2000}?)\\\)"),
    ("computed", "{", r"\{\{<\s*(?:var|meta|env)\b[^<>]{0,500}>\}\}"),
    ("computed", "`", r"`(?:r|\{(?:r|python|julia|ojs)\})\s[^`]+`"),
    ("unseen", "{", rf"\{{\{{<[^<>]{{0,1000}}>\}}\}}|{_ATTRIBUTES}"),
    ("unseen", "`", r"`[^`]+`\{=\w+\}"),
    ("unseen", "\\", rf"\\(?:label|[hv]space|includegraphics|(?:text|cell|row)?color|end|input){ARGUMENTS}"),
    (
        "unseen",
        "\\",
        rf"\\(?:begin|setlength|setcounter|(?:re)?newcommand|fontsize|multicolumn)(?:{ARGUMENTS}){{1,3}}",
    ),
    ("key", "\\", rf"\\@ref\([^()]{{1,200}}\)|\\(?:\w{{0,9}}cite\w{{0,9}}|\w{{0,9}}ref|url){ARGUMENTS}"),
    ("key", "@", rf"(?<![\w/])@{CITATION_KEY}(?:,\s[\d–-]+(?=[];]))?"),
    ("command", "\\", r"\\([a-zA-Z]+)(?:\{([^{}$\\]{0,500})\})?"),
    ("space", "\\", r"\\ "),
    ("tag", "<", r"""</?([a-zA-Z][a-zA-Z0-9]*)(?:\s+[\w:-]+(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+))?)*\s*/?>"""),
    ("raised", "^", r"\^(?!\[)((?:\\.|[^\s^\\]){1,60})\^"),
    ("lowered", "~", r"(?<=[^\s~(])~((?:\\.|[^\s~\\]){1,60})~(?!~)"),
]


def _div(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if not (opening := _DIV.match(line_of(state, first))):
        return False
    if silent:
        return True
    # One that closes nothing is an empty div.
    end = _div_end(state, first, last) if opening[1] else first
    token = state.push("div_open", "div", 1)
    token.info, token.map = opening[1], [first, end]
    outer, state.lineMax = state.lineMax, end
    state.md.block.tokenize(state, first + 1, end)
    state.lineMax, state.line = outer, min(end + 1, last)
    state.push("div_close", "div", -1)
    return True


def _div_end(state: StateBlock, first: int, last: int) -> int:
    depth, fence = 0, ""
    for line in range(first, last):
        written = line_of(state, line)
        if written and state.sCount[line] < state.blkIndent:
            return line
        if fence:
            fence = "" if written.startswith(fence) else fence
        elif opened := _FENCE.match(written):
            fence = opened[0]
        elif (div := _DIV.match(written)) and not (depth := depth + (1 if div[1] else -1)):
            return line
    return last


def _include(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    if not (match := _INCLUDE.fullmatch(line_of(state, first))):
        return False
    if not silent:
        token, state.line = state.push("include", "", 0), first + 1
        token.content, token.map = match[1], [first, first + 1]
    return True


@cache
def _leaves_from(character: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(kind, re.compile(pattern, re.DOTALL)) for kind, first, pattern in _LEAVES if first == character]


def _leaf(state: StateInline, silent: bool) -> bool:
    for kind, pattern in _leaves_from(state.src[state.pos]):
        if match := pattern.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push(kind, "", 0).meta["match"] = match
            state.pos = match.end()
            return True
    return False


def _bracketed(state: StateInline, silent: bool) -> bool:
    """A note, ^[…], or words with attributes, […]{.underline}."""
    is_note = state.src.startswith("^[", state.pos)
    start = state.pos + is_note
    if silent or state.src[start] != "[":
        return False
    if not (bracket := brackets(state.src).get(start)):
        # The rule for links would search the whole paragraph again for each one.
        state.push("text", "", 0).content = state.src[state.pos : start + 1]
        state.pos = start + 1
        return True
    tail = None if is_note else _SPAN_TAIL.match(state.src, bracket.close + 1, state.posMax)
    if bracket.close >= state.posMax or not (is_note or tail):
        return False
    name = "note" if is_note else "span"
    state.push(f"{name}_open", "", 1).meta |= {"close": bracket.close, "tail": tail[0] if tail else ""}
    read_between(state, start + 1, bracket.close)
    state.push(f"{name}_close", "", -1)
    state.pos = tail.end() if tail else bracket.close + 1
    return True


@cache
def parser() -> MarkdownIt:
    markdown = new_parser()
    markdown.inline.ruler.before("link", "bracketed", _bracketed)
    markdown.inline.ruler.before("escape", "leaf", _leaf)
    markdown.inline.ruler.before("emphasis", "significance", significance)
    blocks = markdown.block.ruler
    blocks.before("grid_table", "div", _div, {"alt": INTERRUPTING})
    blocks.before("grid_table", "include", _include, {"alt": INTERRUPTING})
    blocks.before("grid_table", "html_table", table_rule(html_tables.html_lines, "html"), {"alt": INTERRUPTING})
    return markdown
