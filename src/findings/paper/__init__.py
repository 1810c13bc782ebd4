"""Markdown to one checked document."""
