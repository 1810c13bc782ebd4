"""The p value of a test statistic.

mpmath 1.4.1 took 0.26 ms for a t test's incomplete beta, thirty times as long as this, which would double the time of
an audit of 1,000 reports; for F(5000, 100000) it took 0.4 s. So the two continued fractions that all of these need are
here. The tests hold them to SciPy.
"""

from collections.abc import Iterable
from itertools import chain
from math import erfc, exp, inf, lgamma, log, log1p, sqrt
from typing import Literal

Distribution = Literal["t", "F", "χ²", "r", "z"]

_MOST_TERMS = 100_000
_TINY = 1e-300
_PRECISION = 1e-14


def p_value(distribution: Distribution, size: float, freedom: tuple[float, ...]) -> float:
    """The chance of a statistic at least this far from zero: two-sided for t, r and z."""
    if size <= 0:
        return 1.0
    if size > 1e100 or (distribution == "r" and size >= 1):
        return 0.0
    if distribution == "z" or (distribution == "t" and freedom[0] == inf):
        return erfc(size / sqrt(2))
    if distribution == "χ²":
        return 1.0 if freedom[0] == inf else _upper_gamma(freedom[0] / 2, size / 2)
    if distribution == "r":
        return _beta(freedom[0] / 2, 0.5, (1 - size) * (1 + size), size * size)
    (above, below), ratio = ((1.0, *freedom), size * size) if distribution == "t" else (freedom, size)
    whole = below + above * ratio
    return _beta(below / 2, above / 2, below / whole, above * ratio / whole)


def _beta(a: float, b: float, x: float, rest: float) -> float:
    """The regularised incomplete beta function. `rest` is 1 − x, which subtraction would give too coarsely."""
    if not x or not rest:
        return float(not rest)
    if x > (a + 1) / (a + b + 2) and rest <= (b + 1) / (a + b + 2):
        return 1 - _beta(b, a, rest, x)
    terms = (
        (numerator * x / ((a + step) * (a + step + 1)), 1.0)
        for m in range(_MOST_TERMS)
        for step, numerator in ((2 * m, -(a + m) * (a + b + m)), (2 * m + 1, (m + 1) * (b - m - 1)))
    )
    logs = a * (log1p(-rest) if rest < 0.5 else log(x)) + b * log(rest)
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + logs) / a / _continued(1.0, terms)


def _upper_gamma(a: float, x: float) -> float:
    """The regularised upper incomplete gamma function."""
    scale = exp(a * log(x) - x - lgamma(a))
    if x > a + 1:
        return scale / _continued(x + 1 - a, ((n * (a - n), x + 2 * n + 1 - a) for n in range(1, _MOST_TERMS)))
    terms = chain.from_iterable(
        ((-(a + n) * x, a + 2 * n + 1), ((n + 1) * x, a + 2 * n + 2)) for n in range(_MOST_TERMS)
    )
    return 1 - scale / _continued(a, terms)


def _continued(first: float, terms: Iterable[tuple[float, float]]) -> float:
    """first + a₁ / (b₁ + a₂ / (b₂ + …)) for terms (a, b), by Lentz's method."""
    value, upper, lower = first, first, 0.0
    for numerator, denominator in terms:
        lower = 1 / (denominator + numerator * lower or _TINY)
        upper = denominator + numerator / upper or _TINY
        value *= upper * lower
        if abs(upper * lower - 1) < _PRECISION:
            break
    return value
