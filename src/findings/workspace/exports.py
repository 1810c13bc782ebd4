"""A folder of exported files. One that a co-author has since edited is never overwritten or deleted."""

from pathlib import Path

from findings.base.files import files_under, replace, sha256
from findings.base.problems import refusal

_LISTING = ".findings-export"


def write_exports(folder: Path, files: dict[str, bytes]) -> None:
    exported = _exported(folder)
    for name, data in files.items():
        if (folder / name).exists() and sha256((folder / name).read_bytes()) not in {*exported, sha256(data)}:
            raise refusal(str(folder / name), "this file was changed since it was exported", "Move it, or use --out.")
    replace(folder / _LISTING, "\n".join(sorted(exported | {sha256(data) for data in files.values()})).encode())
    for name, data in files.items():
        replace(folder / name, data)


def delete_exports(folder: Path) -> list[str]:
    exported = _exported(folder)
    names = [name for name in files_under(folder, ".") if sha256((folder / name).read_bytes()) in exported]
    for name in names:
        (folder / name).unlink()
    return names


def _exported(folder: Path) -> set[str]:
    return set((folder / _LISTING).read_text("ascii", "replace").split()) if (folder / _LISTING).is_file() else set()
