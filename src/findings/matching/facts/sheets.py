"""Facts are made in rectangles: some records by some measures. An expression is spelled only when it is wanted."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from findings.evidence.values import Inequality
from findings.matching.facts.arrays import Floats
from findings.matching.formulas import Formula

_LARGEST = 1e100
ANCHOR = "\0"
"""Stands before the file in an expression that is being built, so that another can be put in its place."""
HOLDER = "\1"
"""Stands for what holds a value, so that many files can share the rest of its expression."""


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
    is_count: bool = False


@dataclass(slots=True)
class FactSheet:
    records: list[Record]
    measures: tuple[Measure, ...]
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

    @property
    def folder(self) -> str:
        return self.name.rpartition("/")[0]

    @cached_property
    def name_parts(self) -> list[str]:
        return re.split(r"[/_-]", self.name)


def sheet_of(
    record: Record, spelled: str, facts: list[tuple[Measure, Formula]], *, is_summary: bool = False
) -> FactSheet:
    """`spelled` takes the place of `HOLDER` in their expressions."""
    measures, formulas = zip(*facts, strict=True)
    values = np.array([[as_float(value) for _, value in formulas]])
    return FactSheet([record], measures, values, partial(_held, spelled, formulas), is_summary)


def _held(spelled: str, formulas: tuple[Formula, ...], _: int, at: int) -> Formula:
    return Formula(formulas[at].expression.replace(HOLDER, spelled), formulas[at].value)


def as_float(cell: object) -> float:
    """NaN for what is no number, or too large to work with."""
    try:
        size = float(cell.limit if isinstance(cell, Inequality) else cell)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return np.nan
    return size if abs(size) < _LARGEST else np.nan


def as_floats(numbers: list[Any]) -> Floats:
    """The same of many, each a number or None."""
    try:
        sizes = np.array(numbers, float)
    except (ValueError, OverflowError):
        return np.array([*map(as_float, numbers)])
    return np.where(abs(sizes) < _LARGEST, sizes, np.nan)
