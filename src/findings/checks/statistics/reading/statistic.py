"""Test statistics with their degrees of freedom and p values."""

import re
from collections.abc import Iterator
from itertools import product
from math import inf

from findings.base.patterns import lazy
from findings.checks.statistics.distributions import Distribution
from findings.checks.statistics.reading.seen import COUNT, NUMBER, RELATION, VALUE, Seen
from findings.checks.statistics.reports import Reported, Test

SYMBOL = (
    r"(?P<symbol>Δ? ?(?:[χXx] ?\^?[2²]|χ(?=_)|(?i:chi|χ|X)[- ]?(?i:squared?|sq\b|\^?[2²])|G\^?[2²])"
    r"|Δ?F(?:[_ -]?change)?|Q(?:_?(?:[bwBWME]|between|within|total))?|[tTrzZH])"
)
_FREEDOM = r"\d{1,9}(?:\.\d{1,6})?(?: ?[,;] ?\d{1,9}(?:\.\d{1,6})?){0,3}"
_DF = r"(?i:d\.? ?f\.?s?)"
FREEDOMS = (
    rf"(?: ?_? ?[(\[] ?(?:{_DF} ?=? ?)?(?P<bracketed>{_FREEDOM})(?: ?[,;] ?[Nn] ?= ?{COUNT})? ?[)\]]"
    rf"|_(?P<lowered>{_FREEDOM}))(?:\^2)?"
)
P_NAME = r"[pP](?:[- ]?val(?:ue)?)?(?:['’]?s)?"
P_VALUE = rf"(?<![\w^]){P_NAME} ?(?P<p_relation>{RELATION}) ?(?P<p>{VALUE})(?! ?[%/^]|[-–]\d?\.\d)"
NOT_SIGNIFICANT = r"(?:n\.? ?s\b\.?|NS\b|N\.S\.)"

_STATISTIC = lazy(
    rf"(?<![\w^/|]){SYMBOL}(?:['’]?s)?(?:{FREEDOMS})? ?(?P<relation>{RELATION}) ?(?P<value>{VALUE})(?! ?[%/])\*{{0,3}}"
)
_THEN = r"(?: ?[,;] ?(?:and |with )?| ?[(\[]| and | with | )"
_P_FOLLOWS = lazy(
    rf"{_THEN}(?:all |both |(?:one|two)[- ](?:tailed|sided) |[\w–-]*[ -]?(?:adjusted|corrected) |exact )?"
    rf"(?:{P_VALUE}|(?:p ?= ?)?{NOT_SIGNIFICANT})"
)
_P_LEADS = lazy(rf"[(\[]{P_VALUE} ?[,;] ?\Z")
_DF_FOLLOWS = lazy(
    rf"{_THEN}(?:{_DF} ?[=:]? ?\(?(?P<named>{_FREEDOM})"
    rf"|(?:on )?(?P<counted>{_FREEDOM}|\d+ and \d+) (?:{_DF}|degrees? of freedom))"
    r"(?:[)\]](?=[,;]))?"
)
_DF_LEADS = lazy(rf"[(\[]{_DF} ?= ?({_FREEDOM}) ?[,;] ?\Z")
# What has no p of its own, and so may stand between a statistic and its p.
_ASIDE = lazy(
    rf"{_THEN}(?:(?:(?:Cohen|Hedges|Cram[eé]r)['’]?s?['’]? |partial |adj(?:usted|\.) )?"
    rf"(?P<name>[ηωεRfI][_^pPG2²ₚ]{{0,4}}|MS_?[Ee]?|SE|[dg](?:_?z)?|[NnVφϕ]|BF_?[01]{{2}}) ?[=<>] ?(?P<size>{NUMBER})%?"
    rf"|\d\d ?% ?CI[ =:]*[(\[] ?{NUMBER}(?: ?[,;–] ?| to ){NUMBER} ?[)\]]|(?:one|two)[- ](?:tailed|sided))"
)
_COEFFICIENT = lazy(rf"(?:\bSE|\b[bB]|β) ?= ?{NUMBER} ?[,;] ?\Z")
_OTHER_Z = lazy(rf"\by ?= ?{NUMBER}[,; ]+\Z|(?i:redshift|coordinates?\b|threshold|\bmaps?\b)")
_MOST_ASIDES = 5
_LARGEST_FREEDOM = 1e8


def distribution_of(symbol: str) -> Distribution:
    letter = symbol.lstrip("Δ ")[0]
    named: dict[str, Distribution] = {"t": "t", "T": "t", "F": "F", "r": "r", "z": "z", "Z": "z"}
    return named.get(letter, "χ²")


