"""Run the leakage audit: `python analysis/audit.py --help`."""

from leakage_audit.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
