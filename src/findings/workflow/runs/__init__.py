"""Locking plans, and recording runs and results."""
