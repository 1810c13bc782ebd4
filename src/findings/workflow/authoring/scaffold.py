"""Making a workspace, a study in it, or a copy of the example paper."""

import json
import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from findings.base.files import SETTINGS_FILE, as_text, real, replace
from findings.base.problems import Problem, Problems, refusal
from findings.workflow.authoring.github import add_audit_workflow, add_publishing_workflow
from findings.workspace.folder import Where, Workspace, as_number
from findings.workspace.numbering import next_number, taken_numbers

STARTER = Path(__file__).with_name("starter")

_GIT_FILES = {
    # Hashes are of exact bytes, so git must not convert line ends. Merging needs the log's lines, not LFS pointers.
    ".gitattributes": [
        "/ledger/** -text",
        "/studies/** -text",
        "/site/** -text",
        "/ledger/log.txt !filter !diff !merge",
        "/ledger/checkpoint !filter !diff !merge",
    ],
    ".gitignore": ["/.findings/", "/site/", "/exports/"],
}


def init(
    folder: Where = None,
    *,
    example: bool = False,
    github: bool = False,
    audit: Where = None,
    results: Sequence[str | Path] = (),
) -> Path:
    """Make a workspace, or add what an existing one lacks. Nothing that exists is overwritten.

    With a manuscript to `audit` against `results`, make no workspace but only GitHub's workflow for that.
    """
    root = Path(folder or ".")
    if audit and github and not example:
        return add_audit_workflow(root, Path(audit), results)
    if audit or results:
        hint = "Write `findings init --github --audit MANUSCRIPT --result PATH`."
        raise refusal(str(root), "--audit goes with --github and --result, and with nothing else", hint)
    (root / "studies").mkdir(parents=True, exist_ok=True)
    if not (root / SETTINGS_FILE).exists():
        replace(root / SETTINGS_FILE, (STARTER / SETTINGS_FILE).read_bytes())
    for name, lines in _GIT_FILES.items():
        written = (root / name).read_bytes() if (root / name).exists() else b""
        if missing := "".join(f"{line}\n" for line in lines if line.encode() not in written.splitlines()):
            replace(root / name, written + b"\n" * (written[-1:] not in b"\n") + missing.encode())
    workspace = Workspace(root)
    with workspace.writing():
        pass
    if github:
        add_publishing_workflow(workspace)
    if example:
        _add_example(workspace)
    return workspace.root


def example(folder: str | Path) -> Path:
    """Copy a made-up LaTeX paper and its results into a new or empty folder, and return the manuscript's path."""
    root = Path(folder)
    # Made-up results must never lie among real ones.
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise refusal(str(root), "this is not an empty folder", "Name a new one, as in `findings example demo`.")
    for name, data in _starter_files("manuscript").items():
        replace(root / name, data)
    return root / "paper" / "main.tex"


def _starter_files(name: str) -> dict[str, bytes]:
    paths = [path for path in (STARTER / name).rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {path.relative_to(STARTER / name).as_posix(): path.read_bytes() for path in paths}


def _add_example(workspace: Workspace) -> None:
    from findings.workflow.runs.locking import lock
    from findings.workflow.runs.running import run_plan

    files = _starter_files("example")
    if not shutil.which("python3"):
        files["plans/main.md"] = files["plans/main.md"].replace(b"python3", b"python")
    number = _create(workspace, None, files)
    lock(number, "main", workspace=workspace.root)
    run_plan(number, "main", workspace=workspace.root)


def new(
    title: str = "",
    *,
    number: str | None = None,
    draft: Where = None,
    track: Where = None,
    pdf: Where = None,
    results: Sequence[str | Path] = (),
    on_note: Callable[[Problem], None] = lambda note: None,
    workspace: Where = None,
) -> str:
    """Make a study and return its number. Each result is adopted.

    A Markdown `draft` becomes its paper. A manuscript to `track`, with its `pdf` if any, is checked where it lives.
    """
    from findings.workflow.runs.adopting import adopt, name_for, read_output

    place, title = Workspace(workspace), as_text(title, "the title")
    names = [name_for(Path(file)) for file in results]
    names = [
        name if names.count(name) == 1 else f"{name_for(real(Path(file)).parent)}_{name}"[-60:].lstrip("_0123456789")
        for name, file in zip(names, results, strict=True)
    ]
    for name, file in zip(names, results, strict=True):
        read_output(name, Path(file), str(file), str(file))
        if names.count(name) > 1:
            raise refusal(str(file), f"two results would be called {name}", "Add one later with `findings adopt`.")
    if (draft and track) or (pdf and not track):
        raise refusal("studies", "--track goes with --pdf, and not with --from", "Choose one way to start.")
    if track:
        files = {"paper.md": _tracking_paper(place, title, Path(track), Path(pdf) if pdf else None)}
    elif draft and Path(draft).suffix.lower() in (".tex", ".docx"):
        hint = f"Check it where it lives: `findings new --track {draft}`."
        raise refusal(str(draft), "only a Markdown draft can become a study's own paper", hint)
    elif draft:
        from findings.workflow.authoring.importing import bring_draft

        files = bring_draft(Path(draft), title)
    elif title.strip():
        paper = (STARTER / "paper.md").read_text("utf-8").replace("$title", json.dumps(title, ensure_ascii=False))
        files = {"paper.md": paper.encode()} | (
            {} if results else {"plans/main.md": (STARTER / "plan.md").read_bytes()}
        )
    else:
        raise refusal("studies", "a new study needs a title", 'Write `findings new "Its title"`.')
    number = _create(place, number and as_number(number), files)
    for name, file in zip(names, results, strict=True):
        for note in adopt(number, name, file, workspace=place.root).problems:
            on_note(note)
    return number


def _tracking_paper(place: Workspace, title: str, manuscript: Path, pdf: Path | None) -> bytes:
    from findings.manuscript.formats import read_manuscript

    def within(file: Path) -> str:
        if not real(file).is_relative_to(real(place.root)):
            hint = "Move it in, or run `findings init` in the folder that holds it."
            raise refusal(str(file), "this lies outside the workspace", hint)
        return as_text(real(file).relative_to(real(place.root)).as_posix(), str(file))

    def line(key: str, value: str) -> str:
        is_plain = re.fullmatch(r"[A-Za-z][\w./-]*\.[A-Za-z]+", value)
        return f"{key}: {value if is_plain else json.dumps(value, ensure_ascii=False)}\n"

    Problems(read_manuscript(place.snapshot, path := within(manuscript)).problems).stop_on_errors()
    lines = [line("title", title) if title.strip() else "", line("manuscript", path)]
    if pdf:
        lines.append(line("pdf", within(pdf)))
    else:
        lines += ["# To publish your own PDF with the finding:\n# ", line("pdf", f"{path.rpartition('.')[0]}.pdf")]
    return f"---\n{''.join(lines)}---\n".encode()


def _create(workspace: Workspace, number: str | None, files: dict[str, bytes]) -> str:
    with workspace.writing() as ledger:
        taken = taken_numbers(workspace, ledger)
        if number in taken:
            hint = f"Leave out --id to take the next free number, {next_number(taken)}."
            raise refusal(f"studies/{number}", f"the number {number} is taken, here or on another branch", hint)
        number = number or next_number(taken)
        for name, data in files.items():
            replace(workspace.root / "studies" / number / name, data)
        workspace.study(number).register()
    return number
