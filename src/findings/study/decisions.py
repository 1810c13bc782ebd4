"""Rules read off at the moment when their results are recorded, so that a kill counts even where they are closed."""

from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from findings.base.problems import FindingsError, MistakeError
from findings.evidence.values import Lazy
from findings.ledger.store import UnavailableError
from findings.record.events import Decision, Output
from findings.record.words import VerdictState
from findings.study.evidence import Evidence, parameters_root
from findings.study.plan import Plan, Rule
from findings.study.rules import read_rule


def results_of(rule: Rule, results: dict[str, Output]) -> list[Output]:
    return [results[name] for name in sorted(rule.names & results.keys())]


def for_new_results(evidence: Evidence, outputs: list[Output]) -> list[Decision]:
    """Their bytes must be to hand already."""
    results = evidence.results | {output.name: output for output in outputs}
    plans = [(PurePosixPath(locked.file).stem, locked) for locked in evidence.plans.values()]
    new = {output.name for output in outputs}
    return [
        decision
        for name, locked in plans
        if new & locked.plan.outputs.keys()
        for decision in _decide(evidence, name, locked.plan, locked.record.sha256, results)
    ]


def for_new_plan(evidence: Evidence, name: str, plan: Plan, digest: str) -> list[Decision]:
    """Against the results as they stood after each run that gave one of its outputs."""
    decisions, results = list[Decision](), dict[str, Output]()
    for run in evidence.runs:
        results = results | {output.name: output for output in run.outputs}
        if any(output.name in plan.outputs for output in run.outputs):
            decisions += _decide(evidence, name, plan, digest, results)
    return decisions


def _decide(evidence: Evidence, name: str, plan: Plan, digest: str, results: dict[str, Output]) -> Iterator[Decision]:
    makers: dict[str, Any] = evidence.makers(results) | {name: partial(parameters_root, name, plan)}
    for key, rule in plan.verdicts.items():
        named = results_of(rule, results)
        if all(output.stored for output in named) or not rule.names & plan.outputs.keys() <= results.keys():
            continue
        state: VerdictState = "untestable"
        try:
            state = read_rule(rule, name, plan.outputs, Lazy(makers))[0]
        except UnavailableError:
            continue
        except (MistakeError, FindingsError):
            pass  # Reading off the verdicts says why, and finds it untestable too.
        yield Decision(digest, key, [output.sha256 for output in named], state)
