"""What git knows about a workspace. Git is optional, and nothing here changes a repository."""

import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from findings.base.deferred import dataclass
from findings.base.files import SETTINGS_FILE
from findings.ledger.entry import NUMBER_PATTERN

if TYPE_CHECKING:
    from subprocess import Popen

    from findings.base.settings import Settings

LOG = "ledger/log.txt"


def top_of(folder: Path) -> Path | None:
    """Of the repository that a folder lies in."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


def _program() -> str | None:
    """Never one in the current folder, which may be a stranger's and where Windows looks first."""
    name = "git.exe" if os.name == "nt" else "git"
    places = (Path(folder, name) for folder in os.get_exec_path())
    return next(filter(None, (shutil.which(place) for place in places if place.is_absolute())), None)


@dataclass
class Repository:
    program: str
    folder: Path
    """Where git is run."""

    @classmethod
    def around(cls, root: Path) -> "Repository | None":
        if not top_of(root) or not (program := _program()):
            return None
        repository = cls(program, root)
        return repository if repository.ask("rev-parse", "--git-dir") else None

    def _start(self, *arguments: str) -> "Popen[bytes]":
        from subprocess import DEVNULL, PIPE, Popen

        words = [self.program, "--no-optional-locks", "--no-replace-objects", *arguments]
        return Popen(words, cwd=self.folder, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)

    def run(self, *arguments: str) -> bytes | None:
        with self._start(*arguments) as git:
            output = git.communicate()[0]
        return None if git.returncode else output

    def ask(self, *arguments: str) -> str:
        return (self.run(*arguments) or b"").decode(errors="replace").strip()

    def commit(self, name: str) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def file(self, commit: str, path: str) -> bytes:
        return self.run("cat-file", "blob", f"{commit}:./{path}") or b""

    def contents(self, places: Iterable[tuple[str, str]]) -> Iterator[bytes]:
        """As `file`, for many commits and paths, with git started once."""
        with self._start("cat-file", "--batch") as git:
            assert git.stdin
            assert git.stdout
            for commit, path in places:
                if "\n" in path or git.poll() is not None:
                    yield self.file(commit, path)
                    continue
                with suppress(OSError):
                    os.write(git.stdin.fileno(), os.fsencode(f"{commit}:./{path}\n"))
                found = re.fullmatch(rb"[0-9a-f]+ (\w+) ([0-9]+)\n", git.stdout.readline())
                data = git.stdout.read(int(found[2]) + 1)[:-1] if found else b""
                yield data if found and found[1] == b"blob" else self.file(commit, path)

    def files(self, commit: str, folder: str) -> list[str]:
        return [name for name in self.ask("ls-tree", "-rz", "--name-only", commit, folder).split("\0") if name]

    def ignored(self, *patterns: str) -> list[str]:
        listed = self.ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *patterns)
        return [name for name in listed.split("\0") if name]

    def is_clean(self) -> bool:
        """Apart from the ledger, which every run changes."""
        return not self.ask("status", "--porcelain", "--", ".", ":!ledger", ":!.findings")

    def branch(self) -> str:
        return self.ask("symbolic-ref", "--quiet", "HEAD").removeprefix("refs/heads/")

    @cached_property
    def remote(self) -> str:
        names = self.ask("remote").split()
        return names[0] if len(names) == 1 else "origin"

    def tips(self) -> list[str]:
        """The head of every branch, here or on a remote, newest first."""
        listed = self.ask(
            "for-each-ref", "--sort=-committerdate", "--format=%(objectname)", "refs/heads", "refs/remotes"
        )
        return list(dict.fromkeys(listed.split()))

    def publishing_branch(self, settings: "Settings") -> str:
        """As the settings name it, or else the repository's default. `main` where that cannot be told."""
        if settings.gives("branch"):
            return settings.branch
        fetched = f"refs/remotes/{self.remote}/"
        listed = self.ask("for-each-ref", "--format=%(refname)", "refs/heads", fetched).split()
        names = {name.removeprefix("refs/heads/").removeprefix(fetched) for name in listed} - {"HEAD"}
        names = names or {self.branch()}
        theirs = self.ask("symbolic-ref", "--quiet", f"{fetched}HEAD").removeprefix(fetched)
        likely = [settings.branch, theirs, "master", self.ask("config", "init.defaultBranch")]
        if theirs not in ("", settings.branch) and self._has_a_host():
            likely.insert(0, theirs)
        if len(names) == 1 and names.isdisjoint(likely) and self._has_every_branch():
            likely += names
        return next((name for name in likely if name and name in names), settings.branch)

    def _has_a_host(self) -> bool:
        """The HEAD of a colleague's folder is no default branch, but only what they had checked out."""
        address = unquote(self.ask("config", f"remote.{self.remote}.url").removeprefix("file://"))
        place = Path(self.ask("rev-parse", "--show-toplevel"), address)
        return place.name != ".git" and not (place / ".git").exists()

    def _has_every_branch(self) -> bool:
        wanted = self.ask("config", "--get-all", f"remote.{self.remote}.fetch")
        return (not wanted or "*" in wanted) and not self.is_shallow()

    def is_on(self, branch: str) -> bool:
        """With no branch checked out, as in CI, whether HEAD is one of that branch's commits."""
        if current := self.branch():
            return current == branch
        tips = self.publishing_tips(branch)
        return not self.tips() or any(self.run("merge-base", "--is-ancestor", "HEAD", tip) is not None for tip in tips)

    def publishing_tips(self, branch: str) -> list[str]:
        """What has been pushed comes before what is only local."""
        tips = [self.commit(f"refs/remotes/{self.remote}/{branch}"), self.commit(f"refs/heads/{branch}")]
        return [tip for tip in dict.fromkeys(tips) if tip]

    def numbers_on_branches(self) -> set[str]:
        names = (
            name for tip in self.tips() for name in self.ask("ls-tree", "--name-only", tip, "studies/").split("\n")
        )
        return {name[8:] for name in names if re.fullmatch(f"studies/{NUMBER_PATTERN}", name)}

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def log_commits(self, *tips: str, log: str = LOG) -> dict[str, list[str]]:
        """The commits that changed the log, newest first, each with its parents among them."""
        listed = self.ask("rev-list", "--full-history", "--parents", "--topo-order", *tips, "--", f":(literal){log}")
        return {commit: parents for commit, *parents in map(str.split, listed.splitlines())}

    def former_log(self, before: str, after: str) -> str:
        """Where the log was, if the workspace moved between these commits. With no `after`, up to now."""
        options = ("-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=D")
        gone = self.ask("diff", *options, before, *filter(None, [after]), "--", f":(top,glob)**/{SETTINGS_FILE}")
        own = self.folder / "ledger/origin"
        for name in filter(None, gone.split("\0")):
            folder = self.ask("rev-parse", "--show-cdup") + name.removesuffix(SETTINGS_FILE)
            if own.is_file() and self.file(before, f"{folder}ledger/origin") == own.read_bytes():
                return folder + LOG
        return ""
