"""A native paper as one checked document, with its charts, generated tables and references."""
