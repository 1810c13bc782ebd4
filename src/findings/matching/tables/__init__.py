"""Tracing a table of the paper as a whole."""
