"""English that more than one rule reads."""

import re

from findings.checks.evaluation import Bound
from findings.evidence.values import is_p_value
from findings.manuscript.mentions import Mention

_P_VALUE = re.compile(r"\b[pq](?:[ -]values?)?(?: of| was| is)? ?=? ?$", re.IGNORECASE)
_CHANGE = (
    r"fell|fall|rose|ris[ei]|gr[eo]w|shr[aiu]nk|drop|gain|los[est]|[di][en]creas|reduc|declin|improv|wors|cut|sav"
    r"|lower|higher|fewer|more|less|faster|slower|better|shorter|longer|smaller|larger|greater|above|below|behind|ahead"
)
_CHANGE_BEFORE = re.compile(rf"\b(?:by|(?:{_CHANGE})\w*(?: of)?) (?:\w+ ){{0,2}}\Z", re.IGNORECASE)
_CHANGE_AFTER = re.compile(rf"[ -]?(?:[^\s.,;]+ ){{0,2}}(?:{_CHANGE})", re.IGNORECASE)


def gives_sign_in_words(mention: Mention) -> bool:
    return bool(_CHANGE_BEFORE.search(mention.before(60)) or _CHANGE_AFTER.match(mention.after(60)))


def ends_in_p(words: str) -> bool:
    return bool(_P_VALUE.search(words[-20:]))


def reports_p(bound: Bound) -> bool:
    return ends_in_p(bound.mention.before(20)) or is_p_value(bound.value.key)
