"""The record of a folder, a glob or a pattern as one result."""

from collections.abc import Collection
from dataclasses import replace

from findings.base.files import as_text, read_limited, sha256, sha256_file
from findings.base.problems import MistakeError, Problem, Problems
from findings.base.stored import to_json
from findings.evidence.cleaning import as_published
from findings.evidence.listing import ResultFiles
from findings.evidence.patterns import PathPattern
from findings.evidence.readers import MAX_RESULT_BYTES, is_readable, read_with_layout
from findings.record.events import Access, Output
from findings.record.reading import FolderContents, Layout, ListedFile, Member, ReadAs
from findings.record.words import counted, listed
from findings.study.folder import member_hash
from findings.study.listings import file_key, folder_key, holding_values, top_of
from findings.workflow.runs.outputs import Made

_MOST_EXPLAINED = 10
_MOST_NAMED = 30


def made_folder(
    output: Output, files: ResultFiles, shown: str, problems: Problems, ignored: Collection[str] = ()
) -> Made:
    """`output` lacks its hashes. A file that cannot be read stays in it, so that whatever needs that file fails."""
    paths, faults = holding_values(files), Problems(code="unreadable-result")
    members, entries = list[Member](), list[ListedFile]()
    for path in paths:
        with faults.catching(named := f"{top_of(shown)}/{path}"):
            member, layout = _member(files, as_text(path, named), named, output.read_as, faults)
            members.append(member)
            entries.append(ListedFile(file_key(path, member.original), member_hash(member), layout, path in ignored))
            if files.pattern:
                PathPattern(files.pattern).split(path)
    has_values = any(entry.layout for entry in entries)
    # A file that could not even be listed would be lost from a mean over the folder, with nothing to show it.
    _report(faults.errors, shown, problems, is_fatal=bool(files.pattern) or not has_values or len(members) < len(paths))
    if not has_values:
        message = f"no values can be read from its {counted(len(files.paths), 'file')}"
        problems.error(shown, message, "Save results as JSON, CSV or the like.", code="unreadable-result")
    elif others := len(files.paths) - len(paths):
        message = f"{counted(others, 'file')} of other kinds, such as figures or logs, passed over"
        problems.note(shown, message, "Such files are not recorded, copied or published.")
    contents = to_json(FolderContents(sorted(entries, key=lambda entry: entry.key), files.pattern), defaults=False)
    output.sha256, output.original = sha256(contents), folder_key([entry.key for entry in entries], files.pattern)
    output.size, output.files = sum(member.size for member in members), len(members)
    return Made(output, contents, members, files.folder)


def folder_output(name: str, path: str, read_as: ReadAs, access: Access | None) -> Output:
    return Output(name, path, "", "", 0, read_as, stored=False, access=access)


def _member(
    files: ResultFiles, path: str, shown: str, read_as: ReadAs, faults: Problems
) -> tuple[Member, Layout | None]:
    file = files.folder / path
    try:
        member, layout = Member(path, digest := sha256_file(file), digest, file.stat().st_size), None
        with faults.catching(shown):
            copy = as_published(data := read_limited(file, shown, MAX_RESULT_BYTES), shown, read_as)
            member = Member(path, sha256(copy), sha256(data), len(copy))
            layout = read_with_layout(copy, shown, read_as)[1] if is_readable(path) else None
    except OSError as error:
        raise MistakeError(f"the file cannot be opened: {error.strerror}", "Check its permissions.") from None
    return member, layout


def _report(faults: list[Problem], shown: str, problems: Problems, *, is_fatal: bool) -> None:
    """A pattern's table needs every file. In any other folder the rest can still be used."""
    problems.extend(fault if is_fatal else replace(fault, severity="note") for fault in faults[:_MOST_EXPLAINED])
    if paths := list(dict.fromkeys(fault.path.removeprefix(f"{top_of(shown)}/") for fault in faults)):
        names = listed([*paths[:_MOST_NAMED], *["others"] * (len(paths) > _MOST_NAMED)])
        message = f"{counted(len(paths), 'file')} cannot be read: {names}"
        (problems.error if is_fatal else problems.note)(shown, message, code="unreadable-result")
