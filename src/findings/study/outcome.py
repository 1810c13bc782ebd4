"""What the verdicts allow a paper to call its outcome."""

from collections.abc import Iterator

from findings.study.verdicts import Verdicts


def reasons_not_held(verdicts: Verdicts, used: set[str]) -> Iterator[str]:
    """`used` names the results that the paper reads."""
    void = {reading.run.entry for reading in verdicts.readings if not reading.stands}
    open_verdicts = [verdict for verdict in verdicts.counted if not verdict.answered_by and verdict.run not in void]
    for verdict in open_verdicts:
        name, when = f"{verdict.plan}.{verdict.name}", " in an earlier run" if verdict.earlier else ""
        if verdict.role == "kill" and verdict.state == "failed":
            yield f"the kill rule {name} failed{when}"
        elif verdict.role in ("kill", "planted") and verdict.state == "untestable":
            yield f"the {verdict.role} rule {name} could not be tested{when}"
    passed, failed = (sum(verdict.state == state for verdict in open_verdicts) for state in ("passed", "failed"))
    if failed > passed:
        yield f"{failed} verdicts failed and {passed} passed"
    any_stands = any(reading.stands for reading in verdicts.latest.values())
    for name, reading in verdicts.latest.items():
        quoted = name in used or (not reading.run.superseded and used & {output.name for output in reading.run.outputs})
        if not reading.stands and (quoted or not any_stands):
            yield f"the run of {name} is void, and no later plan repaired it"
    begun = {run.plan for run in verdicts.evidence.runs}
    for name, locked in verdicts.evidence.plans.items():
        has_kill = any(rule.role == "kill" for rule in locked.plan.verdicts.values())
        has_results = not verdicts.evidence.results.keys().isdisjoint(locked.plan.outputs)
        if name in verdicts.answered and name not in verdicts.latest:
            continue
        if locked.withdrawn and name not in verdicts.answered:
            yield f"the plan {name} was withdrawn"
        elif has_kill and name not in verdicts.latest and (name in begun or has_results or not verdicts.latest):
            yield f"the kill rules of {name} have no finished run"
