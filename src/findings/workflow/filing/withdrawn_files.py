"""Withdrawing within folders: a file goes with its record, which names it, and a folder with all of its files."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from findings.base.files import replace
from findings.base.problems import FindingsError
from findings.base.stored import from_json, to_json
from findings.record.reading import FolderNames
from findings.study.closed import PRIVATE, kept_path
from findings.study.evidence import Evidence
from findings.study.folder import Folder, member_hash
from findings.study.timeline import Timeline


def folders_of(timeline: Timeline) -> list[Folder]:
    """Those that still stand."""
    if not timeline.study:
        return []
    evidence = Evidence(timeline, timeline.ledger.number_of(timeline.study))
    outputs = (output for run in evidence.runs for output in run.outputs if output.files is not None)
    return [evidence.folder_of(output) for output in outputs if output.sha256 not in timeline.ledger.withdrawn]


def file_hashes(folder: Folder) -> Iterator[tuple[str, str]]:
    """Each hash by which one of its files may be named, with that of the file or, if it is not here, of its record."""
    for key, file in folder.listed.items():
        member = folder.members.get(key)
        if member or not folder.is_withdrawn(key):
            own = (member.original, member.sha256) if member else ()
            yield from ((known, member.sha256 if member else file.member) for known in (key, file.member, *own))


def going_with(digest: str, folders: list[Folder]) -> tuple[set[str], set[str]]:
    """What needs a tombstone once this folder or file goes, and the files whose private copies go too."""
    whole = [folder for folder in folders if folder.output.sha256 == digest]
    contents = {digest} | {member.sha256 for folder in whole for member in folder.members.values()}
    records = {digest} | {file.member for folder in whole for file in folder.listed.values()}
    buried = set[str]()
    for folder in folders:
        for key, file in folder.listed.items():
            member = folder.members.get(key)
            # A closed file that only this folder holds is covered by the folder's own tombstone.
            if (file.member in records or (member and member.sha256 in contents)) and (
                folder not in whole or folder.is_public(key)
            ):
                buried |= {file.member, *([member.sha256] if member else [])}
    return buried, contents


def forget_names(root: Path, withdrawn: frozenset[str]) -> None:
    """Take withdrawn files out of the private lists of names, with their copies."""
    for file in (root / PRIVATE).glob("folders/*"):
        with suppress(FindingsError):
            members = from_json(FolderNames, file.read_bytes(), file.name).members
            kept = [m for m in members if withdrawn.isdisjoint((file.name, m.sha256, member_hash(m)))]
            for digest in {member.sha256 for member in members} - {member.sha256 for member in kept}:
                (root / kept_path(digest)).unlink(missing_ok=True)
            if not kept:
                file.unlink()
            elif kept != members:
                replace(file, to_json(FolderNames(kept)), durable=True)
