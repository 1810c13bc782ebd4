"""Plain typing to typeset text."""

import re

from findings.base.patterns import lazy
from findings.record import nodes

_ADDRESS = lazy(r"""(https?://[^\s<>"]*[^\s<>"'.,;:!?)\]”’])""")
_TYPED = lazy(r"""["']|-(?<!--)--?(?!-)|\.\.\.""")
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
