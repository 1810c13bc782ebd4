"""The server on loopback: its requests, and the watch on the workspace that rebuilds the preview."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from findings.base.files import SETTINGS_FILE
from findings.base.problems import Problem, refusal
from findings.server.preview import WATCHED, Preview
from findings.server.replies import Reply
from findings.server.review import PREFIX, ReviewDesk
from findings.workspace.folder import Where, Workspace

_PAUSE_SECONDS = 5


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, preview: Preview, desk: ReviewDesk, *arguments: Any) -> None:
        self.preview = preview
        self.desk = desk
        with suppress(ConnectionError):
            super().__init__(*arguments)

    def do_GET(self) -> None:
        self._serve(self._get)

    def do_HEAD(self) -> None:
        self._serve(self._get)

    def do_POST(self) -> None:
        self._serve(self._post)

    def _get(self, name: str, query: str) -> Reply:
        if name.startswith(PREFIX):
            return self.desk.get(name.removeprefix(PREFIX), query, self.headers) or self.preview.not_found()
        return self.preview.get(name, query)

    def _post(self, name: str, query: str) -> Reply:
        if not name.startswith(PREFIX):
            return Reply(404)
        return self.desk.post(name.removeprefix(PREFIX), query, self.headers, self.rfile)

    def _serve(self, answer: Callable[[str, str], Reply]) -> None:
        url, host = urlsplit(self.path), self.headers.get("Host", "").partition(":")[0]
        top = self.preview.top
        # Drafts are private. A web page elsewhere could point a name of its own at this address, and every user of
        # this machine can reach it.
        is_known = secrets.compare_digest(f"{url.path}/"[: len(top)].encode(), top.encode())
        if host not in ("localhost", "127.0.0.1"):
            reply = Reply(403)
        elif not is_known:
            reply = Reply(403, b"Open the address that `findings serve` printed. It is new each time that it starts.")
        elif url.path.startswith(top):
            reply = answer(unquote(url.path.removeprefix(top)).lstrip("/"), url.query)
        else:
            reply = Reply(302, headers={"Location": top})
        self.send_response(reply.status)
        for header in reply.all_headers.items():
            self.send_header(*header)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body)

    def log_message(self, *_: Any) -> None:
        pass


def _await_a_pause(preview: Preview, desk: ReviewDesk, stop: threading.Event) -> None:
    """A build would slow the next choice, so during a review it waits until someone asks for a page."""
    while time.monotonic() - desk.last_choice < _PAUSE_SECONDS and preview.last_visit < desk.last_choice:
        if stop.wait(0.1):
            return


def _saves(root: Path, stamps: Callable[[], dict[str, int]], stop: threading.Event) -> Iterator[None]:
    """Yields once at the start, and then after each change."""
    from watchfiles import watch

    def outline() -> tuple[list[Path], bytes]:
        with suppress(OSError):
            return [root / name for name in WATCHED if (root / name).is_dir()], (root / SETTINGS_FILE).read_bytes()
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
    """Serve the drafts and their reviews until interrupted, or until `stop` is set. `on_start` is given the address."""
    place = Workspace(workspace)
    preview = Preview(place.root, place.scratch / "preview", f"/{secrets.token_hex(16)}/")
    desk, stop = ReviewDesk(place.root), stop or threading.Event()
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Handler, preview, desk))
    except OSError as error:
        raise refusal(f"port {port}", str(error.strerror).lower(), "Choose another with --port.") from None
    with server, closing(desk):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            for count, _ in enumerate(_saves(place.root, preview.stamps, stop)):
                _await_a_pause(preview, desk, stop)
                on_build(preview.rebuild())
                if not count:
                    on_start(f"http://127.0.0.1:{server.server_port}{preview.top}")
        finally:
            server.shutdown()
