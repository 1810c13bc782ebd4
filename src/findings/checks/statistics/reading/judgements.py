"""Results that are called significant or not, each with the p value that is given for it.

The word has many other uses, so only the usual ways of reporting a result are read, and only in a plain sentence.
"""

import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.statistics.reading.seen import Seen
from findings.checks.statistics.reading.statistic import P_VALUE
from findings.checks.statistics.reports import SignificanceClaim

_HOW = r"(?:(?:also|again|all|both|still|statistically|highly|very|strongly|indeed) ){0,3}"
_IS = r"(?:was|were|is|are|remain(?:s|ed)?|proved|(?:found|shown) to be)"
_SHOWS = r"(?:was|were|is|are|found|observed|showed|shows?|reveal(?:s|ed)?|yielded|indicated|had|produced|led to)"
_FINDING = (
    r"(?:effect|difference|interaction|association|correlation|relationship|increase|decrease|reduction|improvement"
    r"|change|decline|gain|benefit|predictor)s?\b"
)
_CLAIM = lazy(
    rf"(?i)\b(?:{_IS}(?P<not> not|n['’]t)? {_HOW}(?P<non>non-? ?|in)?significant\b(?= ?[(\[,:]| (?:in|for|at|between) )"
    rf"|(?:{_SHOWS} {_HOW}(?:an? |(?P<no>no ))?|(?<!\w )an? ){_HOW}significant (?:[\w-]+ ){{0,2}}?{_FINDING}"
    rf"|(?P<not_so>not (?:differ )?)?{_HOW}(?<!-)significantly\b(?! (?:alike|well))"
    rf"|(?P<not_reach>not )?reach(?:ed)? (?:statistical )?significance\b)"
)
_DENIALS = ("not", "non", "no", "not_so", "not_reach")
_UNSURE = lazy(
    r"(?i)\b(?:no|not|non|none|neither|nor|never|nothing|without|cannot|lack\w*|absen\w+|fail\w*|unable|hardly|barely"
    r"|marginal\w*|borderline|near(?:ly)?|almost|approach(?:ed|ing)|trend\w*|tend\w+|weakly|close to|potentially"
    r"|whether|if|would|could|might|may|should|expect\w*|predicted that|hypothesi[sz]\w+|despite|unlikely|too"
    r"|underpowered|threshold|criteri\w+|retain\w*|remov\w+|exclud\w+|ruled|previous\w*|initially|otherwise"
    r"|(?:clinical|practical|biological|economical|theoretical|substantive)ly|both (?:groups|arms)|few)\b|n['’]t\b"
)
_TURNS = lazy(
    r"(?i)\b(?:but|while|whereas|except\w*|however|yet|unlike|until|before|when|once|unless|rather|a?l?though"
    r"|similar\w*|same|comparable|unchanged|equal\w*|equivalent|regardless|irrespective|independent(?:ly)? of"
    r"|disappear\w*|vanish\w*|attenuat\w+|weaken\w+|lost|became|heterogeneity|normality|significan\w+)\b"
)
_CLAUSE = lazy(r"(?i); |\b(?:but|while|whereas) ")
_BRACKETED = lazy(r" ?[(\[][^()\[\]]*[)\]]")
_PAIR = lazy(r"\bbetween (?:[\w-]+ ){1,4}and |\bwas (?:found|observed|seen)\b")
_NUMBERS_START = lazy(r"[(\[]|[,;:] (?=\S{1,12} ?[=<>]|\Z)")
_NEW_SUBJECT = lazy(r"(?i)[,;:—]|\b(?:and|or|which|that|was|were|is|are|with an?)\b")
# Words or symbols by which the p is that of another test.
_OTHER_TEST = lazy(r"(?i:[a-z]{3,} [a-z]{2,})|(?<![,;(\[:])(?<!\ball)(?<!\bboth)(?<!sted) \Z|\b(?:Q|[Iτ]\^?[2²])")
_P = lazy(P_VALUE)
_FARTHEST = 200


def judgements_in(seen: Seen) -> Iterator[SignificanceClaim]:
    for claim in _CLAIM.finditer(seen.text):
        end = claim.end() - 1 + len(seen.after(claim.end() - 1))
        found = _P.search(seen.text, claim.end(), end)
        if not found or not _leads_to_its_p(seen.text[claim.end() : found.start()]):
            continue
        denials = sum(bool(claim[name]) for name in _DENIALS)
        rest = re.split(r"[)\]]", seen.text[found.end() : end])[0]
        if denials > 1 or _UNSURE.search(_CLAUSE.split(seen.before(claim.start()))[-1] + f" {rest}"):
            continue
        # Of several p values for the same words, some may be for the exceptions.
        is_one_of_several = _P.search(rest) and not _TURNS.search(rest)
        if not is_one_of_several and (p := seen.reported(found, "p", found["p_relation"])) and 0 <= p.size <= 1:
            yield SignificanceClaim(not denials, p, context=seen.sentence(claim.start()))


def _leads_to_its_p(between: str) -> bool:
    if len(between) > _FARTHEST or _UNSURE.search(between) or _TURNS.search(between):
        return False
    between = _BRACKETED.sub("", between)
    start = opens.start() if (opens := _NUMBERS_START.search(between)) else len(between)
    return (
        bool(opens)
        and not _NEW_SUBJECT.search(_PAIR.sub("", between[:start]))
        and not _OTHER_TEST.search(between[start:])
    )
