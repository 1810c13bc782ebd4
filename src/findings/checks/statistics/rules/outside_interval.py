from collections.abc import Iterator
from decimal import Decimal

from findings.checks.rule import Breach, rule
from findings.checks.statistics.reports import IntervalEstimate, Reports
from findings.checks.statistics.rules.judging import judged

_INTERVAL = "(CI [0.94]{= run.interval.low} to [0.98]{= run.interval.high})"


@rule(
    "outside-interval",
    "error",
    "note",
    wrong=f"The area was [0.912]{{= run.ceiling}} {_INTERVAL}.",
    right=f"The area was [0.966]{{= run.auc}} {_INTERVAL}.",
)
def check(reports: Reports) -> Iterator[Breach]:
    """An estimate lies outside its own interval, however they were rounded. It is a note where the interval may be of
    something else."""
    return judged(reports.estimates, _judge)


def _judge(estimate: IntervalEstimate) -> Breach | None:
    value = estimate.value
    low, high = sorted((estimate.low, estimate.high), key=lambda end: end.size)

    def holds(size: Decimal, slack: Decimal = value.slack) -> bool:
        return low.size - low.slack < size + slack and size - slack < high.size + high.slack

    if holds(value.size) or any(holds(other, Decimal(0)) for other in estimate.others):
        return None
    if estimate.may_lack_sign and holds(-value.size):
        return None
    # One may be printed in other units than the other, or as "20% lower" beside the interval of a ratio.
    if shift := value.printed.shift - (high.printed.shift or low.printed.shift):
        size, slack = value.size.scaleb(shift), value.slack.scaleb(shift)
        if any(holds(each, slack) for each in (size, 1 - size, 1 + size)):
            return None
    message = f"{value.text} is outside its interval, {estimate.low.text} to {estimate.high.text}"
    is_near = holds(value.size, (high.size - low.size) / 2)
    if is_near and "bootstrap" in estimate.context.lower():
        return Breach(value, message, "A bootstrap interval can miss a biased estimate.", severity="note")
    if estimate.may_be_of:
        return Breach(value, message, f"If the interval is of {estimate.may_be_of}, say so.", severity="note")
    if holds(-value.size):
        return Breach(value, message, "It fits with the other sign.")
    return Breach(value, message, "Take all three from one analysis, or say what the interval is of.")
