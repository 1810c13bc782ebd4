"""Running a filed finding's recorded code again, and saying what comes out the same."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from findings.base.files import inside, read_limited, replace, sha256
from findings.base.problems import FindingsError, MistakeError, refusal
from findings.base.snapshot import Snapshot
from findings.base.stored import to_json
from findings.evidence.cleaning import cut_paths
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.evidence.values import is_number
from findings.kernel.account import Excerpt, excerpts
from findings.kernel.evaluating import Evaluator, printed_of, prints
from findings.kernel.judging import statements_of
from findings.kernel.marks import marks_of
from findings.ledger.store import Ledger, UnavailableError
from findings.record import nodes
from findings.record.document import Document, Run
from findings.record.events import Reproduction
from findings.record.nodes import find
from findings.record.statements import Statement
from findings.record.words import counted
from findings.study.evidence import Evidence
from findings.study.inputs import input_hash
from findings.study.timeline import Timeline
from findings.study.verdicts import Verdicts
from findings.workflow.runs.process import command_words, execute, tool_versions
from findings.workspace.folder import Where, Workspace, as_number
from findings.workspace.manifest import MANIFEST

_COPY_BELOW_BYTES = 200_000_000
_ADOPTED = "its result was adopted, so no code is recorded for it"


@dataclass
class ReproduceReport:
    number: str
    version: int
    plans: list[str] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    """Why, for each plan or adopted result that was not made again."""
    missing_inputs: list[str] = field(default_factory=list)
    different_inputs: list[str] = field(default_factory=list)
    numbers_same: int = 0
    numbers_different: list[str] = field(default_factory=list)
    verdicts_same: int = 0
    verdicts_different: list[str] = field(default_factory=list)
    tools: dict[str, str] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Every plan that has recorded code ran, and nothing differs."""
        all_ran = bool(self.plans) and set(self.not_run.values()) <= {_ADOPTED}
        return all_ran and not self.numbers_different and not self.verdicts_different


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
        rerun = _Rerun(evidence, working, Path(scratch), report, ledger.snapshot)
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
        stored = to_json(report, 1)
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


@dataclass
class _Rerun:
    evidence: Evidence
    working: Path
    scratch: Path
    report: ReproduceReport
    snapshot: Snapshot
    written: dict[tuple[str, str], bytes] = field(default_factory=dict)
    """The outputs so far, by the path and hash that a later plan's input would have recorded for each."""

    def again(self, run: Run, confirm: Callable[[str, str], bool]) -> None:
        if run.state == "adopted" or not run.plan:
            raise MistakeError(_ADOPTED)
        plan, root = self.evidence.plans[run.plan].plan, self.scratch / run.entry[:12]
        folder = root / "studies" / self.report.number
        self._lay_out(run, root, folder)
        for output in run.outputs:
            inside(root, folder, output.path).parent.mkdir(parents=True, exist_ok=True)
        words = command_words(plan, folder)
        if not confirm(run.plan, plan.command):
            raise MistakeError("you chose not to run it")
        if exit_code := execute(words, plan, folder):
            raise MistakeError(f"its command exited with {exit_code}")
        written, remade = {}, {}
        for output in run.outputs:
            if not (folder / output.path).is_file():
                raise MistakeError(f"its command did not write {output.path}")
            written[output.path, output.original] = data = read_limited(
                folder / output.path, output.path, MAX_RESULT_BYTES
            )
            remade[output.path, output.sha256] = cut_paths(data, output.path, output.read_as)
        self.written |= written
        self.evidence.remade |= remade
        self.report.plans.append(run.plan)
        self.report.tools |= tool_versions(words)

    def _lay_out(self, run: Run, root: Path, folder: Path) -> None:
        ledger, missing = self.evidence.timeline.ledger, []
        folder.mkdir(parents=True)
        for file in run.inputs:
            target, source = inside(root, folder, file.path), self.working / file.path
            # An input may be a copy of an earlier output, but two outputs may also have been the same by chance.
            copies = [data for (_, digest), data in self.written.items() if digest == file.sha256]
            if (
                written := self.written.get((file.path, file.sha256), copies[0] if len(copies) == 1 else None)
            ) is not None:
                replace(target, written)
            elif file.stored or (ledger.has(file.sha256) and not source.is_file()):
                replace(target, ledger.object(file.sha256))
                target.chmod(0o755 if file.executable else 0o644)
            elif source.is_file():
                if input_hash(self.snapshot, str(source.absolute())) != file.sha256:
                    self.report.different_inputs.append(file.path)
                target.parent.mkdir(parents=True, exist_ok=True)
                if source.stat().st_size < _COPY_BELOW_BYTES:
                    shutil.copyfile(source, target)
                else:
                    target.symlink_to(source.resolve())
            else:
                missing.append(file.path)
        if missing:
            self.report.missing_inputs += missing
            raise MistakeError(f"it lacks {counted(len(missing), 'input')}")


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
