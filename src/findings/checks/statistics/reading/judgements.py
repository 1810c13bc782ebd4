"""Results that are called significant or not, each with the p value that is given for it."""

import re
from collections.abc import Iterator

from findings.checks.statistics.reading.seen import Seen
from findings.checks.statistics.reading.statistic import P_VALUE
from findings.checks.statistics.reports import Judgement

_WORD = re.compile(r"(?i)\b(?P<opposite>non-? ?|in)?significant(?:ly)?\b")
_P = re.compile(P_VALUE)
_DENIED = re.compile(r"(?i)(?:\bnot|\bno|n['’]t)(?: differ)?(?: statistically)? \Z")
_UNSURE = re.compile(
    r"(?i)\b(?:no|not|non|none|neither|nor|never|nothing|without|cannot|lack\w*|absen\w+|fail\w*|unable|hardly|barely"
    r"|marginal\w*|borderline|near(?:ly)?|almost|approach\w*|trend\w*|tenden\w+|weakly|close|short|quasi|potentially"
    r"|whether|if|would|could|might|may|should|expect\w*|predicted that|hypothesi[sz]\w+|despite|although|though"
    r"|consider\w*|deem\w*|regard\w*|defin\w+|threshold|criteri\w+|retain\w*|remov\w+|exclud\w+|previous\w*|initially"
    r"|(?:clinical|practical|biological|economical|theoretical|substantive)ly|less|least|most|more|few)\b|n['’]t\b"
)
_TURNS = re.compile(
    r"(?i)\b(?:but|while|whereas|except\w*|however|yet|unlike|only|until|before|after|when|once|unless|rather|versus|vs"
    r"|other|similar\w*|same|comparable|unchanged|equal\w*|equivalent|regardless|irrespective|independent(?:ly)? of"
    r"|disappear\w*|vanish\w*|attenuat\w+|lost|became|interaction p|heterogeneity|normality|Shapiro|Levene|Egger)\b"
)
_CLAUSE = re.compile(r"(?i)[;:] |, (?:but|while|whereas|and) ")
_STATISTICS = re.compile(r"(?:[(\[]|[,;:] (?=\S{1,12} ?[(\[=<>]|\Z))")
_WORDS = re.compile(r"[a-z]{3,} [a-z]{2,}")
_NEW_SUBJECT = re.compile(r"(?i)[,;:—]|\b(?:and|or|which|that|was|were|is|are|with an?)\b")
_FARTHEST = 160


def judgements_in(seen: Seen) -> Iterator[Judgement]:
    for word in _WORD.finditer(seen.text):
        after = seen.after(word.end() - 1)[1:]
        found = _P.search(seen.text, word.end(), word.end() + len(after))
        if not found or len(between := seen.text[word.end() : found.start()]) > _FARTHEST:
            continue
        clause = _CLAUSE.split(seen.before(word.start()))[-1]
        denial = _DENIED.search(clause)
        if (denial and word["opposite"]) or _UNSURE.search(clause[: denial.start() if denial else None] + between):
            continue
        opens = _STATISTICS.search(between)
        subject, statistics = (between[: opens.start()], between[opens.start() :]) if opens else (between, "")
        is_closed = statistics.count(")") + statistics.count("]") >= statistics.count("(") + statistics.count("[")
        if _TURNS.search(between) or _WORD.search(between) or _NEW_SUBJECT.search(subject) or _WORDS.search(statistics):
            continue
        rest = re.split(r"[)\]]", seen.text[found.end() : word.end() + len(after)])[0]
        if (statistics.startswith(("(", "[")) and is_closed) or (_P.search(rest) and _is_list(rest)):
            continue
        if (p := seen.reported(found, "p", found["p_relation"])) and 0 <= p.size <= 1:
            is_sure = not _UNSURE.search(rest) and not _TURNS.search(rest)
            yield Judgement(not (denial or word["opposite"]), p, context=seen.sentence(word.start()), is_sure=is_sure)


def _is_list(rest: str) -> bool:
    """Whether more p values follow for the same words, and not for a clause of their own."""
    return not _TURNS.search(rest) and not _WORD.search(rest)
