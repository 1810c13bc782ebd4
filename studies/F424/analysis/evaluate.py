"""Run the FEEL evaluation: `python analysis/evaluate.py --help`."""

from leakage_audit.feel.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
