from collections.abc import Iterator
from decimal import Decimal

from findings.checks.evaluation import Evaluated
from findings.checks.rule import Breach, rule
from findings.evidence.functions import compare
from findings.evidence.values import Value, spell


@rule("rounds-to-bar", "note", wrong="The ceiling is [0.9]{= run.ceiling}.", right="It is [0.91]{= run.ceiling}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """A rule's value is rounded onto or across its bar, so the printed number would give another verdict."""
    for bound in passage.exact:
        printed, value = bound.mention.printed, bound.value.data
        for verdict in passage.grounds.roots.verdicts.counted if printed.value != value else ():
            for part in verdict.comparisons:
                if part.value is None or part.bar is None or Decimal(part.value) != value:
                    continue
                is_on = printed.value == Decimal(part.bar)
                if is_on or compare(part.relation, Value(printed.value), Value(Decimal(part.bar))) != part.holds:
                    message = f"{spell(value)} prints as {printed.text}, {'on' if is_on else 'across'} the bar"
                    named = f"of {part.bar} in {verdict.plan}.{verdict.name}"
                    yield Breach(bound.mention, f"{message} {named}", "Show more digits.")
