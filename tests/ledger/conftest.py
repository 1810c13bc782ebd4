import pytest
from lab import Lab
from scenarios import add_study


@pytest.fixture(autouse=True)
def _own_keys(tmp_path, monkeypatch):
    """Copies of one workspace share its origin, so each test needs its own memory of what was signed."""
    monkeypatch.setenv("FINDINGS_CONFIG", str(tmp_path / "config"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CI", raising=False)


@pytest.fixture(scope="session")
def _small(tmp_path_factory, _isolated):
    lab = Lab.make(tmp_path_factory.mktemp("small") / "lab")
    add_study(lab)
    lab.ok("file", "F1")
    return lab


@pytest.fixture
def filed(_small, tmp_path):
    """A short paper, filed as F1, and no site."""
    return _small.copy(tmp_path / "filed")
