import shutil

import ordinary
import pytest
import samples
from browsing import serving
from filelock import FileLock
from lab import Lab
from playwright.sync_api import Error, sync_playwright


@pytest.fixture(scope="session")
def labs(tmp_path_factory, _isolated, worker_id):
    """The folder of the workspaces that all workers share, and that no test may change."""
    own = tmp_path_factory.getbasetemp()
    (folder := (own if worker_id == "master" else own.parent) / "labs").mkdir(exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def shared_lab(labs):
    """Fills a workspace, unless another worker has."""

    def make(name, fill):
        with FileLock(labs / f"{name}.lock"):
            if not (done := labs / f"{name}.done").exists():
                shutil.rmtree(labs / name, ignore_errors=True)
                fill(Lab.make(labs / name))
                done.touch()
        return Lab(labs / name)

    return make


@pytest.fixture(scope="session")
def showcase(shared_lab):
    return shared_lab("showcase", samples.fill_showcase)


@pytest.fixture(scope="session")
def hostile(shared_lab):
    return shared_lab("hostile", samples.fill_hostile)


@pytest.fixture(scope="session")
def f320(shared_lab):
    return shared_lab("f320", samples.fill_f320)


@pytest.fixture(scope="session")
def served(labs, showcase, hostile, f320):
    """The address of the workspaces' folder, so that each site is under a sub-path."""
    with serving(labs) as address:
        yield address


@pytest.fixture(scope="session")
def forty(shared_lab):
    """Forty findings of ordinary prose; `ordinary` says what is where."""
    return shared_lab("forty", ordinary.fill_forty)


@pytest.fixture(scope="session")
def forty_url(forty):
    with serving(forty.root) as address:
        yield f"{address}/site"


@pytest.fixture(scope="module")
def chromium():
    # The shell opens a page in half the time that the whole browser takes.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error:
            pytest.skip("needs Chromium: put it on PATH, or run `playwright install chromium`")
        yield browser
        browser.close()


@pytest.fixture
def visit(chromium):
    """Opens an address. A script's error or a dialog fails the test; `page.asked` lists the requests."""
    contexts, surprises = [], []

    def open_page(address, **options):
        contexts.append(chromium.new_context(**options))
        page = contexts[-1].new_page()
        page.asked = []
        page.set_default_timeout(10_000)
        page.on("request", lambda request: page.asked.append(request.url))
        page.on("pageerror", lambda error: surprises.append(error))
        page.on("dialog", lambda dialog: (surprises.append(dialog.message), dialog.dismiss()))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not surprises
