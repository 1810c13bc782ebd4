"""A version's plans, runs, verdicts and forecasts, held to the ledger's."""

from dataclasses import replace

from findings.base.problems import FindingsError
from findings.kernel.evaluating import Evaluator
from findings.kernel.judgement import Judgement, judge_unreadable
from findings.ledger.store import WithdrawnError
from findings.record.document import Document, Forecast, Verdict
from findings.study.closed import ClosedError
from findings.study.verdicts import Verdicts


def judge_record(document: Document, evaluator: Evaluator, judgement: Judgement) -> None:
    """Its plans, runs, verdicts and forecasts are the ledger's, as far as they can still be read off."""
    verdicts, evidence = evaluator.verdicts, evaluator.verdicts.evidence
    pins = {number: evaluator.roots.pins[number] for number in document.pins if number in evaluator.roots}
    derived = replace(
        document, plans=[locked.record for locked in evidence.plans.values()], runs=evidence.runs, pins=pins
    )
    derived.verdicts, derived.forecasts = verdicts.counted, verdicts.forecasts
    differing = [
        p for p in ("plans", "runs", "verdicts", "forecasts", "pins") if getattr(document, p) != getattr(derived, p)
    ]
    unread = [
        problem for reading in verdicts.readings for problem in reading.problems if problem.code != "unreadable-rule"
    ]
    if differing and unread:
        judge_unreadable(FindingsError(*unread), judgement)
        return
    lacking = [error for name in evidence.plans if (error := verdicts.lacking({name}))]
    lacking += [reading.lacking for reading in verdicts.readings if reading.lacking]
    withdrawn = next((error for error in lacking if isinstance(error, WithdrawnError)), None)
    if differing and withdrawn:
        differing = _despite_withdrawals(document, derived, verdicts)
        judgement.lacks(withdrawn)
    elif differing:
        differing = [part for part in differing if not _despite_closed_results(part, document, derived, verdicts)]
    if differing:
        judgement.contradictions.append(f"its {', '.join(differing)} are not those that its evidence gives")
    counted = {(verdict.plan, verdict.run) for verdict in document.verdicts}
    for reading in verdicts.readings:
        judgement.contradictions += [
            f"the rule {reading.plan}.{rule} was recorded with a false state" for rule in reading.misrecorded
        ]
        if isinstance(reading.lacking, ClosedError) and (reading.plan, reading.run.entry) not in counted:
            judgement.earlier_runs += bool(reading.states("kill") or reading.states("planted"))
    readings = {(reading.plan, reading.run.entry): reading for reading in verdicts.readings}
    for verdict in document.verdicts:
        own = readings.get((verdict.plan, verdict.run))
        lost = own.lacking if own else withdrawn
        if isinstance(lost, ClosedError) or (
            lost and (verdict.state != "untestable" and verdict not in derived.verdicts)
        ):
            judgement.lacks(lost, "verdict")
        else:
            judgement.held["verdict"] += 1


def _despite_closed_results(part: str, stored: Document, derived: Document, verdicts: Verdicts) -> bool:
    """Whether a part differs only in values that its author, or this reader, did not have to hand."""
    unread = {(reading.plan, reading.run.entry) for reading in verdicts.readings if reading.lacking}
    private = {run.entry for run in derived.runs if not all(output.stored for output in run.outputs)}

    def is_alike(said: Verdict, found: Verdict) -> bool:
        is_excused = (found.plan, found.run) in unread if said.comparisons else said.run in private
        return said == found or (is_excused and replace(said, comparisons=[]) == replace(found, comparisons=[]))

    def is_foreseen(said: Forecast, found: Forecast) -> bool:
        is_unread = found.outcome is None and verdicts.latest[found.plan].lacking is not None
        return said == found or (
            is_unread and replace(said, kind=found.kind, outcome=None, sources=[], score=None) == found
        )

    if part == "verdicts":
        return len(stored.verdicts) == len(derived.verdicts) and all(map(is_alike, stored.verdicts, derived.verdicts))
    is_as_many = len(stored.forecasts) == len(derived.forecasts)
    return part == "forecasts" and is_as_many and all(map(is_foreseen, stored.forecasts, derived.forecasts))


def _despite_withdrawals(stored: Document, derived: Document, verdicts: Verdicts) -> list[str]:
    """What can still be derived must be in the document, so that withdrawing one file excuses nothing else."""

    def is_known(found: Verdict) -> bool:
        """Whether a kill is answered depends on other runs, whose evidence may be what is gone."""
        return any(
            replace(said, answered_by=None, comparisons=[]) == replace(found, answered_by=None, comparisons=[])
            and (said.comparisons == found.comparisons or not said.comparisons or not found.comparisons)
            for said in stored.verdicts
        )

    gone = {name for name, locked in verdicts.evidence.plans.items() if locked.withdrawn}
    runs = (
        [replace(run, plan=None, after_lock=True, void=False, repaired_by=None) for run in d.runs]
        for d in (stored, derived)
    )
    plans = ([replace(p, command="", note="") if p.name in gone else p for p in d.plans] for d in (stored, derived))
    agrees = {
        "plans": next(plans) == next(plans),
        "runs": next(runs) == next(runs),
        "verdicts": all(
            is_known(found) for found in derived.verdicts if found.state != "untestable" and not found.earlier
        ),
        "forecasts": all(
            forecast in stored.forecasts for forecast in derived.forecasts if forecast.outcome is not None
        ),
        "pins": stored.pins == derived.pins,
    }
    return [part for part, is_same in agrees.items() if not is_same]
