"""How the numbers of an axis or a guide are spelled."""

from collections.abc import Sequence
from decimal import Decimal

from findings.base.languages import with_decimal_comma
from findings.record.plot import Axis

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def spell(values: Sequence[float], axis: Axis, *, aligned: bool = False, figures: int = 15) -> list[str]:
    """The values in one notation; `aligned` gives them all the same number of decimals."""
    numbers = [(Decimal(f"{value + 0.0:.{figures}g}") * (100 if axis.percent else 1)).normalize() for value in values]
    powers = [number.adjusted() for number in numbers if number] or [0]
    if max(powers) > 6 or min(powers) < -4:
        spelled = [_scientific(number) for number in numbers]
    else:
        # Four digits take no comma, as they may be years.
        comma = "," if max(powers) > 3 else ""
        decimals = max((len(f"{number:f}".partition(".")[2]) for number in numbers), default=0)
        spelled = [format(number, f"{comma}.{decimals}f" if aligned and number else f"{comma}f") for number in numbers]
    spelled = list(map(with_decimal_comma, spelled)) if axis.decimal_comma else spelled
    return [text.replace("-", "−") + ("%" if axis.percent else "") for text in spelled]


def figures_for(values: Sequence[float], apart_from: Sequence[float] = ()) -> int:
    """Enough to give a typed number in full, to keep whole digits, and to tell different numbers apart."""
    is_typed = all(float(f"{value:.6g}") == value for value in values)
    least = 6 if is_typed else max(4, *(len(f"{abs(value):.0f}") for value in values if abs(value) < 1e7), 0)
    everything = {*values, *apart_from}
    return next((n for n in range(least, 16) if len({f"{value:.{n}g}" for value in everything}) == len(everything)), 15)


def _scientific(number: Decimal) -> str:
    if abs(number) in (0, 1, 10):
        return f"{number:f}"
    power = f"10{str(number.adjusted()).translate(_RAISED)}"
    mantissa = number.scaleb(-number.adjusted())
    return power if mantissa == 1 else f"{mantissa:f}×{power}"
