"""Binding a paper's typed numbers to its results."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from findings.base.files import read_text, replace
from findings.base.forms import Form, validate
from findings.base.problems import MistakeError, Problems, refusal
from findings.base.yaml import Loaded, load
from findings.checks.rules.no_evidence import require_evidence
from findings.document.analysis import Analysis
from findings.evidence.expressions import evaluate
from findings.evidence.syntax import parse
from findings.evidence.values import describe, spell
from findings.manuscript.markdown.writing import declaration, span_around
from findings.matching.matcher import Match, match
from findings.record.document import Document
from findings.workflow.authoring.examining import examine, save
from findings.workflow.authoring.tracked import save_answers
from findings.workspace.folder import Study, Where, Workspace

BINDINGS_FILE = "bindings.yaml"
SHOWN_CANDIDATES = 5
_HEADER = """\
# For each number, set `bind` to the number of the right candidate or to your own expression,
# to `given window length` for a design constant, or to `from @key` for someone else's number.
# Leave it empty to skip. Then run `findings bind {number} --apply`.
"""


@dataclass
class BindReport:
    bound: list[tuple[int, str, str]]
    """The line, the number, and what it was bound to: `= run.auc`, `from @key` or `given its meaning`."""
    left: list[Match]
    file: Path | None
    """Where the rest were written, to be confirmed."""
    disagreeing: list[Match] = field(default_factory=list)
    """Those of a tracked manuscript that were bound to a source which does not round to them."""
    numbers_file: str = ""
    """Where a tracked manuscript's bindings are."""


class Choice(Form):
    number: str
    line: int = 0
    words: str
    occurrence: int = 1
    candidates: dict[str, str] = {}
    bind: str = ""


class Choices(Form):
    numbers: list[Choice] = []


def _proposals(study: Study) -> tuple[Analysis, list[Match]]:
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


def words_around(proposal: Match) -> str:
    number = proposal.mention
    heads = f"({', '.join(number.passage.headings)}) " if number.passage.headings else ""
    return f"{heads}{number.before(50)}«{number.printed.text}»{number.after(40)}"


def _keyed(proposals: list[Match]) -> dict[tuple[str, int], Match]:
    """By their words, which survive edits elsewhere in the paper as line numbers do not."""
    seen: Counter[str] = Counter()
    keyed = {}
    for proposal in proposals:
        seen[words := words_around(proposal)] += 1
        keyed[words, seen[words]] = proposal
    return keyed


def bind(
    number: str,
    *,
    write: bool = False,
    apply: bool = False,
    choose: Callable[[Match, str], str | None] | None = None,
    workspace: Where = None,
) -> BindReport:
    """Propose bindings for typed numbers.

    `write` applies the sure ones, `apply` those confirmed in bindings.yaml, and `choose` is asked about the rest, with
    what was wrong with its last answer. It answers as `bind:` does in that file, or with None to stop.
    """
    study = Workspace(workspace).study(number)
    (analysis, proposals), file = _proposals(study), study.folder / BINDINGS_FILE
    chosen = _confirmed(study, analysis, proposals, apply=apply) if apply or file.exists() else {}
    for proposal in proposals:
        # One that disagrees is bound too in a tracked manuscript, where an unbound number would not stop filing.
        if write and (proposal.state == "matches" or (proposal.state == "disagrees" and analysis.tracking)):
            chosen.setdefault(id(proposal), f"= {proposal.candidates[0].expression}")
    if choose:
        chosen |= _asked(analysis, [proposal for proposal in proposals if id(proposal) not in chosen], choose)
    tracking, taken = analysis.tracking, [proposal for proposal in proposals if id(proposal) in chosen]
    picked = [(p.mention, chosen[id(p)]) for p in taken if tracking or p.mention.range.is_editable]
    wrong = [p for p in taken if p.state == "disagrees" and chosen[id(p)] == f"= {p.candidates[0].expression}"]
    bound = [(typed.range.line, typed.printed.text, tail) for typed, tail in picked]
    if tracking and (picked or (write and tracking.placement.drifted)):
        save_answers(study, tracking, dict(picked))
        proposals = [proposal for proposal in proposals if id(proposal) not in chosen]
    elif picked:
        declared = [(typed, tail.removeprefix("given ")) for typed, tail in picked if tail.startswith("given ")]
        revisions = [span_around(typed, tail) for typed, tail in picked if not tail.startswith("given ")]
        revisions += [declaration(analysis.paper.front, analysis.front.given, declared)] if declared else []
        save(study, analysis.source, analysis.source.revised(revisions))
        proposals = _proposals(study)[1]
    if proposals and not choose:
        replace(file, _as_yaml(study.number, proposals).encode())
    else:
        file.unlink(missing_ok=True)
    return BindReport(
        bound, proposals, file if file.exists() else None, wrong, tracking.numbers_file if tracking else ""
    )


