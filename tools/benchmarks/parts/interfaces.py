"""What the commands do not show: the Python API in a warm process, and the pages in a browser."""

import shutil
import statistics
import time
from collections.abc import Callable
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

from playwright.sync_api import Page, sync_playwright

import findings
from benchmarks.experiments import write_experiment
from benchmarks.papers import corpus
from benchmarks.timing import Step, editing, installed, removing, report

BROWSER = "chromium-headless-shell"


def run(root: Path) -> None:
    folder = corpus(root, "findings_charts")
    paper = write_experiment(root / "audited", "long tables", ".md", 10)
    for number in range(1, 11):
        findings.file(f"F{number}", workspace=folder)
    check, build = partial(findings.check, workspace=folder), partial(findings.build, workspace=folder)
    _timed("API: check ten papers, no cache", check, removing(folder, ".findings"))
    _timed("API: build them, cold", build, removing(folder, ".findings", "site"))
    _timed("API: build them, nothing changed", build)
    _timed("API: verify them", partial(findings.verify, folder))
    _timed("API: check them, one edited", check, editing(folder / "studies/F3/paper.md"))
    audit = partial(findings.audit, paper, paper.parent / "results", html=root / "audit.html")
    _timed("API: audit 1,000 numbers, with the page", audit)
    if installed(BROWSER):
        with (
            ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=root)) as server,
            sync_playwright() as play,
        ):
            Thread(target=server.serve_forever, daemon=True).start()
            page = play.chromium.launch(executable_path=shutil.which(BROWSER)).new_page()
            _pages(page, top := f"http://127.0.0.1:{server.server_port}", f"{top}/{folder.relative_to(root)}/site")
            server.shutdown()


def _pages(page: Page, top: str, site: str) -> None:
    def trace() -> None:
        page.locator(".num").last.click()
        page.get_by_role("dialog").wait_for()

    def search() -> None:
        page.goto(f"{site}/search.html?q=F3")
        page.wait_for_selector("#found li")

    finding, leave = partial(page.goto, f"{site}/F1/index.html"), partial(page.goto, "about:blank")
    _timed("browser: open a finding", finding, leave)
    _timed("browser: trace one of its numbers", trace, finding)
    _timed("browser: open the search page and search", search, leave)
    _timed("browser: open the audit of 1,000 numbers", partial(page.goto, f"{top}/audit.html"), leave)


def _timed(label: str, step: Callable[[], object], before: Step = lambda: None) -> None:
    seconds = []
    for _ in range(3):
        before()
        began = time.perf_counter()
        step()
        seconds.append(time.perf_counter() - began)
    report(label, statistics.median(seconds))


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass
