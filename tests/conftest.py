import os
import sys
from pathlib import Path

import pytest
from hypothesis import settings
from lab import Lab

IN_CI = bool(os.environ.get("CI"))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def _isolated(tmp_path_factory):
    """Plans find this Python, and nothing reads or writes the user's own keys or git settings."""
    home = tmp_path_factory.mktemp("config")
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.org\n[init]\ndefaultBranch = main\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        patch.setenv("FINDINGS_CONFIG", str(home))
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.delenv("FINDINGS_SIGNING_KEY", raising=False)
        yield


@pytest.fixture
def lab(tmp_path):
    return Lab.make(tmp_path / "lab")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, with no workspace."""
    monkeypatch.chdir(tmp_path)
    return Lab(tmp_path)


@pytest.fixture(scope="session")
def _published(tmp_path_factory, _isolated):
    lab = Lab.make(tmp_path_factory.mktemp("published") / "lab")
    lab.add_example()
    lab.ok("file", "F1")
    lab.ok("build")
    return lab


@pytest.fixture
def published(_published, tmp_path):
    """A workspace of its own with the example filed as F1 and built."""
    return _published.copy(tmp_path / "published")


def _fail_in_ci(report):
    """CI has every program and file that a test can want, so a skip there would hide a test that no longer runs."""
    if report.skipped and IN_CI:
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_in_ci((yield))
