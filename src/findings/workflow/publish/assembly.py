"""Making a site's parts, each only when what it is made from has changed."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import field
from functools import partial
from typing import TYPE_CHECKING, Any

from findings.base.deferred import dataclass
from findings.base.files import SETTINGS_FILE
from findings.base.problems import MistakeError, refusal
from findings.render.search import index_batches, search_index
from findings.workflow.publish.site_folder import SiteFolder
from findings.workspace.folder import Workspace

if TYPE_CHECKING:
    from findings.archive.dossier import Dossier
    from findings.render.figures import Fetch, Figures

Files = dict[str, bytes]

_THREADS = min(os.cpu_count() or 1, 8)


@dataclass
class Part:
    files: Callable[[], Files] = dict
    slow: Callable[[], Files] = dict
    """Work outside Python, which goes on in a thread while the other files are made."""
    extra: Any = None
    """Anything in JSON, remembered with the part."""


@dataclass
class Assembly:
    workspace: Workspace
    folder: SiteFolder
    threads: ThreadPoolExecutor
    on_files: Callable[[Files], None]
    _pending: deque[tuple[Callable[[object], None], dict[str, Any], Future[Files]]] = field(default_factory=deque)

    def part(self, name: str, make: Callable[..., Part], *arguments: object) -> Any:
        """Put `make(workspace, *arguments)` in the site, and return its `extra`. The arguments are plain values."""
        snapshot, slot = self.workspace.snapshot, f"part {self.folder.path} {name}"
        known = snapshot.recall(slot, arguments)
        if known and self.folder.keep(known["files"]):
            return known["extra"]
        with snapshot.recording() as reads:
            part = make(self.workspace, *arguments)
            future = self.threads.submit(part.slow)
            self.on_files(files := part.files())
        known = {"files": self.folder.add(files), "extra": part.extra}
        self._pending.append((partial(snapshot.keep, slot, arguments, reads), known, future))
        self.settle(leave=4 * _THREADS)
        return part.extra

    def settle(self, leave: int = 0) -> None:
        while len(self._pending) > leave:
            keep, known, future = self._pending.popleft()
            known["files"] |= self.folder.add(future.result())
            keep(known)

    def common_parts(self, numbers: list[str]) -> None:
        self.part("assets", _assets)
        for name, batch in index_batches(numbers).items():
            pages = {f"{number}/index.html": self.folder.files[f"{number}/index.html"] for number in batch}
            self.part(name, self._search_index, name, pages)

    def _search_index(self, _: Workspace, name: str, pages: dict[str, str]) -> Part:
        return Part(slow=lambda: search_index(name, ((page, self.folder.read(page)) for page in pages)))


def _assets(place: Workspace) -> Part:
    from findings.evidence.images import without_metadata

    files = {name: place.theme.read(name) for name in place.theme.assets()}
    try:
        if logo := place.settings.logo:
            files[place.settings.logo_asset] = without_metadata(place.snapshot.read(logo), logo)
    except MistakeError as mistake:
        raise refusal(SETTINGS_FILE, mistake.message, "Copy the logo into the workspace.") from None
    return Part(lambda: files)


@contextmanager
def assembling(workspace: Workspace, folder: SiteFolder, on_files: Callable[[Files], None]) -> Iterator[Assembly]:
    threads, interval = ThreadPoolExecutor(_THREADS), sys.getswitchinterval()
    # After each file that it writes, a thread waits this long for its turn, and meanwhile its core stands idle.
    sys.setswitchinterval(min(interval, 0.0002))
    try:
        yield (assembly := Assembly(workspace, folder, threads, on_files))
        assembly.settle()
    finally:
        threads.shutdown(cancel_futures=True)
        sys.setswitchinterval(interval)


def current_part(workspace: Workspace, dossier: "Dossier", fetch: "Fetch", figures: "Figures") -> Part:
    """A finding's own folder: its page, its PDF, and what those link to."""
    from findings.archive.dossier import result_files
    from findings.render.pdf import typeset, typst_sources
    from findings.render.sections.folders import open_files

    ledger, theme, document, number = workspace.ledger, workspace.theme, dossier.document, dossier.number
    sources = typst_sources(dossier, figures, workspace.settings, theme, fetch)

    def pages() -> Files:
        from findings.render.page import finding_page, finding_record

        results = document.results
        stored = {file: results[name][0].sha256 for name, file in result_files(document).items()}
        stored |= document.plan_files
        files = {
            file: ledger.object(digest)
            for file, digest in stored.items()
            if digest not in ledger.withdrawn | dossier.closed
        }
        files |= {file: ledger.object(member.sha256) for file, member in open_files(dossier).items()}
        files |= figures.files | sources | {"record.json": finding_record(dossier)}
        files["index.html"] = finding_page(dossier, figures, workspace.settings, theme, archived=False)
        return {f"{number}/{name}": data for name, data in files.items()}

    def pdf() -> Files:
        try:
            made, receipt = typeset(dossier, sources, theme.fonts)
        except MistakeError as mistake:
            if dossier.problems:
                return {}  # The draft's page already shows what is wrong.
            raise refusal(f"studies/{number}/paper.md", mistake.message, mistake.hint) from None
        return {f"{number}/{number}.pdf": made, f"{number}/receipt.json": receipt}

    return Part(pages, pdf)
