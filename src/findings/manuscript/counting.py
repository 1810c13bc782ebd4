"""Whether the words after a number say what it counts, and whether four digits are a year."""

import re

from findings.base.patterns import lazy
from findings.evidence.printed import Printed

UNIT = lazy(
    r"(?:[nµμumckKMGT]?(?:s|m|g|l|L|Hz|B|iB|b|W|V|J|Pa|mol|M|bp)|[µμum]S|x|X|k|K|h|hrs?|min|sec|d|yrs?|ft|lbs?|dB|fps|pp"
    r"|px|IU|AU|C|F|k?cal|rpm|pp[mb]|mmHg|[kMG]?eV|k?Da)\b"
)
COUNTED_OFTEN = "patients|participants|people|cases|controls|subjects|respondents|samples|women|men|children|deaths"
LINKING_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the and or but nor of in on at to for from by with as is are was were be been has have had that which
        who when while than then into onto over under between among after before since until during we they it he she
        this these those its their our his her not only also thus versus vs plus minus across onwards if so
        respectively whereas""",
    )
)
_WORD = lazy(r"[ -]?([^\W\d]+(?:-[^\W\d]+)*)")
_PLURAL = lazy(
    r"[\w-]*(?:[^\Wsui]s|[A-Z]s)|[\w-]*?(?:people|children|men|mice|fish|sheep|cattle|staff|ae|nuclei|loci|taxa)"
)
_VERBS = lazy(r"(?:show|report|describe|suggest|argue|find|give|propose|use|provide|introduce|present|note)s")
_MOST_MODIFIERS = 3

_YEAR = lazy(r"(?:1[5-9]|20)\d\d")
_RECENT = range(1900, 2040)
_SAYS_WHEN = lazy(
    r"(?:\b(?:since|until|till|during|circa|early|late|mid|spring|summer|autumn|fall|winter|years?|born|dated|as of)"
    r"|©|\bal\.,?|\bc\.)[ -]$",
    re.IGNORECASE,
)
_MAY_SAY_WHEN = lazy(r"\b(?:in|by|before|after|through|around|from|to|between|the) $", re.IGNORECASE)
_OPENS_WITH_IN = lazy(r"(?:^|[.,;:] |\b(?:that|and|but|when) )[Ii]n $")
_DETERMINER = lazy(r"\b(?:the|by|our|their|its|his|her|a) $", re.IGNORECASE)
_AFTER_AN_AUTHOR = lazy(
    r"\b(?!(?:Only|All|About|Of|And|With|Total|Some|A|Then|In|At|For|On|Among|From)\b)[A-Z][\w’']*[.,]? ?[(\[]?$|\d \($"
)
_ANOTHER_YEAR = lazy(r"\b(?:1[5-9]|20)\d\d(?:,? (?:and|or|to|through)|[,;]) $")
_SAYS_HOW_MANY = lazy(
    r"(?:[=≈±]|\b(?:was|were|totall?(?:ing|ed)|reached|scored|(?:[Tt]otal|[Nn]|[Cc]ount|[Ss]ize):|(?<=\d )(?:out )?of"
    r"|(?:mean|median|average|total|sum|count|sample|size|score|length|maximum|minimum|rating|Elo|[Nn]) of"
    r"|(?i:recruit|enroll?|includ|exclud|sampl|screen|randomi[sz]|analy[sz]|retain|treat|survey|compris|contain|number"
    r"|us|collect|test|observ|count|identifi|assign|invit|detect|annotat|averag|yield)ed:?|leaving"
    r"|is|are|ha[sd]|have|ran|lost|costs?|(?:rose|fell|grew|[di][en]creased|dropped|climbed) to)) ?$"
)
_IS_A_DATE = lazy(
    r"(?i)\b(?:year|date|deadline|wave|period|season|era|edition|version|onset|start|end|baseline|it)s?"
    r"(?: (?:of|for)(?: [\w-]+){1,3})? (?:is|are|was|were|used) $"
)
_OFTEN = lazy(rf"(?i)\b(?:{COUNTED_OFTEN})\b")
_MEASURES = lazy(
    r" ?°| (?:USD|EUR|GBP|(?:fe)?male|personnel|of each|in all|in total|on average)\b"
    r"|-(?:word|step|token|item|sample|patient|person|fold|dimensional|bp|m)\b"
    rf"| [A-Z]+-\d+ (?:{COUNTED_OFTEN})\b"
)
_ENDS_A_PERIOD = lazy(r"(?i)\b(?:between|from) (?:19|20)\d\d (?:and|to) $")
_PART_OF_A_WHOLE = lazy(r" (?:out )?of (?:the )?(?:\d|them|these|those|whom|which)| ?±| \(\d+(?:\.\d+)? ?%| ?/ ?\d{3,}")
_OF_ITS_YEAR = ("dollars", "euros", "pounds", "prices", "terms", "levels", "elections", "guidelines")
_HEADS_YEARS = lazy(
    r"year|yr\b|date|born|birth|since|start|end\b|from\b|until|period|wave|cycle|season|publi|releas|found|vintage"
    r"|edition|version|ref|source|study|cohort|año|jahr|ann[ée]e?\b|anno",
    re.IGNORECASE,
)
_HEADS_COUNTS = lazy(r"\b(?:n|no\.|number|size|count|total|length|\w+s)(?!\w)|#", re.IGNORECASE)


def counted_in(right: str) -> re.Match[str] | None:
    """The plural or the unit after a number, as in "1650 healthy volunteers"."""
    at = 0
    for modifiers in range(_MOST_MODIFIERS + 1):
        if not (word := _WORD.match(right, at)) or word[1].lower() in LINKING_WORDS or _VERBS.fullmatch(word[1]):
            return None
        is_plural = (_PLURAL.fullmatch(word[1]) and not word[1].istitle()) or _OFTEN.fullmatch(word[1])
        if is_plural or (not modifiers and UNIT.fullmatch(word[1])):
            return word
        at = word.end()
    return None


def could_be_year(printed: Printed) -> bool:
    return bool(_YEAR.fullmatch(printed.text.removeprefix(printed.before * printed.hedged)))


def is_year(printed: Printed, left: str, right: str) -> bool:
    """A recent one is a year unless it counts something. Any other needs words that say so."""
    if not could_be_year(printed) or _PART_OF_A_WHOLE.match(right):
        return False
    if _SAYS_HOW_MANY.search(left) and not _IS_A_DATE.search(left):
        return False
    if re.search(rf"(?i)\b(?:{COUNTED_OFTEN}) \($", left):
        return False
    if _SAYS_WHEN.search(left):
        return True
    is_recent, is_round = int(printed.size) in _RECENT, printed.digits.endswith("00")
    is_cited = bool(_AFTER_AN_AUTHOR.search(left))
    if _MEASURES.match(right) and not is_cited and not _OPENS_WITH_IN.search(left):
        return False
    if counted := counted_in(right):
        # "In 2019 researchers found", "the 2020 results" and "NHANES 2018 cycles"; not "in 1987 patients, it fell".
        acts = re.match(
            r" (?:[a-z]+ed|w(?:as|ere)|had|found|began|saw|took|made|rose|fell|grew)\b", right[counted.end() :]
        )
        is_often = _OFTEN.fullmatch(counted[1])
        has_subject = (_OPENS_WITH_IN.search(left) and (acts or (counted.start() and not is_often))) or (
            acts and not is_often and _ENDS_A_PERIOD.search(left)
        )
        is_of_a_year = not is_often and (_DETERMINER.search(left) or (is_cited and re.search(r"[^\W\d] $", left)))
        return counted[1] in _OF_ITS_YEAR or (is_recent and not is_round and bool(has_subject or is_of_a_year))
    starts_a_clause = re.search(r"(?:^|[.;] |\b[a-z]+, |\b(?:and|only|which|whom) )$", left)
    if starts_a_clause and re.match(r" (?:[a-z]+ed|were|had)\b", right):
        return False
    return is_recent or is_cited or bool(_MAY_SAY_WHEN.search(left) or _ANOTHER_YEAR.search(left))


def is_year_in_cell(printed: Printed, headings: list[str], *, heads_others: bool) -> bool:
    """In a cell with no words, only its place can say that it is one."""
    if any(map(_HEADS_YEARS.search, headings)) and not (headings and _HEADS_COUNTS.fullmatch(headings[-1])):
        return could_be_year(printed)
    is_label = heads_others and not any(map(_HEADS_COUNTS.search, headings[-1:]))
    return is_label and could_be_year(printed) and int(printed.size) in _RECENT
