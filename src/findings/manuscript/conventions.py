"""How a workspace's papers write their numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from findings.record.statements import DecimalMark


@dataclass(eq=False)
class Conventions:
    names: list[str] = field(default_factory=list)
    """Words whose digits are no quantities."""
    decimal_comma: bool = False
    used: set[str] = field(default_factory=set)
    """The names that have been met. A version stores only these, since the list is not public."""

    @property
    def mark(self) -> DecimalMark:
        return "," if self.decimal_comma else "·"

    @cached_property
    def _by_words(self) -> dict[str, str]:
        # Digits alone would excuse themselves everywhere.
        return {" ".join(name.split()): name for name in self.names if any(map(str.isalpha, name))}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = (r"\s".join(map(re.escape, name.split())) for name in sorted(self._by_words, key=len, reverse=True))
        return re.compile(rf"(?<!\w)(?<!\d[.,·])(?:{'|'.join(names)})(?![\w%]|[.,·]\d|\s%)")

    def named(self, text: str) -> Iterator[range]:
        """Where the text has one of the names."""
        for found in self._pattern.finditer(text) if self._by_words else ():
            self.used.add(self._by_words[" ".join(found[0].split())])
            yield range(*found.span())
