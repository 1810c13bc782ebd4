"""Time whole commands side by side with their peers: `make bench`, or `python tools/bench.py [PART…]`.

Each module in `benchmarks/parts/` is a part. The corpus generator and the real manuscripts are in the folder that
SHARED names. A peer that is not on PATH is left out. Each figure is the median wall time of a few runs.
"""

import compileall
import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from benchmarks import parts
from benchmarks.timing import SHARED

import findings

if __name__ == "__main__":
    known = [module.name for module in pkgutil.iter_modules(parts.__path__)]
    if unknown := set(sys.argv[1:]) - set(known):
        raise SystemExit(f"There is no part {min(unknown)}. The parts are {', '.join(known)}.")
    if not SHARED.is_dir():
        raise SystemExit(f"The benchmark's material is not at {SHARED}; name its folder with SHARED.")
    # pip compiled the peers when it installed them. A checkout is never compiled if PYTHONDONTWRITEBYTECODE is set.
    compileall.compile_dir(Path(findings.__file__).parent, quiet=1)
    for name in sys.argv[1:] or known:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            importlib.import_module(f"{parts.__name__}.{name}").run(Path(scratch))
