"""Which results a version opens and which it keeps closed.

Unless the author has said, a file stays closed. The exception is a summary that the version reads.
"""

from findings.base.files import sha256
from findings.base.problems import FindingsError, refusal
from findings.base.stored import to_json
from findings.document.analysis import Analysis
from findings.evidence.cleaning import as_published
from findings.evidence.readers import is_readable
from findings.ledger.store import UnavailableError
from findings.record.events import Output
from findings.record.reading import Member
from findings.study.evidence import Evidence
from findings.study.folder import Folder, member_hash
from findings.workflow.filing.disclosures import (
    AS_BEFORE,
    REPLACED,
    SAID_CLOSED,
    SAID_OPEN,
    SUMMARY,
    UNREAD,
    Disclosure,
)
from findings.workflow.filing.folder_access import FolderAccess
from findings.workflow.filing.summaries import Use, why_no_summary
from findings.workspace.folder import Study
from findings.workspace.ignoring import is_ignored

__all__ = ["Disclosure", "decide", "objects_to_open"]

_CANNOT_REMAKE = "its recorded copy cannot be made again here"
_FILE_IT_THERE = "File it where it was recorded, or record it again here."


def decide(study: Study, evidence: Evidence, analysis: Analysis) -> list[Disclosure]:
    folders = FolderAccess(study, evidence, use := Use(analysis))
    filed = {
        output.sha256 for run in evidence.runs if run.entry in study.timeline.filed.order for output in run.outputs
    }
    found: dict[str, Disclosure] = {}
    for output in reversed(analysis.document.outputs):
        is_current = output is evidence.results[output.name]
        was_said = output.access == "open" or ((is_current or output.stored) and output.name in analysis.front.open)
        is_out = output.sha256 in filed and evidence.is_public(output)
        if output.name in analysis.front.closed and is_current and (is_out or output.stored):
            hint = f"To take it back, run `findings withdraw {output.sha256[:12]} --reason …`."
            raise refusal(study.paper, f"{output.name} cannot be closed: it is in the ledger already", hint)
        if output.files is not None:
            continue
        if is_out or output.sha256 in study.ledger.withdrawn or (output.sha256 in found and not is_current):
            continue
        if output.name in analysis.front.closed or (output.access == "closed" and not was_said):
            why_closed = SAID_CLOSED
        elif output.sha256 in filed and not was_said:
            why_closed = AS_BEFORE
        else:
            why_closed = "" if was_said else _why_closed(study, evidence, output, use)
        if why_closed and output.stored:
            # Format 1 stored every result as it was recorded, and a site carries all that a version follows.
            message = f"filing would publish {output.path}, which an earlier release stored, though {why_closed}"
            hint = f"Add `open: [{output.name}]`, or run `findings withdraw {output.sha256[:12]} --reason …`."
            raise refusal(study.paper, message, hint)
        # Two results may be the same bytes, and then whatever closes one closes both.
        if why_closed or output.sha256 not in found:
            reason = why_closed or (SAID_OPEN if was_said else SUMMARY)
            found[output.sha256] = Disclosure(
                output.name, output.path, output.sha256, not why_closed, reason, is_current
            )
    folders.decide(filed, found)
    return list(found.values())[::-1] + folders.disclosures()


def objects_to_open(evidence: Evidence, outputs: list[Output], results: list[Disclosure]) -> dict[str, bytes]:
    """With a folder's own object, which is public already, if any of its files is opened."""
    objects: dict[str, bytes] = {}
    by_hash = {output.sha256: output for output in outputs if not output.stored}
    for result in results:
        if not result.is_opened or not (output := by_hash.get(result.sha256)):
            continue
        if output.files is None:
            objects[output.sha256] = bytes_to_open(evidence, output)
            continue
        objects[output.sha256] = evidence.timeline.ledger.object(output.sha256)
        for key in result.keys:
            objects |= _file_to_open(evidence.folder_of(output), key)
    return objects


def bytes_to_open(evidence: Evidence, output: Output) -> bytes:
    data = evidence.bytes_of(output)
    if (
        sha256(data) != output.sha256
        and sha256(data := as_published(data, output.path, output.read_as)) != output.sha256
    ):
        raise refusal(f"{evidence.folder}/{output.path}", _CANNOT_REMAKE, _FILE_IT_THERE)
    return data


def _file_to_open(folder: Folder, key: str) -> dict[str, bytes]:
    """Its record and its bytes."""
    data, member = folder.bytes_of(key), folder.members[key]
    if member_hash(member) != folder.listed[key].member or sha256(data) != member.sha256:
        data = as_published(data, member.path, folder.output.read_as)
        member = Member(member.path, sha256(data), member.original, len(data))
    if member_hash(member) != folder.listed[key].member:
        raise refusal(folder.shown_file(member.path), _CANNOT_REMAKE, _FILE_IT_THERE)
    return {member_hash(member): to_json(member), member.sha256: data}


def _why_closed(study: Study, evidence: Evidence, output: Output, use: Use) -> str:
    if output.sha256 in use.pictures:
        return ""
    if not is_readable(output.path) or not use.reads(output, output is evidence.results[output.name]):
        return UNREAD if output is evidence.results[output.name] else REPLACED
    if output.ignored or is_ignored(study.folder / output.path):
        return "git ignores it"
    try:
        data, value = evidence.bytes_of(output), evidence.value(output)
    except UnavailableError:
        return "it is not here"
    except FindingsError:
        return "it cannot be read"
    return why_no_summary(data, output.path, output.layout, value.data, use)
