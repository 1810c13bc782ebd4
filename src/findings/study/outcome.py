"""What the verdicts allow a paper to call its outcome."""

from collections.abc import Iterator

from findings.study.listings import hash_now
from findings.study.verdicts import Verdicts


def reasons_not_held(verdicts: Verdicts, used: set[str]) -> Iterator[str]:
    """`used` names the results that the paper reads."""
    void = {reading.run.entry for reading in verdicts.readings if not reading.stands}
    open_verdicts = [verdict for verdict in verdicts.counted if not verdict.answered_by and verdict.run not in void]
    for verdict in open_verdicts:
        name, when = f"{verdict.plan}.{verdict.name}", " in an earlier run" if verdict.earlier else ""
        if verdict.role == "kill" and verdict.state == "failed":
            yield f"the kill rule {name} failed{when}{_too_late(verdicts, verdict.plan)}"
        elif verdict.role in ("kill", "planted") and verdict.state == "untestable":
            yield f"the {verdict.role} rule {name} could not be tested{when}"
    passed, failed = (sum(verdict.state == state for verdict in open_verdicts) for state in ("passed", "failed"))
    if failed > passed:
        yield f"{failed} verdicts failed and {passed} passed"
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
