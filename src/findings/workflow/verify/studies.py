"""Each study of a ledger by itself: its objects, its records, its versions and its working files."""

from dataclasses import field, replace

from findings.base.deferred import dataclass
from findings.base.forking import spread
from findings.base.problems import Problem, Problems
from findings.base.progress import Progress
from findings.ledger.audit import check_objects
from findings.ledger.store import Ledger
from findings.study import freshness
from findings.study.evidence import Evidence
from findings.study.listings import covers
from findings.study.timeline import Timeline
from findings.workflow.verify.record_checks import check_records
from findings.workflow.verify.report import VerifyReport
from findings.workflow.verify.versions import Tally, check_version

_ENTRIES_AS_SLOW_AS_A_VERSION = 500
_VERSIONS_WORTH_SPREADING = 4
_MOST_BATCHES = 100


@dataclass
class Checked:
    objects: set[str]
    damage: list[Problem]
    """If any study has some, nothing else that was found counts."""
    report: VerifyReport = field(default_factory=VerifyReport)
    problems: list[Problem] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)
    runs: int = 0


def readable_timeline(ledger: Ledger, study: str, readable: set[str]) -> Timeline:
    return Timeline(ledger, study, [entry for entry in ledger.of_study(study) if entry in readable])


def check_studies(
    ledger: Ledger, readable: set[str], damage: Problems, progress: Progress, *, has_working_files: bool
) -> list[Checked]:
    """`readable` has the entries whose objects must be here. `damage` has what was found so far, and gains theirs."""
    studies, numbers = list(ledger.index.numbers | ledger.index.studies), ledger.index.numbers
    hashed, is_whole = set[str](), not damage.errors

    def check(study: str) -> Checked:
        nonlocal is_whole
        ledger.forget_details()
        timeline = readable_timeline(ledger, study, readable)
        brought = check_objects(ledger, timeline.hashes, hashed, own := Problems())
        checked = Checked(set().union(*brought.values()), list(own))
        is_whole = is_whole and not own.errors
        if is_whole and study in numbers:
            _check_study(timeline, numbers[study], checked, has_working_files)
        return checked

    work = len(ledger.of_kind("version")) + len(readable) // _ENTRIES_AS_SLOW_AS_A_VERSION
    if work < _VERSIONS_WORTH_SPREADING:
        found = list(map(check, studies))
    else:
        size = len(studies) // _MOST_BATCHES + 1
        batches = [studies[at : at + size] for at in range(0, len(studies), size)]
        found = [checked for own in spread(lambda batch: list(map(check, batch)), batches, progress) for checked in own]
    damage.extend(problem for checked in found for problem in checked.damage)
    return found


def _check_study(timeline: Timeline, number: str, checked: Checked, has_working_files: bool) -> None:
    with (problems := Problems()).catching(f"studies/{number}"):
        timeline.ledger.study_numbered(number)
        checked.runs = check_records(timeline, number, problems)
        for count in timeline.versions:
            check_version(timeline, count, number, checked.tally, checked.report, problems)
        if has_working_files:
            checked.report.conclude(_check_working_files(Evidence(timeline, number)))
    checked.problems = list(problems)


def _check_working_files(evidence: Evidence) -> Problems:
    """A run that has not ended, or was killed, may have written its outputs: that is no fault of the ledger."""
    problems, snapshot = Problems(), evidence.timeline.ledger.snapshot
    freshness.check_plans(evidence, snapshot, problems)
    freshness.check_results(evidence, snapshot, problems)
    latest = {run.plan: run.state for run in evidence.runs}
    open_plans = [locked.plan for name, locked in evidence.plans.items() if latest.get(name) == "unfinished"]
    in_flux = {f"{evidence.folder}/{output.path}" for plan in open_plans for output in plan.outputs.values()}
    return Problems(
        replace(found, severity="note") if any(covers(path, found.path) for path in in_flux) else found
        for found in problems
    )
