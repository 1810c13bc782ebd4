"""Changing a text file of the author's, unless it has changed since it was read."""

import codecs
from dataclasses import dataclass
from pathlib import Path

from findings.base.files import decode, inside, real, replace
from findings.base.problems import FindingsError, refusal
from findings.workspace.folder import Study


@dataclass(frozen=True)
class FileEdit:
    file: Path
    shown: str
    before: bytes | None
    after: bytes | None
    """None for no file."""

    @classmethod
    def of(cls, study: Study, shown: str, was: str, text: str) -> "FileEdit":
        """From the text that was read to a new one, with the file's own line ends and byte-order mark."""
        root = study.workspace.root
        file = real(inside(root, root, shown))
        data = (before := _content(file)) or b""
        if decode(data, shown) != was:
            raise _changed(shown)
        text = text.replace("\n", "\r\n") if b"\r\n" in data else text
        return cls(file, shown, before, text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"))

    @property
    def reversed(self) -> "FileEdit":
        return FileEdit(self.file, self.shown, self.after, self.before)

    def require_unchanged(self) -> None:
        if _content(self.file) != self.before:
            raise _changed(self.shown)

    def write(self) -> None:
        if self.after is None:
            self.require_unchanged()
            self.file.unlink(missing_ok=True)
        else:
            replace(self.file, self.after, durable=True, last_check=self.require_unchanged)


def write_all(edits: list[FileEdit]) -> None:
    """Or none."""
    for at, edit in enumerate(edits):
        try:
            edit.write()
        except (FindingsError, OSError):
            for written in reversed(edits[:at]):
                written.reversed.write()
            raise


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _changed(shown: str) -> FindingsError:
    return refusal(shown, "the file was saved meanwhile, so it is left as it is")
