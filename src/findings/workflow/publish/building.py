"""Building the site from the ledger, or a preview from the working papers."""

from collections.abc import Callable
from pathlib import Path

from findings.base.deferred import dataclass
from findings.base.files import real
from findings.base.problems import Problem, Problems, refusal
from findings.base.progress import Progress
from findings.ledger.log import hashes_in
from findings.ledger.writer import exclusive
from findings.record.words import counted
from findings.workflow.publish.assembly import Files, assembling
from findings.workflow.publish.site_folder import SiteFolder
from findings.workspace.folder import Where, Workspace


@dataclass
class BuildReport:
    folder: Path
    findings: list[str]
    files_changed: int
    problems: list[Problem]
    """Errors only in a preview, which is written all the same."""
    made_from: list[str]
    """The working files behind a preview."""


def build(
    *,
    drafts: bool = False,
    out: Where = None,
    progress: Progress = lambda done, total: None,
    on_files: Callable[[Files], None] = lambda files: None,
    workspace: Where = None,
) -> BuildReport:
    """Verify the ledger and write the site. With `drafts`, preview the working papers instead.

    `on_files` sees new pages as soon as they are made, before their PDFs are and before anything is written.
    """
    place, problems = Workspace(workspace), Problems()
    made_from: list[str] = []
    path = real(Path(out)) if out else place.scratch / "preview" if drafts else place.root / "site"
    shown = str(out or path.relative_to(place.root))
    if any(path.is_relative_to(place.root / own) for own in ("ledger", "studies", "templates")):
        raise refusal(shown, "the site cannot be written among the workspace's own files", "Choose another --out.")
    if drafts and (real(path).is_relative_to(real(place.root / "site")) or (path / "ledger").exists()):
        raise refusal(shown, "drafts would be published with this site", "Leave out --out, or choose another folder.")
    if not drafts:
        _require_every_published_entry(place, path, shown)
    with exclusive(place.scratch / "build.lock"):
        # Staged files are renamed into place, which works only within one file system.
        staging = place.scratch / "staging" if path.is_relative_to(place.root) else path / ".findings-staging"
        with SiteFolder(path, shown, staging, place.snapshot.cache) as folder:
            with assembling(place, folder, on_files) as assembly:
                if drafts:
                    from findings.workflow.publish.preview import add_drafts

                    numbers = add_drafts(assembly, problems, progress, made_from)
                else:
                    from findings.workflow.publish.site import add_findings

                    numbers = add_findings(assembly, problems, progress)
                assembly.common_parts(numbers)
            return BuildReport(path, numbers, folder.publish(), list(problems), made_from)


def _require_every_published_entry(place: Workspace, site: Path, shown: str) -> None:
    """Building from an older ledger would erase corrections, and perhaps the last copy of them."""
    file = site / "ledger" / "log.txt"
    published = file.read_bytes() if file.is_file() else b""
    if place.ledger.log.data.startswith(published):
        return
    # A merge may have moved lines, but it drops none.
    if lacking := set(hashes_in(published)) - set(place.ledger.hashes()):
        hint = (
            f"If ledger/ is old or lost, restore it from git, or copy {shown}/ledger/ over it. "
            "If this is another branch, build elsewhere with --out."
        )
        raise refusal(shown, f"the site holds {counted(len(lacking), 'entry', 'entries')} that the ledger lacks", hint)
