"""What the verdicts allow a paper to call its outcome."""

from collections.abc import Collection, Iterator

from findings.record.document import Assessment, Run, Verdict
from findings.study.listings import hash_now
from findings.study.retractions import is_retracted, retracted_names
from findings.study.verdicts import Verdicts


def open_verdicts(counted: list[Verdict], runs: list[Run]) -> list[Verdict]:
    """Those that are not answered, and not of a void run."""
    void = {run.entry for run in runs if run.void and not run.repaired_by}
    return [verdict for verdict in counted if not verdict.answered_by and verdict.run not in void]


def of_other_claims(assessments: dict[str, Assessment], claim: str) -> set[str]:
    """The verdicts that the author has set against claims which are not said to have held."""
    fallen = (said for said in assessments.values() if said.outcome not in (None, "held", "pending"))
    return {path for said in fallen for path in said.verdicts} - set(assessments[claim].verdicts)


def reasons_claim_not_held(
    verdicts: Verdicts, used: set[str], assessments: dict[str, Assessment], claim: str
) -> list[str]:
    standing, retracted = (
        open_verdicts(verdicts.counted, verdicts.evidence.runs),
        retracted_names(verdicts.evidence.timeline),
    )
    reasons = list(reasons_not_held(verdicts, used, of_other_claims(assessments, claim)))
    return reasons or list(reasons_of_own_verdicts(assessments[claim], standing, retracted))


def reasons_of_own_verdicts(said: Assessment, standing: list[Verdict], retracted: set[str]) -> Iterator[str]:
    own = [verdict for verdict in standing if verdict.path in said.verdicts]
    passed, failed = _passes(own, retracted), sum(verdict.state == "failed" for verdict in own)
    if said.verdicts and (failed > passed or not passed):
        yield f"of its own verdicts, {failed} failed and {passed} passed"


def _passes(verdicts: list[Verdict], retracted: set[str]) -> int:
    return sum(verdict.state == "passed" and not is_retracted(verdict, retracted) for verdict in verdicts)


def lost_by_retraction(
    verdicts: Verdicts, counted: list[Verdict], standing: list[Verdict], retracted: set[str]
) -> Iterator[str]:
    """A retracted pass is as if it had not been tested. `counted` are those of `standing` that bear on the outcome."""
    lost = [verdict for verdict in counted if is_retracted(verdict, retracted)]
    for verdict in lost:
        if verdict.role in ("kill", "planted") and not _is_tested_anew(verdicts, verdict, standing, retracted):
            yield f"the {verdict.role} rule {verdict.path} was retracted"
    passed, failed = _passes(counted, retracted), sum(verdict.state == "failed" for verdict in counted)
    if passed < failed <= _passes(counted, set()):
        yield f"{failed} verdicts failed and {passed} passed that are not retracted"


def _is_tested_anew(verdicts: Verdicts, lost: Verdict, standing: list[Verdict], retracted: set[str]) -> bool:
    """By a rule of the same role, in a later run of a plan that answers its own and was locked in time."""
    order, plans = verdicts.evidence.timeline.order, verdicts.evidence.plans
    for later in standing:
        if (later.role, later.state) != (lost.role, "passed") or is_retracted(later, retracted):
            continue
        locked, reading = plans.get(later.plan), verdicts.latest.get(later.plan)
        if not locked or order.get(later.run, -1) <= order.get(lost.run, -1):
            continue
        # What a withdrawn plan answered can no longer be read, and must not unsettle a filed version.
        if locked.withdrawn or (lost.plan in locked.plan.answers and reading and not verdicts.came_late(reading)):
            return True
    return False


def reasons_not_held(verdicts: Verdicts, used: set[str], leaving_out: Collection[str] = ()) -> Iterator[str]:
    """`used` names the results that the paper reads."""
    standing = open_verdicts(verdicts.counted, verdicts.evidence.runs)
    counted = [verdict for verdict in standing if verdict.path not in leaving_out]
    for verdict in counted:
        when = " in an earlier run" if verdict.earlier else ""
        if verdict.role == "kill" and verdict.state == "failed":
            yield f"the kill rule {verdict.path} failed{when}{_too_late(verdicts, verdict.plan)}"
        elif verdict.role in ("kill", "planted") and verdict.state == "untestable":
            yield f"the {verdict.role} rule {verdict.path} could not be tested{when}"
    passed, failed = (sum(verdict.state == state for verdict in counted) for state in ("passed", "failed"))
    if failed > passed:
        yield f"{failed} verdicts failed and {passed} passed"
    yield from lost_by_retraction(verdicts, counted, standing, retracted_names(verdicts.evidence.timeline))
    any_stands = any(reading.stands for reading in verdicts.latest.values())
    for name, reading in verdicts.latest.items():
        quoted = name in used or (not reading.run.superseded and used & {output.name for output in reading.run.outputs})
        if not reading.stands and (quoted or not any_stands):
            yield f"the run of {name} is void, and no later plan repaired it{_too_late(verdicts, name)}"
    begun = {run.plan for run in verdicts.evidence.runs}
    for name, locked in verdicts.evidence.plans.items():
        has_kill = any(rule.role == "kill" for rule in locked.plan.verdicts.values())
        is_answered = name in verdicts.answered and not verdicts.came_late(verdicts.answered[name])
        if is_answered and name not in verdicts.latest:
            continue
        if locked.withdrawn and not is_answered:
            yield f"the plan {name} was withdrawn"
        elif (
            has_kill
            and name not in verdicts.latest
            and (name in begun or _has_outputs(verdicts, name) or not verdicts.latest)
        ):
            yield f"the kill rules of {name} have no finished run"


def _has_outputs(verdicts: Verdicts, name: str) -> bool:
    """Under the names that the plan gives them, or under others, or only as files."""
    evidence = verdicts.evidence
    outputs = evidence.plans[name].plan.outputs
    paths = {output.path for output in outputs.values()}
    if any(output.name in outputs or output.path in paths for run in evidence.runs for output in run.outputs):
        return True
    return any(hash_now(evidence.timeline.ledger.snapshot, evidence.folder, path) for path in sorted(paths))


def _too_late(verdicts: Verdicts, earlier: str) -> str:
    for name, reading in verdicts.latest.items():
        plan = verdicts.evidence.plans[name].plan
        if earlier in (*plan.answers, *plan.repairs) and verdicts.came_late(reading):
            return f" ({name} does not count: its result was in hand when it was locked)"
    return ""
