"""A result's record, and keeping its bytes: in the ledger if its author opened it, and else in private."""

from dataclasses import field
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.files import replace, sha256
from findings.base.problems import FindingsError, MistakeError, Problems, refusal
from findings.base.stored import to_json
from findings.evidence.cleaning import as_published
from findings.evidence.readers import MAX_RESULT_BYTES, is_readable, read_with_layout
from findings.record.events import Access, Decision, Output
from findings.record.reading import FolderNames, Member, ReadAs
from findings.study import closed, decisions
from findings.study.evidence import Evidence
from findings.workspace.folder import Study

_WRITERS = 8


@dataclass
class Made:
    output: Output
    copy: bytes
    """As it would be published. Of a folder, its `FolderContents`."""
    members: list[Member] = field(default_factory=list)
    folder: Path = field(default_factory=Path)
    """Where those lie. Their bytes are not held, since a folder may be far larger than memory."""


def made(
    name: str, data: bytes, path: str, shown: str, read_as: ReadAs, access: Access | None, problems: Problems
) -> Made:
    """One that cannot be read adds to `problems`."""
    try:
        copy = as_published(data, shown, read_as)
    except MistakeError as mistake:
        problems.error(shown, mistake.message, mistake.hint, code="unreadable-result")
        copy, access = data, "closed"
    output = Output(name, path, sha256(copy), sha256(data), len(copy), read_as, stored=access == "open", access=access)
    try:
        output.layout = read_with_layout(copy, shown, read_as)[1] if is_readable(shown) else None
    except FindingsError as error:
        problems.extend(error.problems)
    return Made(output, copy)


def put_away(study: Study, results: list[Made]) -> tuple[list[Decision], list[bytes | str]]:
    """The rules that these decide, and the objects that their entry stores. The others are kept in private."""
    evidence = Evidence(study.timeline, study.number)
    evidence.unrecorded = {result.output.sha256: result.copy for result in results}
    for result in results:
        if result.output.files is not None:
            _keep_files(study, result)
        elif not result.output.stored and result.output.sha256 not in study.ledger.withdrawn:
            closed.keep(study.workspace.root, result.copy)
    stored: list[bytes | str] = [r.copy for r in results if r.output.stored or r.output.files is not None]
    return decisions.for_new_results(evidence, [result.output for result in results]), stored


def _keep_files(study: Study, result: Made) -> None:
    from concurrent.futures import ThreadPoolExecutor

    root, withdrawn = study.workspace.root, study.ledger.withdrawn
    members = [member for member in result.members if member.sha256 not in withdrawn]

    def keep(member: Member) -> None:
        kept, file = root / closed.kept_path(member.sha256), result.folder / member.path
        if member.size > MAX_RESULT_BYTES or (kept.is_file() and sha256(kept.read_bytes()) == member.sha256):
            return
        if sha256(data := file.read_bytes()) != member.original:
            raise refusal(str(file), "this file changed while it was being recorded", "Wait until it is written.")
        is_as_written = member.sha256 == member.original
        closed.keep(root, data if is_as_written else as_published(data, member.path, result.output.read_as))

    closed.private_folder(root)
    # Most of the time goes in waiting for the disk.
    with ThreadPoolExecutor(_WRITERS) as pool:
        list(pool.map(keep, members))
    replace(root / closed.names_path(result.output.sha256), to_json(FolderNames(members)), durable=True)
    study.snapshot.forget()
