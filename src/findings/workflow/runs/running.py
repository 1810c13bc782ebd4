"""Recording a run: its start, its work, its end. No lock on the ledger is held while the work goes on."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from findings.base.files import home_line, inside, read_limited, replace, sha256
from findings.base.problems import FindingsError, MistakeError, Problem, Problems, refusal
from findings.evidence.cleaning import cut_paths
from findings.evidence.readers import MAX_RESULT_BYTES, is_readable, read_with_layout
from findings.record.document import Run, Verdict
from findings.record.events import Finish, Input, Output, Start
from findings.record.reading import ReadAs
from findings.study.evidence import Evidence, Locked
from findings.study.inputs import code_bytes, input_files, input_hash, is_code
from findings.study.timeline import read_event
from findings.study.verdicts import Verdicts
from findings.workflow.runs.locking import locked_plan
from findings.workflow.runs.process import command_words, execute, parameters_json, tool_versions
from findings.workspace.folder import Study, Where, Workspace
from findings.workspace.git import Repository

MAX_CODE_BYTES = 50_000_000
# A file server's clock, or a coarse file system, can date a new file a little before the start.
_CLOCK_SLACK_SECONDS = 120
_STILL_OPEN = "The run stays open: finish it once the work has written this file, or end it with --failed."
_FORCE_WRITING = "Paths start from the study's folder. If a pipeline tool skipped it, delete the file and run again."


@dataclass
class RunReport:
    run: Run
    verdicts: list[Verdict]
    problems: list[Problem]
    """Rules that could not be read off, and outputs that could not be read. The run is recorded all the same."""


def kept_output(
    name: str, data: bytes, path: str, shown: str, read_as: ReadAs, problems: Problems
) -> tuple[Output, bytes]:
    """A result's record, and the copy to store with its paths cut. One that cannot be read adds to `problems`."""
    stored = cut_paths(data, shown, read_as)
    output = Output(name, path, sha256(stored), sha256(data), len(stored), read_as)
    try:
        output.layout = read_with_layout(stored, shown, read_as)[1] if is_readable(shown) else None
    except FindingsError as error:
        problems.extend(error.problems)
    return output, stored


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
        self.files: dict[str, Path] = {}
        for name, output in self.locked.plan.outputs.items():
            with self.problems.catching(self.shown):
                self.files[name] = inside(self.study.workspace.root, self.study.folder, output.path)

    def start(self, words: list[str], tools: dict[str, str] | None = None) -> None:
        """`words` is the command, or empty when the work is done outside."""
        place = self.study.workspace
        inputs, code = self._inputs()
        self.problems.stop_on_errors()
        repository = Repository.around(place.root)
        commit = (repository and repository.commit("HEAD")) or None
        clean = repository.is_clean() if repository and commit else None
        old = {name: file.stat().st_mtime_ns for name, file in self.files.items() if file.is_file()}
        for file in self.files.values():
            file.parent.mkdir(parents=True, exist_ok=True)
        tools = tool_versions(words) | (tools or {})
        self._record(Start(self.locked.record.entry, inputs, tools, commit, clean, not words, old), code)

    def _inputs(self) -> tuple[list[Input], list[bytes | str]]:
        plan, folder, root = self.locked.plan, self.study.folder, self.study.workspace.root
        for path in (*plan.inputs, *plan.code):
            if not (folder / path).exists():
                self.problems.error(self.shown, f"the input {path} is missing", f"Put it at {self.study.shown}/{path}.")
        inputs: list[Input] = []
        code: list[bytes | str] = []
        for path in input_files(self.study.snapshot, self.study.shown, plan):
            with self.problems.catching(f"{self.study.shown}/{path}"):
                file, stored = folder / path, is_code(path, plan)
                if stored and inside(root, folder, path).stat().st_size > MAX_CODE_BYTES:
                    hint = "Code is stored and published. Move data out of analysis/ and out of `code`."
                    raise MistakeError(
                        f"this file is larger than the limit for code, {MAX_CODE_BYTES // 10**6} MB", hint
                    )
                code += [data := code_bytes(file)] if stored else []
                digest = sha256(data) if stored else input_hash(self.study.snapshot, f"{self.study.shown}/{path}") or ""
                inputs.append(Input(path, digest, stored, stored and os.name == "posix" and os.access(file, os.X_OK)))
                if stored and home_line(data):
                    hint = "Code is published as it is once its study is filed. Use a path from the study's folder."
                    raise MistakeError("this code names your home folder", hint)
        return inputs, code

    def _record(self, event: Start | Finish, objects: list[bytes | str]) -> str:
        place = self.study.workspace
        with place.writing():
            self.study = place.study(self.study.number)
            if isinstance(event, Finish) and any(
                e.data.start == event.start for e in self.study.timeline.events(Finish)
            ):
                raise refusal(self.shown, "this run was already ended", "Start another with `findings run`.")
            digest = self.study.record(event, objects)
        self.entry = self.entry or digest
        return digest

    def open_run(self) -> Run | None:
        """The plan's latest run, if it is bracketed and has no end."""
        started = [run for run in self.evidence.runs if run.plan == self.locked.record.name][-1:]
        return next((run for run in started if run.state == "unfinished" and run.bracketed), None)

    def resume(self) -> None:
        if not (run := self.open_run()):
            hint = f"Begin with `findings run {self.study.number} {self.locked.record.name} --start`."
            raise refusal(self.shown, "no run of this plan is waiting for its end", hint)
        self.entry = run.entry

    def finish(self, collected: tuple[list[Output], list[bytes | str]]) -> RunReport:
        outputs, stored = collected
        digest = self._record(Finish(self.entry, "finished", outputs=outputs), stored)
        evidence = Evidence(self.study.workspace.study(self.study.number).timeline, self.study.number)
        return report_run(Verdicts(evidence), digest, self.problems)

    def collect(self) -> tuple[list[Output], list[bytes | str]]:
        start, problems = read_event(self.study.ledger, self.entry, Start), Problems()
        earliest = datetime.fromisoformat(start.time).timestamp() - _CLOCK_SLACK_SECONDS
        outputs, blobs = [], []
        for name, file in self.files.items():
            declared = self.locked.plan.outputs[name]
            shown = f"{self.study.shown}/{declared.path}"
            with problems.catching(shown):
                stat = file.stat() if file.is_file() else None
                if not stat or stat.st_mtime_ns == start.data.old_outputs.get(name) or stat.st_mtime < earliest:
                    hint = _STILL_OPEN if start.data.bracketed else _FORCE_WRITING
                    raise MistakeError(f"the output {name} was not written after the run started", hint)
                data = read_limited(file, shown, MAX_RESULT_BYTES)
                output, copy = kept_output(name, data, declared.path, shown, declared.read_as, self.problems)
                outputs.append(output)
                blobs.append(copy)
        problems.stop_on_errors()
        return outputs, list(blobs)

    def abandon(self, state: Literal["failed", "interrupted"], exit_code: int | None = None) -> None:
        self._record(Finish(self.entry, state, exit_code), [])

    def set_aside(self, name: str) -> None:
        if (file := self.files[name]).is_file():
            (aside := self.study.workspace.scratch / "failed" / self.study.number / name).mkdir(
                parents=True, exist_ok=True
            )
            shutil.move(file, aside / file.name)

    def restore_recorded(self) -> None:
        """Put back each output that the work changed, as the ledger has it."""
        before = read_event(self.study.ledger, self.entry, Start).data.old_outputs
        for name, file in self.files.items():
            if file.is_file() and file.stat().st_mtime_ns != before.get(name):
                self.set_aside(name)
                recorded = self.evidence.results.get(name)
                if (
                    recorded
                    and recorded.path == self.locked.plan.outputs[name].path
                    and self.study.ledger.has(recorded.sha256)
                ):
                    replace(file, self.study.ledger.object(recorded.sha256))

    @contextmanager
    def guarding_results(self) -> Iterator[None]:
        """If the block raises, record that, set aside what it wrote, and put the earlier results back."""
        scratch = self.study.workspace.scratch
        with tempfile.TemporaryDirectory(dir=scratch) as backups:
            for name, file in self.files.items():
                if file.is_file():
                    shutil.copy2(file, Path(backups, name))
            try:
                yield
            except BaseException as error:
                for name, file in self.files.items():
                    self.set_aside(name)
                    if Path(backups, name).exists():
                        shutil.move(Path(backups, name), file)
                interrupted = isinstance(error, KeyboardInterrupt)
                self.abandon("interrupted" if interrupted else "failed", getattr(error, "exit_code", None))
                raise


