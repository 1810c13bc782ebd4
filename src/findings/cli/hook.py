"""The pre-commit hook. It starts at the top of a repository, whose workspaces may lie anywhere below."""

import os
import subprocess
import sys
from pathlib import Path

from findings.base.files import SETTINGS_FILE
from findings.cli.output import say
from findings.workspace.git import Repository


def check_workspaces(options: list[str]) -> int:
    repository = Repository.around(Path.cwd())
    listed = repository.run("ls-files", "-z", "--", f":(glob)**/{SETTINGS_FILE}") if repository else None
    folders = [Path(os.fsdecode(name)).parent for name in (listed or b"").split(b"\0") if name] or [Path()]
    # In a linked worktree git sets this for hooks, and it would make git take a subfolder for the top.
    environment = {name: value for name, value in os.environ.items() if name != "GIT_DIR"}
    statuses = []
    for folder in folders:
        if folder != Path():
            say(f"In {folder.as_posix()}/:")
        command = [sys.executable, "-P", "-m", "findings", "check", *options]
        statuses.append(subprocess.run(command, cwd=folder, env=environment, check=False).returncode)
    return int(any(statuses))


if __name__ == "__main__":
    sys.exit(check_workspaces(sys.argv[1:]))
