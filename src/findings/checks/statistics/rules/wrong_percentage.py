import re
from collections.abc import Iterator
from functools import cache
from math import ceil

from findings.checks.rule import Breach, rule
from findings.checks.statistics.reports import Reports, Share
from findings.checks.statistics.rules.judging import judged

_COUNTS = "[12]{= run.cured}/[40]{= run.treated}"
_ESTIMATED = r"(?i)\bweighted|Kaplan|actuarial|cumulative incidence|standardi[sz]ed|\badjusted|imputed|\bcorrected"
_PAIR = r"[^\W\d] ?/ ?[^\W\dN]"
"""As in "men/women", where the second count is not the total."""
_WEIGHTED = r"(?i)(?:survey|sampl\w+)[- ]weight|weighted (?:percent|proportion|prevalence|%)"
_SLIP = 10
_NEIGHBOURS = 3


@rule(
    "wrong-percentage",
    "error",
    "note",
    wrong=f"It cured {_COUNTS} ([97%]{{= run.auc}}).",
    right=f"It cured {_COUNTS} ([30%]{{= run.cured / run.treated}}).",
)
def check(reports: Reports) -> Iterator[Breach]:
    """A percentage is not that of the counts beside it. It is a note where it is said to be weighted or adjusted, or
    is that of the rest."""
    weighted = cache(lambda: re.search(_WEIGHTED, reports.words))

    def judge(share: Share) -> Breach | None:
        part, whole, percent = share.part.size, share.whole.size, share.percent
        if share.fits or part > whole or not whole:
            return None
        if abs(100 * part / (part + whole) - percent.size) <= percent.slack and re.search(_PAIR, share.context):
            return None
        exact = 100 * part / whole
        shown = exact.quantize(percent.slack)
        message = f"{share.part.text} of {share.whole.text} is {shown}%, not {percent.printed.digits}%"
        if named := re.search(_ESTIMATED, share.context) or weighted():
            return Breach(percent, message, f"The paper says “{named[0]}”, which may explain it.", severity="note")
        # A slip in a percentage is mostly small, and the numbers of two exons or serotypes are mostly close.
        if share.may_be_a_name and (abs(exact - percent.size) > _SLIP or whole - part <= _NEIGHBOURS):
            return Breach(percent, message, "If they are counts, mend one of the three.", severity="note")
        if not share.has_own_total and _fits_fewer(share):
            return Breach(percent, message, "If some values are missing, say how many.", severity="note")
        if abs(100 - exact - percent.size) <= percent.slack:
            return Breach(percent, message, "That is the percentage of the rest.", severity="note")
        return Breach(percent, message, "Mend one of the three, or give the total that the percentage is of.")

    return judged(reports.shares, judge)


def _fits_fewer(share: Share) -> bool:
    """Whether it is the percentage of a smaller total, as when values are missing or the row is of a subgroup."""
    hundredfold, percent = 100 * share.part.size, share.percent
    fewest = max(int(share.part.size), ceil(hundredfold / (percent.size + percent.slack)), 1)
    return fewest < share.whole.size and hundredfold / fewest >= percent.size - percent.slack
