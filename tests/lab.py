"""A workspace driven as a user drives one: through the commands."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from findings.cli import main
from findings.workflow.authoring.scaffold import STARTER

REPOSITORY = Path(__file__).parents[1]
SHARED = REPOSITORY.parent / "shared"
COMMAND = [sys.executable, "-m", "findings"]

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference material in ../shared")

# Copies its first argument to its second, so that a test decides what a run gives.
COPY_SCRIPT = "import shutil, sys\nshutil.copyfile(sys.argv[1], sys.argv[2])\n"


@dataclass
class Said:
    code: int
    out: str
    err: str

    def __contains__(self, text):
        return text in self.out + self.err

    def __repr__(self):
        return f"exit {self.code}\n{self.out}{self.err}"


class Lab:
    def __init__(self, root):
        self.root = root
        self.site = root / "site"

    @classmethod
    def make(cls, root):
        root.mkdir(parents=True)
        (lab := cls(root)).ok("init")
        return lab

    def copy(self, root):
        shutil.copytree(self.root, root, symlinks=True)
        return Lab(root)

    def __call__(self, *words):
        result = CliRunner().invoke(main, ["-C", str(self.root), *map(str, words)], catch_exceptions=False)
        return Said(result.exit_code, result.stdout, result.stderr)

    def ok(self, *words):
        said = self(*words)
        assert said.code == 0, said
        return said

    def refused(self, *words):
        said = self(*words)
        assert said.code == 1, said
        assert ": error: " in said, said
        return said

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path):
        return (self.root / path).read_text("utf-8")

    def edit(self, path, old, new):
        assert old in self.read(path)
        self.write(path, self.read(path).replace(old, new, 1))

    def files(self, folder):
        """Every file under a folder, by its path from there."""
        paths = sorted((self.root / folder).rglob("*"))
        return {path.relative_to(self.root / folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}

    def paper(self, body, front="", number="F1", title="A paper"):
        """With no front matter, the body starts on line 4."""
        self.write(f"studies/{number}/paper.md", f"---\ntitle: {title}\n{front}{front and chr(10)}---\n{body}\n")

    def study(self, result, body="Words.", front="", number="F1", title="A paper"):
        """A paper with an adopted result called `run`."""
        self.paper(body, front, number, title)
        self.ok("adopt", number, "run", self.write(f"studies/{number}/results/run.json", result))

    def plan(self, yaml, name="main", number="F1", output="run"):
        """A plan whose run gives whatever `run` is handed."""
        if not (self.root / f"studies/{number}/paper.md").exists():
            self.paper("Words.", number=number)
        self.write(f"studies/{number}/analysis/give.py", COPY_SCRIPT)
        command = f"{Path(sys.executable).name} analysis/give.py next.json results/{output}.json"
        head = f"command: {command}\ninputs: [analysis/]\noutputs:\n  {output}: results/{output}.json\n"
        self.write(f"studies/{number}/plans/{name}.md", f"---\n{head}{yaml}\n---\nThe plan.\n")

    def run(self, result, name="main", number="F1"):
        self.write(f"studies/{number}/next.json", result)
        self.ok("lock", number, name)
        return self("run", number, name)

    def add_example(self, number="F1"):
        shutil.copytree(STARTER / "example", self.root / "studies" / number)
        self.ok("lock", number, "main")
        self.ok("run", number, "main")

    def add_f320(self):
        """F320 with its evidence recorded, ready to file."""
        ignored = shutil.ignore_patterns("analysis")
        shutil.copytree(REPOSITORY / "studies/F320", self.root / "studies/F320", ignore=ignored)
        for name in ("glossary.yaml", "references.bib"):
            shutil.copy(REPOSITORY / "studies" / name, self.root / "studies")
        for name, plan in (("run1", "first"), ("run2", "second")):
            self.ok("adopt", "F320", name, f"results/{plan}.json", "--plan", plan, "--date", "2026-10-31")
        self.ok("lock", "F320", "first")
        self.ok("lock", "F320", "second")
        self.ok("adopt", "F320", "--history", "history.yaml")
