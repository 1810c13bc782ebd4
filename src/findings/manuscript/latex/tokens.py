"""A LaTeX file as tokens that know their place, and the reading of a command's arguments from them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from findings.base.problems import Problem, Severity
from findings.manuscript.text import Text

LISTINGS = ("verbatim", "Verbatim", "BVerbatim", "lstlisting", "minted", "comment", "filecontents")
_LONGEST_OPTION = 1_000
_TOKEN = re.compile(
    rf"""
      (?P<text>[^\\{{}}$&\#^_~%\[\]\s]+(?:\ [^\\{{}}$&\#^_~%\[\]\s]+)*)
    | (?P<par>(?:%[^\n]*+|[^\S\n]*+)\n[^\S\n]*+\n\s*)
    | (?P<space>[^\S\n]*+\n[^\S\n]*|[^\S\n]+)
    | %[^\n]*\n?[^\S\n]*
    | \\begin\s*\{{(?P<listing>(?:{"|".join(LISTINGS)})\*?)\}}(?s:.*?)(?:\\end\s*\{{(?P=listing)\}}|(?P<unended>\Z))
    | \\begin\s*\{{(?P<begin>[\w*@ -]+)\}} | \\end\s*\{{(?P<end>[\w*@ -]+)\}}
    | \\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?)(?P<fence>[^\w\s{{])(?P<code>[^\n]{{0,500}}?)(?P=fence)
    | \\(?:url|nolinkurl|path|doi)\{{(?P<address>[^{{}}\#\n][^{{}}\n]*)\}}
    | \\href\{{(?P<target>[^{{}}\n]*)\}}
    | \\(?P<command>[A-Za-z@]+)[^\S\n]*+(?:\n(?![^\S\n]*\n)[^\S\n]*)?
    | \\(?P<escape>(?s:.))
    | \#(?P<parameter>[1-9\#])
    | (?P<special>.)
    """,
    re.VERBOSE,
)


@dataclass(slots=True, eq=False)
class TexToken:
    kind: str
    """A group's name in the pattern above, a special character itself, or in a tree `group` or `environment`."""
    value: str
    origin: Text
    start: int
    end: int
    children: Sequence["TexToken"] = ()

    def part(self, start: int, end: int | None = None) -> "TexToken":
        """Of a text token."""
        value = self.value[start:end]
        return TexToken("text", value, self.origin, self.start + start, self.start + start + len(value))

    def turned(self, kind: str, value: str = "", children: Sequence["TexToken"] = ()) -> "TexToken":
        """Another token in the same place."""
        return TexToken(kind, value, self.origin, self.start, self.end, children)

    def is_command(self, *names: str) -> bool:
        return self.kind == "command" and self.value in names

    def problem(self, message: str, hint: str, code: str = "unsupported-markup", level: Severity = "error") -> Problem:
        return self.origin.range(self.start, self.end).problem(code, message, hint, level)


Tokens = Sequence[TexToken]


def tokenize(source: Text, problems: list[Problem]) -> list[TexToken]:
    """Comments and listings leave nothing."""
    tokens = []
    for match in _TOKEN.finditer(source.value):
        kind, (start, end) = match.lastgroup, match.span()
        if kind in (None, "listing", "target"):
            continue
        assert kind
        value = match[kind]
        if kind == "unended":
            opening = TexToken("begin", match["listing"], source, start, match.end("listing") + 1)
            problems.append(never_closed(opening))
            continue
        if kind in ("code", "address"):
            kind, (start, end) = "code", match.span(kind)
        elif kind in ("command", "escape"):
            kind, end = "command", match.end(kind)
        elif kind == "special":
            kind = value
        tokens.append(TexToken(kind, value, source, start, end))
    return tokens


def never_closed(opening: TexToken) -> Problem:
    if opening.kind == "begin":
        return opening.problem(f"\\begin{{{opening.value}}} never ends", f"Add \\end{{{opening.value}}}.")
    return opening.problem("this { is never closed", "Add a } where it ends.")


def spelled(tokens: Iterable[TexToken]) -> str:
    """Tokens as a key, a name or a setting."""
    return "".join(
        f"{{{spelled(token.children)}}}" if token.kind == "group" else "\\" * (token.kind == "command") + token.value
        for token in tokens
    ).strip()


class TokenStream:
    def __init__(self, tokens: Tokens) -> None:
        self.waiting = list(reversed(tokens))

    def push(self, tokens: Tokens) -> None:
        self.waiting += reversed(tokens)

    def peek(self) -> TexToken | None:
        """What comes next after any space."""
        return next((token for token in reversed(self.waiting) if token.kind != "space"), None)

    def next_is(self, *kinds: str) -> bool:
        return (token := self.peek()) is not None and token.kind in kinds

    def take(self) -> TexToken | None:
        self.skip_space()
        return self.waiting.pop() if self.waiting else None

    def skip_space(self) -> None:
        while self.waiting and self.waiting[-1].kind == "space":
            self.waiting.pop()

    def take_text(self, pattern: str) -> str:
        """The start of the next words, if they start so."""
        token = self.peek()
        if not token or token.kind != "text" or not (match := re.match(pattern, token.value)):
            return ""
        self.take()
        if match.end() < len(token.value):
            self.waiting.append(token.part(match.end()))
        return match[0]

    def star(self) -> bool:
        return bool(self.take_text(r"\*"))

    def argument(self) -> Tokens:
        """What is in the next braces, or else one character or command."""
        if self.next_is("}", "par") or not (token := self.take()):
            return ()
        if token.kind == "group":
            return token.children
        if token.kind == "{":
            return self.until("}")
        if token.kind == "text" and len(token.value) > 1:
            # Digits that a macro supplied were one token when the author wrote them.
            if token.origin.parent and token.value[0].isdigit():
                return [token]
            first = len(token.value) - len(token.value.lstrip())
            self.waiting.append(token.part(first + 1))
            return [token.part(first, first + 1)]
        return [token]

    def until(self, kind: str, value: str | None = None) -> list[TexToken]:
        """Up to such a token outside any braces, which is taken too."""
        taken, depth = [], 0
        while self.waiting:
            token = self.waiting.pop()
            if depth <= 0 and token.kind == kind and value in (None, token.value):
                break
            depth += (token.kind == "{") - (token.kind == "}")
            taken.append(token)
        return taken

    def optional(self) -> Tokens | None:
        """What is in the next square brackets, if there are any."""
        if not self.next_is("[") or not any(token.kind == "]" for token in self.waiting[:-_LONGEST_OPTION:-1]):
            return None
        self.take()
        return self.until("]")

    def skip(self, signature: str) -> None:
        """Pass over arguments: `*` a star, `[` an option, `(` one in parentheses, `{` one that must be there."""
        for expected in signature:
            if expected == "*":
                self.star()
            elif expected == "[":
                self.optional()
            elif expected == "(":
                self.take_text(r"\([^()]*\)")
            else:
                self.argument()
