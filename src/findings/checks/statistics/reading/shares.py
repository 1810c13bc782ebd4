"""Counts with their percentages."""

import re
from collections.abc import Iterator

from findings.checks.statistics.reading.seen import COUNT, PERCENT, Seen
from findings.checks.statistics.reports import Share

_STARTS = r"(?<![\w.,/^_+−±<>≤≥~≈–-])(?<![<>≤≥~≈±] )"
PART = rf"{_STARTS}(?P<part>{COUNT})"
WHOLE = rf"(?P<whole>{COUNT})(?![/–-]\d)"
SIZE = r"(?P<percent>\d{1,3}(?:\.\d{1,6}|,\d\d?)?)"
OF = r"(?: ?/ ?| (?:out )?of (?:the |all )?)"

_SHARE = rf"{SIZE}{PERCENT}"
_NOUN = r"(?: (?:[a-z-]+ )??(?:[a-z-]+s|people|children|women|men|mice))?"
_CLOSES = r"(?=[)\]]|[,;] )(?!, \d+(?:\.\d+)?%[)\]])"
_FORMS = [
    re.compile(form)
    for form in (
        rf"{PART}{_NOUN}{OF}{WHOLE}{_NOUN} ?[(\[]{_SHARE}{_CLOSES}",
        rf"{PART} ?/ ?{WHOLE} ?= ?{_SHARE}",
        rf"[(\[](?:[nN] ?= ?)?{PART}{OF}{WHOLE}{_NOUN}[,;:] {_SHARE}{_CLOSES}",
        rf"{PART}{_NOUN} ?[(\[]{_SHARE}[)\]] (?:out )?of (?:the |all )?{WHOLE}(?! ?%|-)",
        rf"{_STARTS}{_SHARE}(?: of [a-z-]+s)? ?[(\[](?:[nN] ?= ?)?{PART}{OF}{WHOLE}{_NOUN}(?=[)\]]|[,;] (?!\d+ ?/))",
        rf"[(\[]{_SHARE}[,;] (?:[nN] ?= ?)?{PART}{OF}{WHOLE}(?=[)\]])",
    )
]
# Then the percentage is a change or a rough figure, or the count is only the last of several.
_OTHERWISE = re.compile(
    r"(?i)(?:\b(?:by|about|around|roughly|approximately|nearly|almost|over|under|than|least|most|top)"
    r"|\d (?:and|or|to|\+)) \Z"
)
_CHANGE = re.compile(r"(?:\bto|→|\bvs\.?|\bversus) \Z")


def shares_in(seen: Seen) -> Iterator[Share]:
    for match in (match for form in _FORMS for match in form.finditer(seen.text)):
        before = seen.before(match.start())[-20:]
        if not _OTHERWISE.search(before) and (share := share_of(seen, match, seen, match)):
            share.context = seen.sentence(match.start())
            if _CHANGE.search(before) and not re.search(r"%[)\]]|\d[)\]]", before):
                share.is_sure, share.column = False, "changes"
            yield share


def share_of(seen: Seen, found: re.Match[str], seen_whole: Seen, total: re.Match[str]) -> Share | None:
    part, percent = seen.reported(found, "part"), seen.reported(found, "percent")
    whole = seen_whole.reported(total, "whole")
    return Share(part, whole, percent) if part and whole and percent else None
