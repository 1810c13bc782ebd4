"""Facts are made in rectangles: some records by some measures. An expression is spelled only when it is wanted."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from findings.evidence.values import Inequality
from findings.matching.formulas import Formula

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

ANCHOR = "\0"
"""Stands before the file in an expression that is being built, so that another can be put in its place."""


class Record(NamedTuple):
    """What a number is about: a model, a group, a row."""

    labels: tuple[str, ...]
    """These tell it from the others."""
    described: tuple[str, ...] = ()
    """Words that the file has beside it."""
    weight: float = 1
    """How readily a paper quotes it, against a plain cell."""

    def under(self, *labels: str) -> "Record":
        return Record((*self.labels, *labels), self.described, self.weight)


class Measure(NamedTuple):
    """What a number says of its record."""

    labels: tuple[str, ...]
    part: str = ""
    """A statistic, or `#1` for the second number of a list or a text."""
    weight: float = 1
    is_quoted: bool = False
    """It stands inside a text, and so has been rounded already."""


@dataclass
class FactSheet:
    records: list[Record]
    measures: list[Measure]
    values: Floats
    """NaN where a record lacks a measure."""
    formula: Callable[[int, int], Formula]
    is_summary: bool = False


@dataclass
class Origin:
    """A result file, or several that are summarised together."""

    files: list[str]
    name: str
    """Their path without its suffix, and without what tells them apart."""
    sheets: list[FactSheet]

    @cached_property
    def name_parts(self) -> list[str]:
        return re.split(r"[/_-]", self.name)


def sheet_of(record: Record, facts: list[tuple[Measure, Formula]], *, is_summary: bool = False) -> FactSheet:
    values = np.array([[as_float(formula.value) for _, formula in facts]])
    return FactSheet([record], [measure for measure, _ in facts], values, lambda _, at: facts[at][1], is_summary)


def as_float(cell: object) -> float:
    """NaN for what is no number, or too large to work with."""
    try:
        size = float(cell.limit if isinstance(cell, Inequality) else cell)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return np.nan
    return size if abs(size) < 1e100 else np.nan
