"""Running a filed finding's recorded code again, and saying what comes out the same."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from findings.archive.changes import passages
from findings.base.cache import Cache
from findings.base.files import inside, read_limited, replace, sha256
from findings.base.problems import FindingsError, MistakeError, refusal
from findings.base.stored import to_json
from findings.evidence.cleaning import cut_paths
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.ledger.store import Ledger
from findings.paper.checker import Checked
from findings.record import nodes
from findings.record.document import Document, Run
from findings.record.events import Reproduction
from findings.record.nodes import find
from findings.record.words import counted
from findings.study.evidence import Evidence
from findings.study.inputs import input_hash
from findings.study.timeline import Timeline
from findings.workflow.runs.process import command_words, execute, tool_versions
from findings.workflow.verify.versions import derive, evidence_of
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
    evidence, report = evidence_of(timeline, version, number), ReproduceReport(number, max(timeline.versions))
    if plan and plan not in evidence.plans:
        raise refusal(
            f"studies/{number}", f"version {report.version} has no plan {plan}", f"It has: {', '.join(evidence.plans)}."
        )
    remade: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        working = Path(inputs) if inputs else root / "studies" / number
        rerun = _Rerun(evidence, working, Path(scratch), report, place.cache if place else Cache())
        for run in evidence.runs:
            if run.outputs and not run.superseded and plan in (None, run.plan):
                try:
                    rerun.again(run, confirm)
                    remade |= {output.name: run.entry for output in run.outputs}
                except (MistakeError, FindingsError) as error:
                    reason = error.message if isinstance(error, MistakeError) else error.problems[0].message
                    report.not_run[run.plan or run.outputs[0].name] = reason
    if remade:
        _compare(filed, derive(timeline, version, number, evidence)[0], remade, report)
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
    cache: Cache
    written: dict[str, bytes] = field(default_factory=dict)
    """The outputs so far, by the hash that a later plan's input would have recorded for each."""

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
            written[output.original] = data = read_limited(folder / output.path, output.path, MAX_RESULT_BYTES)
            remade[output.sha256] = cut_paths(data, output.path, output.read_as)
        self.written |= written
        self.evidence.remade |= remade
        self.report.plans.append(run.plan)
        self.report.tools |= tool_versions(words)

    def _lay_out(self, run: Run, root: Path, folder: Path) -> None:
        ledger, missing = self.evidence.timeline.ledger, []
        folder.mkdir(parents=True)
        for file in run.inputs:
            target, source = inside(root, folder, file.path), self.working / file.path
            if file.sha256 in self.written:
                replace(target, self.written[file.sha256])
            elif file.stored or (ledger.has(file.sha256) and not source.is_file()):
                replace(target, ledger.object(file.sha256))
                target.chmod(0o755 if file.executable else 0o644)
            elif source.is_file():
                if input_hash(source, self.cache) != file.sha256:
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


def _printed(document: Document, names: set[str]) -> list[tuple[str, nodes.Number]]:
    """The numbers that rest on these results, each with its place."""
    found = (
        (passage.where, number) for passage in passages(document) for number in find(passage.content, nodes.Number)
    )
    return [(where, number) for where, number in found if not names.isdisjoint(number.sources)]


def _compare(filed: Document, derived: Checked, remade: dict[str, str], report: ReproduceReport) -> None:
    document = derived.document
    again = Counter((number.expression, number.text) for _, number in _printed(document, set(remade)))
    typed = {(fix.before, fix.after) for fix in derived.scope.fixes}
    for where, number in _printed(filed, set(remade)):
        if again[number.expression, number.text]:
            again[number.expression, number.text] -= 1
            report.numbers_same += 1
        else:
            generated = [text for expression, text in +again if expression == number.expression]
            now = [after for before, after in typed if before == number.text] or generated
            outcome = f"is now {now[0]}" if len(now) == 1 else "no longer holds"
            report.numbers_different.append(f"{where}: {number.text} {outcome}")
    held = {assertion.expression for assertion in find(document.prose, nodes.Assertion)}
    broken = (assertion for assertion in find(filed.prose, nodes.Assertion) if assertion.expression not in held)
    report.numbers_different += [f'"{nodes.plain(assertion.children)}" no longer holds' for assertion in broken]
    states = {(verdict.run, verdict.name): verdict.state for verdict in document.verdicts}
    for verdict in filed.verdicts:
        if verdict.run in remade.values():
            state = states.get((verdict.run, verdict.name))
            report.verdicts_same += state == verdict.state
            if state != verdict.state:
                report.verdicts_different.append(
                    f"{verdict.plan}.{verdict.name} was {verdict.state}, and is now {state}"
                )
