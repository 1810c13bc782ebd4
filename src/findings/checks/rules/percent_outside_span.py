from collections.abc import Iterator

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule


@rule("percent-outside-span", "note", wrong="[.30]{= run.share}% agreed.", right="[30%]{= run.share} agreed.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A share is printed as it is and then followed by %, so it reads as a hundredth of itself."""
    for bound in passage.exact:
        printed = bound.mention.printed
        if bound.mention.after(1) == "%" and not printed.shift and 0 < abs(bound.value.data) < 1:
            hint = "If the value is a share, put the % inside the brackets."
            yield Breach(bound.mention, f"this reads as {printed.text}%, under one percent", hint)
