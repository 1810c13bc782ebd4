"""Words as they are compared: without letter case, typography, or the numbering of figures and citations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from unicodedata import normalize

from findings.base.patterns import lazy

NUMBER = "#"
SLOT = lazy(r"\{([1-9][0-9]{0,5})\}")

_TOKEN = lazy(
    rf"""(?P<slot>{SLOT.pattern})
    | (?P<numbering>\b(?i:tables?|fig(?:ure)?s?|sec(?:tion)?s?|eq(?:uation)?s?|appendix)\.?\s*[A-Z]?\d+(?:\.\d+)*[a-z]?
        | \[\d+(?:[-–,]\s*\d+)*\])
    | (?P<relation>[<>≤≥≈=]+) | \d+(?:[.,]\d+)* | [^\W\d_]+ | [%±+,;()\[\]]""",
    re.VERBOSE,
)
_INVISIBLE = dict.fromkeys(map(ord, "\xad\u200b\u2060\ufeff"))
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—−", "''\"\"-----")
JOINTS = frozenset(("from", "to", "than", "versus", "vs", "against", "%", "±"))
"""They say which of two numbers is which, though nothing of what a sentence is about."""
_PLAIN = JOINTS | frozenset(
    re.findall(
        r"\S+",
        """, ; ( ) [ ] = a an the this that these those it its s we our they their there here which who
        of in on at for by with as and or but while whereas when where also then thus hence therefore however moreover
        furthermore indeed notably finally additionally is are was were be been being has have had do does did
        about around roughly approximately nearly almost only just still even very
        reach reaches reached reaching achieve achieves achieved achieving attain attains attained obtain obtains
        obtained yield yields yielded yielding give gives gave giving get gets got show shows showed shown
        find finds found observe observed see saw use uses used using""",
    )
)


@dataclass(frozen=True)
class Wording:
    tokens: tuple[str, ...]
    """Words, marks and the digits of names, with NUMBER in place of each quantity."""
    capitalised: frozenset[str]
    slots: tuple[str, ...]
    """What stands between each pair of braces."""

    @cached_property
    def content(self) -> frozenset[str]:
        """The words that say what it is about."""
        return frozenset(token for token in self.tokens if token != NUMBER and token not in _PLAIN) | self.capitalised

    @cached_property
    def names(self) -> frozenset[str]:
        return self.capitalised | {token for token in self.content if token[0].isdigit()}


def _tokens(text: str) -> Iterator[re.Match[str]]:
    return (found for found in _TOKEN.finditer(normalize("NFC", text).translate(_INVISIBLE)) if not found["numbering"])


@lru_cache(maxsize=8192)
def wording_of(text: str) -> Wording:
    """Of text that has {1}, {2}, … where its numbers stand."""
    found = list(_tokens(text))
    tokens = tuple(NUMBER if token["slot"] else "=" if token["relation"] else token[0].casefold() for token in found)
    # Any first word has a capital, so there only a later one counts.
    inner = [token[0][1:] if at == 0 else token[0] for at, token in enumerate(found)]
    capitalised = frozenset(token for token, part in zip(tokens, inner, strict=True) if part != part.lower())
    return Wording(tokens, capitalised, tuple(token[0][1:-1] for token in found if token["slot"]))


@lru_cache(maxsize=8192)
def label_key(label: str) -> str:
    """A heading, as it is compared. Unlike in a sentence every mark counts, since BERT† is not BERT."""
    return "".join(normalize("NFKC", label).translate(_INVISIBLE).translate(_TYPOGRAPHY).split())
