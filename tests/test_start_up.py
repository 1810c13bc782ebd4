"""A command imports only what its work needs, since imports are most of a short command's time."""

import dataclasses
import subprocess
import sys

import pytest

import findings
from findings.base import deferred

LISTING = """
import sys
from findings.cli import main
main(sys.argv[1:], standalone_mode=False)
print(*sys.modules)
"""


def imported_by(folder, *words):
    done = subprocess.run([sys.executable, "-c", LISTING, *words], cwd=folder, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("words", [["check"], ["build", "--drafts"]], ids=" ".join)
def test_a_command_imports_no_more_than_its_work_needs(tmp_path, words):
    folder = findings.init(tmp_path / "lab", example=True)
    findings.adopt("F1", "times", "data/times.csv", workspace=folder)
    first = imported_by(folder, *words)
    assert "markdown_it" in first
    assert not first & {"pydantic", "numpy", "matplotlib", "fontTools"}
    assert not imported_by(folder, *words) & {"findings.record.nodes", "markdown_it", "pydantic_core", "yaml", "jinja2"}


@pytest.mark.parametrize("decorator", [dataclasses.dataclass, deferred.dataclass], ids=["standard", "deferred"])
def test_a_deferred_dataclass_does_what_a_standard_one_does(decorator):
    @decorator
    class Parent:
        name: str
        items: list = dataclasses.field(default_factory=list)
        note: str = dataclasses.field(default="", compare=False, repr=False)

        def __post_init__(self):
            self.name = self.name.upper()

    @decorator
    class Child(Parent):
        size: int = 0

        def __repr__(self):
            return "its own"

    child, parent = Child("a", size=2), Parent("a")
    assert vars(child) == {"name": "A", "items": [], "note": "", "size": 2}
    assert child.items is not parent.items
    assert Child("a") != parent == Parent("A", note="other") != Parent("b")
    assert dataclasses.replace(child, size=3) != child
    assert repr([child, parent]).startswith("[its own, ")
    assert repr(parent).endswith(".Parent(name='A', items=[])")
    with pytest.raises(TypeError):
        hash(parent)
    with pytest.raises(TypeError, match="'name'"):
        Parent()
