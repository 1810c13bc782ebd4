"""Plain typing to typeset text."""

import re
from typing import Literal

from markdown_it.token import Token

from findings.base.maths import to_mathml
from findings.manuscript.markdown.syntax import inline_tokens
from findings.record import nodes

STYLES: dict[str, Literal["emphasis", "strong", "struck"]] = {"em": "emphasis", "strong": "strong", "s": "struck"}

_ADDRESS = re.compile(r"""(https?://[^\s<>"]*[^\s<>"'.,;:!?)\]”’])""")
_TYPED = re.compile(r"""["']|(?<!-)---?(?!-)|\.\.\.""")
_DASHES = {"--": "–", "---": "—", "...": "…"}


def smarten(text: str, before: str = "") -> str:
    def typeset(match: re.Match[str]) -> str:
        if match[0] in _DASHES:
            return _DASHES[match[0]]
        previous = text[match.start() - 1] if match.start() else before
        opens = not previous.strip() or previous in '([—–"“'
        return ("“”" if match[0] == '"' else "‘’")[not opens]

    return _TYPED.sub(typeset, text)


def _script(token: Token) -> nodes.Styled:
    return nodes.Styled("raised" if token.markup == "^" else "lowered", [token.content])


def link_addresses(text: str) -> nodes.Inlines:
    parts = _ADDRESS.split(text) if "://" in text else [text]
    return [nodes.Link(part, [part]) if at % 2 else part for at, part in enumerate(parts)]


def unchecked(markdown: str) -> nodes.Inlines:
    """Text that belongs to no one paper, such as a definition: emphasis, code and maths, and no spans."""
    stack: list[nodes.Inlines] = [[]]
    for token in inline_tokens(" ".join(markdown.split()))[0]:
        if (name := token.type.rpartition("_")[0]) in STYLES:
            if token.nesting > 0:
                stack.append([])
            else:
                children = stack.pop()
                stack[-1].append(nodes.Styled(STYLES[name], children))
        else:
            stack[-1] += _leaf(token, nodes.plain(stack[-1])[-1:])
    return stack[0]


def _leaf(token: Token, before: str) -> nodes.Inlines:
    if token.type == "maths":
        to_mathml(token.content, display=False)
        return [nodes.Maths(token.content)]
    if token.type == "script":
        return [_script(token)]
    if token.type == "code_inline":
        return [nodes.Code(token.content)]
    text = token.content
    return [smarten(text, before)] if text else []
