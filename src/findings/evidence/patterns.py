"""Paths with wildcards and fields, such as `*/{model}_seed{seed}.json`."""

import re
from typing import Any

from findings.base.problems import MistakeError
from findings.evidence.readers.values import number, quoted

MAX_WILDCARDS = 12

_FIELD = r"\{(?P<field>[^\W\d]\w*)(?::(?P<choices>[^{}/]+))?\}"
_WILDCARD = re.compile(rf"{_FIELD}|(?<![^/])\*\*(?:/|$)|\*+|\?|\[!?[^\]\[/]+\]")
_NUMBER = re.compile(r"-?[0-9]{1,18}(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,3})?")


def has_wildcards(text: str) -> bool:
    return bool(_WILDCARD.search(text))


class PathPattern:
    def __init__(self, text: str) -> None:
        self.text = text
        wildcards = list(_WILDCARD.finditer(text))
        if len(wildcards) > MAX_WILDCARDS:
            raise MistakeError(f"the pattern has more than {MAX_WILDCARDS} fields and wildcards", "Use fewer.")
        self.fields = list(dict.fromkeys(found["field"] for found in wildcards if found["field"]))
        try:
            self._longest, self._shortest = (re.compile(_regex(text, lazy), re.DOTALL) for lazy in ("", "?"))
        except re.error:
            raise MistakeError("the pattern has a range that runs backwards", "Write it as [0-9].") from None

    def matches(self, path: str) -> bool:
        return bool(self._shortest.fullmatch(path))

    def split(self, path: str) -> dict[str, str]:
        """The text of each field in a path."""
        one, other = self._shortest.fullmatch(path), self._longest.fullmatch(path)
        if not one or not other:
            raise MistakeError(f"the name does not fit {self.text}", "Adopt the folder again.")
        if field := next((field for field in self.fields if one[field] != other[field]), None):
            message = f"{{{field}}} could be {quoted(one[field])} or {quoted(other[field])}"
            raise MistakeError(message, f"List its values in the pattern, as in {{{field}:{other[field]}|another}}.")
        return one.groupdict()


def _regex(text: str, lazy: str) -> str:
    parts, named, done = [], set(), 0
    for found in _WILDCARD.finditer(text):
        parts.append(re.escape(text[done : found.start()]))
        done, field = found.end(), found["field"]
        if field in named:
            parts.append(f"(?P={field})")
        elif field:
            named.add(field)
            choices = sorted((found["choices"] or "").split("|"), key=len, reverse=not lazy)
            parts.append(f"(?P<{field}>{'|'.join(map(re.escape, choices)) or f'[^/]+{lazy}'})")
        else:
            parts.append(_glob(found, lazy))
    return "".join([*parts, re.escape(text[done:])])


def _glob(found: re.Match[str], lazy: str) -> str:
    wildcard = found[0]
    if wildcard == "**/":
        return f"(?:[^/]+/)*{lazy}"
    if wildcard == "**" and found.end() == len(found.string):
        return ".+"
    if wildcard.startswith("["):
        members = "-".join(map(re.escape, wildcard[1:-1].removeprefix("!").split("-")))
        return f"[^/{members}]" if wildcard[1] == "!" else f"[{members}]"
    return "[^/]" if wildcard == "?" else f"[^/]*{lazy}"


def typed_field(spellings: list[str]) -> list[Any]:
    """Numbers if every file has one there and that makes no two alike, as it would 1.1 and 1.10."""
    if not all(map(_NUMBER.fullmatch, spellings)):
        return spellings
    numbers = list(map(number, spellings))
    return numbers if len(set(numbers)) == len(set(spellings)) else spellings
