"""Result files as plain values: dict, list, str, bool, None, int and Decimal."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any

from findings.base.problems import MistakeError, refusal
from findings.evidence.readers.limits import MAX_RESULT_BYTES
from findings.record.reading import ReadAs

__all__ = ["MAX_RESULT_BYTES", "is_readable", "needing_tables_extra", "read_result", "suffix_of"]

# Named rather than imported, so that a format costs nothing until a file of that format is read.
_READERS = {
    ".json": ("json_text", "read_json"),
    ".jsonl": ("json_text", "read_json_lines"),
    ".ndjson": ("json_text", "read_json_lines"),
    ".yaml": ("documents", "read_yaml"),
    ".yml": ("documents", "read_yaml"),
    ".toml": ("documents", "read_toml"),
    ".csv": ("delimited", "read_delimited"),
    ".tsv": ("delimited", "read_delimited"),
    ".parquet": ("parquet", "read_parquet"),
    ".xlsx": ("workbook", "read_workbook"),
}
_TAKE_SETTINGS = ("delimited", "workbook")


def suffix_of(shown: str) -> str:
    return PurePosixPath(shown).suffix.lower()


def is_readable(shown: str) -> bool:
    return suffix_of(shown) in _READERS


def read_result(data: bytes, shown: str, read_as: ReadAs = ReadAs()) -> Any:  # noqa: B008 (ReadAs is frozen)
    """The values in a result file, whose format is given by the suffix of `shown`. A table is a list of rows."""
    if not is_readable(shown):
        raise refusal(shown, "values cannot be read from this kind of file", f"Save it as {', '.join(_READERS)}.")
    if not data or data.isspace():
        raise refusal(shown, "the file is empty", "Run the analysis or the export again.")
    if data.startswith(b"version https://git-lfs."):
        raise refusal(shown, "the file is a Git LFS pointer, not the result itself", "Fetch it with `git lfs pull`.")
    if data.startswith(b"```"):
        raise refusal(shown, "the result is inside a Markdown code fence", "Remove the lines with ```.", 1)
    module, function = _READERS[suffix_of(shown)]
    with needing_tables_extra(shown):
        read = getattr(import_module(f"{__name__}.{module}"), function)
    try:
        return read(data, shown, read_as) if module in _TAKE_SETTINGS else read(data, shown)
    except MistakeError as mistake:
        raise refusal(shown, mistake.message, mistake.hint) from None


@contextmanager
def needing_tables_extra(shown: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        hint = "Install it with: pip install 'findings-ledger[tables]'"
        raise refusal(shown, f"reading this file needs {error.name}, from the `tables` extra", hint) from None
