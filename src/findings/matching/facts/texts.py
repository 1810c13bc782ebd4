"""Numbers that a result keeps inside text."""

import re
from functools import lru_cache

from findings.evidence.cell_text import cell_numbers
from findings.evidence.functions import Number
from findings.evidence.values import Inequality

_LONGEST = 300
_MOST_NUMBERS = 12
_NUMERIC = re.compile(
    r"[-−+<>≤≥~$€£\[( ]*\.?\d[\d.,e-]*(?:%|\s*[(\[±*/]|,\s|\s[-–]\s|\sto\s|\s?\w{0,3}$)|.{0,24}[=<:] ?[-−]?\.?\d"
)
_NO_RESULT = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d|://|^\S*[/\\]\S*[A-Za-z]\S*$|^[A-Za-z][^\s=<:]*$|^[{\[]\s*[\"']")


def looks_numeric(text: str) -> bool:
    return bool(_NUMERIC.match(text)) and not _NO_RESULT.search(text[:_LONGEST])


@lru_cache(maxsize=16_384)
def quoted_numbers(text: str) -> list[Number | Inequality]:
    """Dates, paths, identifiers and long passages have none."""
    if len(text) > _LONGEST or not re.search(r"\d", text) or _NO_RESULT.search(text):
        return []
    return list(cell_numbers(text)[:_MOST_NUMBERS])
