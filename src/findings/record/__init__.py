"""The schemas of what the ledger stores. They are the format: add only fields with defaults."""