def _tail(analysis: Analysis, proposal: Match, answer: str, offered: dict[str, str]) -> str:
    """What an answer puts after the number, provided that the number then passes."""
    if re.match(r"(given|from) \S", answer) or (analysis.tracking and answer == "name"):
        return answer
    if answer.isdigit() and answer not in offered:
        raise MistakeError(f"there is no candidate {answer}", "Give an expression, `given MEANING` or `from SOURCE`.")
    value = evaluate(expression := offered.get(answer, answer), analysis.roots)
    require_evidence(value, expression)
    is_accused = analysis.tracking and proposal.state == "disagrees" and expression == proposal.candidates[0].expression
    if not is_accused and not proposal.mention.printed.is_true_of(value.data):
        message = f"the paper says {proposal.mention.printed.text}, but `{expression}` is {describe(value.data)}"
        raise MistakeError(message, "Choose another source, or mend the number first.", "wrong-number")
    return f"= {expression}"


def _asked(analysis: Analysis, proposals: list[Match], choose: Callable[[Match, str], str | None]) -> dict[int, str]:
    chosen = {}
    for proposal in proposals:
        offered, complaint = {str(at): found.expression for at, found in enumerate(proposal.candidates, 1)}, ""
        while answer := choose(proposal, complaint):
            try:
                chosen[id(proposal)] = _tail(analysis, proposal, answer, offered)
                break
            except MistakeError as mistake:
                complaint = f"{mistake.message}. {mistake.hint}"
        if answer is None:
            break
    return chosen


def _confirmed(study: Study, analysis: Analysis, proposals: list[Match], *, apply: bool) -> dict[int, str]:
    shown, problems, keyed, chosen = f"{study.shown}/{BINDINGS_FILE}", Problems(), _keyed(proposals), {}
    loaded: Loaded = load(read_text(study.folder / BINDINGS_FILE, shown), shown)
    for at, choice in enumerate(validate(Choices, loaded).numbers):
        with problems.catching(shown, loaded.line("numbers", at, "bind")):
            if choice.bind and not apply:
                raise MistakeError("this choice has not been applied", "Run with --apply, or delete the file.")
            if choice.bind:
                if not (proposal := keyed.get((choice.words, choice.occurrence))):
                    raise MistakeError(f"the paper no longer has {choice.number} in these words", "Clear this choice.")
                chosen[id(proposal)] = _tail(analysis, proposal, choice.bind, choice.candidates)
    problems.stop_on_errors()
    return chosen


def _as_yaml(number: str, proposals: list[Match]) -> str:
    lines = ["numbers:"]
    for (words, occurrence), proposal in _keyed(proposals).items():
        lines += [f"  - number: {json.dumps(proposal.mention.printed.text, ensure_ascii=False)}"]
        lines += [f"    line: {proposal.mention.range.line}", f"    words: {json.dumps(words, ensure_ascii=False)}"]
        lines += [f"    occurrence: {occurrence}"] * (occurrence > 1)
        lines += ["    # The first seems to be its source, and does not round to it."] * (proposal.state == "disagrees")
        lines.append("    candidates:" if proposal.candidates else "    # No result has this value.")
        for at, candidate in enumerate(proposal.candidates[:SHOWN_CANDIDATES], 1):
            quoted = candidate.expression.replace("'", "''")
            lines.append(f"      {at}: '{quoted}'  # {spell(candidate.value)}")
        lines.append("    bind:")
    return _HEADER.format(number=number) + "\n".join(lines) + "\n"
