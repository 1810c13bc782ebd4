"""Arguments in, messages out."""

from findings.cli import evidence, papers, setup, trust
from findings.cli.app import main

__all__ = ["evidence", "main", "papers", "setup", "trust"]
