from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_p, is_zero_p
from findings.checks.rule import Breach, rule
from findings.evidence.values import spell


@rule("prints-as-limit", "note", wrong="It moved by [0]{= run.share}.", right="It moved by [0.3]{= run.share}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A value that is not zero prints as zero, or a p value or a share prints as its upper limit."""
    for bound in passage.exact:
        printed, value = bound.mention.printed, bound.value.data
        if printed.value == value:
            continue
        if not printed.value and not is_zero_p(bound.mention, bound.value):
            yield Breach(bound.mention, f"{spell(bound.shortened)} prints as {printed.text}", "Show more digits.")
        elif printed.value == 1 and (printed.shift == -2 or is_p(bound.mention, bound.value)):
            yield Breach(bound.mention, f"{spell(value)} prints as {printed.text}, its limit", "Show more digits.")
