"""Install the package into a clean environment outside the checkout, and do the main job with it.

With no argument a wheel is built here; otherwise the argument is what pip installs, such as git+file:///path.
"""

import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

REPOSITORY = Path(__file__).parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        programs = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
        environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

        def run(*words: str | Path) -> None:
            subprocess.run(words, cwd=folder, env=environment, check=True)

        pip = (sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check")
        if not (package := "".join(sys.argv[1:2])):
            run(*pip, "wheel", "--no-deps", REPOSITORY)
            package = str(next(folder.glob("*.whl")))
        venv.create(folder / "env")
        run(*pip, "--python", folder / "env", "install", "--constraint", REPOSITORY / "constraints.txt", package)
        run(programs / "python", "-c", "import importlib.util as u; assert not u.find_spec('matplotlib')")
        run(programs / "findings", "example", "demo")
        audit = [programs / "findings", "audit", "demo/paper/main.tex", "demo/results/"]
        assert b"1 disagree" in subprocess.run(audit, cwd=folder, env=environment, capture_output=True).stdout
        run(programs / "findings", "init", "lab", "--example")
        for words in (["file", "F1"], ["build"], ["verify", "site"]):
            run(programs / "findings", "-C", "lab", *words)


if __name__ == "__main__":
    main()
