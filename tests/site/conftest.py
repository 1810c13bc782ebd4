import shutil

import ordinary
import pytest
import samples
from browsing import serving
from lab import Lab
from playwright.sync_api import Error, sync_playwright


@pytest.fixture(scope="session")
def labs(tmp_path_factory, _isolated):
    """The folder of the shared workspaces, which no test may change."""
    return tmp_path_factory.mktemp("labs")


@pytest.fixture(scope="session")
def showcase(labs):
    samples.fill_showcase(lab := Lab.make(labs / "showcase"))
    return lab


@pytest.fixture(scope="session")
def hostile(labs):
    samples.fill_hostile(lab := Lab.make(labs / "hostile"))
    return lab


@pytest.fixture(scope="session")
def f320(labs):
    (lab := Lab.make(labs / "f320")).add_f320()
    lab.ok("file", "F320")
    lab.ok("build")
    return lab


@pytest.fixture(scope="session")
def served(labs, showcase, hostile, f320):
    """The address of the workspaces' folder, so that each site is under a sub-path."""
    with serving(labs) as address:
        yield address


@pytest.fixture(scope="session")
def forty(labs):
    """Forty findings of ordinary prose; `ordinary` says what is where."""
    ordinary.fill_forty(lab := Lab.make(labs / "forty"))
    return lab


@pytest.fixture(scope="session")
def forty_url(forty):
    with serving(forty.root) as address:
        yield f"{address}/site"


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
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
