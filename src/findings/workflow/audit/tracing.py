"""Giving each number the source that the matcher finds for it."""

from collections.abc import Mapping
from decimal import Decimal

from findings.base.languages import with_decimal_comma
from findings.evidence.printed import Printed
from findings.evidence.values import Inequality
from findings.manuscript.mentions import Mention
from findings.manuscript.model import Manuscript
from findings.matching.matcher import Candidate, match
from findings.workflow.audit.context import context_of
from findings.workflow.audit.report import AuditedNumber, AuditedSource, AuditReport
from findings.workflow.audit.results import GivenResults, read_results


def trace(
    paper: Manuscript, numbers: Mapping[Mention, AuditedNumber], results: list[str], report: AuditReport
) -> GivenResults:
    given = read_results(results)
    report.results, report.files_read = given.paths, given.files_read
    report.unreadable, report.other_kinds = given.unreadable, given.other_kinds
    for found in match(paper, list(numbers), given.roots):
        number = numbers[found.mention]
        number.state, number.is_in_stale_table = found.state, found.is_in_stale_table
        number.context = context_of(found.mention, found.headings)
        number.differs_from_source = found.state == "disagrees"
        number.candidates = [_source(candidate, found.mention.printed, given) for candidate in found.candidates]
        for first in number.candidates[:1]:
            number.value, number.expression = first.value, first.expression
    return given


def _source(candidate: Candidate, printed: Printed, given: GivenResults) -> AuditedSource:
    value, reason = candidate.value, candidate.reason
    for file in sorted(set(candidate.files + candidate.older), key=len, reverse=True):
        reason = reason.replace(f"`{file}`", given.path(file))
    size = value.limit if isinstance(value, Inequality) else value
    shown = str(value) if isinstance(value, Inequality) else _in_style(Decimal(value), printed)
    return AuditedSource(
        candidate.expression,
        float(size),
        shown,
        reason,
        [*map(given.path, candidate.files)],
        [*map(given.path, candidate.older)],
    )


def _in_style(value: Decimal, printed: Printed) -> str:
    size = value.scaleb(-printed.shift)
    if printed.exponent or printed.relation:
        return f"{float(size):.{max(3, printed.figures + 2)}g}{printed.after}"
    decimals, grouped = printed.decimals, "," * (("." if printed.point == "," else ",") in printed.digits)
    whole, _, fraction = f"{size:{grouped}.{decimals + 2}f}".replace("-", "−").partition(".")
    shown = f"{whole}.{fraction[:decimals]}{fraction[decimals:].rstrip('0')}".rstrip(".")
    return (with_decimal_comma(shown) if printed.point == "," else shown) + printed.after
