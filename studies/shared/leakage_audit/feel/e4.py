"""Read an Empatica E4 export, zipped or unpacked."""

import math
import zipfile
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ..errors import InputError
from ..files import File, ZipMember, open_bytes, read_text
from ..table import NUMBER
from .signals import Recording, Signal, parse_samples

RESTORE = "Restore the export, or list the recording under `damaged` in the manifest."


def read_e4(export: Path) -> Recording:
    return Recording(_signal(_member(export, "EDA.csv")), _signal(_member(export, "BVP.csv")))


def read_tags(export: Path) -> list[float]:
    """When the button was pressed, in Unix seconds."""
    file = _member(export, "tags*.csv")
    lines = enumerate(read_text(file).splitlines(), start=1)
    return [_moment(text, file, line) for line, text in lines if text.strip()]


def _member(export: Path, pattern: str) -> File:
    files: dict[str, File]
    if export.is_dir():
        files = {path.name: path for path in export.iterdir()}
    else:
        with open_bytes(export) as stream, zipfile.ZipFile(stream) as archive:
            files = {name: ZipMember(export, name) for name in archive.namelist()}
    found = [file for name, file in files.items() if fnmatchcase(PurePosixPath(name).name.lower(), pattern.lower())]
    if len(found) != 1:
        raise InputError(export, f"holds {len(found)} files called {pattern}, not one", RESTORE)
    return found[0]


def _signal(file: File) -> Signal:
    lines = read_text(file).rstrip().splitlines()
    if len(lines) < 3:
        raise InputError(file, "does not hold a start, a rate and samples", RESTORE)
    start_s = _moment(lines[0], file, 1)
    if not NUMBER.fullmatch(lines[1].strip()) or not 0 < float(lines[1]) < math.inf:
        raise InputError(file, f"the rate is {lines[1]!r}, not a positive number", RESTORE, 2)
    return Signal(parse_samples(lines[2:], file, first_line=3), float(lines[1]), start_s)


def _moment(text: str, file: File, line: int) -> float:
    """Empatica writes Unix seconds; some publishers rewrite them as a date and time in UTC."""
    if NUMBER.fullmatch(text.strip()) and math.isfinite(float(text)):
        return float(text)
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError as error:
        raise InputError(file, f"{text!r} is neither Unix seconds nor a date and time", RESTORE, line) from error
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
