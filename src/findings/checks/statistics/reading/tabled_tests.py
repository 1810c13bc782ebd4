"""Tests whose statistic, degrees of freedom and p stand in columns."""

import re
from collections.abc import Iterator
from itertools import takewhile

from findings.base.patterns import lazy
from findings.checks.statistics.reading.seen import RELATION, VALUE, Seen
from findings.checks.statistics.reading.statistic import (
    FREEDOMS,
    NOT_SIGNIFICANT,
    P_NAME,
    SYMBOL,
    distribution_of,
    freedoms_of,
    name_of,
)
from findings.checks.statistics.reading.table import MARKS, HeadedTable, whole_cell
from findings.checks.statistics.reports import Test

STATISTIC_HEAD = lazy(
    rf"(?:(?:Wald|Welch|Student|Pearson|Cochran|LR)(?:['’]s)? )?{SYMBOL}"
    rf"(?:[- .](?i:value|stat(?:istic)?\.?|ratio|test))?(?:{FREEDOMS}|(?P<has_df> ?\(df(?:1, ?df2)?\)))?{MARKS}"
)
P_HEAD = lazy(rf"(?i)(?:{P_NAME}|sig\.?|Pr? ?\(?>.{{1,8}})(?: ?\((?:one|two|[12])-(?:tailed|sided)\))?{MARKS}")
DF_HEAD = lazy(r"(?i)(?:(?:num|den)\.? ?)?(?:d\.? ?f\.?|dof)(?:[_ ]?(?:[12]|num|den))?")

_ANY_STATISTIC_HEAD = lazy(r"(?i)(?:test )?stat(?:istic)?s?\.?|test|result")
_RESIDUAL = lazy(r"(?i)residuals?|error|within(?: groups)?")
_DF = r"\d{1,9}(?:\.\d{1,6})?(?: ?[,;] ?\d{1,9}(?:\.\d{1,6})?)?"
_FREEDOM = lazy(rf"\(?({_DF})\)?")
_STATISTIC = lazy(
    rf"(?:{SYMBOL}(?:{FREEDOMS})? ?(?=[=<>]))?(?P<relation>{RELATION})? ?(?P<value>{VALUE}){MARKS}"
    rf"(?: ?\((?P<df>{_DF})\))?"
)
# A p with a pointer to a note is left alone: the note may say how it was made.
_P = lazy(rf"(?:[pP] ?)?(?P<relation>{RELATION})? ?(?P<p>{VALUE}) ?[*∗^]*|{NOT_SIGNIFICANT}")


def tests_in_table(table: HeadedTable) -> Iterator[Test]:
    for column in range(len(table.names)):
        if table.is_named(column, P_HEAD) and (at := next(table.leftwards(column, DF_HEAD), None)) is not None:
            yield from _tests(table, at, column) if table.is_named(at, STATISTIC_HEAD, _ANY_STATISTIC_HEAD) else ()


def _tests(table: HeadedTable, at: int, of_p: int) -> Iterator[Test]:
    head, of_df = STATISTIC_HEAD.fullmatch(table.names[at]), _freedom_columns(table, at, of_p)
    # An analysis of variance gives an F's second degrees of freedom in a row of their own.
    residuals = [row for row in table.rows if whole_cell(_RESIDUAL, row[0])]
    residual = _freedom(residuals[0][of_df[0]]) if len(residuals) == len(of_df) == 1 else ""
    for row in table.rows:
        residual = "" if residuals and row is residuals[0] else residual  # It is only for the rows above it.
        found, p = whole_cell(_STATISTIC, row[at]), whole_cell(_P, row[of_p])
        if not found or not p or row[at] is row[of_p] or not (named := found if found["symbol"] else head):
            continue
        distribution, parts = distribution_of(named["symbol"]), [_freedom(row[column]) for column in of_df]
        if distribution == "F" and residual and parts[0].isdecimal():
            parts.append(residual)
        own = named["bracketed"] or named["lowered"] or (found["df"] if head and head["has_df"] else "")
        freedom = "" if distribution == "z" else own or ", ".join(filter(None, parts))
        statistic = row[at].reported(found, "value", found["relation"])
        reported = row[of_p].reported(p, "p", p["relation"]) if p["p"] else None
        freedoms = freedoms_of(distribution, freedom, f"{table.names[at]} {table.words}")
        if statistic and freedoms and (reported or not p["p"]):
            test = Test(name_of(named["symbol"], freedom), distribution, statistic, freedoms, reported)
            yield table.placed(test, row, of_p, is_sure=bool(freedom) or _follows_an_error(table, at))


def _follows_an_error(table: HeadedTable, column: int) -> bool:
    """Then a t or a z is no time and no coordinate."""
    return bool(column and re.fullmatch(r"(?i)S\.?E\.?(?: B)?|St\w*\.? ?Err\w*\.?", table.names[column - 1]))


def _freedom_columns(table: HeadedTable, statistic: int, p: int) -> list[int]:
    if between := [at for at in range(statistic, p) if table.is_named(at, DF_HEAD)]:
        return between
    before = list(takewhile(lambda at: not table.is_named(at, P_HEAD), range(statistic - 1, -1, -1)))
    is_shared = any(table.is_named(at, STATISTIC_HEAD) for at in before)
    return [] if is_shared else sorted(at for at in before if table.is_named(at, DF_HEAD))


def _freedom(cell: Seen) -> str:
    return found[1] if (found := whole_cell(_FREEDOM, cell)) else ""
