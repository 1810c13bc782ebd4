"""The reader and the writer of Word documents."""
