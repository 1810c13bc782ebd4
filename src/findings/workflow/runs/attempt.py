"""One attempt at a plan: its start, its outputs and its end."""

import filecmp
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from findings.base.deferred import dataclass
from findings.base.files import inside, read_limited, replace
from findings.base.problems import MistakeError, Problem, Problems, refusal
from findings.evidence.listing import files_of
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.ledger.store import UnavailableError
from findings.record.document import Run, Verdict
from findings.record.events import Finish, Start
from findings.record.words import listed
from findings.study.closed import private_folder
from findings.study.evidence import Evidence, Locked
from findings.study.folder import Folder
from findings.study.listings import files_now, make_room, names_many, top_of
from findings.study.timeline import read_event
from findings.study.verdicts import Verdicts
from findings.workflow.runs.claims import claiming
from findings.workflow.runs.code import recorded_inputs
from findings.workflow.runs.folders import folder_output, made_folder
from findings.workflow.runs.locking import locked_plan
from findings.workflow.runs.outputs import Made, made, put_away
from findings.workflow.runs.process import tool_versions
from findings.workspace.folder import Study, Where, Workspace
from findings.workspace.git import Repository

# A file server's clock, or a coarse file system, can date a new file a little before the start.
_CLOCK_SLACK_SECONDS = 120


STILL_OPEN = "The run stays open: finish it once the work has written this file, or end it with --failed."


_FORCE_WRITING = "Paths start from the study's folder. If a pipeline tool skipped it, delete the file and run again."


@dataclass
class RunReport:
    run: Run
    verdicts: list[Verdict]
    problems: list[Problem]
    """Rules that could not be read off, and outputs that could not be read. The run is recorded all the same."""


def report_run(verdicts: Verdicts, entry: str, problems: Problems) -> RunReport:
    readings = [reading for reading in verdicts.readings if reading.run.entry == entry]
    problems.extend(problem for reading in readings for problem in reading.problems)
    run = next(run for run in verdicts.evidence.runs if run.entry == entry)
    return RunReport(run, [verdict for reading in readings for verdict in reading.verdicts], list(problems))


