import re
from collections.abc import Iterator
from itertools import pairwise

from findings.base.patterns import lazy
from findings.checks.evaluation import Bound, Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.functions import compare
from findings.evidence.values import spell
from findings.manuscript.counting import counted_in

_MORE = r"above|over|exceed(?:s|ed|ing)?|(?:higher|greater|larger|bigger|more) than|(?:up|rose|increased) from"
_LESS = r"below|under|(?:lower|smaller|less|fewer) than|short of|(?:down|fell|decreased) from"
_LINKS = r"is|was|are|were|sits|sat|lies|lay|falls|fell|stays|stayed|which|that|and|but|still|well|just|far|slightly"
_COMPARISON = lazy(
    rf"(?P<unit> ?[^\s,()]+)??(?P<link>[,)]? \(?(?:(?:{_LINKS}) )*)(?:(?P<more>{_MORE})|{_LESS}) "
    r"(?P<object>(?:[\w'’-]+ ){0,5}\(?)",
    re.IGNORECASE,
)
_LEVEL = lazy(r"(?:.* )?(?:of|at) |(?:.* )?\(|(?:the |its |their |a |an )?|.*['’]s |.*(?:bar|ceiling|mean) ")
_TREND = lazy(
    r"\b(?:(?P<up>r[io]sen?|rises|increase[sd]?|gr[eo]wn?|climb(?:s|ed))|f[ae]ll(?:s|en)?|decrease[sd]?|drop(?:s|ped)?"
    r"|decline[sd]?|shr[ai]nks?)(?P<between>(?:,? (?!and |but |then |to )[a-z-]+){0,3}),? from $",
    re.IGNORECASE,
)


@rule(
    "false-comparison",
    "error",
    "note",
    wrong="It rose from [0.97]{= run.auc} to [0.91]{= run.ceiling}.",
    right="It fell from [0.97]{= run.auc} to [0.91]{= run.ceiling}.",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """The words or the sign between two checked numbers contradict them.

    It is a note where the words could mean something else.
    """
    for first, second in pairwise(passage.exact):
        between = passage.passage.text.value[first.mention.end : second.mention.start]
        asserted = [bound.mention.is_within("assertion") for bound in (first, second)]
        if (sign := between.strip()) not in ("<", ">"):
            yield from _in_words(first, second, between) if not all(asserted) and len(between) <= 100 else ()
            continue
        is_excused = asserted[1] or passage.grounds.roots.origin(second.value.sources) == "plan"
        if not is_excused and not compare(sign, first.value, second.value):
            message = f"{first.mention.printed.text} {sign} {second.mention.printed.text} is false"
            yield Breach(second.mention, message, "Mend the sign.")


def _trend_before(bound: Bound) -> re.Match[str] | None:
    """The nearest, since in "the increase shrank from" it is the second word that counts."""
    found = _TREND.search(before := bound.mention.before(60))
    return found and (_TREND.search(before, found.start() + 1) or found)


def _is_another_quantity(first: Bound, second: Bound, level: str) -> bool:
    """As the trials are in "0.62, above chance (48 trials)"."""
    own, other = (counted_in(bound.mention.after(60)) for bound in (first, second))
    if other and (not own or own[1] != other[1]):
        return True
    is_count = type(second.value.data) is int and second.value.data > 1 > abs(first.value.data)
    return is_count or bool(re.search(r"\b(?:in|for|on|with|by|among|across|after|during) ", level))


def _in_words(first: Bound, second: Bound, between: str) -> Iterator[Breach]:
    a, b, one, other = first.value.data, second.value.data, first.mention.printed, second.mention.printed
    if a < 0 and b < 0:
        return
    if re.fullmatch(r"\S*( \S+)? to ", between) and (trend := _trend_before(first)):
        says_more, words = not trend["up"], trend[0].strip()
        certain = bool(re.fullmatch(r"(,? (\w+ly|further|again|somewhat))*", trend["between"]))
    elif (match := _COMPARISON.fullmatch(between)) and _LEVEL.fullmatch(match["object"]):
        says_more, words = bool(match["more"]), between.strip(" ,()")
        if re.search(r"\b(not|never|no)\b", between) or _is_another_quantity(first, second, match["object"]):
            return
        if a == b and "and" in between.split():
            return  # The last of some bands: "120–350, and above 350".
        # "0.008 above the ceiling of 0.979" gives a difference, and "0.9, under a limit of 3 days" a setting.
        is_difference = not match["link"].strip()
        if is_difference and (re.search("-|gap|diff", first.expression) or abs(a) * 2 < abs(b)):
            return
        certain = (
            not is_difference and not re.search(r"\b(over|under|and|but|at)\b", between) and one.shift == other.shift
        )
    else:
        return
    if a == b or (a > b) != says_more:
        message = f'"{words}" does not fit {one.text} and {other.text}: they are {spell(a)} and {spell(b)}'
        hint = "Mend the words; if they mean something else, wrap them and both numbers in [ ]{? …} with what holds."
        if not second.binding.mark:  # A tracked manuscript has no assertion with which to answer.
            hint, certain = "Mend the words, unless they mean something else.", False
        yield Breach(second.mention, message, hint, severity="error" if certain else "note")
