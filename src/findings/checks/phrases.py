"""English that more than one rule reads."""

import re
from functools import lru_cache

from findings.base.deferred import dataclass
from findings.base.patterns import NOT_WITHIN_A_WORD, lazy
from findings.evidence.printed import BOUND, OPPOSITES, relation_in
from findings.evidence.values import Value, is_p_value
from findings.manuscript.mentions import Mention

_SIGN = r"(?P<sign>[<≤>≥]=?|\\(?:[lg]eq?(?:slant)?|[lg]t|ll|gg)(?![a-z]))(?:\s|\\[,;! ]|~)*"
_RELATION = lazy(rf"{NOT_WITHIN_A_WORD}(?:{BOUND}(?:±\s?)?|(?<![-<>]){_SIGN})\Z", re.VERBOSE)
_RELATION_AFTER = lazy(
    r"(?: [^\s\d.,;]+)? (?:(?P<upper>or (?:less|lower|fewer|below)|at most)|or (?:more|higher|greater|above)|at least)"
    r"(?=[.,;)]|$)"
)
_P_VALUE = lazy(
    r"(?<![\w\\-])(?:[pq]|ps)(?:[ -]?val(?:ue)?s?|[_ ]?\{?(?:\\\w+\{)?(?:adj|fdr|corr|perm|holm|bonf|trend)\w*\}*"
    r"| for \w+)?\}?(?: of| was| is| were)?(?: all| well)? ?[=:]? ?\Z",
    re.IGNORECASE,
)
_HEADS_P = lazy(r"(?:(?:[Aa]dj\.?|[Aa]djusted|[Cc]orrected) )?(?:p|[pP](?:[ -]?values?|[ _]?adj\.?))|Sig\.|Pr\(.*\)")
_DENIED = lazy(r"(?:\b(?:not|never|no|none|neither|nor)|n[’']t)(?: (?!and |but )[\w-]+){0,5} \Z", re.IGNORECASE)
_ALSO_A_PREPOSITION = ("over", "under", "within")
_LEADS_TO_AN_AMOUNT = lazy(r"\b(?:was|were|is|are|just|well|slightly|of|by|to|at|in|stay\w*|remain\w*|agree\w*) \Z")
_GOES_UP = lazy(
    r"(?i)(?:\b(?:go(?:es|ing|ne)?|went|r[io]s[ei]\w*|c[ao]m[ei]\w*|br[io]\w+|back|add\w*|sum\w*|round\w*|scal\w+"
    r"|mov\w+|climb\w*|jump\w*|push\w*|led|lead\w*)(?: [a-z]+){0,2}|\d%?) \Z|-\Z"
)
_CHANGE = (
    r"fell|fall|rose|ris[ei]|gr[eo]w|shr[aiu]nk|drop|gain|los[est]|[di][en]creas|reduc|declin|improv|wors|cut|sav"
    r"|lower|higher|fewer|more|less|faster|slower|better|shorter|longer|smaller|larger|greater|above|below|behind|ahead"
)
_CHANGE_BEFORE = lazy(rf"\b(?:by|(?:{_CHANGE})\w*(?: of)?) (?:\w+ ){{0,2}}\Z", re.IGNORECASE)
_CHANGE_AFTER = lazy(rf"[ -]?(?:[^\s.,;]+ ){{0,2}}(?:{_CHANGE})", re.IGNORECASE)


@dataclass
class Relation:
    """What stands before a number and makes it a bound."""

    words: str
    sign: str
    is_in_words: bool
    is_denied: bool = False
    """An earlier "not" has turned it round."""

    @property
    def follows(self) -> bool:
        return self.words.startswith(" ")

    def with_number(self, text: str) -> str:
        return text + self.words if self.follows else self.words + text


def _relation_before(mention: Mention) -> re.Match[str] | None:
    return None if mention.printed.before else _relation_ending(mention.before(30))


@lru_cache(maxsize=64)
def _relation_ending(words: str) -> re.Match[str] | None:
    """Several rules ask this of each number."""
    return _RELATION.search(words)


def relation_before(mention: Mention) -> Relation | None:
    if not (found := _relation_before(mention)):
        return None
    if sign := found["sign"]:
        is_upper, is_strict = sign.lstrip("\\")[0] in "<≤l", sign in ("<", ">", r"\lt", r"\gt", r"\ll", r"\gg")
        return Relation(found[0], ("≥>", "≤<")[is_upper][is_strict], is_in_words=False)
    earlier, word, printed = mention.before(90).removesuffix(found[0]), found["bound"].lower(), mention.printed
    # "Over 12.1 years" and "under 3 conditions" are no bounds.
    is_amount = printed.shift or _LEADS_TO_AN_AMOUNT.search(earlier) or (word == "within" and printed.decimals)
    if word in _ALSO_A_PREPOSITION and not (is_amount or is_p(mention)):
        return None
    if word == "up to" and _GOES_UP.search(earlier):
        return None
    if _DENIED.search(earlier):
        return Relation(found[0], OPPOSITES[relation_in(found)], is_in_words=True, is_denied=True)
    return Relation(found[0], relation_in(found), is_in_words=True)


def relation_after(mention: Mention) -> Relation | None:
    """As in "0.81 or less"."""
    found = _RELATION_AFTER.match(mention.after(40))
    return found and Relation(found[0], "≤" if found["upper"] else "≥", is_in_words=True)


def gives_sign_in_words(mention: Mention) -> bool:
    return bool(_CHANGE_BEFORE.search(mention.before(60)) or _CHANGE_AFTER.match(mention.after(60)))


def is_zero_p(mention: Mention, value: Value | None) -> bool:
    """A bare p = 0 or p = 0.0 may be a setting, such as the rate of dropout."""
    printed = mention.printed
    if printed.size or printed.relation in (">", "≥") or mention.is_name:
        return False
    return is_p(mention, value) if printed.decimals > 1 else bool(value) and is_p(mention)


def is_p(mention: Mention, value: Value | None = None) -> bool:
    """Whether its words, its column or its value's key call it a p value."""
    if not 0 <= mention.printed.value <= 1:
        return False
    if value and is_p_value(value.key):
        return True
    passage, relation = mention.passage, _relation_before(mention)
    if passage.headings and not mention.start and _HEADS_P.fullmatch(passage.headings[-1].strip()):
        return True
    return bool(_P_VALUE.search(mention.before(70).removesuffix(relation[0] if relation else "")[-40:]))
