"""Statistics that a table spreads over its columns."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from findings.checks.statistics.reading.intervals import ENDS, ESTIMATE, LABEL, estimate_of
from findings.checks.statistics.reading.seen import COUNT, NUMBER, PERCENT, RELATION, VALUE, Seen
from findings.checks.statistics.reading.shares import OF, PART, SIZE, WHOLE, share_of
from findings.checks.statistics.reading.statistic import (
    FREEDOMS,
    NOT_SIGNIFICANT,
    P_NAME,
    SYMBOL,
    distribution_of,
    freedoms_of,
    name_of,
)
from findings.checks.statistics.reports import Estimate, Report, Share, Test
from findings.manuscript.model import Grid, Passage

_MARKS = r" ?(?:[*∗†‡^]+\w?)*"
_STATISTIC_HEAD = re.compile(
    rf"(?:(?:Wald|Welch|Student|Pearson|Cochran|LR)(?:['’]s)? )?{SYMBOL}"
    r"(?:[- .](?i:value|stat(?:istic)?\.?|ratio|test))?"
    rf"(?:{FREEDOMS}| ?\(df\))?{_MARKS}"
)
_ANY_STATISTIC_HEAD = re.compile(r"(?i)(?:test )?(?:stat(?:istic)?s?\.?|test|result)")
_P_HEAD = re.compile(rf"(?i)(?:{P_NAME}|sig\.?|Pr?\(?>.{{1,8}})(?: ?\((?:one|two|[12])-(?:tailed|sided)\))?{_MARKS}")
_DF_HEAD = re.compile(r"(?i)(?:(?:num|den)\.? ?)?(?:d\.? ?f\.?|dof)(?:[_ ]?(?:[12]|num|den))?")
_ASIDE_HEAD = re.compile(r"(?i)(?:partial )?(?:[ηω].{0,5}|(?:Cohen.s )?d|MSE?|SS|S\.?E\.?|Std\.? ?Err(?:or)?\.?|SD|n)")
_ESTIMATE_HEAD = re.compile(
    r"(?i)(?:(?:adjusted|crude|unadjusted|pooled|mean) )?(?:estimate|est\.|coef\w*\.?|b|β|beta|a?[OHR]R|IRR|SMD|MD|AUC"
    r"|(?:odds|hazard|risk|rate) ratio|relative risk|effect(?: size)?|diff\w*\.?|mean|median)"
)
_INTERVAL_HEAD = re.compile(rf"[(\[]?{LABEL}[)\]]?{_MARKS}")
_NAMES_INTERVAL = re.compile(rf"\b(?:{LABEL})|(?i:\bmedian\b.{{0,30}}\b(?:IQR|range|Q1))")
_LOW_HEAD = re.compile(r"(?i)(?:.*\bCI[ _]?)?(?:lower|low|LL|LCL|LLCI|2\.5 ?%)(?: (?:bound|limit|(?:\d\d ?% )?CI))?")
_HIGH_HEAD = re.compile(r"(?i)(?:.*\bCI[ _]?)?(?:upper|high|UL|UCL|ULCI|97\.5 ?%)(?: (?:bound|limit|(?:\d\d ?% )?CI))?")
_COUNTS_HEAD = re.compile(r"(?i)\b(?:n|no\.?|number)(?: ?/ ?\w+)?,? ?[(\[]%[)\]]")
_TOTAL = re.compile(rf"\b[nN] ?= ?{WHOLE}")
_RESIDUAL = re.compile(r"(?i)residuals?|error|within(?: groups)?")

_STATISTIC = re.compile(
    rf"(?:{SYMBOL}(?:{FREEDOMS})? ?(?=[=<>]))?(?P<relation>{RELATION})? ?(?P<value>{VALUE}){_MARKS}"
    r"(?: ?\((?P<df>[\d., ]+)\))?"
)
_P = re.compile(rf"(?:[pP] ?)?(?P<relation>{RELATION})? ?(?P<p>{VALUE}) ?[*∗^]*|{NOT_SIGNIFICANT}")
_FREEDOM = re.compile(r"\(?(\d{1,9}(?:\.\d{1,6})?(?: ?[,;] ?\d{1,9}(?:\.\d{1,6})?)?)\)?")
_VALUE = re.compile(rf"(?P<value>{NUMBER}(?:{PERCENT})?){_MARKS}(?: ?\({NUMBER}\))?")
_ENDS = re.compile(rf"[(\[]? ?{ENDS} ?[)\]]?{_MARKS}")
_WITH_ENDS = re.compile(rf"{ESTIMATE}{_MARKS} ?_?[(\[] ?{ENDS} ?[)\]]{_MARKS}")
_COUNTED = re.compile(rf"{PART}(?:{OF}(?P<whole>{COUNT}))? ?[(\[]{SIZE}(?P<sign>{PERCENT})?[)\]]")


@dataclass
class Table:
    grid: Grid
    seen: Mapping[Passage, Seen]
    note: str
    """The paragraph that follows it."""

    @cached_property
    def _head_rows(self) -> list[list[Seen]]:
        return [[self.seen[cell] for cell in row] for row in self.grid.rows[: max(1, self.grid.header_rows)]]

    @cached_property
    def _rows(self) -> list[list[Seen]]:
        rows = self.grid.rows[len(self._head_rows) :]
        return [[self.seen[cell] for cell in row] for row in rows if len(row) == len(self._heads)]

    @cached_property
    def _heads(self) -> list[list[Seen]]:
        """The cells that head each column, from the top."""
        columns = zip(*self._head_rows, strict=False)
        return [[cell for cell in dict.fromkeys(column) if cell.text.strip()] for column in columns]

    @cached_property
    def _names(self) -> list[str]:
        return [heads[-1].text.strip() if heads else "" for heads in self._heads]

    @cached_property
    def caption(self) -> str:
        return self.seen[self.grid.caption].text[:1000] if self.grid.caption else ""

    def reports(self) -> Iterator[Report]:
        for column in range(len(self._heads)):
            heads = " ".join(head.text for head in self._heads[column])[:300]
            for read in (self._tests, self._spread_estimates, self._estimates, self._shares):
                for row, report in read(column):
                    report.context = f"{self.caption}. {heads}. {row[0].text[:300]}. {self.note}"
                    report.column = report.column or (id(self), column)
                    yield report

    def _leftwards(self, column: int) -> Iterator[int]:
        """The columns before this one, nearest first, but for those that say only how large or how sure."""
        return (at for at in range(column - 1, -1, -1) if not _ASIDE_HEAD.fullmatch(self._names[at]))

    def _tests(self, column: int) -> Iterator[tuple[list[Seen], Test]]:
        """Those whose p is in this column."""
        if not _P_HEAD.fullmatch(self._names[column]):
            return
        at = next((at for at in self._leftwards(column) if not _DF_HEAD.fullmatch(self._names[at])), column)
        head = _STATISTIC_HEAD.fullmatch(self._names[at])
        if not head and not _ANY_STATISTIC_HEAD.fullmatch(self._names[at]):
            return
        dfs, residual = self._freedom_columns(at, column), ""
        residuals = [row for row in self._rows if _RESIDUAL.fullmatch(row[0].text.strip())]
        if len(residuals) == len(dfs) == 1:
            residual = _freedom(residuals[0][dfs[0]])
        for row in self._rows:
            found, p = _whole_cell(_STATISTIC, row[at]), _whole_cell(_P, row[column])
            if not found or not p or row[at] is row[column] or not (named := found if found["symbol"] else head):
                continue
            distribution = distribution_of(named["symbol"])
            freedom = (
                named["bracketed"] or named["lowered"] or ", ".join(filter(None, (_freedom(row[df]) for df in dfs)))
            )
            freedom = found["df"] or freedom if "(df)" in self._names[at] else "" if distribution == "z" else freedom
            freedom += f", {residual}" if distribution == "F" and residual and freedom.isdecimal() else ""
            statistic = row[at].reported(found, "value", found["relation"])
            reported = row[column].reported(p, "p", p["relation"]) if p["p"] else None
            freedoms = freedoms_of(distribution, freedom.strip(), f"{self.caption} {self._names[at]} {self.note}")
            if statistic and freedoms and (reported or not p["p"]):
                name = name_of(named["symbol"], freedom)
                yield row, Test(name, distribution, statistic, freedoms, reported, context="", is_sure=bool(freedom))

    def _freedom_columns(self, statistic: int, p: int) -> list[int]:
        if between := [at for at in range(statistic, p) if _DF_HEAD.fullmatch(self._names[at])]:
            return between
        last_p = max((at for at in range(statistic) if _P_HEAD.fullmatch(self._names[at])), default=-1)
        return [at for at in range(last_p + 1, statistic) if _DF_HEAD.fullmatch(self._names[at])]

    def _spread_estimates(self, column: int) -> Iterator[tuple[list[Seen], Estimate]]:
        """Those whose interval starts in this column."""
        name, following = self._names[column], "".join(self._names[column + 1 : column + 2])
        is_split = bool(_LOW_HEAD.fullmatch(name) and _HIGH_HEAD.fullmatch(following))
        is_split |= bool(
            _INTERVAL_HEAD.fullmatch(name) and following and self._heads[column + 1] == self._heads[column]
        )
        if not is_split and not _INTERVAL_HEAD.fullmatch(name):
            return
        tested = (_P_HEAD, _STATISTIC_HEAD, _DF_HEAD)
        before = [at for at in self._leftwards(column) if not any(head.fullmatch(self._names[at]) for head in tested)]
        if not before:
            return
        at, rivals = before[0], [at for at in before[1:] if _ESTIMATE_HEAD.fullmatch(self._names[at])]
        # In "B, SE, β, CI" the interval may be of either.
        is_sure = bool(_ESTIMATE_HEAD.fullmatch(self._names[at])) and (at == column - 1 and not rivals)
        for row in self._rows:
            if not (found := _whole_cell(_VALUE, row[at])):
                continue
            estimate = None
            if not is_split and (ends := _whole_cell(_ENDS, row[column])):
                estimate = estimate_of(row[at], found, row[column], ends)
            elif is_split and row[column] is not row[column + 1]:
                cells = [(cell, _whole_cell(_VALUE, cell)) for cell in (row[at], *row[column : column + 2])]
                value, low, high = (cell.reported(number, "value") if number else None for cell, number in cells)
                estimate = Estimate(value, low, high, context="") if value and low and high else None
            if estimate:
                estimate.is_sure = is_sure
                yield row, estimate

    def _estimates(self, column: int) -> Iterator[tuple[list[Seen], Estimate]]:
        """Those that share a cell with their interval."""
        is_named = any(_NAMES_INTERVAL.search(head.text) for head in self._heads[column])
        for row in self._rows:
            cell = row[column]
            if (found := _whole_cell(_WITH_ENDS, cell)) and (estimate := estimate_of(cell, found, cell, found)):
                estimate.is_sure = is_named or bool(_NAMES_INTERVAL.search(row[0].text))
                estimate.column = None if estimate.is_sure else id(self)
                yield row, estimate

    def _shares(self, column: int) -> Iterator[tuple[list[Seen], Share]]:
        heads = self._heads[column]
        totals = [(head, found) for head in heads for found in _TOTAL.finditer(head.text)]
        is_named = any(_COUNTS_HEAD.search(words) for words in (self.caption, self.note, *(h.text for h in heads)))
        for row in self._rows:
            cell = row[column]
            if not (found := _whole_cell(_COUNTED, cell)):
                continue
            if not (found["sign"] or is_named or _COUNTS_HEAD.search(row[0].text)):
                continue
            if found["whole"] and not found["sign"] and (share := share_of(cell, found, cell, found)):
                yield row, share
            elif not found["whole"] and len(totals) == 1 and (share := share_of(cell, found, *totals[0])):
                share.is_sure, share.has_own_total = False, False
                yield row, share


def _whole_cell(pattern: re.Pattern[str], cell: Seen) -> re.Match[str] | None:
    return pattern.fullmatch(cell.text, len(cell.text) - len(cell.text.lstrip()), len(cell.text.rstrip()))


def _freedom(cell: Seen) -> str:
    return found[1] if (found := _whole_cell(_FREEDOM, cell)) else ""
