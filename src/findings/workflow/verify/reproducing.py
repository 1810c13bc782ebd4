"""Running a filed finding's recorded code again, and saying what comes out the same."""

import dataclasses
import tempfile
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path

from findings.archive.gathering import closed_results
from findings.base.files import sha256
from findings.base.problems import FindingsError, MistakeError, refusal
from findings.base.stored import to_json
from findings.evidence.values import is_number
from findings.kernel.account import Excerpt, excerpts
from findings.kernel.evaluating import Evaluator, printed_of, prints
from findings.kernel.judging import statements_of
from findings.kernel.marks import marks_of
from findings.ledger.store import Ledger, UnavailableError
from findings.record import nodes
from findings.record.document import Document
from findings.record.events import Reproduction
from findings.record.nodes import find
from findings.record.statements import Statement
from findings.study.evidence import Evidence
from findings.study.timeline import Timeline
from findings.study.verdicts import Verdicts
from findings.workflow.verify.rerunning import ReproduceReport, Rerun
from findings.workspace.folder import Where, Workspace, as_number
from findings.workspace.manifest import MANIFEST


def reproduce(
    number: str,
    *,
    plan: str | None = None,
    record: bool = False,
    inputs: Where = None,
    confirm: Callable[[str, str], bool] = lambda plan, command: True,
    workspace: Where = None,
) -> ReproduceReport:
    """Run the latest version's plans again in a scratch folder.

    `confirm` sees each command before it runs. Unpublished inputs come from `inputs`, or the study's folder.
    """
    number, here = as_number(number), Path(workspace or ".")
    place = None if (here / MANIFEST).is_file() and not record else Workspace(workspace)
    root = place.root if place else here
    ledger = place.ledger if place else Ledger(root / "ledger")
    timeline = Timeline(ledger, ledger.study_numbered(number))
    if not (version := timeline.latest) or not (filed := timeline.document(version)):
        raise refusal(f"studies/{number}", f"{number} has no filed version to reproduce", "File it first.")
    evidence, report = Evidence.of_version(timeline, version, number), ReproduceReport(number, max(timeline.versions))
    if plan and plan not in evidence.plans:
        raise refusal(
            f"studies/{number}", f"version {report.version} has no plan {plan}", f"It has: {', '.join(evidence.plans)}."
        )
    remade: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        working = Path(inputs) if inputs else root / "studies" / number
        rerun = Rerun(evidence, working, Path(scratch), report, ledger.snapshot)
        for run in evidence.runs:
            if run.outputs and not run.superseded and plan in (None, run.plan):
                try:
                    rerun.again(run, confirm)
                    remade |= {output.name: run.entry for output in run.outputs}
                except (MistakeError, FindingsError) as error:
                    reason = error.message if isinstance(error, MistakeError) else error.problems[0].message
                    report.not_run[run.plan or run.outputs[0].name] = reason
    if remade:
        as_filed = Evaluator(filed, Verdicts(Evidence.of_version(timeline, version, number)))
        stated = statements_of(timeline, version, as_filed)
        _compare(filed, stated.statements if stated else [], Evaluator(filed, Verdicts(evidence)), remade, report)
    if record and place and report.plans:
        # What a closed result now gives is printed by no paper.
        is_open = not closed_results(ledger, timeline.study, filed)
        stored = to_json(report if is_open else dataclasses.replace(report, numbers_different=[]), 1)
        with place.writing() as writer:
            writer.append(Reproduction.kind, timeline.study, _event(report, version.hash, sha256(stored)), [stored])
    return report


def _event(report: ReproduceReport, version: str, stored_report: str) -> Reproduction:
    return Reproduction(
        version=version,
        plans=report.plans,
        tools=report.tools,
        numbers_same=report.numbers_same,
        numbers_different=len(report.numbers_different),
        verdicts_same=report.verdicts_same,
        verdicts_different=len(report.verdicts_different),
        inputs_different=len(report.different_inputs),
        plans_not_run=list(report.not_run),
        report=stored_report,
    )


def _compare(
    filed: Document, stated: list[Statement], again: Evaluator, remade: dict[str, str], report: ReproduceReport
) -> None:
    parts = [part for part in excerpts(filed, 1) if isinstance(part, Excerpt)]
    places = {id(number): part.where for part in parts for number in find(part.content, nodes.Number)}
    for mark, statement in zip(marks_of(filed), stated, strict=False):
        if isinstance(mark, nodes.Number | nodes.Assertion) and not remade.keys().isdisjoint(statement.sources):
            difference = _difference(statement, again)
            if isinstance(mark, nodes.Number):
                report.numbers_same += not difference
                named = f"{places.get(id(mark), 'Text')}: {mark.text}"
            else:
                named = f'"{nodes.plain(mark.children)}"'
            report.numbers_different += [f"{named} {difference}"] if difference else []
    states = {(verdict.run, verdict.name): verdict.state for verdict in again.verdicts.counted}
    for verdict in filed.verdicts:
        if verdict.run in remade.values():
            state = states.get((verdict.run, verdict.name))
            report.verdicts_same += state == verdict.state
            if state != verdict.state:
                report.verdicts_different.append(
                    f"{verdict.plan}.{verdict.name} was {verdict.state}, and is now {state}"
                )


def _difference(stated: Statement, again: Evaluator) -> str:
    try:
        value = again.value(stated)
    except UnavailableError:
        return "cannot be compared: it also rests on evidence that is not here"
    except (MistakeError, FindingsError):
        return "no longer holds"
    if prints(stated, value):
        return ""
    printed = printed_of(stated)
    is_printable = is_number(value.data) and Decimal(value.data).is_finite()
    return (
        f"is now {printed.restyle(value.data)}"
        if printed and is_printable and not printed.relation
        else "no longer holds"
    )
