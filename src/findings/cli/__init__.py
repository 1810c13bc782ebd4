"""Arguments in, messages out."""

from findings.cli import audit, evidence, papers, setup, trust
from findings.cli.app import main

__all__ = ["audit", "evidence", "main", "papers", "setup", "trust"]
