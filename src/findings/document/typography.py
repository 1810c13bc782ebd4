"""Plain typing to typeset text."""

import re
from typing import Any

from markdown_it.token import Token

from findings.base.maths import to_mathml
from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.manuscript.markdown.syntax import inline_tokens
from findings.record import nodes

_STYLES: dict[str, Any] = {"em": "emphasis", "s": "struck"}
_ADDRESS = lazy(r"""(https?://[^\s<>"]*[^\s<>"'.,;:!?)\]”’])""")
_TYPED = lazy(r"""["']|(?<!-)---?(?!-)|\.\.\.""")
_DASHES = {"--": "–", "---": "—", "...": "…"}


def smarten(text: str, before: str = "") -> str:
    def typeset(match: re.Match[str]) -> str:
        if match[0] in _DASHES:
            return _DASHES[match[0]]
        previous = text[match.start() - 1] if match.start() else before
        opens = not previous.strip() or previous in '([—–"“'
        return ("“”" if match[0] == '"' else "‘’")[not opens]

    return _TYPED.sub(typeset, text)


def link_addresses(text: str) -> nodes.Inlines:
    parts = _ADDRESS.split(text) if "://" in text else [text]
    return [nodes.Link(part, [part]) if at % 2 else part for at, part in enumerate(parts)]


def unchecked(markdown: str) -> nodes.Inlines:
    """Text that belongs to no one paper, such as a definition: styles, links, code and maths, and no spans."""
    stack: list[tuple[Token, nodes.Inlines]] = [(Token("inline", "", 1), [])]
    for token in inline_tokens(" ".join(markdown.split()))[0]:
        if token.nesting > 0:
            stack.append((token, []))
        else:
            made = _around(*stack.pop()) if token.nesting else _leaf(token, nodes.plain(stack[-1][1])[-1:])
            stack[-1][1].extend(made)
    return stack[0][1]


def _around(opening: Token, words: nodes.Inlines) -> nodes.Inlines:
    name = opening.meta.get("mark") or opening.type.removesuffix("_open")
    if name == "link" and re.match(r"https?://", address := str(opening.attrs["href"])):
        return [nodes.Link(address, words)]
    if name in ("citation", "cited", "before", "after", "name", "note", "link"):
        raise MistakeError(
            "a definition cannot hold a citation, a note or a link into a paper",
            "Say it in words, or link to https://….",
        )
    return [nodes.Styled(_STYLES.get(name, name), words)] if opening.type != "span_open" else words


def _leaf(token: Token, before: str) -> nodes.Inlines:
    match token.type:
        case "maths":
            to_mathml(token.content, display=False)
            return [nodes.Maths(token.content)]
        case "code_inline":
            return [nodes.Code(token.content)]
        case "hardbreak":
            return [nodes.Break()]
        case "refused":
            code, message, hint = token.meta["problem"]
            raise MistakeError(f"in its definition, {message}", hint, code)
        case "image" | "footnote_ref":
            raise MistakeError("a definition cannot hold a figure or a note", "Say it in words.")
    text = "@" * (token.type == "mention") + token.content
    return [smarten(text, before)] if text else []
