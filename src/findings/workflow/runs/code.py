"""A run's inputs as they are recorded: code is stored, and all else is only hashed."""

import json
import os
import re
from dataclasses import field
from pathlib import PurePosixPath

from findings.base.deferred import dataclass
from findings.base.files import as_text, inside, sha256
from findings.base.patterns import lazy
from findings.base.private import home_line, secret_line
from findings.base.problems import FindingsError, MistakeError, Problems, refusal
from findings.evidence.readers import read_result
from findings.evidence.records import tables_in
from findings.record.events import Input
from findings.study.inputs import input_files, is_code, unnamed
from findings.study.on_disk import code_bytes, input_hash
from findings.study.plan import Plan
from findings.workspace.folder import Study
from findings.workspace.ignoring import ignored_among

MAX_CODE_BYTES = 50_000_000
_DATA = lazy(r"(?i)\.(?:csv|tsv|tab|psv|dat|data|jsonl|ndjson|arff|vcf|fast[aq]|log|out|rout|html?|xml|geojson)$")
_MAY_BE_DATA = lazy(r"(?i)(?:\.(?:json|ya?ml|toml|txt)|/[^./]*)$")
_OF_A_PROJECT = lazy(
    r"(?i)(?:[\w.]+[-_.])?(?:requirements|constraints)(?:[-_.][\w-]+)?\.txt|(?:.*[-_.])?lock\.\w+|(?:py)?project\.toml"
    r"|manifest\.toml|environment(?:[-_.][\w-]+)?\.ya?ml|CMakeLists\.txt|[a-z]+file|(?:readme|licen[cs]e)(?:\.\w+)?"
)
_OF_A_COPY = lazy(r"(?i)(?:~|\.(?:bak|backup|old|orig|save|tmp|\d+))+$")
_DUMPS_ROWS = re.compile(rb"(?im)^\s*(?:insert\s+into\b[^;]{0,2000}?\bvalues\b|copy\b.*\bfrom\s+stdin)")
_OF_CODE = re.compile(rb"[(){}=#$<\\]|^\s*(?:import|from|use|set|library)\b", re.MULTILINE)
_OPEN_IT = "To publish it, name the file itself under `code` in a new plan."


@dataclass
class Inputs:
    files: list[Input] = field(default_factory=list)
    code: list[bytes | str] = field(default_factory=list)


def recorded_inputs(study: Study, plan: Plan, shown: str, problems: Problems) -> Inputs:
    for path in (*plan.inputs, *plan.code):
        if not os.path.exists(study.folder / path):  # noqa: PTH110 - false for a loop of links too
            problems.error(shown, f"the input {path} is missing", f"Put it at {study.shown}/{path}.")
    paths, inputs = list(input_files(study.snapshot, study.shown, plan)), Inputs()
    ignored = ignored_among(study.folder, [path for path in paths if is_code(path, plan)])
    for path in paths:
        with problems.catching(named := f"{study.shown}/{path}"):
            try:
                data = _as_code(study, plan, path, path in ignored) if is_code(path, plan) else None
            except _KeptBackError as why:
                data, message = None, f"only the hash of this file is recorded: {why.message}"
                problems.note(named, message, why.hint, code="code-not-stored")
            if data is not None:
                is_executable = os.name == "posix" and os.access(study.folder / path, os.X_OK)
                inputs.files.append(Input(as_text(path, named), sha256(data), True, is_executable))
                inputs.code.append(data)
            elif path in (*plan.inputs, *plan.code):
                inputs.files.append(Input(path, input_hash(study.snapshot, named) or "", False))
            else:
                folder = next(
                    listed for listed in (*plan.inputs, *plan.code) if PurePosixPath(path).is_relative_to(listed)
                )
                inputs.files.append(
                    Input(folder, unnamed(path, input_hash(study.snapshot, named) or ""), False, in_folder=True)
                )
    # Their order would tell something of their names.
    inputs.files.sort(key=lambda file: (file.in_folder, file.in_folder and (file.path, file.sha256)))
    return inputs


class _KeptBackError(MistakeError):
    """A file lies among the code, and must not be stored."""


def _as_code(study: Study, plan: Plan, path: str, is_ignored: bool) -> bytes:
    shown, is_opened = f"{study.shown}/{path}", path in plan.code
    if is_ignored:
        raise _KeptBackError("git ignores it", "If it is code that readers need, stop ignoring it.")
    file = inside(study.workspace.root, study.folder, path)
    if file.stat().st_size > MAX_CODE_BYTES:
        raise _KeptBackError(f"it is larger than the limit for code, {MAX_CODE_BYTES // 10**6} MB")
    data = typed = code_bytes(file)
    if file.suffix == ".ipynb":  # Its quotes and backslashes are escaped.
        typed = "\n".join(cell["source"] for cell in json.loads(data)["cells"]).encode(errors="replace")
    if not is_opened and _is_data(path, data):
        raise _KeptBackError("it looks like data or output", _OPEN_IT)
    if line := secret_line(typed):
        raise _KeptBackError(f"line {line} holds what looks like a key or a password", "Read it from the environment.")
    if line := home_line(typed):
        hint = "Code is published as it is once its study is filed. Use a path from the study's folder."
        raise refusal(shown, "this code names a home folder", hint, line)
    return data


def _is_data(path: str, data: bytes) -> bool:
    path = _OF_A_COPY.sub("", path)
    if path.lower().endswith(".sql"):
        return bool(_DUMPS_ROWS.search(data))
    if _DATA.search(path) or b"\0" in data[:8000] or data.startswith(b"%PDF"):
        return True
    if _OF_A_PROJECT.fullmatch(PurePosixPath(path).name) or data.startswith(b"#!"):
        return False
    if not _MAY_BE_DATA.search(f"/{path}"):
        return _is_a_table(data[:20_000])
    try:
        return any(not table.keys or table.has_wording for table in tables_in(read_result(data, path)))
    except FindingsError:
        # Lines of text that no program reads as code: a table with any separator, or a list of names.
        return len(data.split(b"\n")) > 2 and PurePosixPath(path).suffix.lower() in ("", ".txt", ".json")


def _is_a_table(start: bytes) -> bool:
    """Whatever its name: lines that each have as many fields, and none of the marks of a program."""
    lines = [line for line in start.split(b"\n")[:-1] if line.strip()]
    widths = {len(re.split(rb"[,;|\t]| +", line.strip())) for line in lines}
    return len(lines) > 1 and len(widths) == 1 and widths != {1} and not _OF_CODE.search(start)
