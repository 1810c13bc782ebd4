"""Counts with their percentages."""

import re
from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.statistics.reading.seen import COUNT, PERCENT, Seen
from findings.checks.statistics.reports import Share
from findings.manuscript.counting import LINKING_WORDS

_STARTS = r"(?<![\w.,/^_+−±<>≤≥~≈–-])(?<![<>≤≥~≈±] )"
PART = rf"{_STARTS}(?P<part>{COUNT})"
WHOLE = rf"(?P<whole>{COUNT})(?![/–-]\d)"
SIZE = r"(?P<percent>\d{1,3}(?:\.\d{1,6}|,\d\d?)?)"
OF = r"(?: ?/ ?| (?:out )?of (?:the |all )?)"

_SHARE = rf"{SIZE}{PERCENT}"
_NOUN = r"(?: (?:[a-z-]+ )??(?:[a-z-]+s|people|children|women|men|mice))?"
_CLOSES = r"(?=[)\]]|[,;] )(?!, \d+(?:\.\d+)?%[)\]])"
_FORMS = [
    lazy(form)
    for form in (
        rf"{PART}{_NOUN}{OF}{WHOLE}{_NOUN} ?[(\[]{_SHARE}{_CLOSES}",
        rf"{PART} ?/ ?{WHOLE} ?= ?{_SHARE}",
        rf"[(\[](?:[nN] ?= ?)?{PART}{OF}{WHOLE}{_NOUN}[,;:] {_SHARE}{_CLOSES}",
        rf"{PART}{_NOUN} ?[(\[]{_SHARE}[)\]] (?:out )?of (?:the |all )?{WHOLE}(?! ?%|-)",
        rf"{_STARTS}{_SHARE}(?: of [a-z-]+s)? ?[(\[](?:[nN] ?= ?)?{PART}{OF}{WHOLE}{_NOUN}(?=[)\]]|[,;] (?!\d+ ?/))",
        rf"\b[Oo]f (?:the |these |all )?{WHOLE}(?: [a-z-]+){{1,4}}, {PART} ?[(\[]{_SHARE}[)\]](?! (?:out )?of)",
        rf"[(\[]{_SHARE}[,;] (?:[nN] ?= ?)?{PART}{OF}{WHOLE}(?=[)\]])",
    )
]
# Then the percentage is a change or a rough figure, or the count is only the last of several.
_OTHERWISE = lazy(
    r"(?i)(?:\b(?:by|about|around|roughly|approximately|nearly|almost|over|under|than|least|most|top)"
    r"|\d (?:and|or|to|\+)) \Z"
)
_CHANGE = lazy(r"\d (?:to|→|vs\.?|versus) \Z")
_COMPARES = lazy(r"[)\]] (?:higher|lower|more|less|fewer|better|worse|faster|slower)\b")
_LABEL = lazy(
    r"(?i)\b(?:(?:grade|stage|phase|type|class|level|day|week|cycle|round|step|epoch|layer|rank|item|dose|score|rating)s?"
    r"(?: of)?|acuity(?: was| of)?|rated|ranked|ECOG|HPV|split) \Z"
)
_REPEATS = lazy(r"seeds|runs|folds|epochs|layers|shots")
_PAST_VERB = lazy(r"[a-z]{2}ed \Z")
_FEW = 5
_YEARS = range(1900, 2100)


def shares_in(seen: Seen) -> Iterator[Share]:
    for match in (match for form in _FORMS for match in form.finditer(seen.text)):
        before = seen.before(match.start())[-20:]
        if _OTHERWISE.search(before) or not (share := share_of(seen, match, seen, match)):
            continue
        share.context = seen.sentence(match.start())
        is_change = _CHANGE.search(before) or _COMPARES.match(seen.text, match.end())
        if is_change or _is_no_count(share, match, before):
            share.is_sure, share.column = False, "loose"
        share.may_be_a_name = _is_bare(match) and not _leads_to_counts(before)
        yield share


def _is_bare(match: re.Match[str]) -> bool:
    return not re.search("[a-z=]", match[0])


def _leads_to_counts(before: str) -> bool:
    word = re.search(r"([^\W\d]+) \Z", before)
    return not word or word[1].lower() in LINKING_WORDS - {"a", "an", "the"} or bool(_PAST_VERB.search(before))


def _is_no_count(share: Share, match: re.Match[str], before: str) -> bool:
    """As in "grade 3/4 (12%)" and "85.2% (3/5 seeds)"."""
    part, whole = share.part.size, share.whole.size
    is_few = whole <= _FEW and not _PAST_VERB.search(before)
    is_pair = _is_bare(match) and whole == part + 1 and (is_few or int(part) in _YEARS)
    is_score = match.start("percent") < match.start("part") and (_REPEATS.search(match[0]) or whole <= _FEW)
    return bool(is_pair or is_score or _LABEL.search(before))


def share_of(seen: Seen, found: re.Match[str], seen_whole: Seen, total: re.Match[str]) -> Share | None:
    part, percent = seen.reported(found, "part"), seen.reported(found, "percent")
    whole = seen_whole.reported(total, "whole")
    return Share(part, whole, percent) if part and whole and percent else None
