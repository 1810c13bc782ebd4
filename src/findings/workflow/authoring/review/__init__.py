"""Reviewing a paper number by number, with each choice written at once and open to undoing."""
