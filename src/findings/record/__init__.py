"""What the ledger holds about a study: checked documents, versions, corrections, standing."""
