"""A glossary's Markdown, which no rule checks, as nodes."""

import re
from typing import Any

from markdown_it.token import Token

from findings.base.maths import to_mathml
from findings.base.problems import MistakeError
from findings.document.typography import smarten
from findings.manuscript.markdown.syntax import inline_tokens
from findings.record import nodes

_STYLES: dict[str, Any] = {"em": "emphasis", "s": "struck"}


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
