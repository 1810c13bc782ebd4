"""What git knows about a workspace. Git is optional, and nothing here changes a repository."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from findings.base.problems import Problems
from findings.ledger import log as logs
from findings.ledger.entry import NUMBER_PATTERN

LOG = "ledger/log.txt"


@dataclass
class Repository:
    git: Any
    """GitPython's wrapper of the git command, run in the workspace's folder."""

    @classmethod
    def around(cls, root: Path) -> "Repository | None":
        if not any((folder / ".git").exists() for folder in (root, *root.parents)) or not shutil.which("git"):
            return None
        from git import Git

        repository = cls(Git(root))
        return repository if repository.ask("rev-parse", "--git-dir") else None

    def run(self, *arguments: str) -> bytes | None:
        status, output, _ = self.git.execute(
            ["git", "--no-optional-locks", *arguments],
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

    def publishing_tips(self, branch: str) -> list[str]:
        """What has been pushed comes before what is only local."""
        tips = [self.commit(f"refs/remotes/origin/{branch}"), self.commit(f"refs/heads/{branch}")]
        return [tip for tip in dict.fromkeys(tips) if tip]

    def numbers_on_branches(self) -> set[str]:
        names = (
            name for tip in self.tips() for name in self.ask("ls-tree", "--name-only", tip, "studies/").split("\n")
        )
        return {name[8:] for name in names if re.fullmatch(f"studies/{NUMBER_PATTERN}", name)}

    def check_history(self, branch: str, today: list[str], problems: Problems) -> int:
        """Hold today's log to every one committed on the publishing branch, and count those.

        A branch that was merged in has its lines kept but moved, so the prefix rule follows one parent of a merge.
        """
        bases = [self.ask("merge-base", "HEAD", tip) for tip in self.publishing_tips(branch)] or [self.commit("HEAD")]
        kept, seen = set(today), set[str]()
        for base in filter(None, bases):
            listed = self.ask("rev-list", "--full-history", "--parents", "--topo-order", base, "--", LOG)
            parents = {line.split()[0]: line.split()[1:] for line in listed.splitlines()}
            is_prefix = {}
            for commit in parents:
                hashes = logs.hashes_in(data := self.file(commit, LOG))
                is_prefix[commit] = logs.has_conflict(data) or today[: len(hashes)] == hashes
                if lost := len(set(hashes) - kept):
                    _rewritten(
                        problems, f"commit {commit[:12]} holds {lost} of its lines that today's log lacks", commit
                    )
                    return 0
            step = next(iter(parents), None)
            while step and is_prefix[step]:
                step = next((parent for parent in parents[step] if is_prefix[parent]), next(iter(parents[step]), None))
            if step:
                _rewritten(problems, f"the log of commit {step[:12]} is not the start of today's", step)
            seen |= parents.keys()
        return len(seen)


def _rewritten(problems: Problems, what: str, commit: str) -> None:
    hint = f"See it with `git show {commit[:12]}:./{LOG}`. After a git merge, run `findings merge`."
    problems.error(LOG, f"history was rewritten: {what}", hint)
