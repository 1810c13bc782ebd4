"""Result files as plain values: dict, list, str, bool, None, int and Decimal."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import PurePosixPath
from typing import Any

from findings.base.problems import MistakeError, coded, refusal
from findings.evidence.readers.limits import MAX_RESULT_BYTES
from findings.evidence.readers.values import READER_EDITION
from findings.record.reading import Layout, ReadAs

__all__ = ["MAX_RESULT_BYTES", "is_readable", "needing_extra", "read_result", "read_with_layout", "suffix_of"]

# Named rather than imported, so that a format costs nothing until a file of that format is read.
_READERS = {
    ".json": ("json_text", "read_json"),
    ".jsonl": ("json_text", "read_json_lines"),
    ".ndjson": ("json_text", "read_json_lines"),
    ".yaml": ("yaml_text", "read_yaml"),
    ".yml": ("yaml_text", "read_yaml"),
    ".toml": ("toml_text", "read_toml"),
    ".csv": ("delimited", "read_delimited"),
    ".tsv": ("delimited", "read_delimited"),
    ".parquet": ("parquet", "read_parquet"),
    ".xlsx": ("workbook", "read_workbook"),
    ".rds": ("r_data", "read_rds"),
    ".dta": ("stata_spss", "read_dta"),
    ".sav": ("stata_spss", "read_sav"),
}
_TAKE_SETTINGS = ("delimited", "workbook")
_HAVE_EDITIONS = ("yaml_text", "parquet")
_NEED_STATS = ("r_data", "stata_spss")


def suffix_of(shown: str) -> str:
    return PurePosixPath(shown).suffix.lower()


def is_readable(shown: str) -> bool:
    return suffix_of(shown) in _READERS


def read_result(data: bytes, shown: str, read_as: ReadAs = ReadAs(), layout: Layout | None = None) -> Any:  # noqa: B008
    """The values in a result file, whose format is given by the suffix of `shown`. A table is a list of rows.

    With the `layout` of an earlier reading, nothing is decided afresh.
    """
    return read_with_layout(data, shown, read_as, layout)[0]


@coded("unreadable-result")
def read_with_layout(
    data: bytes, shown: str, read_as: ReadAs, layout: Layout | None = None, newest: int = READER_EDITION
) -> tuple[Any, Layout]:
    """With no `layout`, the file is read as the edition `newest` reads it."""
    if layout and layout.edition > READER_EDITION:
        raise refusal(shown, "a newer release read this file", "Upgrade findings-ledger.", code="cannot-check")
    if not is_readable(shown):
        raise refusal(shown, "values cannot be read from this kind of file", f"Save it as {', '.join(_READERS)}.")
    if not data or data.isspace():
        raise refusal(shown, "the file is empty", "Run the analysis or the export again.")
    if data.startswith(b"version https://git-lfs."):
        raise refusal(shown, "the file is a Git LFS pointer, not the result itself", "Fetch it with `git lfs pull`.")
    if data.startswith(b"```"):
        raise refusal(shown, "the result is inside a Markdown code fence", "Remove the lines with ```.", 1)
    module, function = _READERS[suffix_of(shown)]
    with needing_extra("stats" if module in _NEED_STATS else "tables", shown):
        read = getattr(import_module(f"{__name__}.{module}"), function)
    edition = layout.edition if layout else newest
    try:
        if module in _TAKE_SETTINGS:
            return read(data, shown, read_as, layout, edition)  # type: ignore[no-any-return]
        if module in _HAVE_EDITIONS:
            return read(data, shown, edition)  # type: ignore[no-any-return]
        return read(data, shown), Layout(2 if module in _NEED_STATS else 1)
    except MistakeError as mistake:
        raise refusal(shown, mistake.message, mistake.hint) from None


@contextmanager
def needing_extra(extra: str, shown: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        hint = f"Install it with: pip install 'findings-ledger[{extra}]'"
        raise refusal(
            shown, f"reading this file needs {error.name}, from the `{extra}` extra", hint, code="cannot-check"
        ) from None
