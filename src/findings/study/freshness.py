"""Whether the files in a study's folder are still those that the ledger recorded."""

from findings.base.files import sha256
from findings.base.problems import Problems
from findings.base.snapshot import Snapshot
from findings.ledger.entry import object_path
from findings.record.document import Run
from findings.record.words import listed
from findings.study.closed import kept_path
from findings.study.evidence import Evidence
from findings.study.inputs import input_files, input_hash, unnamed
from findings.study.plan import as_locked


def check_plans(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    for locked in evidence.plans.values():
        hashes = {other.record.sha256 for other in evidence.plans.values() if other.file == locked.file}
        shown = f"{evidence.folder}/{locked.file}"
        if locked.withdrawn or snapshot.hash(shown) in (None, *hashes):
            continue
        if sha256(working := as_locked(snapshot.read(shown), shown)) not in hashes:
            recorded = evidence.timeline.ledger.object(locked.record.sha256).splitlines(keepends=True)
            pairs = zip(working.splitlines(keepends=True), recorded, strict=False)
            line = next((number for number, (now, then) in enumerate(pairs, 1) if now != then), len(recorded))
            message = f"this plan was edited after it was locked on {locked.record.time[:10]}"
            hint = f"Restore it from ledger/{object_path(locked.record.sha256)}, and put the change in a new plan."
            problems.error(shown, message, hint, line, "changed-plan")


def check_results(evidence: Evidence, snapshot: Snapshot, problems: Problems) -> None:
    by_path = {output.path: output for run in evidence.runs for output in run.outputs}
    for path, output in by_path.items():
        if output != evidence.results[output.name] or output.sha256 in evidence.timeline.ledger.withdrawn:
            continue
        if snapshot.hash(f"{evidence.folder}/{path}") not in (None, output.original, output.sha256):
            kept = f"ledger/{object_path(output.sha256)}" if output.stored else kept_path(output.sha256)
            hint = (
                f"Run its plan again, record it with `findings adopt {evidence.number} {output.name} FILE`, "
                f"or restore it from {kept}."
            )
            problems.error(
                f"{evidence.folder}/{path}",
                f"this file differs from the recorded result {output.name}",
                hint,
                code="changed-result",
            )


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
    hashes = {path: input_hash(snapshot, f"{evidence.folder}/{path}") or "" for path in files}
    return [
        path for path, digest in hashes.items() if recorded.isdisjoint([(path, digest), (None, unnamed(path, digest))])
    ]
