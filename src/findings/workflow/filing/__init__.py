"""Filing, correcting and withdrawing, and joining ledgers."""
