"""What holds the code and its tests together, beyond import-linter."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

from lab import REPOSITORY

SOURCES = [path.read_text("utf-8") for path in (REPOSITORY / "src").rglob("*.py")]


def test_no_two_classes_share_a_name():
    names = Counter(name for source in SOURCES for name in re.findall(r"(?m)^class (\w+)", source))
    assert [name for name, count in names.items() if count > 1] == []


def test_a_skipped_test_fails_in_ci(tmp_path):
    for name in ("conftest.py", "lab.py"):
        shutil.copy(REPOSITORY / "tests" / name, tmp_path)
    (tmp_path / "test_it.py").write_text("from lab import needs_shared\n@needs_shared\ndef test_it(): pass\n")
    for ci, code, word in (("", 0, "1 skipped"), ("true", 1, "Skipped in CI")):
        done = subprocess.run(
            [sys.executable, "-m", "pytest"], cwd=tmp_path, env=os.environ | {"CI": ci}, capture_output=True, text=True
        )
        assert (done.returncode, word in done.stdout) == (code, True), done.stdout
