"""The preview's pages, which reload when they have been built again."""

import html
import mimetypes
import re
import threading
import time
from contextlib import suppress
from pathlib import Path

from findings.base.files import real
from findings.base.problems import FindingsError, Problem
from findings.ledger.entry import NUMBER_PATTERN
from findings.server.replies import Reply
from findings.server.review import PREFIX
from findings.workflow.publish.assembly import Files
from findings.workflow.publish.building import build

WATCHED = ("studies", "templates", "fonts", "ledger")
_WAIT_SECONDS = 20
_PLAIN_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>{0}</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main><h1>{0}</h1>{1}</main>"""
_NOT_FOUND = """<p>This page opens as soon as it exists. <a href="{}">See the working papers</a>.</p>
<script>setInterval(async () => {{
  if ((await fetch(location.href, {{ method: "HEAD" }}).catch(() => ({{}}))).ok) location.reload();
}}, 500)</script>"""
_TO_REVIEW = """<nav aria-label="Review" style="padding: .5rem 1rem; background: var(--wash); text-align: center">
<a class="button" style="display: inline-block" href="{}">Review the numbers</a></nav>"""
_OWN_PAGE = re.compile(rf"({NUMBER_PATTERN})/index\.html|[^/]+\.html")
_MARKUP = re.compile("html|xml")
# Each page asks whether it is still the newest, and the answer is held back until it is not.
_RELOAD = """<script>(async () => {{ for (;;) try {{
  if (await (await fetch("{top}.edition?{edition}")).text() !== "{edition}") return location.reload();
}} catch {{ await new Promise((again) => setTimeout(again, 1000)); }} }})()</script>"""


class Preview:
    def __init__(self, root: Path, folder: Path, top: str) -> None:
        self.root = root
        self.folder = folder
        self.top = top
        """The secret path under which all is served."""
        self.early: Files = {}
        """Pages that are made but not yet written, so that a reader need not wait for their PDFs."""
        self.failure = ""
        self.made_from: list[str] = []
        self.edition = time.time_ns()
        """No page that an earlier server sent has it."""
        self.last_visit = -float("inf")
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
        for path in (path for path in self.made_from if path.partition("/")[0] not in WATCHED):
            found[path] = 0
            with suppress(OSError):
                found[path] = (self.root / path).stat().st_mtime_ns
        return found

    def get(self, name: str, query: str) -> Reply:
        if name == ".edition":
            with self.changed:
                self.changed.wait_for(lambda: str(self.edition) != query, _WAIT_SECONDS)
            return Reply(200, str(self.edition).encode())
        if re.fullmatch(NUMBER_PATTERN, name):
            return Reply(302, headers={"Location": f"{self.top}{name}/"})
        name += "index.html" * (not name or name.endswith("/"))
        if page := _OWN_PAGE.fullmatch(name):
            return self._page(name, page[1])
        if (data := self._content(name)) is None:
            return self.not_found()
        # A result may be a page with scripts of its own, which must not act as the review page.
        is_markup = _MARKUP.search(mimetypes.guess_type(name)[0] or "")
        return Reply(200, data, name, {"Content-Security-Policy": "sandbox"} if is_markup else {})

    def not_found(self) -> Reply:
        return Reply(404, _PLAIN_PAGE.format("Not found", _NOT_FOUND.format(self.top)).encode(), "missing.html")

    def _page(self, name: str, number: str | None) -> Reply:
        edition, self.last_visit = self.edition, time.monotonic()
        if self.failure:
            data = _PLAIN_PAGE.format("Error", f"<pre>{html.escape(self.failure)}</pre>").encode()
        elif not (data := self._content(name) or b""):
            return self.not_found()
        elif number:
            data = data.replace(b"</header>", b"</header>" + _TO_REVIEW.format(self.top + PREFIX + number).encode(), 1)
        return Reply(200, data + _RELOAD.format(top=self.top, edition=edition).encode(), name)

    def _content(self, name: str) -> bytes | None:
        file, data = self.folder / name, self.early.get(name)
        if data is None and "\0" not in name and real(file).is_relative_to(real(self.folder)):
            with suppress(OSError):
                return file.read_bytes()
        return data
