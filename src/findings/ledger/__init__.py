"""Entries, objects, the log and its checkpoints. Knows nothing of papers."""