class CommandFailedError(FindingsError):
    exit_code: int


def run_plan(number: str, plan: str, *, workspace: Where = None) -> RunReport:
    """Run a locked plan's command, record the run, and read off its verdicts."""
    attempt, words = Attempt(number, plan, workspace), []
    with attempt.problems.catching(attempt.shown):
        words = command_words(attempt.locked.plan, attempt.study.folder)
    attempt.start(words)
    with attempt.guarding_results():
        if exit_code := execute(words, attempt.locked.plan, attempt.study.folder):
            hint = "The run is recorded as failed, and earlier results are as they were."
            error = CommandFailedError(Problem(attempt.shown, None, f"the command exited with {exit_code}", hint))
            error.exit_code = exit_code
            raise error
        outputs = attempt.collect()
    return attempt.finish(outputs)


def start_run(number: str, plan: str, *, workspace: Where = None) -> str:
    """Record that work on a plan begins elsewhere, and return the plan's parameters as JSON."""
    attempt = Attempt(number, plan, workspace)
    if attempt.open_run():
        raise refusal(attempt.shown, "a run of this plan is still open", "End it with --finish or --failed first.")
    attempt.start([])
    return parameters_json(attempt.locked.plan)


def finish_run(number: str, plan: str, *, failed: bool = False, workspace: Where = None) -> RunReport | None:
    """Record the end of work begun with `start_run`. While an output is missing, the run stays open."""
    attempt = Attempt(number, plan, workspace)
    attempt.resume()
    if failed:
        attempt.restore_recorded()
        attempt.abandon("failed")
        return None
    collected = attempt.collect()
    # A job may still be writing, and a run that has ended cannot be given its output again.
    if attempt.problems.errors:
        raise FindingsError(
            *attempt.problems, Problem(attempt.shown, None, "the run was not ended", _STILL_OPEN, "note")
        )
    return attempt.finish(collected)
