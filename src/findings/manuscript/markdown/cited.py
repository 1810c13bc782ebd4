"""Pandoc's citations: @key, and [see @one, p. 4; @{two(b)}]."""

import re
from collections.abc import Iterator

from markdown_it.rules_inline import StateInline

from findings.base.patterns import lazy
from findings.manuscript.markdown.tokens import Extent, marking, read_between, refuse

CITATION_KEY = r"(?:[\w](?:\w|[:.#$%&+?<>~/-](?=\w))*|\{[^\s{}]{1,200}\})"

_MENTION = lazy(rf"@({CITATION_KEY})")
_CITATION = lazy(rf"(?:^|[\s;,])-?@{CITATION_KEY}")
_CITED = lazy(rf"\s*([^@]*?)-?@({CITATION_KEY})[, \n]*([^@]*?)[, \n]*", re.DOTALL)
_KEY_OR_BREAK = lazy(rf"@{CITATION_KEY}|&#?\w+;|;|,(?=\s*-?@)")
_PAGES = lazy(r"[\d\s,–-]+")


def mention(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] != "@" or re.match(r"[\w/]", state.src[state.pos - 1 : state.pos]):
        return False
    if not (match := _MENTION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("mention", "", 0).content = match[1].strip("{}")
    state.pos = match.end()
    return True


def citation(state: StateInline, close: int) -> bool:
    """Whether the brackets that open here and close there hold one."""
    start = state.pos
    inner = state.src[start + 1 : close]
    if not _CITATION.search(inner) or "[" in inner or state.src.startswith("(", close + 1):
        return False
    items = [_CITED.fullmatch(state.src, *item) for item in _items(state.src, start + 1, close)]
    if not all(items):
        hint = "Write [@key], [@one; @two] or [see @key, p. 4]."
        return refuse(state, close + 1, f"[{inner}] is not a citation", hint, "bad-citation")
    with marking(state, "citation", start, close + 1):
        for item in filter(None, items):
            with marking(state, "cited", item.start(2) - 1, item.end(2), item[2].strip("{}")):
                _around_key(state, item)
    return True


def _items(text: str, start: int, end: int) -> Iterator[Extent]:
    """A comma before a key parts two works only if there is one before it, unlike that of [e.g., @key]."""
    has_key = False
    for found in _KEY_OR_BREAK.finditer(text, start, end):
        if found[0] == ";" or (found[0] == "," and has_key):
            yield start, found.start()
            start, has_key = found.end(), False
        has_key = has_key or found[0].startswith("@")
    yield start, end


def _around_key(state: StateInline, item: re.Match[str]) -> None:
    if item[1]:
        with marking(state, "before", *item.span(1)):
            read_between(state, *item.span(1))
    if not item[3]:
        return
    is_braced = item[3].startswith("{") and item[3].endswith("}")
    locator = (item.start(3) + is_braced, item.end(3) - is_braced)
    with marking(state, "after", *locator):
        if _PAGES.fullmatch(state.src, *locator):
            with marking(state, "name", *locator):
                read_between(state, *locator)
        else:
            read_between(state, *locator)
