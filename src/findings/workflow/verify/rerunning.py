"""Laying out a run's code and inputs in a scratch folder, and running it there."""

import shutil
from collections.abc import Callable, Iterator
from dataclasses import field
from pathlib import Path, PurePosixPath

from findings.base.deferred import dataclass
from findings.base.files import files_under, inside, read_limited, real, replace, sha256
from findings.base.problems import MistakeError
from findings.base.snapshot import Snapshot
from findings.evidence.cleaning import as_published
from findings.evidence.readers import MAX_RESULT_BYTES
from findings.record.document import Run
from findings.record.events import Output
from findings.record.words import counted
from findings.study.evidence import Evidence
from findings.study.inputs import is_output, unnamed
from findings.study.listings import files_now, make_room, top_of
from findings.study.on_disk import input_hash
from findings.workflow.runs.process import command_words, execute, tool_versions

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


@dataclass
class Rerun:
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
            inside(root, folder, output.path)
            make_room(folder, output.path)
        words = command_words(plan, folder)
        if not confirm(run.plan, plan.command):
            raise MistakeError("you chose not to run it")
        if exit_code := execute(words, plan, folder, _above_packages(run, folder)):
            raise MistakeError(f"its command exited with {exit_code}")
        written, remade, folders = dict[tuple[str, str], bytes](), {}, {}
        for output in run.outputs:
            if output.files is not None:
                files = self._folder_written(output, folder)
                folders[output.path, output.sha256] = {
                    path: as_published(data, path, output.read_as) for path, data in files.items()
                }
                recorded = self.evidence.folder_of(output).members.values()
                originals = {path: sha256(data) for path, data in files.items()}
                originals |= {member.path: member.original for member in recorded}
                written |= {(_within(output, path), originals[path]): data for path, data in files.items()}
                continue
            if not (folder / output.path).is_file():
                raise MistakeError(f"its command did not write {output.path}")
            written[output.path, output.original] = data = read_limited(
                folder / output.path, output.path, MAX_RESULT_BYTES
            )
            remade[output.path, output.sha256] = as_published(data, output.path, output.read_as)
        self.written |= written
        self.evidence.remade |= remade
        self.evidence.remade_folders |= folders
        self.report.plans.append(run.plan)
        self.report.tools |= tool_versions(words)

    def _folder_written(self, output: Output, folder: Path) -> dict[str, bytes]:
        if not (files := files_now(folder, output.path)).paths:
            raise MistakeError(f"its command did not write {output.path}")
        return {path: read_limited(files.folder / path, output.path, MAX_RESULT_BYTES) for path in files.paths}

    def _earlier_files(self) -> Iterator[tuple[str, str, str]]:
        """Each known file that a run gave: its path, its hash as written, and its recorded hash."""
        for output in (output for earlier in self.evidence.runs for output in earlier.outputs):
            if output.files is None:
                yield output.path, output.original, output.sha256
            elif output.sha256 not in self.evidence.timeline.ledger.withdrawn:
                members = self.evidence.folder_of(output).members.values()
                yield from ((_within(output, member.path), member.original, member.sha256) for member in members)
        yield from ((path, original, original) for path, original in self.written)

    def _lay_out(self, run: Run, root: Path, folder: Path) -> None:
        ledger, missing = self.evidence.timeline.ledger, []
        folder.mkdir(parents=True)
        for file in run.inputs:
            if file.in_folder:
                continue
            target, source = inside(root, folder, file.path), self.working / file.path
            # An input may be a copy of an earlier output, but two outputs may also have been the same by chance.
            copies = [data for (_, digest), data in self.written.items() if digest == file.sha256]
            written = self.written.get((file.path, file.sha256), copies[0] if len(copies) == 1 else None)
            if written is not None:
                replace(target, written)
            elif file.stored or (ledger.has(file.sha256) and not source.is_file()):
                replace(target, ledger.object(file.sha256))
                target.chmod(0o755 if file.executable else 0o644)
            elif source.is_file():
                self.report.different_inputs += [file.path] * (self._bring(source, target) != file.sha256)
            else:
                missing.append(file.path)
        for listed in dict.fromkeys(file.path for file in run.inputs if file.in_folder):
            missing += self._lay_out_folder(run, listed, root, folder)
        if missing:
            self.report.missing_inputs += missing
            raise MistakeError(f"it lacks {counted(len(missing), 'input')}")

    def _lay_out_folder(self, run: Run, listed: str, root: Path, folder: Path) -> list[str]:
        """Its files were recorded without their names, so all that it now holds are taken. Returns what is missing."""
        recorded = {file.sha256 for file in run.inputs if file.in_folder and file.path == listed}
        ledger, found = self.evidence.timeline.ledger, set()
        plan = self.evidence.plans[run.plan or ""].plan
        for path, original, stored in self._earlier_files():
            if (digest := unnamed(path, original)) in recorded and not (folder / path).exists():
                written = self.written.get((path, original))
                if written is not None or (ledger.has(stored) and not (self.working / path).is_file()):
                    replace(inside(root, folder, path), ledger.object(stored) if written is None else written)
                    found.add(digest)
        for path in files_under(self.working, listed):
            if not is_output(path, plan) and not (target := inside(root, folder, path)).exists():
                found.add(unnamed(path, self._bring(self.working / path, target)))
        self.report.different_inputs += [f"a file in {listed}/"] * len(found - recorded)
        return [f"a file in {listed}/"] * (len(recorded) - len(found))

    def _bring(self, source: Path, target: Path) -> str:
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.stat().st_size < _COPY_BELOW_BYTES:
            shutil.copy(source, target)
        else:
            target.symlink_to(real(source))
        return input_hash(self.snapshot, str(source.absolute())) or ""


def _above_packages(run: Run, folder: Path) -> list[Path]:
    """Where the run's recorded Python packages lie. An installed copy of one may be other code by now."""
    files = (real(folder / file.path) for file in run.inputs if file.stored)
    packages = {file.parent for file in files if file.name == "__init__.py"}
    return sorted({package.parent for package in packages if packages.isdisjoint(package.parents)})


def _within(output: Output, path: str) -> str:
    """A folder's file, from the study's folder."""
    return str(PurePosixPath(top_of(output.path), path))
