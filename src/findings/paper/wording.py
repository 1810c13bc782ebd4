"""Where every number is right and the sentence still misleads."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, pairwise

from findings.evidence.functions import compare
from findings.evidence.printed import Printed
from findings.evidence.values import Value, is_p_value, spell
from findings.paper.scope import Scope
from findings.paper.source import Place

_MORE = r"above|over|exceed(?:s|ed|ing)?|(?:higher|greater|larger|bigger|more) than|(?:up|rose|increased) from"
_LESS = r"below|under|(?:lower|smaller|less|fewer) than|short of|(?:down|fell|decreased) from"
_LINKS = r"is|was|are|were|sits|sat|lies|lay|falls|fell|stays|stayed|which|that|and|but|still|well|just|far|slightly"
_COMPARISON = re.compile(
    rf"(?P<unit> ?[^\s,()]+)??(?P<link>[,)]? \(?(?:(?:{_LINKS}) )*)(?:(?P<more>{_MORE})|{_LESS}) "
    r"(?P<object>(?:[\w'’-]+ ){0,5}\(?)",
    re.IGNORECASE,
)
_LEVEL = re.compile(r"(?:.* )?(?:of|at) |(?:.* )?\(|(?:the |its |their |a |an )?|.*['’]s |.*(?:bar|ceiling|mean) ")
_TREND = re.compile(
    r"\b(?:(?P<up>r[io]sen?|rises|increase[sd]?|gr[eo]wn?|climb(?:s|ed))|f[ae]ll(?:s|en)?|decrease[sd]?|drop(?:s|ped)?"
    r"|decline[sd]?|shr[ai]nks?) from $",
    re.IGNORECASE,
)
_SWEEPING = re.compile(r"\b(all|every|only|above|below)\b", re.IGNORECASE)
_P_VALUE = re.compile(r"\b[pq](?:[ -]values?)?(?: of| was| is)? ?=? ?$", re.IGNORECASE)
_SIGN_BEFORE = re.compile(r"(?:(?P<p>\b[pq])\s*)?(?:[<>≤≥]=?|\\[lg]eq?)\s*$", re.IGNORECASE)
_SETS_A_LEVEL = re.compile(r"threshold|level|alpha|α|criteri|consider|cut-?off|set at|[*†]", re.IGNORECASE)
_MOST_PARTS = 12


@dataclass
class Said:
    """A checked number, and where it stands in the text of its passage."""

    start: int
    end: int
    printed: Printed
    value: Value
    expression: str
    place: Place
    asserted: bool


def review(scope: Scope, text: str, numbers: list[Said]) -> None:
    exact = [said for said in numbers if not said.printed.relation and Decimal(said.value.data).is_finite()]
    for said in exact:
        if said.printed.value != said.value.data:
            _rounding(scope, text, said)
    for first, second in pairwise([None, *exact]):
        assert second
        _signs_around(scope, text, first, second)
        if first:
            _comparison(scope, text, first, second)
    if len(exact) <= _MOST_PARTS:
        for whole in exact:
            if re.search("gap|diff|total|sum|[-+]", whole.expression):
                _parts(scope, whole, [said for said in exact if said is not whole])


def review_claim(scope: Scope, place: Place, unasserted: str) -> None:
    if word := _SWEEPING.search(unasserted):
        hint = "Wrap those words in [ ]{? …} with what must hold, so that they are checked."
        scope.note(place, f'this claim says "{word[0]}", and no assertion checks it', hint)


def review_given(scope: Scope, place: Place, printed: Printed, before: str) -> None:
    if printed.relation and _P_VALUE.search(before[-20:]) and not _SETS_A_LEVEL.search(before[-50:]):
        hint = f"If it reports a result, write [{printed.text}]{{= path}}."
        scope.note(place, f"p {printed.text} is only declared under `given`, so nothing checks it", hint)


def _signs_around(scope: Scope, text: str, earlier: Said | None, said: Said) -> None:
    """A < or a % beside a span changes what it says, and is not checked with it."""
    if text[said.end : said.end + 1] == "%" and not said.printed.shift and 0 < abs(said.value.data) < 1:
        hint = "If the value is a share, put the % inside the brackets."
        scope.note(said.place, f"this reads as {said.printed.text}%, under one percent", hint)
    sign = _SIGN_BEFORE.search(text[max(0, said.start - 12) : said.start])
    if not sign or said.asserted or scope.origin(said.value) == "plan":
        return
    if earlier and (between := text[earlier.end : said.start].strip()) in ("<", ">"):
        if not compare(between, earlier.value, said.value):
            scope.error(said.place, f"{earlier.printed.text} {between} {said.printed.text} is false", "Mend the sign.")
        return
    message = f"the sign before {said.printed.text} is outside the span, which checks that the value equals it"
    report = scope.error if sign["p"] and is_p_value(said.value.key) else scope.note
    report(said.place, message, "Write = before it, or move the sign inside the brackets.")


def _rounding(scope: Scope, text: str, said: Said) -> None:
    shown, value = said.printed.value, said.value.data
    is_p = _P_VALUE.search(text[max(0, said.start - 20) : said.start]) or is_p_value(said.value.key)
    if not shown:
        hint = "A p value is never zero: write an inequality such as < 0.001." if is_p else "Show more digits."
        scope.note(said.place, f"{spell(value)} prints as {said.printed.text}", hint)
    elif shown == 1 and (is_p or said.printed.shift == -2):
        scope.note(said.place, f"{spell(value)} prints as {said.printed.text}, its limit", "Show more digits.")
    for verdict in scope.verdicts.counted:
        for part in verdict.comparisons:
            if part.value is None or part.bar is None or Decimal(part.value) != value:
                continue
            bar = Decimal(part.bar)
            if shown == bar or compare(part.relation, Value(shown), Value(bar)) != part.holds:
                message = f"{spell(value)} prints as {said.printed.text}, {'on' if shown == bar else 'across'} the bar"
                scope.note(said.place, f"{message} of {part.bar} in {verdict.plan}.{verdict.name}", "Show more digits.")


def _comparison(scope: Scope, text: str, first: Said, second: Said) -> None:
    between, a, b = text[first.end : second.start], first.value.data, second.value.data
    if (first.asserted and second.asserted) or len(between) > 100 or (a < 0 and b < 0):
        return
    if (trend := _TREND.search(text[max(0, first.start - 30) : first.start])) and re.fullmatch(
        r"\S*( \S+)? to ", between
    ):
        says_more, certain, words = not trend["up"], True, trend[0].strip()
    elif (match := _COMPARISON.fullmatch(between)) and _LEVEL.fullmatch(match["object"]):
        says_more, words = bool(match["more"]), between.strip(" ,()")
        if re.search(r"\b(not|never|no)\b", between):
            return
        # "0.008 above the ceiling of 0.979" gives a difference, and "0.9, under a limit of 3 days" a setting.
        is_difference = not match["link"].strip()
        if is_difference and (re.search("-|gap|diff", first.expression) or abs(a) * 2 < abs(b)):
            return
        certain = not is_difference and not re.search(r"\b(over|under|and|but)\b", between)
        certain = certain and first.printed.shift == second.printed.shift
    else:
        return
    if a == b or (a > b) != says_more:
        message = (
            f'"{words}" does not fit {first.printed.text} and {second.printed.text}: they are {spell(a)} and {spell(b)}'
        )
        hint = "Mend the words; if they mean something else, wrap them and both numbers in [ ]{? …} with what holds."
        (scope.error if certain else scope.note)(second.place, message, hint)


def _parts(scope: Scope, whole: Said, others: list[Said]) -> None:
    value, precision = abs(Decimal(whole.value.data)), _last_digit(whole)
    alike = [said for said in others if _last_digit(said) == precision]
    for a, b in combinations(alike, 2):
        for sign, word in ((-1, "−"), (1, "+")):
            is_whole = abs(abs(a.value.data + sign * b.value.data) - value) <= value * Decimal("1e-12")
            if value and is_whole and abs(a.printed.value + sign * b.printed.value) != abs(whole.printed.value):
                message = f"as printed, {a.printed.text} {word} {b.printed.text} does not come to {whole.printed.text}"
                scope.note(whole.place, message, "Show another digit, or say that it was taken before rounding.")


def _last_digit(said: Said) -> int:
    return int(said.printed.size.as_tuple().exponent) + said.printed.shift
