"""Proposing a source for each number of a study that has none."""

import ast
from contextlib import suppress
from decimal import Decimal
from typing import Any

from findings.base.problems import FindingsError, MistakeError, refusal
from findings.document.analysis import Analysis
from findings.evidence.syntax import parse
from findings.evidence.values import is_number
from findings.matching.facts.walking import Selected
from findings.matching.matcher import Match, match
from findings.record.document import Document
from findings.study.roots import Roots
from findings.workflow.authoring.examining import examine
from findings.workflow.authoring.sweeps import with_keys
from findings.workspace.folder import Study


def proposals_for(study: Study) -> tuple[Analysis, list[Match]]:
    examined = examine(study)
    analysis, evidence = examined.readable(), examined.evidence
    roots = {name: evidence.readable_part(output) for name, output in evidence.with_values.items()}
    for name, locked in evidence.plans.items():
        roots[name] = Selected(locked.plan.parameters, verdicts=Selected(_bars(analysis.document, name)))
    if not roots:
        hint = f"Record one with `findings run` or `findings adopt {study.number} NAME FILE`."
        raise refusal(study.paper, "there is no recorded result to bind to", hint)
    roots |= _named_parts(analysis.roots)
    if tracking := analysis.tracking:
        known = {mention: said[1:].strip() for mention, said in tracking.placement.answers.items() if said[0] == "="}
        unbound = [mention for mention in analysis.unbound if mention.passage in tracking.mentions]
        proposals = [_signed(found) for found in match(tracking.manuscript, unbound, roots, known)]
    else:
        known = {m: mark.argument for m in analysis.mentions for mark in m.within if mark.kind == "value"}
        proposals = match(analysis.paper.manuscript, analysis.unbound, roots, known)
    return analysis, with_keys(proposals, known, analysis.roots)


def _named_parts(roots: Roots) -> dict[str, Any]:
    """The paper's `values`. Its author has said that it quotes them, and what to call them."""
    parts = {}
    for name in roots.expressions:
        with suppress(MistakeError, FindingsError):
            value = roots[name]
            if value.sources and (isinstance(value.data, dict | list) or is_number(value.data)):
                parts[name] = value.data
    return parts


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
    return {
        verdict.name: {"label": verdict.label[:39], "bar": Decimal(part.bar)}
        for verdict in document.verdicts
        if verdict.plan == plan and len(verdict.comparisons) == 1 and not verdict.earlier
        if (part := verdict.comparisons[0]).bar and part.bar_sources == [plan]
    }
