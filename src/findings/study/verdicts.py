"""Reading off a study's verdicts.

- A plan's verdicts are those of its latest run.
- A failed planted verdict voids that run, until a plan that `repairs` it passes its own planted verdicts.
- A kill that failed in any run that stands still counts, until a later run of a plan that `answers` it
  passes its own kills.
- Since edition 2, neither counts if its result was in hand when its plan was locked.
- A kill whose `when` is false is not triggered: it neither passes nor counts against anything.
- Where a result is closed and not to hand, its rules are as they were recorded.
"""

import ast
import re
from collections.abc import Mapping
from dataclasses import field, replace
from decimal import Decimal
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Any

from findings.base.deferred import dataclass
from findings.base.problems import FindingsError, MistakeError, Problem
from findings.evidence.syntax import parse
from findings.evidence.values import Lazy, Value
from findings.ledger.store import UnavailableError, WithdrawnError, withdrawn_error
from findings.record.document import Forecast, Run, Verdict
from findings.record.events import Output
from findings.record.words import Role, VerdictState
from findings.study.closed import ClosedError
from findings.study.decisions import results_of
from findings.study.evidence import Evidence, Locked
from findings.study.forecasts import expected_numbers, read_forecast, relation_of
from findings.study.plan import Rule, parse_plan
from findings.study.rules import read_rule


@dataclass
class Reading:
    """One plan against the results as they stood after one run."""

    plan: str
    run: Run
    roots: Lazy
    verdicts: list[Verdict] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    lacking: UnavailableError | None = None
    """Why some of its rules could not be read off here."""
    undecided: list[Problem] = field(default_factory=list)
    """For the rules among those of which there is no record either."""
    misrecorded: list[str] = field(default_factory=list)
    """The rules whose recorded state is not what their results give."""
    is_partial: bool = False
    """Of results that were replaced before the plan's others came. Only its failed kills count."""

    def states(self, role: Role) -> set[VerdictState]:
        return {verdict.state for verdict in self.verdicts if verdict.role == role}

    @property
    def stands(self) -> bool:
        return not self.run.void or bool(self.run.repaired_by)