def name_of(symbol: str, freedom: str) -> str:
    symbol = re.sub(r"[χXx] ?\^?2|χ\Z", "χ²", symbol)
    return f"{symbol}({freedom})" if freedom else symbol


def freedoms_of(distribution: Distribution, written: str, context: str) -> list[tuple[float, ...]]:
    """Empty if they cannot be this distribution's. With none written, a t or a χ² may have any."""
    if not written:
        return [()] if distribution == "z" else [(1,), (inf,)] if distribution in ("t", "χ²") else []
    whole = re.split(r" ?[,;] ?| and ", written)
    # F(1,210) has two, and t(1,210) may have one.
    grouped = re.sub(r"(?<![\d.])(\d{1,3}),(\d{3})(?![\d.]*,\d{3})(?!\d)", r"\1\2", written)
    readings = [whole, re.split(r" ?[,;] ?| and ", grouped)]
    if distribution == "F":
        readings = [parts for parts in readings if len(parts) == 2]
    elif distribution == "χ²":
        readings = [parts[:1] for parts in readings if len(parts) <= 2]
    else:
        readings = [parts[-1:] for parts in readings if parts[:-1] in ([], ["1"]) and distribution != "z"]
    is_estimated = distribution in "tF" and bool(re.search("Welch|Satterthwaite|Kenward|unequal var", context))
    found = (product(*(_ends(part, is_estimated) for part in parts)) for parts in readings)
    freedoms = list(dict.fromkeys(freedom for ends in found for freedom in ends))
    return freedoms if all(0 < each <= _LARGEST_FREEDOM for freedom in freedoms for each in freedom) else []


def _ends(written: str, is_estimated: bool) -> tuple[float, ...]:
    size = float(written)
    if decimals := len(written.partition(".")[2]):
        return size - 10**-decimals / 2, size + 10**-decimals / 2
    return (size - 0.5, size + 1) if is_estimated and size > 2 else (size,)


def tests_in(seen: Seen) -> Iterator[Test]:
    for found in _STATISTIC.finditer(seen.text):
        if test := _test(seen, found):
            yield test


def _test(seen: Seen, found: re.Match[str]) -> Test | None:
    before, at, count = seen.before(found.start())[-80:], found.end(), ""
    freedom, distribution = found["bracketed"] or found["lowered"] or "", distribution_of(found["symbol"])
    for _ in range(_MOST_ASIDES):
        if not freedom and (df := _DF_FOLLOWS.match(seen.text, at)):
            freedom, at = df["named"] or df["counted"], df.end()
        elif aside := _ASIDE.match(seen.text, at):
            count, at = aside["size"] if aside["name"] in ("n", "N") else count, aside.end()
        else:
            break
    p = _P_FOLLOWS.match(seen.text, at)
    if not p and seen.text[at : at + 1] in (")", "]") and _P_LEADS.search(before):
        p = _P_LEADS.search(seen.text, found.start() - len(before), found.start())
    if not p or not (statistic := seen.reported(found, "value", found["relation"])):
        return None
    context = seen.sentence(found.start())
    if not freedom and (leading := _DF_LEADS.search(before)):
        freedom = leading[1]
    if not freedom and distribution == "r" and count.isdecimal() and "Pearson" in context:
        freedom = str(max(0, int(count) - 2))
    reported = seen.reported(p, "p", p["p_relation"]) if p["p"] else None
    if (p["p"] and not reported) or _is_no_test(found, freedom, before, reported):
        return None
    if not (freedoms := freedoms_of(distribution, freedom, context)):
        return None
    test = Test(name_of(found["symbol"], freedom), distribution, statistic, freedoms, reported, context=context)
    if distribution == "χ²" and not freedom:  # It may have been divided by them.
        test.is_sure, test.column = False, "χ²"
    return test


def _is_no_test(found: re.Match[str], freedom: str, before: str, p: Reported | None) -> bool:
    """These letters are also a time, a coordinate, a rank sum, an entropy and the functions of a formula."""
    symbol = found["symbol"]
    if found["relation"] == "=" and re.fullmatch(r"[-−]?\d", found["value"]) and not re.search(r"\d\d|[4-9]", freedom):
        return True
    if symbol in "zZ":
        is_coordinate = found["relation"] == "=" and not re.search(r"[.,]", found["value"])
        return is_coordinate or bool(_OTHER_Z.search(before)) or bool(p and p.size > 1)
    if not freedom:
        return symbol in "THQ" or (symbol == "t" and not _COEFFICIENT.search(before))
    if found["lowered"] and symbol in "rHTQ":
        return True
    return freedom in ("1", "2") and (symbol == "r" or bool(found["lowered"] and symbol == "t"))
