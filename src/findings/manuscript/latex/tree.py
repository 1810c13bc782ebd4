"""Expanded tokens nested into groups and environments, however badly their ends are paired."""

from collections.abc import Iterator

from findings.base.problems import FindingsError, Problem
from findings.manuscript.latex.tokens import TexToken, Tokens, never_closed

MAX_DEPTH = 60
_AS_ENDS = {
    "[": ("begin", "displaymath"), "]": ("end", "displaymath"),
    "begingroup": ("begin", ""), "endgroup": ("end", ""), "bgroup": ("begin", ""), "egroup": ("end", ""),
}  # fmt: skip


def nested(tokens: Tokens, problems: list[Problem]) -> list[TexToken]:
    """What \\begingroup opens is an environment with no name."""
    top: list[TexToken] = []
    opened: list[tuple[TexToken, list[TexToken]]] = []
    siblings = top
    for token in tokens:
        if token.kind == "command" and token.value in _AS_ENDS:
            token = token.turned(*_AS_ENDS[token.value])
        if token.kind in ("{", "begin"):
            if len(opened) == MAX_DEPTH:
                message = f"groups and environments are nested more than {MAX_DEPTH} deep here"
                raise FindingsError(token.problem(message, "Look for a { that is never closed."))
            opened.append((token, siblings))
            siblings = []
        elif token.kind in ("}", "end"):
            wanted = ("{", "{") if token.kind == "}" else ("begin", token.value)
            depths = [at for at, (opening, _) in enumerate(opened) if (opening.kind, opening.value) == wanted]
            while depths and len(opened) > depths[-1]:
                siblings = _closed(*opened.pop(), siblings, token if len(opened) == depths[-1] else None, problems)
        else:
            siblings.append(token)
    while opened:
        siblings = _closed(*opened.pop(), siblings, None, problems)
    return top


def _closed(
    opening: TexToken, outer: list[TexToken], children: Tokens, closing: TexToken | None, problems: list[Problem]
) -> list[TexToken]:
    node = opening.turned("group" if opening.kind == "{" else "environment", opening.value, children)
    if closing and closing.origin is opening.origin:
        node.end = max(node.end, closing.end)
    elif not closing and opening.value:
        problems.append(never_closed(opening))
    outer.append(node)
    return outer


def descendants(nodes: Tokens) -> Iterator[TexToken]:
    for node in nodes:
        yield node
        if node.children:
            yield from descendants(node.children)
