"""A result's record, and keeping its bytes: in the ledger if its author opened it, and else in private."""

from dataclasses import dataclass

from findings.base.files import sha256
from findings.base.problems import FindingsError, MistakeError, Problems
from findings.evidence.cleaning import as_published
from findings.evidence.readers import is_readable, read_with_layout
from findings.record.events import Access, Decision, Output
from findings.record.reading import ReadAs
from findings.study import closed, decisions
from findings.study.evidence import Evidence
from findings.workspace.folder import Study


@dataclass
class Made:
    output: Output
    copy: bytes
    """As it would be published."""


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
        if not result.output.stored and result.output.sha256 not in study.ledger.withdrawn:
            closed.keep(study.workspace.root, result.copy)
    stored: list[bytes | str] = [result.copy for result in results if result.output.stored]
    return decisions.for_new_results(evidence, [result.output for result in results]), stored
