"""The tables of verdicts and forecasts, drawn from the locked plans so that no rule can be misquoted."""

from decimal import Decimal
from typing import Literal

from findings.base.problems import MistakeError, suggest
from findings.document.cells import style
from findings.document.chart_digits import finer
from findings.document.draft import Draft
from findings.document.inlines import MISSING
from findings.document.typography import smarten
from findings.evidence.functions import compare
from findings.evidence.printed import print_like, style_for
from findings.evidence.values import Value
from findings.record import nodes
from findings.record.document import Comparison, Forecast, Verdict
from findings.record.nodes import Inlines
from findings.record.statements import Statement
from findings.record.words import RELATION_SIGNS

_MOST_DECIMALS = 20


def build(draft: Draft, kind: Literal["verdicts", "forecasts"], plan: str = "", like: str = "") -> nodes.Table:
    if kind == "verdicts":
        verdicts = verdicts_of(draft, plan)
        table = nodes.Table([["Verdict"], ["Value"], ["Rule"], ["State"]], [], ["left", "right", "left", "left"])
        table.rows = [_verdict_row(draft, verdict, like) for verdict in verdicts]
        table.caption, plans = ["The rules of the plans, read off against the results."], [v.plan for v in verdicts]
    else:
        forecasts = [forecast for forecast in draft.verdicts.forecasts if plan in ("", forecast.plan)]
        _require_some(draft, bool(forecasts), "forecasts", plan)
        table = nodes.Table([["Quantity"], ["Forecast"], ["Outcome"]], [], ["left", "right", "right"])
        table.rows = [_forecast_row(draft, forecast, like) for forecast in forecasts]
        table.caption, plans = ["The forecasts of the plans, against the results."], [f.plan for f in forecasts]
    table.of_plans = kind
    if len(set(plans)) > 1:
        table.header, table.align = [["Plan"], *table.header], ["left", *table.align]
        table.rows = [[[name], *row] for name, row in zip(plans, table.rows, strict=True)]
    return table


def verdicts_of(draft: Draft, plan: str) -> list[Verdict]:
    verdicts = [verdict for verdict in draft.verdicts.counted if plan in ("", verdict.plan)]
    _require_some(draft, bool(verdicts), "verdicts", plan)
    return verdicts


def _require_some(draft: Draft, found: bool, kind: str, plan: str) -> None:
    if not found:
        hint = suggest(plan, draft.verdicts.latest) if plan else ""
        raise MistakeError(f"there are no {kind} to show", hint or f"Lock and run a plan that has {kind}.")


def _node(draft: Draft, spelled: str | None, text: str, expression: str, sources: list[str]) -> nodes.Inline:
    if spelled is None:
        return MISSING
    stated = draft.in_its_marks(Statement("plan cell", text, expression, spelled, sorted(sources)))
    return draft.stating(
        nodes.Number(stated.text, draft.roots.origin(sources), expression, spelled, stated.sources), stated
    )


def _exactly(spelled: str) -> str:
    return spelled.replace("-", "−", 1) if spelled.startswith("-") else spelled


def printed_sides(draft: Draft, part: Comparison, like: str = "") -> tuple[nodes.Inline, nodes.Inline]:
    """A comparison's value and bar, with as many digits as it takes for the printed pair to give the verdict."""
    value, bar = (Decimal(side or 0) for side in (part.value, part.bar))
    is_fixed = set(part.bar_sources) <= draft.verdicts.evidence.plans.keys() and len(bar.as_tuple().digits) < 7
    styles = [style(like, [])] if like else [style_for([side]) for side in ([value] if is_fixed else [value, bar])]
    printed = max(styles, key=lambda found: len(found.digits.partition(".")[2]))
    for _ in range(_MOST_DECIMALS):
        if part.holds is None or value == bar or not (value.is_finite() and bar.is_finite()):
            break
        shown = printed.rounded(value).scaleb(printed.shift)
        shown_bar = bar if is_fixed else printed.rounded(bar).scaleb(printed.shift)
        if shown != shown_bar and compare(part.relation, Value(shown), Value(shown_bar)) == part.holds:
            break
        printed = finer(printed)
    bar_text = _exactly(part.bar or "") if is_fixed and not printed.shift else print_like(bar, printed)
    return (
        _node(draft, part.value, print_like(value, printed), part.expression, part.value_sources),
        _node(draft, part.bar, bar_text, part.bar_expression, part.bar_sources),
    )


def sign(relation: str) -> str:
    return RELATION_SIGNS.get(relation, relation)


def verdict_name(verdict: Verdict) -> str:
    return smarten(verdict.label) or verdict.name.replace("_", " ")


def _verdict_row(draft: Draft, verdict: Verdict, like: str) -> list[Inlines]:
    values: Inlines = []
    bars: Inlines = []
    for part in verdict.comparisons:
        value, bar = printed_sides(draft, part, like)
        values += [nodes.Break(), value]
        bars += [nodes.Break(), f"{sign(part.relation)}\xa0", bar]
    remarks = [
        *([verdict.role] if verdict.role != "test" else []),
        *(["in an earlier run"] if verdict.earlier else []),
        *([f"answered by {verdict.answered_by}"] if verdict.answered_by else []),
    ]
    name: Inlines = [verdict_name(verdict)]
    if remarks:
        name += [" ", nodes.Styled("muted", [f"({', '.join(remarks)})"])]
    name += [nodes.Break(), nodes.Styled("muted", [nodes.Code(verdict.rule)])]
    if verdict.when:
        name += [nodes.Break(), nodes.Styled("muted", ["only when ", nodes.Code(verdict.when)])]
    return [name, values[1:] or [MISSING], bars[1:] or [MISSING], [nodes.Badge(verdict.state)]]


def _forecast_row(draft: Draft, forecast: Forecast, like: str) -> list[Inlines]:
    expected: Inlines = ["probability "] if forecast.kind == "probability" else []
    expected += [f"{sign(forecast.relation)}\xa0"] if forecast.relation else []
    for at, spelled in enumerate(forecast.expected):
        expected += [
            *([" to "] if at else []),
            _node(draft, spelled, _exactly(spelled), forecast.path, [forecast.plan]),
        ]
    outcome: Inlines
    if forecast.outcome in ("true", "false"):
        outcome = ["yes" if forecast.outcome == "true" else "no"]
    else:
        size = Decimal(forecast.outcome or 0)
        whole = size.as_tuple().exponent == 0
        text = print_like(size, style(like, []) if like and not whole else None)
        outcome = [_node(draft, forecast.outcome, text, forecast.expression, forecast.sources)]
    return [[smarten(forecast.label) or nodes.Code(forecast.expression)], expected, outcome]