class Verdicts:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.readings = self._read_all()
        self.latest = {reading.plan: reading for reading in self.readings if not reading.is_partial}
        self.answered: dict[str, Reading] = {}
        """For each plan that another answers, the reading that does."""
        void = [reading for reading in self.readings if reading.run.void]
        for name, reading in self.latest.items():
            for earlier in void:
                repaired = earlier.plan in evidence.plans[name].plan.repairs
                if repaired and reading.states("planted") == {"passed"} and self._may_settle(earlier, reading):
                    earlier.run.repaired_by = name
        for name, reading in self.latest.items():
            passes = reading.states("kill") - {"not triggered"} == {"passed"}
            if reading.stands and passes and evidence.plans[name].plan.answers:
                self.answered |= dict.fromkeys(evidence.plans[name].plan.answers, reading)

    def _may_settle(self, earlier: Reading, later: Reading, verdict: Verdict | None = None) -> bool:
        order = self.evidence.timeline.order
        # A study brought from elsewhere has every result before every lock, and its page says so.
        is_fair = not earlier.run.after_lock or not self.came_late(later)
        if verdict and verdict.state == "untestable" and not is_fair:
            # A misspelt path may be mended with the result in hand, provided that its bar stays.
            mended = {self._but_for_paths(other) for other in later.verdicts if other.role == "kill"}
            is_fair = self._but_for_paths(verdict) in mended
        return order[earlier.run.entry] < order[later.run.entry] and is_fair

    def _but_for_paths(self, verdict: Verdict) -> str:
        outputs = "|".join(self.evidence.plans[verdict.plan].plan.outputs)
        text = " when ".join(ast.unparse(parse(part)) for part in (verdict.rule, verdict.when) if part)
        return re.sub(rf"(?<![\w.])(?:{outputs})\b(?:\.\w+|\['[^']*'\])*", "_", text)

    def came_late(self, reading: Reading) -> bool:
        kills = (rule for rule in self.evidence.plans[reading.plan].plan.verdicts.values() if rule.role == "kill")
        return self.evidence.edition > 1 and self.evidence.was_in_hand(reading.run, [rule.names for rule in kills])

    def _read_all(self) -> list[Reading]:
        readings: list[Reading] = []
        results: dict[str, Output] = {}
        runs = [run for run in self.evidence.runs if run.outputs]
        renewed: dict[str | None, set[str]] = {}
        to_come: dict[str | None, list[Run]] = {}
        for run in reversed(runs):
            to_come.setdefault(run.plan, []).append(run)
        for run in runs:
            to_come[run.plan].pop()
            results = results | {output.name: output for output in run.outputs}
            if not (locked := self.evidence.plans.get(run.plan or "")):
                continue
            # Results are adopted one at a time, so a plan is read once all that its rules name have come,
            # and not while the next adoption goes on to renew another of them.
            (fresh := renewed.setdefault(run.plan, set())).update(output.name for output in run.outputs)
            following = next(reversed(to_come[run.plan]), None)
            needed = locked.needed
            goes_on = following and following.state == "adopted" and following.outputs[0].name in needed - fresh
            if needed <= results.keys() and not goes_on:
                readings.append(self._read(locked, run, results))
                fresh.clear()
            elif self.evidence.edition > 1 and following and any(new.name in fresh for new in following.outputs):
                kills = {key: rule for key, rule in locked.plan.verdicts.items() if rule.role in ("kill", "planted")}
                ready = {key: rule for key, rule in kills.items() if rule.names & needed <= results.keys()}
                if ready and not goes_on:
                    readings.append(replace(self._read(locked, run, results, ready), is_partial=True))
        return readings

    def _read(
        self, locked: Locked, run: Run, results: dict[str, Output], rules: dict[str, Rule] | None = None
    ) -> Reading:
        name = locked.record.name
        makers: dict[str, Any] = self.evidence.makers(results)
        makers[PurePosixPath(locked.file).stem] = makers[name]
        reading = Reading(name, run, Lazy(makers))
        for key, rule in (rules or locked.plan.verdicts).items():
            verdict = Verdict(name, key, rule.label, rule.role, rule.rule, "untestable", run.entry, [], when=rule.when)
            hashes = [output.sha256 for output in results_of(rule, results)]
            recorded = self.evidence.decisions.get((locked.record.sha256, key, *hashes))
            try:
                verdict.state, verdict.comparisons = read_rule(rule, name, locked.plan.outputs, reading.roots)
                if recorded not in (None, verdict.state):
                    reading.misrecorded.append(key)
            except WithdrawnError as error:
                reading.lacking = error
            except ClosedError as error:
                reading.lacking, verdict.state = reading.lacking or error, recorded or "untestable"
                reading.undecided += error.problems if recorded is None else ()
            except FindingsError as error:
                reading.problems += error.problems
            except MistakeError as mistake:
                hint = f"{mistake.hint} If the plan is wrong, lock a new one with `answers: {name}`."
                reading.problems.append(self._problem(locked, ("verdicts", key, "rule"), mistake.message, hint.strip()))
            reading.verdicts.append(verdict)
        run.void = "failed" in reading.states("planted")
        return reading

    def _problem(self, locked: Locked, path: tuple[str, ...], message: str, hint: str) -> Problem:
        shown = f"{self.evidence.folder}/{locked.file}"
        _, loaded = parse_plan(self.evidence.timeline.ledger.object(locked.record.sha256), shown)
        return Problem(shown, loaded.line(*path), message, hint, code="unreadable-rule")

    @property
    def _replaced(self) -> set[str]:
        """The plans whose place is taken by a later one that has been run."""
        later = (self.evidence.plans[name].plan for name in self.latest)
        return {plan for other in later for plan in (*other.answers, *other.repairs)}

    @cached_property
    def counted(self) -> list[Verdict]:
        counted = []
        for reading in self.readings:
            is_latest = reading is self.latest.get(reading.plan)
            is_lost = isinstance(reading.lacking, WithdrawnError) or bool(reading.undecided)
            for verdict in reading.verdicts:
                against = verdict.role == "kill" and verdict.decides_against
                # Withdrawing the file of a failed run must not erase its kill either.
                survives = against and reading.stands and (verdict.state == "failed" or is_lost)
                if is_latest or survives:
                    verdict.earlier = not is_latest
                    answer = self.answered.get(verdict.plan) if against else None
                    verdict.answered_by = answer.plan if answer and self._may_settle(reading, answer, verdict) else None
                    counted.append(verdict)
        return counted

    @cached_property
    def _forecasts(self) -> tuple[list[Forecast], list[Problem]]:
        forecasts, problems = [], []
        for name, reading in self.latest.items():
            locked = self.evidence.plans[name]
            for expression, expectation in locked.plan.forecasts.items():
                try:
                    forecasts.append(read_forecast(expression, expectation, name, reading.roots))
                except (MistakeError, FindingsError) as error:
                    # A misspelt forecast in a locked plan decides nothing, so it shows as having no outcome.
                    forecasts.append(Forecast(name, expression, expectation.label, "point", [], None, [], None))
                    forecasts[-1].expected = [str(size) for size in expected_numbers(expectation)]
                    forecasts[-1].relation = relation_of(expectation)
                    if isinstance(error, UnavailableError):
                        reading.lacking = reading.lacking or error
                    elif isinstance(error, MistakeError):
                        found = self._problem(locked, ("forecasts", expression), error.message, error.hint)
                        problems.append(replace(found, severity="note"))
        return forecasts, problems

    @property
    def forecasts(self) -> list[Forecast]:
        return self._forecasts[0]

    @property
    def problems(self) -> list[Problem]:
        replaced = self._replaced
        current = (reading for name, reading in self.latest.items() if name not in replaced)
        found = [problem for reading in current for problem in reading.problems] + self._forecasts[1]
        closed = (reading.lacking for reading in self.latest.values() if isinstance(reading.lacking, ClosedError))
        found += [problem for error in closed for problem in error.problems]
        return found + [problem for reading in self.readings for problem in reading.undecided]

    def lacking(self, plans: set[str]) -> UnavailableError | None:
        """Why not all of these plans' rules and forecasts can be read off here, if they cannot."""
        for locked in self.evidence.plans.values():
            if locked.withdrawn and locked.record.name in plans:
                return withdrawn_error(locked.record.sha256)
        _ = self._forecasts
        return next((reading.lacking for reading in self.readings if reading.plan in plans and reading.lacking), None)

    def makers(self) -> dict[str, Any]:
        """The roots that a paper may use."""
        plans = {name: partial(self._plan_root, name) for name in self.evidence.plans}
        return self.evidence.makers(self.evidence.results) | plans

    def _plan_root(self, name: str) -> Value:
        plan, key = self.evidence.plans[name].readable(), self.evidence.prefix + name
        lacking = self.latest[name].lacking if name in self.latest else None
        verdicts = self.latest[name].verdicts if name in self.latest else []
        forecasts = {text: expected_numbers(expectation) for text, expectation in plan.forecasts.items()}
        data = plan.parameters | {
            "verdicts": {verdict.name: self._verdict_data(verdict, lacking) for verdict in verdicts},
            "forecasts": {text: sizes[0] if len(sizes) == 1 else sizes for text, sizes in forecasts.items()},
        }
        return Value(data, frozenset([key]), key=key)

    def _verdict_data(self, verdict: Verdict, lacking: UnavailableError | None) -> Mapping[str, Any]:
        def side(spelled: str | None, sources: list[str]) -> Value:
            prefix = self.evidence.prefix
            return Value(
                spelled and Decimal(spelled), frozenset(prefix + name.removeprefix(prefix) for name in sources)
            )

        data: dict[str, Any] = {"state": verdict.state, "role": verdict.role, "label": verdict.label or verdict.name}
        data["passed"] = {"passed": True, "failed": False}.get(verdict.state)
        deciding = next((part for part in verdict.comparisons if part.holds is data["passed"]), None)
        if deciding := deciding or next(iter(verdict.comparisons), None):
            data |= {
                "value": side(deciding.value, deciding.value_sources),
                "bar": side(deciding.bar, deciding.bar_sources),
            }
        data = {"rule": verdict.rule, "value": None, "bar": None} | data
        if not lacking or verdict.comparisons:
            return data

        def part(key: str) -> Any:
            # Null would be taken for what the evidence says.
            if key in ("value", "bar") or (key in ("state", "passed") and verdict.state == "untestable"):
                raise lacking
            return data[key]

        return Lazy({key: partial(part, key) for key in data})
