"""Workflows for GitHub Actions, which reads them only at the top of a repository."""

import json
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from findings.base.files import as_text, real, replace
from findings.base.problems import refusal
from findings.workspace.folder import Workspace
from findings.workspace.git import top_of

_DEFAULT_BRANCH = "format('refs/heads/{0}', github.event.repository.default_branch)"


def workflow_file(folder: Path, manuscript: str | Path | None = None) -> Path:
    """For the workspace in this folder, or else for the audit of a manuscript. Each has a file of its own."""
    top = _top(folder)
    subject = ["audit", _from_top(top, Path(manuscript))] if manuscript else ["findings", _from_top(top, folder)]
    name = re.sub(r"\W+", "-", " ".join(subject)).strip("-")
    return top / ".github" / "workflows" / f"{name}.yml"


def add_publishing_workflow(place: Workspace) -> None:
    folder, settings = _from_top(_top(place.root), place.root), place.settings
    named = "'refs/heads/{}'".format(settings.branch.replace("'", "''"))
    texts = {"FOLDER": folder, "SITE": Path(folder, "site").as_posix()}
    texts["REQUIREMENTS"] = folder if (place.root / "requirements.txt").is_file() else "."
    ref = named if settings.gives("branch") else _DEFAULT_BRANCH
    _write(workflow_file(place.root), "github.yml", ref, texts)


def add_audit_workflow(folder: Path, manuscript: str | Path, results: Sequence[str | Path]) -> Path:
    """Returns the top of the repository."""
    from findings.evidence.folders import files_of

    if not Path(manuscript).is_file():
        raise refusal(str(manuscript), "there is no such file", "Check the name and its letter case.")
    for result in results:
        files_of(Path(), str(result))
    top = _top(folder)
    paths = [_from_top(top, Path(given)) for given in (manuscript, *results)]
    command = shlex.join(["findings", "audit", "--github", *["--require-match"] * bool(results), "--", *paths])
    _write(workflow_file(folder, manuscript), "github-audit.yml", _DEFAULT_BRANCH, {"COMMAND": command})
    return top


def _top(folder: Path) -> Path:
    """A folder that is not in git yet is taken to become the top."""
    return top_of(real(folder)) or real(folder)


def _from_top(top: Path, path: Path) -> str:
    if not real(path).is_relative_to(top):
        raise refusal(str(path), "this lies outside the repository, so a workflow would not have it", "Move it in.")
    if "${{" in (relative := real(path).relative_to(top).as_posix()):
        raise refusal(str(path), "GitHub would run the part of this name that follows ${{", "Rename it.")
    return as_text(relative, str(path))


def _write(file: Path, starter: str, ref: str, texts: dict[str, str]) -> None:
    values = {name: json.dumps(text, ensure_ascii=False) for name, text in texts.items()} | {"REF": ref}
    if not file.exists():
        template = Path(__file__).with_name("starter").joinpath(starter).read_text("utf-8")
        replace(file, re.sub("@([A-Z]+)@", lambda match: values[match[1]], template).encode())
