"""The reader of native Markdown."""
