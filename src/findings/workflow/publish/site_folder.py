"""Writing a site's folder. Only files that its manifest lists are ever replaced or deleted.

New files are made in a staging folder and moved in once all are ready, so a failed build leaves the site as it was.
Before the first move, a journal names them, so that a build that is cut off can be repeated.
"""

import errno
import os
import shutil
from pathlib import Path

from findings.base.cache import Cache
from findings.base.files import real, replace, sha256, sha256_file
from findings.base.problems import refusal
from findings.workspace.manifest import MANIFEST, MANIFEST_LINE, MANIFEST_SIGNATURES

_JOURNAL = ".findings-journal"


def _listed(file: Path) -> dict[str, str]:
    lines = file.read_text("ascii", "replace").split("\n") if file.is_file() else []
    return {match[2]: match[1] for line in lines if (match := MANIFEST_LINE.fullmatch(line))}


def _lines(files: dict[str, str]) -> bytes:
    return "".join(f"{digest}  {path}\n" for path, digest in sorted(files.items())).encode()


def _move(source: Path, target: Path) -> None:
    try:
        source.replace(target)
    except OSError as error:
        # The site's folder may be a mount, or a link to another disk.
        if error.errno != errno.EXDEV:
            raise
        replace(target, source.read_bytes())


class SiteFolder:
    def __init__(self, path: Path, shown: str, staging: Path, cache: Cache) -> None:
        self.path = path
        self.shown = shown
        self.staging = staging
        self.cache = cache
        self.files: dict[str, str] = {}
        """The hash of every file of the new site."""
        self.staged: dict[str, Path] = {}
        self.owned = _listed(path / MANIFEST) | _listed(path / _JOURNAL)
        self._seen: dict[str, list[int | str]] = cache.get(f"site {path}", "") or {}
        self._changed = False
        others = [name for name in os.listdir(path) if name[0] != "." and name != "CNAME"] if path.is_dir() else []  # noqa: PTH208
        if path.is_file() or (others and not self.owned):
            hint = "Choose an empty folder with --out, or move those files."
            raise refusal(shown, "this holds files that findings did not write, and no manifest", hint)

    def __enter__(self) -> "SiteFolder":
        self.staging.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *_: object) -> None:
        shutil.rmtree(self.staging, ignore_errors=True)

    def _hash_on_disk(self, name: str, known: str | None = None) -> str | None:
        try:
            stat = os.lstat(f"{self.path}/{name}")
            state: list[int | str] = [stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns, stat.st_ino]
            if known or self._seen.get(name, [])[1:] != state:
                self._seen[name], self._changed = [known or sha256_file(self.path / name), *state], True
        except OSError:
            return None
        return str(self._seen[name][0])

    def keep(self, files: dict[str, str]) -> bool:
        """Keep these files if all of them are already there, with these hashes."""
        if is_there := all(self._hash_on_disk(name) == digest for name, digest in files.items()):
            self.files |= files
        return is_there

    def add(self, files: dict[str, bytes]) -> dict[str, str]:
        hashes = {name: sha256(data) for name, data in files.items()}
        for name, digest in hashes.items():
            if not MANIFEST_LINE.fullmatch(f"{digest}  {name}"):
                hint = "Rename it with ASCII letters, digits, dots, - and _."
                raise refusal(f"{self.shown}/{name}", "the site's manifest cannot list a file of this name", hint)
            if not self.keep({name: digest}):
                self.files[name], self.staged[name] = digest, self.staging / sha256(name.encode())
                self.staged[name].write_bytes(files[name])
        return hashes

    def read(self, name: str) -> bytes:
        return self.staged.get(name, self.path / name).read_bytes()

    def publish(self) -> int:
        """Move the new files in, delete those that are gone, and return how many changed."""
        gone = [name for name in self.owned if name not in self.files]
        top = real(self.path)
        for parent in {Path(name).parent for name in (*self.staged, *gone)}:
            if not real(self.path / parent).is_relative_to(top):
                raise refusal(f"{self.shown}/{parent}", "this is a link that leads out of the site", "Remove it.")
        for name in self.staged:
            if name not in self.owned and os.path.lexists(self.path / name):
                raise refusal(
                    f"{self.shown}/{name}", "the site needs this name, but findings did not write the file", "Move it."
                )
        manifest = _lines(self.files)
        if self.staged or gone or self._hash_on_disk(MANIFEST) != sha256(manifest):
            self._put(_JOURNAL, _lines(self.owned | self.files))
            self._move_in(gone)
            if self._hash_on_disk(MANIFEST) != sha256(manifest):
                (self.path / MANIFEST_SIGNATURES).unlink(missing_ok=True)
                self._put(MANIFEST, manifest)
                self._hash_on_disk(MANIFEST, sha256(manifest))
        (self.path / _JOURNAL).unlink(missing_ok=True)
        if self._changed:
            self.cache.put(f"site {self.path}", "", {name: self._seen[name] for name in (*self.files, MANIFEST)})
        return len(self.staged) + len(gone)

    def _put(self, name: str, data: bytes) -> None:
        """By way of the staging folder, so that a crash leaves no stray file in the site."""
        self.path.mkdir(parents=True, exist_ok=True)
        (self.staging / name).write_bytes(data)
        _move(self.staging / name, self.path / name)

    def _move_in(self, gone: list[str]) -> None:
        for parent in {(self.path / name).parent for name in self.staged}:
            parent.mkdir(parents=True, exist_ok=True)
        for name, staged in self.staged.items():
            _move(staged, self.path / name)
            self._hash_on_disk(name, self.files[name])
        for name in gone:
            (self.path / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                if (self.path / parent).is_dir() and not any((self.path / parent).iterdir()):
                    (self.path / parent).rmdir()
