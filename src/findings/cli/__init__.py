"""Arguments in, messages out."""

from findings.cli import audit, evidence, filing, papers, publishing, setup, trust
from findings.cli.app import main

__all__ = ["audit", "evidence", "filing", "main", "papers", "publishing", "setup", "trust"]