class Attempt:
    def __init__(self, number: str, plan: str, workspace: Where) -> None:
        self.study: Study = Workspace(workspace).study(number)
        self.evidence = Evidence(self.study.timeline, self.study.number)
        self.locked: Locked = locked_plan(self.study, self.evidence, plan)
        self.shown = f"{self.study.shown}/{self.locked.file}"
        self.problems = Problems()
        self.entry = ""
        self.set_aside: list[str] = []
        """Where what a failed run wrote is kept."""
        self.files: dict[str, Path] = {}
        for name, output in self.locked.plan.outputs.items():
            with self.problems.catching(self.shown):
                self.files[name] = inside(self.study.workspace.root, self.study.folder, output.path)

    def _is_folder(self, name: str) -> bool:
        return names_many(self.study.folder, self.locked.plan.outputs[name].path)

    def _top(self, name: str) -> Path:
        path = self.locked.plan.outputs[name].path
        return self.study.folder / top_of(path) if self._is_folder(name) else self.files[name].parent

    def _lying(self, name: str) -> dict[str, Path]:
        """An output's files that exist now, by their paths from `_top`."""
        if not self._is_folder(name):
            return {file.name: file} if (file := self.files[name]).is_file() else {}
        files = files_now(self.study.folder, self.locked.plan.outputs[name].path)
        return {path: files.folder / path for path in files.paths}

    def _is_new(self, name: str, file: Path, start: Start) -> bool:
        written, before = file.stat().st_mtime_ns, start.old_outputs.get(name)
        return before is None or (written > before if self._is_folder(name) else written != before)

    def start(self, words: list[str], tools: dict[str, str] | None = None) -> None:
        """`words` is the command, or empty when the work is done outside."""
        place = self.study.workspace
        inputs = recorded_inputs(self.study, self.locked.plan, self.shown, self.problems)
        self.problems.stop_on_errors()
        repository = Repository.around(place.root)
        commit = (repository and repository.commit("HEAD")) or None
        clean = repository.is_clean() if repository and commit else None
        times = {name: [file.stat().st_mtime_ns for file in self._lying(name).values()] for name in self.files}
        old = {name: max(own) for name, own in times.items() if own}
        for output in self.locked.plan.outputs.values():
            make_room(self.study.folder, output.path)
        tools = tool_versions(words) | (tools or {})
        with self._writing() as evidence:
            self._require_no_open_run(evidence)
            event = Start(self.locked.record.entry, inputs.files, tools, commit, clean, not words, old)
            self.entry = self.study.record(event, inputs.code)

    def alone(self) -> AbstractContextManager[None]:
        return claiming(self.study.workspace.scratch / "runs", self.files.values(), self.shown)

    @contextmanager
    def _writing(self) -> Iterator[Evidence]:
        with self.study.workspace.writing():
            self.study = self.study.workspace.study(self.study.number)
            yield Evidence(self.study.timeline, self.study.number)

    def _end(self, event: Finish, results: list[Made]) -> str:
        with self._writing():
            if any(end.data.start == self.entry for end in self.study.timeline.events(Finish)):
                raise refusal(self.shown, "this run was already ended", "Start another with `findings run`.")
            event.decisions, objects = put_away(self.study, results)
            return self.study.record(event, objects)

    def _require_no_open_run(self, evidence: Evidence) -> None:
        paths = {output.path for output in self.locked.plan.outputs.values()}
        for run in {run.plan: run for run in evidence.runs if run.state != "adopted"}.values():
            outputs = evidence.plans[run.plan].plan.outputs.values() if run.plan else ()
            if run.state == "unfinished" and run.bracketed and any(output.path in paths for output in outputs):
                whose = (
                    "this plan" if run.plan == self.locked.record.name else f"{run.plan}, which writes the same file,"
                )
                hint = f"End it first: `findings run {self.study.number} {run.plan}` with --finish or --failed."
                raise refusal(self.shown, f"a run of {whose} is still open", hint)

    def open_run(self) -> Run | None:
        """The plan's latest run, if it is bracketed and has no end."""
        started = [run for run in self.evidence.runs if run.plan == self.locked.record.name and run.state != "adopted"][
            -1:
        ]
        return next((run for run in started if run.state == "unfinished" and run.bracketed), None)

    def resume(self) -> None:
        if not (run := self.open_run()):
            hint = f"Begin with `findings run {self.study.number} {self.locked.record.name} --start`."
            raise refusal(self.shown, "no run of this plan is waiting for its end", hint)
        self.entry = run.entry

    def finish(self, results: list[Made]) -> RunReport:
        digest = self._end(Finish(self.entry, "finished", outputs=[result.output for result in results]), results)
        evidence = Evidence(self.study.workspace.study(self.study.number).timeline, self.study.number)
        return report_run(Verdicts(evidence), digest, Problems(self.study.workspace.unsilenced(self.problems)))

    def collect(self) -> list[Made]:
        start, problems = read_event(self.study.ledger, self.entry, Start), Problems()
        earliest = datetime.fromisoformat(start.time).timestamp() - _CLOCK_SLACK_SECONDS
        results = []
        for name, file in self.files.items():
            declared = self.locked.plan.outputs[name]
            shown = f"{self.study.shown}/{declared.path}"
            with problems.catching(shown):
                lying, hint = self._lying(name), STILL_OPEN if start.data.bracketed else _FORCE_WRITING
                old = [
                    path
                    for path, own in lying.items()
                    if not self._is_new(name, own, start.data) or own.stat().st_mtime < earliest
                ]
                if len(old) == len(lying):
                    raise MistakeError(f"the output {name} was not written after the run started", hint)
                if old:
                    which = listed([*old[:3], *[f"{len(old) - 3:,} more"] * (len(old) > 3)])
                    message = f"the output {name} holds files that this run did not write: {which}"
                    raise MistakeError(message, "Move them away, or name the run's own files with a glob.")
                if self._is_folder(name):
                    path = declared.path.rstrip("/") + "/" * file.is_dir()
                    output = folder_output(name, path, declared.read_as, declared.access)
                    results.append(made_folder(output, files_of(self.study.folder, path), shown, self.problems))
                    continue
                data = read_limited(file, shown, MAX_RESULT_BYTES)
                results.append(made(name, data, declared.path, shown, declared.read_as, declared.access, self.problems))
        problems.stop_on_errors()
        return results

    def abandon(self, state: Literal["failed", "interrupted"], exit_code: int | None = None) -> None:
        self._end(Finish(self.entry, state, exit_code), [])

    def _set_aside(self, name: str, paths: list[str]) -> None:
        root, top = self.study.workspace.root, self._top(name)
        folder = private_folder(root) / "failed" / self.study.number / self.entry[:12] / name
        places = [folder / path for path in paths[:1]] if len(paths) < 2 else [folder]
        for path in paths:
            _move(top / path, folder / path)
        self.set_aside += [place.relative_to(root).as_posix() for place in places]

    def what_was_kept(self) -> str:
        return f"What it wrote is kept as {listed(self.set_aside)}." if self.set_aside else ""

    def restore_recorded(self) -> None:
        """Put back each output that the work changed, as it was last recorded."""
        start = read_event(self.study.ledger, self.entry, Start).data
        for name, declared in self.locked.plan.outputs.items():
            written = [path for path, file in self._lying(name).items() if self._is_new(name, file, start)]
            self._set_aside(name, written)
            recorded = self.evidence.results.get(name)
            if not recorded or recorded.path.rstrip("/") != declared.path.rstrip("/"):
                continue
            with suppress(UnavailableError):
                if recorded.files is not None and name in start.old_outputs:
                    self._restore_folder(self.evidence.folder_of(recorded), self.study.folder / top_of(recorded.path))
                elif recorded.files is None and written:
                    replace(self.files[name], self.evidence.bytes_of(recorded))

    def _restore_folder(self, recorded: Folder, top: Path) -> None:
        for path, key in recorded.keys.items():
            with suppress(UnavailableError):
                if not (file := inside(self.study.workspace.root, top, path)).exists():
                    replace(file, recorded.bytes_of(key))

    @contextmanager
    def guarding_results(self) -> Iterator[None]:
        """If the block raises, record that, set aside what it wrote, and put the earlier results back."""
        with tempfile.TemporaryDirectory(prefix="before-", dir=private_folder(self.study.workspace.root)) as backups:
            before = {name: self._lying(name) for name in self.files}
            for name, files in before.items():
                for path, file in files.items():
                    Path(backups, name, path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(file, Path(backups, name, path))
            try:
                yield
            except BaseException as error:
                for name, files in before.items():
                    same = {path for path, file in files.items() if _is_same(Path(backups, name, path), file)}
                    self._set_aside(name, [path for path in self._lying(name) if path not in same])
                    for path, file in files.items():
                        _move(Path(backups, name, path), file)
                if kept := self.what_was_kept():
                    error.add_note(kept)
                interrupted = isinstance(error, KeyboardInterrupt)
                self.abandon("interrupted" if interrupted else "failed", getattr(error, "exit_code", None))
                raise


def _is_same(backup: Path, file: Path) -> bool:
    return file.is_file() and filecmp.cmp(backup, file, shallow=False)


def _move(file: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(file, to)
