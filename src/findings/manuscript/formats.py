"""Which reader and which writer a manuscript needs. Each is imported only when a file of its format is met."""

from importlib import import_module
from pathlib import PurePosixPath
from types import ModuleType

from findings.base.problems import refusal
from findings.base.snapshot import Snapshot
from findings.manuscript.model import Manuscript

_PACKAGES = {
    ".tex": "latex",
    ".docx": "word",
    ".md": "quarto",
    ".markdown": "quarto",
    ".qmd": "quarto",
    ".rmd": "quarto",
}


def is_manuscript(path: str) -> bool:
    return PurePosixPath(path).suffix.lower() in _PACKAGES


def _module(path: str, name: str) -> ModuleType:
    if not is_manuscript(path):
        hint = "Give the source of the paper first: a .tex, .docx, .md, .qmd or .Rmd file."
        raise refusal(path, "a manuscript cannot be read from this kind of file", hint, code="unreadable-file")
    return import_module(f"findings.manuscript.{_PACKAGES[PurePosixPath(path).suffix.lower()]}.{name}")


def read_manuscript(snapshot: Snapshot, path: str) -> Manuscript:
    manuscript: Manuscript = _module(path, "reader").read(snapshot, path)
    return manuscript


def writing_for(path: str) -> ModuleType:
    """The module that changes numbers in a manuscript of this format."""
    return _module(path, "writing")
