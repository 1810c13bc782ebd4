from collections.abc import Iterator
from functools import cache
from math import inf

from findings.checks.rule import Breach, rule
from findings.checks.statistics import methods
from findings.checks.statistics.distributions import p_value
from findings.checks.statistics.reports import Reported, Reports, Test
from findings.checks.statistics.rules.judging import judged

Span = tuple[float, float]

_TEST = "*t*([28]{= run.test.df}) = [1.20]{= run.test.t}"
_HINT = "Take the statistic, its degrees of freedom and p from one test, or name the correction in this sentence."
_UNDERFLOW = 1e-300


@rule(
    "p-against-statistic",
    "error",
    "note",
    wrong=f"Age mattered, {_TEST}, *p* = [.0004]{{= run.p}}.",
    right=f"Age did not matter, {_TEST}, *p* = [.24]{{= run.test.p}}.",
)
def check(reports: Reports) -> Iterator[Breach]:
    """A p value does not follow from its t, F, χ², r, z or Q and degrees of freedom, however they were rounded. It is
    a note where a correction or a one-sided test could explain it."""
    is_one_sided = cache(lambda: methods.says_one_sided(reports.words))
    are_all_one_sided = cache(lambda: methods.says_all_one_sided(_without_tests(reports)))
    raising = cache(methods.raising_correction)
    in_general = cache(lambda: raising("\n".join(_without_tests(reports))))
    levels = cache(lambda: methods.levels_of_paper(reports.sentences))

    def judge(test: Test) -> Breach | None:
        statistic, about = test.statistic, test.p or test.statistic
        if impossible := _impossible(test):
            return impossible
        least, most = _computed(test)
        if test.p:
            claimed = _claimed(test.p)
        else:
            claimed = float(min(methods.levels_of_sentence(test.context) or {*levels(), methods.USUAL_LEVEL})), 1
        if _meet(claimed, (least, most)):
            return None
        has_sides = test.distribution in "trz" or any(freedom[0] == 1 for freedom in test.freedoms)
        may_halve = has_sides and not methods.says_two_sided(test.context)
        fits_half = may_halve and _meet(claimed, (least / 2, most / 2))
        fits_one_side = fits_half or (may_halve and _meet(claimed, (1 - most / 2, 1 - least / 2)))
        if fits_one_side and (methods.says_one_sided(test.context) or are_all_one_sided()):
            return None
        said = f"p {test.p.stated}" if test.p else "a result that is not significant"
        message = f"{test.name} {statistic.stated} gives p {_described(least, most)}, not {said}"
        farther = (raising(about.passage.text.value) or in_general()) if claimed[0] > most else ""
        if named := methods.correction(test.context) or farther:
            return Breach(about, message, f"The paper says “{named}”, which may explain it.", severity="note")
        if (fits_half and test.distribution in "trz") or (fits_one_side and is_one_sided()):
            return Breach(about, message, "It fits a one-sided test: if it was one, say so here.", severity="note")
        return Breach(about, message, _HINT)

    return judged(reports.tests, judge)


def _without_tests(reports: Reports) -> list[str]:
    """A method that is named beside one test says nothing of those in other paragraphs."""
    of_tests = {test.context for test in reports.tests}
    return [sentence for sentence in reports.sentences if sentence not in of_tests]


def _impossible(test: Test) -> Breach | None:
    statistic, hint = test.statistic, "Look for a slip in its sign or its decimal point."
    if test.p and not 0 <= test.p.size <= 1:
        return Breach(test.p, f"p {test.p.stated} is not between 0 and 1", hint)
    if test.distribution == "r" and abs(statistic.size) > 1:
        return Breach(statistic, f"{test.name} {statistic.stated} is not between −1 and 1", hint)
    if test.distribution in ("F", "χ²") and statistic.size < 0 and not test.name.startswith("Δ"):
        return Breach(statistic, f"{test.name} {statistic.stated} cannot be negative", hint)
    return None


def _computed(test: Test) -> Span:
    statistic = test.statistic
    size, slack = float(abs(statistic.size)), float(statistic.slack)
    nearest, farthest = size - slack, size + slack
    if statistic.relation != "=":
        if slack >= 0.5:  # The 1 of F < 1 was not rounded.
            nearest = farthest = size
        is_beyond = (statistic.relation in ">≥") == (statistic.size >= 0)
        nearest, farthest = (nearest, inf) if is_beyond else (0, farthest)
    found = [p_value(test.distribution, end, freedom) for end in (nearest, farthest) for freedom in test.freedoms]
    return min(found), max(found)


def _claimed(p: Reported) -> Span:
    size, slack = float(p.size), float(p.slack)
    spans: dict[str, Span] = {"<": (0, size or slack), "≤": (0, size + slack), ">": (size, 1), "≥": (size - slack, 1)}
    return spans.get(p.relation, (size - slack, size + slack))


def _meet(one: Span, other: Span) -> bool:
    return one[0] <= max(other[1], _UNDERFLOW) and other[0] <= one[1]


def _described(least: float, most: float) -> str:
    low, high = (f"{p:.1e}" if p < 1e-4 else f"{p:#.3g}" for p in (least, max(most, _UNDERFLOW)))
    if least < _UNDERFLOW:
        return f"< {high}"
    return f"= {low}" if low == high else f"> {low}" if most == 1 else f"from {low} to {high}"
