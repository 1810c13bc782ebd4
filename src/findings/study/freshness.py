"""Whether the files in a study's folder are still those that the ledger recorded."""

from dataclasses import replace
from pathlib import Path

from findings.base.files import sha256
from findings.base.problems import Problems
from findings.base.snapshot import Snapshot
from findings.ledger.entry import object_path
from findings.record.document import Run
from findings.record.events import Output
from findings.record.words import counted, listed
from findings.study.closed import kept_path
from findings.study.evidence import Evidence
from findings.study.inputs import input_files, unnamed
from findings.study.listings import Scan, folder_key, scan
from findings.study.on_disk import input_hash, pointed_at
from findings.study.origins import origin_of
from findings.study.plan import as_locked

_MOST_CHANGES = 3


def _differs(snapshot: Snapshot, path: str, *recorded: str | None) -> bool:
    """Neither an absent file does, nor a Git LFS pointer to the recorded bytes."""
    return snapshot.hash(path) not in (None, *recorded) and (pointed_at(snapshot, path) or "") not in recorded


def check_plans(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    for locked in evidence.plans.values():
        hashes = {other.record.sha256 for other in evidence.plans.values() if other.file == locked.file}
        shown = f"{evidence.folder}/{locked.file}"
        if locked.withdrawn or not _differs(snapshot, shown, *hashes):
            continue
        if sha256(working := as_locked(snapshot.read(shown), shown)) not in hashes:
            recorded = evidence.timeline.ledger.object(locked.record.sha256).splitlines(keepends=True)
            pairs = zip(working.splitlines(keepends=True), recorded, strict=False)
            line = next((number for number, (now, then) in enumerate(pairs, 1) if now != then), len(recorded))
            message = f"this plan was edited after it was locked on {locked.record.time[:10]}"
            hint = f"Restore it from ledger/{object_path(locked.record.sha256)}, and put the change in a new plan."
            problems.error(shown, message, hint, line, "changed-plan")


def check_results(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    for output in _in_the_study(evidence):
        _check_result(evidence, output, snapshot, problems)


def check_origins(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    """What was adopted from outside the study must still be what lies there, if anything does."""
    for output in evidence.results.values():
        _check_origin(evidence, output, snapshot, problems)


def changed_result(evidence: Evidence, snapshot: Snapshot) -> Output | None:
    """The first that either of those two finds."""
    for check, outputs in ((_check_result, _in_the_study(evidence)), (_check_origin, evidence.results.values())):
        for output in outputs:
            check(evidence, output, snapshot, problems := Problems())
            if problems.errors:
                return output
    return None


def _in_the_study(evidence: Evidence) -> list[Output]:
    """The current results that no other has since written over."""
    by_path = {output.path: output for run in evidence.runs for output in run.outputs}
    return [output for output in by_path.values() if output == evidence.results[output.name]]


def _check_result(evidence: Evidence, output: Output, snapshot: Snapshot, problems: Problems) -> None:
    if output.sha256 in evidence.timeline.ledger.withdrawn:
        return
    if output.files is not None:
        if not origin_of(evidence.timeline, evidence.folder, output):
            _check_folder(evidence, output, scan(snapshot, evidence.folder, output.path), snapshot, problems)
    elif _differs(snapshot, shown := f"{evidence.folder}/{output.path}", output.original, output.sha256):
        kept = f"ledger/{object_path(output.sha256)}" if output.stored else kept_path(output.sha256)
        hint = (
            f"Run its plan again, record it with `findings adopt {evidence.number} {output.name} FILE`, "
            f"or restore it from {kept}."
        )
        problems.error(shown, f"this file differs from the recorded result {output.name}", hint, code="changed-result")


def _check_origin(evidence: Evidence, output: Output, snapshot: Snapshot, problems: Problems) -> None:
    origin = origin_of(evidence.timeline, evidence.folder, output)
    if not origin or output.sha256 in evidence.timeline.ledger.withdrawn:
        return
    if output.files is not None:
        _check_folder(evidence, output, scan(snapshot, "", origin), snapshot, problems)
    elif _differs(snapshot, origin, output.original):
        message = f"this file has changed since it was adopted as {output.name}"
        problems.error(origin, message, _adopt_again(evidence, output), code="changed-result")


def _adopt_again(evidence: Evidence, output: Output) -> str:
    run = next(run for run in reversed(evidence.runs) if output in run.outputs)
    command = f"findings adopt {evidence.number} {output.name}"
    if run.state != "adopted":
        return f"Run `findings run {evidence.number} {run.plan}` again, record it with `{command}`, or undo the change."
    return f"Record it as it is now with `{command}`, or undo the change."


def _check_folder(evidence: Evidence, output: Output, now: Scan, snapshot: Snapshot, problems: Problems) -> None:
    if not now.hashes or folder_key(list(now.paths), now.pattern) == output.original:
        return
    fetched = {path: pointed_at(snapshot, f"{now.folder}/{path}") or digest for path, digest in now.hashes.items()}
    paths = (now := replace(now, hashes=fetched)).paths
    if folder_key(list(paths), now.pattern) == output.original:
        return
    folder = evidence.folder_of(output)
    recorded = {member.path: member for member in folder.members.values()}
    changes = {
        path: "has changed" if path in recorded else "was added" if folder.is_whole else "is new or has changed"
        for key, path in paths.items()
        # A failed run puts back the recorded copy, which has no absolute paths.
        if key not in folder.listed and not (path in recorded and recorded[path].sha256 == now.hashes[path])
    }
    # A collaborator may never have had all of the files.
    if folder.kept or folder.is_whole:
        changes |= dict.fromkeys(recorded.keys() - now.hashes.keys(), "was removed")
    root, top = evidence.timeline.ledger.snapshot.root, Path(now.folder)
    top = top.relative_to(root) if top.is_relative_to(root) else top
    for at, path in enumerate(sorted(changes)[:_MOST_CHANGES], 1):
        message = f"this file {changes[path]} since its folder was recorded as {output.name}"
        if at == _MOST_CHANGES and len(changes) > at:
            message += f", and {counted(len(changes) - at, 'other differs', 'others differ')} too"
        problems.error((top / path).as_posix(), message, _adopt_again(evidence, output), code="changed-result")


def check_inputs(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    timeline = evidence.timeline
    for run in evidence.runs:
        if run.state != "finished" or run.superseded or not run.plan:
            continue
        with problems.catching(f"{evidence.folder}/{evidence.plans[run.plan].file}"):
            if changed := changed_inputs(evidence, run, snapshot):
                filed = any(timeline.follows(version.hash, run.entry) for version in timeline.versions.values())
                shown = listed(changed[:3] + ([f"{len(changed) - 3} more"] if changed[3:] else []))
                message = f"this result is stale: {shown} changed since its run"
                hint = f"Run `findings run {evidence.number} {run.plan}` again, or undo the change."
                (problems.note if filed else problems.error)(
                    f"{evidence.folder}/{run.outputs[0].path}", message, hint, code="stale-result"
                )


def changed_inputs(evidence: Evidence, run: Run, snapshot: Snapshot) -> list[str]:
    """Inputs that are new or different. An absent one is neither: a collaborator may not have the data."""
    files = input_files(snapshot, evidence.folder, evidence.plans[run.plan or ""].plan)
    recorded = {(None if file.in_folder else file.path, file.sha256) for file in run.inputs}

    def is_recorded(path: str, digest: str | None) -> bool:
        return not recorded.isdisjoint([(path, digest or ""), (None, unnamed(path, digest or ""))])

    def is_same(path: str, shown: str) -> bool:
        # A notebook is recorded by its code alone, of which a pointer says nothing.
        if path.endswith(".ipynb") and pointed_at(snapshot, shown):
            return True
        return is_recorded(path, input_hash(snapshot, shown)) or is_recorded(path, pointed_at(snapshot, shown))

    return [path for path in files if not is_same(path, f"{evidence.folder}/{path}")]
