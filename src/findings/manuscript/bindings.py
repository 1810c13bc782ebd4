"""What the author says that a passage's numbers and words rest on. Nothing is evaluated here."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from findings.evidence.printed import in_digits
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Mark, Passage
from findings.manuscript.text import Range

_REACH = 80


@dataclass(eq=False)
class Binding:
    kind: Literal["value", "assertion", "from", "given"]
    argument: str
    """An expression, where the numbers are from, or what a constant is."""
    words: str
    range: Range
    mentions: list[Mention] = field(default_factory=list)
    mark: Mark | None = None
    entry: str = ""
    """With no mark: the file and line that say it."""


class Given:
    """The design constants that a paper declares, each as its text has it."""

    def __init__(self, declared: dict[str, str]) -> None:
        self.declared = declared

    @cached_property
    def _patterns(self) -> list[tuple[re.Pattern[str], str]]:
        def pattern(key: str) -> re.Pattern[str]:
            words = (re.escape(word).replace("−", "[-−]") for word in re.split(r"(?<=\w)-|\s+", key.strip()))
            return re.compile(r"(?<![\w.,−])" + r"[\s-]?".join(words) + r"(?![\w%]|[.,]\d| %| per ?cent)")

        return [(pattern(key), self.declared[key]) for key in sorted(self.declared, key=len, reverse=True)]

    def meaning(self, mention: Mention) -> str | None:
        """What the author declared this number to be, if the words around it are one of the constants."""
        start, end = mention.start + len(mention.printed.before), mention.end - len(mention.printed.after)
        for pattern, meaning in self._patterns:
            for match in pattern.finditer(mention.passage.text.value, max(0, start - _REACH), mention.end + _REACH):
                if match.start() <= start and match.end() >= end:
                    return meaning
        return None

    def has(self, size: object) -> bool:
        return any(printed.value == size for key in self.declared for printed in in_digits(key))


def bindings_in(passage: Passage, mentions: list[Mention], given: Given) -> list[Binding]:
    """Those of its spans, and of the declared constants. A number has at most one: the innermost."""
    text, spans = passage.text.value, dict[Mark | None, Binding]()
    for mark, _ in passage.walk():
        if mark.kind in ("value", "assertion", "from"):
            spans[mark] = Binding(mark.kind, mark.argument, text[mark.start : mark.end], mark.range, mark=mark)
    declared = []
    for mention in mentions:
        span = next((mark for mark in reversed(mention.within) if mark.kind in ("value", "from", "given")), None)
        if span in spans:
            spans[span].mentions.append(mention)
        elif not mention.is_name and (meaning := span.argument if span else given.meaning(mention)) is not None:
            declared.append(Binding("given", meaning, mention.printed.text, mention.range, [mention]))
    return [*spans.values(), *declared]
