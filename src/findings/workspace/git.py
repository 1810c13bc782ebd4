"""What git knows about a workspace. Git is optional, and nothing here changes a repository."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from findings.ledger.entry import NUMBER_PATTERN

if TYPE_CHECKING:
    from findings.base.settings import Settings

LOG = "ledger/log.txt"


def top_of(folder: Path) -> Path | None:
    """Of the repository that a folder lies in."""
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)


@dataclass
class Repository:
    git: Any
    """GitPython's wrapper of the git command, run in the workspace's folder."""

    @classmethod
    def around(cls, root: Path) -> "Repository | None":
        if not top_of(root) or not shutil.which("git"):
            return None
        from git import Git

        repository = cls(Git(root))
        return repository if repository.ask("rev-parse", "--git-dir") else None

    def run(self, *arguments: str) -> bytes | None:
        status, output, _ = self.git.execute(
            ["git", "--no-optional-locks", "--no-replace-objects", *arguments],
            with_exceptions=False,
            with_extended_output=True,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
        return None if status else output

    def ask(self, *arguments: str) -> str:
        return (self.run(*arguments) or b"").decode(errors="replace").strip()

    def commit(self, name: str) -> str:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def file(self, commit: str, path: str) -> bytes:
        return self.run("cat-file", "blob", f"{commit}:./{path}") or b""

    def files(self, commit: str, folder: str) -> list[str]:
        return [name for name in self.ask("ls-tree", "-rz", "--name-only", commit, folder).split("\0") if name]

    def ignored(self, *patterns: str) -> list[str]:
        listed = self.ask("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *patterns)
        return [name for name in listed.split("\0") if name]

    def is_clean(self) -> bool:
        """Apart from the ledger, which every run changes."""
        return not self.ask("status", "--porcelain", "--", ".", ":!ledger", ":!.findings")

    def branch(self) -> str:
        return self.ask("symbolic-ref", "--quiet", "--short", "HEAD")

    def tips(self) -> list[str]:
        """The head of every branch, here or on a remote, newest first."""
        listed = self.ask(
            "for-each-ref", "--sort=-committerdate", "--format=%(objectname)", "refs/heads", "refs/remotes"
        )
        return list(dict.fromkeys(listed.split()))

    def publishing_branch(self, settings: "Settings") -> str:
        """As the settings name it, or else the repository's default. `main` where that cannot be told."""
        if "branch" in settings.model_fields_set:
            return settings.branch
        listed = self.ask("for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes/origin").split()
        names = {re.sub("^refs/(heads|remotes/origin)/", "", name) for name in listed} - {"HEAD"} or {self.branch()}
        remote = self.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD").removeprefix("refs/remotes/origin/")
        likely = [
            settings.branch,
            remote,
            "master",
            self.ask("config", "init.defaultBranch"),
            *[*names][: len(names) == 1],
        ]
        return next((name for name in likely if name and name in names), settings.branch)

    def is_on(self, branch: str) -> bool:
        """With no branch checked out, as in CI, whether HEAD is one of that branch's commits."""
        if current := self.branch():
            return current == branch
        tips = self.publishing_tips(branch)
        return not self.tips() or any(self.run("merge-base", "--is-ancestor", "HEAD", tip) is not None for tip in tips)

    def publishing_tips(self, branch: str) -> list[str]:
        """What has been pushed comes before what is only local."""
        tips = [self.commit(f"refs/remotes/origin/{branch}"), self.commit(f"refs/heads/{branch}")]
        return [tip for tip in dict.fromkeys(tips) if tip]

    def numbers_on_branches(self) -> set[str]:
        names = (
            name for tip in self.tips() for name in self.ask("ls-tree", "--name-only", tip, "studies/").split("\n")
        )
        return {name[8:] for name in names if re.fullmatch(f"studies/{NUMBER_PATTERN}", name)}

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def log_commits(self, *tips: str) -> dict[str, list[str]]:
        """The commits that changed the log, newest first, each with its parents among them."""
        listed = self.ask("rev-list", "--full-history", "--parents", "--topo-order", *tips, "--", LOG)
        return {commit: parents for commit, *parents in map(str.split, listed.splitlines())}
