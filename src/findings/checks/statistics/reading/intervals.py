"""Estimates with their intervals."""

import re
from collections.abc import Iterator
from decimal import Decimal

from findings.checks.statistics.reading.seen import NUMBER, PERCENT, UNSIGNED, Seen, printed_as
from findings.checks.statistics.reports import Estimate

LABEL = (
    r"(?:\d\d(?:\.\d)? ?% ?[- ]?)?(?:(?i:bootstrap(?:ped)?|Wilson|Wald|exact|BCa) )?"
    r"(?:C\.?I\.?s?|CrI|HDI|HPDI?|UI|(?i:(?:confidence|credible|uncertainty) intervals?)(?: [(\[]CI[)\]])?)"
    r"(?:_? ?\d\d ?%?(?=[ :=]*[(\[]|[:=]))?(?![^\W\d])"
)
ENDS = (
    rf"(?P<low>{NUMBER}(?:{PERCENT})?)(?: ?[;–—~] ?|, | to | ?- ?|(?<=\d)−| − |(?<![\d,]{{3}}),|,(?=[-−+]|\d*\.))"
    rf"(?P<high>{NUMBER}(?:{PERCENT})?)"
)
ESTIMATE = rf"(?<![\w.,^_/])(?<![\w%][-–])(?P<value>{NUMBER}(?:{PERCENT})?)"

_UNIT = r"(?:[ -]?(?!to |and |of |in |at |with )[^\W\d][\w/^²]{0,11}(?: (?:points?|higher|lower|more|less))?)?\*{0,3}"
_ERROR = rf"(?: ?± ?{UNSIGNED}|[,;]? \(?(?:SE|SEM|SD) ?[=:]? ?{UNSIGNED}\)?)?"
_LABELLED = re.compile(
    rf"{ESTIMATE}{_ERROR}{_UNIT}(?:[,;] ?| ?[(\[]| with an? | )(?:{LABEL})(?:[ ,:=]| of | from )*[(\[]? ?{ENDS}(?!,\d)"
)
_MEDIAN = re.compile(
    rf"\b[Mm]edian\b[^\d.;()]{{0,40}}{ESTIMATE}{_UNIT}(?:[,;] | ?[(\[])"
    rf"(?:IQR|(?:interquartile )?range(?: \[IQR\])?)[ ,:=]*[(\[]?{ENDS}(?!,\d)"
)
_BARE = re.compile(rf"{ESTIMATE}\*{{0,3}} ?_?[(\[] ?{ENDS} ?[)\]]")
_IS_INTERVAL = re.compile(LABEL)
# The interval that follows one of these is of something else.
_NO_ESTIMATE = re.compile(
    r"(?:(?<![\w/])(?:[pPqnNkztFQWU]|p[- ]value|SE|SEM|SD|df|BF_?\d*|[IτRχ]\^?[2²]|Table|Fig\.|Figure)"
    r"|[)\]]) ?[=:]? ?\Z"
    r"|(?:[<>≤≥±]|\bvs\.?|\bversus|\bcompared (?:with|to)|\d%? to|\d%? and|\d%? of) ?\Z"
)
_GIVES_SIGN = re.compile(r"[=:] ?\Z")
_OTHER_NUMBER = re.compile(rf"(?<![\w.,^_])(?<!\b[pPnN] [=<>] )(?<!\b[pPnN][=<>]){NUMBER}(?! ?% ?(?:C|conf))")


def estimates_in(seen: Seen) -> Iterator[Estimate]:
    has_label = _IS_INTERVAL.search(seen.text)
    labelled = [*(_LABELLED.finditer(seen.text) if has_label else ()), *_MEDIAN.finditer(seen.text)]
    bare = [found for found in _BARE.finditer(seen.text) if "." in found["low"] and "." in found["high"]]
    unclaimed = list(seen.text) if labelled or bare else []
    for found in labelled + bare:
        unclaimed[found.start("value") : found.end()] = " " * (found.end() - found.start("value"))
    for found in labelled + bare:
        at = found.start("value")
        before = seen.before(at)
        if _NO_ESTIMATE.search(before[-20:]) or not (estimate := estimate_of(seen, found, seen, found)):
            continue
        estimate.context = before + seen.after(at)
        if not _GIVES_SIGN.search(before[-3:]):
            estimate.may_lack_sign = estimate.value.printed.sign == ""
            estimate.others = _numbers("".join(unclaimed[at - len(before) : at]))
        if found.re is _BARE:
            estimate.is_sure, estimate.column = bool(_IS_INTERVAL.search(before)), "prose"
        yield estimate


def estimate_of(seen: Seen, found: re.Match[str], seen_ends: Seen, ends: re.Match[str]) -> Estimate | None:
    value, low, high = seen.reported(found, "value"), seen_ends.reported(ends, "low"), seen_ends.reported(ends, "high")
    return Estimate(value, low, high, context="") if value and low and high else None


def _numbers(words: str) -> list[Decimal]:
    found = (printed_as(match[0]) for match in _OTHER_NUMBER.finditer(words))
    return [printed.size for printed in found if printed]
