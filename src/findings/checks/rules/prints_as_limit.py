from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import reports_p
from findings.checks.rule import Breach, rule
from findings.evidence.values import spell


@rule("prints-as-limit", "note", wrong="p = [0.000]{= run.p}", right="p [< 0.001]{= run.p}")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A value that is not zero prints as zero, or a p value or a share prints as its upper limit."""
    for bound in passage.exact:
        printed, value = bound.mention.printed, bound.value.data
        if printed.value == value:
            continue
        if not printed.value:
            never_zero = "A p value is never zero: write an inequality such as < 0.001."
            hint = never_zero if reports_p(bound) else "Show more digits."
            yield Breach(bound.mention, f"{spell(value)} prints as {printed.text}", hint)
        elif printed.value == 1 and (reports_p(bound) or printed.shift == -2):
            yield Breach(bound.mention, f"{spell(value)} prints as {printed.text}, its limit", "Show more digits.")
