"""Making a site's parts, each only when what it is made from has changed."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from findings.base.cache import fingerprint
from findings.base.files import SETTINGS_FILE, inside, read_limited
from findings.base.problems import MistakeError, refusal
from findings.ledger.store import Ledger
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
    _pending: deque[tuple[str, str, dict[str, Any], Future[Files]]] = field(default_factory=deque)

    def part(
        self, name: str, made_from: object, make: Callable[[], Part], is_fresh: Callable[[Any], bool] = lambda _: True
    ) -> Any:
        """Put a part in the site, and return its `extra`."""
        place, slot = self.workspace, f"part {self.folder.path} {name}"
        key = fingerprint(place.fingerprint, made_from)
        known = place.cache.get(slot, key)
        if known and is_fresh(known["extra"]) and self.folder.keep(known["files"]):
            return known["extra"]
        part = make()
        future = self.threads.submit(part.slow)
        self.on_files(files := part.files())
        self._pending.append((slot, key, {"files": self.folder.add(files), "extra": part.extra}, future))
        self.settle(leave=4 * _THREADS)
        return part.extra

    def settle(self, leave: int = 0) -> None:
        while len(self._pending) > leave:
            slot, key, known, future = self._pending.popleft()
            known["files"] |= self.folder.add(future.result())
            self.workspace.cache.put(slot, key, known)

    def common_parts(self, numbers: list[str]) -> None:
        place = self.workspace
        logo = self.part("logo's place", None, lambda: Part(extra=[place.settings.logo, place.settings.logo_asset]))
        if logo[0]:
            try:
                self.folder.add({logo[1]: read_limited(inside(place.root, place.root, logo[0]), logo[0])})
            except MistakeError as mistake:
                raise refusal(SETTINGS_FILE, mistake.message, "Copy the logo into the workspace.") from None
        self.part("assets", None, lambda: Part(lambda: {name: place.theme.read(name) for name in place.theme.assets()}))
        for name, batch in index_batches(numbers).items():
            pages = {f"{number}/index.html": self.folder.files[f"{number}/index.html"] for number in batch}
            self.part(name, pages, partial(Part, slow=partial(self._search_index, name, list(pages))))

    def _search_index(self, name: str, pages: list[str]) -> Files:
        return search_index(name, ((page, self.folder.read(page)) for page in pages))


@contextmanager
def assembling(workspace: Workspace, folder: SiteFolder, on_files: Callable[[Files], None]) -> Iterator[Assembly]:
    threads = ThreadPoolExecutor(_THREADS)
    try:
        yield (assembly := Assembly(workspace, folder, threads, on_files))
        assembly.settle()
    finally:
        threads.shutdown(cancel_futures=True)


def current_part(workspace: Workspace, ledger: Ledger, dossier: "Dossier", fetch: "Fetch", figures: "Figures") -> Part:
    """A finding's own folder: its page, its PDF, and what those link to."""
    from findings.render.page import finding_page, finding_record
    from findings.render.pdf import typeset, typst_sources
    from findings.render.sections.sources import result_files
    from findings.render.writers.typst import STYLE_FILE

    theme, document, number = workspace.theme, dossier.document, dossier.number
    sources = typst_sources(dossier, figures, workspace.settings, theme.read(STYLE_FILE), fetch)

    def pages() -> Files:
        stored = {file: document.results[name][0].sha256 for name, file in result_files(document).items()}
        stored |= document.plan_files
        files = {file: ledger.object(digest) for file, digest in stored.items() if digest not in ledger.withdrawn}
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
