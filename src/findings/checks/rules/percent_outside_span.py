from collections.abc import Iterator

from findings.base.patterns import lazy
from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule

_PERCENT = lazy(r"(?:[\s~-]|\\[,; ])?(?:\\?[%％﹪٪]|(?i:per[ -]?cent(?:age[ -]points?)?|pct|pp)\b)")
_IS_IN_PERCENT = lazy(r"(?i)pct|perc|%|(?<![a-z])(?:pp|points?)(?![a-z])|\b100 ?\*|\* ?100\b")


@rule("percent-outside-span", "error", "note", wrong="[.30]{= run.share}% agreed.", right="[30%]{= run.share} agreed.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A share is printed as it is and then followed by % or "percent", so it reads as a hundredth of itself.

    It is a note for a difference, or beside a larger percentage, since the value may be one already.
    """
    followed = [b for b in passage.exact if not b.mention.printed.shift and _PERCENT.match(b.mention.after(30))]
    has_larger = any(abs(bound.value.data) > 1 for bound in followed)
    for bound in followed:
        if 0 < abs(bound.value.data) < 1 and not _IS_IN_PERCENT.search(bound.expression):
            text, may_be_one = bound.mention.printed.text, has_larger or " - " in bound.expression
            hint = f"Put the % inside the brackets. If the value is a percentage already, write [{text}%]{{= … / 100}}."
            message = f"this reads as {text}%, under one percent"
            yield Breach(bound.mention, message, hint, severity="note" if may_be_one else "error")
