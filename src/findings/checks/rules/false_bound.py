from collections.abc import Iterator
from dataclasses import replace

from findings.checks.bounds import claimed_bound
from findings.checks.evaluation import Evaluated
from findings.checks.phrases import is_p
from findings.checks.rule import Breach, rule
from findings.evidence.values import spell


@rule("false-bound", "error", wrong="It was at most [12.1]{= run.mean}.", right="It was at most [12.2]{= run.mean}.")
def check(passage: Evaluated) -> Iterator[Breach]:
    """Words or a sign before a number make it a bound, and the unrounded value is on its other side."""
    for bound in passage.exact:
        printed, value = bound.mention.printed, bound.value.data
        # An exact value after "above" is a threshold, and after "over" a count.
        if (printed.value == value and not is_p(bound.mention)) or not (relation := claimed_bound(passage, bound)):
            continue
        if not replace(printed, relation=relation.sign, before=relation.words).matches(value):
            said = f"{'not ' * relation.is_denied}{relation.with_number(printed.text)}"
            message = f'"{said}" is false of {bound.value.path or "its value"}, which is {spell(value)}'
            yield Breach(bound.mention, message, "Round it outwards, or give the number without a bound.")
