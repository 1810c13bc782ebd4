import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from findings.checks.evaluation import Bound, Evaluated
from findings.checks.rule import Breach, rule

_MOST_PARTS = 12


@rule(
    "parts-do-not-add",
    "note",
    wrong="[0.97]{= run.auc} less [0.91]{= run.ceiling} is [0.05]{= run.auc - run.ceiling}.",
    right="[0.966]{= run.auc} less [0.912]{= run.ceiling} is [0.054]{= run.auc - run.ceiling}.",
)
def check(passage: Evaluated) -> Iterator[Breach]:
    """A sum or a difference is right, but a reader who takes it from the printed parts gets another."""
    for whole in passage.exact if len(passage.exact) <= _MOST_PARTS else ():
        if not re.search("gap|diff|total|sum|[-+]", whole.expression) or not (value := abs(Decimal(whole.value.data))):
            continue
        alike = [bound for bound in passage.exact if bound is not whole and _last_digit(bound) == _last_digit(whole)]
        for first, second in combinations(alike, 2):
            a, b, total = first.mention.printed, second.mention.printed, whole.mention.printed
            for sign, word in ((-1, "−"), (1, "+")):
                is_whole = abs(abs(first.value.data + sign * second.value.data) - value) <= value * Decimal("1e-12")
                if is_whole and abs(a.value + sign * b.value) != abs(total.value):
                    message = f"as printed, {a.text} {word} {b.text} does not come to {total.text}"
                    yield Breach(
                        whole.mention, message, "Show another digit, or say that it was taken before rounding."
                    )


def _last_digit(bound: Bound) -> int:
    return int(bound.mention.printed.size.as_tuple().exponent) + bound.mention.printed.shift
