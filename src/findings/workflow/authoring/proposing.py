"""Proposing a source for each number of a study that has none."""

import ast
from decimal import Decimal
from typing import Any

from findings.base.problems import refusal
from findings.document.analysis import Analysis
from findings.evidence.syntax import parse
from findings.matching.matcher import Match, match
from findings.record.document import Document
from findings.workflow.authoring.examining import examine
from findings.workspace.folder import Study


def proposals_for(study: Study) -> tuple[Analysis, list[Match]]:
    examined = examine(study)
    analysis, evidence = examined.readable(), examined.evidence
    roots = {name: evidence.readable_part(output) for name, output in evidence.with_values.items()}
    roots |= {name: locked.plan.parameters | _bars(analysis.document, name) for name, locked in evidence.plans.items()}
    if not roots:
        hint = f"Record one with `findings run` or `findings adopt {study.number} NAME FILE`."
        raise refusal(study.paper, "there is no recorded result to bind to", hint)
    if tracking := analysis.tracking:
        known = {mention: said[1:].strip() for mention, said in tracking.placement.answers.items() if said[0] == "="}
        unbound = [mention for mention in analysis.unbound if mention.passage in tracking.mentions]
        return analysis, [_signed(found) for found in match(tracking.manuscript, unbound, roots, known)]
    known = {mention: mark.argument for mention in analysis.mentions for mark in mention.within if mark.kind == "value"}
    return analysis, match(analysis.paper.manuscript, analysis.unbound, roots, known)


def _signed(proposal: Match) -> Match:
    """The size of a fall is its negative, so that the check fails if a later run makes it a rise."""
    for candidate in proposal.candidates:
        tree = parse(candidate.expression)
        if isinstance(tree, ast.Call) and isinstance(tree.func, ast.Name) and tree.func.id == "abs":
            is_path = isinstance(tree.args[0], ast.Name | ast.Attribute | ast.Subscript | ast.Call)
            inner = candidate.expression.removeprefix("abs")
            if "the file has the other sign" in candidate.reason:
                candidate.expression = f"-{inner[1:-1] if is_path else inner}"
    return proposal


def _bars(document: Document, plan: str) -> dict[str, Any]:
    """The fixed bars of a plan's rules, which papers quote as often as results."""
    bars = {
        verdict.name: {"label": verdict.label[:39], "bar": Decimal(part.bar)}
        for verdict in document.verdicts
        if verdict.plan == plan and len(verdict.comparisons) == 1 and not verdict.earlier
        if (part := verdict.comparisons[0]).bar and part.bar_sources == [plan]
    }
    return {"verdicts": bars}
