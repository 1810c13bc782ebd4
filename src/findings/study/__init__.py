"""Plans, runs and verdicts."""
