"""Patterns that are compiled when first used. A command imports hundreds and needs few."""

import re
from typing import Any, cast

NOT_WITHIN_A_WORD = r"(?!\ |(?<=[A-Za-z])[a-z])"
"""Put before many alternatives of which none starts at a space or inside a word, it saves trying them there."""


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        # Kept on the instance, so that later uses cost what the pattern's own method does.
        setattr(self, name, found := getattr(re.compile(self.pattern, self._flags), name))
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use its methods; the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
