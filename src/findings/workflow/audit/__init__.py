"""Holding a manuscript to its results, with no workspace."""
