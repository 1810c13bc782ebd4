"""A preview on loopback that rebuilds and reloads when a file is saved."""

import html
import mimetypes
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from findings.base.files import SETTINGS_FILE, real
from findings.base.problems import FindingsError, Problem, refusal
from findings.workflow.publish.assembly import Files
from findings.workflow.publish.building import build
from findings.workspace.folder import Where, Workspace

_WATCHED = ("studies", "templates", "fonts", "ledger")
_WAIT_SECONDS = 20
_FAILURE = '<!doctype html><meta charset="utf-8"><title>Error</title><pre>{}</pre>'
# Each page asks whether it is still the newest, and the answer is held back until it is not.
_RELOAD = """<script>(async () => {{ for (;;) try {{
  if (await (await fetch("/.edition?{edition}")).text() !== "{edition}") return location.reload();
}} catch {{ await new Promise((again) => setTimeout(again, 1000)); }} }})()</script>"""


class _Preview:
    def __init__(self, root: Path, folder: Path) -> None:
        self.root = root
        self.folder = folder
        self.early: Files = {}
        """Pages that are made but not yet written, so that a reader need not wait for their PDFs."""
        self.failure = ""
        self.made_from: list[str] = []
        self.edition = 0
        self.changed = threading.Condition()

    def announce(self, files: Files) -> None:
        self.early |= files
        if any(name.endswith(".html") for name in files):
            self._next_edition()

    def _next_edition(self) -> None:
        with self.changed:
            self.edition += 1
            self.changed.notify_all()

    def rebuild(self) -> list[Problem]:
        failed_before = self.failure
        try:
            report = build(drafts=True, on_files=self.announce, workspace=self.root)
            problems, self.made_from, self.failure = report.problems, report.made_from, ""
        except FindingsError as error:
            problems, self.failure = list(error.problems), str(error)
        except OSError as error:
            # A file can vanish in the middle of an editor's save; the rest of that save builds again.
            problems = [Problem(str(error.filename), None, str(error.strerror))]
        self.early = {}
        if self.failure != failed_before:
            self._next_edition()
        return problems

    def stamps(self) -> dict[str, int]:
        """When each file outside the watched folders, such as a tracked manuscript, was last saved."""
        found = {}
        for path in (path for path in self.made_from if path.partition("/")[0] not in _WATCHED):
            found[path] = 0
            with suppress(OSError):
                found[path] = (self.root / path).stat().st_mtime_ns
        return found

    def content(self, name: str) -> bytes | None:
        edition, file, is_page = self.edition, self.folder / name, name.endswith(".html")
        data = self.early.get(name)
        if is_page and self.failure:
            data = _FAILURE.format(html.escape(self.failure)).encode()
        elif data is None and "\0" not in name and real(file).is_relative_to(real(self.folder)):
            with suppress(OSError):
                data = file.read_bytes()
        return data + _RELOAD.format(edition=edition).encode() if data and is_page else data


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: _Preview, *arguments: Any) -> None:
        self.preview = preview
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_GET(self) -> None:
        url, preview = urlsplit(self.path), self.preview
        # Drafts are private, and a web page elsewhere could point a name of its own at this address.
        if self.headers.get("Host", "").rpartition(":")[0] not in ("localhost", "127.0.0.1"):
            return self.send_error(403)
        name = unquote(url.path + "index.html" * url.path.endswith("/")).lstrip("/")
        if name == ".edition":
            with preview.changed:
                preview.changed.wait_for(lambda: str(preview.edition) != url.query, _WAIT_SECONDS)
        if (data := str(preview.edition).encode() if name == ".edition" else preview.content(name)) is None:
            return self.send_error(404)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Cache-Control", "max-age=600" if name.endswith(".woff2") else "no-store")
        self.end_headers()
        self.wfile.write(data)
        return None

    def log_message(self, *_: Any) -> None:
        pass


def _saves(root: Path, stamps: Callable[[], dict[str, int]], stop: threading.Event) -> Iterator[None]:
    """Yields once at the start, and then after each change."""
    from watchfiles import watch

    def outline() -> tuple[list[Path], bytes]:
        with suppress(OSError):
            return [root / name for name in _WATCHED if (root / name).is_dir()], (root / SETTINGS_FILE).read_bytes()
        return [root], b""

    seen: dict[str, int] = {}
    # Only these folders are watched, since a workspace may also hold data and environments of any size.
    while not stop.is_set():
        known = outline()
        changes = watch(
            *known[0] or [root], step=5, debounce=200, rust_timeout=200, yield_on_timeout=True, stop_event=stop
        )
        for count, changed in enumerate(changes):
            if outline() != known:
                break
            now = stamps()
            if changed or not count or any(seen.get(path, stamp) != stamp for path, stamp in now.items()):
                yield
                now = stamps() | now
            seen = now


def serve(
    port: int = 8000,
    *,
    on_start: Callable[[str], None] = print,
    on_build: Callable[[list[Problem]], None] = lambda problems: None,
    stop: threading.Event | None = None,
    workspace: Where = None,
) -> None:
    """Serve the drafts until interrupted, or until `stop` is set. `on_start` is given the address."""
    place = Workspace(workspace)
    preview = _Preview(place.root, place.scratch / "preview")
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, preview))
    except OSError as error:
        raise refusal(f"port {port}", str(error.strerror).lower(), "Choose another with --port.") from None
    with server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            for count, _ in enumerate(_saves(place.root, preview.stamps, stop or threading.Event())):
                on_build(preview.rebuild())
                if not count:
                    on_start(f"http://127.0.0.1:{server.server_port}/")
        finally:
            server.shutdown()
