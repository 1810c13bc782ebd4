"""The likely reason why a printed number is not its value."""

import decimal
from dataclasses import replace
from decimal import Decimal

from findings.checks.sizes import Sizes
from findings.evidence.printed import Printed
from findings.evidence.values import Value


def likely_cause(printed: Printed, value: Value, sizes: Sizes) -> str:
    size = Decimal(value.data)
    if printed.relation:
        return ""
    if printed.matches(-size):
        return "The sign is wrong."
    if printed.shift == -2 and printed.matches(size / 100):
        return "The value is already a percentage: divide it by 100, or put the % after the span."
    if printed.shift == 0 and printed.matches(size * 100):
        return "That is the value as a percentage: put the % inside the brackets."
    if printed.rounded(size, decimal.ROUND_DOWN) == printed.size:
        return "The digits were cut off instead of rounded."
    finer = replace(printed, size=printed.size * Decimal("1.0")).rounded(size).scaleb(printed.shift)
    if printed.rounded(finer) == printed.size:
        return "It was rounded twice."
    if printed.figures >= 2 and (other := _other_key(printed, value, sizes)):
        return f"{other} has that value."
    if not printed.hedged and printed.digits.endswith("0") and "." not in printed.digits:
        return (
            f'For a round figure, write "about {printed.text}".' if replace(printed, hedged=True).matches(size) else ""
        )
    return ""


def _other_key(printed: Printed, value: Value, sizes: Sizes) -> str:
    """The nearest path in the same file whose value the printed number matches."""
    holder = value.parent
    while holder is not None:
        if path := sizes.path_to(printed, holder):
            return path
        # Two figures match something far away by chance.
        holder = holder.parent if printed.figures > 2 else None
    return ""
