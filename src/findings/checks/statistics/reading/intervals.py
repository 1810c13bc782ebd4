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
ESTIMATE = rf"(?<![\w.,^_/])(?<![\w%][-–])(?!\d\d(?:\.\d)? ?%[ -]?{LABEL})(?P<value>{NUMBER}(?:{PERCENT})?)"

_UNIT = r"(?:[ -]?(?!to |and |of |in |at |with )[^\W\d][\w/^²]{0,11}(?: (?:points?|higher|lower|more|less))?)?\*{0,3}"
_ASIDE = rf"(?:[,;] | ?\()(?:SEM?|SD|[ptzZ]|P|t ?\([\d.]+\)) ?[=:<>]? ?{NUMBER}\)?"
# The interval that follows one of these is of something else.
_NO_ESTIMATE = "".join(
    rf"(?<!{name}{sign})"
    for name in (
        r"\b[pPqnNkzZtFQWU]",
        r"\bS[ED]",
        r"\bSEM",
        r"\bdf",
        r"\bp.value",
        r"[IτRχ][2²]",
        r"[IτRχ]\^2",
        r"[)\]]",
    )
    for sign in (" ", "=", " = ", ": ")
)
_LABELLED = re.compile(
    rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}(?: ?± ?{UNSIGNED})?{_UNIT}(?P<asides>(?:{_ASIDE}){{0,4}})"
    rf"(?:[,;] ?| ?[(\[]| with an? | ){LABEL}(?:[ ,:=]| of | from ){{0,4}}[(\[]? ?{ENDS}(?!,\d)"
)
_SPREAD = re.compile(
    rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}{_UNIT}(?:[,;] | ?[(\[])"
    rf"(?:IQR|(?:interquartile )?range(?: \[IQR\])?)[ ,:=]{{0,3}}[(\[]?{ENDS}(?!,\d)"
)
_IS_MEDIAN = re.compile(r"(?i)\b(?:median|Mdn)\b[^\d;()]{0,40}\Z")
_BARE = re.compile(rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}\*{{0,3}} ?_?[(\[] ?{ENDS} ?[)\]]")
_IS_INTERVAL = re.compile(rf"\b{LABEL}")
_NOT_ALONE = re.compile(
    r"(?:[<>≤≥±]|\b(?:vs\.?|versus|compared (?:with|to)|Table|Fig\.|Figure|BF_?\d* ?=)|\d%? (?:to|and|of)) ?\Z"
)
_POINTS = re.compile(r" ?[)\]]? ?(?:pp\b|percentage points)")
_IS_NAMED = re.compile(r"[=:] ?\Z")
_SIZE_OF_A_TEST = re.compile(r"\b[tF] ?[(\[_=].*(?:\b[dg]_?z?|[ηω]\S{0,4}) ?= ?\Z")
_OTHER_NUMBER = re.compile(
    rf"(?<![\w.,^_−–-])(?<![tFrQ2²]\()(?<![<>] )(?<![<>]){_NO_ESTIMATE}{NUMBER}(?! ?% ?(?:C|conf))"
)


def estimates_in(seen: Seen) -> Iterator[Estimate]:
    labelled = [*_LABELLED.finditer(seen.text), *_SPREAD.finditer(seen.text)]
    bare = [found for found in _BARE.finditer(seen.text) if "." in found["low"] and "." in found["high"]]
    unclaimed = list(seen.text) if labelled or bare else []
    for found in labelled + bare:
        unclaimed[found.start("value") : found.end()] = " " * (found.end() - found.start("value"))
    for found in labelled + bare:
        at = found.start("value")
        before = seen.before(at)
        is_named = bool(_IS_NAMED.search(before[-3:]))
        if _NOT_ALONE.search(before[-20:]) or _is_of_a_difference(found, is_named):
            continue
        if not (estimate := estimate_of(seen, found)):
            continue
        estimate.context = before + seen.after(at)
        estimate.may_lack_sign = not estimate.value.printed.sign and not is_named
        estimate.may_be_standardised = bool(_SIZE_OF_A_TEST.search(before[-100:]))
        estimate.others = _numbers("".join(unclaimed[at - len(before) : at]))
        if found.re is _BARE:
            estimate.is_sure, estimate.column = bool(_IS_INTERVAL.search(before)), "bare"
        elif found.re is _SPREAD:
            estimate.is_sure, estimate.column = bool(_IS_MEDIAN.search(before[-60:])), "spread"
        yield estimate


def _is_of_a_difference(found: re.Match[str], is_named: bool) -> bool:
    """As in "reached 6% (p = .02, CI −0.7 to −0.1 pp)", where the interval is of what was tested."""
    is_tested = bool(re.search("[ptzZP]", found.groupdict().get("asides") or ""))
    return (is_tested and not is_named) or ("%" in found["value"] and bool(_POINTS.match(found.string, found.end())))


def estimate_of(seen: Seen, found: re.Match[str]) -> Estimate | None:
    value, low, high = (seen.reported(found, group) for group in ("value", "low", "high"))
    return Estimate(value, low, high) if value and low and high else None


def _numbers(words: str) -> list[Decimal]:
    found = (printed_as(match[0]) for match in _OTHER_NUMBER.finditer(words))
    return [printed.size for printed in found if printed]
