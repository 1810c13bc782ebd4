"""English that more than one rule reads."""

import re

from findings.checks.evaluation import Bound
from findings.evidence.values import is_p_value

_P_VALUE = re.compile(r"\b[pq](?:[ -]values?)?(?: of| was| is)? ?=? ?$", re.IGNORECASE)


def ends_in_p(words: str) -> bool:
    return bool(_P_VALUE.search(words[-20:]))


def reports_p(bound: Bound) -> bool:
    return ends_in_p(bound.mention.before(20)) or is_p_value(bound.value.key)
