"""How a result file is to be read, and how it was."""

from dataclasses import field
from typing import Literal

from findings.base.deferred import dataclass
from findings.ledger.entry import Hash

DecimalMark = Literal["point", "comma"]
ColumnType = Literal["number", "text", "truth", "empty", "mixed"]


@dataclass(frozen=True)
class ReadAs:
    """What the author said, where a file's layout alone does not."""

    separator: str | None = None
    decimal: DecimalMark | None = None
    header: int | None = None
    """The line (or sheet row) that names the columns, counted from 1; 0 when there is none."""
    sheet: str | None = None


@dataclass
class Layout:
    """All that was decided in reading a file, so that no later reader decides otherwise. It holds none of its words."""

    edition: int
    """The first edition of the readers that reads it so. Reading a file otherwise, or at last, takes a new one.

    Edition 2 adds several sheets, several header rows, repeated names, formatted first rows, R, Stata and SPSS.
    Edition 3 adds commits and versions as text, more dressed numbers, Python's and R's values in YAML, and nanoseconds.
    """
    separator: str | None = None
    sheet: int | None = None
    """Its place in the workbook, from 0."""
    header: int | None = None
    """None for a file that is not a table of text."""
    skipped: list[int] = field(default_factory=list)
    """The lines below the header that are comments or notes."""
    row_names: bool = False
    """The header lacks a name for the first column."""
    regression: bool = False
    """A number in brackets is a statistic."""
    decimals: list[DecimalMark] = field(default_factory=list)
    types: list[ColumnType] = field(default_factory=list)
    """These two have an item for each column, as it is before edition 3 reads it again."""
    subheaders: list[int] = field(default_factory=list)
    """The lines below the header that go on naming the columns."""
    sheets: "list[Layout]" = field(default_factory=list)
    """For a workbook that was read whole, each sheet that holds data. One that could not be read has no header."""


@dataclass
class Member:
    """The record of one file of a folder. It names the file, so it is as open or closed as that is."""

    path: str
    """From the folder."""
    sha256: Hash
    original: Hash
    size: int


@dataclass
class ListedFile:
    """What is public of every file of a folder."""

    key: Hash
    """Of "ORIGINAL PATH", so that whoever has the file under its name can find it."""
    member: Hash
    layout: Layout | None = None
    """None for a file that could not be read, or that only a tracker's table reads."""
    ignored: bool = False
    """Git ignored the file where it was adopted from."""


@dataclass
class FolderContents:
    """The object whose hash is a folder's. It names no file, and is always stored."""

    files: list[ListedFile]
    """In the order of their keys, which tells nothing of their names."""
    pattern: str = ""
    """Such as {model}_seed{seed}.json, which makes a table with a row for each file."""


@dataclass
class FolderNames:
    """The records of all of a folder's files, as they are kept in private."""

    members: list[Member]
