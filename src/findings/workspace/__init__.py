"""The folder, its settings and templates, and what git knows of it."""
