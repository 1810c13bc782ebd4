"""Estimates with their intervals."""

import re
from collections.abc import Iterator
from decimal import Decimal

from findings.base.patterns import lazy
from findings.checks.statistics.reading.seen import NUMBER, PERCENT, UNSIGNED, Seen, printed_as
from findings.checks.statistics.reports import IntervalEstimate

_METHOD = r"(?:(?i:bootstrap(?:ped)?|Wilson|Wald|exact|BCa) )?"
LABEL = (
    rf"{_METHOD}(?:\d\d(?:\.\d)? ?% ?[- ]?)?{_METHOD}"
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
        r"\b[pPqnNkzZtFQWUα]",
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
_LABELLED = lazy(
    rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}(?: ?± ?{UNSIGNED})?{_UNIT}(?P<asides>(?:{_ASIDE}){{0,4}})"
    rf"(?:[,;] ?| ?[(\[]| with an? | (?=\d)){LABEL}(?:[ ,:=]| of | from ){{0,4}}[(\[]? ?{ENDS}(?!,\d)"
)
_MAY_BE_LABELLED = lazy(r"C\.?r?I|HP?D|UI|(?i:interval)")
_SPREAD = lazy(
    rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}{_UNIT}(?:[,;] | ?[(\[])"
    rf"(?:IQR|(?:interquartile )?range(?: \[IQR\])?)[ ,:=]{{0,3}}[(\[]?{ENDS}(?!,\d)"
)
_IS_MEDIAN = lazy(r"(?i)\b(?:median|Mdn)\b[^\d;()]{0,40}\Z")
_BARE = lazy(rf"(?=[-−–+.\d]){_NO_ESTIMATE}{ESTIMATE}\*{{0,3}} ?_?[(\[] ?{ENDS} ?[)\]]")
_IS_INTERVAL = lazy(rf"\b{LABEL}")
_NOT_ALONE = lazy(
    r"(?:[<>≤≥±]|\b(?:vs\.?|versus|compared (?:with|to)|Table|Fig\.|Figure|BF_?\d* ?=)|\d%? (?:to|and|of)) ?\Z"
)
_POINTS = lazy(r" ?[)\]]? ?(?:pp\b|percentage points)")
_INTRODUCES = lazy(
    r"(?:\A|[=:(\[;]|\b(?:was|were|is|are|by|a?[OHR]R,?)"
    r"|(?i:\b(?:ratio|mean|median|average|difference|estimate|rate|score|cost)(?:,| of)?)) ?[$€£]?\Z"
)
_NAME = lazy(r"\w (?:[A-Z][a-z]+|GPT|version|v\.?) \Z")
_SCALED = lazy(r"(?:thousand|[mb]illion)\b|\d[kKMB]\b")
_IS_LOGARITHM = lazy(r"(?:\b[bB]|β) ?= ?\Z")
_IS_NAMED = lazy(r"[=:] ?\Z")
_SIZE_OF_A_TEST = lazy(r"\b[tF] ?[(\[_=].*(?:\b[dg]_?z?|[ηω]\S{0,4}) ?= ?\Z")
_OTHER_NUMBER = lazy(rf"(?<![\w.,^_−–-])(?<![tFrQ2²]\()(?<![<>] )(?<![<>]){_NO_ESTIMATE}{NUMBER}(?! ?% ?(?:C|conf))")


def estimates_in(seen: Seen) -> Iterator[IntervalEstimate]:
    # Each of these takes long to compile, so it is tried only on words that may hold its kind.
    spreads = [*_SPREAD.finditer(seen.text)] if "IQR" in seen.text or "range" in seen.text else []
    labelled = [*(_LABELLED.finditer(seen.text) if _MAY_BE_LABELLED.search(seen.text) else ()), *spreads]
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
        if not _is_a_result(found["value"], before[-40:]) or not (estimate := estimate_of(seen, found)):
            continue
        estimate.context = before + seen.after(at)
        estimate.may_lack_sign = not estimate.value.printed.sign and not is_named
        if _SIZE_OF_A_TEST.search(before[-100:]):
            estimate.may_be_of = "the raw difference"
        elif _IS_LOGARITHM.search(before[-6:]) and _fits_as_logarithm(estimate):
            estimate.may_be_of = "the odds ratio"
        estimate.others = _numbers("".join(unclaimed[at - len(before) : at]))
        if found.re.pattern == _BARE.pattern:
            estimate.is_sure, estimate.column = bool(_IS_INTERVAL.search(before)), "bare"
        elif found.re.pattern == _SPREAD.pattern:
            estimate.is_sure, estimate.column = bool(_IS_MEDIAN.search(before[-60:])), "spread"
        yield estimate


def _is_a_result(value: str, before: str) -> bool:
    """Not the 12 of "at week 12" or of "among 12 patients", nor a version."""
    if "%" in value or _INTRODUCES.search(before):
        return True
    return "." in value and not _NAME.search(before)


def _fits_as_logarithm(estimate: IntervalEstimate) -> bool:
    low, high = estimate.low.size, estimate.high.size
    return 0 < low < high and low.ln() <= estimate.value.size <= high.ln()


def _is_of_a_difference(found: re.Match[str], is_named: bool) -> bool:
    """As in "reached 6% (p = .02, CI −0.7 to −0.1 pp)", where the interval is of what was tested."""
    is_tested = bool(re.search("[ptzZP]", found.groupdict().get("asides") or ""))
    return (is_tested and not is_named) or ("%" in found["value"] and bool(_POINTS.match(found.string, found.end())))


def estimate_of(seen: Seen, found: re.Match[str]) -> IntervalEstimate | None:
    value, low, high = (seen.reported(found, group) for group in ("value", "low", "high"))
    if not (value and low and high) or _SCALED.search(seen.text, found.start(), found.end() + len(" thousand")):
        return None
    # A power of ten that only some have is meant for all three.
    return (
        IntervalEstimate(value, low, high)
        if len({"10" in each.printed.exponent for each in (value, low, high)}) == 1
        else None
    )


def _numbers(words: str) -> list[Decimal]:
    found = (printed_as(match[0]) for match in _OTHER_NUMBER.finditer(words))
    return [printed.size for printed in found if printed]
