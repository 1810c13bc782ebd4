"""Run the FEEL evaluation: `python analysis/evaluate.py --help`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # The readers, the bootstrap and the workers are shared with F320.
    sys.path.insert(1, str(Path(__file__).resolve().parents[2] / "F320" / "analysis"))
    from feel_harness.cli import main

    raise SystemExit(main())
